// Inlined code for the hot fields of a message.
//
// Encoders write fields in the order of their numbers, so this tries each hot field in turn: one
// compare that the CPU predicts for that field, instead of a jump that it cannot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/codec/cold_fields.hpp"
#include "xlawire/codec/quick_decoder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class M>
struct HotDecoder {
  static const Byte* read_batch(Decoder& decoder, Byte* first, const Byte* p, const Byte* end,
                                Batch batch, const Table& table) noexcept {
    // Saves the test in each field.
    if (Layout<M>::kChildCount != 0 && batch.depth == 0) [[unlikely]] {
      return QuickDecoder::read_batch(decoder, first, p, end, batch, table);
    }
    return QuickDecoder::for_each_message(
        decoder, first, kSize, batch.count, p, end,
        [&](Byte* message, const Byte* at, const Byte* stop)
            XLAWIRE_INLINE_LAMBDA { return read(decoder, message, at, stop, batch.depth); });
  }

 private:
  static constexpr std::size_t kSize = sizeof(typename Layout<M>::Struct);

  XLAWIRE_INLINE static bool read(Decoder& decoder, Byte* message, const Byte* p, const Byte* end,
                                  std::uint32_t depth) noexcept {
    zero_struct<kSize>(message);
    const Table& table = table_of<M, Decoding>();
    for (ColdList cold;;) {
      if (XLAWIRE_UNLIKELY(!try_all(decoder, message, p, end, depth,
                                    std::make_index_sequence<Layout<M>::kHot.size()>()))) {
        return false;
      }
      if (XLAWIRE_UNLIKELY(p != end)) {
        p = QuickDecoder::read_cold(decoder, table, message, p, end, depth, cold);
        if (p == nullptr) return false;
        if (p != end) continue;
      }
      keep_cold_list<M>(message, cold);
      return true;
    }
  }

  template <std::size_t... Hot>
  XLAWIRE_INLINE static bool try_all(Decoder& decoder, Byte* message, const Byte*& p,
                                     const Byte* end, std::uint32_t depth,
                                     std::index_sequence<Hot...> /*hot*/) noexcept {
    return (XLAWIRE_LIKELY(try_field<Layout<M>::kHot[Hot]>(decoder, message, p, end, depth)) &&
            ...);
  }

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
    constexpr std::uint32_t kTag =
        make_tag(F::kNumber,
                 F::kLabel == Label::kPacked ? WireType::kLengthDelimited : wire_type_of(F::kType));
    if constexpr (kTag < (1 << 14) && QuickDecoder::has_shortcut(F::kLabel, F::kType)) {
      if (XLAWIRE_LIKELY(has_tag<kTag>(p))) {
        const Table* child = nullptr;
        if constexpr (F::kType == FieldType::kMessage)
          child = &table_of<typename F::Value, Decoding>();
        return QuickDecoder::try_field<F::kLabel, F::kType>(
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
    return &QuickDecoder::read_batch;
  } else {
    return &HotDecoder<M>::read_batch;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
