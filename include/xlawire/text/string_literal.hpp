// Reads the quoted strings of text format.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlawire/text/scanner.hpp"
#include "xlawire/text/wire_builder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Reads up to `most` digits at `p`, and returns how many there were.
template <int Base>
XLAWIRE_INLINE std::ptrdiff_t read_digits(const char*& p, const char* end, std::ptrdiff_t most,
                                          std::uint32_t& value) noexcept {
  const char* start = p;
  p = std::from_chars(p, p + std::min(most, end - p), value, Base).ptr;
  return p - start;
}

template <class Out>
concept ByteOutput = requires(Out& out) { out.put_byte(0U); };

void put_utf8(ByteOutput auto& out, std::uint32_t code) {
  if (code < 0x80) return out.put_byte(code);
  unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out.put_byte((0xff80U >> more) | (code >> (6 * more)));
  while (more-- != 0) out.put_byte(0x80 | ((code >> (6 * more)) & 0x3f));
}

/// Reads `\u` or `\U` with its digits; `p` stands after the backslash. Joins a surrogate pair.
XLAWIRE_NOINLINE bool read_unicode_escape(Scanner& in, const char*& p, ByteOutput auto& out) {
  const char* start = p - 1;
  const std::ptrdiff_t digits = *p++ == 'u' ? 4 : 8;
  std::uint32_t code = 0;
  if (read_digits<16>(p, in.end(), digits, code) != digits) {
    return in.fail(TextErrorCode::kSyntax, start, {"\\u needs 4 hex digits, and \\U needs 8"});
  }
  if (code > 0x10ffff) return in.fail(TextErrorCode::kOutOfRange, start, {"no such character"});
  if (code >> 10 == 0xd800 >> 10 && std::string_view(p, in.end()).starts_with("\\u")) {
    const char* next = p + 2;
    std::uint32_t low = 0;
    if (read_digits<16>(next, in.end(), 4, low) == 4 && low >> 10 == 0xdc00 >> 10) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      p = next;
    }
  }
  put_utf8(out, code);
  return true;
}

/// `p` stands at the backslash.
XLAWIRE_INLINE bool read_escape(Scanner& in, const char*& p, ByteOutput auto& out) {
  constexpr std::string_view kNamed = "abfnrtv\\?'\"";
  const char* start = p++;
  const char letter = in.at(p);
  std::uint32_t byte = 0;
  if (read_digits<8>(p, in.end(), 3, byte) != 0) {
    if (byte > 0xff) return in.fail(TextErrorCode::kOutOfRange, start, {"an escape past \\377"});
  } else if (const std::size_t named = kNamed.find(letter); named != std::string_view::npos) {
    byte = static_cast<Byte>("\a\b\f\n\r\t\v\\?'\""[named]);
    ++p;
  } else if (to_lower(letter) == 'u') {
    return read_unicode_escape(in, p, out);
  } else if (to_lower(letter) != 'x' || read_digits<16>(++p, in.end(), 2, byte) == 0) {
    return in.fail(TextErrorCode::kSyntax, start, {"invalid escape; a backslash is written \\\\"});
  }
  out.put_byte(byte);
  return true;
}

/// Appends the bytes of one string, or of several in a row.
inline bool read_strings(Scanner& in, WireBuilder& out) {
  if (!is_quote(in.peek())) return in.expected("a quoted string");
  do {
    const char quote = in.peek();
    const char* p = in.position() + 1;
    for (;;) {
      const char* start = p;
      char c = in.at(p);
      while (c != quote && c != '\\' && c != '\n' && c != '\0') c = in.at(++p);
      if (p != start) out.put_bytes(start, static_cast<std::size_t>(p - start));
      if (c == quote) break;
      if (c == '\0' && p != in.end()) {
        return in.fail(TextErrorCode::kSyntax, p, {"a zero byte in a string is written \\0"});
      }
      if (c != '\\') {
        return in.fail(TextErrorCode::kSyntax, in.position(),
                       {"this string is not closed on its line"});
      }
      const char* next = p;  // A copy, so that `p` can stay in a register.
      if (!read_escape(in, next, out)) return false;
      p = next;
    }
    in.move_to(p + 1);
  } while (is_quote(in.peek()));
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
