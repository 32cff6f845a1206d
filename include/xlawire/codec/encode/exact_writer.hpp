// The `Out` of a small-code build, which needs no scratch memory: a first pass measures and checks,
// and a second fills exactly that many bytes, backwards. A short message is written by the first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/codec/encode/encoder.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class ExactWriter {
 public:
  /// The bytes written so far.
  using Cursor = std::size_t;
  using Operation = PlainTables;
  static constexpr bool kBackward = true;

  /// Writes before `end` for as long as `room` bytes last, and then only measures.
  ExactWriter(Byte* end, std::size_t room, std::size_t max_size) noexcept
      : end_(end), room_(room), max_size_(max_size) {}
  /// Writes before `end`, or only measures if it is null.
  ExactWriter(Byte* end, std::size_t max_size) noexcept
      : ExactWriter(end, end == nullptr ? 0 : kSizeMax, max_size) {}

  [[nodiscard]] ErrorCode error() const noexcept { return error_; }

  XLAWIRE_NOINLINE Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    const WireType type = wire_type_of(tag);
    if (type == WireType::kFixed32 || type == WireType::kFixed64) {
      const std::uint64_t little = little_endian(value);
      at = raw(at, reinterpret_cast<const Byte*>(&little), type == WireType::kFixed32 ? 4 : 8);
    } else {
      at = varint(at, value);
    }
    return varint(at, tag);
  }

  Cursor text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
              bool is_string) noexcept {
    if (size == 0) return at;
    if (is_string && room_ != kSizeMax && !is_utf8({data, size})) {
      fail(ErrorCode::kInvalidUtf8);
    }
    return number(raw(at, data, size), tag, size);
  }

  Cursor packed(Cursor at, std::uint32_t tag, FieldType type, const Byte* numbers,
                std::size_t count) noexcept {
    if (count == 0) return at;
    const Cursor before = at;
    const std::size_t width = width_of(type);
    if (is_varint(type)) {
      while (count-- != 0) at = varint(at, load_number(type, numbers + count * width));
    } else {
      at = advance(at, count * width);
      if (has_room(at)) copy_little(end_ - at, numbers, count * width, width);
    }
    return number(at, tag, at - before);
  }

  Cursor raw(Cursor at, const Byte* data, std::size_t size) noexcept {
    at = advance(at, size);
    if (has_room(at)) std::memcpy(end_ - at, data, size);
    return at;
  }

  template <class Body>
  Cursor nested(Cursor at, std::uint32_t tag, Body body) noexcept {
    const Cursor after = body(at);
    return number(after, tag, after - at);
  }

  void fail(ErrorCode code) noexcept {
    if (!failed(error_)) error_ = code;
    room_ = 0;
  }

 private:
  Cursor varint(Cursor at, std::uint64_t value) noexcept {
    at = advance(at, value < 0x80 ? 1 : varint_size(value));
    if (has_room(at)) write_varint(end_ - at, value);
    return at;
  }

  [[nodiscard]] bool has_room(Cursor at) const noexcept { return at != 0 && at <= room_; }

  Cursor advance(Cursor at, std::size_t size) noexcept {
    if (size <= max_size_ - at) return at + size;
    fail(ErrorCode::kTooLarge);
    return at;
  }

  Byte* end_;
  std::size_t room_;
  std::size_t max_size_;
  ErrorCode error_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
