// Devices, and the handles by which a client names what a service holds for it.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The device on which each replica of each computation runs.
struct DeviceAssignmentProto {
  /// The devices of one computation, by replica.
  struct ComputationDevice {
    Repeated<std::int64_t> replica_device_ids{};  ///< Was of type int32 up to jaxlib 0.4.12.
    UnknownFields unknown_fields{};
  };

  std::int32_t replica_count{};
  std::int32_t computation_count{};
  Repeated<ComputationDevice> computation_devices{};  ///< One for each computation.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeviceAssignmentProto::ComputationDevice,
                XLAWIRE_FIELD(1, replica_device_ids, kHot));
XLAWIRE_MESSAGE(DeviceAssignmentProto,
                XLAWIRE_FIELD(1, replica_count),
                XLAWIRE_FIELD(2, computation_count),
                XLAWIRE_FIELD(3, computation_devices));

/// Names a virtual device, which is one physical device for each replica.
struct DeviceHandle {
  std::int64_t handle{};
  std::int64_t device_count{};  ///< How many virtual devices work together.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeviceHandle, XLAWIRE_FIELD(1, handle), XLAWIRE_FIELD(2, device_count));

/// Names a value that the service keeps.
struct GlobalDataHandle {
  std::int64_t handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GlobalDataHandle, XLAWIRE_FIELD(1, handle, kHot));

/// Names an executable that the service compiled, or a run that it started.
struct ExecutionHandle {
  std::int64_t handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecutionHandle, XLAWIRE_FIELD(1, handle));

/// Names the link between a send and its recv.
struct ChannelHandle {
  /// The two ends of the link.
  enum class ChannelType : std::int32_t {
    kChannelTypeInvalid = 0,
    kDeviceToDevice = 1,
    kDeviceToHost = 2,
    kHostToDevice = 3,
  };

  std::int64_t handle{};
  ChannelType type{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(ChannelHandle::ChannelType,
             {kChannelTypeInvalid, "CHANNEL_TYPE_INVALID"},
             {kDeviceToDevice, "DEVICE_TO_DEVICE"},
             {kDeviceToHost, "DEVICE_TO_HOST"},
             {kHostToDevice, "HOST_TO_DEVICE"});
XLAWIRE_MESSAGE(ChannelHandle, XLAWIRE_FIELD(1, handle), XLAWIRE_FIELD(2, type));

}  // namespace xlawire::inline XLAWIRE_ABI
