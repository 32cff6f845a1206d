// The writing half of the vocabulary in which syntax.hpp describes HLO text.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "xlawire/hlo/graph/names.hpp"
#include "xlawire/hlo/infer/shapes.hpp"
#include "xlawire/hlo/text/floats.hpp"
#include "xlawire/hlo/text/options.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// The length of the `{...}` that a text starts with, by XLA's rule for JSON; 0 if there is none.
inline std::size_t json_object_size(std::string_view text) noexcept {
  if (!text.starts_with('{')) return 0;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1U : 0U;
    } else if (text[i] == '{') {
      ++depth;
    } else if (text[i] == '}' && --depth == 0) {
      return i + 1;
    }
  }
  return 0;
}

/// What may stand unquoted before the `=` of a frontend attribute.
inline bool is_in_key(char c) noexcept {
  return c > ' ' && is_printable(static_cast<Byte>(c)) &&
         std::string_view("\"'=,{}").find(c) == std::string_view::npos;
}

enum class Letters : std::uint8_t { kUpper, kLower };

/// Each call that has a twin in `Reader` returns true, as that one does when it succeeds.
class Writer : public ChunkWriter {
 public:
  static constexpr bool kReads = false;

  Writer(TextSink sink, const PrintOptions& print_options) noexcept
      : ChunkWriter(sink), options(print_options) {}

  PrintOptions options;
  /// Departs from XLA's spelling where that would not read back the same.
  bool is_exact = false;
  /// The first thing that the text does not carry.
  std::optional<Problem> loss;

  XLAWIRE_COLD void lose(Words words) {
    if (!loss) loss = problem(words);
  }

  XLAWIRE_INLINE void put_integer(std::int64_t number) {
    constexpr std::int64_t kTen = 10;
    if (number >= 0 && number < kTen) return put(static_cast<char>('0' + number));
    put_long_integer(number);
  }

  /// Punctuation. The spaces in it are optional when reading.
  XLAWIRE_INLINE bool symbols(std::string_view text) {
    put(text);
    return true;
  }
  bool keyword(std::string_view text) { return symbols(text); }

  bool value(std::signed_integral auto number) {
    put_integer(number);
    return true;
  }
  bool value(bool truth) { return symbols(truth ? "true" : "false"); }
  template <std::floating_point T>
  bool value(const T& number) {
    constexpr int kDigitsOfXla = 6;
    put_float(*this, FloatBits<T>::of(number), kDigitsOfXla,
              is_exact ? std::numeric_limits<T>::max_digits10 : 0);
    return true;
  }
  template <bool IsUtf8>
  bool value(const BasicString<IsUtf8>& text) {
    return quoted(text);
  }
  bool value(const ShapeProto& shape) {
    if (is_exact) check_spelling(shape);
    put_shape(*this, shape, ShowLayout::kYes);
    return true;
  }

  XLAWIRE_NOINLINE bool quoted(std::string_view text, char quote = '"') {
    put_c_string(*this, byte_span(text), quote);
    return true;
  }

  /// A string that XLA writes without quotes.
  bool bare(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_in_name) ? symbols(text) : quoted(text);
  }
  bool key(std::string_view text) {
    const bool is_plain = !text.empty() && text[0] != '/' && std::ranges::all_of(text, is_in_key);
    return is_plain ? symbols(text) : quoted(text);
  }

  /// JSON stands as it is, unless it has something that would steer a terminal.
  bool json_or_string(std::string_view text) {
    std::string_view json = text;
    while (!is_exact && !json.empty() && is_space(json.front())) json.remove_prefix(1);
    while (!is_exact && !json.empty() && is_space(json.back())) json.remove_suffix(1);
    return !json.empty() && json_object_size(json) == json.size() && is_harmless(text)
               ? symbols(text)
               : quoted(text);
  }

  /// By the name in the schema, less `prefix`.
  template <NamedEnum E>
  bool named(E choice, Letters letters, std::string_view prefix = {}) {
    const std::string_view name = enum_name(choice);
    if (name.empty()) {
      lose({"HLO text has no name for the value ", static_cast<std::int32_t>(choice),
            " of an attribute"});
      return value(static_cast<std::int32_t>(choice));
    }
    for (const char c : name.substr(prefix.size()))
      put(letters == Letters::kLower && c != '_' ? to_lower(c) : c);
    return true;
  }

  template <class T>
  bool list(std::string_view open, std::string_view separator, std::string_view close,
            const Repeated<T>& items, const auto& each) {
    put(open);
    for (const T& item : items) {
      if (&item != items.data()) put(separator);
      each(item);
    }
    return symbols(close);
  }

  /// As in `{a=1 b=2}`. `fields(field)` calls `field(name, is_shown, syntax)` for each.
  bool record(std::string_view separator, const auto& fields) {
    put('{');
    bool is_first = true;
    fields([&](std::string_view name, bool is_shown, const auto& syntax) XLAWIRE_INLINE_LAMBDA {
      if (!is_shown) return;
      if (!std::exchange(is_first, false)) put(separator);
      put(name);
      put('=');
      syntax();
    });
    return symbols("}");
  }

  /// As XLA would name it after loading.
  void put_legal_name(std::string_view name) {
    is_legal_name(name) ? put(name) : put(legal_name(name));
  }

 private:
  XLAWIRE_NOINLINE void check_spelling(const ShapeProto& shape) {
    const LayoutProto& layout = *shape.layout;
    if (layout.format == Format::kSparse || !layout.dim_level_types.empty()) {
      lose({"HLO text has no place for a sparse layout"});
    }
    const bool has_members = is_tuple(shape) || shape.element_type == PrimitiveType::kBuffer;
    const bool is_spelled = is_array(shape)
                                ? array_flaw(shape) == nullptr && rank_of(shape) <= kMaxRank
                                : is_tuple(shape) || !flaw_of(shape);
    if (!is_spelled) lose({"HLO text cannot spell the shape ", shape});
    for (std::size_t i = 0; has_members && i != shape.tuple_shapes.size(); ++i)
      check_spelling(shape.tuple_shapes[i]);
    if (layout.physical_shape) check_spelling(*layout.physical_shape);
  }

  XLAWIRE_NOINLINE void put_long_integer(std::int64_t number) { put_decimal(*this, number); }

  static bool is_harmless(std::string_view text) {
    const ByteSpan bytes = byte_span(text);
    for (const Byte* p = bytes.data(); p != bytes.data() + bytes.size();) {
      const bool is_plain = is_printable(*p) || *p == '\n' || *p == '\t';
      const std::size_t size = is_plain ? 1 : utf8_character_size(p, bytes.data() + bytes.size());
      if (!is_plain && (size == 0 || steers_terminal(code_point_at(p, size)))) return false;
      p += size;
    }
    return true;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
