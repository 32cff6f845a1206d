// The log of the compiler passes that ran on a module.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A named figure that a pass reports.
struct KeyValueMetric {
  String key{};
  std::int64_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(KeyValueMetric, XLAWIRE_FIELD(1, key), XLAWIRE_FIELD(2, value));

/// One run of one pass.
struct HloPassMetadata {
  /// Unique among the runs on one module; the same pass may get another next time.
  std::int64_t pass_id{};

  String pass_name{};
  String pipeline_name{};

  /// The files that show the module after the pass.
  Repeated<String> dump_filenames{};

  bool module_changed{};

  /// The module's id at the time, which need not be its `canonical_module_id`.
  std::int64_t module_id{};

  /// Empty unless the pass ran on a group of modules.
  Repeated<std::int64_t> module_group_module_ids{};

  std::int64_t start_timestamp_usec{};
  std::int64_t end_timestamp_usec{};

  /// Holds an encoded `google.protobuf.Any`.
  Optional<Bytes> custom_metadata{};

  Repeated<KeyValueMetric> kv_metrics{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloPassMetadata,
                XLAWIRE_FIELD(1, pass_id),
                XLAWIRE_FIELD(2, pass_name),
                XLAWIRE_FIELD(3, pipeline_name),
                XLAWIRE_FIELD(4, dump_filenames),
                XLAWIRE_FIELD(5, module_changed),
                XLAWIRE_FIELD(6, module_id),
                XLAWIRE_FIELD(7, module_group_module_ids),
                XLAWIRE_FIELD(8, start_timestamp_usec),
                XLAWIRE_FIELD(9, end_timestamp_usec),
                XLAWIRE_FIELD(10, custom_metadata),
                XLAWIRE_FIELD(11, kv_metrics));

/// The history of a module in the compiler.
struct HloModuleMetadataProto {
  /// The first id that the module had.
  std::int64_t canonical_module_id{};

  String module_group_name{};

  /// The canonical id of the module that it was split from, if any.
  std::int64_t original_module_id{};

  /// The canonical ids of those that it was split into.
  Repeated<std::int64_t> partitioned_module_ids{};

  Repeated<HloPassMetadata> pass_metadata{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloModuleMetadataProto,
                XLAWIRE_FIELD(1, canonical_module_id),
                XLAWIRE_FIELD(2, module_group_name),
                XLAWIRE_FIELD(3, original_module_id),
                XLAWIRE_FIELD(4, partitioned_module_ids),
                XLAWIRE_FIELD(5, pass_metadata));

}  // namespace xlawire::inline XLAWIRE_ABI
