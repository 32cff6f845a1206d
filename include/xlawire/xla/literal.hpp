// Tensors with their values.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A value with its shape. The elements are in the one field that is named after
/// `shape.element_type`, in the order that `shape.layout` gives, which need not be row-major. In
/// the `Bytes` fields, 16-bit elements are little-endian, and 1-, 2- and 4-bit elements take a byte
/// each, without sign extension.
struct LiteralProto {
  [[no_unique_address]] SelfAssignment<LiteralProto> self_assignment{};
  Box<ShapeProto> shape{};
  Repeated<bool> preds{};
  Bytes u8s{};
  Repeated<std::int32_t> s32s{};
  Repeated<std::int64_t> s64s{};
  Repeated<std::uint32_t> u32s{};
  Repeated<std::uint64_t> u64s{};
  Repeated<float> f32s{};
  Repeated<double> f64s{};

  /// The members of a tuple.
  Repeated<LiteralProto> tuple_literals{};

  Bytes f16s{};

  /// Real and imaginary parts in turn.
  Repeated<float> c64s{};

  Bytes bf16s{};
  Repeated<std::int64_t> sparse_indices{};
  Bytes s8s{};
  Bytes u16s{};
  Bytes s16s{};

  /// Real and imaginary parts in turn.
  Repeated<double> c128s{};

  Bytes f8e5m2s{};
  Bytes f8e4m3fns{};
  Bytes s4s{};
  Bytes u4s{};
  Bytes f8e4m3b11fnuzs{};
  Bytes f8e5m2fnuzs{};
  Bytes f8e4m3fnuzs{};
  Bytes s2s{};
  Bytes u2s{};
  Bytes f8e4m3s{};
  Bytes f8e3m4s{};
  Bytes s1s{};
  Bytes u1s{};
  Bytes f4e2m1fns{};
  Bytes f8e8m0fnus{};

  /// The real size of every dimension of a dynamic array, whose elements are stored to its bounds.
  /// XLA refuses a dynamic array without them.
  Repeated<std::int32_t> dynamic_sizes{};

  Bytes f6e3m2fns{};
  Bytes f6e2m3fns{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(LiteralProto,
                XLAWIRE_FIELD(1, shape),
                XLAWIRE_FIELD(2, preds),
                XLAWIRE_FIELD(3, u8s),
                XLAWIRE_FIELD(4, s32s),
                XLAWIRE_FIELD(5, s64s),
                XLAWIRE_FIELD(6, u32s),
                XLAWIRE_FIELD(7, u64s),
                XLAWIRE_FIELD(8, f32s),
                XLAWIRE_FIELD(9, f64s),
                XLAWIRE_FIELD(10, tuple_literals),
                XLAWIRE_FIELD(11, f16s),
                XLAWIRE_FIELD(12, c64s),
                XLAWIRE_FIELD(13, bf16s),
                XLAWIRE_FIELD(14, sparse_indices),
                XLAWIRE_FIELD(15, s8s),
                XLAWIRE_FIELD(16, u16s),
                XLAWIRE_FIELD(17, s16s),
                XLAWIRE_FIELD(18, c128s),
                XLAWIRE_FIELD(19, f8e5m2s),
                XLAWIRE_FIELD(20, f8e4m3fns),
                XLAWIRE_FIELD(21, s4s),
                XLAWIRE_FIELD(22, u4s),
                XLAWIRE_FIELD(23, f8e4m3b11fnuzs),
                XLAWIRE_FIELD(24, f8e5m2fnuzs),
                XLAWIRE_FIELD(25, f8e4m3fnuzs),
                XLAWIRE_FIELD(26, s2s),
                XLAWIRE_FIELD(27, u2s),
                XLAWIRE_FIELD(28, f8e4m3s),
                XLAWIRE_FIELD(29, f8e3m4s),
                XLAWIRE_FIELD(30, s1s),
                XLAWIRE_FIELD(31, u1s),
                XLAWIRE_FIELD(32, f4e2m1fns),
                XLAWIRE_FIELD(33, f8e8m0fnus),
                XLAWIRE_FIELD(34, dynamic_sizes),
                XLAWIRE_FIELD(35, f6e3m2fns),
                XLAWIRE_FIELD(36, f6e2m3fns));

}  // namespace xlawire::inline XLAWIRE_ABI
