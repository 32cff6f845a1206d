// The shapes of matrix products, solvers and Fourier transforms.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/inference.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// A product may have any element type. By default it is the wider of its factors'.
inline PrimitiveType product_type(const Inference& in, const ShapeProto& second) {
  if (is_array(in.declared())) return in.declared().element_type;
  return wider_of(in.operand(0).element_type, second.element_type);
}

/// The dimensions of each side that do not pass to the result on their own.
struct DotSides {
  DimensionSet left;
  DimensionSet right;
};

inline bool require_dot(Inference& in, const Box<DotDimensionNumbers>& numbers, DotSides& taken) {
  const ShapeProto& left = in.operand(0);
  const ShapeProto& right = in.operand(1);
  const auto pair_up = [&](const char* kind, Numbers on_left, Numbers on_right) {
    const auto agree = [&](std::int64_t l, std::int64_t r) {
      return sizes_agree(at(left.dimensions, l), at(right.dimensions, r));
    };
    return in.take(kind, on_left, rank_of(left), taken.left) &&
           in.take(kind, on_right, rank_of(right), taken.right) &&
           in.require(std::ranges::equal(on_left, on_right, agree),
                      {kind, " pairs ", on_left, " of ", left, " with ", on_right, " of ", right});
  };
  return in.require_arrays() && in.require(numbers.has_value(), {"it has no dimension numbers"}) &&
         pair_up("the contraction", numbers->lhs_contracting_dimensions,
                 numbers->rhs_contracting_dimensions) &&
         pair_up("the batch", numbers->lhs_batch_dimensions, numbers->rhs_batch_dimensions);
}

/// The batch, then what is left of each side.
inline bool append_dot_dimensions(Inference& in, const DotDimensionNumbers& numbers,
                                  DotSides taken) {
  for (const std::int64_t d : numbers.lhs_batch_dimensions) in.append(extent_of(in.operand(0), d));
  for (std::size_t side = 0; side != 2; ++side) {
    for (std::int64_t d = 0; d != rank_of(in.operand(side)); ++d) {
      if (!(side == 0 ? taken.left : taken.right).has(d)) in.append(extent_of(in.operand(side), d));
    }
  }
  return true;
}

inline bool infer_dot(Inference& in) {
  const auto& numbers = in.proto->dot_dimension_numbers;
  DotSides taken;
  return require_dot(in, numbers, taken) && in.is_array_of(product_type(in, in.operand(1))) &&
         append_dot_dimensions(in, *numbers, taken);
}

/// Each scale serves a block of its side, or all of it.
inline bool infer_scaled_dot(Inference& in) {
  const auto divides = [](std::int64_t blocks, std::int64_t size) {
    return blocks > 0 && size % blocks == 0;
  };
  for (std::size_t side = 0; side != 2; ++side) {
    const Repeated<std::int64_t>& blocks = in.operand(side + 2).dimensions;
    const bool is_one = std::ranges::count(blocks, 1) == std::ssize(blocks);
    if (!in.require_pair(
            side + 2, side,
            is_one || std::ranges::equal(blocks, in.operand(side).dimensions, divides))) {
      return false;
    }
  }
  return infer_dot(in);
}

/// One dimension of the left side is cut into groups, whose sizes are the third operand.
inline bool infer_ragged_dot(Inference& in) {
  const RaggedDotDimensionNumbers& ragged = *in.proto->ragged_dot_dimension_numbers;
  const DotDimensionNumbers& numbers = *ragged.dot_dimension_numbers;
  const ShapeProto& sizes = in.operand(2);
  DotSides taken;
  if (!require_dot(in, ragged.dot_dimension_numbers, taken) ||
      !in.require(ragged.lhs_ragged_dimensions.size() == 1, {"one dimension must be ragged"}) ||
      !in.require_dimension("the ragged dimension", ragged.lhs_ragged_dimensions[0],
                            in.operand(0)) ||
      !in.require_operand(2, rank_of(sizes) != 0, "a list of sizes") ||
      !in.take("rhs_group_dims", ragged.rhs_group_dimensions, rank_of(in.operand(1)),
               taken.right)) {
    return false;
  }
  const std::int64_t cut = ragged.lhs_ragged_dimensions[0];
  const Extent groups = extent_of(sizes, rank_of(sizes) - 1);
  // Only groups of rows have a matrix each.
  const bool cuts_rows = !taken.left.has(cut);
  const Repeated<std::int64_t>& stacked = ragged.rhs_group_dimensions;
  if (stacked.size() != (cuts_rows ? 1U : 0U) ||
      (cuts_rows && !sizes_agree(at(in.operand(1).dimensions, stacked[0]), groups.size))) {
    return in.fail({"rhs_group_dims is ", stacked, ", which does not fit ", in.operand(1), " and ",
                    groups.size, " groups along dimension ", cut});
  }
  // The sizes may differ for each index of the dimensions that come before the ragged one.
  Repeated<std::int64_t> before;
  const auto add_until_cut = [&](std::int64_t d) {
    if (d != cut) before.push_back(at(in.operand(0).dimensions, d));
    return d != cut;
  };
  if (std::ranges::all_of(numbers.lhs_batch_dimensions, add_until_cut)) {
    for (std::int64_t d = 0; cuts_rows && d != cut; ++d) {
      if (!taken.left.has(d)) add_until_cut(d);
    }
    for (const std::int64_t d : numbers.lhs_contracting_dimensions) {
      if (cuts_rows || !add_until_cut(d)) break;
    }
  }
  before.push_back(groups.size);
  if (!in.require_pair(2, 0, rank_of(sizes) == 1 || sizes.dimensions == before)) return false;
  in.is_array_of(product_type(in, in.operand(1)));
  if (std::ranges::count(numbers.lhs_contracting_dimensions, cut) != 0) in.append(groups);
  return append_dot_dimensions(in, numbers, taken);
}

/// The last two dimensions make a matrix, and the others a batch.
inline bool require_square_matrices(Inference& in) {
  const Repeated<std::int64_t>& sizes = in.operand(0).dimensions;
  return in.require_array(0, kInexact) &&
         in.require_operand(0,
                            sizes.size() >= 2 && sizes_agree(sizes.back(), sizes[sizes.size() - 2]),
                            "square matrices");
}

inline bool infer_triangular_solve(Inference& in) {
  const TriangularSolveOptions& options = *in.proto->triangular_solve_options;
  const Numbers a = in.operand(0).dimensions;
  const Numbers b = in.operand(1).dimensions;
  if (!require_square_matrices(in)) return false;
  const std::size_t batch = a.size() - 2;
  const bool fits = in.operand(1).element_type == in.operand(0).element_type &&
                    a.size() == b.size() && std::ranges::equal(a.first(batch), b.first(batch)) &&
                    sizes_agree(a.back(), b[options.left_side ? batch : batch + 1]);
  return in.require_pair(1, 0, fits) &&
         in.require(known_or_default(options.transpose_a) != TriangularSolveOptions::Transpose(),
                    {"transpose_a is not set"}) &&
         in.is_same_as(in.operand(1));
}

/// A real signal's spectrum is symmetric, so only half of its last dimension is kept.
inline bool infer_fft(Inference& in) {
  using enum PrimitiveType;
  const ShapeProto& operand = in.operand(0);
  const Numbers lengths = in.proto->fft_length;
  const FftType type = in.proto->fft_type;
  if (!in.require(is_known(type), {"there is no fft_type ", static_cast<int>(type)}) ||
      !in.require_array(0, type == FftType::kRfft ? kFloats : kComplexes)) {
    return false;
  }
  const auto misfit = [&] {
    return in.fail({"fft_length is ", lengths, ", but operand 0 is ", operand});
  };
  constexpr std::size_t kMostDimensions = 3;
  if (lengths.empty() || lengths.size() > std::min(kMostDimensions, operand.dimensions.size()) ||
      std::ranges::min(lengths) < 0) {
    return misfit();
  }
  if (type == FftType::kFft || type == FftType::kIfft) return in.is_same_as(operand);
  const std::int64_t signal = lengths.back();
  const std::int64_t spectrum = signal == 0 ? 0 : signal / 2 + 1;
  const Numbers sizes = Numbers(operand.dimensions).last(lengths.size());
  const bool is_forward = type == FftType::kRfft;
  for (std::size_t i = 0; i != sizes.size(); ++i) {
    const bool is_halved = !is_forward && i + 1 == sizes.size();
    if (!sizes_agree(sizes[i], is_halved ? spectrum : lengths[i])) return misfit();
  }
  const PrimitiveType from = operand.element_type;
  if (is_forward && !in.require_operand(0, from == kF32 || from == kF64, "f32 or f64"))
    return false;
  const PrimitiveType complex = from == kF32 ? kC64 : kC128;
  in.is_array_like(operand, is_forward ? complex : part_type(from));
  Extent& last = in.extent(rank_of(operand) - 1);
  last = {is_forward ? spectrum : signal, last.is_dynamic && last.has_bound()};
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
