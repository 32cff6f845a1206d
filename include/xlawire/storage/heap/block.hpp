// The blocks of heap memory that arenas are made of, and the bounded cache of free ones.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/mapping.hpp"
#include "xlawire/storage/heap/node.hpp"
#include "xlawire/storage/heap/page_heap.hpp"
#include "xlawire/storage/heap/poison.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

struct Block;

/// An arena's note of a large payload, which has a block of its own. The payload's handle frees the
/// block when it is dropped, or takes it along when it is moved, and either ends the loan. The
/// arena frees those that are left, such as a string that the input went on to overwrite.
struct Loan {
  Block* block;  ///< Null once the loan has ended.
  Loan* next;
};

/// The start of each block. An arena's first block stands for the whole arena.
struct alignas(kNodeAlignment) Block {
  /// From this size on a block is mapped. A process may have only so many mappings.
  static constexpr std::size_t kSmallestMapped = std::size_t{256} << 10;
  /// Small enough for new pages to be in the CPU's cache still when they are filled.
  static constexpr std::size_t kPrefaultStep = std::size_t{128} << 10;

  std::size_t size = 0;  ///< With this header.
  Block* first = this;
  Block* next = nullptr;
  std::size_t owners = 0;       ///< Atomic; in the first block.
  Block* kept_alive = nullptr;  ///< Another arena that this one owns a count on.
  Loan* loans = nullptr;        ///< In a first block, all of them; in a payload's block, its own.
  std::uint32_t place = 0;      ///< Of its `Allocation`.
  std::uint32_t prefaulted_steps = 0;

  Byte* start() noexcept { return reinterpret_cast<Byte*>(this); }
  Byte* begin() noexcept { return start() + sizeof(Block); }
  [[nodiscard]] bool is_mapped() const noexcept { return size >= kSmallestMapped; }

  /// Gets pages for the block up to `needed`, and returns how far it has them.
  Byte* prefault_to(const Byte* needed) noexcept {
    if (!is_mapped()) return start() + size;
    const std::size_t done = prefaulted_steps * kPrefaultStep;
    const std::size_t steps = (distance(start(), needed) + kPrefaultStep - 1) / kPrefaultStep;
    if (steps > prefaulted_steps) {
      prefault(start() + done, std::min(steps * kPrefaultStep, size) - done);
      prefaulted_steps = static_cast<std::uint32_t>(steps);
    }
    return start() + std::min(std::size_t{prefaulted_steps} * kPrefaultStep, size);
  }
};

XLAWIRE_INLINE Block* allocate_block(std::size_t size) noexcept {
  const Allocation allocation = size < Block::kSmallestMapped
                                    ? allocate_bytes(align_node(size))
                                    : Allocation{static_cast<Byte*>(map_memory(size)), 0};
  if (allocation.memory == nullptr) return nullptr;
  return ::new (allocation.memory) Block{.size = size, .place = allocation.place};
}

XLAWIRE_INLINE void free_block(Block* block) noexcept {
  unpoison(block, block->size);
  if (block->is_mapped()) return unmap_memory(block, block->size);
  free_bytes({block->start(), block->place});
}

/// Keeps large free blocks, since new ones cost a page fault for every 4 KiB. A thread that finds
/// the cache busy does without it, so nothing ever waits.
class BlockCache {
 public:
  static constexpr std::size_t kSmallestBlock = std::size_t{32} << 10;
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;

  /// The smallest block that has `size` bytes and at most a quarter more, or null.
  Block* take(std::size_t size) noexcept {
    if (size < kSmallestBlock || !try_lock()) return nullptr;
    std::size_t best = count_;
    std::size_t least_waste = size / 4 + 1;
    for (std::size_t i = count_; i-- != 0 && least_waste != 0;) {
      if (slots_[i].size < size || slots_[i].size - size >= least_waste) continue;
      least_waste = slots_[i].size - size;
      best = i;
    }
    Block* block = best == count_ ? nullptr : remove(best);
    unlock();
    if (block == nullptr) return nullptr;
    unpoison(block->begin(), block->size - sizeof(Block));
    *block = {.size = block->size, .first = block, .prefaulted_steps = block->prefaulted_steps};
    return block;
  }

  /// Keeps a large block in place of the oldest ones, or frees it.
  XLAWIRE_NOINLINE void give(Block* block) noexcept {
    if (block->size > kMaxBytes || !try_lock()) return discard(block);
    while (count_ == slots_.size() || bytes_ + block->size > kMaxBytes) discard(remove(0));
    poison(block->begin(), block->size - sizeof(Block));
    slots_[count_++] = {block, block->size};
    bytes_ += block->size;
    unlock();
  }

  void clear() noexcept {
    if (!try_lock()) return;
    while (count_ != 0) discard(remove(count_ - 1));
    unlock();
  }

 private:
  /// The size stands here too, so that a search need not touch each block.
  struct Slot {
    Block* block;
    std::size_t size;
  };

  bool try_lock() noexcept { return !__atomic_test_and_set(&locked_, __ATOMIC_ACQUIRE); }
  void unlock() noexcept { __atomic_clear(&locked_, __ATOMIC_RELEASE); }

  static void discard(Block* block) noexcept {
    if (!block->is_mapped()) discard_pages(block->begin(), block->size - sizeof(Block));
    free_block(block);
  }

  Block* remove(std::size_t index) noexcept {
    const Slot slot = slots_[index];
    std::copy(slots_.data() + index + 1, slots_.data() + count_, slots_.data() + index);
    --count_;
    bytes_ -= slot.size;
    return slot.block;
  }

  // A snapshot has a block for each large tensor. The oldest comes first.
  std::array<Slot, kSmallCode ? 64 : 1024> slots_{};
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  bool locked_ = false;
};

inline constinit BlockCache block_cache;

#if !defined(XLAWIRE_NO_HEAP)
/// A shared library may have a cache of its own, which nobody could free once it is unloaded. The
/// priority puts this after the destructors of static messages.
[[gnu::destructor(101)]] static void free_cache_at_unload() noexcept { block_cache.clear(); }
#endif

/// A block of at least `size` bytes; null if there is no memory.
inline Block* acquire_block(std::size_t size) noexcept {
  Block* block = block_cache.take(size);
  return block != nullptr ? block : allocate_block(size);
}

/// Gives up an arena's blocks. Returns the arena that it kept alive, if any.
inline Block* release_blocks(Block* first) noexcept {
  Block* kept_alive = first->kept_alive;
  for (const Loan* loan = first->loans; loan != nullptr; loan = loan->next) {
    if (loan->block != nullptr) block_cache.give(loan->block);
  }
  for (Block* block = first; block != nullptr;) {
    Block* next = block->next;
    block->size < BlockCache::kSmallestBlock ? free_block(block) : block_cache.give(block);
    block = next;
  }
  return kept_alive;
}

/// The arena that holds a node of `Origin::kArena`. The node's header has the low bits of its
/// block's address, which is enough, since the block starts less than `kBlockReach` before it.
inline Block* arena_of(Byte* data) noexcept {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(data);
  const auto offset = (address - (header_of(data) & kBlockMask)) & kBlockMask;
  return reinterpret_cast<Block*>(data - offset)->first;
}

inline void retain_arena(Block* arena) noexcept {
  __atomic_fetch_add(&arena->owners, 1, __ATOMIC_RELAXED);
}

/// The last owner frees the blocks, and gives up the arena's own count on `kept_alive`.
XLAWIRE_NOINLINE inline void release_arena(Block* arena) noexcept {
  // A sole owner races with nobody, and saves the locked instruction.
  while (arena != nullptr && (__atomic_load_n(&arena->owners, __ATOMIC_ACQUIRE) == 1 ||
                              __atomic_sub_fetch(&arena->owners, 1, __ATOMIC_ACQ_REL) == 0)) {
    arena = release_blocks(arena);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
