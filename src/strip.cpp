#include "strip.hpp"

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "terminal.hpp"

namespace xlawire::tool {
namespace {

bool is_module(const Schema& type) { return type.name == "HloModuleProto"; }

bool is_metadata(const Schema& parent, const FieldSchema& field) {
  if (field.child != nullptr) {
    return field.child->name == "OpMetadata" || field.child->name == "StackFrameIndexProto";
  }
  return is_module(parent) && (field.name == "id" || field.name == "pjrt_id");
}

/// A module's `payloads` holds both metadata and backend configs, and instructions refer to them by
/// index. The new table has only the entries that are still referred to, in the order of first use.
class PayloadTable {
 public:
  explicit PayloadTable(const Encoded& module)
      : field_(*module.type->find("payloads")), old_entries_(module.payloads(field_)) {}

  [[nodiscard]] const FieldSchema& field() const { return field_; }
  void note_unknown_field() { has_unknown_fields_ = true; }

  std::size_t new_id(std::uint64_t old_id) {
    if (old_id >= old_entries_.size()) {
      throw Failure(concat({"a backend config refers to payloads[",
                            std::to_string(static_cast<std::int64_t>(old_id)),
                            "], which the module does not have"}));
    }
    const auto [found, is_new] = new_ids_.emplace(old_id, new_ids_.size());
    if (is_new) {
      const ByteSpan entry = old_entries_[static_cast<std::size_t>(old_id)];
      encoding_ +=
          spell_token(detail::make_tag(field_.number(), WireType::kLengthDelimited), entry.size());
      encoding_ += chars(entry);
      has_moved_ = has_moved_ || found->second != old_id;
    }
    return found->second;
  }

  [[nodiscard]] const std::string& encoding() const {
    if (has_unknown_fields_ && (has_moved_ || new_ids_.size() != old_entries_.size())) {
      throw Failure(
          "the module's payloads must be renumbered, and its unknown fields may refer to them; "
          "--drop-unknown drops those");
    }
    return encoding_;
  }

 private:
  const FieldSchema& field_;
  std::vector<ByteSpan> old_entries_;
  std::map<std::uint64_t, std::size_t> new_ids_;
  std::string encoding_;
  bool has_moved_ = false;
  bool has_unknown_fields_ = false;
};

void append_message(std::string& out, const Schema& type, ByteSpan message, PayloadTable* table);

// `table` is that of the nearest module around the message; null outside of any.
void append_fields(std::string& out, const Schema& type, ByteSpan message, PayloadTable* table) {
  for_each_token(message, [&](const Token& token) {
    const FieldSchema* field = field_of(type, token.tag);
    if (field == nullptr) {
      if (table != nullptr) table->note_unknown_field();
      out += chars(token.whole);
      return;
    }
    if (is_metadata(type, *field) || (table != nullptr && field == &table->field())) return;
    if (field->child != nullptr) {
      append_nested(out, token.tag,
                    [&] { append_message(out, *field->child, token.payload, table); });
    } else if (table != nullptr && type.name == "Payload" && field->name == "id") {
      out += spell_token(token.tag, table->new_id(token.value));
    } else {
      out += chars(token.whole);
    }
  });
}

void append_message(std::string& out, const Schema& type, ByteSpan message, PayloadTable* table) {
  if (!is_module(type)) return append_fields(out, type, message, table);
  PayloadTable own({&type, {message}});
  append_fields(out, type, message, &own);
  out += own.encoding();
}

}  // namespace

std::string without_metadata(const Encoded& message) {
  std::string joined;
  std::string out;
  append_message(out, *message.type, message.joined(joined), nullptr);
  return out;
}

}  // namespace xlawire::tool
