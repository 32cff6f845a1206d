// Short runs of bytes, handled sixteen at a time and with few branches.
//
// A run shorter than a vector is handled as the vector that ends where it ends. So each "padded"
// function needs `kVectorSize` accessible bytes before the end of every run that it is given.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kVectorSize = 16;
/// Past this `memcpy` wins.
inline constexpr std::size_t kMaxPaddedCopy = 512;

#if defined(__SSE2__) || defined(__ARM_NEON)
using Vector [[gnu::vector_size(kVectorSize)]] = std::uint64_t;
#else
struct Vector {
  std::array<std::uint64_t, 2> words;
  std::uint64_t operator[](std::size_t i) const noexcept { return words[i]; }
  friend Vector operator|(Vector a, Vector b) noexcept { return {{a[0] | b[0], a[1] | b[1]}}; }
  friend Vector operator&(Vector a, Vector b) noexcept { return {{a[0] & b[0], a[1] & b[1]}}; }
  friend Vector operator^(Vector a, Vector b) noexcept { return {{a[0] ^ b[0], a[1] ^ b[1]}}; }
};
#endif

#if defined(__SSE2__)
using VectorBytes [[gnu::vector_size(kVectorSize)]] = char;
/// One bit for the top bit of each byte.
XLAWIRE_INLINE unsigned top_bits(VectorBytes vector) noexcept {
  return static_cast<unsigned>(__builtin_ia32_pmovmskb128(vector));
}
XLAWIRE_INLINE bool is_ascii(Vector vector) noexcept { return top_bits(VectorBytes(vector)) == 0; }
XLAWIRE_INLINE bool is_zero(Vector vector) noexcept {
  return top_bits(VectorBytes(VectorBytes(vector) == 0)) == 0xffff;
}
#else
XLAWIRE_INLINE bool is_ascii(Vector vector) noexcept {
  return ((vector[0] | vector[1]) & kTopBits) == 0;
}
XLAWIRE_INLINE bool is_zero(Vector vector) noexcept { return (vector[0] | vector[1]) == 0; }
#endif

inline constexpr auto kTailMasks = [] {
  std::array<Byte, 2 * kVectorSize> masks{};
  for (std::size_t i = kVectorSize; i < masks.size(); ++i) masks[i] = 0xff;
  return masks;
}();

/// Calls `visit(offset)` on vectors that cover `size` bytes, and returns the OR of the bytes of the
/// results that lie in the run. Runs of up to two vectors take no branch.
template <class Visit>
XLAWIRE_INLINE Vector fold_vectors(std::size_t size, Visit visit) noexcept {
  constexpr auto kStep = static_cast<std::ptrdiff_t>(kVectorSize);
  const std::ptrdiff_t last = static_cast<std::ptrdiff_t>(size) - kStep;
  const std::ptrdiff_t first = std::min<std::ptrdiff_t>(last, 0);
  Vector sum = (visit(first) | visit(last)) & load<Vector>(kTailMasks.data() + kStep + first);
  for (std::ptrdiff_t offset = kStep; offset < last; offset += kStep) sum = sum | visit(offset);
  return sum;
}

/// Returns whether the run is ASCII.
XLAWIRE_INLINE bool copy_padded(Byte* to, const Byte* from, std::size_t size) noexcept {
  return is_ascii(fold_vectors(size, [=](std::ptrdiff_t offset) {
    const auto vector = load<Vector>(from + offset);
    store(to + offset, vector);
    return vector;
  }));
}

XLAWIRE_INLINE bool equal_padded(const Byte* a, const Byte* b, std::size_t size) noexcept {
  return is_zero(fold_vectors(size, [=](std::ptrdiff_t offset) {
    return load<Vector>(a + offset) ^ load<Vector>(b + offset);
  }));
}

// For a struct of more than a few vectors the compiler would pick `rep stos` or `rep movs`, which
// start slowly. So these unroll, or hide the size to get the C library's wide stores.
inline constexpr std::size_t kMaxUnrolled = 192;

template <std::size_t Size, class Each, class Whole>
XLAWIRE_INLINE void for_struct(Each each, Whole whole) noexcept {
  std::size_t size = Size;
  if constexpr (kSmallCode || Size < kVectorSize || Size > kMaxUnrolled) {
    if constexpr (Size > kMaxUnrolled) asm("" : "+r"(size));
    whole(size);
  } else {
#pragma GCC unroll 12
    for (std::size_t i = 0; i < Size; i += kVectorSize) each(std::min(i, Size - kVectorSize));
  }
}

template <std::size_t Size>
XLAWIRE_INLINE void zero_struct(Byte* to) noexcept {
  for_struct<Size>([=](std::size_t i) { store(to + i, Vector{}); },
                   [=](std::size_t size) { std::memset(to, 0, size); });
}

template <std::size_t Size>
XLAWIRE_INLINE void copy_struct(Byte* to, const Byte* from) noexcept {
  for_struct<Size>([=](std::size_t i) { store(to + i, load<Vector>(from + i)); },
                   [=](std::size_t size) { std::memcpy(to, from, size); });
}

/// A quick hash of a run from its size, start, middle and end. The high bits are the good ones.
XLAWIRE_INLINE std::uint64_t sample_padded(const Byte* p, std::size_t size) noexcept {
  const auto last = static_cast<std::ptrdiff_t>(size) - 8;
  const std::ptrdiff_t first = std::min<std::ptrdiff_t>(last, 0);
  const auto word = [](const Byte* at) { return load<std::uint64_t>(at); };
  // In a short run these two are the same, so the bytes before it cancel.
  const std::uint64_t front = word(p + first) ^ word(p + ((first + last) >> 1));
  const std::uint64_t back = word(p + last) & word(kTailMasks.data() + kVectorSize + first);
  return (std::rotl(front, 29) + back + size) * 0x9e3779b97f4a7c15;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
