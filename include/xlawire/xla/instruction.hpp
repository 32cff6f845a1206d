// One operation of an HLO graph.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"
#include "xlawire/xla/aliasing.hpp"
#include "xlawire/xla/attributes.hpp"
#include "xlawire/xla/collectives.hpp"
#include "xlawire/xla/dimensions.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/metadata.hpp"
#include "xlawire/xla/precision.hpp"
#include "xlawire/xla/shape.hpp"
#include "xlawire/xla/sharding.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct HloInstructionProto {
  struct SliceDimensions {
    std::int64_t start{};
    std::int64_t limit{};
    std::int64_t stride{};
    UnknownFields unknown_fields{};
  };

  String name{};
  String opcode{};
  Box<ShapeProto> shape{};
  Box<OpMetadata> metadata{};
  Box<LiteralProto> literal{};
  std::int64_t parameter_number{};
  String fusion_kind{};
  std::int64_t tuple_index{};
  Repeated<std::int64_t> dimensions{};
  Box<Window> window{};
  Box<ConvolutionDimensionNumbers> convolution_dimension_numbers{};
  Repeated<SliceDimensions> slice_dimensions{};
  std::int32_t exponent_bits{};
  std::int32_t mantissa_bits{};
  Repeated<std::int64_t> dynamic_slice_sizes{};
  Box<PaddingConfig> padding_config{};
  Bytes outfeed_config{};
  RandomDistribution distribution{};
  float epsilon{};
  std::int64_t feature_index{};
  std::int64_t channel_id{};
  Bytes infeed_config{};
  String custom_call_target{};
  Box<ShapeProto> outfeed_shape{};
  Box<DotDimensionNumbers> dot_dimension_numbers{};
  FftType fft_type{};
  Repeated<std::int64_t> fft_length{};
  Box<GatherDimensionNumbers> gather_dimension_numbers{};
  Repeated<std::int64_t> gather_slice_sizes{};
  std::int64_t id{};
  Repeated<std::int64_t> operand_ids{};
  Repeated<std::int64_t> control_predecessor_ids{};
  Repeated<std::int64_t> called_computation_ids{};
  Box<OpSharding> sharding{};
  /// Retired after TensorFlow 2.4.
  String channel_name{};
  /// Retired after TensorFlow 2.4.
  std::int64_t cost_estimate_ns{};
  /// Was of type string up to TensorFlow 1.15.
  Bytes backend_config{};
  std::int64_t all_reduce_id{};
  /// Retired after TensorFlow 1.14.
  String all_reduce_barrier{};
  bool is_host_transfer{};
  Box<ScatterDimensionNumbers> scatter_dimension_numbers{};
  Repeated<ReplicaGroup> replica_groups{};
  std::int64_t feature_group_count{};
  Box<PrecisionConfig> precision_config{};
  Repeated<SourceTarget> source_target_pairs{};
  Box<OpSharding> domain_entry_sharding{};
  Box<OpSharding> domain_exit_sharding{};
  bool constrain_layout{};
  Repeated<ShapeProto> operand_shapes_with_layout{};
  std::int64_t batch_group_count{};
  Box<TriangularSolveOptions> triangular_solve_options{};
  bool is_stable{};
  Box<ParameterReplication> parameter_replication{};
  Box<CholeskyOptions> cholesky_options{};
  String comparison_direction{};
  /// Retired after TensorFlow 2.4.
  Repeated<std::int64_t> outer_dimension_partitions{};
  bool custom_call_has_side_effect{};
  std::int64_t delta{};
  bool indices_are_sorted{};
  Box<FrontendAttributes> frontend_attributes{};
  bool unique_indices{};
  RandomAlgorithm rng_algorithm{};
  bool use_global_device_ids{};
  String comparison_type{};
  bool is_cross_program_prefetch{};
  /// Was `custom_call_output_operand_aliasing` up to TensorFlow 2.4.
  Repeated<OutputOperandAliasing> output_operand_aliasing{};
  PaddingType padding_type{};
  CustomCallSchedule custom_call_schedule{};
  CustomCallApiVersion custom_call_api_version{};
  /// Retired after jaxlib 0.4.12.
  std::int64_t async_group_id{};
  String async_execution_thread{};
  Oneof<Case<"cross_program_prefetch_index", std::int32_t>> optional_cross_program_prefetch_index{};
  std::int64_t k{};
  Box<StatisticsViz> statistics_viz{};
  bool largest{};
  /// Retired after TensorFlow 2.19.
  Repeated<SparsityDescriptor> dot_sparsity{};
  Oneof<Case<"collective_device_list", Box<CollectiveDeviceListProto>>,
        Case<"iota_collective_device_list", Box<IotaReplicaGroupListProto>>,
        Case<"mesh_axes_replica_group_list", Box<MeshAxesReplicaGroupListProto>>>
      replica_group_list{};
  Box<OriginalValueProto> original_value{};
  bool is_composite{};
  Box<RaggedDotDimensionNumbers> ragged_dot_dimension_numbers{};
  Box<ResultAccuracy> result_accuracy{};
  bool is_reverse{};
  std::int64_t num_carries{};
  TriState is_associative{};
  ConvolutionKind conv_kind{};
  Box<SparsityConfig> sparsity_config{};
  Box<Payload> backend_config_payload{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloInstructionProto::SliceDimensions,
                XLAWIRE_FIELD(1, start),
                XLAWIRE_FIELD(2, limit),
                XLAWIRE_FIELD(3, stride));
XLAWIRE_MESSAGE(HloInstructionProto,
                XLAWIRE_FIELD(1, name, kHot),
                XLAWIRE_FIELD(2, opcode, kHot),
                XLAWIRE_FIELD(3, shape, kHot),
                XLAWIRE_FIELD(7, metadata, kHot),
                XLAWIRE_FIELD(8, literal, kHot),
                XLAWIRE_FIELD(9, parameter_number, kHot),
                XLAWIRE_FIELD(11, fusion_kind),
                XLAWIRE_FIELD(13, tuple_index, kHot),
                XLAWIRE_FIELD(14, dimensions, kHot),
                XLAWIRE_FIELD(15, window),
                XLAWIRE_FIELD(16, convolution_dimension_numbers),
                XLAWIRE_FIELD(17, slice_dimensions),
                XLAWIRE_FIELD(18, exponent_bits),
                XLAWIRE_FIELD(19, mantissa_bits),
                XLAWIRE_FIELD(20, dynamic_slice_sizes),
                XLAWIRE_FIELD(21, padding_config),
                XLAWIRE_FIELD(22, outfeed_config),
                XLAWIRE_FIELD(23, distribution),
                XLAWIRE_FIELD(24, epsilon),
                XLAWIRE_FIELD(25, feature_index),
                XLAWIRE_FIELD(26, channel_id),
                XLAWIRE_FIELD(27, infeed_config),
                XLAWIRE_FIELD(28, custom_call_target),
                XLAWIRE_FIELD(29, outfeed_shape),
                XLAWIRE_FIELD(30, dot_dimension_numbers),
                XLAWIRE_FIELD(31, fft_type),
                XLAWIRE_FIELD(32, fft_length),
                XLAWIRE_FIELD(33, gather_dimension_numbers),
                XLAWIRE_FIELD(34, gather_slice_sizes),
                XLAWIRE_FIELD(35, id, kHot),
                XLAWIRE_FIELD(36, operand_ids, kHot),
                XLAWIRE_FIELD(37, control_predecessor_ids),
                XLAWIRE_FIELD(38, called_computation_ids, kHot),
                XLAWIRE_FIELD(40, sharding),
                XLAWIRE_FIELD(41, channel_name),
                XLAWIRE_FIELD(42, cost_estimate_ns),
                XLAWIRE_FIELD(43, backend_config),
                XLAWIRE_FIELD(45, all_reduce_id),
                XLAWIRE_FIELD(46, all_reduce_barrier),
                XLAWIRE_FIELD(47, is_host_transfer),
                XLAWIRE_FIELD(48, scatter_dimension_numbers),
                XLAWIRE_FIELD(49, replica_groups),
                XLAWIRE_FIELD(50, feature_group_count),
                XLAWIRE_FIELD(51, precision_config),
                XLAWIRE_FIELD(52, source_target_pairs),
                XLAWIRE_FIELD(54, domain_entry_sharding),
                XLAWIRE_FIELD(55, domain_exit_sharding),
                XLAWIRE_FIELD(56, constrain_layout),
                XLAWIRE_FIELD(57, operand_shapes_with_layout),
                XLAWIRE_FIELD(58, batch_group_count),
                XLAWIRE_FIELD(59, triangular_solve_options),
                XLAWIRE_FIELD(60, is_stable),
                XLAWIRE_FIELD(61, parameter_replication),
                XLAWIRE_FIELD(62, cholesky_options),
                XLAWIRE_FIELD(63, comparison_direction),
                XLAWIRE_FIELD(64, outer_dimension_partitions),
                XLAWIRE_FIELD(65, custom_call_has_side_effect),
                XLAWIRE_FIELD(66, delta),
                XLAWIRE_FIELD(67, indices_are_sorted),
                XLAWIRE_FIELD(68, frontend_attributes, kHot),
                XLAWIRE_FIELD(69, unique_indices),
                XLAWIRE_FIELD(70, rng_algorithm),
                XLAWIRE_FIELD(71, use_global_device_ids),
                XLAWIRE_FIELD(72, comparison_type),
                XLAWIRE_FIELD(73, is_cross_program_prefetch),
                XLAWIRE_FIELD(74, output_operand_aliasing),
                XLAWIRE_FIELD(75, padding_type),
                XLAWIRE_FIELD(76, custom_call_schedule),
                XLAWIRE_FIELD(77, custom_call_api_version),
                XLAWIRE_FIELD(78, async_group_id),
                XLAWIRE_FIELD(79, async_execution_thread),
                XLAWIRE_CASE(80,
                             optional_cross_program_prefetch_index,
                             cross_program_prefetch_index),
                XLAWIRE_FIELD(81, k),
                XLAWIRE_FIELD(82, statistics_viz, kHot),
                XLAWIRE_FIELD(85, largest),
                XLAWIRE_FIELD(86, dot_sparsity),
                XLAWIRE_CASE(87, replica_group_list, collective_device_list),
                XLAWIRE_FIELD(88, original_value),
                XLAWIRE_FIELD(89, is_composite),
                XLAWIRE_FIELD(90, ragged_dot_dimension_numbers),
                XLAWIRE_FIELD(91, result_accuracy),
                XLAWIRE_CASE(92, replica_group_list, iota_collective_device_list),
                XLAWIRE_CASE(93, replica_group_list, mesh_axes_replica_group_list),
                XLAWIRE_FIELD(94, is_reverse),
                XLAWIRE_FIELD(95, num_carries),
                XLAWIRE_FIELD(96, is_associative),
                XLAWIRE_FIELD(97, conv_kind),
                XLAWIRE_FIELD(98, sparsity_config),
                XLAWIRE_FIELD(99, backend_config_payload));

}  // namespace xlawire::inline XLAWIRE_ABI
