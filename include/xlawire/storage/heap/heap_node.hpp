// Nodes on the heap, which edits make.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/block.hpp"
#include "xlawire/storage/heap/node.hpp"
#include "xlawire/storage/heap/page_heap.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

XLAWIRE_NOINLINE inline Byte* allocate_own_block(std::size_t size) noexcept {
  Block* block = acquire_block(sizeof(Block) + size);
  if (block == nullptr) return nullptr;
  poison(block->begin() + size, block->size - sizeof(Block) - size);
  return block->begin();
}

/// Needs a node of `Origin::kOwnBlock`.
inline Block* own_block_of(Byte* data) noexcept {
  return reinterpret_cast<Block*>(data - kWithPrefix) - 1;
}

/// A growable node of `bytes` bytes, a multiple of eight; null if there is no memory.
XLAWIRE_INLINE Byte* allocate_heap_node(std::size_t size, std::size_t capacity,
                                        std::size_t bytes) noexcept {
  bytes += kWithPrefix;
  const bool is_small = bytes < BlockCache::kSmallestBlock;
  const Allocation allocation =
      XLAWIRE_LIKELY(is_small) ? allocate_bytes(bytes) : Allocation{allocate_own_block(bytes), 0};
  if (XLAWIRE_UNLIKELY(allocation.memory == nullptr)) return nullptr;
  Byte* data = allocation.memory + kWithPrefix;
  set_prefix(data, capacity);
  set_header(
      data, size,
      allocation.place | kGrowable | std::uint64_t(is_small ? Origin::kHeap : Origin::kOwnBlock));
  return data;
}

XLAWIRE_INLINE void free_heap_node(Byte* data) noexcept {
  if (XLAWIRE_LIKELY(origin_of(data) == Origin::kHeap)) {
    free_bytes({data - kWithPrefix, static_cast<std::uint32_t>(header_of(data) & kBlockMask)});
  } else {
    block_cache.give(own_block_of(data));
  }
}

}  // namespace detail

/// Frees the memory that the library keeps for later calls: at most 64 MiB for the process, and
/// 8 MiB for the calling thread.
inline void release_free_memory() noexcept {
  if constexpr (kHasHeap) {
    detail::block_cache.clear();
    if constexpr (detail::kHasPageHeap) detail::page_heap.clear();
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI
