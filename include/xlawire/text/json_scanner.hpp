// The tokens of JSON, by the letter of RFC 8259.
//
// Between calls the cursor stands at the start of a token. A function that fails records why and
// returns false.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "xlawire/text/scanner.hpp"
#include "xlawire/text/string_literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A number as JSON spells it, in its parts.
struct JsonNumber {
  bool is_negative = false;
  /// All but the sign.
  std::string_view magnitude{};
  std::string_view whole{};
  std::string_view fraction{};
  std::int64_t exponent = 0;

  /// The number that `text` starts with.
  XLAWIRE_INLINE static std::optional<JsonNumber> at(std::string_view text) noexcept {
    const char* p = text.data();
    const char* const end = p + text.size();
    const auto accept = [&](char c) {
      const bool is_next = p != end && *p == c;
      p += is_next ? 1 : 0;
      return is_next;
    };
    const auto digits = [&] {
      const char* first = p;
      while (p != end && is_digit(*p)) ++p;
      return std::string_view(first, p);
    };
    JsonNumber number{.is_negative = accept('-'), .whole = digits()};
    if (number.whole.empty() || (number.whole.size() > 1 && number.whole[0] == '0')) return {};
    if (accept('.')) {
      number.fraction = digits();
      if (number.fraction.empty()) return {};
    }
    if (accept('e') || accept('E')) {
      constexpr std::int64_t kHuge = std::int64_t{1} << 56;
      const bool is_small = !accept('+') && accept('-');
      const std::string_view power = digits();
      if (power.empty()) return {};
      for (const char c : power)
        number.exponent = std::min(number.exponent * 10 + (c - '0'), kHuge);
      if (is_small) number.exponent = -number.exponent;
    }
    number.magnitude = {number.whole.data(), p};
    return number;
  }

  [[nodiscard]] const char* end() const noexcept { return magnitude.data() + magnitude.size(); }

  /// The magnitude, if it is a whole number of 64 bits. A double would round `9007199254740993.0`.
  [[nodiscard]] XLAWIRE_INLINE std::optional<std::uint64_t> integer() const noexcept {
    std::uint64_t value = 0;
    std::int64_t places = std::ssize(whole) + exponent;
    const auto append = [&](int digit) {
      return !__builtin_mul_overflow(value, 10U, &value) &&
             !__builtin_add_overflow(value, digit, &value);
    };
    for (const std::string_view part : {whole, fraction}) {
      for (const char c : part) {
        if (places-- > 0 ? !append(c - '0') : c != '0') return {};
      }
    }
    for (; places > 0 && value != 0; --places) {
      if (!append(0)) return {};
    }
    return value;
  }
};

class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) noexcept
      : errors_(text), p_(text.data()), end_(p_ + text.size()) {}

  /// Call first. Skips a byte-order mark.
  bool start() {
    if (!errors_.start()) return false;
    move_to(p_ + (rest().starts_with("\xef\xbb\xbf") ? 3 : 0));
    return true;
  }

  [[nodiscard]] const char* position() const noexcept { return p_; }
  [[nodiscard]] std::string_view rest() const noexcept { return {p_, end_}; }
  /// Zero at the end.
  [[nodiscard]] XLAWIRE_INLINE char peek() const noexcept { return p_ != end_ ? *p_ : '\0'; }

  /// Goes to the first token at or after `p`.
  XLAWIRE_INLINE void move_to(const char* p) noexcept {
    while (p != end_ && *p <= ' ' && (*p == ' ' || *p == '\n' || *p == '\r' || *p == '\t')) ++p;
    p_ = p;
  }
  XLAWIRE_INLINE bool accept(char symbol) noexcept {
    if (peek() != symbol) return false;
    move_to(p_ + 1);
    return true;
  }
  XLAWIRE_INLINE bool accept(std::string_view word) noexcept {
    if (peek() != word[0] || !rest().starts_with(word)) return false;
    move_to(p_ + word.size());
    return true;
  }

  /// The result is valid until the next string is read. It may not be UTF-8.
  XLAWIRE_INLINE bool string(std::string_view& text) {
    if (peek() != '"') return expected("a string");
    const char* p = end_of_plain(p_ + 1);
    if (p == end_ || *p != '"') return unescape(text);
    text = {p_ + 1, p};
    move_to(p + 1);
    return true;
  }

  [[nodiscard]] const TextError& error() const noexcept { return errors_.error(); }

  XLAWIRE_COLD bool fail(TextErrorCode code, const char* where,
                         std::initializer_list<std::string_view> reason) {
    return errors_.fail(code, where, reason);
  }

  /// Fails on the token at `where`, or at the cursor.
  XLAWIRE_COLD bool expected(std::string_view wanted, const char* where = nullptr) {
    if (where == nullptr) where = p_;
    const std::string found = where != end_ && *where == '\''
                                  ? "a single quote"
                                  : Scanner({where, end_}).describe_token();
    return fail(TextErrorCode::kSyntax, where, {"expected ", wanted, ", found ", found});
  }

 private:
  struct Scratch {
    std::string text;
    void put_byte(std::uint32_t byte) { text += static_cast<char>(byte); }
  };

  XLAWIRE_INLINE const char* end_of_plain(const char* p) const noexcept {
    while (p != end_ && *p != '"' && *p != '\\' && static_cast<Byte>(*p) >= ' ') ++p;
    return p;
  }

  XLAWIRE_NOINLINE bool unescape(std::string_view& text) {
    constexpr std::string_view kNamed = "bfnrt\"\\/";
    scratch_.text.clear();
    for (const char* p = p_ + 1;;) {
      const char* plain = std::exchange(p, end_of_plain(p));
      scratch_.text.append(plain, p);
      if (p == end_) return fail(TextErrorCode::kSyntax, p_, {"this string is not closed"});
      if (*p == '"') {
        text = scratch_.text;
        move_to(p + 1);
        return true;
      }
      if (*p != '\\') {
        return fail(TextErrorCode::kSyntax, p,
                    {"a line break or other control code in a string must be escaped"});
      }
      const char letter = errors_.at(++p);
      if (const std::size_t named = kNamed.find(letter); named != std::string_view::npos) {
        scratch_.text += "\b\f\n\r\t\"\\/"[named];
        ++p;
      } else if (letter != 'u') {
        return fail(TextErrorCode::kSyntax, p - 1, {"invalid escape; a backslash is written \\\\"});
      } else if (!read_unicode_escape(errors_, p, scratch_)) {
        return false;
      }
    }
  }

  /// Serves only to read `\u` and to place errors.
  Scanner errors_;
  const char* p_;
  const char* end_;
  Scratch scratch_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
