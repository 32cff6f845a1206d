// A node is one allocation of a message: the characters of a string, the elements of an array, or
// the struct in a box. A container points at the node's data, and finds the rest before it:
//
//   data - 16  prefix   the capacity or the mark; absent from a box or numbers in an arena
//   data - 8   header   size << 26 | where it is from << 3 | growable << 2 | origin
//
// "Where it is from" is what it takes to free the node. In an arena that is the low bits of its
// block's address, and in a page its `Allocation::place`.
//
// A growable node has its capacity in the prefix. Any other array has its mark there, which starts
// as zero. The mark is set when someone reaches the elements, or a large payload is put below them,
// so nothing in an unmarked array needs destroying. A capacity is never zero, and counts as a mark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/short_runs.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

enum class Origin : std::uint8_t {
  kArena,     ///< Freed with its arena, which counts its owners.
  kBuffer,    ///< In the caller's memory; never freed.
  kHeap,      ///< Freed by its one owner.
  kOwnBlock,  ///< A large node, which is a block of its own. It has one owner, or is on `Loan`.
};

inline constexpr std::size_t kNodeAlignment = 8;

/// A node's lead: the bytes before its data.
inline constexpr std::size_t kHeaderOnly = 8;
inline constexpr std::size_t kWithPrefix = 16;

inline constexpr unsigned kSizeShift = 26;
inline constexpr std::uint64_t kOriginMask = 3;
inline constexpr std::uint64_t kGrowable = 4;
/// Every node of a block starts within this many bytes of the block.
inline constexpr std::size_t kBlockReach = std::size_t{1} << kSizeShift;
inline constexpr std::uint64_t kBlockMask = kBlockReach - kNodeAlignment;
/// The header must be able to count a node's bytes, and adding a lead to them must not overflow.
inline constexpr auto kMaxNodeBytes = static_cast<std::size_t>(
    std::min<std::uint64_t>(~std::uint64_t{0} >> kSizeShift, kSizeMax / 2));

constexpr std::size_t align_node(std::size_t bytes) noexcept {
  return (bytes + kNodeAlignment - 1) & ~(kNodeAlignment - 1);
}

XLAWIRE_INLINE std::uint64_t header_of(const Byte* data) noexcept {
  return load<std::uint64_t>(data - kHeaderOnly);
}
XLAWIRE_INLINE void set_header(Byte* data, std::size_t size, std::uint64_t low_bits) noexcept {
  store(data - kHeaderOnly, (std::uint64_t{size} << kSizeShift) | low_bits);
}

XLAWIRE_INLINE std::size_t size_of(const Byte* data) noexcept {
  return static_cast<std::size_t>(header_of(data) >> kSizeShift);
}
XLAWIRE_INLINE void set_size(Byte* data, std::size_t size) noexcept {
  set_header(data, size, header_of(data) & (kBlockReach - 1));
}

inline Origin origin_of(const Byte* data) noexcept { return Origin(header_of(data) & kOriginMask); }

inline bool is_on_heap(const Byte* data) noexcept {
  return kHasHeap && origin_of(data) >= Origin::kHeap;
}

XLAWIRE_INLINE void set_prefix(Byte* data, std::size_t value) noexcept {
  store(data - kWithPrefix, value);
}

inline bool is_growable(const Byte* data) noexcept { return (header_of(data) & kGrowable) != 0; }

/// Whether it is a large string or array of numbers as a decode or a copy made it. It has no spare
/// capacity, so what it gives up by shrinking cannot be used again.
inline bool is_payload(const Byte* data) noexcept {
  return kHasHeap && origin_of(data) == Origin::kOwnBlock && !is_growable(data);
}

/// For a growable node that has just been filled to its capacity with characters or numbers.
inline void make_payload_if_large(Byte* data) noexcept {
  if (kHasHeap && origin_of(data) == Origin::kOwnBlock) {
    store(data - kHeaderOnly, header_of(data) & ~kGrowable);
  }
}

inline std::size_t capacity_of(const Byte* data) noexcept {
  return is_growable(data) ? load<std::size_t>(data - kWithPrefix) : size_of(data);
}

/// Needs a prefix, and a capacity above zero.
inline void make_growable(Byte* data, std::size_t capacity) noexcept {
  set_prefix(data, capacity);
  store(data - kHeaderOnly, header_of(data) | kGrowable);
}

// Atomic, because threads may read one array at once.
XLAWIRE_INLINE bool is_marked(const Byte* data) noexcept {
  return __atomic_load_n(reinterpret_cast<const std::size_t*>(data - kWithPrefix),
                         __ATOMIC_RELAXED) != 0;
}
XLAWIRE_INLINE void mark(Byte* data) noexcept {
  if (!is_marked(data)) {
    __atomic_store_n(reinterpret_cast<std::size_t*>(data - kWithPrefix), 1, __ATOMIC_RELAXED);
  }
}

// Every default message, string and number is all zero bits, so no constructor needs to run.
template <std::size_t Size>
alignas(kNodeAlignment) inline constexpr std::array<Byte, Size> kZeros{};

template <class T>
const T& default_value() noexcept {
  return *reinterpret_cast<const T*>(kZeros<std::bit_ceil(sizeof(T))>.data());
}

/// Like placement `new`. A default message is all zeros, which `zero_struct` writes faster.
template <class T, class... Arguments>
XLAWIRE_INLINE T* construct(void* to, Arguments&&... arguments) {
  if constexpr (sizeof...(Arguments) == 0 && std::is_aggregate_v<T> &&
                requires { &T::unknown_fields; }) {
    zero_struct<sizeof(T)>(static_cast<Byte*>(to));
    return static_cast<T*>(to);
  } else {
    return ::new (to) T(std::forward<Arguments>(arguments)...);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
