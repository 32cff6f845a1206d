// Drops what tells where, and in which process, a module was made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/dump/encoded.hpp"
#include "xlawire/text/errors.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

inline bool is_module(const Schema& type) {
  return type.name == "HloModuleProto" && type.package == "xla";
}

inline bool is_metadata(const Schema& parent, const FieldSchema& field) {
  if (field.child != nullptr) {
    return field.child->name == "OpMetadata" || field.child->name == "StackFrameIndexProto";
  }
  return is_module(parent) && (field.name == "id" || field.name == "pjrt_id");
}

class MetadataStripper {
 public:
  DumpResult<EncodedMessage> strip(const EncodedMessage& message) && {
    append_message(*message.type, message.joined().pieces[0], nullptr);
    if (error_) return *error_;
    return EncodedMessage::owning(*message.type, std::move(out_));
  }

 private:
  /// A module's `payloads` holds both metadata and backend configs, and instructions refer to them
  /// by index. The new table has the entries that are still referred to, in the order of first use.
  struct PayloadTable {
    const FieldSchema& field;
    std::vector<ByteSpan> old_entries;
    std::map<std::uint64_t, std::size_t> new_ids{};
    std::string encoding{};
    bool has_moved = false;
    bool module_has_unknown_fields = false;
  };

  void fail(DumpErrorCode code, std::initializer_list<std::string_view> text) {
    if (!error_) error_ = DumpError{code, concatenate(text)};
  }

  std::size_t new_id(PayloadTable& table, std::uint64_t old_id) {
    const auto [found, is_new] = table.new_ids.emplace(old_id, table.new_ids.size());
    if (old_id >= table.old_entries.size()) {
      fail(DumpErrorCode::kMalformed, {"a backend config refers to payloads[",
                                       std::to_string(static_cast<std::int64_t>(old_id)),
                                       "], which the module does not have"});
    } else if (is_new) {
      append_nested(
          table.encoding, make_tag(table.field.number(), WireType::kLengthDelimited),
          [&] { table.encoding += chars(table.old_entries[static_cast<std::size_t>(old_id)]); });
      table.has_moved = table.has_moved || found->second != old_id;
    }
    return found->second;
  }

  // `table` is that of the nearest module around the message; null outside of any.
  void append_fields(const Schema& type, ByteSpan message, PayloadTable* table) {
    for_each_token(type, message, [&](const FieldSchema* field, const WalkedField& token) {
      if (field == nullptr) {
        if (table != nullptr) table->module_has_unknown_fields = true;
        out_ += chars(token);
        return;
      }
      if (is_metadata(type, *field) || (table != nullptr && field == &table->field)) return;
      if (field->name == "serialized_executable" && token.size() != 0) {
        fail(DumpErrorCode::kOtherMessage,
             {"an executable has its metadata inside serialized_executable, which xlawire does not "
              "read, and so cannot strip"});
      }
      if (token.is_message()) {
        append_nested(out_, token.tag,
                      [&] { append_message(*field->child, token.payload(), table); });
      } else if (table != nullptr && type.name == "Payload" && field->name == "id") {
        out_ += spell_token(token.tag, new_id(*table, token.value));
      } else {
        out_ += chars(token);
      }
    });
  }

  void append_message(const Schema& type, ByteSpan message, PayloadTable* outer) {
    if (!is_module(type)) return append_fields(type, message, outer);
    const FieldSchema& field = *type.find("payloads");
    PayloadTable table{field, EncodedMessage{&type, {message}}.payloads(field)};
    append_fields(type, message, &table);
    out_ += table.encoding;
    const bool has_changed = table.has_moved || table.new_ids.size() != table.old_entries.size();
    if (has_changed && table.module_has_unknown_fields) {
      fail(DumpErrorCode::kUnknownFields,
           {"the module's payloads must be renumbered, and its unknown fields may refer to them"});
    }
  }

  std::string out_;
  std::optional<DumpError> error_;
};

/// Each module in `message` must be in one piece.
inline DumpResult<EncodedMessage> without_metadata(const EncodedMessage& message) {
  return MetadataStripper().strip(message);
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
