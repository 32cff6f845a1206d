// Numbers in decimal and hexadecimal, as both text format and JSON spell them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "xlawire/base/float_bits.hpp"
#include "xlawire/text/sink.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kMaxNumberSize = 32;

/// Needs an integer or a normal float.
XLAWIRE_INLINE void put_with_to_chars(ChunkWriter& out, auto value) {
  out.put_with(kMaxNumberSize,
               [value](char* at) { return std::to_chars(at, at + kMaxNumberSize, value).ptr; });
}

XLAWIRE_INLINE void put_decimal(ChunkWriter& out, std::integral auto value) {
  put_with_to_chars(out, value);
}

/// The shortest decimal that reads back as `count` times the smallest positive `T`. `to_chars`
/// writes the same, unless the CPU is set to take subnormal numbers for zero.
template <class T>
XLAWIRE_NOINLINE void put_subnormal(ChunkWriter& out, std::uint64_t count) {
  // The smallest `T` is d.ddd times ten to this power. With 40 digits, every product below has the
  // right whole part.
  constexpr int kExponent = sizeof(T) == 4 ? -45 : -324;
  constexpr std::string_view kDigits = sizeof(T) == 4 ? "1401298464324817070923729583289916131280"
                                                      : "4940656458412465441765687928682213723650";
  const auto times_smallest = [&](std::uint64_t factor) {
    std::uint64_t product = 0;
    for (std::size_t i = kDigits.size(); i-- != 0;) {
      product = product / 10 + factor * static_cast<std::uint64_t>(kDigits[i] - '0');
    }
    return product;
  };
  // All that lies within half a step reads back as this number. Find the largest power of ten that
  // has a multiple there, and round to it. None of these products is whole, so there are no ties.
  const std::uint64_t low = times_smallest(2 * count - 1) / 2;
  const std::uint64_t high = times_smallest(2 * count + 1) / 2;
  std::uint64_t unit = 1;
  int exponent = kExponent;
  for (; high / (10 * unit) != low / (10 * unit); unit *= 10) ++exponent;
  const std::uint64_t rounded = (times_smallest(2 * count) + unit) / (2 * unit);

  std::array<char, kMaxNumberSize> buffer{};
  const std::string_view digits(
      buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), rounded).ptr);
  out.put(digits[0]);
  if (digits.size() > 1) out.put('.');
  out.put(digits.substr(1));
  out.put('e');
  put_decimal(out, exponent + static_cast<int>(digits.size()) - 1);
}

/// The shortest decimal that reads back as the same float, which must be finite.
template <class T>
XLAWIRE_INLINE void put_decimal(ChunkWriter& out, FloatBits<T> number) {
  if constexpr (std::same_as<T, float>) {
    // Readers round to a double first, which takes the shortest form of one float to its
    // neighbour. The shortest form of the largest lies above it, which Python's JSON parser
    // for protobuf refuses.
    constexpr auto kMisread = FloatBits<T>::of(7.038531e-26F).bits;
    const bool is_largest = number.magnitude() == FloatBits<T>::kInfinity - 1;
    if (is_largest || number.magnitude() == kMisread) [[unlikely]] {
      if (number.is_negative()) out.put('-');
      return out.put(is_largest ? "3.4028234e+38" : "7.0385307e-26");
    }
  }
  if (number.is_normal()) [[likely]] {
    return put_with_to_chars(out, std::bit_cast<T>(number.bits));
  }
  if (number.is_negative()) out.put('-');
  if (number.is_zero()) return out.put('0');
  put_subnormal<T>(out, number.fraction());
}

/// The lowest `count` hexadecimal digits. Returns their end.
inline char* write_hex(char* at, std::uint64_t value, std::size_t count) noexcept {
  while (count-- != 0) *at++ = "0123456789abcdef"[(value >> (4 * count)) & 15];
  return at;
}

inline void put_hex(ChunkWriter& out, std::uint64_t value, std::size_t digits) {
  out.put("0x");
  out.put_with(digits, [=](char* at) { return write_hex(at, value, digits); });
}

/// What `parse_decimal` gives, but slowly. `strtod` gets no decimal point, which is the only thing
/// that a locale changes.
XLAWIRE_NOINLINE inline double parse_decimal_with_strtod(std::string_view text) {
  constexpr std::int64_t kHugeExponent = std::int64_t{1} << 56;
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  std::int64_t exponent = 0;
  for (const char c : text.substr(mantissa.size())) {
    if (c >= '0' && c <= '9') exponent = std::min(exponent * 10 + (c - '0'), kHugeExponent);
  }
  if (text.find('-') != std::string_view::npos) exponent = -exponent;

  std::string digits(mantissa);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  digits += 'e';
  digits += std::to_string(exponent);
  return std::strtod(digits.c_str(), nullptr);
}

/// The double nearest to a well-formed decimal with no sign; infinity if it is too large.
inline double parse_decimal(std::string_view text) {
#if defined(__cpp_lib_to_chars)  // libc++ 19 has no `from_chars` for floats.
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc())
    return value;
#endif
  return parse_decimal_with_strtod(text);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
