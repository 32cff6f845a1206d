// Prints any message as JSON. A function that returns false has recorded why.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include "xlawire/base/result.hpp"
#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/text/errors.hpp"
#include "xlawire/text/numbers.hpp"
#include "xlawire/text/quoting.hpp"
#include "xlawire/text/sink.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct JsonOptions {
  /// The spaces for each level, with one value to a line. With 0, all is on one line.
  unsigned indent = 0;
  /// Leaves unknown fields out instead of failing.
  bool drop_unknown_fields = false;
  /// Writes any NaN as `"NaN"`, instead of failing on one that arithmetic would not make.
  bool drop_nan_payloads = false;
};

namespace detail {

class JsonPrinter {
 public:
  JsonPrinter(TextSink sink, const JsonOptions& options) noexcept : options_(options), out_(sink) {}

  bool put_message(MessageRef message) {
    if (!options_.drop_unknown_fields && !message.unknown_fields().empty()) {
      return fail(JsonErrorCode::kUnknownFields);
    }
    std::size_t count = 0;
    open('{');
    const bool ok = for_each_written_field(message.schema(), message.data(),
                                           [&](const FieldSchema& field, const Values& values) {
                                             return put_member(field, values, count++);
                                           });
    close('}', count);
    return ok;
  }

  bool put_part(const FieldRef& part) {
    const FieldSchema& field = part.field;
    const Values values = values_of(part);
    const bool is_element = part.index != FieldRef::kAll && field.is_repeated() && !field.is_map();
    if (values.count == 0 && (is_element || !field.is_repeated())) {
      out_.put("null");
      return true;
    }
    if (!is_element) return put_field(field, values) || blame(field);
    return put_value(field, values[0]) || blame(part.index) || blame(field);
  }

  Result<void, JsonError> finish(const Schema& root, bool ok) {
    if (ok && (out_.flush() || fail(JsonErrorCode::kStopped))) return {};
    error_.path.insert(0, root.name);
    return error_;
  }

 private:
  XLAWIRE_COLD bool fail(JsonErrorCode code) {
    error_.code = code;
    return false;
  }

  // The path grows at its front while a failure returns through the levels.
  XLAWIRE_COLD bool blame(const FieldSchema& field) {
    error_.path = concatenate({".", field.name, error_.path});
    return false;
  }
  XLAWIRE_COLD bool blame(std::size_t index) {
    error_.path = concatenate({"[", std::to_string(index), "]", error_.path});
    return false;
  }

  XLAWIRE_INLINE void break_line() {
    if (options_.indent == 0) return;
    out_.put('\n');
    out_.put_spaces(indent_);
  }
  XLAWIRE_INLINE void open(char bracket) {
    out_.put(bracket);
    indent_ += options_.indent;
  }
  XLAWIRE_INLINE void start_item(std::size_t index) {
    if (index != 0) out_.put(',');
    break_line();
  }
  XLAWIRE_INLINE void end_key() {
    out_.put(':');
    if (options_.indent != 0) out_.put(' ');
  }
  XLAWIRE_INLINE void close(char bracket, std::size_t count) {
    indent_ -= options_.indent;
    if (count != 0) break_line();
    out_.put(bracket);
  }

  XLAWIRE_NOINLINE bool put_member(const FieldSchema& field, const Values& values,
                                   std::size_t index) {
    start_item(index);
    out_.put('"');
    out_.put_name(field.json_name);
    out_.put('"');
    end_key();
    return put_field(field, values) || blame(field);
  }

  XLAWIRE_INLINE bool put_field(const FieldSchema& field, const Values& values) {
    if (!field.is_repeated()) return put_value(field, values[0]);
    open(field.is_map() ? '{' : '[');
    for (std::size_t i = 0; i != values.count; ++i) {
      if (out_.stopped()) return fail(JsonErrorCode::kStopped);
      start_item(i);
      const bool ok = field.is_map() ? put_entry(*field.child, message_at(field.entry, values[i]))
                                     : put_value(field, values[i]);
      if (!ok) return blame(i);
    }
    close(field.is_map() ? '}' : ']', values.count);
    return true;
  }

  XLAWIRE_NOINLINE bool put_entry(const Schema& schema, const Byte* entry) {
    const FieldSchema& key = schema.fields[0];
    const FieldSchema& value = schema.fields[1];
    // Every key is a string; strings and 64-bit integers bring their own quotes.
    const bool needs_quotes = is_number(key.type()) && width_of(key.type()) < 8;
    if (needs_quotes) out_.put('"');
    if (!put_value(key, entry + key.entry.offset)) return blame(key);
    if (needs_quotes) out_.put('"');
    end_key();
    return put_value(value, entry + value.entry.offset) || blame(value);
  }

  bool put_value(const FieldSchema& field, const Byte* value) {
    if (field.child != nullptr) return put_message({*field.child, message_at(field.entry, value)});
    if (field.type() == FieldType::kBytes) {
      put_base64(out_, text_at(value));
      return true;
    }
    if (field.type() == FieldType::kString) return put_string(text_at(value));
    if (const std::string_view name = enum_name_at(field, value); !name.empty()) {
      out_.put('"');
      out_.put(name);
      out_.put('"');
      return true;
    }
    return with_number_type(field.type(), [&]<class T>(T /*zero*/) {
      if constexpr (std::same_as<T, bool>) {
        load<bool>(value) ? out_.put("true") : out_.put("false");
      } else if constexpr (std::floating_point<T>) {
        return put_float(load<FloatBits<T>>(value));
      } else {
        // Many readers hold a number in a double, which cannot hold 64 bits.
        if (sizeof(T) == 8) out_.put('"');
        put_decimal(out_, load<T>(value));
        if (sizeof(T) == 8) out_.put('"');
      }
      return true;
    });
  }

  bool put_string(ByteSpan text) {
    if (!is_utf8(text)) return fail(JsonErrorCode::kInvalidUtf8);
    put_json_string(out_, text);
    return true;
  }

  template <class T>
  bool put_float(FloatBits<T> number) {
    if (number.bits == FloatBits<T>::kSign) {
      out_.put("-0.0");  // Many readers take `-0` for an integer, and so lose the sign.
    } else if (number.is_finite()) {
      put_decimal(out_, number);
    } else if (!number.is_nan()) {
      out_.put(number.is_negative() ? "\"-Infinity\"" : "\"Infinity\"");
    } else if (!number.has_payload() || options_.drop_nan_payloads) {
      out_.put("\"NaN\"");
    } else {
      return fail(JsonErrorCode::kNanPayload);
    }
    return true;
  }

  JsonOptions options_;
  std::size_t indent_ = 0;
  JsonError error_;
  ChunkWriter out_;
};

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
