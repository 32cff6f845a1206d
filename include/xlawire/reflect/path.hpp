// Field paths such as `computations[-1].instructions[*].name`, and what their names stand for.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "xlawire/reflect/error.hpp"
#include "xlawire/reflect/schema.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// `[*]`.
struct AllElements {
  friend bool operator==(AllElements, AllElements) = default;
};

/// What stands in brackets: nothing, `*`, or an index or key. A number is a `std::uint64_t` only if
/// it is too large for a `std::int64_t`.
using Subscript =
    std::variant<std::monostate, AllElements, std::int64_t, std::uint64_t, bool, std::string>;

struct PathStep {
  std::string name{};
  Subscript subscript{};

  friend bool operator==(const PathStep&, const PathStep&) = default;
};

namespace detail {

/// Nothing unless all of `text` is a decimal number that a `T` can hold.
template <class T>
std::optional<T> parse_integer(std::string_view text) noexcept {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

ReflectError index_error(const FieldSchema& field, auto index, std::size_t count) {
  return reflect_error(ReflectErrorCode::kNotFound,
                       {field.name, "[", std::to_string(index), "] is out of range: there ",
                        count == 1 ? "is " : "are ", std::to_string(count)});
}

class PathParser {
 public:
  explicit PathParser(std::string_view path) noexcept : path_(path), rest_(path) {}

  ReflectResult<std::vector<PathStep>> parse() {
    std::vector<PathStep> steps;
    while (!rest_.empty()) {
      if (!steps.empty() && !skip('.')) return expected("'.'");
      PathStep& step = steps.emplace_back();
      step.name = rest_.substr(0, rest_.find_first_not_of(kNameCharacters));
      if (step.name.empty()) return expected("a field's name");
      rest_.remove_prefix(step.name.size());
      if (!skip('[')) continue;
      const bool is_quoted = rest_.starts_with('"') || rest_.starts_with('\'');
      if (is_quoted && !read_quoted(step.subscript)) return expected("the closing quote");
      if (!is_quoted && !read_word(step.subscript))
        return expected("an index, '*' or a quoted key");
      if (!skip(']')) return expected("']'");
    }
    return steps;
  }

 private:
  static constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

  bool skip(char c) noexcept {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool read_word(Subscript& subscript) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("]."));
    if (word == "*") {
      subscript = AllElements();
    } else if (word == "true" || word == "false") {
      subscript = word == "true";
    } else if (const auto number = parse_integer<std::int64_t>(word)) {
      subscript = *number;
    } else if (const auto large = parse_integer<std::uint64_t>(word)) {
      subscript = *large;
    } else {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  /// A backslash escapes only the quote and itself, and is otherwise an ordinary character.
  bool read_quoted(Subscript& subscript) {
    const char quote = rest_.front();
    rest_.remove_prefix(1);
    std::string& key = subscript.emplace<std::string>();
    while (!skip(quote)) {
      if (rest_.empty()) return false;
      const char next = rest_.front();
      rest_.remove_prefix(1);
      if (next == '\\' && skip(quote)) {
        key += quote;
        continue;
      }
      if (next == '\\') skip('\\');
      key += next;
    }
    return true;
  }

  [[nodiscard]] ReflectError expected(std::string_view what) const {
    return reflect_error(ReflectErrorCode::kBadPath,
                         {"'", path_, "' is not a path such as computations[0].name: expected ",
                          what, " at column ", std::to_string(path_.size() - rest_.size() + 1)});
  }

  std::string_view path_;
  std::string_view rest_;
};

}  // namespace detail

/// Checks only the form. An empty path has no steps.
inline ReflectResult<std::vector<PathStep>> parse_path(std::string_view path) {
  return detail::PathParser(path).parse();
}

/// The field with this name, JSON name or decimal number. The error lists the type's fields, or the
/// similar ones if it has many.
inline ReflectResult<const FieldSchema*> resolve_field(const Schema& type, std::string_view name) {
  if (const FieldSchema* field = type.find(name)) return field;
  if (const FieldSchema* field = detail::find_by_json_name(type, name)) return field;
  const std::optional<std::uint32_t> number = detail::parse_integer<std::uint32_t>(name);
  if (const FieldSchema* field = number ? type.find(*number) : nullptr) return field;
  return detail::reflect_error(ReflectErrorCode::kUnknownName,
                               {type.short_name(), " has no field '", name, "'",
                                detail::names_to_suggest(type.fields, name)});
}

/// The position among `count` elements of `field` that `index` stands for; -1 is the last.
inline ReflectResult<std::size_t> resolve_index(const FieldSchema& field, std::int64_t index,
                                                std::size_t count) {
  const std::int64_t position = index < 0 ? index + static_cast<std::int64_t>(count) : index;
  if (position >= 0 && std::cmp_less(position, count)) return static_cast<std::size_t>(position);
  return detail::index_error(field, index, count);
}

}  // namespace xlawire::inline XLAWIRE_ABI
