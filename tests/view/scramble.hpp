// Encodings that no encoder would write.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "support/every_kind.hpp"
#include "xlawire/codec/table.hpp"

namespace xlawire::testing {

inline std::string wire_token(std::uint32_t number, WireType type, std::uint64_t value) {
  std::array<Byte, detail::kMaxTokenSize> bytes{};
  return {bytes.data(), detail::write_token(bytes.data(), detail::make_tag(number, type), value)};
}

inline std::string varint_field(std::uint32_t number, std::uint64_t value) {
  return wire_token(number, WireType::kVarint, value);
}

inline std::string delimited_field(std::uint32_t number, std::string_view payload) {
  return wire_token(number, WireType::kLengthDelimited, payload.size()).append(payload);
}

inline std::string scramble(const detail::Table& table, std::mt19937& random, int depth) {
  using detail::FieldType;
  std::string out;
  for (auto fields = random() % 7; fields != 0; --fields) {
    const detail::Entry* field = &table.entries[random() % table.count];
    // Sub-messages are a few among many fields, and must come again to be split.
    for (auto tries = random() % 2 * 40; tries != 0; --tries) {
      if (field->type() == FieldType::kMessage && !is_array(field->label())) break;
      field = &table.entries[random() % table.count];
    }
    const std::uint64_t value = std::uint64_t{random() % 4 * random()} << (random() % 33);
    const std::string number = wire_token(table.number(*field), wire_type_of(field->type()), value);
    if (random() % 16 == 0) {
      out += wire_token(table.number(*field), WireType::kStartGroup, 0) +
             delimited_field(table.number(*field), "?") +
             wire_token(table.number(*field), WireType::kEndGroup, 0);
    } else if (field->type() == FieldType::kMessage) {
      if (depth == 0) continue;
      for (auto pieces = 1 + random() % 2; pieces != 0; --pieces) {
        out +=
            delimited_field(table.number(*field), scramble(table.child(*field), random, depth - 1));
      }
    } else if (is_text(field->type())) {
      out += delimited_field(table.number(*field),
                             std::string(value % 5, 'a') + (value % 3 ? "" : "é"));
    } else if (is_array(field->label()) && random() % 2 == 0) {
      const std::string element = number.substr(varint_field(table.number(*field), 0).size() - 1);
      std::string run;
      for (auto count = random() % 4; count != 0; --count) run += element;
      out += delimited_field(table.number(*field), run);
    } else {
      out += number;
    }
  }
  return out;
}

/// A valid `kinds::EveryKind` whose fields come in any order, and often more than once.
inline std::string scrambled_message(std::mt19937& random, int depth) {
  return scramble(detail::table_of<kinds::EveryKind>(), random, depth);
}

}  // namespace xlawire::testing
