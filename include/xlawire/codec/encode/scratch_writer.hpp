// The `Out` of `encode`: one pass, backwards, into scratch memory.
//
// The result is a list of pieces. Large strings and float arrays become pieces of their own that
// point into the message, so that they are copied only once, to the caller's output.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "xlawire/codec/encode/hot_encoder.hpp"
#include "xlawire/codec/memo.hpp"
#include "xlawire/storage/heap/arena.hpp"
#include "xlawire/wire/packed.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class ScratchWriter {
 public:
  using Cursor = Byte*;
  using Operation = Encoding<ScratchWriter>;
  static constexpr bool kBackward = true;

  ScratchWriter(Memory memory, std::size_t max_size) noexcept
      : max_size_(max_size), arena_(memory, kSizeMax, kRoomForPieces) {}

  Cursor start() noexcept { return open(first_.data(), first_.size(), 0); }

  /// The bytes written so far.
  [[nodiscard]] XLAWIRE_INLINE std::size_t position(const Byte* at) const noexcept {
    return origin_ - reinterpret_cast<std::uintptr_t>(at);
  }
  [[nodiscard]] ErrorCode error() const noexcept { return error_; }

  /// Calls `take(data, size)` on each piece of the result, from its start.
  template <class Take>
  void for_each_piece(const Byte* at, Take take) const {
    if (at != top_) take(at, distance(at, top_));
    for (const Piece* piece = pieces_; piece != nullptr; piece = piece->next)
      take(piece->data, piece->size);
  }

  XLAWIRE_INLINE Cursor ready(Cursor at) noexcept { return at >= floor_ ? at : next_segment(at); }

  XLAWIRE_INLINE static Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    const WireType type = wire_type_of(tag);
    if (type == WireType::kFixed32) {
      store_little(at -= 4, static_cast<std::uint32_t>(value));
    } else if (type == WireType::kFixed64) {
      store_little(at -= 8, value);
    } else {
      at = prepend(at, value);
    }
    return prepend(at, tag);
  }

  template <std::uint32_t Tag>
  XLAWIRE_INLINE static Cursor flag(Cursor at, Byte value) noexcept {
    *--at = value;
    return prepend_padded_varint(at, Tag);
  }

  XLAWIRE_INLINE Cursor text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
                             bool is_string) noexcept {
    if (XLAWIRE_LIKELY(is_from_one_to(size, kShortPayload) &&
                       (copy_padded(at - size, data, size) || !is_string))) {
      return short_header(at - size, tag, size);
    }
    return any_text(at, tag, data, size, is_string);
  }

  XLAWIRE_INLINE Cursor packed(Cursor at, std::uint32_t tag, FieldType type, const Byte* numbers,
                               std::size_t count) noexcept {
    if (type == FieldType::kBool && is_from_one_to(count, kHeaderOnly)) [[likely]] {
      // A `bool` is its own varint. One word takes them all, with some of the node's header.
      store(at - kHeaderOnly, load<std::uint64_t>(numbers + count - kHeaderOnly));
      return short_header(at - count, tag, count);
    }
    if (type == FieldType::kBool || !is_varint(type) ||
        XLAWIRE_UNLIKELY(!is_from_one_to(count, kShortPayload / kMaxVarintSize))) {
      return any_packed(at, tag, type, numbers, count);
    }
    const Byte* const end = at;
    do {
      at = prepend_padded_varint(at, load_number(type, numbers + --count * width_of(type)));
    } while (count != 0);
    return short_header(at, tag, distance(at, end));
  }

  XLAWIRE_NOINLINE Cursor raw(Cursor at, const Byte* data, std::size_t size) noexcept {
    if (size < kSmallestReference) {
      at = ready(at) - size;
      std::memmove(at, data, size);  // After a failure a recalled field may lie here.
    } else {
      XLAWIRE_TAKEN("payload by reference");
      end_piece(at);
      add_piece(data, size);
      origin_ += size;
    }
    return ready(at);
  }

  XLAWIRE_INLINE Cursor close(Cursor at, std::uint32_t tag, std::size_t before) noexcept {
    const std::size_t size = position(at) - before;
    if (XLAWIRE_UNLIKELY(!is_from_one_to(tag, 0x7f) || size >= kTwoByteLimit))
      return ready(any_header(at, tag, size));
    at = prepend_padded_varint(at, size) - 1;
    *at = static_cast<Byte>(tag);
    return ready(at);
  }

  void remember(Cursor at, Handle box, Place place, std::size_t before) noexcept {
    const std::size_t size = position(at) - before;
    // `recall` copies from the scratch memory, so the whole field must lie in the current piece.
    if (size > std::min(distance(at, top_), kSmallestReference)) return;
    written_.insert(
        box, {at + size, static_cast<std::uint32_t>(size - varint_size(place.tag)), place.depth});
  }

  XLAWIRE_INLINE bool recall(Cursor& at, Handle box, Place place) noexcept {
    const Written* known = written_.find(box);
    if (XLAWIRE_UNLIKELY(known == nullptr || known->depth > place.depth)) return false;
    XLAWIRE_TAKEN("shared encode");
    const Byte* const end = known->end;
    const std::size_t size = known->size;
    if (XLAWIRE_LIKELY(size <= kStride)) {
      copy_stride(at, end);
      at -= size;
    } else if (XLAWIRE_LIKELY(size <= kShortPayload)) {
#pragma GCC unroll 4
      for (std::size_t done = 0; done < kShortPayload; done += kStride)
        copy_stride(at - done, end - done);
      at -= size;
    } else {
      at = raw(at, end - size, size);
    }
    at = prepend(at, place.tag);
    return true;
  }

  XLAWIRE_COLD void fail(ErrorCode code) noexcept {
    if (!failed(error_)) error_ = code;
  }

  static Cursor length(Cursor at, std::size_t size) noexcept { return prepend(at, size); }

 private:
  static constexpr std::size_t kStride = 2 * kVectorSize;
  static constexpr std::size_t kSmallestReference = 2048;
  static constexpr std::size_t kRoomForPieces = 1024;
  static constexpr std::size_t kFirstSegment = 4096;
  static constexpr std::size_t kSmallestSegment = std::size_t{64} << 10;
  static constexpr std::size_t kLargestSegment = std::size_t{2} << 20;
  /// The room below every cursor that `ready` returns: for the short fields, then a header and the
  /// padding that copies overwrite.
  static constexpr std::size_t kSlack =
      (kWritesWhenReady + 1) * (kShortPayload + kMaxTokenSize) + kStride;
  static_assert(kSmallestReference <= kSlack);

  struct Piece {
    const Byte* data;
    std::size_t size;
    const Piece* next;
  };
  struct Written {
    const Byte* end;
    std::uint32_t size;  ///< With the length, but not the tag.
    std::uint32_t depth;
  };

  /// Copies the bytes before `from` to before `to`.
  XLAWIRE_INLINE static void copy_stride(Byte* to, const Byte* from) noexcept {
    const auto low = load<Vector>(from - kStride);
    store(to - kVectorSize, load<Vector>(from - kVectorSize));
    store(to - kStride, low);
  }

  /// Long forms are worth inlining only in a loop.
  XLAWIRE_INLINE static Cursor prepend(Cursor at, std::uint64_t value) noexcept {
    if (value < kTwoByteLimit) [[likely]] {
      return prepend_padded_varint(at, value);
    }
    return prepend_long(at, value);
  }
  XLAWIRE_NOINLINE static Cursor prepend_long(Cursor at, std::uint64_t value) noexcept {
    return prepend_padded_varint(at, value);
  }

  XLAWIRE_INLINE static Cursor short_header(Cursor at, std::uint32_t tag,
                                            std::size_t size) noexcept {
    *--at = static_cast<Byte>(size);
    return prepend(at, tag);
  }
  /// The outermost message has no tag, and no header.
  XLAWIRE_NOINLINE static Cursor any_header(Cursor at, std::uint32_t tag,
                                            std::size_t size) noexcept {
    return tag == 0 ? at : prepend(prepend(at, size), tag);
  }

  XLAWIRE_NOINLINE Cursor any_text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
                                   bool is_string) noexcept {
    if (size == 0) return at;
    bool is_ascii = false;
    if (size <= kMaxPaddedCopy) {
      at = ready(at) - size;
      is_ascii = copy_padded(at, data, size);
      at = ready(at);
    } else {
      at = raw(at, data, size);
    }
    if (is_string && !is_ascii && !is_utf8({data, size})) {
      fail(ErrorCode::kInvalidUtf8);
    }
    return any_header(at, tag, size);
  }

  XLAWIRE_NOINLINE Cursor any_packed(Cursor at, std::uint32_t tag, FieldType type,
                                     const Byte* numbers, std::size_t count) noexcept {
    if (count == 0) return at;
    const std::size_t before = position(at);
    at = bulk(at, type, numbers, count);
    return any_header(at, tag, position(at) - before);
  }

  Cursor open(Byte* segment, std::size_t size, std::size_t written) noexcept {
    floor_ = segment + kSlack;
    top_ = segment + size;
    origin_ = reinterpret_cast<std::uintptr_t>(top_) + written;
    return top_;
  }

  /// The walk has no way to stop early. So after a failure it goes on writing, into the first
  /// segment again and again.
  XLAWIRE_COLD Cursor next_segment(Cursor at) noexcept {
    const std::size_t written = position(at);
    if (written > max_size_) fail(ErrorCode::kTooLarge);
    end_piece(at);
    const std::size_t size =
        std::clamp(std::bit_floor(written | 1), kSmallestSegment, kLargestSegment);
    Byte* segment = failed(error_) ? nullptr : arena_.allocate_payload(0, size, kHeaderOnly);
    if (segment != nullptr) return open(segment, size, written);
    fail(ErrorCode::kOutOfMemory);
    return open(first_.data(), first_.size(), written);
  }

  void end_piece(Cursor at) noexcept {
    if (at != top_) add_piece(at, distance(at, top_));
    top_ = at;
  }

  void add_piece(const Byte* data, std::size_t size) noexcept {
    Byte* memory = failed(error_) ? nullptr : arena_.allocate(0, sizeof(Piece), kHeaderOnly);
    if (memory == nullptr) return fail(ErrorCode::kOutOfMemory);
    pieces_ = ::new (memory) Piece{data, size, pieces_};
  }

  Cursor bulk(Cursor at, FieldType type, const Byte* numbers, std::size_t count) noexcept {
    const std::size_t width = width_of(type);
    if (type == FieldType::kBool ||
        (!is_varint(type) && std::endian::native == std::endian::little)) {
      return raw(at, numbers, count * width);
    }
    std::array<Byte, kVarintBatch * kMaxVarintSize> batch;
    while (count != 0 && !failed(error_)) {
      const std::size_t taken = std::min(count, kVarintBatch);
      count -= taken;
      const Byte* from = numbers + count * width;
      std::size_t size = taken * width;
      // The CPU does not foresee batches that come backwards.
      constexpr std::ptrdiff_t kAhead = 4096;
      for (std::size_t line = 0; line < size; line += kCacheLine) prefetch(from + line, -kAhead);
      if (is_varint(type)) {
        size =
            distance(batch.data(), best_kernels().write_varints(type, from, taken, batch.data()));
      } else {
        copy_little(batch.data(), from, size, width);
      }
      at = raw(at, batch.data(), size);
    }
    return at;
  }
  static_assert(kVarintBatch * kMaxVarintSize < kSmallestReference, "a batch must be copied");

  Byte* floor_ = nullptr;
  Byte* top_ = nullptr;        // The end of the piece being written.
  std::uintptr_t origin_ = 0;  // The address that position 0 would have if all were one piece.
  const Piece* pieces_ = nullptr;
  std::size_t max_size_;
  ErrorCode error_ = ErrorCode::kNone;
  Arena arena_;
  Memo<Written> written_;
  std::array<Byte, kFirstSegment + kSlack> first_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
