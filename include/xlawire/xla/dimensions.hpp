// The role of each dimension in windowed operations, padding, products, gathers and scatters.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The extent and movement of a window along one dimension.
struct WindowDimension {
  std::int64_t size{};
  std::int64_t stride{};
  std::int64_t padding_low{};      ///< Added before the input; a negative number crops it.
  std::int64_t padding_high{};     ///< The same, after the input.
  std::int64_t window_dilation{};  ///< Distance between the window's elements; 1 is dense.
  std::int64_t base_dilation{};    ///< Distance between the input's elements; 1 is dense.
  bool window_reversal{};          ///< The window is mirrored along this dimension.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(WindowDimension,
                XLAWIRE_FIELD(1, size),
                XLAWIRE_FIELD(2, stride),
                XLAWIRE_FIELD(3, padding_low),
                XLAWIRE_FIELD(4, padding_high),
                XLAWIRE_FIELD(5, window_dilation),
                XLAWIRE_FIELD(6, base_dilation),
                XLAWIRE_FIELD(7, window_reversal));

/// The region that slides over the input of a convolution, reduce-window or select-and-scatter.
struct Window {
  Repeated<WindowDimension> dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Window, XLAWIRE_FIELD(1, dimensions));

/// What a pad instruction adds to each dimension.
struct PaddingConfig {
  /// Element counts for one dimension.
  struct PaddingConfigDimension {
    std::int64_t edge_padding_low{};   ///< Before the first element; a negative number crops.
    std::int64_t edge_padding_high{};  ///< The same, after the last.
    std::int64_t interior_padding{};   ///< Between each two neighbours.
    UnknownFields unknown_fields{};
  };

  Repeated<PaddingConfigDimension> dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(PaddingConfig::PaddingConfigDimension,
                XLAWIRE_FIELD(1, edge_padding_low),
                XLAWIRE_FIELD(2, edge_padding_high),
                XLAWIRE_FIELD(3, interior_padding));
XLAWIRE_MESSAGE(PaddingConfig, XLAWIRE_FIELD(1, dimensions));

/// Which dimensions of a convolution's input, kernel and output are batch, feature and space. The
/// three spatial lists run parallel to `Window::dimensions`.
struct ConvolutionDimensionNumbers {
  std::int64_t kernel_input_feature_dimension{};
  std::int64_t kernel_output_feature_dimension{};
  Repeated<std::int64_t> kernel_spatial_dimensions{};
  std::int64_t input_batch_dimension{};
  std::int64_t input_feature_dimension{};
  std::int64_t output_batch_dimension{};
  std::int64_t output_feature_dimension{};
  Repeated<std::int64_t> input_spatial_dimensions{};
  Repeated<std::int64_t> output_spatial_dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ConvolutionDimensionNumbers,
                XLAWIRE_FIELD(3, kernel_input_feature_dimension),
                XLAWIRE_FIELD(4, kernel_output_feature_dimension),
                XLAWIRE_FIELD(6, kernel_spatial_dimensions),
                XLAWIRE_FIELD(7, input_batch_dimension),
                XLAWIRE_FIELD(8, input_feature_dimension),
                XLAWIRE_FIELD(9, output_batch_dimension),
                XLAWIRE_FIELD(10, output_feature_dimension),
                XLAWIRE_FIELD(11, input_spatial_dimensions),
                XLAWIRE_FIELD(12, output_spatial_dimensions));

/// Which dimensions of a dot's two operands are summed over, and which are paired as a batch.
struct DotDimensionNumbers {
  Repeated<std::int64_t> lhs_contracting_dimensions{};
  Repeated<std::int64_t> rhs_contracting_dimensions{};
  Repeated<std::int64_t> lhs_batch_dimensions{};
  Repeated<std::int64_t> rhs_batch_dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DotDimensionNumbers,
                XLAWIRE_FIELD(1, lhs_contracting_dimensions),
                XLAWIRE_FIELD(2, rhs_contracting_dimensions),
                XLAWIRE_FIELD(3, lhs_batch_dimensions),
                XLAWIRE_FIELD(4, rhs_batch_dimensions));

/// The dimensions of a dot whose left operand is cut into groups of unequal size.
struct RaggedDotDimensionNumbers {
  Box<DotDimensionNumbers> dot_dimension_numbers{};
  Repeated<std::int64_t> lhs_ragged_dimensions{};
  Repeated<std::int64_t> rhs_group_dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(RaggedDotDimensionNumbers,
                XLAWIRE_FIELD(1, dot_dimension_numbers),
                XLAWIRE_FIELD(2, lhs_ragged_dimensions),
                XLAWIRE_FIELD(3, rhs_group_dimensions));

/// How a gather turns indices into slices of its operand, and slices into its result.
struct GatherDimensionNumbers {
  /// The result's dimensions that run within a slice.
  Repeated<std::int64_t> offset_dims{};

  /// The slice's dimensions that the result leaves out.
  Repeated<std::int64_t> collapsed_slice_dims{};

  /// For each component of an index, the operand's dimension that it addresses.
  Repeated<std::int64_t> start_index_map{};

  /// The dimension of the indices along which the components of one index lie.
  std::int64_t index_vector_dim{};

  /// Paired in order with `start_indices_batching_dims`.
  Repeated<std::int64_t> operand_batching_dims{};

  Repeated<std::int64_t> start_indices_batching_dims{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GatherDimensionNumbers,
                XLAWIRE_FIELD(1, offset_dims),
                XLAWIRE_FIELD(2, collapsed_slice_dims),
                XLAWIRE_FIELD(3, start_index_map),
                XLAWIRE_FIELD(4, index_vector_dim),
                XLAWIRE_FIELD(5, operand_batching_dims),
                XLAWIRE_FIELD(6, start_indices_batching_dims));

/// How a scatter places windows of updates in its operand; the mirror image of a gather.
struct ScatterDimensionNumbers {
  /// The updates' dimensions that run within a window.
  Repeated<std::int64_t> update_window_dims{};

  /// The window's dimensions that the updates leave out.
  Repeated<std::int64_t> inserted_window_dims{};

  /// For each component of an index, the operand's dimension that it addresses.
  Repeated<std::int64_t> scatter_dims_to_operand_dims{};

  /// The dimension of the indices along which the components of one index lie.
  std::int64_t index_vector_dim{};

  /// Paired in order with `scatter_indices_batching_dims`.
  Repeated<std::int64_t> input_batching_dims{};

  Repeated<std::int64_t> scatter_indices_batching_dims{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ScatterDimensionNumbers,
                XLAWIRE_FIELD(1, update_window_dims),
                XLAWIRE_FIELD(2, inserted_window_dims),
                XLAWIRE_FIELD(3, scatter_dims_to_operand_dims),
                XLAWIRE_FIELD(4, index_vector_dim),
                XLAWIRE_FIELD(5, input_batching_dims),
                XLAWIRE_FIELD(6, scatter_indices_batching_dims));

}  // namespace xlawire::inline XLAWIRE_ABI
