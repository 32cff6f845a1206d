#include "encoded.hpp"

#include <array>

namespace xlawire::tool {
namespace {

void append_filtered(std::string& out, const Schema& type, ByteSpan message,
                     const FieldFilter& keep) {
  for_each_token(message, [&](const Token& token) {
    const FieldSchema* field = field_of(type, token.tag);
    if (!keep(type, field)) return;
    if (field == nullptr || field->child == nullptr) {
      out += chars(token.whole);
      return;
    }
    append_nested(out, token.tag,
                  [&] { append_filtered(out, *field->child, token.payload, keep); });
  });
}

}  // namespace

std::string spell_token(std::uint32_t tag, std::uint64_t value) {
  std::array<Byte, detail::kMaxTokenSize> bytes{};
  return std::string(chars({bytes.data(), detail::write_token(bytes.data(), tag, value)}));
}

const FieldSchema* field_of(const Schema& type, std::uint32_t tag) {
  const FieldSchema* field = type.find(detail::number_of(tag));
  if (field == nullptr) return nullptr;
  const WireType wire_type = detail::wire_type_of(tag);
  const bool is_packed = field->is_repeated() && wire_type == WireType::kLengthDelimited;
  return is_packed || wire_type == detail::wire_type_of(field->type()) ? field : nullptr;
}

std::vector<ByteSpan> Encoded::payloads(const FieldSchema& field) const {
  std::vector<ByteSpan> found;
  bool all_delimited = true;
  for (const ByteSpan piece : pieces) {
    for_each_token(piece, [&](const Token& token) {
      if (field_of(*type, token.tag) != &field) return;
      all_delimited = all_delimited && token.is_delimited();
      if (all_delimited) found.push_back(token.payload);
    });
  }
  return all_delimited ? found : std::vector<ByteSpan>();
}

std::vector<Encoded> Encoded::children(const FieldSchema& field) const {
  std::vector<Encoded> found;
  for (const ByteSpan payload : payloads(field)) {
    if (field.is_repeated() || found.empty()) found.push_back({field.child, {}});
    found.back().pieces.push_back(payload);
  }
  return found;
}

Encoded Encoded::only(const FieldSchema& field) const {
  Encoded part{type, {}};
  std::vector<ByteSpan>& kept = part.pieces;
  for (const ByteSpan piece : pieces) {
    for_each_token(piece, [&](const Token& token) {
      const FieldSchema* found = field_of(*type, token.tag);
      if (found == nullptr || found->member != field.member) return;
      // Neighbours make one piece, which `joined` need not copy.
      if (!kept.empty() && kept.back().data() + kept.back().size() == token.whole.data()) {
        kept.back() = {kept.back().data(), kept.back().size() + token.whole.size()};
      } else {
        kept.push_back(token.whole);
      }
    });
  }
  return part;
}

std::string Encoded::filtered(const FieldFilter& keep) const {
  std::string out;
  for (const ByteSpan piece : pieces) append_filtered(out, *type, piece, keep);
  return out;
}

std::string Encoded::without_elements() const {
  static const Schema* const literal = &type_named("LiteralProto");
  return filtered([](const Schema& parent, const FieldSchema* field) {
    return &parent != literal ||
           (field != nullptr && (field->child != nullptr || field->name == "dynamic_sizes"));
  });
}

std::string Encoded::normalised() const {
  std::string storage;
  return encoding_of(Decoded(*type, joined(storage)).ref());
}

ByteSpan Encoded::joined(std::string& storage) const {
  if (pieces.size() == 1) return pieces[0];
  for (const ByteSpan piece : pieces) storage += chars(piece);
  return detail::byte_span(storage);
}

}  // namespace xlawire::tool
