// The shapes of operations that slide a window over an array.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/calls.hpp"
#include "xlawire/hlo/infer/products.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline bool require_window(Inference& in) {
  for (std::size_t d = 0; const WindowDimension& window : in.proto->window->dimensions) {
    if (std::min({window.size, window.stride, window.base_dilation, window.window_dilation}) < 1) {
      return in.fail({"dimension ", d, " of the window has a size, stride or dilation below 1"});
    }
    ++d;
  }
  return true;
}

/// In how many places the window fits.
inline Extent slide(Inference& in, Extent input, const WindowDimension& window) {
  if (!input.has_bound()) return input;
  const std::int64_t length = in.add(in.dilate(input.size, window.base_dilation),
                                     in.add(window.padding_low, window.padding_high));
  const std::int64_t width = in.dilate(window.size, window.window_dilation);
  if (in.has_overflowed() || length < width) return {0, input.is_dynamic};
  return {(length - width) / window.stride + 1, input.is_dynamic};
}

inline bool require_window_over(Inference& in, const ShapeProto& input) {
  return in.require_length("the window", in.proto->window->dimensions.size(), input) &&
         require_window(in);
}

inline bool infer_reduce_window(Inference& in) {
  const ShapeProto& input = in.operand(0);
  if (!begin_reduction(in) || !require_window_over(in, input)) return false;
  for (std::size_t i = in.operands.size() / 2; i != in.operands.size(); ++i) {
    in.is_array_of(in.operand(i).element_type);
    for (std::int64_t d = 0; const WindowDimension& window : in.proto->window->dimensions) {
      in.append(slide(in, extent_of(input, d++), window));
    }
  }
  return true;
}

/// The operands are the array, a value for each place of the window, and a start.
inline bool infer_select_and_scatter(Inference& in) {
  const ShapeProto& input = in.operand(0);
  const Signature& select = in.callees[0];
  if (!in.require_arrays() || !require_window_over(in, input) ||
      !require_parameter_count(in, "the selector", select, 2) ||
      !require_element_parameter(in, "the selector", select, 0, 0) ||
      !require_element_parameter(in, "the selector", select, 1, 0) ||
      !require_predicate(in, "the selector", select) ||
      !in.require_operand(2, is_scalar(in.operand(2)), "a scalar") ||
      !require_reducer(in, in.callees[1], 1, 2, 1) || !in.require_same_type(1, 0) ||
      !in.require_pair(1, 0, rank_of(in.operand(1)) == rank_of(input))) {
    return false;
  }
  for (std::int64_t d = 0; d != rank_of(input); ++d) {
    const Extent places = slide(in, extent_of(input, d), at(in.proto->window->dimensions, d));
    if (!sizes_agree(places.size, at(in.operand(1).dimensions, d))) {
      return in.fail({"operand 1 is ", in.operand(1), ", but the window has ", places.size,
                      " places in dimension ", d});
    }
  }
  return in.is_same_as(input);
}

/// Each of the three arrays has two dimensions besides those of the window.
inline bool require_convolution_labels(Inference& in, const ShapeProto& kernel) {
  const ConvolutionDimensionNumbers& labels = *in.proto->convolution_dimension_numbers;
  const std::size_t spatial = in.proto->window->dimensions.size();
  const auto covers = [&](const char* name, std::array<std::int64_t, 2> first, Numbers rest) {
    DimensionSet taken;
    const std::int64_t rank = rank_of(kernel);
    return in.require(
               rest.size() == spatial,
               {name, " has ", rest.size(), " spatial dimensions, but the window has ", spatial}) &&
           in.take(name, first, rank, taken) && in.take(name, rest, rank, taken);
  };
  return in.require(in.proto->window && in.proto->convolution_dimension_numbers,
                    {"it needs a window and convolution_dimension_numbers"}) &&
         in.require_pair(1, 0, rank_of(kernel) == rank_of(in.operand(0))) &&
         in.require(kernel.dimensions.size() == spatial + 2,
                    {"the window has ", spatial, " dimensions, but the kernel is ", kernel}) &&
         covers("the input's labelling",
                {labels.input_batch_dimension, labels.input_feature_dimension},
                labels.input_spatial_dimensions) &&
         covers("the kernel's labelling",
                {labels.kernel_input_feature_dimension, labels.kernel_output_feature_dimension},
                labels.kernel_spatial_dimensions) &&
         covers("the output's labelling",
                {labels.output_batch_dimension, labels.output_feature_dimension},
                labels.output_spatial_dimensions);
}

inline bool infer_convolution(Inference& in) {
  const HloInstructionProto& op = *in.proto;
  const ConvolutionDimensionNumbers& labels = *op.convolution_dimension_numbers;
  const ShapeProto& input = in.operand(0);
  // A sparse kernel comes with its indices.
  const bool is_pair = is_tuple(in.operand(1)) && in.operand(1).tuple_shapes.size() == 2;
  const ShapeProto& kernel = is_pair ? in.operand(1).tuple_shapes[0] : in.operand(1);
  if (!in.require_array(0) || !in.require_operand(1, is_array(kernel), "an array") ||
      !require_convolution_labels(in, kernel) || !require_window(in)) {
    return false;
  }
  // A GPU's backward passes and sparse inputs keep the labels, but give them other meanings.
  if (op.conv_kind > ConvolutionKind::kConvolutionKindFprop || op.sparsity_config->lhs) {
    return in.require_declared_array() && in.is_same_as(in.declared());
  }

  const std::int64_t feature_groups = std::max<std::int64_t>(op.feature_group_count, 1);
  const std::int64_t batch_groups = std::max<std::int64_t>(op.batch_group_count, 1);
  const Extent batch = extent_of(input, labels.input_batch_dimension);
  const Extent outputs = extent_of(kernel, labels.kernel_output_feature_dimension);
  const std::int64_t features = at(input.dimensions, labels.input_feature_dimension);
  std::int64_t wanted = at(kernel.dimensions, labels.kernel_input_feature_dimension);
  if (wanted != kUnboundedSize) {
    const auto& sparse = op.sparsity_config->rhs;
    if (sparse && sparse->num_non_zero != 1) {
      return in.fail(
          {"a sparse kernel must have 1 value in each block, but has ", sparse->num_non_zero});
    }
    wanted = in.multiply(in.multiply(wanted, feature_groups), sparse ? sparse->block_size : 1);
  }
  if (!sizes_agree(features, wanted)) {
    return in.fail({"the input ", input, " has ", features, " features, but the kernel ", kernel,
                    " takes ", wanted});
  }
  if (std::min(feature_groups, batch_groups) > 1 || outputs.size % feature_groups != 0 ||
      outputs.size % batch_groups != 0 || batch.size % batch_groups != 0) {
    return in.fail({feature_groups, " feature groups and ", batch_groups,
                    " batch groups do not fit the input ", input, " and the kernel ", kernel});
  }

  in.is_array_like(input, product_type(in, kernel), /*keeps_layout=*/false);
  in.extent(labels.output_feature_dimension) = outputs;
  in.extent(labels.output_batch_dimension) = {
      batch.has_bound() ? batch.size / batch_groups : batch.size, batch.is_dynamic};
  for (std::size_t i = 0; const WindowDimension& window : op.window->dimensions) {
    const Extent width = extent_of(kernel, labels.kernel_spatial_dimensions[i]);
    if (width.size != window.size) {
      return in.fail({"the window has the size ", window.size, " in dimension ", i,
                      ", but the kernel ", kernel, " has ", width.size});
    }
    const Extent places = slide(in, extent_of(input, labels.input_spatial_dimensions[i]), window);
    in.extent(labels.output_spatial_dimensions[i++]) = {places.size,
                                                        places.is_dynamic || width.is_dynamic};
  }
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
