// The blocks of heap memory that arenas are made of, and the bounded cache of free ones.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/node.hpp"
#include "xlawire/storage/poison.hpp"
#include "xlawire/storage/small_heap.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// The start of each block. An arena's first block stands for the whole arena.
struct alignas(kNodeAlignment) Block {
  std::size_t size = 0;  ///< With this header.
  Block* first = this;
  Block* next = nullptr;
  std::size_t owners = 0;       ///< Atomic; in the first block.
  Block* kept_alive = nullptr;  ///< Another arena that this one owns a count on.
  std::uint32_t ticket = 0;     ///< Of its `Lot`.
  bool has_new_huge_pages = false;

  Byte* begin() noexcept { return reinterpret_cast<Byte*>(this + 1); }
  Byte* end() noexcept { return reinterpret_cast<Byte*>(this) + size; }
};

/// Asks for huge pages where whole ones fit. Page faults would otherwise take most of a first
/// decode.
inline void advise_huge_pages([[maybe_unused]] void* memory,
                              [[maybe_unused]] std::size_t size) noexcept {
#if defined(MADV_HUGEPAGE)
  const std::size_t lead = (0 - reinterpret_cast<std::uintptr_t>(memory)) % kHugePage;
  if (size < lead + kHugePage) return;
  ::madvise(static_cast<Byte*>(memory) + lead, (size - lead) & ~(kHugePage - 1), MADV_HUGEPAGE);
#endif
}

/// Gives the rest of the huge page that `unused` lies in back to the system. It could be a quarter
/// of a decoded module. That range keeps small pages, so a block that comes from the cache is left
/// alone.
XLAWIRE_COLD inline void trim_huge_page([[maybe_unused]] Block* block,
                                        [[maybe_unused]] const Byte* unused) noexcept {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t kLargestPage = std::size_t{64} << 10;
  auto* const start = reinterpret_cast<Byte*>(block);
  const std::size_t from = (distance(start, unused) + kLargestPage - 1) & ~(kLargestPage - 1);
  const std::size_t size = (0 - from) % kHugePage;
  if (size == 0 || from + size > block->size) return;
  ::madvise(start + from, size, MADV_NOHUGEPAGE);
  ::madvise(start + from, size, MADV_DONTNEED);
#endif
}

XLAWIRE_INLINE Block* allocate_block(std::size_t size) noexcept {
  if (size < kHugePage) {
    const Lot lot = allocate_lot(align_node(size));
    return lot.memory == nullptr ? nullptr
                                 : ::new (lot.memory) Block{.size = size, .ticket = lot.ticket};
  }
  void* memory = ::operator new(size, std::align_val_t{kHugePage}, std::nothrow);
  if (memory == nullptr) return nullptr;
  advise_huge_pages(memory, size);
  return ::new (memory) Block{.size = size, .has_new_huge_pages = true};
}

XLAWIRE_INLINE void free_block(Block* block) noexcept {
  unpoison(block, block->size);
  if (block->size < kHugePage) return free_lot({reinterpret_cast<Byte*>(block), block->ticket});
  ::operator delete(block, std::align_val_t{kHugePage});
}

/// Keeps large free blocks, which `malloc` would hand back to the system and then fault in again.
/// A thread that finds the cache busy does without it, so nothing ever waits.
class BlockCache {
 public:
  static constexpr std::size_t kSmallestBlock = std::size_t{32} << 10;
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;

  /// The best block of at least `size` bytes that does not waste much, or null.
  Block* take(std::size_t size) noexcept {
    if (size < kSmallestBlock || !try_lock()) return nullptr;
    std::size_t best = count_;
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t found = blocks_[i]->size;
      const bool fits = found >= size && found - size <= size / 4;
      if (fits && (best == count_ || found <= blocks_[best]->size)) best = i;
    }
    Block* block = best == count_ ? nullptr : remove(best);
    unlock();
    if (block != nullptr) *block = Block{.size = block->size, .first = block};
    return block;
  }

  /// Keeps the block in place of the oldest ones, or frees it.
  XLAWIRE_NOINLINE void give(Block* block) noexcept {
    if (block->size < kSmallestBlock || block->size > kMaxBytes || !try_lock()) {
      return free_block(block);
    }
    while (count_ == blocks_.size() || bytes_ + block->size > kMaxBytes) free_block(remove(0));
    poison(block->begin(), block->size - sizeof(Block));
    blocks_[count_++] = block;
    bytes_ += block->size;
    unlock();
  }

  void clear() noexcept {
    if (!try_lock()) return;
    while (count_ != 0) free_block(remove(count_ - 1));
    unlock();
  }

 private:
  bool try_lock() noexcept { return !__atomic_test_and_set(&locked_, __ATOMIC_ACQUIRE); }
  void unlock() noexcept { __atomic_clear(&locked_, __ATOMIC_RELEASE); }

  Block* remove(std::size_t index) noexcept {
    Block* block = blocks_[index];
    std::copy(blocks_.data() + index + 1, blocks_.data() + count_, blocks_.data() + index);
    --count_;
    bytes_ -= block->size;
    return block;
  }

  std::array<Block*, 64> blocks_{};  // Oldest first.
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  bool locked_ = false;
};

inline constinit BlockCache block_cache;

/// A block of at least `size` bytes, poisoned after its header; null if there is no memory.
inline Block* acquire_block(std::size_t size) noexcept {
  Block* block = block_cache.take(size);
  if (block == nullptr) block = allocate_block(size);
  if (block != nullptr) poison(block->begin(), block->size - sizeof(Block));
  return block;
}

/// Gives up an arena's blocks. Returns the arena that it kept alive, if any.
inline Block* release_blocks(Block* first) noexcept {
  Block* kept_alive = first->kept_alive;
  for (Block* block = first; block != nullptr;) {
    Block* next = block->next;
    block->size < BlockCache::kSmallestBlock ? free_block(block) : block_cache.give(block);
    block = next;
  }
  return kept_alive;
}

/// The arena that holds a node of `Origin::kArena`.
inline Block* arena_of(Byte* data) noexcept {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(data);
  const auto offset = (address - (header_of(data) & kBlockMask)) & kBlockMask;
  return reinterpret_cast<Block*>(data - offset)->first;
}

inline void retain_arena(Block* arena) noexcept {
  __atomic_fetch_add(&arena->owners, 1, __ATOMIC_RELAXED);
}

XLAWIRE_NOINLINE inline void release_arena(Block* arena) noexcept {
  // A sole owner races with nobody, and saves the locked instruction.
  while (arena != nullptr && (__atomic_load_n(&arena->owners, __ATOMIC_ACQUIRE) == 1 ||
                              __atomic_sub_fetch(&arena->owners, 1, __ATOMIC_ACQ_REL) == 0)) {
    arena = release_blocks(arena);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
