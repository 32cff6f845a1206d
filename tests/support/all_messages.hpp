// Every XLA message and enum as a list of types, for tests that visit them all.
#pragma once

#include "xlawire/xla/message_list.hpp"

namespace xlawire::testing {

template <class... Ts>
struct TypeList {};

using AllMessages = WithAllMessages<TypeList>;

using AllEnums = TypeList<
    AsyncStreamKind, Backend, ChannelHandle::ChannelType, CollectiveOpGroupMode, CompilationEvent,
    ConvolutionKind, CubScanOptions::Kind, CustomCallApiVersion, CustomCallSchedule,
    DebugOptions::AutotuneCacheMode, DebugOptions::CollectiveOpType, DebugOptions::CollectivesMode,
    DebugOptions::CommandBufferCmdType, DebugOptions::CommandBufferSchedulingMode,
    DebugOptions::CommandBufferUpdateMode, DebugOptions::CpuOptPreset,
    DebugOptions::CpuSchedulerType, DebugOptions::DetectionMode, DebugOptions::DevicelessCubMode,
    DebugOptions::LibNvJitLinkMode, DebugOptions::LibraryFusionType,
    DebugOptions::PGLEStrictnessLevel, DebugOptions::PartitioningAlgorithm,
    DebugOptions::PipelineParallelismOptLevel, DebugOptions::ShapeChecks,
    DebugOptions::StepMarkerLocation, DebugOptions::WhileLoopUnrolling,
    DebugOptions::XnnGraphFusionMode, DimLevelType, ExecutionModeProto,
    ExecutionOptions::EffortLevel, FftType, Format, HeapSimulatorTrace::Event::Kind,
    HloModuleConfigProto::FusionConfigCollection, HloModuleProto::ProfileType,
    HloReducePrecisionOptions::Location, Kind, OpSharding::ShardGroupType, OpSharding::Type,
    PaddingType, PrecisionConfig::Algorithm, PrecisionConfig::Precision, PrimitiveType,
    ProfileGenerationStrategy, ProfileSource, ProfileType, RandomAlgorithm, RandomDistribution,
    ResultAccuracy::Mode, SparsityType, TriState, TriangularSolveOptions::Transpose>;

}  // namespace xlawire::testing
