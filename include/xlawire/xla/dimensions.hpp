// The role of each dimension in windowed operations, padding, products, gathers and scatters.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct WindowDimension {
  std::int64_t size{};
  std::int64_t stride{};
  std::int64_t padding_low{};
  std::int64_t padding_high{};
  std::int64_t window_dilation{};
  std::int64_t base_dilation{};
  bool window_reversal{};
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

struct Window {
  Repeated<WindowDimension> dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Window, XLAWIRE_FIELD(1, dimensions));

struct PaddingConfig {
  struct PaddingConfigDimension {
    std::int64_t edge_padding_low{};
    std::int64_t edge_padding_high{};
    std::int64_t interior_padding{};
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

struct GatherDimensionNumbers {
  Repeated<std::int64_t> offset_dims{};
  Repeated<std::int64_t> collapsed_slice_dims{};
  Repeated<std::int64_t> start_index_map{};
  std::int64_t index_vector_dim{};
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

struct ScatterDimensionNumbers {
  Repeated<std::int64_t> update_window_dims{};
  Repeated<std::int64_t> inserted_window_dims{};
  Repeated<std::int64_t> scatter_dims_to_operand_dims{};
  std::int64_t index_vector_dim{};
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
