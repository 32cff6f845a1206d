// Small options that belong to one or two opcodes.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A boolean that may be left open.
enum class TriState : std::int32_t {
  kTriStateUnspecified = 0,
  kTriStateTrue = 1,
  kTriStateFalse = 2,
};
XLAWIRE_ENUM(TriState,
             {kTriStateUnspecified, "TRI_STATE_UNSPECIFIED"},
             {kTriStateTrue, "TRI_STATE_TRUE"},
             {kTriStateFalse, "TRI_STATE_FALSE"});

/// The direction and the element types of a Fourier transform.
enum class FftType : std::int32_t {
  kFft = 0,    ///< Forward, complex to complex.
  kIfft = 1,   ///< Inverse, complex to complex.
  kRfft = 2,   ///< Forward, real to complex.
  kIrfft = 3,  ///< Inverse, complex to real.
};
XLAWIRE_ENUM(FftType, {kFft, "FFT"}, {kIfft, "IFFT"}, {kRfft, "RFFT"}, {kIrfft, "IRFFT"});

/// What an rng instruction draws from.
enum class RandomDistribution : std::int32_t {
  kRngInvalid = 0,
  kRngUniform = 1,  ///< The operands are the bounds; the upper one is excluded.
  kRngNormal = 2,   ///< The operands are the mean and the standard deviation.
};
XLAWIRE_ENUM(RandomDistribution,
             {kRngInvalid, "RNG_INVALID"},
             {kRngUniform, "RNG_UNIFORM"},
             {kRngNormal, "RNG_NORMAL"});

/// The generator behind an rng-bit-generator instruction.
enum class RandomAlgorithm : std::int32_t {
  kRngDefault = 0,  ///< The backend chooses.
  kRngThreeFry = 1,
  kRngPhilox = 2,
};
XLAWIRE_ENUM(RandomAlgorithm,
             {kRngDefault, "RNG_DEFAULT"},
             {kRngThreeFry, "RNG_THREE_FRY"},
             {kRngPhilox, "RNG_PHILOX"});

/// How a custom-call that stands for a convolution with dynamic sizes pads its input.
enum class PaddingType : std::int32_t {
  kPaddingInvalid = 0,
  kPaddingValid = 1,  ///< Not at all.
  kPaddingSame = 2,   ///< So that the output is as large as the input.
};
XLAWIRE_ENUM(PaddingType,
             {kPaddingInvalid, "PADDING_INVALID"},
             {kPaddingValid, "PADDING_VALID"},
             {kPaddingSame, "PADDING_SAME"});

/// The part of a training step that a convolution computes.
enum class ConvolutionKind : std::int32_t {
  kConvolutionKindUnset = 0,
  kConvolutionKindFprop = 1,  ///< The forward pass.
  kConvolutionKindDgrad = 2,  ///< The gradient for the data.
  kConvolutionKindWgrad = 3,  ///< The gradient for the weights.
};
XLAWIRE_ENUM(ConvolutionKind,
             {kConvolutionKindUnset, "CONVOLUTION_KIND_UNSET"},
             {kConvolutionKindFprop, "CONVOLUTION_KIND_FPROP"},
             {kConvolutionKindDgrad, "CONVOLUTION_KIND_DGRAD"},
             {kConvolutionKindWgrad, "CONVOLUTION_KIND_WGRAD"});

/// Whether a custom call should run as early or as late as it can.
enum class CustomCallSchedule : std::int32_t {
  kScheduleNone = 0,
  kScheduleLatest = 1,
  kScheduleEarliest = 2,
};
XLAWIRE_ENUM(CustomCallSchedule,
             {kScheduleNone, "SCHEDULE_NONE"},
             {kScheduleLatest, "SCHEDULE_LATEST"},
             {kScheduleEarliest, "SCHEDULE_EARLIEST"});

/// The calling convention of a custom call's target.
enum class CustomCallApiVersion : std::int32_t {
  kApiVersionUnspecified = 0,
  kApiVersionOriginal = 1,                ///< Raw pointers; cannot report failure.
  kApiVersionStatusReturning = 2,         ///< Adds a status argument.
  kApiVersionStatusReturningUnified = 3,  ///< Adds the opaque string on CPUs too.
  kApiVersionTypedFfi = 4,                ///< Buffers come with their types and sizes.
};
XLAWIRE_ENUM(CustomCallApiVersion,
             {kApiVersionUnspecified, "API_VERSION_UNSPECIFIED"},
             {kApiVersionOriginal, "API_VERSION_ORIGINAL"},
             {kApiVersionStatusReturning, "API_VERSION_STATUS_RETURNING"},
             {kApiVersionStatusReturningUnified, "API_VERSION_STATUS_RETURNING_UNIFIED"},
             {kApiVersionTypedFfi, "API_VERSION_TYPED_FFI"});

/// The equation that a triangular-solve solves for x, given the triangular matrix a and b.
struct TriangularSolveOptions {
  /// What is done to a first.
  enum class Transpose : std::int32_t {
    kTransposeInvalid = 0,
    kNoTranspose = 1,
    kTranspose = 2,
    kAdjoint = 3,  ///< The conjugate transpose.
  };

  bool left_side{};      ///< a x = b if set, else x a = b.
  bool lower{};          ///< The lower triangle of a counts, else the upper one.
  bool unit_diagonal{};  ///< The diagonal of a is taken as ones, whatever it holds.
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

/// The options of a Cholesky decomposition.
struct CholeskyOptions {
  bool lower{};  ///< Works on the lower triangle, else on the upper one.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CholeskyOptions, XLAWIRE_FIELD(1, lower));

/// The backend config of the custom call that sorts with CUB on a GPU.
struct SortOptions {
  bool descending{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SortOptions, XLAWIRE_FIELD(1, descending));

/// The backend config of the custom call that scans with CUB on a GPU.
struct CubScanOptions {
  /// The operation that combines the elements.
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

/// Which arrays of a parameter are known to be equal on all replicas.
struct ParameterReplication {
  /// One for each leaf of the shape; empty means all false.
  Repeated<bool> replicated_at_leaf_buffers{};

  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ParameterReplication, XLAWIRE_FIELD(1, replicated_at_leaf_buffers));

/// What the compiler has worked out about a while loop. An absent part is unknown.
struct WhileLoopBackendConfig {
  /// How often the body runs.
  struct KnownTripCount {
    std::int64_t n{};
    UnknownFields unknown_fields{};
  };

  /// The first value of the loop counter, and what each round adds.
  struct KnownInitStep {
    std::int64_t init{};
    std::int64_t step{};
    UnknownFields unknown_fields{};
  };

  /// Where the loop counter is in the tuple that the loop carries.
  struct KnownInductionVariable {
    std::int64_t tuple_index{};
    UnknownFields unknown_fields{};
  };

  /// Another member of that tuple to be treated as a counter.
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
