// What is noted about an instruction besides its meaning: its origin, annotations and statistics.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// What a tuning profile decides for one instruction.
enum class ProfileType : std::int32_t {
  kInvalid = 0,
  kWindow = 1,
  kFlag = 2,
  kInteger = 3,
};
XLAWIRE_ENUM(ProfileType,
             {kInvalid, "INVALID"},
             {kWindow, "WINDOW"},
             {kFlag, "FLAG"},
             {kInteger, "INTEGER"});

/// Where the compiler found a tuning profile.
enum class ProfileSource : std::int32_t {
  kProfileSourceUnknownSource = 0,
  kProfileSourceEmbedded = 1,
  kProfileSourceRemote = 2,
};
XLAWIRE_ENUM(ProfileSource,
             {kProfileSourceUnknownSource, "PROFILE_SOURCE_UNKNOWN_SOURCE"},
             {kProfileSourceEmbedded, "PROFILE_SOURCE_EMBEDDED"},
             {kProfileSourceRemote, "PROFILE_SOURCE_REMOTE"});

/// Whether a tuning profile was applied in a module's first compilation or in a later one.
enum class CompilationEvent : std::int32_t {
  kCompilationEventUnknownEvent = 0,
  kCompilationEventFirstCompilation = 1,
  kCompilationEventRecompilation = 2,
};
XLAWIRE_ENUM(CompilationEvent,
             {kCompilationEventUnknownEvent, "COMPILATION_EVENT_UNKNOWN_EVENT"},
             {kCompilationEventFirstCompilation, "COMPILATION_EVENT_FIRST_COMPILATION"},
             {kCompilationEventRecompilation, "COMPILATION_EVENT_RECOMPILATION"});

/// The search that produced a tuning profile.
enum class ProfileGenerationStrategy : std::int32_t {
  kProfileGenerationStrategyUnknown = 0,
  kProfileGenerationStrategyGa = 1,
  kProfileGenerationStrategyFanta = 2,
  kProfileGenerationStrategyCfo = 3,
  kProfileGenerationStrategyExhaustive = 4,
  kProfileGenerationStrategyLcmGnn = 5,  ///< Learned cost model: graph network.
  kProfileGenerationStrategyLcmMoe = 6,  ///< Learned cost model: mixture of experts.
};
XLAWIRE_ENUM(ProfileGenerationStrategy,
             {kProfileGenerationStrategyUnknown, "PROFILE_GENERATION_STRATEGY_UNKNOWN"},
             {kProfileGenerationStrategyGa, "PROFILE_GENERATION_STRATEGY_GA"},
             {kProfileGenerationStrategyFanta, "PROFILE_GENERATION_STRATEGY_FANTA"},
             {kProfileGenerationStrategyCfo, "PROFILE_GENERATION_STRATEGY_CFO"},
             {kProfileGenerationStrategyExhaustive, "PROFILE_GENERATION_STRATEGY_EXHAUSTIVE"},
             {kProfileGenerationStrategyLcmGnn, "PROFILE_GENERATION_STRATEGY_LCM_GNN"},
             {kProfileGenerationStrategyLcmMoe, "PROFILE_GENERATION_STRATEGY_LCM_MOE"});

/// Bytes that are either given here or shared through the module.
struct Payload {
  /// `id` is an index into `HloModuleProto::payloads`.
  Oneof<Case<"value", Bytes>, Case<"id", std::int64_t>> payload_source{};

  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Payload,
                XLAWIRE_CASE(1, payload_source, value),
                XLAWIRE_CASE(2, payload_source, id));

/// Where an instruction came from, for debuggers and profilers.
struct OpMetadata {
  /// The tuning profile that was applied to the instruction.
  struct ProfileInfo {
    Repeated<ProfileType> profile_type{};
    double relative_speedup{};  ///< Against the untuned configuration.
    ProfileSource profile_source{};
    CompilationEvent compilation_event{};
    ProfileGenerationStrategy profile_generation_strategy{};
    UnknownFields unknown_fields{};
  };

  /// The kind of framework operation that it is part of, such as "Softmax".
  String op_type{};

  /// The name of that operation in the user's program.
  String op_name{};

  String source_file{};
  std::int32_t source_line{};

  /// Superseded by `profile_info`.
  Repeated<ProfileType> profile_type{};

  /// An `HloPassMetadata::pass_id`. Retired after jaxlib 0.4.12.
  std::int64_t creation_pass_id{};

  /// Retired after jaxlib 0.4.12.
  std::int64_t logical_creation_pass_id{};

  std::int64_t size_of_generated_code_in_bytes{};

  /// Counts the fast device memory that the compiler manages.
  std::int64_t size_of_memory_working_set_in_bytes{};

  Box<ProfileInfo> profile_info{};

  /// Shared by a set of duplicate instructions, so that profilers show them as one.
  String deduplicated_name{};

  /// 1-based index into the module's `stack_frame_index.stack_frames`; 0 means none.
  std::int32_t stack_frame_id{};

  /// What the instruction was called when it was scheduled.
  String scheduling_name{};

  std::int32_t source_end_line{};
  std::int32_t source_column{};
  std::int32_t source_end_column{};
  Box<Payload> metadata_payload{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OpMetadata::ProfileInfo,
                XLAWIRE_FIELD(1, profile_type),
                XLAWIRE_FIELD(2, relative_speedup),
                XLAWIRE_FIELD(3, profile_source),
                XLAWIRE_FIELD(4, compilation_event),
                XLAWIRE_FIELD(5, profile_generation_strategy));
XLAWIRE_MESSAGE(OpMetadata,
                XLAWIRE_FIELD(1, op_type, kHot),
                XLAWIRE_FIELD(2, op_name, kHot),
                XLAWIRE_FIELD(3, source_file, kHot),
                XLAWIRE_FIELD(4, source_line, kHot),
                XLAWIRE_FIELD(5, profile_type),
                XLAWIRE_FIELD(6, creation_pass_id),
                XLAWIRE_FIELD(7, logical_creation_pass_id),
                XLAWIRE_FIELD(8, size_of_generated_code_in_bytes),
                XLAWIRE_FIELD(9, size_of_memory_working_set_in_bytes),
                XLAWIRE_FIELD(10, profile_info),
                XLAWIRE_FIELD(12, deduplicated_name),
                XLAWIRE_FIELD(15, stack_frame_id, kHot),
                XLAWIRE_FIELD(16, scheduling_name),
                XLAWIRE_FIELD(17, source_end_line),
                XLAWIRE_FIELD(18, source_column),
                XLAWIRE_FIELD(19, source_end_column),
                XLAWIRE_FIELD(20, metadata_payload));

/// Free-form hints from the framework to the compiler.
struct FrontendAttributes {
  Map<String, String> map{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FrontendAttributes, XLAWIRE_FIELD(1, map));

/// The call stacks of a module's instructions, with each part stored once. Every `_id` is a 1-based
/// index into the list of that name, and 0 means none.
struct StackFrameIndexProto {
  /// A stretch of source code.
  struct FileLocation {
    std::int32_t file_name_id{};
    std::int32_t function_name_id{};
    std::int32_t line{};
    std::int32_t column{};
    std::int32_t end_line{};
    std::int32_t end_column{};
    UnknownFields unknown_fields{};
  };

  /// One call in a stack.
  struct StackFrame {
    std::int32_t file_location_id{};
    std::int32_t parent_frame_id{};  ///< The caller, in `stack_frames`.
    UnknownFields unknown_fields{};
  };

  Repeated<String> file_names{};
  Repeated<String> function_names{};
  Repeated<FileLocation> file_locations{};
  Repeated<StackFrame> stack_frames{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(StackFrameIndexProto::FileLocation,
                XLAWIRE_FIELD(1, file_name_id, kHot),
                XLAWIRE_FIELD(2, function_name_id, kHot),
                XLAWIRE_FIELD(3, line, kHot),
                XLAWIRE_FIELD(4, column, kHot),
                XLAWIRE_FIELD(5, end_line, kHot),
                XLAWIRE_FIELD(6, end_column, kHot));
XLAWIRE_MESSAGE(StackFrameIndexProto::StackFrame,
                XLAWIRE_FIELD(1, file_location_id, kHot),
                XLAWIRE_FIELD(2, parent_frame_id, kHot));
XLAWIRE_MESSAGE(StackFrameIndexProto,
                XLAWIRE_FIELD(1, file_names, kHot),
                XLAWIRE_FIELD(2, function_names, kHot),
                XLAWIRE_FIELD(3, file_locations, kHot),
                XLAWIRE_FIELD(4, stack_frames, kHot));

/// A named number to show on an instruction in a drawing of the graph.
struct Statistic {
  String stat_name{};
  double stat_val{};  ///< From 0 to 100.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Statistic, XLAWIRE_FIELD(1, stat_name), XLAWIRE_FIELD(2, stat_val));

/// An instruction's statistics, and which of them to draw.
struct StatisticsViz {
  std::int64_t stat_index_to_visualize{};  ///< Index into `statistics`.
  Repeated<Statistic> statistics{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(StatisticsViz,
                XLAWIRE_FIELD(1, stat_index_to_visualize),
                XLAWIRE_FIELD(2, statistics));

/// Names an array in the module as it was before optimisation.
struct OriginalArrayProto {
  String instruction_name{};

  /// Path through nested tuples in that instruction's result.
  Repeated<std::int64_t> shape_index{};

  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OriginalArrayProto,
                XLAWIRE_FIELD(1, instruction_name),
                XLAWIRE_FIELD(2, shape_index));

/// Ties one array of an instruction's result to the original that it stands for.
struct OriginalValueElementProto {
  Repeated<std::int64_t> shape_index{};  ///< Path through nested tuples in the result.
  Box<OriginalArrayProto> original_array{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OriginalValueElementProto,
                XLAWIRE_FIELD(1, shape_index),
                XLAWIRE_FIELD(2, original_array));

/// What an instruction's result was before optimisation.
struct OriginalValueProto {
  Repeated<OriginalValueElementProto> elements{};
  bool is_synthetic_call{};  ///< If set, `elements` means nothing.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OriginalValueProto,
                XLAWIRE_FIELD(1, elements),
                XLAWIRE_FIELD(2, is_synthetic_call));

}  // namespace xlawire::inline XLAWIRE_ABI
