// Making shapes, and counting their elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>

#include "xlawire/tensor/error.hpp"
#include "xlawire/tensor/shape_text.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// An array's shape, filled in as XLA does: `make_shape(PrimitiveType::kF32, {8, 128})`. It is
/// row-major unless `minor_to_major` is given, and a scalar without `dimensions`.
inline ShapeProto make_shape(PrimitiveType type, Repeated<std::int64_t> dimensions = {},
                             Repeated<std::int64_t> minor_to_major = {}) {
  const std::size_t rank = dimensions.size();
  ShapeProto shape{.element_type = type, .dimensions = std::move(dimensions)};
  if (type == PrimitiveType::kToken || type == PrimitiveType::kOpaqueType) return shape;
  if (minor_to_major.empty()) {
    minor_to_major.resize(rank);
    std::iota(minor_to_major.rbegin(), minor_to_major.rend(), 0);
  }
  shape.layout = LayoutProto{.minor_to_major = std::move(minor_to_major),
                             .tail_padding_alignment_in_elements = 1};
  shape.is_dynamic_dimension.resize(rank);
  return shape;
}

inline ShapeProto make_tuple_shape(Repeated<ShapeProto> members) {
  return {.element_type = PrimitiveType::kTuple, .tuple_shapes = std::move(members)};
}

/// Whether an array's shape has a dimension whose size is only a bound.
inline bool is_dynamic(const ShapeProto& shape) noexcept {
  return std::ranges::count(shape.is_dynamic_dimension, true) != 0;
}

namespace detail {

inline TensorError shape_error(TensorErrorCode code, const ShapeProto& shape,
                               const std::string& fault) {
  return {code, to_string(shape) + " " + fault};
}

}  // namespace detail

/// The product of an array's dimensions; of their bounds, if it is dynamic. Fails for a tuple, a
/// negative size, or so many elements that their bytes could not be counted.
inline TensorResult<std::size_t> element_count(const ShapeProto& shape) {
  using enum TensorErrorCode;
  // The widest element has 16 bytes, and differences of pointers are signed.
  constexpr std::size_t kMost = detail::kSizeMax / 32;
  if (shape.element_type == PrimitiveType::kTuple) {
    return detail::shape_error(kWrongType, shape, "is a tuple, not an array");
  }
  std::size_t count = 1;
  for (const std::int64_t size : shape.dimensions) {
    if (size == kUnboundedSize) return detail::shape_error(kBadShape, shape, "has no bound");
    if (size < 0) return detail::shape_error(kBadShape, shape, "has a negative size");
    count = detail::saturating_multiply(
        count, std::cmp_greater(size, kMost) ? detail::kSizeMax : static_cast<std::size_t>(size));
  }
  if (count > kMost) return detail::shape_error(kBadShape, shape, "has too many elements");
  return count;
}

}  // namespace xlawire::inline XLAWIRE_ABI
