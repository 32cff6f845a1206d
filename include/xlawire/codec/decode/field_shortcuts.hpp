// Shortcuts for the usual forms of the usual kinds of field, on input with `kVectorSize` readable
// bytes on both sides. On anything else they leave the cursor where it was, and the general decoder
// takes that one field, and reports any error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/codec/decode/decoder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

struct FieldShortcuts {
  /// A field whose tag has been read.
  struct Field {
    std::uint32_t tag;
    Byte* member;
    const Byte* value;
    const Table* child;
  };

  static constexpr bool has_shortcut(Label label, FieldType type) noexcept {
    if (label == Label::kPacked) return is_varint(type);
    if (label == Label::kRepeated) return !is_number(type);
    return label == Label::kPlain || (label == Label::kAlways && type != FieldType::kMessage);
  }

  /// Moves `p` past the field if the shortcut applies, and else leaves it. False only on an error.
  template <Label L, FieldType Type>
    requires(has_shortcut(L, Type))
  XLAWIRE_INLINE static bool try_field(Decoder& decoder, const Field field, const Byte*& p,
                                       const Byte* end, std::uint32_t depth) noexcept {
    const Byte* value = field.value;
    std::size_t size = 0;
    if constexpr (L != Label::kPacked && is_number(Type)) {
      try_number(Type, field.member, value, end, p);
    } else if (L == Label::kPlain && Type == FieldType::kMessage && *value == 0 &&
               XLAWIRE_LIKELY(value < end && depth != 0)) {
      // New releases of XLA give each instruction two empty boxes.
      p = value + 1;
      if (XLAWIRE_LIKELY(!handle_at(field.member)))
        handle_at(field.member) = Handle(nullptr, Handle::kShared);
    } else if (XLAWIRE_UNLIKELY(!read_short_length(value, end, size))) {
      return true;
    } else if constexpr (L == Label::kPacked) {
      if (XLAWIRE_LIKELY(try_varints(decoder.arena_, Type, handle_at(field.member), value, size)))
        p = value + size;
    } else if constexpr (L == Label::kRepeated && is_text(Type)) {
      p = read_texts(decoder, Type, handle_at(field.member), {value, size}, end, field.tag);
      return p != nullptr;
    } else if constexpr (is_text(Type)) {
      p = value + size;
      return read_text(decoder, Type, handle_at(field.member), value, size);
    } else if (XLAWIRE_UNLIKELY(depth == 0)) {
      return true;
    } else if constexpr (L == Label::kRepeated) {
      const std::size_t count = 1 + count_run(value + size, end, field.tag);
      if (XLAWIRE_UNLIKELY(count != static_cast<std::uint32_t>(count))) return true;
      p = read_messages(decoder, *field.child, handle_at(field.member), count, value, value + size,
                        depth - 1);
      return p != nullptr;
    } else {
      p = value + size;
      return read_box(decoder, *field.child, handle_at(field.member), value, size, depth - 1);
    }
    return true;
  }

  /// Moves `p` from a field that `count_run` has checked to its payload, and returns the end.
  XLAWIRE_INLINE static const Byte* enter_checked(Decoder& decoder, const Byte*& p) noexcept {
    if (const Varint length = read_short_varint(p + 1);
        XLAWIRE_LIKELY(*p < 0x80 && length.size != 0)) {
      p += 1 + length.size;
      return p + length.value;
    }
    WireField field;
    const Byte* end = p;
    read_token(end, decoder.input_.data() + decoder.input_.size(), field);
    p = end - field.value;
    return end;
  }

  /// The batch function of a message that has no hot fields.
  XLAWIRE_NOINLINE static const Byte* read_batch(Decoder& decoder, Byte* message, const Byte* p,
                                                 const Byte* end, Batch batch,
                                                 const Table& table) noexcept {
    for (;; message += table.size) {
      std::memset(message, 0, table.size);
      while (p != end) {
        p = read_rare(decoder, table, message, p, end, batch.depth);
        if (p == nullptr) return nullptr;
      }
      if (--batch.count == 0) return end;
      end = enter_checked(decoder, p);
    }
  }

  /// Reads one field of any kind, and the rare ones that follow it.
  XLAWIRE_NOINLINE static const Byte* read_rare(Decoder& decoder, const Table& table, Byte* message,
                                                const Byte* p, const Byte* end,
                                                std::uint32_t depth) noexcept {
    for (const Byte* const first = p; p != end && p != nullptr;) {
      const Byte* const start = p;
      const Byte* value = p;
      std::uint32_t tag = 0;
      const std::size_t position = XLAWIRE_UNLIKELY(failed(read_tag(value, end, tag)))
                                       ? 0
                                       : position_of(table, number_of(tag));
      if (XLAWIRE_LIKELY(position != 0)) {
        if (XLAWIRE_UNLIKELY(is_hot(table, position - 1)) && p != first) break;
        const Entry& entry = table.entries[position - 1];
        const Field field{tag, message + entry.offset, value, nullptr};
        if (XLAWIRE_UNLIKELY(!try_entry(decoder, table, entry, field, p, end, depth)))
          return nullptr;
      }
      if (XLAWIRE_UNLIKELY(p == start)) p = decoder.read_one(table, message, p, end, depth);
    }
    return p;
  }

 private:
  static constexpr unsigned kind(Label label, FieldType type) noexcept {
    return unsigned(label) * 16 + unsigned(type);
  }

  /// `try_field` for the kinds that XLA uses most.
  XLAWIRE_INLINE static bool try_entry(Decoder& decoder, const Table& table, const Entry& entry,
                                       Field field, const Byte*& p, const Byte* end,
                                       std::uint32_t depth) noexcept {
    const auto attempt = [&]<Label L, FieldType Type>() XLAWIRE_INLINE_LAMBDA {
      constexpr Label kAsRead = L == Label::kOptional ? Label::kPlain : L;
      if (wire_type_of(field.tag) != wire_type_of(L, Type)) return true;
      if (Type == FieldType::kMessage) field.child = &table.child(entry);
      // If the shortcut is not taken, the general decoder sets this too, or fails.
      if (L == Label::kOptional) field.member[width_of(Type)] = 1;
      return try_field<kAsRead, Type>(decoder, field, p, end, depth);
    };
    using enum Label;
    using enum FieldType;
    switch (kind(entry.label(), entry.type())) {
      case kind(kPlain, kBool):
        return attempt.template operator()<kPlain, kBool>();
      case kind(kPlain, kInt32):
        return attempt.template operator()<kPlain, kInt32>();
      case kind(kPlain, kInt64):
        return attempt.template operator()<kPlain, kInt64>();
      case kind(kPlain, kString):
        return attempt.template operator()<kPlain, kString>();
      case kind(kPlain, kBytes):
        return attempt.template operator()<kPlain, kBytes>();
      case kind(kPlain, kMessage):
        return attempt.template operator()<kPlain, kMessage>();
      case kind(kOptional, kBool):
        return attempt.template operator()<kOptional, kBool>();
      case kind(kOptional, kInt32):
        return attempt.template operator()<kOptional, kInt32>();
      case kind(kOptional, kInt64):
        return attempt.template operator()<kOptional, kInt64>();
      case kind(kPacked, kInt64):
        return attempt.template operator()<kPacked, kInt64>();
      case kind(kRepeated, kMessage):
        return attempt.template operator()<kRepeated, kMessage>();
      default:
        return true;
    }
  }

  /// Reads a length of one or two bytes, and checks the payload against `end`. The tag before it
  /// may lie past `end`.
  XLAWIRE_INLINE static bool read_short_length(const Byte*& p, const Byte* end,
                                               std::size_t& size) noexcept {
    const Varint length = read_short_varint(p);
    if (XLAWIRE_UNLIKELY(length.size == 0)) return false;
    p += length.size;
    size = static_cast<std::size_t>(length.value);
    return static_cast<std::ptrdiff_t>(size) <= end - p;
  }

  XLAWIRE_INLINE static void try_number(FieldType type, Byte* member, const Byte* value,
                                        const Byte* end, const Byte*& p) noexcept {
    Varint number{load_little<std::uint64_t>(value), width_of(type)};
    if (is_varint(type)) {
      number = width_of(type) == 8 ? read_padded_varint<read_word_varint>(value)
                                   : read_padded_varint(value);
    }
    if (XLAWIRE_UNLIKELY(number.size == 0 || value + number.size > end)) return;
    store_number(type, member, number.value);
    p = value + number.size;
  }

  /// Needs no count: it takes room for one number per byte, and gives back the rest.
  XLAWIRE_INLINE static bool try_varints(Arena& arena, FieldType type, Handle& array, const Byte* p,
                                         std::size_t size) noexcept {
    const Byte* end = p + size;
    // One comparison rules out three cases: no bytes, which wraps around; enough for a kernel; and
    // an array that has elements already, whose address is a large number.
    if (XLAWIRE_UNLIKELY(((size - 1) | array.bits()) >= 2 * kKernelBlock)) return false;
    Byte* node = arena.peek(size * width_of(type), kHeaderOnly);
    if (XLAWIRE_UNLIKELY(node == nullptr)) return false;
    std::size_t count = 0;
    do {
      const auto [number, used] = read_padded_varint<read_word_varint>(p);
      if (XLAWIRE_UNLIKELY(used == 0)) return false;
      store_number(type, node + count++ * width_of(type), number);
      p += used;
    } while (p < end);
    if (XLAWIRE_UNLIKELY(p != end)) return false;
    arena.commit(node, count, count * width_of(type));
    array = Handle(node);
    return true;
  }

  /// Needs a length of one or two bytes, which is too short for a large payload.
  XLAWIRE_INLINE static bool read_text(Decoder& decoder, FieldType type, Handle& text,
                                       const Byte* p, std::size_t size) noexcept {
    Byte* node = decoder.arena_.peek(size + 1, kWithPrefix);
    if (XLAWIRE_UNLIKELY(size == 0 || node == nullptr ||
                         !(copy_padded(node, p, size) || type == FieldType::kBytes))) {
      return decoder.read_text(type, text, p, size);
    }
    node[size] = 0;
    decoder.arena_.commit(node, size, size + 1);
    text = Handle(node);
    return true;
  }

  /// `depth` is already that of the boxed message.
  XLAWIRE_INLINE static bool read_box(Decoder& decoder, const Table& table, Handle& box,
                                      const Byte* p, std::size_t size,
                                      std::uint32_t depth) noexcept {
    if (XLAWIRE_UNLIKELY(box || !decoder.sharing_.accepts_padded(size, depth)))
      return decoder.read_box(table, box, p, size, depth);
    Byte*& slot = decoder.sharing_.slot(p, size);
    if (XLAWIRE_LIKELY(SharingTable::matches(slot, table, p, size, depth))) {
      XLAWIRE_TAKEN("shared decode");
      box = Handle(slot, Handle::kShared);
      return true;
    }
    box = decoder.read_new_box(table, &slot, p, size, depth);
    return static_cast<bool>(box);
  }

  /// Reads the run that starts with `first`, and returns its end or null.
  XLAWIRE_NOINLINE static const Byte* read_texts(Decoder& decoder, FieldType type, Handle& array,
                                                 ByteSpan first, const Byte* end,
                                                 std::uint32_t tag) noexcept {
    const Byte* p = first.data();
    const Byte* stop = p + first.size();
    std::size_t count = 1 + count_run(stop, end, tag);
    Byte* element = decoder.extend(array, count, sizeof(Handle), false);
    if (!decoder.allocated(element, p - 1)) return nullptr;
    const std::size_t loans = decoder.arena_.loan_count();
    for (;; element += sizeof(Handle)) {
      const std::size_t size = distance(p, stop);
      const bool done = XLAWIRE_LIKELY(size <= kMaxPaddedCopy)
                            ? read_text(decoder, type, handle_at(element), p, size)
                            : decoder.read_text(type, handle_at(element), p, size);
      if (!done) return nullptr;
      decoder.arena_.note_loans(array, loans);
      if (--count == 0) return stop;
      p = stop;
      stop = enter_checked(decoder, p);
    }
  }

  /// The same for `count` messages, of which the first lies from `p` to `end`.
  XLAWIRE_INLINE static const Byte* read_messages(Decoder& decoder, const Table& table,
                                                  Handle& array, std::size_t count, const Byte* p,
                                                  const Byte* end, std::uint32_t depth) noexcept {
    Byte* first = decoder.extend(array, count, table.size, false);
    if (!decoder.allocated(first, p - 1)) return nullptr;
    const std::size_t loans = decoder.arena_.loan_count();
    p = decoder.read_batch(table, first, static_cast<std::uint32_t>(count), p, end, depth);
    decoder.arena_.note_loans(array, loans);
    return p;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
