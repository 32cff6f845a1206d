// Nodes on the heap, which edits make.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/block.hpp"
#include "xlawire/storage/node.hpp"
#include "xlawire/storage/small_cache.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// An empty node with a prefix and `bytes` bytes, a multiple of eight; null if there is no memory.
/// A small one has its whole size in its header, where an arena's node has its block.
XLAWIRE_INLINE Byte* allocate_heap_node(std::size_t bytes) noexcept {
  const std::size_t size = kWithPrefix + bytes;
  Byte* memory = nullptr;
  std::uint64_t header_bits = size | static_cast<std::uint64_t>(Origin::kHeap);
  if (size < BlockCache::kSmallestBlock) [[likely]] {
    memory = static_cast<Byte*>(allocate_bytes(size));
  } else if (Block* block = acquire_block(sizeof(Block) + size)) {
    unpoison(memory = block->begin(), size);
    header_bits = static_cast<std::uint64_t>(Origin::kOwnBlock);
  }
  if (memory == nullptr) return nullptr;
  set_header(memory + kWithPrefix, 0, header_bits);
  return memory + kWithPrefix;
}

XLAWIRE_INLINE void free_heap_node(Byte* data) noexcept {
  Byte* memory = data - kWithPrefix;
  if (origin_of(data) == Origin::kHeap) {
    free_bytes(memory, static_cast<std::size_t>(header_of(data) & kBlockMask));
  } else {
    block_cache.give(reinterpret_cast<Block*>(memory) - 1);
  }
}

}  // namespace detail

/// Frees the memory that the library keeps for later calls: at most 64 MiB for the process, and
/// 8 MiB for the calling thread.
inline void release_free_memory() noexcept {
  if constexpr (kHasHeap) {
    detail::block_cache.clear();
    if constexpr (detail::kCachesSmall) detail::small_cache.clear();
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI
