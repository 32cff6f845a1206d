// What XLA asks of a literal before it loads one, beyond what xlawire needs to read it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/tensor/error.hpp"
#include "xlawire/tensor/shape.hpp"
#include "xlawire/xla/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Whether `make_literal` builds what XLA can write but cannot load: arrays of `s1`, `u1` or an
/// `f6` type, and arrays with both dynamic and static dimensions.
enum class AllowUnloadable : bool { kNo, kYes };

namespace detail {

/// Spells a literal's shape as XLA needs it. What the elements mean does not change.
inline void complete_shape(ShapeProto& shape) {
  if (shape.element_type == PrimitiveType::kTuple || shape.element_type == PrimitiveType::kToken) {
    shape.layout = {};
    for (ShapeProto& member : shape.tuple_shapes) complete_shape(member);
    return;
  }
  if (shape.layout->minor_to_major.empty()) {
    shape.layout.mut().minor_to_major =
        make_shape(shape.element_type, shape.dimensions).layout->minor_to_major;
  }
  // A device may pack small elements, but a literal never does.
  if (shape.layout->element_size_in_bits != 0) shape.layout.mut().element_size_in_bits = 0;
  // XLA needs one flag for each dimension, or none. A spare flag that is set is left to be refused.
  Repeated<bool>& flags = shape.is_dynamic_dimension;
  const std::size_t rank = shape.dimensions.size();
  while (flags.size() > rank && !flags.back()) flags.pop_back();
  if (!flags.empty() && flags.size() < rank) flags.resize(rank);
}

/// The same for a whole literal. A dynamic array without sizes fills its bounds, and XLA needs that
/// said; bounds that do not fit the field are left for `check_loadable` to refuse.
inline void complete_literal(LiteralProto& literal) {
  if (!literal.shape) return;
  complete_shape(literal.shape.mut());
  for (LiteralProto& member : literal.tuple_literals) complete_literal(member);
  const Repeated<std::int64_t>& bounds = literal.shape->dimensions;
  const auto fits = [](std::int64_t bound) { return std::in_range<std::int32_t>(bound); };
  if (is_dynamic(*literal.shape) && literal.dynamic_sizes.empty() &&
      std::ranges::all_of(bounds, fits)) {
    for (const std::int64_t bound : bounds) {
      literal.dynamic_sizes.push_back(static_cast<std::int32_t>(bound));
    }
  }
}

inline bool is_valid_tile(const TileProto& tile) {
  const auto is_size = [](std::int64_t size) { return size > 0 || size == kUnboundedSize; };
  return !tile.dimensions.empty() && std::ranges::all_of(tile.dimensions, is_size);
}

/// Each split names a dimension of its own, counted from the most major, and cuts inside it at
/// rising places. Needs a layout that lists each dimension once.
inline bool has_valid_splits(const ShapeProto& shape) {
  const std::size_t rank = shape.dimensions.size();
  std::vector<bool> is_split(rank);
  for (const SplitConfigProto& split : shape.layout->split_configs) {
    if (split.dimension < 0 || std::cmp_greater_equal(split.dimension, rank)) return false;
    const auto from_major = static_cast<std::size_t>(split.dimension);
    if (is_split[from_major]) return false;
    is_split[from_major] = true;
    const std::int64_t dimension = shape.layout->minor_to_major[rank - 1 - from_major];
    const std::int64_t size = shape.dimensions[static_cast<std::size_t>(dimension)];
    for (std::int64_t previous = 0; const std::int64_t cut : split.split_indices) {
      if (cut <= previous || cut >= size) return false;
      previous = cut;
    }
  }
  return true;
}

/// XLA multiplies the sizes in order, so they can overflow before a later zero empties the array.
inline bool overflows_in_xla(const ShapeProto& shape) {
  std::int64_t product = 1;
  return std::ranges::any_of(shape.dimensions, [&](std::int64_t size) {
    return __builtin_mul_overflow(product, size, &product);
  });
}

/// Needs a completed array literal whose shape `geometry_of` accepts.
inline TensorResult<void> check_loadable(const LiteralProto& literal, AllowUnloadable allow) {
  using enum PrimitiveType;
  const ShapeProto& shape = *literal.shape;
  const LayoutProto& layout = *shape.layout;
  const auto bad = [&](const char* fault) {
    return shape_error(TensorErrorCode::kBadShape, shape, fault);
  };
  if (!shape.tuple_shapes.empty()) return bad("is an array, but lists tuple members");
  if (shape.is_dynamic_dimension.size() > shape.dimensions.size()) {
    return bad("marks a dimension as dynamic that it does not have");
  }
  if (overflows_in_xla(shape)) return bad("has sizes whose product overflows");
  if (is_dynamic(shape) && literal.dynamic_sizes.empty()) {
    return bad("has a bound that is too large for a dynamic size");
  }
  if (layout.physical_shape || layout.index_primitive_type != PrimitiveType{} ||
      layout.pointer_primitive_type != PrimitiveType{}) {
    return bad("has layout fields that only a sparse array may have");
  }
  if (layout.tail_padding_alignment_in_elements < 0) return bad("has a negative tail padding");
  if (!std::ranges::all_of(layout.tiles, is_valid_tile)) {
    return bad("has a tile that is empty or has a size below 1");
  }
  if (!has_valid_splits(shape)) return bad("has a split that does not fit its dimensions");
  if (allow == AllowUnloadable::kYes) return {};

  const auto unloadable = [&](const std::string& fault) {
    return shape_error(TensorErrorCode::kUnloadable, shape, fault + " pass AllowUnloadable::kYes");
  };
  const PrimitiveType type = shape.element_type;
  if (type == kS1 || type == kU1 || type == kF6e3m2fn || type == kF6e2m3fn) {
    return unloadable("has an element type that XLA cannot load; use a wider one, or");
  }
  if (is_dynamic(shape) && std::ranges::count(shape.is_dynamic_dimension, false) != 0) {
    return unloadable(
        "has dynamic and static dimensions, on which XLA aborts; make all dynamic, or");
  }
  return {};
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
