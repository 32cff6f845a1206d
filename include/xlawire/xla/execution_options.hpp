// What a caller chooses when it runs a computation.
#pragma once

#include <cstdint>

#include "xlawire/xla/debug_options.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A part of a parameter and the part of the output that is its new value, which may both be
/// sharded. A shape index is a path through nested tuples.
struct ShardableValueUpdatePairProto {
  std::int64_t input_parameter_number{};
  Repeated<std::int64_t> parameter_shape_index{};
  Repeated<std::int64_t> output_shape_index{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ShardableValueUpdatePairProto,
                XLAWIRE_FIELD(1, input_parameter_number),
                XLAWIRE_FIELD(2, parameter_shape_index),
                XLAWIRE_FIELD(3, output_shape_index));

/// How the XLA service is to compile and run a computation.
struct ExecutionOptions {
  /// How hard the compiler tries. A larger value means more effort.
  enum class EffortLevel : std::int32_t {
    kEffortUnknown = 0,
    kEffortO0 = 9,
    kEffortO1 = 19,
    kEffortO2 = 29,
    kEffortO3 = 39,
  };

  /// The layout that the caller would like for the result.
  Box<ShapeProto> shape_with_output_layout{};

  /// For random numbers; with 0, XLA picks one.
  std::uint64_t seed{};

  Box<DebugOptions> debug_options{};

  /// Empty means the default device.
  Repeated<DeviceHandle> device_handles{};

  /// 0 leaves it to the service.
  std::int32_t num_replicas{};

  Box<DeviceAssignmentProto> device_assignment{};

  /// A parameter that is returned unchanged shares its buffer with that output.
  bool alias_passthrough_params{};

  /// 0 leaves it to the service.
  std::int32_t num_partitions{};

  /// Shared by programs that start together.
  std::int32_t launch_id{};

  /// All partitions run the same program.
  bool use_spmd_partitioning{};

  /// Turns repeated code into calls, for a smaller binary.
  bool deduplicate_hlo{};

  /// Whether the compiler may choose the sharding: one for each output, or one for all.
  Repeated<bool> allow_spmd_sharding_propagation_to_output{};

  /// The compiler searches for shardings itself, on the mesh below.
  bool use_auto_spmd_partitioning{};

  Repeated<std::int64_t> auto_spmd_partitioning_mesh_shape{};
  Repeated<std::int64_t> auto_spmd_partitioning_mesh_ids{};

  /// One for each parameter.
  Repeated<bool> param_requires_broadcast_via_collectives{};

  bool allow_separate_sharding_programs{};
  Repeated<ShardableValueUpdatePairProto> shardable_value_update_pairs{};

  /// Measurements for feedback-directed optimisation.
  Bytes fdo_profile{};

  /// How much the executable may use.
  std::int64_t device_memory_size{};

  /// Whether the compiler may choose the sharding: one for each parameter, or one for all.
  Repeated<bool> allow_spmd_sharding_propagation_to_parameters{};

  bool use_shardy_partitioner{};

  /// From -1 to 1, normally 0. Superseded by `optimization_level`.
  float exec_time_optimization_effort{};

  /// From -1 to 1, normally 0. Superseded by `memory_fitting_level`.
  float memory_fitting_effort{};

  EffortLevel optimization_level{};
  EffortLevel memory_fitting_level{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(ExecutionOptions::EffortLevel,
             {kEffortUnknown, "EFFORT_UNKNOWN"},
             {kEffortO0, "EFFORT_O0"},
             {kEffortO1, "EFFORT_O1"},
             {kEffortO2, "EFFORT_O2"},
             {kEffortO3, "EFFORT_O3"});
XLAWIRE_MESSAGE(ExecutionOptions,
                XLAWIRE_FIELD(2, shape_with_output_layout),
                XLAWIRE_FIELD(3, seed),
                XLAWIRE_FIELD(4, debug_options),
                XLAWIRE_FIELD(5, device_handles),
                XLAWIRE_FIELD(6, num_replicas),
                XLAWIRE_FIELD(7, device_assignment),
                XLAWIRE_FIELD(8, alias_passthrough_params),
                XLAWIRE_FIELD(9, num_partitions),
                XLAWIRE_FIELD(10, launch_id),
                XLAWIRE_FIELD(11, use_spmd_partitioning),
                XLAWIRE_FIELD(12, deduplicate_hlo),
                XLAWIRE_FIELD(14, allow_spmd_sharding_propagation_to_output),
                XLAWIRE_FIELD(15, use_auto_spmd_partitioning),
                XLAWIRE_FIELD(16, auto_spmd_partitioning_mesh_shape),
                XLAWIRE_FIELD(17, auto_spmd_partitioning_mesh_ids),
                XLAWIRE_FIELD(18, param_requires_broadcast_via_collectives),
                XLAWIRE_FIELD(19, allow_separate_sharding_programs),
                XLAWIRE_FIELD(20, shardable_value_update_pairs),
                XLAWIRE_FIELD(21, fdo_profile),
                XLAWIRE_FIELD(22, device_memory_size),
                XLAWIRE_FIELD(23, allow_spmd_sharding_propagation_to_parameters),
                XLAWIRE_FIELD(24, use_shardy_partitioner),
                XLAWIRE_FIELD(25, exec_time_optimization_effort),
                XLAWIRE_FIELD(26, memory_fitting_effort),
                XLAWIRE_FIELD(27, optimization_level),
                XLAWIRE_FIELD(28, memory_fitting_level));

/// Whether PJRT runs an executable on the caller's thread or on another.
enum class ExecutionModeProto : std::int32_t {
  kExecutionModeUnspecified = 0,
  kExecutionModeDefault = 1,
  kExecutionModeSynchronous = 2,
  kExecutionModeAsynchronous = 3,
};
XLAWIRE_ENUM(ExecutionModeProto,
             {kExecutionModeUnspecified, "EXECUTION_MODE_UNSPECIFIED"},
             {kExecutionModeDefault, "EXECUTION_MODE_DEFAULT"},
             {kExecutionModeSynchronous, "EXECUTION_MODE_SYNCHRONOUS"},
             {kExecutionModeAsynchronous, "EXECUTION_MODE_ASYNCHRONOUS"});

/// The options for one run of a PJRT executable.
struct ExecuteOptionsProto {
  bool arguments_are_tupled{};
  bool untuple_result{};

  /// Shared by the parts of a run on many devices; 0 means none.
  std::int32_t launch_id{};

  /// Arguments must have the compiled shapes, not just their sizes.
  bool strict_shape_checking{};

  ExecutionModeProto execution_mode{};

  /// Arguments whose buffers must not be reused for outputs.
  Repeated<std::int32_t> non_donatable_input_indices{};

  bool use_major_to_minor_data_layout_for_callbacks{};
  std::int64_t seed{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteOptionsProto,
                XLAWIRE_FIELD(1, arguments_are_tupled),
                XLAWIRE_FIELD(2, untuple_result),
                XLAWIRE_FIELD(3, launch_id),
                XLAWIRE_FIELD(4, strict_shape_checking),
                XLAWIRE_FIELD(6, execution_mode),
                XLAWIRE_FIELD(7, non_donatable_input_indices),
                XLAWIRE_FIELD(8, use_major_to_minor_data_layout_for_callbacks),
                XLAWIRE_FIELD(9, seed));

}  // namespace xlawire::inline XLAWIRE_ABI
