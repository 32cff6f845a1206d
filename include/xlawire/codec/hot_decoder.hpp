// Inlined code for the hot fields of a message.
//
// Encoders write fields in the order of their numbers, so this tries each hot field in turn: one
// compare that the CPU predicts for that field, instead of a jump that it cannot. Each attempt
// handles only the usual case. On anything else it leaves the cursor where it was, and the general
// decoder takes that one field, and reports any error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "xlawire/codec/cold_fields.hpp"
#include "xlawire/codec/decoder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class M>
struct HotDecoder {
  /// Needs `kChunkSize` readable bytes on both sides of the message.
  static bool read(Decoder& decoder, Byte* message, const Byte* p, const Byte* end,
                   std::uint32_t depth) noexcept {
    if constexpr (Layout<M>::kHot.empty()) {
      return decoder.read_fields(table(), message, p, end, depth);
    } else {
      for (bool only_hot = true;; only_hot = false) {
        if (!try_all(decoder, message, p, end, depth,
                     std::make_index_sequence<Layout<M>::kHot.size()>())) {
          return false;
        }
        if (p == end) {
          if (only_hot) flag_as_only_hot<M>(message);
          return true;
        }
        p = decoder.read_one(table(), message, p, end, depth);
        if (p == nullptr) return false;
        if (p == end) return true;
      }
    }
  }

  /// Decodes a sub-message that the sharing table lacks into `slot`.
  XLAWIRE_NOINLINE static bool read_shared(Decoder& decoder, Byte*& slot, const Byte* p,
                                           std::size_t size, std::uint32_t depth) noexcept {
    Byte* node = decoder.arena_.allocate(size, sizeof(M), kSharedLead);
    if (!decoder.allocated(node, p - 1)) return false;
    zero_struct<sizeof(M)>(node);
    if (!read(decoder, node, p, p + size, depth)) return false;
    Decoder::share(slot, node, table(), p, depth);
    return true;
  }

  static const Table& table() noexcept { return table_of<M, Decoding>(); }

 private:
  template <std::size_t... Hot>
  XLAWIRE_INLINE static bool try_all(Decoder& decoder, Byte* message, const Byte*& p,
                                     const Byte* end, std::uint32_t depth,
                                     std::index_sequence<Hot...> /*hot*/) noexcept {
    return (try_field<Layout<M>::kHot[Hot]>(decoder, message, p, end, depth) && ...);
  }

  /// A tag of one or two bytes, as it lies in memory.
  template <std::uint32_t Tag>
  XLAWIRE_INLINE static bool has_tag(const Byte* p) noexcept {
    if constexpr (Tag < 0x80) return *p == Tag;
    return load_little<std::uint16_t>(p) == two_byte_varint(Tag);
  }

  /// Reads a length of one or two bytes, and checks the payload against `end`. The tag before it
  /// may lie past `end`.
  XLAWIRE_INLINE static bool read_short_length(const Byte*& p, const Byte* end,
                                               std::size_t& size) noexcept {
    size = *p++;
    if (size >= 0x80) [[unlikely]] {
      if (*p >= 0x80) return false;
      size += (std::size_t{*p++} << 7) - 0x80;
    }
    return static_cast<std::ptrdiff_t>(size) <= end - p;
  }

  /// False only on an error.
  template <std::size_t Index>
  XLAWIRE_INLINE static bool try_field(Decoder& decoder, Byte* message, const Byte*& p,
                                       const Byte* end, std::uint32_t depth) noexcept {
    using F = FieldAt<M, Index>;
    constexpr Entry kField = Layout<M>::kEntries[Index];
    constexpr bool kIsPacked = F::kLabel == Label::kPacked;
    constexpr std::uint32_t kTag =
        make_tag(F::kNumber, kIsPacked ? WireType::kLengthDelimited : wire_type_of(F::kType));
    constexpr bool kHasFastPath =
        kTag < (1 << 14) && (F::kLabel == Label::kPlain || (kIsPacked && is_varint(F::kType)) ||
                             (F::kLabel == Label::kRepeated && !is_number(F::kType)));
    if constexpr (kHasFastPath) {
      if (!has_tag<kTag>(p)) return true;
      const Byte* value = p + varint_size(kTag);
      Byte* member = message + kField.offset;
      std::size_t size = 0;
      if constexpr (F::kLabel == Label::kRepeated) {
        if (p == end) return true;
        p = read_run<typename F::Value, kTag>(decoder, message, handle_at(member), p, end, depth);
        return p != nullptr;
      } else if constexpr (!kIsPacked && is_number(F::kType)) {
        try_number(F::kType, member, value, end, p);
      } else if (!read_short_length(value, end, size)) {
        return true;
      } else if constexpr (kIsPacked) {
        if (try_varints(decoder.arena_, F::kType, handle_at(member), value, size)) p = value + size;
      } else if constexpr (is_text(F::kType)) {
        p = value + size;
        return read_text(decoder, F::kType, handle_at(member), value, size);
      } else if (depth != 0 && !handle_at(member)) {
        p = value + size;
        return read_box<typename F::Value>(decoder, handle_at(member), value, size, depth - 1);
      }
    }
    return true;
  }

  XLAWIRE_INLINE static void try_number(FieldType type, Byte* member, const Byte* value,
                                        const Byte* end, const Byte*& p) noexcept {
    std::uint64_t number = 0;
    std::size_t size = width_of(type);
    if (is_varint(type)) {
      size = read_padded_varint(value, number);
    } else {
      number = load_little<std::uint64_t>(value);
    }
    if (size == 0 || value + size > end) [[unlikely]] {
      return;
    }
    store_number(type, member, number);
    p = value + size;
  }

  /// Needs no count: it takes room for one number per byte, and gives back the rest.
  XLAWIRE_INLINE static bool try_varints(Arena& arena, FieldType type, Handle& array, const Byte* p,
                                         std::size_t size) noexcept {
    const Byte* end = p + size;
    if (array || size - 1 >= 2 * kKernelBlock || end[-1] >= 0x80) [[unlikely]] {
      return false;
    }
    Byte* node = arena.peek(size * width_of(type), kHeaderOnly);
    if (node == nullptr) [[unlikely]] {
      return false;
    }
    std::size_t count = 0;
    do {
      std::uint64_t number = 0;
      const std::size_t used = read_padded_varint(p, number);
      if (used == 0) [[unlikely]] {
        return false;
      }
      store_number(type, node + count++ * width_of(type), number);
      p += used;
    } while (p != end);
    arena.commit(node, count, count * width_of(type));
    array = Handle(node);
    return true;
  }

  XLAWIRE_INLINE static bool read_text(Decoder& decoder, FieldType type, Handle& text,
                                       const Byte* p, std::size_t size) noexcept {
    Byte* node = decoder.arena_.peek(size + 1, kWithPrefix);
    if (size == 0 || node == nullptr || !(copy_padded(node, p, size) || type == FieldType::kBytes))
        [[unlikely]] {
      return decoder.read_text(type, text, p, size);
    }
    node[size] = 0;
    decoder.arena_.commit(node, size, size + 1);
    text = Handle(node);
    return true;
  }

  /// Needs an absent box.
  template <class Child>
  XLAWIRE_INLINE static bool read_box(Decoder& decoder, Handle& box, const Byte* p,
                                      std::size_t size, std::uint32_t depth) noexcept {
    const Table& child = HotDecoder<Child>::table();
    if (size == 0) return box = Handle(nullptr, Handle::kShared), true;
    if (!decoder.sharing_.accepts(p, size, depth)) [[unlikely]] {
      return decoder.read_box(child, box, p, size, depth);
    }
    Byte*& slot = decoder.sharing_.slot(p, size);
    if (!SharingTable::matches(slot, child, p, size, depth) &&
        !HotDecoder<Child>::read_shared(decoder, slot, p, size, depth)) {
      return false;
    }
    box = Handle(slot, Handle::kShared);
    return true;
  }

  /// Reads the run of strings or messages that starts at `p`, and returns its end or null.
  template <class Element, std::uint32_t Tag>
  XLAWIRE_NOINLINE static const Byte* read_run(Decoder& decoder, Byte* message, Handle& array,
                                               const Byte* p, const Byte* end,
                                               std::uint32_t depth) noexcept {
    constexpr FieldType kType = type_of<Element>({});
    const std::size_t count = count_run(p, end, Tag);
    if (count == 0 || depth == 0) return decoder.read_one(table(), message, p, end, depth);
    Byte* element = decoder.extend(array, count, sizeof(Element), false);
    if (!decoder.allocated(element, p)) return nullptr;
    for (const Byte* last = element + count * sizeof(Element); element != last;
         element += sizeof(Element)) {
      // Counting has checked the tags and lengths.
      const Byte* payload = p + varint_size(Tag);
      const std::size_t low = payload[0];
      const std::size_t high = payload[1] & (0 - (low >> 7));
      if (has_tag<Tag>(p) && high < 0x80) [[likely]] {
        payload += 1 + (low >> 7);
        p = payload + (low & 0x7f) + (high << 7);
      } else {
        WireField field;
        const Byte* next = p;
        read_token(next, end, field);
        p = next;
        payload = p - field.value;
      }
      if constexpr (is_text(kType)) {
        if (!read_text(decoder, kType, handle_at(element), payload, distance(payload, p)))
          return nullptr;
      } else {
        zero_struct<sizeof(Element)>(element);
        if (!HotDecoder<Element>::read(decoder, element, payload, p, depth - 1)) return nullptr;
      }
    }
    return p;
  }
};

template <class M>
consteval Decoding::Extra Decoding::extra() {
  if constexpr (!Message<M> || Layout<M>::kHot.empty()) {
    return nullptr;
  } else {
    return &HotDecoder<M>::read;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
