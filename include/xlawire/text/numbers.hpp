// Numbers in decimal and hexadecimal, as both text format and JSON spell them.
#pragma once

#include <bit>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "xlawire/text/sink.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kMaxNumberSize = 32;

/// Calls `visit` with a zero of the C++ type that holds a number of this type.
template <class Visit>
XLAWIRE_INLINE auto with_number_type(FieldType type, Visit visit) {
  switch (type) {
    using enum FieldType;
    case kBool:
      return visit(false);
    case kInt32:
    case kSint32:
    case kSfixed32:
      return visit(std::int32_t{});
    case kUint32:
    case kFixed32:
      return visit(std::uint32_t{});
    case kUint64:
    case kFixed64:
      return visit(std::uint64_t{});
    case kFloat:
      return visit(0.0F);
    case kDouble:
      return visit(0.0);
    default:
      return visit(std::int64_t{});
  }
}

/// A float as its bits, since some CPUs change a signalling NaN when they load it.
template <std::floating_point T>
struct FloatBits {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
  static constexpr Bits kFraction = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
  static constexpr Bits kInfinity = ~kSign & ~kFraction;
  /// The fraction of the NaN that arithmetic makes, and that `nan` stands for.
  static constexpr Bits kPlainNan = (kFraction + 1) / 2;

  [[nodiscard]] bool is_negative() const noexcept { return (bits & kSign) != 0; }
  [[nodiscard]] bool is_finite() const noexcept { return (bits & kInfinity) != kInfinity; }
  [[nodiscard]] Bits fraction() const noexcept { return bits & kFraction; }
  /// These two need `!is_finite()`.
  [[nodiscard]] bool is_nan() const noexcept { return fraction() != 0; }
  [[nodiscard]] bool has_payload() const noexcept { return is_nan() && fraction() != kPlainNan; }

  Bits bits;
};

/// An integer, or the shortest decimal that reads back as the same finite float.
template <class T>
XLAWIRE_INLINE void put_decimal(ChunkWriter& out, T value) {
  if constexpr (std::same_as<T, float>) {
    // Readers round to a double first, which takes the shortest form of one float to its
    // neighbour. The shortest form of the largest lies above it, which Python's JSON parser
    // for protobuf refuses.
    const float magnitude = std::abs(value);
    const bool is_largest = magnitude == std::numeric_limits<float>::max();
    if (is_largest || magnitude == 7.038531e-26F) [[unlikely]] {
      if (value < 0) out.put('-');
      return out.put(is_largest ? "3.4028234e+38" : "7.0385307e-26");
    }
  }
  out.put_with(kMaxNumberSize,
               [value](char* at) { return std::to_chars(at, at + kMaxNumberSize, value).ptr; });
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
