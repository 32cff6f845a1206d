// Which devices take part in a collective operation.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"
#include "xlawire/xla/sharding.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// What the ids in the replica groups of a collective stand for.
enum class CollectiveOpGroupMode : std::int32_t {
  kCollectiveOpGroupModeCrossReplica = 0,              ///< Replicas, within one partition.
  kCollectiveOpGroupModeCrossPartition = 1,            ///< Partitions, within one replica.
  kCollectiveOpGroupModeCrossReplicaAndPartition = 2,  ///< Replicas, each with all its partitions.
  kCollectiveOpGroupModeFlattenedId = 3,               ///< Single devices.
};
XLAWIRE_ENUM(CollectiveOpGroupMode,
             {kCollectiveOpGroupModeCrossReplica, "COLLECTIVE_OP_GROUP_MODE_CROSS_REPLICA"},
             {kCollectiveOpGroupModeCrossPartition, "COLLECTIVE_OP_GROUP_MODE_CROSS_PARTITION"},
             {kCollectiveOpGroupModeCrossReplicaAndPartition,
              "COLLECTIVE_OP_GROUP_MODE_CROSS_REPLICA_AND_PARTITION"},
             {kCollectiveOpGroupModeFlattenedId, "COLLECTIVE_OP_GROUP_MODE_FLATTENED_ID"});

/// The GPU stream that carries an asynchronous collective or point-to-point transfer.
enum class AsyncStreamKind : std::int32_t {
  kAsyncStreamKindCollective = 0,
  kAsyncStreamKindP2p0 = 1,
  kAsyncStreamKindP2p1 = 2,
  kAsyncStreamKindMemcpyp2p = 3,
};
XLAWIRE_ENUM(AsyncStreamKind,
             {kAsyncStreamKindCollective, "ASYNC_STREAM_KIND_COLLECTIVE"},
             {kAsyncStreamKindP2p0, "ASYNC_STREAM_KIND_P2P0"},
             {kAsyncStreamKindP2p1, "ASYNC_STREAM_KIND_P2P1"},
             {kAsyncStreamKindMemcpyp2p, "ASYNC_STREAM_KIND_MEMCPYP2P"});

/// Participants that exchange data with each other.
struct ReplicaGroup {
  Repeated<std::int64_t> replica_ids{};  ///< Their order matters to all-to-all.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ReplicaGroup, XLAWIRE_FIELD(1, replica_ids));

/// Replica groups in short form: 0, 1, 2, ... reshaped, transposed and then cut into equal groups.
struct IotaReplicaGroupListProto {
  std::int64_t num_replica_groups{};
  std::int64_t num_devices_per_group{};
  Repeated<std::int64_t> iota_reshape_dims{};
  Repeated<std::int32_t> iota_transpose_perm{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(IotaReplicaGroupListProto,
                XLAWIRE_FIELD(1, num_replica_groups),
                XLAWIRE_FIELD(2, num_devices_per_group),
                XLAWIRE_FIELD(3, iota_reshape_dims),
                XLAWIRE_FIELD(4, iota_transpose_perm));

/// The replica groups of a collective.
struct CollectiveDeviceListProto {
  Repeated<ReplicaGroup> replica_groups{};
  Box<IotaReplicaGroupListProto> iota_replica_group_list{};  ///< Retired after TensorFlow 2.19.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(CollectiveDeviceListProto,
                XLAWIRE_FIELD(1, replica_groups),
                XLAWIRE_FIELD(2, iota_replica_group_list));

/// Replica groups given by axes of a mesh.
struct MeshAxesReplicaGroupListProto {
  Box<MeshProto> mesh{};
  Repeated<AxisRefProto> axes{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(MeshAxesReplicaGroupListProto, XLAWIRE_FIELD(1, mesh), XLAWIRE_FIELD(2, axes));

/// A sender and its receiver in a collective-permute.
struct SourceTarget {
  std::int64_t source{};
  std::int64_t target{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SourceTarget, XLAWIRE_FIELD(1, source), XLAWIRE_FIELD(2, target));

}  // namespace xlawire::inline XLAWIRE_ABI
