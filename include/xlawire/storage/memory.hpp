// Where an edit or a decode gets its memory: from the heap, or from the caller's buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/heap_node.hpp"
#include "xlawire/storage/heap/node.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The caller's memory, handed out from its start and never freed piece by piece. A message that
/// uses it lives until the memory goes or `reset()` is called.
class Buffer {
 public:
  /// Any alignment will do; up to seven bytes go to it.
  template <ByteRange R>
    requires std::ranges::borrowed_range<R> &&
                 (!std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<R>>>)
  explicit Buffer(R&& memory) noexcept
      : begin_(reinterpret_cast<Byte*>(std::data(memory))), end_(begin_ + std::size(memory)) {
    const auto address = reinterpret_cast<std::uintptr_t>(begin_);
    begin_ += std::min<std::size_t>(detail::align_node(address) - address, std::size(memory));
    reset();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  [[nodiscard]] std::size_t used() const noexcept { return detail::distance(begin_, cursor_); }
  [[nodiscard]] std::span<Byte> unused() const noexcept { return {cursor_, end_}; }

  /// Frees everything. No message may still use the buffer.
  void reset() noexcept { cursor_ = begin_; }

  /// Takes `size` bytes, a multiple of eight; null if they do not fit.
  Byte* allocate(std::size_t size) noexcept {
    if (size > unused().size()) return nullptr;
    cursor_ += size;
    return cursor_ - size;
  }

 private:
  Byte* begin_;
  Byte* end_;
  Byte* cursor_ = nullptr;
};

/// A `Buffer`, or the heap. Calls that take one report a failed allocation by their result.
class Memory {
 public:
  Memory(Buffer& buffer) noexcept : buffer_(&buffer) {}
#if !defined(XLAWIRE_NO_HEAP)
  static Memory heap() noexcept { return Memory(nullptr); }
#else
  /// Declared only: calls that need the heap do not compile in this build.
  [[gnu::error("xlawire: XLAWIRE_NO_HEAP is set, so pass a Buffer")]] static Memory heap() noexcept;
#endif

  [[nodiscard]] bool is_heap() const noexcept { return kHasHeap && buffer_ == nullptr; }
  /// Needs `!is_heap()`.
  [[nodiscard]] Buffer& buffer() const noexcept { return *buffer_; }

 private:
  explicit Memory(Buffer* buffer) noexcept : buffer_(buffer) {}

  Buffer* buffer_;
};

namespace detail {

/// The heap, for a call on an `M` that was given no `Memory`.
template <class M>
Memory heap_for() noexcept {
  static_assert(kHasHeap || sizeof(M) == 0, "xlawire: XLAWIRE_NO_HEAP is set, so pass a Buffer");
  return Memory::heap();
}

/// A node of `bytes` bytes with room for `capacity` elements; null if there is no memory.
XLAWIRE_INLINE Byte* allocate_growable(Memory memory, std::size_t capacity, std::size_t bytes,
                                       std::size_t size = 0) noexcept {
  if (XLAWIRE_UNLIKELY(bytes > kMaxNodeBytes)) return nullptr;
  if (kHasHeap && XLAWIRE_LIKELY(memory.is_heap()))
    return allocate_heap_node(size, capacity, align_node(bytes));
  Byte* start = memory.buffer().allocate(kWithPrefix + align_node(bytes));
  if (start == nullptr) return nullptr;
  set_header(start + kWithPrefix, size, static_cast<std::uint64_t>(Origin::kBuffer));
  make_growable(start + kWithPrefix, capacity);
  return start + kWithPrefix;
}

/// Doubling keeps a run of appends linear.
constexpr std::size_t grown_capacity(std::size_t size, std::size_t extra) noexcept {
  return saturating_add(size, std::max(size, extra));
}

/// Turns the result of an edit on the heap into an exception.
inline void or_throw(bool allocated) {
  if (!allocated) [[unlikely]] {
    throw_or_trap<std::bad_alloc>();
  }
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
