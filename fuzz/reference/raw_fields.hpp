// Splits encoded bytes into fields, without the library under test.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../wire.hpp"

namespace xlawire::fuzz {

using Descriptor = google::protobuf::Descriptor;
using FieldDescriptor = google::protobuf::FieldDescriptor;

enum RawType : std::uint8_t { kVarint, kFixed64, kDelimited, kStartGroup, kEndGroup, kFixed32 };

struct RawField {
  std::uint64_t tag = 0;  ///< Zero if it is malformed.
  std::string_view whole{};
  std::string_view payload{};  ///< After the tag, and after the length if there is one.
  bool is_complete = false;
  bool has_oversized_tag = false;  ///< Here, or inside the group.

  [[nodiscard]] std::uint32_t number() const { return static_cast<std::uint32_t>(tag >> 3); }
  [[nodiscard]] RawType type() const { return RawType(tag & 7); }

  /// The type of the sub-message that this field of `parent` holds, or null.
  [[nodiscard]] const Descriptor* message_in(const Descriptor& parent) const {
    const FieldDescriptor* field = parent.FindFieldByNumber(static_cast<int>(number()));
    return is_complete && type() == kDelimited && field != nullptr ? field->message_type()
                                                                   : nullptr;
  }
};

inline const Descriptor& descriptor_of(const std::string& full_name) {
  return *google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(full_name);
}

/// A group counts as one field. An incomplete field takes all that is left.
inline RawField take_field(std::string_view& bytes, int depth = 200) {
  RawField field{.whole = bytes};
  field.tag = take_varint(bytes, 5).value_or(0);
  field.has_oversized_tag = field.tag >> 32 != 0;
  field.payload = bytes;
  std::optional<std::uint64_t> size;
  switch (field.type()) {
    case kVarint:
      if (take_varint(bytes, 10)) size = 0;
      break;
    case kFixed64:
    case kFixed32:
      size = field.type() == kFixed64 ? 8 : 4;
      break;
    case kDelimited:
      size = take_varint(bytes, 5);
      field.payload = bytes;
      break;
    case kStartGroup:
      while (depth != 0 && !size && !bytes.empty()) {
        const RawField inner = take_field(bytes, depth - 1);
        field.has_oversized_tag |= inner.has_oversized_tag;
        if (inner.type() == kEndGroup) size = 0;
      }
      break;
    case kEndGroup:
      size = 0;
  }
  field.is_complete = field.number() != 0 && size && *size <= bytes.size();
  bytes.remove_prefix(field.is_complete ? *size : bytes.size());
  field.whole.remove_suffix(bytes.size());
  field.payload.remove_suffix(bytes.size());
  return field;
}

inline std::vector<RawField> raw_fields(std::string_view bytes) {
  std::vector<RawField> fields;
  while (!bytes.empty()) fields.push_back(take_field(bytes));
  return fields;
}

}  // namespace xlawire::fuzz
