// Reads the integers, bools and floats of text format.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string_view>

#include "xlawire/base/narrow_float.hpp"
#include "xlawire/text/marks.hpp"
#include "xlawire/text/numbers.hpp"
#include "xlawire/text/scanner.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Whether a number may end before `c`.
XLAWIRE_INLINE bool ends_number(char c) noexcept { return !is_in_word(c) && c != '.'; }

/// Reads a decimal, a hexadecimal after `0x`, or an octal after `0`, of at most `most`.
XLAWIRE_INLINE bool read_magnitude(Scanner& in, std::uint64_t most, std::uint64_t& value) {
  const char* p = in.position();
  const bool is_hex = in.peek() == '0' && to_lower(in.at(p + 1)) == 'x';
  const std::from_chars_result read =
      in.peek() != '0' ? std::from_chars(p, in.end(), value)
                       : std::from_chars(is_hex ? p + 2 : p, in.end(), value, is_hex ? 16 : 8);
  if (read.ec == std::errc::invalid_argument || !ends_number(in.at(read.ptr))) [[unlikely]] {
    const bool is_bad_octal = in.peek() == '0' && is_digit(in.at(read.ptr));
    return in.expected(is_bad_octal ? "octal digits after a leading zero" : "an integer");
  }
  if (read.ec != std::errc() || value > most) [[unlikely]] {
    return in.fail(TextErrorCode::kOutOfRange, p, {in.describe_token(), " is out of range"});
  }
  in.move_to(read.ptr);
  return true;
}

// Each of the following gives a number's bits, and extends the sign of an integer to all 64.

template <std::integral T>
XLAWIRE_INLINE bool read_integer(Scanner& in, std::uint64_t& bits) {
  if (std::is_unsigned_v<T> && in.peek() == '-') return in.expected("an unsigned integer");
  const bool is_negative = in.accept('-');
  constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<T>::max());
  if (!read_magnitude(in, is_negative ? kMost + 1 : kMost, bits)) return false;
  if (is_negative) bits = 0 - bits;
  return true;
}

inline bool read_bool(Scanner& in, std::uint64_t& bits) {
  if (is_digit(in.peek())) return read_magnitude(in, 1, bits);
  const std::string_view word = in.word();
  const bool is_false = word == "false" || word == "False" || word == "f";
  if (!is_false && word != "true" && word != "True" && word != "t") {
    return in.expected("true or false");
  }
  bits = is_false ? 0 : 1;
  in.skip(word);
  return true;
}

/// The decimal at the cursor, short of a suffix `f`; empty if there is none.
XLAWIRE_INLINE std::string_view peek_decimal(const Scanner& in) noexcept {
  const char* start = in.position();
  const char* p = start;
  const auto skip_digits = [&] {
    const char* first = p;
    while (is_digit(in.at(p))) ++p;
    return p - first;
  };
  const std::ptrdiff_t whole = skip_digits();
  if (whole > 1 && *start == '0') return {};  // That would be octal.
  std::ptrdiff_t fraction = 0;
  if (in.at(p) == '.') {
    ++p;
    fraction = skip_digits();
  }
  if (whole + fraction == 0) return {};
  if (to_lower(in.at(p)) == 'e') {
    ++p;
    if (in.at(p) == '-' || in.at(p) == '+') ++p;
    if (skip_digits() == 0) return {};
  }
  return {start, p};
}

/// The fraction of the NaN that ends at `end`.
template <std::floating_point T>
std::uint64_t nan_fraction(const Scanner& in, const char* end) {
  std::string_view comment = in.comment_after(end);
  if (!comment.starts_with(kPayloadMark)) return FloatBits<T>::kPlainNan;
  comment.remove_prefix(kPayloadMark.size());
  std::uint64_t fraction = 0;
  const char* last = comment.data() + comment.size();
  const bool is_mark = comment.starts_with("0x") &&
                       std::from_chars(comment.data() + 2, last, fraction, 16).ptr == last &&
                       fraction != 0 && fraction <= FloatBits<T>::kFraction;
  return is_mark ? fraction : FloatBits<T>::kPlainNan;
}

template <std::floating_point T>
XLAWIRE_NOINLINE bool read_not_finite(Scanner& in, std::uint64_t& bits) {
  const std::string_view word = in.word();
  const auto is = [word](std::string_view name) {
    return std::ranges::equal(word, name, {}, to_lower);
  };
  if (!is("inf") && !is("infinity") && !is("nan")) return in.expected("a decimal number");
  bits = FloatBits<T>::kInfinity;
  if (is("nan")) bits |= nan_fraction<T>(in, word.data() + word.size());
  in.skip(word);
  return true;
}

/// Like libprotobuf it rounds to a double first, and takes what is too large as infinity.
template <std::floating_point T>
XLAWIRE_INLINE bool read_float(Scanner& in, std::uint64_t& bits) {
  const bool is_negative = in.accept('-');
  if (const std::string_view decimal = peek_decimal(in); !decimal.empty()) {
    const char* end = decimal.data() + decimal.size();
    if (to_lower(in.at(end)) == 'f') ++end;
    if (!ends_number(in.at(end))) return in.expected("a decimal number");
    bits = convert_float<T>(FloatBits<double>::of(parse_decimal(decimal))).bits;
    in.move_to(end);
  } else if (!read_not_finite<T>(in, bits)) {
    return false;
  }
  if (is_negative) bits |= FloatBits<T>::kSign;
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
