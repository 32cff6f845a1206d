// Encodings that no encoder would write.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>

#include "support/every_kind.hpp"
#include "support/wire_bytes.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::testing {

inline std::string wire_token(std::uint32_t number, WireType type, std::uint64_t value) {
  std::array<Byte, detail::kMaxTokenSize> bytes{};
  return {bytes.data(), detail::write_token(bytes.data(), detail::make_tag(number, type), value)};
}

inline std::string scramble(const detail::Table& table, std::mt19937& random, int depth) {
  using detail::FieldType;
  std::string out;
  for (auto fields = random() % 7; fields != 0; --fields) {
    const detail::Entry* entry = &table.entries[random() % table.count];
    // Sub-messages are a few among many fields, and must come again to be split.
    for (auto tries = random() % 2 * 40; tries != 0; --tries) {
      if (entry->type() == FieldType::kMessage && !is_array(entry->label())) break;
      entry = &table.entries[random() % table.count];
    }
    const std::uint64_t value = std::uint64_t{random() % 4 * random()} << (random() % 33);
    const std::string number = wire_token(table.number(*entry), wire_type_of(entry->type()), value);
    if (random() % 16 == 0) {
      out += wire_token(table.number(*entry), WireType::kStartGroup, 0) +
             field(table.number(*entry), "?") +
             wire_token(table.number(*entry), WireType::kEndGroup, 0);
    } else if (entry->type() == FieldType::kMessage) {
      if (depth == 0) continue;
      for (auto pieces = 1 + random() % 2; pieces != 0; --pieces) {
        out += field(table.number(*entry), scramble(table.child(*entry), random, depth - 1));
      }
    } else if (is_text(entry->type())) {
      out += field(table.number(*entry), std::string(value % 5, 'a') + (value % 3 ? "" : "é"));
    } else if (is_array(entry->label()) && random() % 2 == 0) {
      const std::string element = number.substr(field(table.number(*entry), 0).size() - 1);
      std::string run;
      for (auto count = random() % 4; count != 0; --count) run += element;
      out += field(table.number(*entry), run);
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
