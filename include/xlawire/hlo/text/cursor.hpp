// A cursor in HLO text: blanks, comments, words, limits, and errors that show their line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

#include "xlawire/hlo/graph/names.hpp"
#include "xlawire/hlo/text/options.hpp"
#include "xlawire/text/scanner.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Between calls it stands at the start of a token. A call that fails records why, and returns
/// false.
class Cursor {
 public:
  Cursor(std::string_view text, const ParseOptions& parse_options)
      : options(parse_options),
        memory_left(
            saturating_add(options.limits.max_memory,
                           saturating_multiply(options.limits.max_memory_per_byte, text.size()))),
        errors_(text),
        text_(text),
        p_(text.data()),
        end_(p_ + text.size()) {}

  ParseOptions options;
  std::size_t memory_left;
  /// Starts with the levels of messages that lie above a shape.
  std::uint32_t depth = 6;

  /// Call first. Skips a byte-order mark.
  bool start() {
    if (!errors_.start()) return false;
    move_to(p_ + (text_.starts_with("\xef\xbb\xbf") ? 3 : 0));
    return true;
  }
  bool finish() { return at_end() || expected("the end of the text"); }

  [[nodiscard]] const char* position() const noexcept { return p_; }
  [[nodiscard]] std::string_view rest() const noexcept { return {p_, end_}; }
  [[nodiscard]] bool at_end() const noexcept { return p_ == end_; }
  /// Zero at the end.
  [[nodiscard]] XLAWIRE_INLINE char at(const char* p) const noexcept {
    return p != end_ ? *p : '\0';
  }
  [[nodiscard]] XLAWIRE_INLINE char peek() const noexcept { return at(p_); }

  /// The first token at or after `p`.
  [[nodiscard]] XLAWIRE_INLINE const char* token_from(const char* p) const noexcept {
    if (at(p) == ' ') ++p;
    return at(p) > ' ' && *p != '/' ? p : skip_blanks(p);
  }
  XLAWIRE_INLINE void move_to(const char* p) noexcept { p_ = token_from(p); }
  XLAWIRE_INLINE void skip(std::string_view token) noexcept {
    move_to(token.data() + token.size());
  }

  /// The characters of a name at `p`.
  [[nodiscard]] XLAWIRE_INLINE std::string_view word_at(const char* start) const noexcept {
    const char* p = start;
    while (is_in_name(at(p))) ++p;
    return {start, p};
  }
  [[nodiscard]] XLAWIRE_INLINE std::string_view word() const noexcept { return word_at(p_); }
  /// The first character of the token after this one.
  [[nodiscard]] char after(std::string_view token) const noexcept {
    return at(token_from(token.data() + token.size()));
  }

  XLAWIRE_INLINE bool accept(char symbol) noexcept {
    if (peek() != symbol) return false;
    move_to(p_ + 1);
    return true;
  }
  XLAWIRE_INLINE bool expect(char symbol) { return accept(symbol) || expected_symbol(symbol); }
  XLAWIRE_INLINE bool accept_word(std::string_view wanted) noexcept {
    if (!rest().starts_with(wanted) || is_in_name(at(p_ + wanted.size()))) return false;
    move_to(p_ + wanted.size());
    return true;
  }

  /// With or without its `%`.
  bool name(std::string_view& found, std::string_view wanted) {
    found = word_at(peek() == '%' ? p_ + 1 : p_);
    if (found.empty() || !starts_name(found[0])) return expected(wanted);
    skip(found);
    return true;
  }

  /// Counts memory against the limit before it is taken.
  XLAWIRE_INLINE bool charge(std::size_t bytes) {
    if (bytes > memory_left)
      return fail(TextErrorCode::kMemory, p_,
                  {"the module needs more memory than the limit allows"});
    memory_left -= bytes;
    return true;
  }
  bool allows_depth(std::size_t more) {
    return depth + more <= options.limits.max_depth ||
           fail(TextErrorCode::kTooDeep, p_, {"this nests deeper than the limit allows"});
  }
  bool nested(const std::invocable auto& parse, std::uint32_t levels = 1) {
    if (!allows_depth(levels)) return false;
    depth += levels;
    const bool is_parsed = parse();
    depth -= levels;
    return is_parsed;
  }

  XLAWIRE_COLD bool fail(TextErrorCode code, const char* where, Words words) {
    return errors_.fail(code, where, {sentence(words)});
  }
  bool fail(const char* where, Words words) { return fail(TextErrorCode::kSyntax, where, words); }

  /// Fails on the token at the cursor.
  XLAWIRE_COLD bool expected(std::string_view wanted) {
    const std::string_view next = word_at(peek() == '%' ? p_ + 1 : p_);
    std::string found = Scanner(rest()).describe_token();
    if (!next.empty())
      found = sentence({"'", std::string_view(p_, next.data() + next.size()), "'"});
    if (rest().starts_with("/*")) found = "a comment that is not closed";
    return fail(p_, {"expected ", wanted, ", found ", found});
  }

  /// A value runs to a comma, a blank or a closing bracket outside of its own brackets and quotes.
  bool skip_value() {
    const char* p = p_;
    for (std::size_t open = 0; p != end_; ++p) {
      const bool closes = *p == '}' || *p == ')' || *p == ']';
      if (open == 0 && (closes || *p == ',' || is_space(*p))) break;
      if (is_quote(*p)) {
        const char quote = *p;
        for (++p; p != end_ && *p != quote; ++p) p += *p == '\\' && p + 1 != end_ ? 1 : 0;
        if (p == end_) break;
      }
      open += *p == '{' || *p == '(' || *p == '[' ? 1U : 0U;
      open -= closes ? 1U : 0U;
    }
    if (p == p_) return expected("a value");
    move_to(p);
    return true;
  }

  [[nodiscard]] std::size_t skipped_count() const noexcept {
    return options.skipped != nullptr ? options.skipped->names.size() : 0;
  }

  /// The text up to and with the next `last`, if that is near. Else empty.
  [[nodiscard]] std::string_view up_to(char last) const noexcept {
    constexpr std::size_t kNear = 2048;
    return rest().substr(0, rest().substr(0, kNear).find(last) + 1);
  }

  /// Fails, or else notes the attribute and passes over its value.
  XLAWIRE_COLD bool skip_unknown(std::string_view owner, std::string_view attribute) {
    SkippedAttributes* skipped = options.skipped;
    if (skipped == nullptr || skipped->names.empty()) {
      fail(TextErrorCode::kUnknownName, attribute.data(),
           {owner, " has no attribute '", attribute, "'"});
      if (skipped == nullptr) return false;
      skipped->first = error();
    }
    skipped->names.push_back(sentence({owner, ".", attribute}));
    return charge(sizeof(std::string) + skipped->names.back().size()) && skip_value();
  }

  [[nodiscard]] XLAWIRE_COLD ParseError error() const {
    constexpr std::size_t kAround = 60;
    const std::size_t offset = errors_.error().offset;
    std::string_view before = text_.substr(0, offset);
    before.remove_prefix(before.rfind('\n') + 1);
    std::string_view behind = text_.substr(offset, text_.find_first_of("\r\n", offset) - offset);
    const auto shown = [](std::string_view part) {
      std::string text(part);
      std::ranges::replace(text, '\t', ' ');
      return printable(text);
    };
    const std::string left = before.size() > kAround
                                 ? "..." + shown(before.substr(before.size() - kAround))
                                 : shown(before);
    const auto width = std::ranges::count_if(left, [](char c) { return (c & 0xc0) != 0x80; });
    return {errors_.error(), concatenate({left, shown(behind.substr(0, kAround)),
                                          behind.size() > kAround ? "...\n" : "\n",
                                          std::string(static_cast<std::size_t>(width), ' '), "^"})};
  }

 protected:
  /// Serves only to read escapes and to place errors.
  Scanner errors_;

 private:
  XLAWIRE_COLD bool expected_symbol(char symbol) {
    return expected(concatenate({"'", {&symbol, 1}, "'"}));
  }

  XLAWIRE_NOINLINE const char* skip_blanks(const char* p) const noexcept {
    for (;;) {
      while (is_space(at(p))) ++p;
      if (at(p) != '/') return p;
      const std::string_view from(p, end_);
      if (from.starts_with("//")) {
        p += std::min(from.size(), from.find_first_of("\r\n"));
      } else if (const std::size_t close = from.starts_with("/*") ? from.find("*/", 2) : from.npos;
                 close != from.npos) {
        p += close + 2;
      } else {
        return p;
      }
    }
  }

  std::string_view text_;
  const char* p_;
  const char* end_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
