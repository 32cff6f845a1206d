// How exactly an operation computes, and which of its operands are sparse.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The arithmetic that a dot or convolution asks for.
struct PrecisionConfig {
  /// Named by the types of the left operand, the right operand and the sum. `X3`, `X6` and `X9`
  /// spend that many products to gain precision.
  enum class Algorithm : std::int32_t {
    kAlgUnset = 0,
    kAlgDotAnyF8AnyF8F32 = 1,
    kAlgDotAnyF8AnyF8F32FastAccum = 2,
    kAlgDotF16F16F16 = 3,
    kAlgDotF16F16F32 = 4,
    kAlgDotBf16Bf16Bf16 = 5,
    kAlgDotBf16Bf16F32 = 6,
    kAlgDotBf16Bf16F32X3 = 7,
    kAlgDotBf16Bf16F32X6 = 8,
    kAlgDotTf32Tf32F32 = 9,
    kAlgDotTf32Tf32F32X3 = 10,
    kAlgDotF32F32F32 = 11,
    kAlgDotF64F64F64 = 12,
    kAlgDotBf16Bf16F32X9 = 13,
  };

  /// A level of precision, which each backend interprets for itself.
  enum class Precision : std::int32_t {
    kDefault = 0,
    kHigh = 1,
    kHighest = 2,
    kPackedNibble = 3,
  };

  Repeated<Precision> operand_precision{};  ///< One for each operand.
  Algorithm algorithm{};                    ///< If set, it overrides `operand_precision`.
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(PrecisionConfig::Algorithm,
             {kAlgUnset, "ALG_UNSET"},
             {kAlgDotAnyF8AnyF8F32, "ALG_DOT_ANY_F8_ANY_F8_F32"},
             {kAlgDotAnyF8AnyF8F32FastAccum, "ALG_DOT_ANY_F8_ANY_F8_F32_FAST_ACCUM"},
             {kAlgDotF16F16F16, "ALG_DOT_F16_F16_F16"},
             {kAlgDotF16F16F32, "ALG_DOT_F16_F16_F32"},
             {kAlgDotBf16Bf16Bf16, "ALG_DOT_BF16_BF16_BF16"},
             {kAlgDotBf16Bf16F32, "ALG_DOT_BF16_BF16_F32"},
             {kAlgDotBf16Bf16F32X3, "ALG_DOT_BF16_BF16_F32_X3"},
             {kAlgDotBf16Bf16F32X6, "ALG_DOT_BF16_BF16_F32_X6"},
             {kAlgDotTf32Tf32F32, "ALG_DOT_TF32_TF32_F32"},
             {kAlgDotTf32Tf32F32X3, "ALG_DOT_TF32_TF32_F32_X3"},
             {kAlgDotF32F32F32, "ALG_DOT_F32_F32_F32"},
             {kAlgDotF64F64F64, "ALG_DOT_F64_F64_F64"},
             {kAlgDotBf16Bf16F32X9, "ALG_DOT_BF16_BF16_F32_X9"});
XLAWIRE_ENUM(PrecisionConfig::Precision,
             {kDefault, "DEFAULT"},
             {kHigh, "HIGH"},
             {kHighest, "HIGHEST"},
             {kPackedNibble, "PACKED_NIBBLE"});
XLAWIRE_MESSAGE(PrecisionConfig, XLAWIRE_FIELD(1, operand_precision), XLAWIRE_FIELD(2, algorithm));

/// How close a unary function that has several implementations must come to the true result.
struct ResultAccuracy {
  /// Asks for an implementation without naming a bound.
  enum class Mode : std::int32_t {
    kDefault = 0,
    kHighest = 1,
  };

  /// Bounds on the error.
  struct Tolerance {
    double atol{};        ///< Absolute.
    double rtol{};        ///< Relative.
    std::int64_t ulps{};  ///< In units in the last place.
    UnknownFields unknown_fields{};
  };

  Oneof<Case<"mode", Mode>, Case<"tolerance", Box<Tolerance>>> specs{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(ResultAccuracy::Mode, {kDefault, "DEFAULT"}, {kHighest, "HIGHEST"});
XLAWIRE_MESSAGE(ResultAccuracy::Tolerance,
                XLAWIRE_FIELD(1, atol),
                XLAWIRE_FIELD(2, rtol),
                XLAWIRE_FIELD(3, ulps));
XLAWIRE_MESSAGE(ResultAccuracy, XLAWIRE_CASE(1, specs, mode), XLAWIRE_CASE(2, specs, tolerance));

/// The structured sparsity of a convolution's two operands.
struct SparsityConfig {
  /// An operand with `num_non_zero` values in each block of `block_size` along `dimension`.
  struct TensorSparsityConfig {
    std::int64_t num_non_zero{};
    std::int64_t block_size{};
    std::int64_t dimension{};
    std::int64_t stride{};
    UnknownFields unknown_fields{};
  };

  Box<TensorSparsityConfig> lhs{};
  Box<TensorSparsityConfig> rhs{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SparsityConfig::TensorSparsityConfig,
                XLAWIRE_FIELD(1, num_non_zero),
                XLAWIRE_FIELD(2, block_size),
                XLAWIRE_FIELD(3, dimension),
                XLAWIRE_FIELD(4, stride));
XLAWIRE_MESSAGE(SparsityConfig, XLAWIRE_FIELD(1, lhs), XLAWIRE_FIELD(2, rhs));

/// The pattern of zeros that a `SparsityDescriptor` describes.
enum class SparsityType : std::int32_t {
  kSparsityInvalid = 0,
  kSparsityStructuredNM = 1,
};
XLAWIRE_ENUM(SparsityType,
             {kSparsityInvalid, "SPARSITY_INVALID"},
             {kSparsityStructuredNM, "SPARSITY_STRUCTURED_N_M"});

/// An operand of a dot with `n` values in each `m` along `dimension`. Retired after TensorFlow
/// 2.19.
struct SparsityDescriptor {
  SparsityType type{};
  std::int32_t index{};  ///< Which operand: 0 is the left one.
  std::int32_t dimension{};
  std::int32_t n{};
  std::int32_t m{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SparsityDescriptor,
                XLAWIRE_FIELD(1, type),
                XLAWIRE_FIELD(2, index),
                XLAWIRE_FIELD(3, dimension),
                XLAWIRE_FIELD(4, n),
                XLAWIRE_FIELD(5, m));

}  // namespace xlawire::inline XLAWIRE_ABI
