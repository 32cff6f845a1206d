// Where the elements of an array lie, given its shape, layout and dynamic sizes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "xlawire/tensor/element.hpp"
#include "xlawire/tensor/error.hpp"
#include "xlawire/tensor/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// `count` stored elements, `stride` elements apart.
struct Run {
  std::size_t count;
  std::size_t stride;
};

struct Geometry {
  ElementFormat format{};
  /// The real sizes, which for a dynamic array may be under the bounds.
  std::vector<std::int64_t> dimensions{};
  std::size_t count = 0;
  std::size_t stored_count = 0;
  /// The dimensions, last first, without those of size 1 and with adjoining ones joined.
  std::vector<Run> runs{};

  /// Calls `visit(first stored index, run)` for the elements in row-major order.
  void for_each_run(const auto& visit) const {
    if (count == 0) return;
    std::vector<std::size_t> position(runs.size());
    for (std::size_t first = 0;;) {
      visit(first, runs[0]);
      std::size_t level = 1;
      for (; level != runs.size() && ++position[level] == runs[level].count; ++level) {
        first -= (runs[level].count - 1) * runs[level].stride;
        position[level] = 0;
      }
      if (level == runs.size()) return;
      first += runs[level].stride;
    }
  }
};

inline TensorResult<ElementFormat> array_format(const ShapeProto& shape) {
  using enum TensorErrorCode;
  if (!is_known(shape.element_type)) {
    return shape_error(kUnsupported, shape, "has an element type that is newer than xlawire");
  }
  const auto format = format_of(shape.element_type);
  if (!format) return shape_error(kWrongType, shape, "is not an array");
  const Repeated<DimLevelType>& levels = shape.layout->dim_level_types;
  if (shape.layout->format == Format::kSparse ||
      std::ranges::any_of(levels, [](auto level) { return level != DimLevelType::kDimDense; })) {
    return shape_error(kUnsupported, shape, "is sparse");
  }
  return *format;
}

/// The distance between neighbours along each dimension. Without a layout it is row-major.
inline TensorResult<std::vector<std::size_t>> strides_of(const ShapeProto& shape) {
  const std::size_t rank = shape.dimensions.size();
  const Repeated<std::int64_t>& order = shape.layout->minor_to_major;
  std::vector<std::size_t> strides(rank);
  std::vector<bool> seen(rank);
  bool fits = order.empty() || order.size() == rank;
  // This wraps only in an array with no elements, whose strides are not used.
  for (std::size_t i = 0, stride = 1; fits && i != rank; ++i) {
    const auto listed = order.empty() ? rank - 1 - i : static_cast<std::uint64_t>(order[i]);
    const auto dimension = static_cast<std::size_t>(listed);
    fits = listed < rank && !seen[dimension];
    if (!fits) break;
    seen[dimension] = true;
    strides[dimension] = stride;
    stride *= static_cast<std::size_t>(shape.dimensions[dimension]);
  }
  if (fits) return strides;
  return shape_error(TensorErrorCode::kBadShape, shape,
                     "has a layout that does not list each dimension once");
}

inline TensorResult<std::vector<std::int64_t>> real_sizes(
    const ShapeProto& shape, std::span<const std::int32_t> dynamic_sizes) {
  using enum TensorErrorCode;
  std::vector<std::int64_t> sizes(shape.dimensions.begin(), shape.dimensions.end());
  if (!dynamic_sizes.empty() && dynamic_sizes.size() != sizes.size()) {
    return shape_error(kBadShape, shape, "needs one dynamic size for each dimension");
  }
  for (std::size_t i = 0; const std::int32_t size : dynamic_sizes) {
    if (size < 0 || size > sizes[i] || (size < sizes[i] && !is_dynamic_dimension(shape, i))) {
      return shape_error(
          kBadShape, shape,
          "cannot have the size " + std::to_string(size) + " in dimension " + std::to_string(i));
    }
    sizes[i++] = size;
  }
  return sizes;
}

/// With no `dynamic_sizes`, a dynamic array fills its bounds.
inline TensorResult<Geometry> geometry_of(const ShapeProto& shape,
                                          std::span<const std::int32_t> dynamic_sizes) {
  const auto stored_count = element_count(shape);
  if (!stored_count) return stored_count.error();
  const auto format = array_format(shape);
  if (!format) return format.error();
  const auto strides = strides_of(shape);
  if (!strides) return strides.error();
  const auto sizes = real_sizes(shape, dynamic_sizes);
  if (!sizes) return sizes.error();

  Geometry geometry{*format, *sizes, 1, *stored_count, {Run{1, 1}}};
  for (std::size_t i = sizes->size(); i-- != 0;) {
    const Run next{static_cast<std::size_t>((*sizes)[i]), (*strides)[i]};
    geometry.count *= next.count;
    Run& last = geometry.runs.back();
    if (next.count == 1) continue;
    if (last.count == 1) {
      last = next;
    } else if (next.stride == last.count * last.stride) {
      last.count *= next.count;
    } else {
      geometry.runs.push_back(next);
    }
  }
  return geometry;
}

inline TensorError count_error(const ShapeProto& shape, std::size_t needed, std::size_t found,
                               const std::string& unit = "elements") {
  return shape_error(
      TensorErrorCode::kWrongCount, shape,
      "needs " + std::to_string(needed) + " " + unit + ", but has " + std::to_string(found));
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
