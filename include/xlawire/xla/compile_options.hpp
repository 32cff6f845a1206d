// What a PJRT client chooses when it compiles a computation.
#pragma once

#include <cstdint>

#include "xlawire/xla/debug_options.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/execution_options.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/precision.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Further settings for the compiler, each in a message type of its own.
struct CompilationEnvironmentsProto {
  Repeated<Bytes> environments{};  ///< Each holds an encoded `google.protobuf.Any`.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CompilationEnvironmentsProto, XLAWIRE_FIELD(1, environments));

/// The compilation environment of the GPU backend, which has no real setting yet.
struct GpuCompilationEnvironment {
  std::int64_t dummy_flag{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GpuCompilationEnvironment, XLAWIRE_FIELD(1, dummy_flag));

/// What to compile for, and how. A field that `ExecutionOptions` also has is explained there.
struct ExecutableBuildOptionsProto {
  /// The device to compile for, from 0; -1 leaves it open.
  std::int64_t device_ordinal{};

  /// Absent leaves it to the compiler.
  Box<ShapeProto> result_layout{};

  Box<DebugOptions> debug_options{};

  /// Set it to 1 or more: 0 does not stand for a default here.
  std::int64_t num_replicas{};

  /// Set it to 1 or more, too.
  std::int64_t num_partitions{};

  bool use_spmd_partitioning{};
  bool use_auto_spmd_partitioning{};
  bool deduplicate_hlo{};

  /// Absent leaves the choice of devices until the run.
  Box<DeviceAssignmentProto> device_assignment{};

  bool alias_passthrough_params{};

  /// Skips the HLO passes, for a module that is optimised already.
  bool run_backend_only{};

  Repeated<bool> allow_spmd_sharding_propagation_to_output{};
  Box<CompilationEnvironmentsProto> comp_envs{};
  Bytes fdo_profile{};
  std::int64_t device_memory_size{};
  Repeated<std::int64_t> auto_spmd_partitioning_mesh_shape{};
  Repeated<std::int64_t> auto_spmd_partitioning_mesh_ids{};
  Repeated<bool> allow_spmd_sharding_propagation_to_parameters{};
  bool use_shardy_partitioner{};
  float exec_time_optimization_effort{};
  float memory_fitting_effort{};
  std::int64_t process_index{};
  std::int64_t process_count{};
  ExecutionOptions::EffortLevel optimization_level{};
  ExecutionOptions::EffortLevel memory_fitting_level{};
  std::int64_t slice_size{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecutableBuildOptionsProto,
                XLAWIRE_FIELD(1, device_ordinal),
                XLAWIRE_FIELD(2, result_layout),
                XLAWIRE_FIELD(3, debug_options),
                XLAWIRE_FIELD(4, num_replicas),
                XLAWIRE_FIELD(5, num_partitions),
                XLAWIRE_FIELD(6, use_spmd_partitioning),
                XLAWIRE_FIELD(7, use_auto_spmd_partitioning),
                XLAWIRE_FIELD(8, deduplicate_hlo),
                XLAWIRE_FIELD(9, device_assignment),
                XLAWIRE_FIELD(10, alias_passthrough_params),
                XLAWIRE_FIELD(11, run_backend_only),
                XLAWIRE_FIELD(12, allow_spmd_sharding_propagation_to_output),
                XLAWIRE_FIELD(13, comp_envs),
                XLAWIRE_FIELD(14, fdo_profile),
                XLAWIRE_FIELD(15, device_memory_size),
                XLAWIRE_FIELD(16, auto_spmd_partitioning_mesh_shape),
                XLAWIRE_FIELD(17, auto_spmd_partitioning_mesh_ids),
                XLAWIRE_FIELD(18, allow_spmd_sharding_propagation_to_parameters),
                XLAWIRE_FIELD(19, use_shardy_partitioner),
                XLAWIRE_FIELD(20, exec_time_optimization_effort),
                XLAWIRE_FIELD(21, memory_fitting_effort),
                XLAWIRE_FIELD(22, process_index),
                XLAWIRE_FIELD(23, process_count),
                XLAWIRE_FIELD(24, optimization_level),
                XLAWIRE_FIELD(25, memory_fitting_level),
                XLAWIRE_FIELD(26, slice_size));

/// The value of one compiler flag.
struct OptionOverrideProto {
  Oneof<Case<"string_field", String>,
        Case<"bool_field", bool>,
        Case<"int_field", std::int64_t>,
        Case<"double_field", double>>
      value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OptionOverrideProto,
                XLAWIRE_CASE(1, value, string_field),
                XLAWIRE_CASE(2, value, bool_field),
                XLAWIRE_CASE(3, value, int_field),
                XLAWIRE_CASE(4, value, double_field));

/// The options that PJRT takes along with a program: the content of `compile_options.pb`.
struct CompileOptionsProto {
  Repeated<ShapeProto> argument_layouts{};

  /// The program has one parameter, a tuple of all the arguments.
  bool parameter_is_tupled_arguments{};

  Box<ExecutableBuildOptionsProto> executable_build_options{};

  /// Not tied to one device; rules out a device assignment.
  bool compile_portable_executable{};

  std::int64_t profile_version{};

  /// For a program that spans several groups of tightly linked devices.
  Bytes serialized_multi_slice_config{};

  /// By flag name; applied on top of the debug options.
  Map<String, OptionOverrideProto> env_option_overrides{};

  /// The GPU to compile for. Holds an encoded `stream_executor.GpuTargetConfigProto`.
  Optional<Bytes> target_config{};

  bool allow_in_place_mlir_modification{};
  PrecisionConfig::Precision matrix_unit_operand_precision{};
  Optional<String> compiler_variant{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CompileOptionsProto,
                XLAWIRE_FIELD(1, argument_layouts),
                XLAWIRE_FIELD(2, parameter_is_tupled_arguments),
                XLAWIRE_FIELD(3, executable_build_options),
                XLAWIRE_FIELD(4, compile_portable_executable),
                XLAWIRE_FIELD(5, profile_version),
                XLAWIRE_FIELD(6, serialized_multi_slice_config),
                XLAWIRE_FIELD(7, env_option_overrides),
                XLAWIRE_FIELD(8, target_config),
                XLAWIRE_FIELD(9, allow_in_place_mlir_modification),
                XLAWIRE_FIELD(10, matrix_unit_operand_precision),
                XLAWIRE_FIELD(11, compiler_variant));

}  // namespace xlawire::inline XLAWIRE_ABI
