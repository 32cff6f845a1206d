// Turns JSON into an encoding, which the decoder then stores. It checks all that the decoder would
// but for memory, so that each error has a line, a column and a path.
//
// Throughout, `depth` is the number of levels still allowed below the message at hand.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "xlawire/base/narrow_float.hpp"
#include "xlawire/base/result.hpp"
#include "xlawire/reflect/schema.hpp"
#include "xlawire/text/given_fields.hpp"
#include "xlawire/text/json_scanner.hpp"
#include "xlawire/text/wire_builder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Takes the standard and the URL-safe alphabet, with or without padding.
inline bool put_from_base64(std::string_view text, WireBuilder& out) {
  static constexpr Byte kNoDigit = 0xff;
  static constexpr auto kValues = [] {
    std::array<Byte, 256> values{};
    values.fill(kNoDigit);
    for (Byte value = 0; const char digit : kBase64Digits)
      values[static_cast<Byte>(digit)] = value++;
    values['-'] = values['+'];
    values['_'] = values['/'];
    return values;
  }();
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const char digit : text) {
    const Byte value = kValues[static_cast<Byte>(digit)];
    if (value == kNoDigit) return false;
    bits = bits << 6 | value;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    out.put_byte(bits >> count);
  }
  return text.size() % 4 != 1;
}

class JsonParser {
 public:
  explicit JsonParser(std::string_view text, std::vector<std::string>* skipped = nullptr) noexcept
      : in_(text), skipped_(skipped) {}

  /// A parser serves one call, of this or of `locate`.
  Result<std::string, TextError> parse(const Schema& schema, std::uint32_t depth) {
    if (in_.start() && read_message(schema, depth) &&
        (in_.rest().empty() || in_.expected("the end of the text"))) {
      return out_.take();
    }
    return error_in(schema);
  }

  /// Gives a line and a column to an `error` that the decoder found in the result of `parse`.
  XLAWIRE_COLD TextError locate(const Schema& schema, std::uint32_t depth, const Error& error) {
    stop_at_ = error.offset;
    (void)parse(schema, depth);
    in_.fail(TextErrorCode::kMemory, in_.position(), {describe(error.code)});
    return error_in(schema);
  }

 private:
  [[nodiscard]] XLAWIRE_COLD TextError error_in(const Schema& root) const {
    TextError error = in_.error();
    error.path = root.short_name() + path_;
    return error;
  }

  // The path grows at its front while a failure returns through the levels.
  XLAWIRE_COLD bool blame(const FieldSchema& field) {
    path_ = concatenate({".", field.name, path_});
    return false;
  }
  XLAWIRE_COLD bool blame(std::size_t index) {
    path_ = concatenate({"[", std::to_string(index), "]", path_});
    return false;
  }

  XLAWIRE_COLD bool fail_too_deep() {
    return in_.fail(TextErrorCode::kTooDeep, in_.position(), {describe(ErrorCode::kTooDeep)});
  }

  /// A name from the text, fit for a message.
  XLAWIRE_COLD static std::string shown(std::string_view name) {
    constexpr std::size_t kLongest = 100;
    std::string text(name.substr(0, kLongest));
    std::ranges::replace_if(text, [](char c) { return !is_printable(static_cast<Byte>(c)); }, '?');
    return text;
  }

  /// Calls `read_one(index)` on each item of an object or an array.
  template <char Open, char Close>
  XLAWIRE_INLINE bool read_items(const auto& read_one) {
    if (!in_.accept(Open)) return in_.expected(Open == '{' ? "an object" : "an array");
    if (in_.accept(Close)) return true;
    std::size_t index = 0;
    do {
      if (out_.size() >= stop_at_ || !read_one(index++)) return false;
    } while (in_.accept(','));
    return in_.accept(Close) || in_.expected(Open == '{' ? "',' or '}'" : "',' or ']'");
  }

  bool read_colon() { return in_.accept(':') || in_.expected("':'"); }

  bool read_message(const Schema& schema, std::uint32_t depth) {
    const std::size_t given = given_.open(schema);
    const bool ok = read_items<'{', '}'>([&](std::size_t /*index*/) XLAWIRE_INLINE_LAMBDA {
      const char* token = in_.position();
      std::string_view name;
      if (!in_.string(name) || !read_colon()) return false;
      const FieldSchema* field = find_by_json_name(schema, name);
      if (field == nullptr) return read_unknown(schema, name, token, depth);
      if (in_.accept("null")) return true;
      if (!given_.mark(given, *field)) {
        return in_.fail(TextErrorCode::kDuplicate, token, {given_twice(schema, *field)});
      }
      return read_field(*field, depth) || blame(*field);
    });
    given_.close(given);
    return ok;
  }

  XLAWIRE_INLINE bool read_field(const FieldSchema& field, std::uint32_t depth) {
    if (!field.is_repeated()) return read_value(field, depth);
    if (field.is_map()) return read_map(field, depth);
    const bool is_packed = is_number(field.type());
    const std::size_t start = is_packed ? out_.open(field.number()) : 0;
    if (!read_items<'[', ']'>([&](std::size_t i) { return read_value(field, depth) || blame(i); }))
      return false;
    if (is_packed) out_.close(start);
    return true;
  }

  XLAWIRE_NOINLINE bool read_map(const FieldSchema& field, std::uint32_t depth) {
    const FieldSchema& key = field.child->fields[0];
    std::unordered_set<std::string> keys;
    return read_items<'{', '}'>([&](std::size_t index) {
      if (depth == 0) return fail_too_deep();
      const char* token = in_.position();
      if (in_.peek() != '"') return in_.expected("a key in quotes");
      const std::size_t start = out_.open(field.number());
      if (!(key.type() == FieldType::kBool ? read_bool_key(key) : read_value(key, 0)))
        return blame(index);
      const ByteSpan encoded = out_.since(start);
      if (!keys.emplace(encoded.begin(), encoded.end()).second) {
        return in_.fail(TextErrorCode::kDuplicate, token, {"this key is given twice"});
      }
      if (!read_colon() || !read_value(field.child->fields[1], depth - 1)) return blame(index);
      out_.close(start);
      return true;
    });
  }

  bool read_bool_key(const FieldSchema& key) {
    const char* token = in_.position();
    std::string_view word;
    if (!in_.string(word)) return false;
    if (word != "true" && word != "false") return in_.expected(R"("true" or "false")", token);
    put_number(key, word == "true" ? 1 : 0);
    return true;
  }

  bool read_value(const FieldSchema& field, std::uint32_t depth) {
    if (is_number(field.type())) return read_number(field);
    const char* token = in_.position();
    const std::size_t start = out_.open(field.number());
    std::string_view text;
    if (field.child != nullptr) {
      if (depth == 0) return fail_too_deep();
      if (!read_message(*field.child, depth - 1)) return false;
    } else if (!in_.string(text)) {
      return false;
    } else if (field.type() == FieldType::kBytes) {
      if (!put_from_base64(text, out_))
        return in_.fail(TextErrorCode::kSyntax, token, {"this string is not base64"});
    } else {
      if (!is_utf8(byte_span(text))) {
        return in_.fail(TextErrorCode::kEncoding, token,
                        {"invalid UTF-8, or half of a surrogate pair"});
      }
      out_.put_bytes(text.data(), text.size());
    }
    out_.close(start);
    return true;
  }

  XLAWIRE_INLINE void put_number(const FieldSchema& field, std::uint64_t bits) {
    out_.put_value(field.is_repeated() ? 0 : field.number(), field.type(), bits);
  }

  /// Any number but a `bool` may also stand in quotes.
  bool read_number(const FieldSchema& field) {
    const char* token = in_.position();
    if (field.type() == FieldType::kBool) {
      const bool is_true = in_.accept("true");
      if (!is_true && !in_.accept("false")) return in_.expected("true or false");
      put_number(field, is_true ? 1 : 0);
      return true;
    }
    const bool is_quoted = in_.peek() == '"';
    std::string_view text = in_.rest();
    if (is_quoted && !in_.string(text)) return false;
    const std::optional<JsonNumber> number = JsonNumber::at(text);
    if (!number || (is_quoted && number->end() != text.data() + text.size())) {
      return is_quoted ? read_name(field, text, token) : in_.expected("a number");
    }
    if (!is_quoted) in_.move_to(number->end());
    const std::optional<std::uint64_t> bits =
        with_number_type(field.type(), [&]<class T>(T /*zero*/) { return bits_of<T>(*number); });
    if (!bits) {
      return in_.fail(TextErrorCode::kOutOfRange, token,
                      {number->is_negative ? "-" : "", shown(number->magnitude),
                       " is out of range, or not a whole number"});
    }
    put_number(field, *bits);
    return true;
  }

  /// An integer's sign extends to all 64 bits. Empty if `T` lacks the number.
  template <class T>
  XLAWIRE_INLINE static std::optional<std::uint64_t> bits_of(const JsonNumber& number) {
    if constexpr (std::floating_point<T>) {
      const FloatBits<T> value =
          convert_float<T>(FloatBits<double>::of(parse_decimal(number.magnitude)));
      if (!value.is_finite()) return {};
      return value.bits | (number.is_negative ? FloatBits<T>::kSign : 0);
    } else {
      constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<T>::max());
      constexpr std::uint64_t kMostBelowZero = std::is_signed_v<T> ? kMost + 1 : 0;
      const std::optional<std::uint64_t> value = number.integer();
      if (!value || *value > (number.is_negative ? kMostBelowZero : kMost)) return {};
      return number.is_negative ? 0 - *value : *value;
    }
  }

  /// The name of an enum's value, or of a float that is not finite.
  bool read_name(const FieldSchema& field, std::string_view name, const char* token) {
    if (field.type() == FieldType::kFloat) return read_not_finite<float>(field, name, token);
    if (field.type() == FieldType::kDouble) return read_not_finite<double>(field, name, token);
    if (field.enum_values.empty()) return in_.expected("an integer", token);
    const auto found = std::ranges::find(field.enum_values, name, &EnumValue::name);
    if (found != field.enum_values.end()) {
      put_number(field, static_cast<std::uint64_t>(found->number));
    } else if (skipped_ != nullptr) {
      skipped_->push_back(concatenate({field.name, ": ", shown(name)}));
    } else {
      return in_.fail(TextErrorCode::kUnknownName, token,
                      {"'", field.name, "' has no value '", shown(name), "'"});
    }
    return true;
  }

  template <std::floating_point T>
  XLAWIRE_COLD bool read_not_finite(const FieldSchema& field, std::string_view name,
                                    const char* token) {
    using Bits = FloatBits<T>;
    if (name != "NaN" && name != "Infinity" && name != "-Infinity") {
      return in_.expected(R"(a number, "NaN", "Infinity" or "-Infinity")", token);
    }
    put_number(field, Bits::kInfinity | (name == "NaN" ? Bits::kPlainNan : 0) |
                          (name[0] == '-' ? Bits::kSign : 0));
    return true;
  }

  XLAWIRE_COLD bool read_unknown(const Schema& schema, std::string_view name, const char* token,
                                 std::uint32_t depth) {
    if (skipped_ == nullptr) {
      return in_.fail(TextErrorCode::kUnknownName, token,
                      {schema.name, " has no field '", shown(name), "'"});
    }
    skipped_->push_back(concatenate({schema.name, ".", shown(name)}));
    return skip_value(depth);
  }

  bool skip_value(std::uint32_t depth) {
    std::string_view text;
    if (in_.peek() == '"') return in_.string(text);
    if (in_.peek() == '{' || in_.peek() == '[') {
      if (depth == 0) return fail_too_deep();
      if (in_.peek() == '[')
        return read_items<'[', ']'>([&](std::size_t /*index*/) { return skip_value(depth - 1); });
      return read_items<'{', '}'>([&](std::size_t /*index*/) {
        return in_.string(text) && read_colon() && skip_value(depth - 1);
      });
    }
    const std::optional<JsonNumber> number = JsonNumber::at(in_.rest());
    if (number) in_.move_to(number->end());
    return number || in_.accept("true") || in_.accept("false") || in_.accept("null") ||
           in_.expected("a value");
  }

  JsonScanner in_;
  WireBuilder out_;
  /// If not null, unknown names go here instead of being errors.
  std::vector<std::string>* skipped_;
  GivenFields given_;
  std::string path_;
  std::size_t stop_at_ = kSizeMax;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
