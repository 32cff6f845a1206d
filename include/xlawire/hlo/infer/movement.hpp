// The shapes of operations that rearrange, cut and join arrays.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "xlawire/hlo/infer/inference.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline bool infer_broadcast(Inference& in) {
  if (!in.require_array(0) || !in.require_declared_array()) return false;
  const ShapeProto& operand = in.operand(0);
  const Repeated<std::int64_t>& places = in.proto->dimensions;
  if (!in.require_length("dimensions", places.size(), operand) ||
      !in.require_distinct("dimensions", places, rank_of(in.declared()))) {
    return false;
  }
  in.is_array_like(in.declared(), operand.element_type);
  for (std::int64_t d = 0; d != rank_of(operand); ++d) {
    const Extent from = extent_of(operand, d);
    Extent& to = in.extent(at(places, d));
    if (!sizes_agree(from.size, to.size)) {
      return in.fail({"dimension ", d, " of ", operand, " cannot become dimension ", at(places, d),
                      " of ", in.declared()});
    }
    to.is_dynamic = to.is_dynamic || (from.is_dynamic && from.has_bound());
  }
  return true;
}

/// `kUnboundedSize` if a dimension has no bound.
inline std::int64_t element_count(Inference& in, const ShapeProto& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape.dimensions) {
    if (size == kUnboundedSize) return size;
    count = in.multiply(count, size);
  }
  return count;
}

inline bool infer_reshape(Inference& in) {
  if (!in.require_array(0) || !in.require_declared_array()) return false;
  const std::int64_t from = element_count(in, in.operand(0));
  const std::int64_t to = element_count(in, in.declared());
  return in.require(from == to || from == kUnboundedSize,
                    {"operand 0 is ", in.operand(0), ", but the result ", in.declared(),
                     " has another number of elements"}) &&
         in.is_array_like(in.declared(), in.operand(0).element_type);
}

/// The real size of each dimension follows the array.
inline bool infer_dynamic_reshape(Inference& in) {
  for (std::size_t i = 1; i != in.operands.size(); ++i) {
    if (!in.require_operand(i, in.is_scalar_of(in.operand(i), PrimitiveType::kS32), "s32[]"))
      return false;
  }
  return infer_reshape(in) &&
         in.require_length("the list of sizes", in.operands.size() - 1, in.declared());
}

inline bool infer_transpose(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  const Repeated<std::int64_t>& order = in.proto->dimensions;
  if (!in.require_array(0) || !in.require_length("dimensions", order.size(), operand) ||
      !in.require_distinct("dimensions", order, rank_of(operand))) {
    return false;
  }
  in.is_array_of(operand.element_type);
  for (const std::int64_t from : order) in.append(extent_of(operand, from));
  return true;
}

inline bool infer_reverse(Inference& in) {
  return in.require_array(0) &&
         in.require_distinct("dimensions", in.proto->dimensions, rank_of(in.operand(0))) &&
         in.is_same_as(in.operand(0));
}

inline bool infer_iota(Inference& in) {
  return in.require_declared_array() && in.require_one_dimension(in.declared()) &&
         in.require(is_in(kNumbers, in.declared().element_type), {"pred cannot be counted in"}) &&
         in.is_same_as(in.declared());
}

inline bool infer_concatenate(Inference& in) {
  const ShapeProto& first = in.operand(0);
  if (!in.require_arrays() || !in.require_one_dimension(first)) return false;
  PrimitiveType type = first.element_type;
  for (const ShapeProto* operand : in.operands) type = wider_of(type, operand->element_type);
  in.is_array_like(first, type, /*keeps_layout=*/false);
  for (std::size_t i = 1; i != in.operands.size(); ++i) {
    if (!in.require_same_type(i, 0) ||
        !in.require_pair(i, 0, rank_of(in.operand(i)) == rank_of(first))) {
      return false;
    }
    for (std::int64_t d = 0; d != rank_of(first); ++d) {
      const Extent next = extent_of(in.operand(i), d);
      Extent& all = in.extent(d);
      if (d == in.proto->dimensions[0]) {
        all.size =
            all.has_bound() && next.has_bound() ? in.add(all.size, next.size) : kUnboundedSize;
        all.is_dynamic = all.is_dynamic || next.is_dynamic;
      } else if (!in.require_pair(i, 0, sizes_agree(all.size, next.size))) {
        return false;
      } else if (next.has_bound()) {
        all = {next.size, next.is_dynamic || (all.is_dynamic && all.has_bound())};
      }
    }
  }
  return true;
}

inline bool infer_pad(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  const auto& paddings = in.proto->padding_config->dimensions;
  if (!in.require_array(0) || !in.require_same_type(1, 0) ||
      !in.require_operand(1, is_scalar(in.operand(1)), "a scalar") ||
      !in.require(in.proto->padding_config.has_value(), {"it has no padding_config"}) ||
      !in.require_length("the padding", paddings.size(), operand)) {
    return false;
  }
  in.is_array_like(operand, wider_of(operand.element_type, in.operand(1).element_type), false);
  for (std::int64_t d = 0; d != rank_of(operand); ++d) {
    const auto& padding = at(paddings, d);
    if (padding.interior_padding < 0)
      return in.fail({"dimension ", d, " has negative interior padding"});
    Extent& extent = in.extent(d);
    if (!extent.has_bound()) continue;
    extent.size = in.add(in.dilate(extent.size, in.add(padding.interior_padding, 1)),
                         in.add(padding.edge_padding_low, padding.edge_padding_high));
    if (extent.size < 0) {
      return in.fail(
          {"the padding gives dimension ", d, " of ", operand, " the size ", extent.size});
    }
  }
  return true;
}

inline bool infer_slice(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  const auto& ranges = in.proto->slice_dimensions;
  if (!in.require_array(0) || !in.require_length("the slice", ranges.size(), operand)) return false;
  in.is_array_of(operand.element_type);
  for (std::int64_t d = 0; d != rank_of(operand); ++d) {
    const auto& range = at(ranges, d);
    const Extent whole = extent_of(operand, d);
    if (range.start < 0 || range.start > range.limit || range.stride < 1 ||
        (whole.has_bound() && range.limit > whole.size)) {
      return in.fail({"[", range.start, ":", range.limit, ":", range.stride,
                      "] is no slice of dimension ", d, " of ", operand});
    }
    const std::int64_t length = range.limit - range.start;
    const std::int64_t size = length == 0 ? 0 : (length - 1) / range.stride + 1;
    in.append({size, size != 1 && whole.is_dynamic && whole.has_bound()});
  }
  return true;
}

/// The operands from `first` on: a scalar for each dimension, or, in older modules, one vector.
inline bool require_start_indices(Inference& in, std::size_t first) {
  const ShapeProto& operand = in.operand(0);
  const std::size_t count = in.operands.size() - first;
  if (count == 1 && rank_of(in.operand(first)) == 1) {
    return in.require_array(first, kIntegers) &&
           in.require_pair(first, 0, in.operand(first).dimensions[0] == rank_of(operand));
  }
  for (std::size_t i = first; i != in.operands.size(); ++i) {
    if (!in.require_array(i, kIntegers) ||
        !in.require_operand(i, is_scalar(in.operand(i)), "a scalar") ||
        !in.require_same_type(i, first)) {
      return false;
    }
  }
  return in.require_length("the list of start indices", count, operand);
}

inline bool require_slice_sizes(Inference& in, const Repeated<std::int64_t>& sizes) {
  const ShapeProto& operand = in.operand(0);
  const auto fits = [](std::int64_t size, std::int64_t whole) {
    return size >= 0 && (whole == kUnboundedSize || size <= whole);
  };
  return in.require(std::ranges::equal(sizes, operand.dimensions, fits),
                    {"a slice of the sizes ", sizes, " does not fit in ", operand});
}

inline bool infer_dynamic_slice(Inference& in) {
  const Repeated<std::int64_t>& sizes = in.proto->dynamic_slice_sizes;
  if (!in.require_array(0) || !require_start_indices(in, 1) || !require_slice_sizes(in, sizes)) {
    return false;
  }
  in.is_array_of(in.operand(0).element_type);
  for (std::int64_t d = 0; const std::int64_t size : sizes) {
    const Extent whole = extent_of(in.operand(0), d++);
    in.append({size, whole.is_dynamic && size > 1 && size == whole.size});
  }
  return true;
}

inline bool infer_dynamic_update_slice(Inference& in) {
  const ShapeProto& target = in.operand(0);
  if (target.element_type == PrimitiveType::kBuffer) return in.is_same_as(target);
  const auto fits = [](std::int64_t size, std::int64_t whole) {
    return whole == kUnboundedSize || size <= whole;
  };
  if (!in.require_array(0) || !in.require_same_type(1, 0) || !require_start_indices(in, 2) ||
      !in.require_pair(1, 0,
                       std::ranges::equal(in.operand(1).dimensions, target.dimensions, fits))) {
    return false;
  }
  in.is_array_like(target, target.element_type);
  for (std::int64_t d = 0; d != rank_of(target); ++d) {
    const Extent update = extent_of(in.operand(1), d);
    if (update.is_dynamic && update.size == in.extent(d).size) in.extent(d).is_dynamic = true;
  }
  return true;
}

/// Serves `get-dimension-size` and `set-dimension-size`.
inline bool infer_dimension_size(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  if (!in.require_array(0) || !in.require_one_dimension(operand)) return false;
  const std::int64_t dimension = in.proto->dimensions[0];
  if (at(operand.dimensions, dimension) > std::numeric_limits<std::int32_t>::max()) {
    return in.fail({"the size of dimension ", dimension, " of ", operand, " does not fit s32"});
  }
  if (in.opcode == Opcode::kGetDimensionSize) return in.is_array_of(PrimitiveType::kS32);
  in.is_array_like(operand, operand.element_type);
  in.extent(dimension).is_dynamic = true;
  return in.require_operand(1, in.is_scalar_of(in.operand(1), PrimitiveType::kS32), "s32[]");
}

inline bool infer_get_tuple_element(Inference& in) {
  const std::int64_t index = in.proto->tuple_index;
  const ShapeProto* member = part_at(in.operand(0), {&index, 1});
  if (member != nullptr) return in.is_same_as(*member);
  return in.fail({"operand 0 is ", in.operand(0), ", which has no member ", index});
}

inline bool is_tuple_of_operands(Inference& in) {
  in.is_tuple_of(in.operands.size());
  for (const ShapeProto* operand : in.operands) in.is_same_as(*operand);
  return true;
}

/// The values and their indices.
inline bool infer_topk(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  const std::int64_t k = in.proto->k;
  if (!in.require_array(0)) return false;
  if (rank_of(operand) == 0 || k < 0 || k > operand.dimensions.back()) {
    return in.fail({"k is ", k, ", but operand 0 is ", operand});
  }
  in.is_tuple_of(2);
  for (const PrimitiveType type : {operand.element_type, PrimitiveType::kS32}) {
    in.is_array_like(operand, type, /*keeps_layout=*/false);
    in.extent(rank_of(operand) - 1) = {k};
  }
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
