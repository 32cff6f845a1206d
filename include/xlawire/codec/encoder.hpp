// The encoder's walk: which fields of a message are written, and as what.
//
// It hands each piece to an `Out`, which counts it or writes it. Most go from the last field to the
// first, since a length is then known by the time that it is due. An `Out` has:
//
// - `Cursor`: its position, passed along by value so that it stays in a register.
// - `kBackward`: the order in which it wants the pieces.
// - `Operation`: its tables; `Encoding<Out>`, or `PlainTables` for no hot code.
// - `number(at, tag, value)`: a varint or fixed-size field, or an empty payload.
// - `text(at, tag, data, size, is_utf8)` and `packed(at, tag, type, data, count)`.
// - `raw(at, data, size)`: unknown fields.
// - `nested(at, tag, child, body)`: a sub-message, whose fields `body(at)` writes.
// - `fail(code)`.
// - `flag<tag>(at, byte)`: a `bool`. Only for `Encoding<Out>`.
//
// Throughout, `depth` is the number of levels still allowed below the message at hand.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/table.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The sub-message that an `Out` is about to be given.
struct Child {
  const Table& table;
  const Byte* message;
  std::uint32_t depth;
  bool is_shared;  ///< Then it may come again, at the same address.
};

/// Whether unknown fields hold groups nested past `depth`.
XLAWIRE_NOINLINE inline bool nests_too_deep(Handle unknown, std::uint32_t depth) noexcept {
  if (unknown.size() / 2 <= depth) return false;
  const Byte* p = unknown.data();
  const Byte* end = p + unknown.size();
  for (WireField field; p != end;) {
    if (failed(read_field(p, end, field, depth))) return true;
  }
  return false;
}

template <class Out>
struct Encoder {
  using Cursor = typename Out::Cursor;

  /// A field as its table gives it. The hot encoder has a twin whose answers are constants.
  struct AnyField {
    const Table& table;
    const Entry& entry;

    [[nodiscard]] Label label() const noexcept { return entry.label(); }
    [[nodiscard]] FieldType type() const noexcept { return entry.type(); }
    [[nodiscard]] std::uint32_t number() const noexcept { return table.number(entry); }
    [[nodiscard]] std::size_t element_size() const noexcept { return table.element_size(entry); }
    [[nodiscard]] const Table& child() const noexcept { return table.child(entry); }
    static bool is_untouched(const Byte* /*array*/) noexcept { return false; }
    static Cursor put_child(Out& out, Cursor at, const Child& child,
                            bool /*is_untouched*/) noexcept {
      return put_message(out, at, child.table, child.message, child.depth);
    }
  };

  XLAWIRE_INLINE static Cursor put_message(Out& out, Cursor at, const Table& table,
                                           const Byte* message, std::uint32_t depth) noexcept {
    if constexpr (!std::same_as<typename Out::Operation, PlainTables>) {
      const auto hot = extra_of<typename Out::Operation>(table);
      if (hot != nullptr) return hot(out, at, message, depth, false);
    }
    return put_by_table(out, at, table, message, depth);
  }

  /// Needs a field that may be set.
  XLAWIRE_INLINE static Cursor put_entry(Out& out, Cursor at, const Table& table,
                                         const Entry& entry, const Byte* message,
                                         std::uint32_t depth) noexcept {
    // Most numbers in XLA are plain `int64`s, which need no call.
    if (!kSmallCode && entry.label() == Label::kPlain && entry.type() == FieldType::kInt64) {
      return out.number(at, make_tag(table.number(entry), WireType::kVarint),
                        load<std::uint64_t>(message + entry.offset));
    }
    return put_any(out, at, table, entry, message, depth);
  }

  XLAWIRE_NOINLINE static Cursor put_any(Out& out, Cursor at, const Table& table,
                                         const Entry& entry, const Byte* message,
                                         std::uint32_t depth) noexcept {
    return put_field(out, at, AnyField{table, entry}, message, depth);
  }

  XLAWIRE_INLINE static Cursor put_unknown(Out& out, Cursor at, const Table& table,
                                           const Byte* message, std::uint32_t depth) noexcept {
    if (!table.keeps_unknown_fields()) return at;
    const Handle unknown = handle_at(message + table.unknown_offset);
    return unknown ? put_unknown(out, at, unknown, depth) : at;
  }

  /// Needs a field that may be set.
  template <class F>
  XLAWIRE_INLINE static Cursor put_field(Out& out, Cursor at, const F& field, const Byte* message,
                                         std::uint32_t depth) noexcept {
    const Entry& entry = field.entry;
    if (field.label() == Label::kCase && message[entry.presence_offset()] != entry.present_as) {
      return at;
    }
    const Byte* values = message + entry.offset;
    if (!is_array(field.label())) return put_value(out, at, field, values, depth, false);

    values = handle_at(values).data();
    const std::size_t count = size_of(values);
    if (field.label() == Label::kPacked) {
      const std::uint32_t tag = make_tag(field.number(), WireType::kLengthDelimited);
      return count == 0 ? at : out.packed(at, tag, field.type(), values, count);
    }
    const bool is_untouched = field.is_untouched(values);
    const std::size_t width = field.element_size();
    for (std::size_t step = 0; step != count; ++step) {
      const std::size_t index = Out::kBackward ? count - 1 - step : step;
      at = put_value(out, at, field, values + index * width, depth, is_untouched);
    }
    return at;
  }

 private:
  XLAWIRE_NOINLINE static Cursor put_by_table(Out& out, Cursor at, const Table& table,
                                              const Byte* message, std::uint32_t depth) noexcept {
    if (Out::kBackward) at = put_unknown(out, at, table, message, depth);
    for_each_set_field<Out::kBackward>(table, message,
                                       [&](const Entry& entry) XLAWIRE_INLINE_LAMBDA {
                                         at = put_entry(out, at, table, entry, message, depth);
                                         return true;
                                       });
    return Out::kBackward ? at : put_unknown(out, at, table, message, depth);
  }

  XLAWIRE_NOINLINE static Cursor put_unknown(Out& out, Cursor at, Handle unknown,
                                             std::uint32_t depth) noexcept {
    if (nests_too_deep(unknown, depth)) out.fail(ErrorCode::kTooDeep);
    return out.raw(at, unknown.data(), unknown.size());
  }

  template <class F>
  XLAWIRE_INLINE static Cursor put_value(Out& out, Cursor at, const F& field, const Byte* value,
                                         std::uint32_t depth, bool is_untouched) noexcept {
    const std::uint32_t tag = make_tag(field.number(), wire_type_of(field.type()));
    if (is_number(field.type())) return out.number(at, tag, load_number(field.type(), value));
    if (is_text(field.type())) {
      const Handle text = handle_at(value);
      if (text.size() == 0) return field.label() == Label::kPlain ? at : out.number(at, tag, 0);
      return out.text(at, tag, text.data(), text.size(), field.type() == FieldType::kString);
    }

    if (depth == 0) [[unlikely]] {
      out.fail(ErrorCode::kTooDeep);
      return at;
    }
    bool is_shared = false;
    if (!field.entry.holds_message_in_place()) {
      is_shared = handle_at(value).has(Handle::kShared);
      value = handle_at(value).data();
      if (value == nullptr) return out.number(at, tag, 0);
    }
    const Child child{field.child(), value, depth - 1, is_shared};
    return out.nested(at, tag, child, [&](Cursor inner) XLAWIRE_INLINE_LAMBDA {
      return F::put_child(out, inner, child, is_untouched);
    });
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
