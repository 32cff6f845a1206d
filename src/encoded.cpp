#include "encoded.hpp"

#include <array>

#include "xlawire/codec/limits.hpp"

namespace xlawire::tool {
namespace {

struct Token {
  std::uint32_t tag;
  ByteSpan whole;
  ByteSpan payload;

  [[nodiscard]] bool is_delimited() const {
    return detail::wire_type_of(tag) == WireType::kLengthDelimited;
  }
};

void for_each_token(ByteSpan message, const auto& visit) {
  const Byte* end = message.data() + message.size();
  detail::WireField field;
  for (const Byte *p = message.data(), *start = p;
       p != end && !detail::failed(detail::read_field(p, end, field, Limits().max_depth));
       start = p) {
    Token token{field.tag, {start, p}, {}};
    if (token.is_delimited()) token.payload = token.whole.last(field.value);
    visit(token);
  }
}

void append_filtered(std::string& out, const Schema& type, ByteSpan message,
                     const FieldFilter& keep) {
  for_each_token(message, [&](const Token& token) {
    const FieldSchema* field = field_of(type, token.tag);
    if (!keep(type, field)) return;
    if (field == nullptr || field->child == nullptr) {
      out += chars(token.whole);
      return;
    }
    const std::size_t start = out.size();
    append_filtered(out, *field->child, token.payload, keep);
    std::array<Byte, detail::kMaxTokenSize> head{};
    const Byte* end = detail::write_token(head.data(), token.tag, out.size() - start);
    out.insert(start, chars({head.data(), end}));
  });
}

}  // namespace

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

ByteSpan Encoded::joined(std::string& storage) const {
  if (pieces.size() == 1) return pieces[0];
  for (const ByteSpan piece : pieces) storage += chars(piece);
  return detail::byte_span(storage);
}

}  // namespace xlawire::tool
