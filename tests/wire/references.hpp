// What the tests of this folder share: UTF-8 by its definition, and texts that break it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/wire_bytes.hpp"
#include "xlawire/base/bytes.hpp"

namespace xlawire::testing {

inline std::pair<const Byte*, const Byte*> bounds(std::string_view bytes) {
  const auto* begin = reinterpret_cast<const Byte*>(bytes.data());
  return {begin, begin + bytes.size()};
}

/// Works out each code point, and checks that it is a scalar value in its shortest form.
inline std::size_t valid_utf8_prefix(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kSmallestOfSize{0, 0, 0x80, 0x800, 0x10000};
  const auto [begin, end] = bounds(text);
  const Byte* p = begin;
  while (p != end) {
    const auto ones = static_cast<std::size_t>(std::countl_one(*p));
    const std::size_t size = ones == 0 ? 1 : ones;
    bool valid = ones != 1 && ones <= 4 && size <= detail::distance(p, end);
    std::uint32_t point = *p & (0x7fU >> ones);
    for (std::size_t i = 1; valid && i < size; ++i) {
      valid = p[i] >> 6 == 2;
      point = point << 6 | (p[i] & 0x3fU);
    }
    if (!valid || point < kSmallestOfSize[size] || point > 0x10ffff || point >> 11 == 0x1b) break;
    p += size;
  }
  return detail::distance(begin, p);
}

/// Each kind of fault, and each valid character next to one, at every place of three blocks.
void for_each_text_with_a_fault(auto visit) {
  for (const char* hex : {"80",          "c0 80",       "c1 bf",       "c2",          "c2 80",
                          "df bf",       "e0 9f bf",    "e0 a0 80",    "e1 80",       "ed 9f bf",
                          "ed a0 80",    "ef bf bf",    "f0 8f bf bf", "f0 90 80 80", "f1 80 80",
                          "f4 8f bf bf", "f4 90 80 80", "f5 80 80 80", "c2 80 80",    "ff"}) {
    const std::string middle = from_hex(hex);
    for (const std::string& after : {std::string(), std::string(140, 'a'), repeat("\u20ac", 50)}) {
      for (std::size_t at = 0; at < 3 * 64; ++at) {
        std::string text = at % 2 == 0 ? "" : repeat("\u20ac", at / 3);
        text.resize(at, 'a');
        visit(text.append(middle).append(after));
      }
    }
  }
}

}  // namespace xlawire::testing
