// Small options that belong to one or two opcodes.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class TriState : std::int32_t {
  kTriStateUnspecified = 0,
  kTriStateTrue = 1,
  kTriStateFalse = 2,
};
XLAWIRE_ENUM(TriState,
             {kTriStateUnspecified, "TRI_STATE_UNSPECIFIED"},
             {kTriStateTrue, "TRI_STATE_TRUE"},
             {kTriStateFalse, "TRI_STATE_FALSE"});

enum class FftType : std::int32_t {
  kFft = 0,
  kIfft = 1,
  kRfft = 2,
  kIrfft = 3,
};
XLAWIRE_ENUM(FftType, {kFft, "FFT"}, {kIfft, "IFFT"}, {kRfft, "RFFT"}, {kIrfft, "IRFFT"});

enum class RandomDistribution : std::int32_t {
  kRngInvalid = 0,
  kRngUniform = 1,
  kRngNormal = 2,
};
XLAWIRE_ENUM(RandomDistribution,
             {kRngInvalid, "RNG_INVALID"},
             {kRngUniform, "RNG_UNIFORM"},
             {kRngNormal, "RNG_NORMAL"});

enum class RandomAlgorithm : std::int32_t {
  kRngDefault = 0,
  kRngThreeFry = 1,
  kRngPhilox = 2,
};
XLAWIRE_ENUM(RandomAlgorithm,
             {kRngDefault, "RNG_DEFAULT"},
             {kRngThreeFry, "RNG_THREE_FRY"},
             {kRngPhilox, "RNG_PHILOX"});

enum class PaddingType : std::int32_t {
  kPaddingInvalid = 0,
  kPaddingValid = 1,
  kPaddingSame = 2,
};
XLAWIRE_ENUM(PaddingType,
             {kPaddingInvalid, "PADDING_INVALID"},
             {kPaddingValid, "PADDING_VALID"},
             {kPaddingSame, "PADDING_SAME"});

enum class ConvolutionKind : std::int32_t {
  kConvolutionKindUnset = 0,
  kConvolutionKindFprop = 1,
  kConvolutionKindDgrad = 2,
  kConvolutionKindWgrad = 3,
};
XLAWIRE_ENUM(ConvolutionKind,
             {kConvolutionKindUnset, "CONVOLUTION_KIND_UNSET"},
             {kConvolutionKindFprop, "CONVOLUTION_KIND_FPROP"},
             {kConvolutionKindDgrad, "CONVOLUTION_KIND_DGRAD"},
             {kConvolutionKindWgrad, "CONVOLUTION_KIND_WGRAD"});

enum class CustomCallSchedule : std::int32_t {
  kScheduleNone = 0,
  kScheduleLatest = 1,
  kScheduleEarliest = 2,
};
XLAWIRE_ENUM(CustomCallSchedule,
             {kScheduleNone, "SCHEDULE_NONE"},
             {kScheduleLatest, "SCHEDULE_LATEST"},
             {kScheduleEarliest, "SCHEDULE_EARLIEST"});

enum class CustomCallApiVersion : std::int32_t {
  kApiVersionUnspecified = 0,
  kApiVersionOriginal = 1,
  kApiVersionStatusReturning = 2,
  kApiVersionStatusReturningUnified = 3,
  kApiVersionTypedFfi = 4,
};
XLAWIRE_ENUM(CustomCallApiVersion,
             {kApiVersionUnspecified, "API_VERSION_UNSPECIFIED"},
             {kApiVersionOriginal, "API_VERSION_ORIGINAL"},
             {kApiVersionStatusReturning, "API_VERSION_STATUS_RETURNING"},
             {kApiVersionStatusReturningUnified, "API_VERSION_STATUS_RETURNING_UNIFIED"},
             {kApiVersionTypedFfi, "API_VERSION_TYPED_FFI"});

struct TriangularSolveOptions {
  enum class Transpose : std::int32_t {
    kTransposeInvalid = 0,
    kNoTranspose = 1,
    kTranspose = 2,
    kAdjoint = 3,
  };

  bool left_side{};
  bool lower{};
  bool unit_diagonal{};
  Transpose transpose_a{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(TriangularSolveOptions::Transpose,
             {kTransposeInvalid, "TRANSPOSE_INVALID"},
             {kNoTranspose, "NO_TRANSPOSE"},
             {kTranspose, "TRANSPOSE"},
             {kAdjoint, "ADJOINT"});
XLAWIRE_MESSAGE(TriangularSolveOptions,
                XLAWIRE_FIELD(1, left_side),
                XLAWIRE_FIELD(2, lower),
                XLAWIRE_FIELD(3, unit_diagonal),
                XLAWIRE_FIELD(4, transpose_a));

struct CholeskyOptions {
  bool lower{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CholeskyOptions, XLAWIRE_FIELD(1, lower));

struct SortOptions {
  bool descending{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SortOptions, XLAWIRE_FIELD(1, descending));

struct CubScanOptions {
  enum class Kind : std::int32_t {
    kKindInvalid = 0,
    kSum = 1,
  };

  std::int64_t vector_length{};
  std::int64_t row_length{};
  std::int64_t column_length{};
  Kind kind{};
  bool is_reverse{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(CubScanOptions::Kind, {kKindInvalid, "KIND_INVALID"}, {kSum, "SUM"});
XLAWIRE_MESSAGE(CubScanOptions,
                XLAWIRE_FIELD(1, vector_length),
                XLAWIRE_FIELD(2, row_length),
                XLAWIRE_FIELD(3, column_length),
                XLAWIRE_FIELD(4, kind),
                XLAWIRE_FIELD(5, is_reverse));

struct ParameterReplication {
  Repeated<bool> replicated_at_leaf_buffers{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ParameterReplication, XLAWIRE_FIELD(1, replicated_at_leaf_buffers));

struct WhileLoopBackendConfig {
  struct KnownTripCount {
    std::int64_t n{};
    UnknownFields unknown_fields{};
  };

  struct KnownInitStep {
    std::int64_t init{};
    std::int64_t step{};
    UnknownFields unknown_fields{};
  };

  struct KnownInductionVariable {
    std::int64_t tuple_index{};
    UnknownFields unknown_fields{};
  };

  struct DynamicVariable {
    std::int64_t tuple_index{};
    Optional<std::int64_t> init{};
    Optional<std::int64_t> step{};
    UnknownFields unknown_fields{};
  };

  Box<KnownTripCount> known_trip_count{};
  Box<KnownInitStep> known_init_step{};
  Box<KnownInductionVariable> known_induction_variable{};
  Repeated<DynamicVariable> dynamic_variables{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(WhileLoopBackendConfig::KnownTripCount, XLAWIRE_FIELD(1, n));
XLAWIRE_MESSAGE(WhileLoopBackendConfig::KnownInitStep,
                XLAWIRE_FIELD(1, init),
                XLAWIRE_FIELD(2, step));
XLAWIRE_MESSAGE(WhileLoopBackendConfig::KnownInductionVariable, XLAWIRE_FIELD(1, tuple_index));
XLAWIRE_MESSAGE(WhileLoopBackendConfig::DynamicVariable,
                XLAWIRE_FIELD(1, tuple_index),
                XLAWIRE_FIELD(2, init),
                XLAWIRE_FIELD(3, step));
XLAWIRE_MESSAGE(WhileLoopBackendConfig,
                XLAWIRE_FIELD(1, known_trip_count),
                XLAWIRE_FIELD(2, known_init_step),
                XLAWIRE_FIELD(3, known_induction_variable),
                XLAWIRE_FIELD(5, dynamic_variables));

}  // namespace xlawire::inline XLAWIRE_ABI
