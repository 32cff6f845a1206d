// The settings that a module is compiled under.
#pragma once

#include <cstdint>

#include "xlawire/xla/debug_options.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/execution_options.hpp"
#include "xlawire/xla/module.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/precision.hpp"
#include "xlawire/xla/shape.hpp"
#include "xlawire/xla/sharding.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The sharding of one instruction's result.
struct NodeShardingConfigProto {
  [[no_unique_address]] SelfAssignment<NodeShardingConfigProto> self_assignment{};
  Box<OpSharding> sharding{};                 ///< If it is an array.
  Repeated<NodeShardingConfigProto> nodes{};  ///< If it is a tuple.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(NodeShardingConfigProto, XLAWIRE_FIELD(1, sharding), XLAWIRE_FIELD(2, nodes));

/// Shardings for a module, one for each instruction.
struct ShardingConfigProto {
  Repeated<NodeShardingConfigProto> nodes{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ShardingConfigProto, XLAWIRE_FIELD(1, nodes));

/// An order for a module's instructions.
struct ScheduleConfigProto {
  /// An instruction, by name.
  struct Instruction {
    String name{};
    UnknownFields unknown_fields{};
  };

  Repeated<Instruction> sequence{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ScheduleConfigProto::Instruction, XLAWIRE_FIELD(1, name));
XLAWIRE_MESSAGE(ScheduleConfigProto, XLAWIRE_FIELD(1, sequence));

/// All that decides how a module is compiled, besides the module. A field that `ExecutionOptions`
/// also has is explained there.
struct HloModuleConfigProto {
  /// Whether fusion decisions are recorded, and for edges or for nodes.
  enum class FusionConfigCollection : std::int32_t {
    kOff = 0,
    kPerEdge = 1,
    kPerNode = 2,
  };

  /// One row of a table of booleans.
  struct BoolList {
    Repeated<bool> vals{};
    UnknownFields unknown_fields{};
  };

  /// One row of a table of integers.
  struct Int64List {
    Repeated<std::int64_t> vals{};
    UnknownFields unknown_fields{};
  };

  /// A table of integers.
  struct Int64ListList {
    Repeated<Int64List> lists{};
    UnknownFields unknown_fields{};
  };

  Box<ProgramShapeProto> entry_computation_layout{};
  std::uint64_t seed{};
  std::int32_t launch_id{};
  std::int64_t replica_count{};
  std::int64_t num_partitions{};
  Repeated<bool> param_requires_broadcast_via_collectives{};
  bool use_spmd_partitioning{};
  bool use_auto_spmd_partitioning{};
  Repeated<std::int64_t> auto_spmd_partitioning_mesh_shape{};
  Repeated<std::int64_t> auto_spmd_partitioning_mesh_ids{};
  bool deduplicate_hlo{};

  /// The most threads that the CPU backend splits one instruction over.
  std::int64_t intra_op_parallelism_threads{};

  String device_type{};
  Box<DebugOptions> debug_options{};

  /// Present if the devices are known when compiling.
  Box<DeviceAssignmentProto> static_device_assignment{};

  Repeated<ShardableValueUpdatePairProto> shardable_value_update_pairs{};
  bool alias_passthrough_params{};
  bool content_aware_computation_sorting{};
  FusionConfigCollection fusion_config_collection{};

  /// By computation, then node: whether to fuse it into its users.
  Repeated<BoolList> fusion_config{};

  /// By a dot's name: how it becomes a convolution.
  Map<String, Int64List> dot_config{};

  /// By operation, then decision: the layout to choose.
  Repeated<Int64ListList> layout_config{};

  /// The order in which buffers are given a memory space.
  Repeated<std::uint64_t> memory_space_assignment_config{};

  /// By position in the pipeline: which extra passes run there.
  Repeated<BoolList> phase_ordering_config{};

  /// The current position in `phase_ordering_config`.
  std::int32_t phase_index{};

  Repeated<bool> allow_spmd_sharding_propagation_to_output{};

  /// By analysis: the work that it may do before it can be cut short.
  Map<String, std::int64_t> analysis_allowance_map{};

  PrecisionConfig::Precision matrix_unit_operand_precision{};
  bool allow_separate_sharding_programs{};
  Bytes fdo_profile{};
  std::int64_t device_memory_size{};
  Repeated<bool> allow_spmd_sharding_propagation_to_parameters{};
  bool use_shardy_partitioner{};

  /// The real assignment, where a simulator has replaced it.
  Box<DeviceAssignmentProto> pre_simulation_device_assignment{};

  float exec_time_optimization_effort{};
  float memory_fitting_effort{};
  Box<ShardingConfigProto> sharding_config{};
  ExecutionOptions::EffortLevel optimization_level{};
  ExecutionOptions::EffortLevel memory_fitting_level{};
  Box<ScheduleConfigProto> schedule_config{};

  /// How many devices share one fast interconnect.
  std::int64_t partition_size{};

  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(HloModuleConfigProto::FusionConfigCollection,
             {kOff, "OFF"},
             {kPerEdge, "PER_EDGE"},
             {kPerNode, "PER_NODE"});
XLAWIRE_MESSAGE(HloModuleConfigProto::BoolList, XLAWIRE_FIELD(1, vals));
XLAWIRE_MESSAGE(HloModuleConfigProto::Int64List, XLAWIRE_FIELD(1, vals));
XLAWIRE_MESSAGE(HloModuleConfigProto::Int64ListList, XLAWIRE_FIELD(1, lists));
XLAWIRE_MESSAGE(HloModuleConfigProto,
                XLAWIRE_FIELD(1, entry_computation_layout),
                XLAWIRE_FIELD(2, seed),
                XLAWIRE_FIELD(3, launch_id),
                XLAWIRE_FIELD(4, replica_count),
                XLAWIRE_FIELD(5, num_partitions),
                XLAWIRE_FIELD(6, param_requires_broadcast_via_collectives),
                XLAWIRE_FIELD(7, use_spmd_partitioning),
                XLAWIRE_FIELD(8, use_auto_spmd_partitioning),
                XLAWIRE_FIELD(9, auto_spmd_partitioning_mesh_shape),
                XLAWIRE_FIELD(10, auto_spmd_partitioning_mesh_ids),
                XLAWIRE_FIELD(11, deduplicate_hlo),
                XLAWIRE_FIELD(12, intra_op_parallelism_threads),
                XLAWIRE_FIELD(13, device_type),
                XLAWIRE_FIELD(14, debug_options),
                XLAWIRE_FIELD(15, static_device_assignment),
                XLAWIRE_FIELD(16, shardable_value_update_pairs),
                XLAWIRE_FIELD(17, alias_passthrough_params),
                XLAWIRE_FIELD(18, content_aware_computation_sorting),
                XLAWIRE_FIELD(19, fusion_config_collection),
                XLAWIRE_FIELD(20, fusion_config),
                XLAWIRE_FIELD(21, dot_config),
                XLAWIRE_FIELD(22, layout_config),
                XLAWIRE_FIELD(23, memory_space_assignment_config),
                XLAWIRE_FIELD(24, phase_ordering_config),
                XLAWIRE_FIELD(25, phase_index),
                XLAWIRE_FIELD(27, allow_spmd_sharding_propagation_to_output),
                XLAWIRE_FIELD(28, analysis_allowance_map),
                XLAWIRE_FIELD(29, matrix_unit_operand_precision),
                XLAWIRE_FIELD(30, allow_separate_sharding_programs),
                XLAWIRE_FIELD(31, fdo_profile),
                XLAWIRE_FIELD(32, device_memory_size),
                XLAWIRE_FIELD(33, allow_spmd_sharding_propagation_to_parameters),
                XLAWIRE_FIELD(34, use_shardy_partitioner),
                XLAWIRE_FIELD(35, pre_simulation_device_assignment),
                XLAWIRE_FIELD(36, exec_time_optimization_effort),
                XLAWIRE_FIELD(37, memory_fitting_effort),
                XLAWIRE_FIELD(38, sharding_config),
                XLAWIRE_FIELD(39, optimization_level),
                XLAWIRE_FIELD(40, memory_fitting_level),
                XLAWIRE_FIELD(41, schedule_config),
                XLAWIRE_FIELD(42, partition_size));

/// A module together with its settings.
struct HloModuleProtoWithConfig {
  Box<HloModuleProto> hlo_module{};
  Box<HloModuleConfigProto> config{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloModuleProtoWithConfig, XLAWIRE_FIELD(1, hlo_module), XLAWIRE_FIELD(2, config));

}  // namespace xlawire::inline XLAWIRE_ABI
