// A position in text: white space, comments, words and punctuation, and errors by line and column.
//
// Between calls the cursor stands at the start of a token. A function that fails records why and
// returns false.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "xlawire/text/errors.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) noexcept { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_quote(char c) noexcept { return c == '"' || c == '\''; }

/// Sets the bit that makes an ASCII letter lower case. No other character becomes a letter by that.
constexpr char to_lower(char c) noexcept { return static_cast<char>(c | 0x20); }

inline bool is_in_word(char c) noexcept {
  static constexpr auto kInWord = [] {
    std::array<bool, 256> in_word{};
    for (char known = '0'; known <= 'z'; ++known) {
      const bool is_letter = to_lower(known) >= 'a' && to_lower(known) <= 'z';
      in_word[static_cast<Byte>(known)] = is_letter || is_digit(known) || known == '_';
    }
    return in_word;
  }();
  return kInWord[static_cast<Byte>(c)];
}

/// Since release 30, libprotobuf's `DebugString` starts its text with a link, picked at random:
/// `goo.gle/debugstr`, `goo.gle/debugproto` and others. Returns that link; empty if there is none.
inline std::string_view debug_marker(std::string_view text) noexcept {
  constexpr std::string_view kSite = "goo.gle/";
  if (!text.starts_with(kSite)) return {};
  std::size_t size = kSite.size();
  while (size != text.size() && is_in_word(text[size])) ++size;
  return {text.data(), size};
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) noexcept
      : text_(text), p_(text.data()), end_(p_ + text.size()) {}

  /// Call first. Skips a UTF-8 byte-order mark and a `debug_marker`.
  bool start() {
    const bool has_one_zero = text_.size() >= 2 && (text_[0] == 0) != (text_[1] == 0);
    if (has_one_zero || text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
      return fail(TextErrorCode::kEncoding, p_, {"the text is UTF-16; save it as UTF-8"});
    }
    move_to(first());
    skip(debug_marker({p_, end_}));
    return true;
  }

  [[nodiscard]] const char* position() const noexcept { return p_; }
  [[nodiscard]] const char* end() const noexcept { return end_; }
  [[nodiscard]] bool at_end() const noexcept { return p_ == end_; }

  /// Zero at the end.
  [[nodiscard]] XLAWIRE_INLINE char at(const char* p) const noexcept {
    return p != end_ ? *p : '\0';
  }
  [[nodiscard]] XLAWIRE_INLINE char peek() const noexcept { return at(p_); }

  /// The letters, digits and underscores at the cursor.
  [[nodiscard]] XLAWIRE_INLINE std::string_view word() const noexcept {
    const char* p = p_;
    while (is_in_word(at(p))) ++p;
    return {p_, p};
  }

  /// Goes to the first token at or after `p`.
  XLAWIRE_INLINE void move_to(const char* p) noexcept {
    if (p != end_ && *p == ' ') ++p;
    p_ = at(p) > '#' ? p : skip_blank(p);
  }
  XLAWIRE_INLINE void skip(std::string_view token) noexcept { move_to(p_ + token.size()); }

  XLAWIRE_INLINE bool accept(char symbol) noexcept {
    if (peek() != symbol) return false;
    move_to(p_ + 1);
    return true;
  }

  /// The rest of the line from `p`, with no white space around it, if that is a comment.
  [[nodiscard]] std::string_view comment_after(const char* p) const noexcept {
    while (at(p) == ' ' || at(p) == '\t') ++p;
    return at(p) == '#' ? comment_at(p) : std::string_view();
  }

  [[nodiscard]] const TextError& error() const noexcept { return error_; }

  [[nodiscard]] std::size_t line_of(const char* where) const noexcept {
    return 1 + static_cast<std::size_t>(std::count(text_.data(), where, '\n'));
  }

  XLAWIRE_COLD bool fail(TextErrorCode code, const char* where,
                         std::initializer_list<std::string_view> reason) {
    std::size_t column = 1;
    for (const char* p = where; p > first() && p[-1] != '\n'; --p) {
      if ((p[-1] & 0xc0) != 0x80) ++column;
    }
    error_ = {code, line_of(where), column, static_cast<std::size_t>(where - text_.data()),
              concatenate(reason)};
    return false;
  }

  /// Fails on the token at the cursor.
  XLAWIRE_COLD bool expected(std::string_view wanted) {
    if (peek() == '#') {
      return fail(TextErrorCode::kSyntax, p_,
                  {"a lone carriage return in this comment may or may not end it; end lines with "
                   "LF or CRLF"});
    }
    return fail(TextErrorCode::kSyntax, p_, {"expected ", wanted, ", found ", describe_token()});
  }

  /// The token at the cursor, fit for a message.
  [[nodiscard]] XLAWIRE_COLD std::string describe_token() const {
    constexpr std::ptrdiff_t kLongest = 100;
    if (at_end()) return "the end of the text";
    if (is_quote(*p_)) return "a string";
    const auto* bytes = reinterpret_cast<const Byte*>(p_);
    if (!is_printable(*bytes)) {
      const std::size_t size = utf8_character_size(bytes, reinterpret_cast<const Byte*>(end_));
      const std::uint32_t code = size > 1 ? code_point_at(bytes, size) : *bytes;
      std::string digits(size > 3 ? 6 : size > 1 ? 4 : 2, '0');
      write_hex(digits.data(), code, digits.size());
      return concatenate({size > 1 ? "the character U+" : "the byte 0x", digits});
    }
    const char* p = p_;
    while (p - p_ < kLongest && (is_in_word(at(p)) || at(p) == '.')) ++p;
    return concatenate({"'", {p_, std::max(p, p_ + 1)}, p - p_ == kLongest ? "...'" : "'"});
  }

 private:
  [[nodiscard]] const char* first() const noexcept {
    return text_.data() + (text_.starts_with("\xef\xbb\xbf") ? 3 : 0);
  }

  [[nodiscard]] std::string_view comment_at(const char* start) const noexcept {
    const char* p = start;
    while (at(p) != '\n' && at(p) != '\0') ++p;
    while (is_space(p[-1])) --p;
    return {start, p};
  }

  /// Stops at a comment with a carriage return inside, since that may hide whole lines.
  XLAWIRE_NOINLINE const char* skip_blank(const char* p) const noexcept {
    while (p != end_) {
      if (is_space(*p)) {
        ++p;
        // Indentation goes eight spaces at a time.
        for (int spaces = 8; spaces == 8 && end_ - p >= 8; p += spaces) {
          spaces = std::countr_zero(load_little<std::uint64_t>(p) ^ 0x2020202020202020) / 8;
        }
      } else if (*p == '#' && comment_at(p).find('\r') == std::string_view::npos) {
        p += comment_at(p).size();
      } else {
        break;
      }
    }
    return p;
  }

  std::string_view text_;
  const char* p_;
  const char* end_;
  TextError error_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
