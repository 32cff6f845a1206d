// The log of the compiler passes that ran on a module.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct KeyValueMetric {
  String key{};
  std::int64_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(KeyValueMetric, XLAWIRE_FIELD(1, key), XLAWIRE_FIELD(2, value));

struct HloPassMetadata {
  std::int64_t pass_id{};
  String pass_name{};
  String pipeline_name{};
  Repeated<String> dump_filenames{};
  bool module_changed{};
  std::int64_t module_id{};
  Repeated<std::int64_t> module_group_module_ids{};
  std::int64_t start_timestamp_usec{};
  std::int64_t end_timestamp_usec{};
  Optional<Bytes> custom_metadata{};  ///< Holds an encoded `google.protobuf.Any`.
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

struct HloModuleMetadataProto {
  std::int64_t canonical_module_id{};
  String module_group_name{};
  std::int64_t original_module_id{};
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
