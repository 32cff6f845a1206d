// Each thread's bounded cache of small free allocations. Building a module field by field makes
// about nine for each instruction, and `malloc` alone would take most of its time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/poison.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class SmallCache {
 public:
  /// Sizes go in steps of this, and lie 8 past a multiple, where glibc's `malloc` wastes nothing.
  static constexpr std::size_t kStep = 16;
  static constexpr std::size_t kClasses = 32;
  static constexpr std::size_t kMaxBytes = std::size_t{8} << 20;

  /// From `kClasses` on, the size is not cached.
  static constexpr std::size_t class_of(std::size_t size) noexcept { return (size + 7) / kStep; }
  static constexpr std::size_t size_of_class(std::size_t index) noexcept {
    return index * kStep + 8;
  }

  XLAWIRE_INLINE Byte* take(std::size_t index) noexcept {
    if (heads_[index] != nullptr) return pop(index);
    // Nearly full of sizes that are no longer asked for.
    if (was_opened_ && room_ < kMaxBytes / 8) clear();
    return nullptr;
  }

  XLAWIRE_INLINE void give(Byte* memory, std::size_t index) noexcept {
    if (room_ < size_of_class(index) && !open()) return ::operator delete(memory);
    room_ -= size_of_class(index);
    store(memory, heads_[index]);
    heads_[index] = memory;
  }

  XLAWIRE_NOINLINE void clear() noexcept {
    for (std::size_t index = 0; index < kClasses; ++index) {
      while (heads_[index] != nullptr) ::operator delete(pop(index));
    }
  }

 private:
  // The cache has no destructor, so that it stays usable by those that run after this one.
  struct CloseAtThreadExit {
    SmallCache* cache;
    ~CloseAtThreadExit() {
      cache->clear();
      cache->room_ = 0;
    }
  };

  XLAWIRE_INLINE Byte* pop(std::size_t index) noexcept {
    room_ += size_of_class(index);
    return std::exchange(heads_[index], load<Byte*>(heads_[index]));
  }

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
inline constexpr bool kCachesSmall = false;
#else
inline constexpr bool kCachesSmall = !kSmallCode && kRedZone == 0;
#endif

inline constinit thread_local SmallCache small_cache;

/// Null if there is no memory.
XLAWIRE_INLINE void* allocate_bytes(std::size_t size) noexcept {
  const std::size_t index = SmallCache::class_of(size);
  if (kCachesSmall && index < SmallCache::kClasses) {
    if (Byte* memory = small_cache.take(index)) return memory;
    size = SmallCache::size_of_class(index);
  }
  return ::operator new(size, std::nothrow);
}

/// `size` is the one asked for.
XLAWIRE_INLINE void free_bytes(void* memory, std::size_t size) noexcept {
  const std::size_t index = SmallCache::class_of(size);
  if (kCachesSmall && index < SmallCache::kClasses) {
    small_cache.give(static_cast<Byte*>(memory), index);
  } else {
    ::operator delete(memory);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
