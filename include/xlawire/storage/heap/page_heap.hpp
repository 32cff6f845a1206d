// Small allocations, which each thread cuts one after another from a page. Building a module field
// by field makes about nine for each instruction: `malloc` would take most of the time, and scatter
// them.
//
// A page is freed when the last of its allocations is, on any thread. The first `kMaxSpares` freed
// allocations are used again before that, so that short-lived values do not leave holes between
// lasting ones.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/poison.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

struct Allocation {
  Byte* memory;
  /// Its offset in its page times `kSizeLimit`, plus its size; zero if it is not in a page. Freeing
  /// needs both, and in this form they fit in a node's header.
  std::uint32_t place;
};

class PageHeap {
 public:
  static constexpr std::size_t kUnit = 8;
  static constexpr std::size_t kSizeLimit = 512;
  static constexpr std::size_t kPageSize = 2048;
  static constexpr std::size_t kMaxSpares = 1000;
  /// With the pages that spare allocations hold on to, at most 8 MiB.
  static constexpr std::size_t kMaxFreePages = (std::size_t{6} << 20) / kPageSize;

  /// Needs a multiple of `kUnit` below `kSizeLimit`, with room for an `Allocation`.
  XLAWIRE_INLINE Allocation take(std::size_t size) noexcept {
    if (is_linked(asan_poison)) return take_with_red_zone(size);
    return take_exactly(size);
  }

  /// Needs an allocation from a page, of any thread.
  XLAWIRE_INLINE void give(Allocation allocation) noexcept {
    const std::size_t size = size_of(allocation);
    // A spare starts with its link, which must stay readable.
    poison(allocation.memory + sizeof(Allocation), size - sizeof(Allocation));
    if (spare_room_ != 0) {
      --spare_room_;
      store(allocation.memory,
            Allocation{std::exchange(spares_[size / kUnit], allocation.memory), allocation.place});
    } else if (XLAWIRE_LIKELY(page_of(allocation) == emptying_)) {
      emptied_ += size;
    } else {
      give_to_other_page(allocation);
    }
  }

  /// Frees all pages that hold nothing in use.
  XLAWIRE_NOINLINE void clear() noexcept {
    release_spares();
    release(std::exchange(emptying_, nullptr), std::exchange(emptied_, 0));
    leave_page();
    while (free_pages_ != nullptr) ::operator delete(pop_page());
  }

 private:
  struct alignas(kUnit) Page {
    std::size_t in_use;  ///< Atomic. The bytes not yet released; those still to be cut count too.
    Page* next;
  };

  enum class State : std::uint8_t { kUnused, kOpen, kClosed };

  // Other thread-local objects may hold messages and be destroyed after this one, so the heap has
  // no destructor: once closed, it passes all calls on to `operator new`. A thread whose first use
  // comes after all such destructors, as in that of a `pthread_key`, leaks what it keeps.
  struct CloseAtThreadExit {
    PageHeap* heap;
    ~CloseAtThreadExit() {
      heap->clear();
      heap->spare_room_ = 0;
      heap->state_ = State::kClosed;
    }
  };

  static std::size_t size_of(Allocation allocation) noexcept {
    return allocation.place % kSizeLimit;
  }
  static Page* page_of(Allocation allocation) noexcept {
    return reinterpret_cast<Page*>(allocation.memory - allocation.place / kSizeLimit);
  }

  bool is_open() noexcept {
    if (state_ == State::kUnused) {
      thread_local const CloseAtThreadExit closer{this};
      state_ = State::kOpen;
      spare_room_ = kMaxSpares;
    }
    return state_ == State::kOpen;
  }

  XLAWIRE_INLINE Allocation take_exactly(std::size_t size) noexcept {
    if (spares_[size / kUnit] != nullptr) return pop_spare(spares_[size / kUnit]);
    if (XLAWIRE_UNLIKELY(size > left_)) return take_from_new_page(size);
    return cut(size);
  }

  XLAWIRE_COLD Allocation take_with_red_zone(std::size_t size) noexcept {
    const std::size_t padded = std::min(size + kRedZone, kSizeLimit - kUnit);
    const Allocation allocation = take_exactly(padded);
    if (allocation.memory == nullptr) return allocation;
    unpoison(allocation.memory, size);
    poison(allocation.memory + size, padded - size);
    return allocation;
  }

  XLAWIRE_INLINE Allocation cut(std::size_t size) noexcept {
    const std::size_t offset = kPageSize - left_;
    left_ -= size;
    return {reinterpret_cast<Byte*>(filling_) + offset,
            static_cast<std::uint32_t>(offset * kSizeLimit + size)};
  }

  XLAWIRE_NOINLINE Allocation take_from_new_page(std::size_t size) noexcept {
    if (!is_open()) return {static_cast<Byte*>(::operator new(size, std::nothrow)), 0};
    // None of the spares had this size. If they are also near their limit, they are probably of
    // sizes that the program has stopped using, and only hold on to pages.
    if (spare_room_ < kMaxSpares / 8) release_spares();
    leave_page();
    void* memory = free_pages_ != nullptr ? pop_page() : ::operator new(kPageSize, std::nothrow);
    if (memory == nullptr) return {nullptr, 0};
    filling_ = ::new (memory) Page{kPageSize, nullptr};
    left_ = kPageSize - sizeof(Page);
    return cut(size);
  }

  void release_spares() noexcept {
    for (Byte*& spare : spares_) {
      while (spare != nullptr) {
        const Allocation allocation = pop_spare(spare);
        release(page_of(allocation), size_of(allocation));
      }
    }
  }

  XLAWIRE_INLINE Allocation pop_spare(Byte*& spare) noexcept {
    const auto link = load<Allocation>(spare);
    ++spare_room_;
    return {std::exchange(spare, link.memory), link.place};
  }

  void leave_page() noexcept {
    release(std::exchange(filling_, nullptr), sizeof(Page) + std::exchange(left_, 0));
  }

  /// Neighbours are mostly freed one after another. So the bytes of one page are added up, and
  /// taken from its count in one atomic step when the turn of another page comes.
  XLAWIRE_NOINLINE void give_to_other_page(Allocation allocation) noexcept {
    if (!is_open()) return release(page_of(allocation), size_of(allocation));
    release(std::exchange(emptying_, page_of(allocation)),
            std::exchange(emptied_, size_of(allocation)));
  }

  void release(Page* page, std::size_t bytes) noexcept {
    if (page == nullptr || __atomic_sub_fetch(&page->in_use, bytes, __ATOMIC_ACQ_REL) != 0) return;
    if (state_ != State::kOpen || free_page_count_ == kMaxFreePages) return ::operator delete(page);
    page->next = std::exchange(free_pages_, page);
    ++free_page_count_;
  }

  Page* pop_page() noexcept {
    --free_page_count_;
    return std::exchange(free_pages_, free_pages_->next);
  }

  Page* filling_ = nullptr;
  std::size_t left_ = 0;  // Of `filling_`.
  Page* emptying_ = nullptr;
  std::size_t emptied_ = 0;  // Of `emptying_`, and not yet released.
  // A list for each size. A spare holds the address of the next one, and its own place.
  std::array<Byte*, kSizeLimit / kUnit> spares_{};
  std::size_t spare_room_ = 0;  // How many more spares may be kept.
  Page* free_pages_ = nullptr;
  std::size_t free_page_count_ = 0;
  State state_ = State::kUnused;
};

// MinGW frees a thread's variables before it destroys them.
#if defined(_WIN32)
inline constexpr bool kHasPageHeap = false;
#else
inline constexpr bool kHasPageHeap = !kSmallCode;
#endif

inline constinit thread_local PageHeap page_heap;

/// Needs a multiple of eight from 16 on. The memory is null if there is none.
XLAWIRE_INLINE Allocation allocate_bytes(std::size_t size) noexcept {
  if (kHasPageHeap && XLAWIRE_LIKELY(size < PageHeap::kSizeLimit)) return page_heap.take(size);
  return {static_cast<Byte*>(::operator new(size, std::nothrow)), 0};
}

XLAWIRE_INLINE void free_bytes(Allocation allocation) noexcept {
  if (kHasPageHeap && XLAWIRE_LIKELY(allocation.place != 0)) return page_heap.give(allocation);
  ::operator delete(allocation.memory);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
