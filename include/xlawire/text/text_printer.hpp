// Prints any message in text format, laid out as libprotobuf does.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/text/marks.hpp"
#include "xlawire/text/numbers.hpp"
#include "xlawire/text/quoting.hpp"
#include "xlawire/text/sink.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Whether `bytes` are fields, none a group, that parsing their text would give back exactly.
inline bool reads_as_message(ByteSpan bytes) noexcept {
  const Byte* end = bytes.data() + bytes.size();
  for (const Byte* p = bytes.data(); p != end;) {
    Token field;
    field.start = p;
    if (failed(read_field(p, end, field, 0))) return false;
    field.end = p;
    if (!is_in_shortest_form(field)) return false;
  }
  return !bytes.empty();
}

class TextPrinter {
 public:
  explicit TextPrinter(ChunkWriter& out) noexcept : out_(out) {}

  void put_message(MessageRef message) {
    for_each_written_field(message.schema(), message.data(),
                           [this](const FieldSchema& field, const Values& values) {
                             put_field(field, values);
                             return true;
                           });
    if (const ByteSpan unknown = message.unknown_fields(); !unknown.empty()) {
      put_unknown(unknown, kMaxGuessedDepth);
    }
  }

  XLAWIRE_NOINLINE void put_field(const FieldSchema& field, const Values& values) {
    for (std::size_t i = 0; i != values.count && !out_.stopped(); ++i) {
      out_.put_spaces(indent_);
      out_.put_name(field.name);
      if (field.child != nullptr) {
        out_.put(" {\n");
        indent_ += kIndent;
        put_message({*field.child, message_at(field.entry, values[i])});
        close_block();
      } else {
        out_.put(": ");
        put_scalar(field, values[i]);
        out_.put('\n');
      }
    }
  }

 private:
  static constexpr std::size_t kIndent = 2;

  XLAWIRE_INLINE void close_block() {
    indent_ -= kIndent;
    out_.put_spaces(indent_);
    out_.put("}\n");
  }

  XLAWIRE_INLINE void put_scalar(const FieldSchema& field, const Byte* value) {
    if (is_text(field.type())) return put_c_string(out_, text_at(value));
    if (const std::string_view name = enum_name_at(field, value); !name.empty()) {
      return out_.put(name);
    }
    with_number_type(field.type(), [&]<class T>(T /*zero*/) {
      if constexpr (std::same_as<T, bool>) {
        load<bool>(value) ? out_.put("true") : out_.put("false");
      } else if constexpr (std::floating_point<T>) {
        const auto number = load<FloatBits<T>>(value);
        number.is_finite() ? put_decimal(out_, number) : put_not_finite(number);
      } else {
        put_decimal(out_, load<T>(value));
      }
    });
  }

  template <class T>
  XLAWIRE_NOINLINE void put_not_finite(FloatBits<T> number) {
    if (number.is_negative()) out_.put('-');
    out_.put(number.is_nan() ? "nan" : "inf");
    if (!number.has_payload()) return;
    put_mark(kPayloadMark);
    put_hex(out_, number.fraction(), sizeof(T) == 4 ? 6 : 13);
  }

  void put_mark(std::string_view mark) {
    out_.put("  ");
    out_.put(mark);
  }

  void open_unknown_block(std::string_view mark) {
    out_.put(" {");
    put_mark(mark);
    out_.put('\n');
    indent_ += kIndent;
  }

  /// Needs well-formed fields, which is all that `UnknownFields` can hold.
  XLAWIRE_NOINLINE void put_unknown(ByteSpan fields, std::uint32_t guesses) {
    const Byte* p = fields.data();
    const Byte* end = p + fields.size();
    for (WireField field; !out_.stopped() && !failed(read_token(p, end, field));) {
      const WireType type = wire_type_of(field.tag);
      if (type == WireType::kEndGroup) {
        close_block();
        continue;
      }
      out_.put_spaces(indent_);
      put_decimal(out_, number_of(field.tag));
      const ByteSpan payload(type == WireType::kLengthDelimited ? p - field.value : p, p);
      if (type == WireType::kStartGroup) {
        open_unknown_block(kGroupMark);
      } else if (guesses != 0 && reads_as_message(payload)) {
        open_unknown_block(kMessageMark);
        put_unknown(payload, guesses - 1);
        close_block();
      } else {
        out_.put(": ");
        if (type == WireType::kLengthDelimited) {
          put_c_string(out_, payload);
        } else if (type == WireType::kVarint) {
          put_decimal(out_, field.value);
        } else {
          put_hex(out_, field.value, type == WireType::kFixed32 ? 8 : 16);
        }
        out_.put('\n');
      }
    }
  }

  ChunkWriter& out_;
  std::size_t indent_ = 0;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
