// The `Out` of a stream, which must know each length before it writes what follows.
//
// One pass checks the message and notes the sizes of the first sub-messages, as many as the scratch
// memory holds. The pass that writes uses them up, and then measures the next sub-message to get
// more. So each byte is measured once with enough scratch, and once per level with none.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "xlawire/codec/encode/encoder.hpp"
#include "xlawire/wire/packed.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A sink with its type erased.
struct AnySink {
  bool (*write)(void* state, ByteSpan chunk) noexcept;
  void* state;
};

class SinkWriter {
 public:
  /// The bytes so far.
  using Cursor = std::size_t;
  using Operation = PlainTables;
  static constexpr bool kBackward = false;

  /// Starts with the pass that checks.
  SinkWriter(std::span<std::size_t> sizes, std::size_t max_size) noexcept
      : sizes_(sizes), max_size_(max_size) {}

  /// Ends the pass that checks. Needs a buffer that is not empty.
  void start_writing(AnySink sink, std::span<Byte> buffer) noexcept {
    sink_ = sink;
    buffer_ = buffer;
    max_size_ = kSizeMax;
    pass_ = Pass::kWrite;
  }

  void flush() noexcept {
    if (filled_ == 0 || failed(error_)) return;
    if (sink_.write(sink_.state, buffer_.first(filled_))) {
      delivered_ += filled_;
    } else {
      fail(ErrorCode::kSinkFailed);
    }
    filled_ = 0;
  }

  [[nodiscard]] ErrorCode error() const noexcept { return error_; }
  /// The bytes that the sink has taken.
  [[nodiscard]] std::size_t delivered() const noexcept { return delivered_; }
  /// After the pass that checks: how many sizes it would have noted.
  [[nodiscard]] std::size_t sub_messages() const noexcept { return noted_; }

  XLAWIRE_NOINLINE Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    return put<kMaxTokenSize>(at, [&](Byte* out) { return write_token(out, tag, value); });
  }

  Cursor varint(Cursor at, std::uint64_t value) noexcept {
    return put<kMaxVarintSize>(at, [&](Byte* out) { return write_varint(out, value); });
  }

  Cursor text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
              bool is_string) noexcept {
    if (size == 0) return at;
    if (is_string && pass_ == Pass::kCheck && !is_utf8({data, size})) {
      fail(ErrorCode::kInvalidUtf8);
    }
    return raw(number(at, tag, size), data, size);
  }

  Cursor packed(Cursor at, std::uint32_t tag, FieldType type, const Byte* numbers,
                std::size_t count) noexcept {
    if (count == 0) return at;
    const std::size_t size = packed_size(type, numbers, count);
    at = number(at, tag, size);
    if (pass_ != Pass::kWrite) return advance(at, size);
    if (!is_varint(type) && std::endian::native == std::endian::little) {
      return raw(at, numbers, size);
    }
    const std::size_t width = width_of(type);
    for (; count != 0 && !failed(error_); --count, numbers += width) {
      at = is_varint(type) ? varint(at, load_number(type, numbers)) : put<8>(at, [&](Byte* out) {
        copy_little(out, numbers, width, width);
        return out + width;
      });
    }
    return at;
  }

  XLAWIRE_NOINLINE Cursor raw(Cursor at, const Byte* data, std::size_t size) noexcept {
    for (std::size_t done = 0; pass_ == Pass::kWrite && done != size && !failed(error_);) {
      const std::size_t part = std::min(size - done, buffer_.size() - filled_);
      std::memcpy(buffer_.data() + filled_, data + done, part);
      done += part;
      filled_ += part;
      if (filled_ == buffer_.size()) flush();
    }
    return advance(at, size);
  }

  template <class Body>
  Cursor nested(Cursor at, std::uint32_t tag, Body body) noexcept {
    if (failed(error_)) return at;
    if (pass_ != Pass::kWrite) {
      const std::size_t size = measure(body);
      return advance(number(at, tag, size), size);
    }
    if (used_ < std::min(noted_, sizes_.size())) return body(number(at, tag, sizes_[used_++]));
    noted_ = 0;
    used_ = 1;
    pass_ = Pass::kMeasure;
    const std::size_t size = measure(body);
    pass_ = Pass::kWrite;
    return body(number(at, tag, size));
  }

  void fail(ErrorCode code) noexcept {
    if (!failed(error_)) error_ = code;
  }

 private:
  enum class Pass : std::uint8_t { kCheck, kMeasure, kWrite };

  /// Notes sizes in the order in which the sub-messages start.
  std::size_t measure(auto body) noexcept {
    const std::size_t slot = noted_++;
    const std::size_t size = body(0);
    if (slot < sizes_.size()) sizes_[slot] = size;
    return size;
  }

  /// `write(out)` returns the end of at most `MaxSize` bytes.
  template <std::size_t MaxSize>
  XLAWIRE_INLINE Cursor put(Cursor at, auto write) noexcept {
    std::array<Byte, MaxSize> aside;
    const bool fits = pass_ == Pass::kWrite && buffer_.size() - filled_ > MaxSize;
    Byte* start = fits ? buffer_.data() + filled_ : aside.data();
    const std::size_t size = distance(start, write(start));
    if (fits) filled_ += size;
    return fits || pass_ != Pass::kWrite ? advance(at, size) : raw(at, start, size);
  }

  Cursor advance(Cursor at, std::size_t size) noexcept {
    if (size <= max_size_ - at) return at + size;
    fail(ErrorCode::kTooLarge);
    return at;
  }

  AnySink sink_{};
  std::span<Byte> buffer_;
  std::size_t filled_ = 0;
  std::size_t delivered_ = 0;
  std::span<std::size_t> sizes_;
  std::size_t noted_ = 0;
  std::size_t used_ = 0;
  std::size_t max_size_;
  Pass pass_ = Pass::kCheck;
  ErrorCode error_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
