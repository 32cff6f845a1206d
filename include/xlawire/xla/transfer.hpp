// The requests and responses of the XLA service that move and manage data.
#pragma once

#include <cstdint>

#include "xlawire/xla/device.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Gives the service a value to keep on a device. Retired after jaxlib 0.4.12.
struct TransferToServerRequest {
  Box<LiteralProto> literal{};
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToServerRequest,
                XLAWIRE_FIELD(1, literal),
                XLAWIRE_FIELD(2, device_handle));

/// Names the stored value. Retired after jaxlib 0.4.12.
struct TransferToServerResponse {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToServerResponse, XLAWIRE_FIELD(1, data));

/// Fetches a stored value. Retired after jaxlib 0.4.12.
struct TransferToClientRequest {
  Box<GlobalDataHandle> data{};
  Box<ShapeProto> shape_with_layout{};  ///< The layout wanted, if any.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToClientRequest,
                XLAWIRE_FIELD(1, data),
                XLAWIRE_FIELD(2, shape_with_layout));

/// The fetched value. Retired after jaxlib 0.4.12.
struct TransferToClientResponse {
  Box<LiteralProto> literal{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToClientResponse, XLAWIRE_FIELD(1, literal));

/// Queues a value for a replica's infeed instruction. Retired after jaxlib 0.4.12.
struct TransferToInfeedRequest {
  Box<LiteralProto> literal{};
  std::int64_t replica_id{};
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToInfeedRequest,
                XLAWIRE_FIELD(1, literal),
                XLAWIRE_FIELD(2, replica_id),
                XLAWIRE_FIELD(3, device_handle));

/// Confirms that the value is queued. Retired after jaxlib 0.4.12.
struct TransferToInfeedResponse {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToInfeedResponse);

/// Takes a value that a replica's outfeed instruction has queued. Retired after jaxlib 0.4.12.
struct TransferFromOutfeedRequest {
  Box<ShapeProto> shape_with_layout{};  ///< The layout wanted, if any.
  std::int64_t replica_id{};
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferFromOutfeedRequest,
                XLAWIRE_FIELD(1, shape_with_layout),
                XLAWIRE_FIELD(2, replica_id),
                XLAWIRE_FIELD(3, device_handle));

/// The value taken. Retired after jaxlib 0.4.12.
struct TransferFromOutfeedResponse {
  Box<LiteralProto> literal{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferFromOutfeedResponse, XLAWIRE_FIELD(1, literal));

/// Asks for the shape of a stored value. Retired after jaxlib 0.4.12.
struct GetShapeRequest {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetShapeRequest, XLAWIRE_FIELD(1, data));

/// That shape. Retired after jaxlib 0.4.12.
struct GetShapeResponse {
  Box<ShapeProto> shape{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetShapeResponse, XLAWIRE_FIELD(1, shape));

/// Asks for a handle to each member of a stored tuple. Retired after jaxlib 0.4.12.
struct DeconstructTupleRequest {
  Box<GlobalDataHandle> tuple_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeconstructTupleRequest, XLAWIRE_FIELD(2, tuple_handle));

/// Those handles, in order. Retired after jaxlib 0.4.12.
struct DeconstructTupleResponse {
  Repeated<GlobalDataHandle> element_handles{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeconstructTupleResponse, XLAWIRE_FIELD(1, element_handles));

/// Asks for a stored value to be unpacked. Retired after jaxlib 0.4.12.
struct UnpackRequest {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnpackRequest, XLAWIRE_FIELD(1, data));

/// Names the unpacked parts. Retired after jaxlib 0.4.12.
struct UnpackResponse {
  Repeated<GlobalDataHandle> tied_data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnpackResponse, XLAWIRE_FIELD(1, tied_data));

/// Releases stored values. Retired after jaxlib 0.4.12.
struct UnregisterRequest {
  Repeated<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnregisterRequest, XLAWIRE_FIELD(1, data));

/// Confirms the release. Retired after jaxlib 0.4.12.
struct UnregisterResponse {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnregisterResponse);

/// Asks the service to read rows of one field from a ColumnIO file. Retired after jaxlib 0.4.12.
struct LoadDataRequest {
  String columnio_tablet_path{};
  String columnio_field{};
  Box<ShapeProto> element_shape{};  ///< The shape of one row.
  std::int64_t offset{};
  std::int64_t limit{};  ///< The most rows to read.
  bool zip{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(LoadDataRequest,
                XLAWIRE_FIELD(1, columnio_tablet_path),
                XLAWIRE_FIELD(2, columnio_field),
                XLAWIRE_FIELD(3, element_shape),
                XLAWIRE_FIELD(4, offset),
                XLAWIRE_FIELD(5, limit),
                XLAWIRE_FIELD(6, zip));

/// Names the rows that were read. Retired after jaxlib 0.4.12.
struct LoadDataResponse {
  Box<GlobalDataHandle> data{};
  Box<ShapeProto> data_shape{};
  std::int64_t available_rows{};
  std::int64_t rows_loaded{};
  std::int64_t nanoseconds{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(LoadDataResponse,
                XLAWIRE_FIELD(1, data),
                XLAWIRE_FIELD(2, data_shape),
                XLAWIRE_FIELD(3, available_rows),
                XLAWIRE_FIELD(4, rows_loaded),
                XLAWIRE_FIELD(5, nanoseconds));

}  // namespace xlawire::inline XLAWIRE_ABI
