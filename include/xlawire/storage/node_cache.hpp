// Heap nodes, and each thread's bounded cache of small free ones. Building a module field by field
// makes about nine nodes for each instruction, and `malloc` alone would take most of its time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/block.hpp"
#include "xlawire/storage/node.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

class NodeCache {
 public:
  /// Sizes go in steps of this, and lie 8 past a multiple, where glibc's `malloc` wastes nothing.
  static constexpr std::size_t kStep = 16;
  static constexpr std::size_t kClasses = 16;
  static constexpr std::size_t kMaxBytes = std::size_t{8} << 20;

  /// From `kClasses` on, the size is not cached.
  static constexpr std::size_t class_of(std::size_t size) noexcept { return (size + 7) / kStep; }
  static constexpr std::size_t size_of_class(std::size_t index) noexcept {
    return index * kStep + 8;
  }

  XLAWIRE_INLINE Byte* take(std::size_t index) noexcept {
    Byte* memory = heads_[index];
    if (memory != nullptr) {
      heads_[index] = load<Byte*>(memory);
      room_ += size_of_class(index);
    }
    return memory;
  }

  XLAWIRE_INLINE void give(Byte* memory, std::size_t index) noexcept {
    if (room_ < size_of_class(index) && !open()) return ::operator delete(memory);
    room_ -= size_of_class(index);
    store(memory, heads_[index]);
    heads_[index] = memory;
  }

  void clear() noexcept {
    for (std::size_t index = 0; index < kClasses; ++index) {
      while (Byte* memory = take(index)) ::operator delete(memory);
    }
  }

 private:
  // The cache has no destructor, so that it stays usable by those that run after this one.
  struct CloseAtThreadExit {
    NodeCache* cache;
    ~CloseAtThreadExit() {
      cache->clear();
      cache->room_ = 0;
    }
  };

  XLAWIRE_NOINLINE bool open() noexcept {
    if (was_opened_) return false;
    thread_local const CloseAtThreadExit closer{this};
    was_opened_ = true;
    room_ = kMaxBytes;
    return true;
  }

  std::array<Byte*, kClasses> heads_{};
  std::size_t room_ = 0;
  bool was_opened_ = false;
};

// AddressSanitizer must see each free, and MinGW frees a thread's variables before it destroys
// them.
#if defined(_WIN32)
inline constexpr bool kCachesNodes = false;
#else
inline constexpr bool kCachesNodes = !kSmallCode && kRedZone == 0;
#endif

inline constinit thread_local NodeCache node_cache;

/// A node with a prefix and `bytes` bytes, and a header of size 0; null if there is no memory. The
/// header holds its size class where an arena's node has its block.
XLAWIRE_INLINE Byte* allocate_heap_node(std::size_t bytes) noexcept {
  std::size_t size = kWithPrefix + bytes;
  const std::size_t index =
      kCachesNodes ? std::min(NodeCache::class_of(size), NodeCache::kClasses) : NodeCache::kClasses;
  Origin origin = Origin::kHeap;
  Byte* memory = nullptr;
  if (kCachesNodes && index < NodeCache::kClasses) {
    size = NodeCache::size_of_class(index);
    memory = node_cache.take(index);
  } else if (size >= BlockCache::kSmallestBlock) {
    Block* block = acquire_block(sizeof(Block) + size);
    if (block == nullptr) return nullptr;
    unpoison(memory = block->begin(), size);
    origin = Origin::kOwnBlock;
  }
  if (memory == nullptr) memory = static_cast<Byte*>(::operator new(size, std::nothrow));
  if (memory == nullptr) return nullptr;
  set_header(memory + kWithPrefix, 0, index * kNodeAlignment | static_cast<std::uint64_t>(origin));
  return memory + kWithPrefix;
}

XLAWIRE_INLINE void free_heap_node(Byte* data) noexcept {
  Byte* memory = data - kWithPrefix;
  const auto index = static_cast<std::size_t>((header_of(data) & kBlockMask) / kNodeAlignment);
  if (kCachesNodes && index < NodeCache::kClasses) {
    node_cache.give(memory, index);
  } else if (origin_of(data) == Origin::kOwnBlock) {
    block_cache.give(reinterpret_cast<Block*>(memory) - 1);
  } else {
    ::operator delete(memory);
  }
}

}  // namespace detail

/// Frees the memory that the library keeps for later calls: at most 64 MiB for the process, and
/// 8 MiB for the calling thread.
inline void release_free_memory() noexcept {
  if constexpr (kHasHeap) {
    detail::block_cache.clear();
    if constexpr (detail::kCachesNodes) detail::node_cache.clear();
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI
