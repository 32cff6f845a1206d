// The requests and responses of the XLA service that move and manage data.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"
#include "xlawire/xla/device.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Retired after jaxlib 0.4.12.
struct TransferToServerRequest {
  Box<LiteralProto> literal{};
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToServerRequest,
                XLAWIRE_FIELD(1, literal),
                XLAWIRE_FIELD(2, device_handle));

/// Retired after jaxlib 0.4.12.
struct TransferToServerResponse {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToServerResponse, XLAWIRE_FIELD(1, data));

/// Retired after jaxlib 0.4.12.
struct TransferToClientRequest {
  Box<GlobalDataHandle> data{};
  Box<ShapeProto> shape_with_layout{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToClientRequest,
                XLAWIRE_FIELD(1, data),
                XLAWIRE_FIELD(2, shape_with_layout));

/// Retired after jaxlib 0.4.12.
struct TransferToClientResponse {
  Box<LiteralProto> literal{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToClientResponse, XLAWIRE_FIELD(1, literal));

/// Retired after jaxlib 0.4.12.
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

/// Retired after jaxlib 0.4.12.
struct TransferToInfeedResponse {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferToInfeedResponse);

/// Retired after jaxlib 0.4.12.
struct TransferFromOutfeedRequest {
  Box<ShapeProto> shape_with_layout{};
  std::int64_t replica_id{};
  Box<DeviceHandle> device_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferFromOutfeedRequest,
                XLAWIRE_FIELD(1, shape_with_layout),
                XLAWIRE_FIELD(2, replica_id),
                XLAWIRE_FIELD(3, device_handle));

/// Retired after jaxlib 0.4.12.
struct TransferFromOutfeedResponse {
  Box<LiteralProto> literal{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TransferFromOutfeedResponse, XLAWIRE_FIELD(1, literal));

/// Retired after jaxlib 0.4.12.
struct GetShapeRequest {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetShapeRequest, XLAWIRE_FIELD(1, data));

/// Retired after jaxlib 0.4.12.
struct GetShapeResponse {
  Box<ShapeProto> shape{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GetShapeResponse, XLAWIRE_FIELD(1, shape));

/// Retired after jaxlib 0.4.12.
struct DeconstructTupleRequest {
  Box<GlobalDataHandle> tuple_handle{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeconstructTupleRequest, XLAWIRE_FIELD(2, tuple_handle));

/// Retired after jaxlib 0.4.12.
struct DeconstructTupleResponse {
  Repeated<GlobalDataHandle> element_handles{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeconstructTupleResponse, XLAWIRE_FIELD(1, element_handles));

/// Retired after jaxlib 0.4.12.
struct UnpackRequest {
  Box<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnpackRequest, XLAWIRE_FIELD(1, data));

/// Retired after jaxlib 0.4.12.
struct UnpackResponse {
  Repeated<GlobalDataHandle> tied_data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnpackResponse, XLAWIRE_FIELD(1, tied_data));

/// Retired after jaxlib 0.4.12.
struct UnregisterRequest {
  Repeated<GlobalDataHandle> data{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnregisterRequest, XLAWIRE_FIELD(1, data));

/// Retired after jaxlib 0.4.12.
struct UnregisterResponse {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UnregisterResponse);

/// Retired after jaxlib 0.4.12.
struct LoadDataRequest {
  String columnio_tablet_path{};
  String columnio_field{};
  Box<ShapeProto> element_shape{};
  std::int64_t offset{};
  std::int64_t limit{};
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

/// Retired after jaxlib 0.4.12.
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
