// The types that the elements of an array can have.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The type of an array's elements, or the kind of a shape that is no array. In the names of the
/// small floats, `e` and `m` count exponent and mantissa bits, `fn` means no infinities and `uz` no
/// negative zero.
enum class PrimitiveType : std::int32_t {
  kPrimitiveTypeInvalid = 0,
  kPred = 1,  ///< A boolean.
  kS8 = 2,
  kS16 = 3,
  kS32 = 4,
  kS64 = 5,
  kU8 = 6,
  kU16 = 7,
  kU32 = 8,
  kU64 = 9,
  kF16 = 10,
  kF32 = 11,
  kF64 = 12,
  kTuple = 13,       ///< Its members are in `ShapeProto::tuple_shapes`.
  kOpaqueType = 14,  ///< Context for a custom operation.
  kC64 = 15,         ///< Complex, as two `kF32`.
  kBf16 = 16,        ///< 8 exponent and 7 mantissa bits.
  kToken = 17,       ///< No data; puts side effects in order.
  kC128 = 18,        ///< Complex, as two `kF64`.
  kF8e5m2 = 19,
  kF8e4m3fn = 20,
  kS4 = 21,
  kU4 = 22,
  kF8e4m3b11fnuz = 23,  ///< The exponent's bias is 11.
  kF8e5m2fnuz = 24,
  kF8e4m3fnuz = 25,
  kS2 = 26,
  kU2 = 27,
  kF8e4m3 = 28,
  kF8e3m4 = 29,
  kS1 = 30,
  kU1 = 31,
  kF4e2m1fn = 32,
  kF8e8m0fnu = 33,  ///< A power of two, without a sign.
  kBuffer = 34,     ///< Wraps the shape in `ShapeProto::tuple_shapes`.
  kF6e3m2fn = 35,
  kF6e2m3fn = 36,
};
XLAWIRE_ENUM(PrimitiveType,
             {kPrimitiveTypeInvalid, "PRIMITIVE_TYPE_INVALID"},
             {kPred, "PRED"},
             {kS8, "S8"},
             {kS16, "S16"},
             {kS32, "S32"},
             {kS64, "S64"},
             {kU8, "U8"},
             {kU16, "U16"},
             {kU32, "U32"},
             {kU64, "U64"},
             {kF16, "F16"},
             {kF32, "F32"},
             {kF64, "F64"},
             {kTuple, "TUPLE"},
             {kOpaqueType, "OPAQUE_TYPE"},
             {kC64, "C64"},
             {kBf16, "BF16"},
             {kToken, "TOKEN"},
             {kC128, "C128"},
             {kF8e5m2, "F8E5M2"},
             {kF8e4m3fn, "F8E4M3FN"},
             {kS4, "S4"},
             {kU4, "U4"},
             {kF8e4m3b11fnuz, "F8E4M3B11FNUZ"},
             {kF8e5m2fnuz, "F8E5M2FNUZ"},
             {kF8e4m3fnuz, "F8E4M3FNUZ"},
             {kS2, "S2"},
             {kU2, "U2"},
             {kF8e4m3, "F8E4M3"},
             {kF8e3m4, "F8E3M4"},
             {kS1, "S1"},
             {kU1, "U1"},
             {kF4e2m1fn, "F4E2M1FN"},
             {kF8e8m0fnu, "F8E8M0FNU"},
             {kBuffer, "BUFFER"},
             {kF6e3m2fn, "F6E3M2FN"},
             {kF6e2m3fn, "F6E2M3FN"});

}  // namespace xlawire::inline XLAWIRE_ABI
