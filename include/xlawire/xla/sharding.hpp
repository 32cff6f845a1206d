// How a value is spread over devices.
#pragma once

#include <cstdint>

#include "xlawire/xla/metadata.hpp"
#include "xlawire/xla/package.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Devices arranged as a grid with named axes.
struct MeshProto {
  /// One axis of the grid.
  struct MeshAxis {
    String name{};
    std::int64_t size{};
    UnknownFields unknown_fields{};
  };

  /// A device order in short form: 0, 1, 2, ... reshaped and then transposed.
  struct IotaTransform {
    Repeated<std::int64_t> reshape_dims{};
    Repeated<std::int64_t> transpose_perm{};
    UnknownFields unknown_fields{};
  };

  Repeated<MeshAxis> axes{};

  /// The devices in grid order; 0, 1, 2, ... if no order is given.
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

/// An axis of a mesh, or one factor of it.
struct AxisRefProto {
  /// One of the factors into which an axis is split.
  struct SubAxis {
    std::int64_t pre_size{};  ///< The product of the factors before this one.
    std::int64_t size{};
    UnknownFields unknown_fields{};
  };

  std::int64_t mesh_axis_index{};  ///< Index into `MeshProto::axes`.
  Box<SubAxis> sub_axis_info{};    ///< Absent for the whole axis.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(AxisRefProto::SubAxis, XLAWIRE_FIELD(1, pre_size), XLAWIRE_FIELD(2, size));
XLAWIRE_MESSAGE(AxisRefProto, XLAWIRE_FIELD(1, mesh_axis_index), XLAWIRE_FIELD(2, sub_axis_info));

/// A sharding in terms of the axes of a mesh, as the Shardy partitioner has it.
struct NamedShardingProto {
  /// The mesh axes that split one dimension of the array.
  struct DimensionSharding {
    Repeated<AxisRefProto> axes{};  ///< Major to minor.
    bool is_closed{};               ///< The compiler may not split it further.
    UnknownFields unknown_fields{};
  };

  Box<MeshProto> mesh{};
  Repeated<DimensionSharding> dim_shardings{};  ///< One for each dimension of the array.
  Repeated<AxisRefProto> replicated_axes{};
  Repeated<AxisRefProto> unreduced_axes{};  ///< Along these, devices hold partial results.
  Repeated<OpMetadata> metadata{};          ///< Where the sharding came from.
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

/// Which device holds which part of a value.
struct OpSharding {
  /// How closely the instructions with one `shard_group_id` must agree.
  enum class ShardGroupType : std::int32_t {
    kAs = 0,    ///< Their shardings are equal.
    kLike = 1,  ///< Equal shardings are only preferred.
  };

  /// The kinds of sharding.
  enum class Type : std::int32_t {
    kReplicated = 0,  ///< Every device has the whole value.
    kMaximal = 1,     ///< One device has the whole value.
    kTuple = 2,       ///< See `tuple_shardings`.
    kOther = 3,       ///< Cut into tiles.
    kManual = 4,      ///< Already split by the program; the partitioner leaves it alone.
    kUnknown = 5,     ///< Open; any other sharding wins over it.
    kUnreduced = 6,   ///< Devices hold partial results.
  };

  [[no_unique_address]] SelfAssignment<OpSharding> self_assignment{};
  Type type{};
  Box<ShapeProto> tile_shape{};

  /// The shape of the grid of tiles.
  Repeated<std::int64_t> tile_assignment_dimensions{};

  /// The device of each tile; empty if `iota_reshape_dims` gives them.
  Repeated<std::int64_t> tile_assignment_devices{};

  /// One for each leaf of the tuple, flat even where the tuple nests.
  Repeated<OpSharding> tuple_shardings{};

  /// The grid has one more dimension, along which devices hold copies.
  bool replicate_on_last_tile_dim{};

  /// Where the sharding came from.
  Repeated<OpMetadata> metadata{};

  /// What each of the grid's extra dimensions at the end stands for.
  Repeated<Type> last_tile_dims{};

  /// The devices in short form: 0, 1, 2, ... reshaped to this and transposed by
  /// `iota_transpose_perm`.
  Repeated<std::int64_t> iota_reshape_dims{};

  Repeated<std::int32_t> iota_transpose_perm{};
  bool is_shard_group{};
  std::int64_t shard_group_id{};
  ShardGroupType shard_group_type{};

  /// If present, it replaces all the other fields.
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
