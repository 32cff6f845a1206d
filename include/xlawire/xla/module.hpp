// Whole programs: computations and the modules that hold them.
#pragma once

#include <cstdint>

#include "xlawire/xla/aliasing.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/instruction.hpp"
#include "xlawire/xla/metadata.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/shape.hpp"
#include "xlawire/xla/sharding.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A function: a graph of instructions with one result.
struct HloComputationProto {
  String name{};

  /// Each comes after its operands.
  Repeated<HloInstructionProto> instructions{};

  Box<ProgramShapeProto> program_shape{};

  /// What `called_computation_ids` refers to.
  std::int64_t id{};

  /// The `id` of the instruction that gives the result.
  std::int64_t root_id{};

  /// It is the body of a fusion instruction.
  bool is_fusion_computation{};

  String execution_thread{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloComputationProto,
                XLAWIRE_FIELD(1, name, kHot),
                XLAWIRE_FIELD(2, instructions, kHot),
                XLAWIRE_FIELD(4, program_shape, kHot),
                XLAWIRE_FIELD(5, id, kHot),
                XLAWIRE_FIELD(6, root_id, kHot),
                XLAWIRE_FIELD(7, is_fusion_computation),
                XLAWIRE_FIELD(8, execution_thread));

/// The order in which instructions run, for each computation that is not fused.
struct HloScheduleProto {
  /// The instructions of one computation, first to last.
  struct InstructionSequence {
    Repeated<std::int64_t> instruction_ids{};
    UnknownFields unknown_fields{};
  };

  Map<std::int64_t, InstructionSequence> sequences{};  ///< By `HloComputationProto::id`.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloScheduleProto::InstructionSequence, XLAWIRE_FIELD(1, instruction_ids));
XLAWIRE_MESSAGE(HloScheduleProto, XLAWIRE_FIELD(1, sequences));

/// A part of an entry parameter that is prefetched across runs of a program.
struct CrossProgramPrefetch {
  std::int64_t parameter{};        ///< The parameter's number.
  Repeated<std::int64_t> index{};  ///< Path through nested tuples in it.
  std::int64_t offset{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CrossProgramPrefetch,
                XLAWIRE_FIELD(1, parameter),
                XLAWIRE_FIELD(2, index),
                XLAWIRE_FIELD(3, offset));

/// The parameters that carry the real sizes of other parameters' dynamic dimensions. Retired after
/// jaxlib 0.4.12.
struct DynamicParameterBindingProto {
  /// The scalar at `dynamic_param_*` is the size of the dimension at `target_param_*`. An `_index`
  /// is a path through nested tuples.
  struct Binding {
    std::int64_t dynamic_param_num{};
    Repeated<std::int64_t> dynamic_param_index{};
    std::int64_t target_param_num{};
    Repeated<std::int64_t> target_param_index{};
    std::int64_t target_param_dim_num{};
    UnknownFields unknown_fields{};
  };

  Repeated<Binding> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DynamicParameterBindingProto::Binding,
                XLAWIRE_FIELD(1, dynamic_param_num),
                XLAWIRE_FIELD(2, dynamic_param_index),
                XLAWIRE_FIELD(3, target_param_num),
                XLAWIRE_FIELD(4, target_param_index),
                XLAWIRE_FIELD(5, target_param_dim_num));
XLAWIRE_MESSAGE(DynamicParameterBindingProto, XLAWIRE_FIELD(1, entries));

struct HloModuleProto;  // A module has a recovery table, which has modules.

/// How to get back values that optimisation has replaced.
struct OriginalValueRecoveryTableProto {
  /// An array, the one that took its place, and a module that recovers the first.
  struct Entry {
    [[no_unique_address]] SelfAssignment<Entry> self_assignment{};
    Box<OriginalArrayProto> old_original_array{};
    Box<OriginalArrayProto> new_original_array{};
    Box<HloModuleProto> recovery_module{};
    UnknownFields unknown_fields{};
  };

  [[no_unique_address]] SelfAssignment<OriginalValueRecoveryTableProto> self_assignment{};
  Repeated<Entry> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OriginalValueRecoveryTableProto::Entry,
                XLAWIRE_FIELD(1, old_original_array),
                XLAWIRE_FIELD(2, new_original_array),
                XLAWIRE_FIELD(3, recovery_module));
XLAWIRE_MESSAGE(OriginalValueRecoveryTableProto, XLAWIRE_FIELD(1, entries));

/// A whole program: its computations, one of which is the entry.
struct HloModuleProto {
  /// What a tuning profile decides for a whole module.
  enum class ProfileType : std::int32_t {
    kInvalid = 0,
    kFlag = 1,
    kFusion = 2,
    kLayout = 3,
    kDot = 4,
    kFlagnet = 5,
    kSharding = 6,
    kSchedule = 7,
  };

  /// A tuning profile that was applied to the module.
  struct ProfileInfo {
    ProfileType profile_type{};
    double relative_speedup{};  ///< Against the untuned configuration.
    ProfileSource profile_source{};
    CompilationEvent compilation_event{};
    String fingerprint{};  ///< The profile's key in the table of profiles.
    ProfileGenerationStrategy profile_generation_strategy{};
    std::int64_t original_changelist{};  ///< The source revision at which it was made.
    std::int64_t changelist{};           ///< The source revision of its last update.
    UnknownFields unknown_fields{};
  };

  [[no_unique_address]] SelfAssignment<HloModuleProto> self_assignment{};
  String name{};
  String entry_computation_name{};

  /// Each comes after those that it calls.
  Repeated<HloComputationProto> computations{};

  /// The entry's signature, with layouts.
  Box<ProgramShapeProto> host_program_shape{};

  /// Counts the modules that the process made before this one. XLA ignores it on loading.
  std::int64_t id{};

  /// An `HloComputationProto::id`, not an index. XLA finds the entry by this, not by its name.
  std::int64_t entry_computation_id{};

  Box<HloScheduleProto> schedule{};
  Box<HloInputOutputAliasProto> input_output_alias{};

  /// Retired after jaxlib 0.4.12.
  Box<DynamicParameterBindingProto> dynamic_parameter_binding{};

  Repeated<CrossProgramPrefetch> cross_program_prefetches{};

  /// Some computation in it is dynamic.
  bool is_dynamic{};

  Box<OpSharding> spmd_output_sharding{};
  Repeated<ProfileInfo> profile_info{};
  Repeated<OpSharding> spmd_parameters_shardings{};
  Box<DeviceAssignmentProto> device_assignment{};
  bool use_auto_spmd_partitioning{};

  /// What `OpMetadata::stack_frame_id` refers to.
  Box<StackFrameIndexProto> stack_frame_index{};

  Box<HloBufferDonorProto> buffer_donor{};
  Box<FrontendAttributes> frontend_attributes{};
  Box<OriginalValueRecoveryTableProto> original_value_recovery_table{};
  String device_type{};

  /// What the `id` of a `Payload` refers to.
  Repeated<Bytes> payloads{};

  /// If present, the id that XLA gives the module on loading.
  Optional<std::int64_t> pjrt_id{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(HloModuleProto::ProfileType,
             {kInvalid, "INVALID"},
             {kFlag, "FLAG"},
             {kFusion, "FUSION"},
             {kLayout, "LAYOUT"},
             {kDot, "DOT"},
             {kFlagnet, "FLAGNET"},
             {kSharding, "SHARDING"},
             {kSchedule, "SCHEDULE"});
XLAWIRE_MESSAGE(HloModuleProto::ProfileInfo,
                XLAWIRE_FIELD(1, profile_type),
                XLAWIRE_FIELD(2, relative_speedup),
                XLAWIRE_FIELD(3, profile_source),
                XLAWIRE_FIELD(4, compilation_event),
                XLAWIRE_FIELD(5, fingerprint),
                XLAWIRE_FIELD(6, profile_generation_strategy),
                XLAWIRE_FIELD(7, original_changelist),
                XLAWIRE_FIELD(8, changelist));
XLAWIRE_MESSAGE(HloModuleProto,
                XLAWIRE_FIELD(1, name),
                XLAWIRE_FIELD(2, entry_computation_name),
                XLAWIRE_FIELD(3, computations),
                XLAWIRE_FIELD(4, host_program_shape),
                XLAWIRE_FIELD(5, id),
                XLAWIRE_FIELD(6, entry_computation_id),
                XLAWIRE_FIELD(7, schedule),
                XLAWIRE_FIELD(8, input_output_alias),
                XLAWIRE_FIELD(9, dynamic_parameter_binding),
                XLAWIRE_FIELD(10, cross_program_prefetches),
                XLAWIRE_FIELD(11, is_dynamic),
                XLAWIRE_FIELD(12, spmd_output_sharding),
                XLAWIRE_FIELD(13, profile_info),
                XLAWIRE_FIELD(14, spmd_parameters_shardings),
                XLAWIRE_FIELD(15, device_assignment),
                XLAWIRE_FIELD(16, use_auto_spmd_partitioning),
                XLAWIRE_FIELD(17, stack_frame_index),
                XLAWIRE_FIELD(18, buffer_donor),
                XLAWIRE_FIELD(19, frontend_attributes),
                XLAWIRE_FIELD(20, original_value_recovery_table),
                XLAWIRE_FIELD(21, device_type),
                XLAWIRE_FIELD(22, payloads),
                XLAWIRE_FIELD(23, pjrt_id));

/// Modules that run side by side on different devices.
struct HloModuleGroupProto {
  String name{};
  Repeated<HloModuleProto> hlo_modules{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloModuleGroupProto, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, hlo_modules));

}  // namespace xlawire::inline XLAWIRE_ABI
