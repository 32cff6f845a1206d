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

#include "xlawire/codec/hot_encoder.hpp"
#include "xlawire/codec/memo.hpp"
#include "xlawire/storage/arena.hpp"
#include "xlawire/wire/packed.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class ScratchWriter {
 public:
  using Cursor = Byte*;
  using Operation = Encoding<ScratchWriter>;
  static constexpr bool kBackward = true;

  ScratchWriter(Memory memory, std::size_t max_size) noexcept
      : max_size_(max_size), arena_(memory, kSizeMax, 1024) {}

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

  XLAWIRE_INLINE Cursor number(Cursor at, std::uint32_t tag, std::uint64_t value) noexcept {
    at = with_room(at, 0);
    const WireType type = wire_type_of(tag);
    if (type == WireType::kFixed32) {
      store_little(at -= 4, static_cast<std::uint32_t>(value));
    } else if (type == WireType::kFixed64) {
      store_little(at -= 8, value);
    } else {
      at = value < (1 << 28) ? prepend_padded_varint(at, value) : prepend_long(at, value);
    }
    return prepend(at, tag);
  }

  template <std::uint32_t Tag>
  XLAWIRE_INLINE Cursor flag(Cursor at, Byte value) noexcept {
    if constexpr (varint_size(Tag) != 2) return number(at, Tag, value);
    at = with_room(at, 0) - 3;
    store_little(at, two_byte_varint(Tag));
    at[2] = value;
    return at;
  }

  XLAWIRE_INLINE Cursor text(Cursor at, std::uint32_t tag, const Byte* data, std::size_t size,
                             bool is_utf8) noexcept {
    bool is_ascii = false;
    if (size <= kMaxPaddedCopy) [[likely]] {
      at = with_room(at, size) - size;
      is_ascii = copy_padded(at, data, size);
    } else {
      at = with_room(raw(at, data, size), 0);
    }
    if (is_utf8 && !is_ascii) [[unlikely]] {
      check_utf8(data, size);
    }
    return prepend(prepend(at, size), tag);
  }

  XLAWIRE_INLINE Cursor packed(Cursor at, std::uint32_t tag, FieldType type, const Byte* numbers,
                               std::size_t count) noexcept {
    if (!is_varint(type) || count >= kFewestForKernel) {
      const std::size_t before = position(at);
      return close(bulk(at, type, numbers, count), tag, before);
    }
    Cursor end = at = with_room(at, kFewestForKernel * kMaxVarintSize);
    do {
      at = prepend_padded_varint(at, load_number(type, numbers + --count * width_of(type)));
    } while (count != 0);
    return prepend(prepend(at, distance(at, end)), tag);
  }

  XLAWIRE_NOINLINE Cursor raw(Cursor at, const Byte* data, std::size_t size) noexcept {
    if (size < kSmallestReference)
      return static_cast<Byte*>(std::memcpy(with_room(at, size) - size, data, size));
    end_piece(at);
    add_piece(data, size);
    origin_ += size;
    return at;
  }

  template <class Body>
  XLAWIRE_INLINE Cursor nested(Cursor at, std::uint32_t tag, const Child& child,
                               Body body) noexcept {
    if (child.is_shared) {
      const Written* known = written_.find(child.message);
      if (known != nullptr && known->depth <= child.depth) {
        const std::size_t size = known->size;
        const Byte* from = known->data;
        at = with_room(at, size) - size;
        copy_padded(at, from, size);
        return prepend(prepend(at, size), tag);
      }
    }
    const std::size_t before = position(at);
    at = body(at);
    if (child.is_shared) {
      // Only if it lies in one piece.
      const std::size_t size = position(at) - before;
      if (size <= std::min(distance(at, top_), kSmallestReference) && size != 0) {
        written_.insert(child.message, {at, static_cast<std::uint32_t>(size), child.depth});
      }
    }
    return close(at, tag, before);
  }

  XLAWIRE_COLD void fail(ErrorCode code) noexcept {
    if (!failed(error_)) error_ = code;
  }

  Cursor length(Cursor at, std::size_t size) noexcept { return prepend(with_room(at, 0), size); }

 private:
  /// Below every cursor that `with_room` returns there is room for this much more: a tag, a number
  /// and the padding that copies overwrite.
  static constexpr std::size_t kSlack = 48;
  static constexpr std::size_t kSmallestReference = 2048;

  struct Piece {
    const Byte* data;
    std::size_t size;
    const Piece* next;
  };
  struct Written {
    const Byte* data;
    std::uint32_t size;
    std::uint32_t depth;
  };

  /// For tags and lengths, whose long forms are not worth inlining.
  XLAWIRE_INLINE static Cursor prepend(Cursor at, std::uint64_t value) noexcept {
    if (value < (1 << 14)) [[likely]] {
      return prepend_padded_varint(at, value);
    }
    return prepend_long(at, value);
  }
  XLAWIRE_NOINLINE static Cursor prepend_long(Cursor at, std::uint64_t value) noexcept {
    return prepend_padded_varint(at, value);
  }

  XLAWIRE_INLINE Cursor close(Cursor at, std::uint32_t tag, std::size_t before) noexcept {
    at = with_room(at, 0);
    return prepend(prepend(at, position(at) - before), tag);
  }

  /// Needs `size <= kSmallestReference`.
  XLAWIRE_INLINE Cursor with_room(Cursor at, std::size_t size) noexcept {
    return at - floor_ >= static_cast<std::ptrdiff_t>(size) ? at : next_chunk(at);
  }

  Cursor open(Byte* chunk, std::size_t size, std::size_t written) noexcept {
    floor_ = chunk + kSlack;
    top_ = chunk + size;
    origin_ = reinterpret_cast<std::uintptr_t>(top_) + written;
    return top_;
  }

  /// After a failure the walk goes on to its end, over and over the first chunk.
  XLAWIRE_COLD Cursor next_chunk(Cursor at) noexcept {
    const std::size_t written = position(at);
    if (written > max_size_) fail(ErrorCode::kTooLarge);
    end_piece(at);
    const std::size_t size =
        std::clamp(std::bit_floor(written | 1), std::size_t{64} << 10, kHugePage - 256);
    Byte* chunk = failed(error_) ? nullptr : arena_.allocate_payload(0, size, kHeaderOnly);
    if (chunk != nullptr) return open(chunk, size, written);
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

  XLAWIRE_NOINLINE void check_utf8(const Byte* data, std::size_t size) noexcept {
    if (find_invalid_utf8(data, data + size) != data + size) fail(ErrorCode::kInvalidUtf8);
  }

  XLAWIRE_NOINLINE Cursor bulk(Cursor at, FieldType type, const Byte* numbers,
                               std::size_t count) noexcept {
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
  std::array<Byte, 4096> first_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
