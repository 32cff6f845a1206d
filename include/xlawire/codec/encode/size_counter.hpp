// The `Out` of `encoded_len`: adds up sizes, and checks nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/codec/encode/hot_encoder.hpp"
#include "xlawire/codec/memo.hpp"
#include "xlawire/wire/packed.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class SizeCounter {
 public:
  using Cursor = std::size_t;
  using Operation = UnlessSmall<Encoding<SizeCounter>>;
  static constexpr bool kBackward = true;

  XLAWIRE_INLINE static Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    const WireType type = wire_type_of(tag);
    at += size_as_varint(tag);
    if (type == WireType::kFixed32) return at + 4;
    return at + (type == WireType::kFixed64 ? 8 : size_as_varint(value));
  }

  template <std::uint32_t Tag>
  XLAWIRE_INLINE static Cursor flag(Cursor at, Byte /*value*/) noexcept {
    constexpr std::size_t kSize = varint_size(Tag) + 1;
    return at + kSize;
  }

  XLAWIRE_INLINE static Cursor text(Cursor at, std::uint32_t tag, const Byte* /*data*/,
                                    std::size_t size, bool /*is_string*/) noexcept {
    return size == 0 ? at : delimited(at, tag, size);
  }

  XLAWIRE_INLINE static Cursor packed(Cursor at, std::uint32_t tag, FieldType type,
                                      const Byte* numbers, std::size_t count) noexcept {
    return count == 0 ? at : delimited(at, tag, packed_size(type, numbers, count));
  }

  static Cursor raw(Cursor at, const Byte* /*data*/, std::size_t size) noexcept {
    return at + size;
  }

  XLAWIRE_INLINE static Cursor close(Cursor at, std::uint32_t tag, std::size_t before) noexcept {
    return tag == 0 ? at : delimited(before, tag, at - before);
  }

  XLAWIRE_INLINE static Cursor ready(Cursor at) noexcept { return at; }
  static std::size_t position(Cursor at) noexcept { return at; }

  void remember(Cursor at, Handle box, Place place, std::size_t before) noexcept {
    sizes_.insert(box, at - before - size_as_varint(place.tag));
  }
  XLAWIRE_INLINE bool recall(Cursor& at, Handle box, Place place) const noexcept {
    const std::size_t* known = sizes_.find(box);
    if (known != nullptr) at += size_as_varint(place.tag) + *known;
    return known != nullptr;
  }

  static void fail(ErrorCode /*code*/) noexcept {}

 private:
  XLAWIRE_INLINE static std::size_t size_as_varint(std::uint64_t value) noexcept {
    if (value < 0x80) [[likely]] {
      return 1;
    }
    return varint_size(value);
  }
  XLAWIRE_INLINE static Cursor delimited(Cursor at, std::uint32_t tag, std::size_t size) noexcept {
    return at + size_as_varint(tag) + size_as_varint(size) + size;
  }

  Memo<std::size_t> sizes_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
