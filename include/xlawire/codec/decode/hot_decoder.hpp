// Inlined code for the hot fields of a message.
//
// Encoders write fields in the order of their numbers, so this tries each hot field in turn: one
// compare that the CPU predicts for that field, instead of a jump that it cannot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/codec/decode/field_shortcuts.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class M, class Steps = std::make_index_sequence<Layout<M>::kHot.size()>>
struct HotDecoder;

template <class M, std::size_t... Step>
struct HotDecoder<M, std::index_sequence<Step...>> {
  static const Byte* read_batch(Decoder& decoder, Byte* message, const Byte* p, const Byte* end,
                                Batch batch, const Table& table) noexcept {
    // With no level left a sub-message is an error, and the general code reports those.
    if (Layout<M>::kChildCount != 0 && batch.depth == 0) [[unlikely]] {
      return FieldShortcuts::read_batch(decoder, message, p, end, batch, table);
    }
    for (;; message += kSize) {
      zero_struct<kSize>(message);
      do {
        if (!(XLAWIRE_LIKELY(
                  try_field<Layout<M>::kHot[Step]>(decoder, message, p, end, batch.depth)) &&
              ...))
          return nullptr;
        if (XLAWIRE_LIKELY(p == end)) break;
        p = FieldShortcuts::read_rare(decoder, table_of<M, Decoding>(), message, p, end,
                                      batch.depth);
        if (p == nullptr) return nullptr;
      } while (p != end);
      if (--batch.count == 0) return end;
      end = FieldShortcuts::enter_checked(decoder, p);
    }
  }

 private:
  static constexpr std::size_t kSize = sizeof(typename Layout<M>::Struct);

  /// A tag of one or two bytes, as it lies in memory.
  template <std::uint32_t Tag>
  XLAWIRE_INLINE static bool has_tag(const Byte* p) noexcept {
    if constexpr (Tag < 0x80) return *p == Tag;
    return load_little<std::uint16_t>(p) == two_byte_varint(Tag);
  }

  /// False only on an error.
  template <std::size_t Index>
  XLAWIRE_INLINE static bool try_field(Decoder& decoder, Byte* message, const Byte*& p,
                                       const Byte* end, std::uint32_t depth) noexcept {
    using F = FieldAt<M, Index>;
    constexpr std::uint32_t kTag = make_tag(F::kNumber, wire_type_of(F::kLabel, F::kType));
    if constexpr (kTag < kTwoByteLimit && FieldShortcuts::has_shortcut(F::kLabel, F::kType)) {
      if (XLAWIRE_LIKELY(has_tag<kTag>(p))) {
        XLAWIRE_TAKEN("hot decode");
        const Table* child = nullptr;
        if constexpr (F::kType == FieldType::kMessage)
          child = &table_of<typename F::Value, Decoding>();
        return FieldShortcuts::try_field<F::kLabel, F::kType>(
            decoder,
            {kTag, message + Layout<M>::kEntries[Index].offset, p + varint_size(kTag), child}, p,
            end, depth);
      }
    }
    return true;
  }
};

template <class M>
consteval Decoding::Extra Decoding::extra() {
  if constexpr (Layout<M>::kHot.empty()) {
    return &FieldShortcuts::read_batch;
  } else {
    return &HotDecoder<M>::read_batch;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
