// Encoded bytes made the plainest way, with none of the library's code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace xlawire::testing {

inline std::string varint(std::uint64_t value) {
  std::string out;
  for (; value > 127; value /= 128) out += static_cast<char>(value % 128 + 128);
  return out += static_cast<char>(value);
}

/// The low `size` bytes, least significant first.
inline std::string fixed(std::uint64_t value, std::size_t size) {
  std::string out;
  for (; out.size() < size; value /= 256) out += static_cast<char>(value % 256);
  return out;
}

inline std::string tag(std::uint64_t number, unsigned wire_type) {
  return varint(number * 8 + wire_type);
}

inline std::string delimited(std::string_view payload) {
  return varint(payload.size()).append(payload);
}

inline std::string field(std::uint64_t number, std::uint64_t value) {
  return tag(number, 0) + varint(value);
}

inline std::string field(std::uint64_t number, std::string_view payload) {
  return tag(number, 2) + delimited(payload);
}

/// `innermost` inside `levels` messages, each in field `number` of the next.
inline std::string nest(std::uint64_t number, std::size_t levels, std::string innermost = {}) {
  while (levels-- != 0) innermost = field(number, innermost);
  return innermost;
}

/// `fields` between two unknown ones, which give room for the inlined code and turn sharing on.
inline std::string padded(std::string_view fields) {
  const std::string padding = field(100000, std::string(130, 'p'));
  return padding + std::string(fields) + padding;
}

inline std::string repeat(std::string_view bytes, std::size_t times) {
  std::string out;
  out.reserve(bytes.size() * times);
  while (times-- != 0) out += bytes;
  return out;
}

/// Spaces are ignored.
inline std::string from_hex(std::string_view hex) {
  std::string out;
  for (std::size_t i = 0; (i = hex.find_first_not_of(' ', i)) < hex.size(); i += 2) {
    out += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  }
  return out;
}

inline std::string to_hex(std::string_view bytes) {
  std::string out;
  for (const char byte : bytes) {
    for (const int shift : {4, 0}) out += "0123456789abcdef"[(byte >> shift) & 15];
  }
  return out;
}

/// FNV-1a.
inline std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return sum;
}

}  // namespace xlawire::testing
