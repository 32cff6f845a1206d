// Every XLA message and enum as a list of types, for tests that visit them all.
#pragma once

#include "xlawire/xla/messages.hpp"

namespace xlawire::testing {

template <class... Ts>
struct TypeList {};

using AllMessages = TypeList<
    AxisRefProto, AxisRefProto::SubAxis, BufferAllocationProto, BufferAllocationProto::Assigned,
    BufferAssignmentProto, BufferAssignmentProto::BufferAlias, BufferAssignmentProto::PeakBuffers,
    ChannelHandle, CholeskyOptions, CollectiveDeviceListProto, CompilationEnvironmentsProto,
    CompileOptionsProto, CompileRequest, CompileResponse, ComputationGraphStatsRequest,
    ComputationStats, ComputationStatsResponse, ComputeConstantGraphRequest,
    ComputeConstantResponse, ConvolutionDimensionNumbers, CreateChannelHandleRequest,
    CreateChannelHandleResponse, CrossProgramPrefetch, CubScanOptions, DebugOptions,
    DeconstructTupleRequest, DeconstructTupleResponse, DeviceAssignmentProto,
    DeviceAssignmentProto::ComputationDevice, DeviceHandle, DotDimensionNumbers,
    DynamicParameterBindingProto, DynamicParameterBindingProto::Binding, EntryFunctionAttributes,
    EntryFunctionAttributes::BufferParameterAttributes, EntryFunctionAttributes::ShapeIndex,
    ExecutableAndOptionsProto, ExecutableBuildOptionsProto, ExecuteGraphParallelRequest,
    ExecuteGraphRequest, ExecuteOptionsProto, ExecuteParallelResponse, ExecuteRequest,
    ExecuteResponse, ExecutionHandle, ExecutionOptions, ExecutionProfile, FrontendAttributes,
    GatherDimensionNumbers, GemmPerfTable, GemmPerfTableEntry, GemmPerfTableEntryValues,
    GetDeviceHandlesRequest, GetDeviceHandlesResponse, GetShapeRequest, GetShapeResponse,
    GlobalDataHandle, GpuCompilationEnvironment, HeapSimulatorTrace, HeapSimulatorTrace::Event,
    HloBufferDonorProto, HloBufferDonorProto::BufferDonorEntryProto, HloComputationProto,
    HloExecutionProfileData, HloInputOutputAliasProto, HloInputOutputAliasProto::AliasEntryProto,
    HloInputs, HloInputs::LiteralDescriptor, HloInstructionProto,
    HloInstructionProto::SliceDimensions, HloModuleConfigProto, HloModuleConfigProto::BoolList,
    HloModuleConfigProto::Int64List, HloModuleConfigProto::Int64ListList, HloModuleGroupProto,
    HloModuleMetadataProto, HloModuleProto, HloModuleProto::ProfileInfo, HloModuleProtoWithConfig,
    HloPassMetadata, HloProfilePrinterData, HloProfilePrinterData::HloComputationInfo,
    HloProfilePrinterData::HloInstructionInfo, HloProto, HloReducePrecisionOptions,
    HloScheduleProto, HloScheduleProto::InstructionSequence, HloSnapshot, HloUnoptimizedSnapshot,
    IntRangeInclusive, IotaReplicaGroupListProto, KeyValueMetric, LayoutProto, LiteralProto,
    LoadDataRequest, LoadDataResponse, LogicalBufferProto, LogicalBufferProto::Location,
    MemoryUsageReportProto, MemoryUsageReportProto::AllocationEntry,
    MemoryUsageReportProto::AllocationEntryInMemorySpace, MeshAxesReplicaGroupListProto, MeshProto,
    MeshProto::IotaTransform, MeshProto::MeshAxis, NamedShardingProto,
    NamedShardingProto::DimensionSharding, NodeShardingConfigProto, OpMetadata,
    OpMetadata::ProfileInfo, OpSharding, OptionOverrideProto, OriginalArrayProto,
    OriginalValueElementProto, OriginalValueProto, OriginalValueRecoveryTableProto,
    OriginalValueRecoveryTableProto::Entry, OutputOperandAliasing, PaddingConfig,
    PaddingConfig::PaddingConfigDimension, ParameterReplication, Payload, PrecisionConfig,
    ProfiledInstructionsProto, ProfiledInstructionsProto::InstructionCost,
    ProfiledInstructionsProto::Latency, ProgramShapeProto, RaggedDotDimensionNumbers, ReplicaGroup,
    ResetDeviceRequest, ResetDeviceResponse, ResultAccuracy, ResultAccuracy::Tolerance,
    ScatterDimensionNumbers, ScheduleConfigProto, ScheduleConfigProto::Instruction, ScheduleProto,
    ScheduleProto::ComputationScheduleProto, ScheduleProto::Instruction,
    ScheduleProto::SchedulerStatisticsProto, ShapeProto, ShardableValueUpdatePairProto,
    ShardingConfigProto, SortOptions, SourceTarget, SparsityConfig,
    SparsityConfig::TensorSparsityConfig, SparsityDescriptor, SplitConfigProto,
    StackFrameIndexProto, StackFrameIndexProto::FileLocation, StackFrameIndexProto::StackFrame,
    Statistic, StatisticsViz, ThunkBufferDebugFilter, TileProto, TransferFromOutfeedRequest,
    TransferFromOutfeedResponse, TransferToClientRequest, TransferToClientResponse,
    TransferToInfeedRequest, TransferToInfeedResponse, TransferToServerRequest,
    TransferToServerResponse, TriangularSolveOptions, UnpackRequest, UnpackResponse,
    UnregisterRequest, UnregisterResponse, WaitForExecutionRequest, WaitForExecutionResponse,
    WhileLoopBackendConfig, WhileLoopBackendConfig::DynamicVariable,
    WhileLoopBackendConfig::KnownInductionVariable, WhileLoopBackendConfig::KnownInitStep,
    WhileLoopBackendConfig::KnownTripCount, Window, WindowDimension, XlaRuntimeExecutableProto>;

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
