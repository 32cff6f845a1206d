// The shapes of gather and scatter, which are mirror images.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/calls.hpp"
#include "xlawire/hlo/infer/movement.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// What the two have in common: slices of an array, at places that an array of indices gives.
struct Slicing {
  /// The dimensions of the stacked slices that run within one slice.
  Numbers within_slice;
  /// The array's dimensions in which a slice has size 1, and which it leaves out.
  Numbers collapsed;
  Numbers array_batch;
  Numbers indices_batch;
  /// For each component of an index, the array's dimension that it addresses.
  Numbers addressed;
  std::int64_t index_vector_dim;

  /// Checks the numbers. Then, for each dimension of the stacked slices, calls
  /// `in_slice(dimension of the array)` or `in_indices(extent)`, while they return true.
  bool walk(Inference& in, std::size_t array_index, std::size_t indices_index, const auto& in_slice,
            const auto& in_indices) const {
    if (!in.require_array(array_index) || !in.require_array(indices_index, kIntegers)) return false;
    const ShapeProto& array = in.operand(array_index);
    const ShapeProto& indices = in.operand(indices_index);
    // One past the last dimension means that each index is a single number.
    const bool has_vectors = index_vector_dim != rank_of(indices);
    const std::int64_t rank = std::ssize(within_slice) + rank_of(indices) - (has_vectors ? 1 : 0);
    DimensionSet left_out;
    DimensionSet within;
    if ((has_vectors && !in.require_dimension("index_vector_dim", index_vector_dim, indices)) ||
        !in.require(rank <= kMaxRank, {"its slices have over 64 dimensions"}) ||
        !in.take_sorted("the list of window dimensions", within_slice, rank, within) ||
        !in.take_sorted("the list of left-out dimensions", collapsed, rank_of(array), left_out) ||
        !in.take_sorted("the operand's batch", array_batch, rank_of(array), left_out) ||
        !in.require_distinct("the indices' batch", indices_batch, rank_of(indices)) ||
        !in.require_distinct("the index map", addressed, rank_of(array)) ||
        !in.require_length("a slice", within_slice.size() + collapsed.size() + array_batch.size(),
                           array)) {
      return false;
    }
    if (!sizes_agree(has_vectors ? at(indices.dimensions, index_vector_dim) : 1,
                     std::ssize(addressed))) {
      return in.fail(
          {"the index map is ", addressed, ", which does not fit the indices ", indices});
    }
    const auto agree = [&](std::int64_t a, std::int64_t i) {
      return sizes_agree(at(array.dimensions, a), at(indices.dimensions, i));
    };
    if (!std::ranges::equal(array_batch, indices_batch, agree)) {
      return in.fail({"the batch pairs ", array_batch, " of ", array, " with ", indices_batch,
                      " of ", indices});
    }
    std::int64_t next_in_array = 0;
    std::int64_t next_in_indices = 0;
    for (std::int64_t d = 0; d != rank; ++d) {
      if (within.has(d)) {
        while (left_out.has(next_in_array)) ++next_in_array;
        if (!in_slice(next_in_array++)) return false;
      } else {
        if (next_in_indices == index_vector_dim) ++next_in_indices;
        if (!in_indices(extent_of(indices, next_in_indices++))) return false;
      }
    }
    return true;
  }
};

inline bool infer_gather(Inference& in) {
  const GatherDimensionNumbers& numbers = *in.proto->gather_dimension_numbers;
  const Repeated<std::int64_t>& sizes = in.proto->gather_slice_sizes;
  const Slicing slicing{numbers.offset_dims,           numbers.collapsed_slice_dims,
                        numbers.operand_batching_dims, numbers.start_indices_batching_dims,
                        numbers.start_index_map,       numbers.index_vector_dim};
  const auto in_slice = [&](std::int64_t d) {
    const Extent whole = extent_of(in.operand(0), d);
    return in.append({at(sizes, d), whole.is_dynamic && at(sizes, d) == whole.size});
  };
  const auto is_thin = [&](std::int64_t d) {
    return in.require(at(sizes, d) <= 1,
                      {"slice_sizes is ", sizes, ", but leaves out dimension ", d});
  };
  return in.require(in.proto->gather_dimension_numbers.has_value(),
                    {"it has no dimension numbers"}) &&
         require_slice_sizes(in, sizes) && in.is_array_of(in.operand(0).element_type) &&
         slicing.walk(in, 0, 1, in_slice, [&](Extent extent) { return in.append(extent); }) &&
         std::ranges::all_of(slicing.collapsed, is_thin) &&
         std::ranges::all_of(slicing.array_batch, is_thin);
}

/// The operands are the arrays, the indices, and the updates for each array.
inline bool infer_scatter(Inference& in) {
  const ScatterDimensionNumbers& numbers = *in.proto->scatter_dimension_numbers;
  const Slicing slicing{numbers.update_window_dims,           numbers.inserted_window_dims,
                        numbers.input_batching_dims,          numbers.scatter_indices_batching_dims,
                        numbers.scatter_dims_to_operand_dims, numbers.index_vector_dim};
  const std::size_t count = in.operands.size() / 2;
  if (!in.require(in.proto->scatter_dimension_numbers.has_value(),
                  {"it has no dimension numbers"}) ||
      !in.require(in.operands.size() % 2 == 1,
                  {"it has ", in.operands.size(), " operands, but needs updates for each array"}) ||
      !in.require_arrays()) {
    return false;
  }
  for (std::size_t i = 0; i != count; ++i) {
    const ShapeProto& updates = in.operand(count + 1 + i);
    const std::int64_t* size = updates.dimensions.begin();
    const auto fits = [&](bool holds) {
      return in.require(holds, {"the updates ", updates, " do not fit the operand ", in.operand(i),
                                " and the indices ", in.operand(count)});
    };
    const auto in_slice = [&](std::int64_t d) {
      const Extent whole = extent_of(in.operand(i), d);
      if (size == updates.dimensions.end()) return fits(false);
      return fits(*size++ <= whole.size || !whole.has_bound());
    };
    const auto in_indices = [&](Extent extent) {
      if (size == updates.dimensions.end()) return fits(false);
      return fits(sizes_agree(*size++, extent.size));
    };
    if (!slicing.walk(in, i, count, in_slice, in_indices) ||
        !fits(size == updates.dimensions.end())) {
      return false;
    }
  }
  return require_reducer(in, in.callees[0], count, 0, count + 1) &&
         in.is_one_or_tuple_of(Shapes(in.operands).first(count));
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
