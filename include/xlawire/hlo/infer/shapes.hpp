// Small facts about shapes and element types, and what makes a shape well formed.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include "xlawire/hlo/graph/device_order.hpp"
#include "xlawire/hlo/opcode.hpp"
#include "xlawire/tensor/element.hpp"
#include "xlawire/tensor/loadable.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Shape inference keeps a set of dimensions in one word. NumPy has the same limit.
inline constexpr std::int64_t kMaxRank = 64;

/// An element type's format, or zero bits for a type that no array has.
inline const ElementFormat& format_for(PrimitiveType type) noexcept {
  static constexpr auto kFormats = [] {
    std::array<ElementFormat, kNamedValues<PrimitiveType>.size()> formats{};
    for (std::size_t i = 0; i != formats.size(); ++i) {
      formats[i] = format_of(static_cast<PrimitiveType>(i)).value_or(ElementFormat{});
    }
    return formats;
  }();
  const auto index = static_cast<std::size_t>(type);
  return kFormats[index < kFormats.size() ? index : 0];
}

inline bool is_in(TypeSet set, PrimitiveType type) noexcept {
  // In the order of `ElementKind`.
  static constexpr std::array kSets{kPreds, kSigned, kUnsigned, kFloats, kFloats, kComplexes};
  const ElementFormat& format = format_for(type);
  return format.bits != 0 && (set & kSets[static_cast<std::size_t>(format.kind)]) != 0;
}

/// Of two floating-point types, the one with the larger range, or else with more digits.
inline PrimitiveType wider_of(PrimitiveType a, PrimitiveType b) noexcept {
  const auto rank = [](PrimitiveType type) {
    return std::tuple(is_in(kComplexes, type), is_in(kFloats, type), format_for(type).bits,
                      type == PrimitiveType::kBf16 || is_in(kSigned, type));
  };
  return a != b && rank(b) > rank(a) ? b : a;
}

/// The type of a complex number's parts; any other type is its own.
inline PrimitiveType part_type(PrimitiveType type) noexcept {
  if (type == PrimitiveType::kC64) return PrimitiveType::kF32;
  return type == PrimitiveType::kC128 ? PrimitiveType::kF64 : type;
}

inline bool is_array(const ShapeProto& shape) noexcept {
  return format_for(shape.element_type).bits != 0;
}
inline bool is_tuple(const ShapeProto& shape) noexcept {
  return shape.element_type == PrimitiveType::kTuple;
}
inline bool is_scalar(const ShapeProto& shape) noexcept {
  return is_array(shape) && shape.dimensions.empty();
}
inline std::int64_t rank_of(const ShapeProto& shape) noexcept {
  return std::ssize(shape.dimensions);
}

/// `Repeated` by the signed numbers that HLO counts in.
template <class T>
const T& at(const Repeated<T>& values, std::int64_t index) noexcept {
  return values[static_cast<std::size_t>(index)];
}

/// One dimension of an array.
struct Extent {
  std::int64_t size = 0;
  bool is_dynamic = false;

  [[nodiscard]] bool has_bound() const noexcept { return size != kUnboundedSize; }
};

inline Extent extent_of(const ShapeProto& shape, std::int64_t dimension) noexcept {
  return {at(shape.dimensions, dimension),
          is_dynamic_dimension(shape, static_cast<std::size_t>(dimension))};
}

/// A size without a bound agrees with any.
inline bool sizes_agree(std::int64_t a, std::int64_t b) noexcept {
  return a == b || a == kUnboundedSize || b == kUnboundedSize;
}
inline bool sizes_agree(const ShapeProto& a, const ShapeProto& b) noexcept {
  return std::ranges::equal(a.dimensions, b.dimensions,
                            [](std::int64_t x, std::int64_t y) { return sizes_agree(x, y); });
}

/// The part at a path through nested tuples; null if there is none.
inline const ShapeProto* part_at(const ShapeProto& shape, Numbers path) noexcept {
  const ShapeProto* part = &shape;
  for (const std::int64_t index : path) {
    if (!is_tuple(*part) || index < 0 || index >= std::ssize(part->tuple_shapes)) return nullptr;
    part = &at(part->tuple_shapes, index);
  }
  return part;
}

/// Calls `visit` on each part that is no tuple, in order.
void for_each_leaf(const ShapeProto& shape, const std::invocable<const ShapeProto&> auto& visit) {
  if (!is_tuple(shape)) return visit(shape);
  for (const ShapeProto& member : shape.tuple_shapes) for_each_leaf(member, visit);
}

inline std::size_t leaf_count(const ShapeProto& shape) {
  std::size_t count = 0;
  for_each_leaf(shape, [&](const ShapeProto& /*leaf*/) { ++count; });
  return count;
}

inline const char* layout_flaw(const ShapeProto& array) {
  const LayoutProto& layout = *array.layout;
  if (!is_permutation(layout.minor_to_major, array.dimensions.size())) {
    return "has a layout that does not list each dimension once";
  }
  if (layout.element_size_in_bits < 0 || layout.tail_padding_alignment_in_elements < 0) {
    return "has a negative element size or tail padding";
  }
  if (!std::ranges::all_of(layout.tiles, is_valid_tile)) {
    return "has a tile that is empty or has a size below 1";
  }
  if (!layout.split_configs.empty() && !has_valid_splits(array)) {
    return "has a split that does not fit its dimensions";
  }
  return nullptr;
}

inline const char* array_flaw(const ShapeProto& array) {
  const std::size_t flags = array.is_dynamic_dimension.size();
  if (flags != 0 && flags != array.dimensions.size()) {
    return "does not say for each dimension whether it is dynamic";
  }
  auto bytes = static_cast<std::int64_t>(format_for(array.element_type).size());
  for (std::size_t i = 0; const std::int64_t size : array.dimensions) {
    const bool is_unbounded = size == kUnboundedSize && is_dynamic_dimension(array, i);
    ++i;
    if (is_unbounded) continue;
    if (size < 0) return "has a negative size";
    if (__builtin_mul_overflow(bytes, size, &bytes)) return "has too many bytes to count";
  }
  return array.layout ? layout_flaw(array) : nullptr;
}

/// Something wrong with `part` of a shape.
struct ShapeFlaw {
  const ShapeProto* part;
  const char* text;
  Severity severity = Severity::kFault;
};

/// The first fault, or else the first caution. Inference needs shapes that have neither.
inline std::optional<ShapeFlaw> flaw_of(const ShapeProto& shape) {
  using enum PrimitiveType;
  const auto caution = [&](const char* text) {
    return ShapeFlaw{&shape, text, Severity::kCaution};
  };
  const PrimitiveType type = shape.element_type;
  if (is_array(shape)) {
    const LayoutProto& layout = *shape.layout;
    if (layout.format == Format::kSparse || layout.physical_shape ||
        layout.index_primitive_type != PrimitiveType() ||
        layout.pointer_primitive_type != PrimitiveType()) {
      return caution("is sparse, which today's XLA does not support");
    }
    if (const char* text = array_flaw(shape)) return ShapeFlaw{&shape, text};
    if (rank_of(shape) > kMaxRank) return caution("has over 64 dimensions, and is not checked");
    return std::nullopt;
  }
  if (type <= kPrimitiveTypeInvalid) return ShapeFlaw{&shape, "has no element type"};
  if (!is_known(type)) return caution("has an element type that may be of a newer XLA");
  if (type == kBuffer && (shape.tuple_shapes.size() != 1 || !is_array(shape.tuple_shapes[0]))) {
    return ShapeFlaw{&shape, "is a buffer, but not of one array"};
  }
  std::optional<ShapeFlaw> first;
  if (shape.layout) first = caution("is no array but has a layout, which today's XLA refuses");
  for (const ShapeProto& member : shape.tuple_shapes) {
    const auto flaw = flaw_of(member);
    if (flaw && flaw->severity == Severity::kFault) return flaw;
    if (!first) first = flaw;
  }
  return first;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
