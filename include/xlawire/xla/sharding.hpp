// How a value is spread over devices.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"
#include "xlawire/xla/metadata.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct MeshProto {
  struct MeshAxis {
    String name{};
    std::int64_t size{};
    UnknownFields unknown_fields{};
  };

  struct IotaTransform {
    Repeated<std::int64_t> reshape_dims{};
    Repeated<std::int64_t> transpose_perm{};
    UnknownFields unknown_fields{};
  };

  Repeated<MeshAxis> axes{};
  Repeated<std::int64_t> device_ids{};
  Box<IotaTransform> iota_transform{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(MeshProto::MeshAxis, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, size));
XLAWIRE_MESSAGE(MeshProto::IotaTransform,
                XLAWIRE_FIELD(1, reshape_dims),
                XLAWIRE_FIELD(2, transpose_perm));
XLAWIRE_MESSAGE(MeshProto,
                XLAWIRE_FIELD(1, axes),
                XLAWIRE_FIELD(2, device_ids),
                XLAWIRE_FIELD(3, iota_transform));

struct AxisRefProto {
  struct SubAxis {
    std::int64_t pre_size{};
    std::int64_t size{};
    UnknownFields unknown_fields{};
  };

  std::int64_t mesh_axis_index{};
  Box<SubAxis> sub_axis_info{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(AxisRefProto::SubAxis, XLAWIRE_FIELD(1, pre_size), XLAWIRE_FIELD(2, size));
XLAWIRE_MESSAGE(AxisRefProto, XLAWIRE_FIELD(1, mesh_axis_index), XLAWIRE_FIELD(2, sub_axis_info));

struct NamedShardingProto {
  struct DimensionSharding {
    Repeated<AxisRefProto> axes{};
    bool is_closed{};
    UnknownFields unknown_fields{};
  };

  Box<MeshProto> mesh{};
  Repeated<DimensionSharding> dim_shardings{};
  Repeated<AxisRefProto> replicated_axes{};
  Repeated<AxisRefProto> unreduced_axes{};
  Repeated<OpMetadata> metadata{};
  Repeated<AxisRefProto> manual_axes{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(NamedShardingProto::DimensionSharding,
                XLAWIRE_FIELD(1, axes),
                XLAWIRE_FIELD(2, is_closed));
XLAWIRE_MESSAGE(NamedShardingProto,
                XLAWIRE_FIELD(2, mesh),
                XLAWIRE_FIELD(3, dim_shardings),
                XLAWIRE_FIELD(4, replicated_axes),
                XLAWIRE_FIELD(5, unreduced_axes),
                XLAWIRE_FIELD(6, metadata),
                XLAWIRE_FIELD(7, manual_axes));

struct OpSharding {
  enum class ShardGroupType : std::int32_t {
    kAs = 0,
    kLike = 1,
  };

  enum class Type : std::int32_t {
    kReplicated = 0,
    kMaximal = 1,
    kTuple = 2,
    kOther = 3,
    kManual = 4,
    kUnknown = 5,
    kUnreduced = 6,
  };

  Type type{};
  Box<ShapeProto> tile_shape{};
  Repeated<std::int64_t> tile_assignment_dimensions{};
  Repeated<std::int64_t> tile_assignment_devices{};
  Repeated<OpSharding> tuple_shardings{};
  bool replicate_on_last_tile_dim{};
  Repeated<OpMetadata> metadata{};
  Repeated<Type> last_tile_dims{};
  Repeated<std::int64_t> iota_reshape_dims{};
  Repeated<std::int32_t> iota_transpose_perm{};
  bool is_shard_group{};
  std::int64_t shard_group_id{};
  ShardGroupType shard_group_type{};
  Box<NamedShardingProto> named_sharding{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(OpSharding::ShardGroupType, {kAs, "AS"}, {kLike, "LIKE"});
XLAWIRE_ENUM(OpSharding::Type,
             {kReplicated, "REPLICATED"},
             {kMaximal, "MAXIMAL"},
             {kTuple, "TUPLE"},
             {kOther, "OTHER"},
             {kManual, "MANUAL"},
             {kUnknown, "UNKNOWN"},
             {kUnreduced, "UNREDUCED"});
XLAWIRE_MESSAGE(OpSharding,
                XLAWIRE_FIELD(1, type),
                XLAWIRE_FIELD(2, tile_shape),
                XLAWIRE_FIELD(3, tile_assignment_dimensions),
                XLAWIRE_FIELD(4, tile_assignment_devices),
                XLAWIRE_FIELD(5, tuple_shardings),
                XLAWIRE_FIELD(6, replicate_on_last_tile_dim),
                XLAWIRE_FIELD(7, metadata),
                XLAWIRE_FIELD(8, last_tile_dims),
                XLAWIRE_FIELD(9, iota_reshape_dims),
                XLAWIRE_FIELD(10, iota_transpose_perm),
                XLAWIRE_FIELD(11, is_shard_group),
                XLAWIRE_FIELD(12, shard_group_id),
                XLAWIRE_FIELD(13, shard_group_type),
                XLAWIRE_FIELD(14, named_sharding));

}  // namespace xlawire::inline XLAWIRE_ABI
