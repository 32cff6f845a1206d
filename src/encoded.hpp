// Finds and drops fields in a message's bytes, so that a huge file need not be decoded whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "types.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::tool {

/// One occurrence of a field.
struct Token {
  std::uint32_t tag;
  /// The number, or the length of the payload.
  std::uint64_t value;
  ByteSpan whole;
  ByteSpan payload;

  [[nodiscard]] bool is_delimited() const {
    return detail::wire_type_of(tag) == WireType::kLengthDelimited;
  }
};

/// Stops at the first fault, if there is one.
void for_each_token(ByteSpan message, const auto& visit) {
  const Byte* end = message.data() + message.size();
  detail::WireField field;
  for (const Byte *p = message.data(), *start = p;
       p != end && !detail::failed(detail::read_field(p, end, field, Limits().max_depth));
       start = p) {
    Token token{field.tag, field.value, {start, p}, {}};
    if (token.is_delimited()) token.payload = token.whole.last(field.value);
    visit(token);
  }
}

/// The bytes of a tag, and of the number or length that follows it.
std::string spell_token(std::uint32_t tag, std::uint64_t value);

/// Appends a field whose payload is what `append_payload()` appends.
void append_nested(std::string& out, std::uint32_t tag, const auto& append_payload) {
  const std::size_t start = out.size();
  append_payload();
  out.insert(start, spell_token(tag, out.size() - start));
}

/// Whether a field is to stay. `field` is null for an unknown one.
using FieldFilter = std::function<bool(const Schema& parent, const FieldSchema* field)>;

/// The field that a tag sets, or null if `decode` would keep it as unknown.
const FieldSchema* field_of(const Schema& type, std::uint32_t tag);

/// Borrows the bytes of a message, which `survey` has found well formed.
struct Encoded {
  const Schema* type;
  /// Several if the message's field was written several times; protobuf merges those.
  std::vector<ByteSpan> pieces;

  /// The payloads of a field. Empty if one of its values is a single number.
  [[nodiscard]] std::vector<ByteSpan> payloads(const FieldSchema& field) const;

  /// The elements of a repeated message field; of a single one, the message if it is set.
  [[nodiscard]] std::vector<Encoded> children(const FieldSchema& field) const;

  /// The same message with only one field, and the other cases of its oneof. Copies nothing.
  [[nodiscard]] Encoded only(const FieldSchema& field) const;

  /// A copy with only the fields, at any depth, that `keep` accepts.
  [[nodiscard]] std::string filtered(const FieldFilter& keep) const;

  /// A copy whose literals have shapes and no elements.
  [[nodiscard]] std::string without_elements() const;

  /// A copy in the deterministic encoding, in which all that protobuf merges has been merged.
  [[nodiscard]] std::string normalised() const;

  /// The bytes in one piece, which `storage` holds if there were several.
  [[nodiscard]] ByteSpan joined(std::string& storage) const;
};

}  // namespace xlawire::tool
