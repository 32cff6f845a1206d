// Builds an encoding from front to back, where a length is known only after its payload.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "xlawire/wire/field.hpp"
#include "xlawire/wire/scalar.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class WireBuilder {
 public:
  enum class Length : bool {
    kAnyWidth,  ///< A long payload stays where it is, so that nesting costs no repeated moves.
    kShortest,
  };

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] ByteSpan since(std::size_t start) const noexcept {
    return byte_span(bytes_).subspan(start, size_ - start);
  }

  XLAWIRE_INLINE void put_byte(std::uint32_t byte) {
    *room(1) = static_cast<Byte>(byte);
    ++size_;
  }

  XLAWIRE_INLINE void put_bytes(const char* from, std::size_t count) {
    std::memcpy(room(count), from, count);
    size_ += count;
  }

  XLAWIRE_INLINE void put_tag(std::uint32_t number, WireType type) {
    put_number(WireType::kVarint, make_tag(number, type));
  }

  XLAWIRE_INLINE void put_number(WireType type, std::uint64_t value) {
    Byte* at = room(kMaxVarintSize);
    if (type == WireType::kVarint) {
      size_ += distance(at, write_varint(at, value));
    } else {
      store_little(at, value);
      size_ += type == WireType::kFixed32 ? 4 : 8;
    }
  }

  /// A number of a field's type, whose sign extends to all 64 bits. Within a packed field, where
  /// it has no tag, `number` is 0.
  XLAWIRE_INLINE void put_value(std::uint32_t number, FieldType type, std::uint64_t bits) {
    if (type == FieldType::kSint32 || type == FieldType::kSint64) {
      bits = zigzag_encode(static_cast<std::int64_t>(bits));
    }
    if (number != 0) put_tag(number, wire_type_of(type));
    put_number(wire_type_of(type), bits);
  }

  /// Starts a length-delimited field, and returns where its payload starts.
  XLAWIRE_INLINE std::size_t open(std::uint32_t number) {
    put_tag(number, WireType::kLengthDelimited);
    room(kGap);
    return size_ += kGap;
  }

  /// Ends the field that `open` began. A short payload moves up to its length. A long one stays
  /// where it is, and its length is padded to fill the gap.
  void close(std::size_t start, Length form = Length::kAnyWidth) {
    const std::size_t length = size_ - start;
    std::size_t width = varint_size(length);
    if (form == Length::kAnyWidth && width > 2) width = std::max(width, kGap);
    Byte* payload = room(kGap) - length;
    Byte* prefix = payload - kGap;
    if (width != kGap) std::memmove(prefix + width, payload, length);
    for (std::size_t i = 0; i != width; ++i) {
      prefix[i] = static_cast<Byte>((std::uint64_t{length} >> (7 * i)) | 0x80);
    }
    prefix[width - 1] &= 0x7f;
    size_ = size_ - kGap + width;
  }

  std::string take() {
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  /// The bytes kept free before a payload for its length. Decoders accept one that is padded to
  /// this size.
  static constexpr std::size_t kGap = 5;

  XLAWIRE_INLINE Byte* room(std::size_t count) {
    if (bytes_.size() - size_ < count) [[unlikely]] {
      grow(count);
    }
    return reinterpret_cast<Byte*>(bytes_.data()) + size_;
  }

  /// The string's capacity doubles, but only pages that will soon be written are filled.
  XLAWIRE_NOINLINE void grow(std::size_t count) {
    bytes_.resize(size_ + count + std::clamp<std::size_t>(size_, 128, 16 << 10));
  }

  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
