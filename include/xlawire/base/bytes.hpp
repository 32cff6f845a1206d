// Raw bytes: ranges of them, and unaligned loads and stores.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI {

using Byte = unsigned char;

template <class T>
concept ByteLike =
    std::same_as<T, char> || std::same_as<T, signed char> || std::same_as<T, unsigned char> ||
    std::same_as<T, char8_t> || std::same_as<T, std::byte>;

/// Any contiguous range of bytes or chars.
template <class R>
concept ByteRange = requires(const R& range) {
  requires ByteLike<std::remove_cvref_t<decltype(*std::data(range))>>;
  { std::size(range) } -> std::convertible_to<std::size_t>;
};

namespace detail {

using ByteSpan = std::span<const Byte>;

/// Multiplying by it stirs a number into the high bits of the product, which then serve as a hash.
inline constexpr std::uint32_t kGoldenRatio32 = 0x9e3779b1;
inline constexpr std::size_t kSizeMax = std::numeric_limits<std::size_t>::max();
/// The top bit of each byte: in a varint it says that another follows, and in text that it is not
/// ASCII.
inline constexpr std::uint64_t kTopBits = 0x8080808080808080;

/// The type of `"..."` and `u8"..."`.
template <class T>
concept LiteralType = std::is_array_v<T> && (std::same_as<std::remove_extent_t<T>, const char> ||
                                             std::same_as<std::remove_extent_t<T>, const char8_t>);

/// A string literal's terminator is not among its bytes. Only `const` tells a literal from a buffer
/// of chars, so callers must pass their argument on as they got it.
template <ByteRange R>
ByteSpan byte_span(R&& range) noexcept {
  ByteSpan bytes(reinterpret_cast<const Byte*>(std::data(range)), std::size(range));
  if constexpr (LiteralType<std::remove_reference_t<R>>) {
    if (bytes.back() == 0) return bytes.first(bytes.size() - 1);
  }
  return bytes;
}

XLAWIRE_INLINE std::size_t distance(const Byte* from, const Byte* to) noexcept {
  return static_cast<std::size_t>(to - from);
}

/// Whether `count` is from 1 to `most`, in one comparison: zero wraps around to the largest number.
constexpr bool is_from_one_to(std::size_t count, std::size_t most) noexcept {
  return count - 1 < most;
}

// Saturating, so that an absurd size fails its allocation instead of wrapping to a small one.
constexpr std::size_t saturating_add(std::size_t a, std::size_t b) noexcept {
  return b > kSizeMax - a ? kSizeMax : a + b;
}
constexpr std::size_t saturating_multiply(std::size_t a, std::size_t b) noexcept {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kSizeMax : product;
}

template <class T>
XLAWIRE_INLINE T load(const void* from) noexcept {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
XLAWIRE_INLINE void store(void* to, T value) noexcept {
  std::memcpy(to, &value, sizeof value);
}

inline constexpr std::size_t kCacheLine = 64;

/// Starts to load the cache line at `offset` from `p`, which may lie anywhere.
XLAWIRE_INLINE void prefetch(const Byte* p, std::ptrdiff_t offset) noexcept {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(p) +
                                                   static_cast<std::uintptr_t>(offset)));
}

/// Converts between the CPU's byte order and little-endian, either way.
template <std::unsigned_integral T>
constexpr T little_endian(T value) noexcept {
  if constexpr (std::endian::native == std::endian::little) {
    return value;
  } else {
    return static_cast<T>(__builtin_bswap64(value) >> (64 - 8 * sizeof(T)));
  }
}

template <std::unsigned_integral T>
XLAWIRE_INLINE T load_little(const void* from) noexcept {
  return little_endian(load<T>(from));
}

template <std::unsigned_integral T>
XLAWIRE_INLINE void store_little(void* to, T value) noexcept {
  store(to, little_endian(value));
}

/// Copies numbers of `width` bytes each to or from little-endian. `size` counts bytes.
inline void copy_little(Byte* to, const Byte* from, std::size_t size, std::size_t width) noexcept {
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(to, from, size);
  } else {
    for (std::size_t i = 0; i < size; i += width) {
      std::reverse_copy(from + i, from + i + width, to + i);
    }
  }
}

/// Throws, or ends the program where exceptions are off, as the standard containers do.
template <class Exception, class... Arguments>
[[noreturn]] XLAWIRE_COLD void throw_or_trap([[maybe_unused]] const Arguments&... arguments) {
#if defined(__cpp_exceptions) && !defined(XLAWIRE_NO_HEAP)
  throw Exception(arguments...);
#else
  __builtin_trap();
#endif
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
