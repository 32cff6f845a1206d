// Finds and drops fields in a message's bytes, so that a huge file need not be decoded whole.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/codec/limits.hpp"
#include "xlawire/dump/error.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {
namespace detail {

inline constexpr std::uint32_t kDeepest = Limits().max_depth;

/// For walking bytes of no known type.
inline constexpr Table kNoFields{};

inline std::string_view chars(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::string_view chars(const Token& token) {
  return chars(ByteSpan(token.start, token.end));
}

/// Null if `decode` would keep the field as unknown.
inline const FieldSchema* field_of(const Schema& type, const WalkedField& token) {
  return token.role == Role::kUnknown ? nullptr : &type.fields[type.table->index_of(*token.entry)];
}

/// Calls `visit(field_of(token), token)` on each field of one message, up to any fault.
void for_each_token(const Schema& type, ByteSpan message, const auto& visit) {
  FieldWalk walk(*type.table, message, kDeepest);
  for (WalkedField token; walk.next(token);) visit(field_of(type, token), token);
}

/// The bytes of a tag, and of the number or length that follows it.
inline std::string spell_token(std::uint32_t tag, std::uint64_t value) {
  std::array<Byte, kMaxTokenSize> bytes{};
  return std::string(chars(ByteSpan(bytes.data(), write_token(bytes.data(), tag, value))));
}

/// Appends a field whose payload is what `append_payload()` appends.
void append_nested(std::string& out, std::uint32_t tag, const auto& append_payload) {
  const std::size_t start = out.size();
  append_payload();
  out.insert(start, spell_token(tag, out.size() - start));
}

/// Whether a field is to stay. `field` is null for an unknown one.
using FieldFilter = bool (*)(const Schema& parent, const FieldSchema* field);

inline void append_filtered(std::string& out, const Schema& type, ByteSpan message,
                            FieldFilter keep) {
  for_each_token(type, message, [&](const FieldSchema* field, const WalkedField& token) {
    if (!keep(type, field)) return;
    if (token.is_message()) {
      append_nested(out, token.tag,
                    [&] { append_filtered(out, *field->child, token.payload(), keep); });
    } else {
      out += chars(token);
    }
  });
}

}  // namespace detail

/// A well-formed message that has not been decoded, as `inspect` and `select` give it. It borrows
/// from their input. Each `field` below must be one of `type->fields`.
struct EncodedMessage {
  const Schema* type = nullptr;
  /// Several if the message's field was written several times; protobuf merges those.
  std::vector<std::span<const Byte>> pieces{};
  /// Owns the pieces if they are not in the input, as when that is text.
  std::shared_ptr<const std::string> storage{};

  static EncodedMessage owning(const Schema& type, std::string bytes) {
    auto owned = std::make_shared<const std::string>(std::move(bytes));
    return {&type, {detail::byte_span(*owned)}, owned};
  }

  /// The payloads of a field: strings, messages or packed numbers. Empty if one of its values is a
  /// number that is not packed.
  [[nodiscard]] std::vector<std::span<const Byte>> payloads(const FieldSchema& field) const {
    std::vector<std::span<const Byte>> found;
    bool all_delimited = true;
    for_each_token([&](const FieldSchema* its_field, const detail::Token& token) {
      if (its_field != &field) return;
      all_delimited = all_delimited && token.is_delimited();
      if (all_delimited) found.push_back(token.payload());
    });
    if (!all_delimited) found.clear();
    return found;
  }

  /// The elements of a repeated message field; of a single one, the message if it occurs. It does
  /// not look at whether a later case of a oneof replaces it; `select` does.
  [[nodiscard]] std::vector<EncodedMessage> children(const FieldSchema& field) const {
    std::vector<EncodedMessage> found;
    for (const std::span<const Byte> payload : payloads(field)) {
      if (field.is_repeated() || found.empty()) found.push_back({field.child, {}, storage});
      found.back().pieces.push_back(payload);
    }
    return found;
  }

  /// The same message with only one field, and the other cases of its oneof. Copies nothing.
  [[nodiscard]] EncodedMessage only(const FieldSchema& field) const {
    std::vector<std::span<const Byte>> kept;
    for_each_token([&](const FieldSchema* its_field, const detail::Token& token) {
      if (its_field == nullptr || its_field->member != field.member) return;
      // Neighbours make one piece, which `joined` need not copy.
      if (!kept.empty() && std::to_address(kept.back().end()) == token.start) {
        kept.back() = {kept.back().data(), token.end};
      } else {
        kept.emplace_back(token.start, token.end);
      }
    });
    return {type, std::move(kept), storage};
  }

  /// The same message in exactly one piece. Copies only if there were several.
  [[nodiscard]] EncodedMessage joined() const {
    if (pieces.size() == 1) return *this;
    std::string bytes;
    for (const std::span<const Byte> piece : pieces) bytes += detail::chars(piece);
    return owning(*type, std::move(bytes));
  }

  /// A copy with no unknown field at any depth.
  [[nodiscard]] EncodedMessage without_unknown_fields() const {
    return filtered(
        [](const Schema& /*parent*/, const FieldSchema* field) { return field != nullptr; });
  }

  /// A copy whose literals have their shapes and sizes, and no elements.
  [[nodiscard]] EncodedMessage without_elements() const {
    return filtered([](const Schema& parent, const FieldSchema* field) {
      return parent.name != "LiteralProto" ||
             (field != nullptr && (field->child != nullptr || field->name == "dynamic_sizes"));
    });
  }

 private:
  void for_each_token(const auto& visit) const {
    for (const std::span<const Byte> piece : pieces) detail::for_each_token(*type, piece, visit);
  }

  [[nodiscard]] EncodedMessage filtered(detail::FieldFilter keep) const {
    std::string bytes;
    for (const auto piece : pieces) detail::append_filtered(bytes, *type, piece, keep);
    return owning(*type, std::move(bytes));
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::dump
