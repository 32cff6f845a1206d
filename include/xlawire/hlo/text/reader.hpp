// The reading half of the vocabulary in which syntax.hpp describes HLO text.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "xlawire/hlo/text/cursor.hpp"
#include "xlawire/hlo/text/writer.hpp"
#include "xlawire/text/string_literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// A float as the text gives it.
struct ReadFloat {
  FloatBits<double> value{};
  /// Of a NaN, the bits in `nan(0x1234)`; 0 if there are none.
  std::uint64_t payload = 0;
};

/// See `Writer` for what each call stands for.
class Reader : public Cursor {
 public:
  static constexpr bool kReads = true;
  using Cursor::Cursor;

  XLAWIRE_INLINE bool symbols(std::string_view text) {
    return std::ranges::all_of(text, [&](char c) { return is_space(c) || expect(c); });
  }
  bool keyword(std::string_view wanted) {
    return accept_word(wanted) || expected(concatenate({"'", wanted, "'"}));
  }

  /// Leaves the cursor just after the digits, as in `2x3`.
  template <std::integral T>
  XLAWIRE_INLINE bool digits(const char*& p, T& number) {
    const auto read = std::from_chars(p, rest().data() + rest().size(), number);
    if (read.ec != std::errc()) return bad_integer(p, read.ec);
    p = read.ptr;
    return true;
  }

  template <std::integral T>
  bool value(T& number) {
    const char* p = position();
    if (!digits(p, number)) return false;
    if (at(p) == '.') return expected("an integer");
    move_to(p);
    return true;
  }
  bool value(bool& truth) {
    truth = accept_word("true");
    return truth || accept_word("false") || expected("true or false");
  }
  template <std::floating_point T>
  bool value(T& number) {
    const char* start = position();
    ReadFloat read;
    if (!real(read)) return false;
    const FloatBits<T> rounded = convert_float<T>(read.value);
    store(&number, rounded);
    return rounded.is_finite() || !read.value.is_finite() || out_of_range(start);
  }
  template <bool IsUtf8>
  bool value(BasicString<IsUtf8>& text) {
    return quoted(text);
  }
  /// A template, since shapes.hpp comes later.
  bool value(std::same_as<ShapeProto> auto& shape) { return read_shape(*this, shape); }

  bool real(ReadFloat& read) {
    using Double = FloatBits<double>;
    const char* start = position();
    const char* const first = peek() == '-' ? start + 1 : start;
    const char* p = first;
    read = {};
    if (const std::string_view special =
            std::string_view(p, rest().data() + rest().size()).substr(0, 3);
        special == "inf" || special == "nan") {
      read.value.bits = Double::kInfinity | (special == "nan" ? Double::kPlainNan : 0);
      p += special.size();
      if (special == "nan" && at(p) == '(' && !nan_payload(p, read.payload)) return false;
    } else {
      if (!skip_decimal(p)) return expected("a number");
      read.value = Double::of(parse_decimal({first, p}));
      if (!read.value.is_finite()) return out_of_range(start);
    }
    if (is_in_word(at(p))) return expected("a number");
    if (first != start) read.value.bits |= Double::kSign;
    move_to(p);
    return true;
  }

  XLAWIRE_COLD bool out_of_range(const char* start) {
    return fail(TextErrorCode::kOutOfRange, start, {"this number is out of range"});
  }

  /// In either kind of quotes. The result is valid until the next string is read.
  bool string(std::string_view& text) {
    if (!is_quote(peek())) return expected("a quoted string");
    const std::string_view from = rest().substr(1);
    text = from.substr(0, from.find(peek()));
    if (text.size() == from.size() || text.find('\\') != text.npos ||
        text.find('\r') != text.npos) {
      return unescape(text);
    }
    move_to(text.data() + text.size() + 1);
    return true;
  }
  template <bool IsUtf8>
  bool quoted(BasicString<IsUtf8>& text, char /*quote*/ = '"') {
    const char* start = position();
    std::string_view content;
    return string(content) && assign(text, content, start);
  }

  bool bare(String& text) { return is_quote(peek()) ? quoted(text) : take(text, word(), "a word"); }
  bool key(String& text) {
    const std::string_view all = rest();
    return is_quote(peek())
               ? quoted(text)
               : take(text, {all.begin(), std::ranges::find_if_not(all, is_in_key)}, "a name");
  }

  template <bool IsUtf8>
  bool json_or_string(BasicString<IsUtf8>& text) {
    if (peek() != '{') return quoted(text);
    const std::string_view json = rest().substr(0, json_object_size(rest()));
    if (json.empty()) return fail(position(), {"this JSON object is not closed"});
    skip(json);
    if (json.find('\r') == json.npos) return assign(text, json, json.data());
    scratch_.text.clear();
    for (const char& c : json) {
      if (!is_carriage_return_of_line_end(&c)) scratch_.text += c;
    }
    return assign(text, scratch_.text, json.data());
  }

  /// Takes the name in either case.
  template <NamedEnum E>
  bool named(E& choice, Letters letters, std::string_view prefix = {}) {
    for (const auto& [candidate, name] : kNamedValues<E>) {
      if (!std::ranges::equal(word(), std::string_view(name).substr(prefix.size()), {}, to_lower,
                              to_lower))
        continue;
      choice = candidate;
      skip(word());
      return true;
    }
    std::string example(kNamedValues<E>.back().name + prefix.size());
    for (char& c : example) c = letters == Letters::kLower && c != '_' ? to_lower(c) : c;
    return expected("a name such as " + example);
  }

  /// Without `close`, the list has at least one item.
  template <class T>
  bool list(std::string_view open, std::string_view separator, std::string_view close,
            Repeated<T>& items, const auto& each) {
    items.clear();
    return sequence(open, separator[0], close,
                    [&] { return charge(sizeof(T)) && each(items.emplace_back()); });
  }
  bool sequence(std::string_view open, char separator, std::string_view close,
                const std::invocable auto& item) {
    if (!symbols(open)) return false;
    // XLA lets some lists end with their separator.
    while (close.empty() || !accept(close.back())) {
      if (!item()) return false;
      if (accept(separator)) continue;
      if (close.empty() || accept(close.back())) return true;
      return expected(concatenate({"'", {&separator, 1}, "' or '", {&close.back(), 1}, "'"}));
    }
    return true;
  }

  /// The name before an `=`, which it passes too.
  bool attribute_name(std::string_view& found) {
    found = word();
    if (found.empty()) return expected("the name of an attribute");
    skip(found);
    return expect('=');
  }

  bool given_twice(std::string_view attribute) {
    return fail(TextErrorCode::kDuplicate, attribute.data(), {"'", attribute, "' is given twice"});
  }

  /// The fields may come in any order, with or without commas.
  bool record(std::string_view /*separator*/, const auto& fields) {
    if (!expect('{')) return false;
    for (std::uint32_t seen = 0; !accept('}'); accept(',')) {
      if (!one_of(fields, seen)) return false;
    }
    return true;
  }

  /// Reads `name=value` for one of the fields of a record. `seen` has a bit for each.
  bool one_of(const auto& fields, std::uint32_t& seen) {
    std::string_view found;
    if (!attribute_name(found)) return false;
    std::uint32_t bit = 1;
    bool is_known = false;
    bool is_read = false;
    fields([&](std::string_view name, bool /*is_shown*/, const auto& syntax) XLAWIRE_INLINE_LAMBDA {
      if (name == found) {
        is_known = true;
        is_read = (seen & bit) == 0 ? syntax() : given_twice(found);
        seen |= bit;
      }
      bit <<= 1;
    });
    return is_known ? is_read : skip_unknown(open_attribute, found);
  }

  /// The attribute whose value is being read, for messages.
  std::string_view open_attribute = "this";

 private:
  struct Scratch {
    std::string text;
    void put_byte(std::uint32_t byte) { text += static_cast<char>(byte); }
  };

  XLAWIRE_COLD bool bad_integer(const char* p, std::errc error) {
    if (error == std::errc::result_out_of_range || (at(p) == '-' && is_digit(at(p + 1))))
      return out_of_range(p);
    move_to(p);
    return expected("an integer");
  }

  bool skip_decimal(const char*& p) const noexcept {
    const auto skip_digits = [&] {
      const char* first = p;
      while (is_digit(at(p))) ++p;
      return p != first;
    };
    bool has_digits = skip_digits();
    if (at(p) == '.') {
      ++p;
      has_digits = skip_digits() || has_digits;
    }
    if (!has_digits || to_lower(at(p)) != 'e') return has_digits;
    ++p;
    if (at(p) == '-' || at(p) == '+') ++p;
    return skip_digits();
  }

  bool nan_payload(const char*& p, std::uint64_t& payload) {
    constexpr std::string_view kOpening = "(0x";
    const std::string_view from(p, rest().data() + rest().size());
    const char* end =
        from.starts_with(kOpening)
            ? std::from_chars(p + kOpening.size(), from.data() + from.size(), payload, 16).ptr
            : p;
    if (payload == 0 || at(end) != ')') return fail(p, {"expected a NaN's payload, such as (0x1)"});
    p = end + 1;
    return true;
  }

  /// A string or JSON may span lines, and must be the same in a file with CRLF.
  [[nodiscard]] bool is_carriage_return_of_line_end(const char* p) const noexcept {
    return *p == '\r' && at(p + 1) == '\n';
  }

  XLAWIRE_NOINLINE bool unescape(std::string_view& text) {
    const char* end = rest().data() + rest().size();
    const char quote = peek();
    const char* p = position() + 1;
    scratch_.text.clear();
    while (p != end && *p != quote) {
      if (*p == '\\') {
        if (!read_escape(errors_, p, scratch_)) return false;
      } else {
        if (!is_carriage_return_of_line_end(p)) scratch_.text += *p;
        ++p;
      }
    }
    if (p == end) return fail(position(), {"this string is not closed"});
    text = scratch_.text;
    move_to(p + 1);
    return true;
  }

  template <bool IsUtf8>
  bool assign(BasicString<IsUtf8>& text, std::string_view content, const char* start) {
    if (IsUtf8 && !is_utf8(byte_span(content)))
      return fail(TextErrorCode::kEncoding, start, {"this string must be UTF-8"});
    text = content;
    return true;
  }

  bool take(String& text, std::string_view found, std::string_view wanted) {
    if (found.empty()) return expected(wanted);
    text = found;
    skip(found);
    return true;
  }

  Scratch scratch_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
