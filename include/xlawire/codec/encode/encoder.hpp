// The encoder's walk: which fields of a message are written, and as what.
//
// It hands each piece to an `Out`, which counts it or writes it. Most go from the last field to the
// first, since a length is then known by the time that it is due. An `Out` has:
//
// - `Cursor`: its position, passed along by value so that it stays in a register.
// - `kBackward`: the order in which it wants the pieces.
// - `Operation`: its tables; `Encoding<Out>`, or `PlainTables` for no hot code.
// - `number(at, tag, value)`: a varint or fixed-size field, or an empty payload.
// - `text(at, tag, data, size, is_string)` and `packed(at, tag, type, data, count)`, which write
//   nothing for an empty payload.
// - `raw(at, data, size)`: unknown fields.
// - `nested(at, tag, body)`: a sub-message, whose fields `body(at)` writes.
// - `fail(code)`.
//
// An `OutWithShortcuts` has more. Throughout, `depth` is the number of levels still allowed below
// the message at hand.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/schema/table.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Where a message stands. The outermost has no tag.
struct Place {
  std::uint32_t tag;
  std::uint32_t depth;
};

/// Messages that lie side by side, in one field.
struct Elements {
  const Byte* first;
  std::size_t count;
};

/// An `Out` whose tables have hot code. In place of `nested` it has:
///
/// - `ready(at)`: due at least once in `kWritesWhenReady` fields, which need not look for room.
/// - `position(at)`: the bytes so far.
/// - `close(at, tag, before)`: makes a sub-message of the bytes since `before`, and gets ready.
/// - `remember(at, box, place, before)`: notes the field that a shared box has just made.
/// - `recall(at, box, place)`: writes that field again and moves `at`, or returns false.
/// - `flag<tag>(at, byte)`: a `bool`, or any varint below 128.
template <class Out>
concept OutWithShortcuts = !std::same_as<typename Out::Operation, PlainTables>;

inline constexpr std::size_t kWritesWhenReady = 16;
/// A write with a longer payload looks for room itself.
inline constexpr std::size_t kShortPayload = 127;

/// Whether unknown fields hold groups nested past `depth`.
XLAWIRE_NOINLINE inline bool nests_too_deep(Handle unknown, std::uint32_t depth) noexcept {
  if (unknown.size() / 2 <= depth) return false;  // Each level takes two tags.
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
  };

  /// Writes the fields of the outermost message.
  XLAWIRE_INLINE static Cursor put_message(Out& out, Cursor at, const Table& table,
                                           const Byte* message, std::uint32_t depth) noexcept {
    if constexpr (OutWithShortcuts<Out>) {
      return put_elements(out, at, table, {message, 1}, {0, depth});
    } else {
      return put_by_table(out, at, table, message, depth);
    }
  }

  /// The run function of a message that has no hot fields.
  XLAWIRE_NOINLINE static Cursor put_run(Out& out, Cursor at, Elements run, Place place,
                                         const Table& table) noexcept {
    at = out.ready(at);
    for (const Byte* message = run.first + run.count * table.size; message != run.first;) {
      message -= table.size;
      const std::size_t before = out.position(at);
      at = out.close(put_fields(out, at, table, message, place.depth), place.tag, before);
    }
    return at;
  }

  /// Writes one field, the commonest kinds of it without a call. With `Probes` it first tests
  /// whether the field may be set; without, the caller has.
  template <bool Probes = false>
  XLAWIRE_INLINE static Cursor put_entry(Out& out, Cursor at, const Table& table,
                                         const Entry& entry, const Byte* message,
                                         std::uint32_t depth) noexcept {
    if (!kSmallCode && entry.label() == Label::kPlain) {
      using enum FieldType;
      const auto put = [&]<FieldType Type>() XLAWIRE_INLINE_LAMBDA {
        constexpr auto kSize =
            static_cast<std::uint16_t>(is_number(Type) ? width_of(Type) : sizeof(Handle));
        if (Probes && !may_be_set(message, {static_cast<std::uint16_t>(entry.offset), kSize}))
          return at;
        return ready(out, put_field(out, at, PlainField<Type>{{table, entry}}, message, depth));
      };
      if (entry.type() == kInt64) return put.template operator()<kInt64>();
      if constexpr (OutWithShortcuts<Out>) {
        if (entry.type() == kMessage) return put.template operator()<kMessage>();
        if (entry.type() == kString) return put.template operator()<kString>();
        if (entry.type() == kInt32) return put.template operator()<kInt32>();
      }
    }
    if (Probes && !may_be_set(message, probe_of(entry))) return at;
    return put_any(out, at, table, entry, message, depth);
  }

  XLAWIRE_NOINLINE static Cursor put_any(Out& out, Cursor at, const Table& table,
                                         const Entry& entry, const Byte* message,
                                         std::uint32_t depth) noexcept {
    return ready(out, put_field(out, at, AnyField{table, entry}, message, depth));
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
    if (field.label() == Label::kCase && !entry.is_present_in(message)) return at;
    const Byte* values = message + entry.offset;
    if (!is_array(field.label())) return put_value(out, at, field, values, depth);

    values = handle_at(values).data();
    const std::size_t count = size_of(values);
    const std::uint32_t tag = make_tag(field.number(), WireType::kLengthDelimited);
    if (field.label() == Label::kPacked) return out.packed(at, tag, field.type(), values, count);
    if constexpr (OutWithShortcuts<Out>) {
      if (holds_message_in_place(field.label(), field.type()) && depth != 0) {
        return put_elements(out, at, field.child(), {values, count}, {tag, depth - 1});
      }
    }
    const std::size_t width = field.element_size();
    for (std::size_t step = 0; step != count; ++step) {
      const std::size_t index = Out::kBackward ? count - 1 - step : step;
      at = ready(out, put_value(out, at, field, values + index * width, depth));
    }
    return at;
  }

 private:
  template <FieldType Type>
  struct PlainField : AnyField {
    static constexpr Label label() noexcept { return Label::kPlain; }
    static constexpr FieldType type() noexcept { return Type; }
  };

  XLAWIRE_INLINE static Cursor ready([[maybe_unused]] Out& out, Cursor at) noexcept {
    if constexpr (OutWithShortcuts<Out>) return out.ready(at);
    return at;
  }

  XLAWIRE_INLINE static Cursor put_elements(Out& out, Cursor at, const Table& table, Elements run,
                                            Place place) noexcept {
    return extra_of<typename Out::Operation>(table)(out, at, run, place, table);
  }

  XLAWIRE_NOINLINE static Cursor put_by_table(Out& out, Cursor at, const Table& table,
                                              const Byte* message, std::uint32_t depth) noexcept {
    return put_fields(out, at, table, message, depth);
  }

  XLAWIRE_INLINE static Cursor put_fields(Out& out, Cursor at, const Table& table,
                                          const Byte* message, std::uint32_t depth) noexcept {
    XLAWIRE_TAKEN("general encode");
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
                                         std::uint32_t depth) noexcept {
    const std::uint32_t tag = make_tag(field.number(), wire_type_of(field.type()));
    if (is_number(field.type())) return out.number(at, tag, load_number(field.type(), value));
    if (is_text(field.type())) {
      const Handle text = handle_at(value);
      if (field.label() != Label::kPlain && text.size() == 0) return out.number(at, tag, 0);
      return out.text(at, tag, text.data(), size_of(text.data()),
                      field.type() == FieldType::kString);
    }

    if (depth == 0) [[unlikely]] {
      out.fail(ErrorCode::kTooDeep);
      return at;
    }
    const Place place{tag, depth - 1};
    if (holds_message_in_place(field.label(), field.type())) {
      return put_child(out, at, field.child(), value, place);
    }
    const Handle box = handle_at(value);
    if (XLAWIRE_UNLIKELY(!box.has_node())) return out.number(at, tag, 0);
    if constexpr (OutWithShortcuts<Out>) {
      if (out.recall(at, box, place)) [[likely]] {
        return at;
      }
      if (box.has(Handle::kShared)) return put_shared(out, at, field.child(), box, place);
    }
    return put_child(out, at, field.child(), box.data(), place);
  }

  XLAWIRE_INLINE static Cursor put_child(Out& out, Cursor at, const Table& table,
                                         const Byte* message, Place place) noexcept {
    if constexpr (OutWithShortcuts<Out>) {
      return put_elements(out, at, table, {message, 1}, place);
    } else {
      return out.nested(at, place.tag, [&](Cursor inner) XLAWIRE_INLINE_LAMBDA {
        return put_by_table(out, inner, table, message, place.depth);
      });
    }
  }

  XLAWIRE_NOINLINE static Cursor put_shared(Out& out, Cursor at, const Table& table, Handle box,
                                            Place place) noexcept {
    const std::size_t before = out.position(at);
    at = put_child(out, at, table, box.data(), place);
    out.remember(at, box, place, before);
    return at;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
