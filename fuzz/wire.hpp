// The pieces of the wire format, without the library under test.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace xlawire::fuzz {

/// The shortest varint, or one padded to `least_size` bytes.
inline std::string varint(std::uint64_t value, std::size_t least_size = 1) {
  std::string bytes;
  for (; value >= 0x80 || bytes.size() + 1 < least_size; value >>= 7) {
    bytes += static_cast<char>(value | 0x80);
  }
  return bytes += static_cast<char>(value);
}

/// Advances `bytes`, unless the varint is cut off or too long.
inline std::optional<std::uint64_t> take_varint(std::string_view& bytes, std::size_t max_size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < std::min(max_size, bytes.size()); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    value |= std::uint64_t{byte & 0x7fU} << (7 * i);
    if (byte < 0x80) return bytes.remove_prefix(i + 1), value;
  }
  return std::nullopt;
}

inline std::string with_length(std::string_view payload) {
  return varint(payload.size()).append(payload);
}

inline std::string varint_field(std::uint32_t number, std::uint64_t value) {
  return varint(number << 3) + varint(value);
}

inline std::string delimited_field(std::uint32_t number, std::string_view payload) {
  return varint(number << 3 | 2) + with_length(payload);
}

}  // namespace xlawire::fuzz
