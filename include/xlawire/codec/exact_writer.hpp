// The `Out` of a small-code build, which needs no scratch memory: a first pass measures and checks,
// and a second fills exactly that many bytes, backwards.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/codec/encoder.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class ExactWriter {
 public:
  /// The bytes written so far.
  using Cursor = std::size_t;
  using Operation = PlainTables;
  static constexpr bool kBackward = true;

  /// Writes before `end`, or only measures if it is null.
  ExactWriter(Byte* end, std::size_t max_size) noexcept : end_(end), max_size_(max_size) {}

  [[nodiscard]] ErrorCode error() const noexcept { return error_; }

  XLAWIRE_NOINLINE Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    std::array<Byte, kMaxTokenSize> token;
    return raw(at, token.data(), distance(token.data(), write_token(token.data(), tag, value)));
  }

  Cursor text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
              bool is_utf8) noexcept {
    if (is_utf8 && end_ == nullptr && find_invalid_utf8(data, data + size) != data + size) {
      fail(ErrorCode::kInvalidUtf8);
    }
    return number(raw(at, data, size), tag, size);
  }

  Cursor packed(Cursor at, std::uint32_t tag, FieldType type, const Byte* numbers,
                std::size_t count) noexcept {
    const Cursor before = at;
    const std::size_t width = width_of(type);
    if (is_varint(type)) {
      for (std::array<Byte, kMaxVarintSize> varint; count-- != 0;) {
        const Byte* end = write_varint(varint.data(), load_number(type, numbers + count * width));
        at = raw(at, varint.data(), distance(varint.data(), end));
      }
    } else {
      at = advance(at, count * width);
      if (end_ != nullptr) copy_little(end_ - at, numbers, count * width, width);
    }
    return number(at, tag, at - before);
  }

  Cursor raw(Cursor at, const Byte* data, std::size_t size) noexcept {
    at = advance(at, size);
    if (end_ != nullptr) std::memcpy(end_ - at, data, size);
    return at;
  }

  template <class Body>
  Cursor nested(Cursor at, std::uint32_t tag, const Child& /*child*/, Body body) noexcept {
    const Cursor after = body(at);
    return number(after, tag, after - at);
  }

  void fail(ErrorCode code) noexcept {
    if (!failed(error_)) error_ = code;
  }

 private:
  Cursor advance(Cursor at, std::size_t size) noexcept {
    if (size > max_size_ - at) return fail(ErrorCode::kTooLarge), at;
    return at + size;
  }

  Byte* end_;
  std::size_t max_size_;
  ErrorCode error_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
