// One operation of an HLO graph.
#pragma once

#include <cstdint>

#include "xlawire/xla/aliasing.hpp"
#include "xlawire/xla/attributes.hpp"
#include "xlawire/xla/collectives.hpp"
#include "xlawire/xla/dimensions.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/metadata.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/precision.hpp"
#include "xlawire/xla/shape.hpp"
#include "xlawire/xla/sharding.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// One operation: its opcode, operands and result shape, and the attributes of that opcode. A
/// comment that starts with opcodes says which ones use the field.
struct HloInstructionProto {
  /// Every `stride`-th index from `start` up to, but without, `limit`.
  struct SliceDimensions {
    std::int64_t start{};
    std::int64_t limit{};
    std::int64_t stride{};
    UnknownFields unknown_fields{};
  };

  String name{};

  /// Spelled as in HLO text: "add", "get-tuple-element".
  String opcode{};

  /// Of the result.
  Box<ShapeProto> shape{};

  Box<OpMetadata> metadata{};

  /// constant: the value. custom-call: a value for its target to read.
  Box<LiteralProto> literal{};

  /// parameter: its position in the computation's signature, from 0.
  std::int64_t parameter_number{};

  /// fusion: "kLoop", for example.
  String fusion_kind{};

  /// get-tuple-element: the member to take.
  std::int64_t tuple_index{};

  /// broadcast, concatenate, iota, reduce, reverse, sort, transpose and others: the dimension
  /// numbers that they work on. The result's sizes are in `shape`.
  Repeated<std::int64_t> dimensions{};

  /// convolution, reduce-window, select-and-scatter, custom-call: what slides over the input.
  Box<Window> window{};

  Box<ConvolutionDimensionNumbers> convolution_dimension_numbers{};

  /// slice: one for each dimension.
  Repeated<SliceDimensions> slice_dimensions{};

  /// reduce-precision: the format to round to, with `mantissa_bits`.
  std::int32_t exponent_bits{};

  std::int32_t mantissa_bits{};

  /// dynamic-slice: the size in each dimension; operands give the start. collective-permute in
  /// place: the sizes of the slices that it sends, one slice after another.
  Repeated<std::int64_t> dynamic_slice_sizes{};

  /// pad: how much to add.
  Box<PaddingConfig> padding_config{};

  Bytes outfeed_config{};

  /// rng: what to draw from.
  RandomDistribution distribution{};

  /// batch-norm-*: added to the variance before dividing by it.
  float epsilon{};

  /// batch-norm-*: the dimension that holds the features.
  std::int64_t feature_index{};

  /// send, recv and collectives: matches the ends of a transfer; 0 or less means none.
  std::int64_t channel_id{};

  Bytes infeed_config{};

  /// custom-call: the name of the function.
  String custom_call_target{};

  Box<ShapeProto> outfeed_shape{};
  Box<DotDimensionNumbers> dot_dimension_numbers{};
  FftType fft_type{};
  Repeated<std::int64_t> fft_length{};
  Box<GatherDimensionNumbers> gather_dimension_numbers{};
  Repeated<std::int64_t> gather_slice_sizes{};

  /// What other instructions, the computation and the schedule know it by. New releases write
  /// `computation_id << 32 | local`, and older ones count through the module. XLA now takes the low
  /// 32 bits as an index within the computation, so keep them small and distinct there.
  std::int64_t id{};

  /// The `id` of each operand, in order.
  Repeated<std::int64_t> operand_ids{};

  /// Instructions that must run first although no data flows from them.
  Repeated<std::int64_t> control_predecessor_ids{};

  /// The `HloComputationProto::id` of each body, branch, reducer or fused computation.
  Repeated<std::int64_t> called_computation_ids{};

  Box<OpSharding> sharding{};

  /// Retired after TensorFlow 2.4.
  String channel_name{};

  /// Retired after TensorFlow 2.4.
  std::int64_t cost_estimate_ns{};

  /// Settings that only the backend interprets. See also `backend_config_payload`. Was of type
  /// string up to TensorFlow 1.15.
  Bytes backend_config{};

  /// Superseded by `channel_id`.
  std::int64_t all_reduce_id{};

  /// Retired after TensorFlow 1.14.
  String all_reduce_barrier{};

  /// send, recv and their -done halves: the other end is the host.
  bool is_host_transfer{};

  Box<ScatterDimensionNumbers> scatter_dimension_numbers{};

  /// Collectives: superseded by `replica_group_list`.
  Repeated<ReplicaGroup> replica_groups{};

  /// convolution, custom-call: the number of groups that the features fall into; 0 counts as 1.
  std::int64_t feature_group_count{};

  /// dot, ragged-dot, scaled-dot, convolution, custom-call: the arithmetic to use.
  Box<PrecisionConfig> precision_config{};

  /// collective-permute: who sends to whom.
  Repeated<SourceTarget> source_target_pairs{};

  Box<OpSharding> domain_entry_sharding{};
  Box<OpSharding> domain_exit_sharding{};

  /// custom-call: the layouts in `shape` and `operand_shapes_with_layout` are binding.
  /// all-reduce, all-gather, reduce-scatter, all-to-all: the layout in `shape` is binding.
  bool constrain_layout{};

  Repeated<ShapeProto> operand_shapes_with_layout{};
  std::int64_t batch_group_count{};
  Box<TriangularSolveOptions> triangular_solve_options{};

  /// sort, topk: equal elements keep their order.
  bool is_stable{};

  Box<ParameterReplication> parameter_replication{};
  Box<CholeskyOptions> cholesky_options{};

  /// compare: "EQ", "NE", "LT", "LE", "GT" or "GE".
  String comparison_direction{};

  /// Retired after TensorFlow 2.4.
  Repeated<std::int64_t> outer_dimension_partitions{};

  bool custom_call_has_side_effect{};

  /// rng-get-and-update-state: how far the state advances.
  std::int64_t delta{};

  /// gather, scatter: a promise that the compiler may rely on.
  bool indices_are_sorted{};

  Box<FrontendAttributes> frontend_attributes{};

  /// scatter: a promise that no element is updated twice.
  bool unique_indices{};

  /// rng-bit-generator: which generator.
  RandomAlgorithm rng_algorithm{};

  /// Collectives: the groups name devices, as replica * number of partitions + partition.
  bool use_global_device_ids{};

  /// compare: "FLOAT", "TOTALORDER", "SIGNED" or "UNSIGNED".
  String comparison_type{};

  /// copy-start: superseded by `optional_cross_program_prefetch_index`.
  bool is_cross_program_prefetch{};

  /// custom-call, fusion, call, async-start: the results that overwrite operands. Was
  /// `custom_call_output_operand_aliasing` up to TensorFlow 2.4.
  Repeated<OutputOperandAliasing> output_operand_aliasing{};

  /// custom-call: the padding, if the call stands for a convolution with dynamic sizes.
  PaddingType padding_type{};

  CustomCallSchedule custom_call_schedule{};
  CustomCallApiVersion custom_call_api_version{};

  /// Retired after jaxlib 0.4.12.
  std::int64_t async_group_id{};

  /// async-*: the thread that does the work; empty means the main one.
  String async_execution_thread{};

  /// copy-start: which of the module's cross-program prefetches this is.
  Oneof<Case<"cross_program_prefetch_index", std::int32_t>> optional_cross_program_prefetch_index{};

  /// topk: how many elements to keep.
  std::int64_t k{};

  Box<StatisticsViz> statistics_viz{};

  /// topk: keeps the largest elements, else the smallest.
  bool largest{};

  /// Retired after TensorFlow 2.19.
  Repeated<SparsityDescriptor> dot_sparsity{};

  /// Collectives: who takes part, in one of three forms.
  Oneof<Case<"collective_device_list", Box<CollectiveDeviceListProto>>,
        Case<"iota_collective_device_list", Box<IotaReplicaGroupListProto>>,
        Case<"mesh_axes_replica_group_list", Box<MeshAxesReplicaGroupListProto>>>
      replica_group_list{};

  Box<OriginalValueProto> original_value{};

  /// call: the computation is the decomposition of a composite operation.
  bool is_composite{};

  Box<RaggedDotDimensionNumbers> ragged_dot_dimension_numbers{};
  Box<ResultAccuracy> result_accuracy{};

  /// scan: runs from the last element to the first.
  bool is_reverse{};

  /// scan: how many values pass from one step to the next.
  std::int64_t num_carries{};

  /// scan: whether its steps may be regrouped.
  TriState is_associative{};

  ConvolutionKind conv_kind{};

  /// convolution: which operands are sparse, and how.
  Box<SparsityConfig> sparsity_config{};

  /// `backend_config` in a form that instructions can share.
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
