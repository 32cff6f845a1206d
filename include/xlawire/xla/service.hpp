// The requests and responses of the XLA service that compile and run computations.
#pragma once

#include <cstdint>

#include "xlawire/xla/debug_options.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/execution_options.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/module.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/profile.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Asks the service to compile a module and run it on values that it already holds. Retired after
/// jaxlib 0.4.12.
struct ExecuteGraphRequest {
  Box<HloModuleProto> computation{};
  Repeated<GlobalDataHandle> arguments{};  ///< One for each parameter of the entry computation.
  Box<ExecutionOptions> execution_options{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteGraphRequest,
                XLAWIRE_FIELD(1, computation),
                XLAWIRE_FIELD(2, arguments),
                XLAWIRE_FIELD(3, execution_options));

/// The outcome of a run. The result stays with the service; `TransferToClientRequest` fetches it.
/// Retired after jaxlib 0.4.12.
struct ExecuteResponse {
  Box<GlobalDataHandle> output{};
  Box<ExecutionProfile> profile{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteResponse, XLAWIRE_FIELD(1, output, kHot), XLAWIRE_FIELD(2, profile, kHot));

/// Asks for several modules to run at the same time. Retired after jaxlib 0.4.12.
struct ExecuteGraphParallelRequest {
  Repeated<ExecuteGraphRequest> requests{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteGraphParallelRequest, XLAWIRE_FIELD(1, requests));

/// One outcome for each of those modules. Retired after jaxlib 0.4.12.
struct ExecuteParallelResponse {
  Repeated<ExecuteResponse> responses{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteParallelResponse, XLAWIRE_FIELD(1, responses));

/// Asks the service to compile a module and keep the executable. Retired after jaxlib 0.4.12.
struct CompileRequest {
  Box<HloModuleProto> computation{};
  Box<ExecutionOptions> execution_options{};

  /// One for each parameter of the entry computation.
  Repeated<ShapeProto> input_shape_with_layout{};

  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CompileRequest,
                XLAWIRE_FIELD(1, computation),
                XLAWIRE_FIELD(2, execution_options),
                XLAWIRE_FIELD(3, input_shape_with_layout));

/// Names the executable, for an `ExecuteRequest`. Retired after jaxlib 0.4.12.
struct CompileResponse {
  Box<ExecutionHandle> handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CompileResponse, XLAWIRE_FIELD(1, handle));

/// Asks the service to run an executable that it compiled before. Retired after jaxlib 0.4.12.
struct ExecuteRequest {
  Box<ExecutionHandle> handle{};
  Repeated<GlobalDataHandle> arguments{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecuteRequest, XLAWIRE_FIELD(1, handle), XLAWIRE_FIELD(2, arguments));

/// Waits for the end of a run that was started asynchronously. Retired after jaxlib 0.4.12.
struct WaitForExecutionRequest {
  Box<ExecutionHandle> execution{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(WaitForExecutionRequest, XLAWIRE_FIELD(1, execution));

/// The outcome of that run. Retired after jaxlib 0.4.12.
struct WaitForExecutionResponse {
  Box<GlobalDataHandle> output{};
  Box<ExecutionProfile> profile{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(WaitForExecutionResponse, XLAWIRE_FIELD(1, output), XLAWIRE_FIELD(2, profile));

/// Asks for the value of a module that needs no arguments. Retired after jaxlib 0.4.12.
struct ComputeConstantGraphRequest {
  Box<HloModuleProto> computation{};
  Box<LayoutProto> output_layout{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputeConstantGraphRequest,
                XLAWIRE_FIELD(1, computation),
                XLAWIRE_FIELD(2, output_layout));

/// That value itself, not a handle. Retired after jaxlib 0.4.12.
struct ComputeConstantResponse {
  Box<LiteralProto> literal{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputeConstantResponse, XLAWIRE_FIELD(1, literal));

/// Asks how much arithmetic a module does. Retired after jaxlib 0.4.12.
struct ComputationGraphStatsRequest {
  Box<HloModuleProto> computation{};
  Box<DebugOptions> debug_options{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputationGraphStatsRequest,
                XLAWIRE_FIELD(1, computation),
                XLAWIRE_FIELD(2, debug_options));

/// The counts for that module. Retired after jaxlib 0.4.12.
struct ComputationStatsResponse {
  Box<ComputationStats> stats{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputationStatsResponse, XLAWIRE_FIELD(1, stats));

/// Asks for a number of devices. Retired after jaxlib 0.4.12.
struct GetDeviceHandlesRequest {
  std::int64_t device_count{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetDeviceHandlesRequest, XLAWIRE_FIELD(1, device_count));

/// Names the devices granted. Retired after jaxlib 0.4.12.
struct GetDeviceHandlesResponse {
  Repeated<DeviceHandle> device_handles{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetDeviceHandlesResponse, XLAWIRE_FIELD(1, device_handles));

/// Asks for a device to be reset. Retired after jaxlib 0.4.12.
struct ResetDeviceRequest {
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ResetDeviceRequest, XLAWIRE_FIELD(1, device_handle));

/// Confirms the reset. Retired after jaxlib 0.4.12.
struct ResetDeviceResponse {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ResetDeviceResponse);

/// Asks for a new channel for a send and a recv. Retired after jaxlib 0.4.12.
struct CreateChannelHandleRequest {
  ChannelHandle::ChannelType channel_type{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CreateChannelHandleRequest, XLAWIRE_FIELD(1, channel_type));

/// Names the new channel. Retired after jaxlib 0.4.12.
struct CreateChannelHandleResponse {
  Box<ChannelHandle> channel{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CreateChannelHandleResponse, XLAWIRE_FIELD(1, channel));

}  // namespace xlawire::inline XLAWIRE_ABI
