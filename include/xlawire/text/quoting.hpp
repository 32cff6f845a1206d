// Escapes and quotes. All that is written here is safe on a terminal, whatever the string holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "xlawire/text/numbers.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

constexpr bool is_printable(Byte c) noexcept { return c >= 0x20 && c < 0x7f; }

/// Needs a valid UTF-8 character of `size` bytes.
inline std::uint32_t code_point_at(const Byte* p, std::size_t size) noexcept {
  std::uint32_t code = size == 1 ? *p : *p & (0x7fU >> size);
  for (std::size_t i = 1; i != size; ++i) code = (code << 6) | (p[i] & 0x3fU);
  return code;
}

/// As in `\u001b`.
inline constexpr std::size_t kLongestEscape = 6;

/// Writes `text` in quotes, a slice at a time. `convert(p, stop, at)` spells the bytes from `p` to
/// `stop` at `at`, and returns the end of its output. It moves `p` to `stop`, or past it to finish
/// a character, and writes at most `kLongestEscape` bytes for each that it reads.
template <class Convert>
XLAWIRE_INLINE void put_quoted(ChunkWriter& out, ByteSpan text, Convert convert, char quote = '"') {
  constexpr std::size_t kSlice = 3 * 256;  // Whole groups of base64.
  out.put(quote);
  const Byte* end = text.data() + text.size();
  for (const Byte* p = text.data(); p != end && !out.stopped();) {
    const std::size_t size = std::min(distance(p, end), kSlice);
    out.put_with(kLongestEscape * (size + 1), [&](char* at) { return convert(p, p + size, at); });
  }
  out.put(quote);
}

struct CEscape {
  std::array<char, 4> spelling;
  std::uint32_t size;
};

inline constexpr auto kCEscapes = [] {
  constexpr std::string_view kNamed = "\n\r\t\"'\\";
  std::array<CEscape, 256> escapes{};
  for (unsigned byte = 0; byte != escapes.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    const auto octal = [byte](unsigned shift) { return "01234567"[(byte >> shift) & 7]; };
    if (const std::size_t named = kNamed.find(c); named != std::string_view::npos) {
      escapes[byte] = {{'\\', "nrt\"'\\"[named]}, 2};
    } else if (is_printable(static_cast<Byte>(byte))) {
      escapes[byte] = {{c}, 1};
    } else {
      escapes[byte] = {{'\\', octal(6), octal(3), octal(0)}, 4};
    }
  }
  return escapes;
}();

/// Whether any of eight bytes has an escape in `kCEscapes`.
constexpr bool needs_c_escape(std::uint64_t bytes) noexcept {
  constexpr std::uint64_t kOnes = kTopBits >> 7;
  // Each term sets the top bit of some byte if an ASCII byte is below a bound, or equal to `c`.
  const auto equals = [bytes](Byte c) { return (bytes ^ (kOnes * c)) - kOnes; };
  return ((bytes | (bytes - kOnes * ' ') | equals(0x7f) | equals('"') | equals('\'') |
           equals('\\')) &
          kTopBits) != 0;
}

/// Any bytes, with the escapes that libprotobuf's text format uses.
inline void put_c_string(ChunkWriter& out, ByteSpan text, char quote = '"') {
  const auto escape = [](const Byte*& p, const Byte* stop, char* at) {
    constexpr std::size_t kWord = sizeof(std::uint64_t);
    for (; distance(p, stop) >= kWord && !needs_c_escape(load<std::uint64_t>(p)); p += kWord) {
      std::memcpy(std::exchange(at, at + kWord), p, kWord);
    }
    for (const Byte c : ByteSpan(std::exchange(p, stop), stop)) {
      std::memcpy(at, kCEscapes[c].spelling.data(), 4);
      at += kCEscapes[c].size;
    }
    return at;
  };
  put_quoted(out, text, escape, quote);
}

inline char* write_json_escape(char* at, std::uint32_t code) noexcept {
  constexpr std::string_view kNamed = "\b\f\n\r\t\"\\";
  if (code > 0xffff) {  // JSON spells these as UTF-16 does, with two surrogates.
    at = write_json_escape(at, 0xd800 + ((code - 0x10000) >> 10));
    code = 0xdc00 + (code & 0x3ff);
  }
  *at++ = '\\';
  const std::size_t named = code < 0x80 ? kNamed.find(static_cast<char>(code)) : kNamed.size();
  if (named < kNamed.size()) {
    *at = "bfnrt\"\\"[named];
    return at + 1;
  }
  *at++ = 'u';
  return write_hex(at, code, 4);
}

/// Needs valid UTF-8. Like libprotobuf it escapes `<` and `>`, so that it cannot end an HTML
/// script.
inline void put_json_string(ChunkWriter& out, ByteSpan text) {
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (Byte c = ' '; is_printable(c); ++c)
      plain[c] = c != '"' && c != '\\' && c != '<' && c != '>';
    return plain;
  }();
  const Byte* end = text.data() + text.size();
  put_quoted(out, text, [end](const Byte*& next, const Byte* stop, char* at) {
    const Byte* p = next;
    while (p < stop) {
      if (kIsPlain[*p]) [[likely]] {
        *at++ = static_cast<char>(*p++);
      } else {
        const std::size_t size = utf8_character_size(p, end);
        at = write_json_escape(at, code_point_at(p, size));
        p += size;
      }
    }
    next = p;
    return at;
  });
}

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The standard alphabet, with padding.
inline void put_base64(ChunkWriter& out, ByteSpan bytes) {
  put_quoted(out, bytes, [](const Byte*& next, const Byte* stop, char* at) {
    const auto write_group = [&at](const Byte* group) {
      constexpr std::string_view kDigits = kBase64Digits;
      const unsigned bits = unsigned{group[0]} << 16 | unsigned{group[1]} << 8 | group[2];
      store(at, std::array{kDigits[bits >> 18], kDigits[(bits >> 12) & 63],
                           kDigits[(bits >> 6) & 63], kDigits[bits & 63]});
      at += 4;
    };
    const Byte* p = std::exchange(next, stop);
    for (; stop - p >= 3; p += 3) write_group(p);
    if (p != stop) {
      const bool has_two = stop - p == 2;
      write_group(std::array<Byte, 3>{p[0], has_two ? p[1] : Byte{0}, 0}.data());
      at[-1] = '=';
      if (!has_two) at[-2] = '=';
    }
    return at;
  });
}

inline bool steers_terminal(std::uint32_t code) noexcept {
  const auto within = [code](std::uint32_t first, std::uint32_t last) {
    return code >= first && code <= last;
  };
  // After the control codes: line separators, and the marks of right-to-left text.
  return code < 0x20 || within(0x7f, 0x9f) || code == 0x61c || within(0x200e, 0x200f) ||
         within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

inline void append_escaped(std::string& out, ByteSpan text, bool as_json) {
  constexpr std::uint32_t kReplacementCharacter = 0xfffd;
  while (!text.empty()) {
    const std::size_t size = utf8_character_size(text.data(), text.data() + text.size());
    const std::uint32_t code = size == 0 ? kReplacementCharacter : code_point_at(text.data(), size);
    std::array<char, 2 * kLongestEscape> escape{'\\', 'x'};
    if (size != 0 && !steers_terminal(code) && !(as_json && (code == '"' || code == '\\'))) {
      out.append(reinterpret_cast<const char*>(text.data()), size);
    } else if (as_json || size > 1) {
      out.append(escape.data(), write_json_escape(escape.data(), code));
    } else {
      out.append(escape.data(), write_hex(&escape[2], text[0], 2));
    }
    text = text.subspan(std::max<std::size_t>(size, 1));
  }
}

}  // namespace detail

/// `text` for people to read: control codes, marks that reorder a line and invalid UTF-8 are
/// escaped, and all other characters stay.
inline std::string printable(std::string_view text) {
  std::string out;
  detail::append_escaped(out, detail::byte_span(text), false);
  return out;
}

/// The same as a JSON string, with its quotes. Invalid UTF-8 becomes U+FFFD.
inline std::string printable_json(std::string_view text) {
  std::string out(1, '"');
  detail::append_escaped(out, detail::byte_span(text), true);
  return out + '"';
}

}  // namespace xlawire::inline XLAWIRE_ABI
