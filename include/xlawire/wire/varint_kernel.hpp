// Long runs of varints, with no branch that depends on a varint's size.
//
// Each kernel works on a batch in two passes: one moves words between the wire and an array, and
// one does the bit work on that array, several lanes at once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/lanes.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kVarintBatch = 128;
/// With room for one block too many.
using WordBatch = std::array<std::uint64_t, kVarintBatch + kKernelBlock + 8>;

/// Calls `work(low, high)` on the first `count` words of both batches, some lanes at a time.
template <class Lanes, class Work>
XLAWIRE_INLINE void for_each_lane(WordBatch& lows, WordBatch& highs, std::size_t count,
                                  Work work) noexcept {
  using Words = typename Lanes::Words;
  for (std::size_t i = 0; i < count; i += sizeof(Words) / 8) {
    Words low;
    Words high;
    std::memcpy(&low, &lows[i], sizeof low);
    std::memcpy(&high, &highs[i], sizeof high);
    work(low, high);
    std::memcpy(&lows[i], &low, sizeof low);
    std::memcpy(&highs[i], &high, sizeof high);
  }
}

/// Calls `work` with the type as a constant where it is common in tensors.
template <class Work>
XLAWIRE_INLINE void with_constant_type(FieldType type, Work work) noexcept {
  using enum FieldType;
  if (type == kInt64 || type == kUint64) return work(std::integral_constant<FieldType, kInt64>());
  if (type == kInt32) return work(std::integral_constant<FieldType, kInt32>());
  if (type == kUint32) return work(std::integral_constant<FieldType, kUint32>());
  if (type == kBool) return work(std::integral_constant<FieldType, kBool>());
  return work(type);
}

/// The number of bytes that end a varint.
template <class Lanes>
XLAWIRE_INLINE std::size_t count_varints(const Byte* p, const Byte* end) noexcept {
  std::size_t count = 0;
  for (; distance(p, end) >= kKernelBlock; p += kKernelBlock) {
    count += static_cast<std::size_t>(std::popcount(~Lanes::top_bits(p)));
  }
  for (; p != end; ++p) count += std::size_t{*p < 0x80};
  return count;
}

/// Reads varints into numbers of `type`, and advances `out`. Returns the start of a varint, from
/// which the caller goes on: near the end or near one that is too long.
template <class Lanes>
XLAWIRE_INLINE const Byte* read_varints(FieldType type, const Byte* p, const Byte* end,
                                        Byte*& out) noexcept {
  WordBatch lows;
  WordBatch highs;
  for (bool more = true; more;) {
    std::size_t count = 0;
    while (count < kVarintBatch && (more = distance(p, end) >= kKernelBlock + 16)) {
      const std::uint64_t tops = Lanes::top_bits(p);
      if (tops == 0) {
        // Flags and small numbers: a block of one-byte varints.
        if (count != 0) break;
        with_constant_type(type, [&, to = out](auto constant) {
          const auto block = load<std::array<Byte, kKernelBlock>>(p);
          for (std::size_t i = 0; i < kKernelBlock; ++i)
            store_number(constant, to + i * width_of(constant), block[i]);
        });
        p += kKernelBlock;
        out += kKernelBlock * width_of(type);
        continue;
      }
      const std::uint64_t pairs = tops & (tops >> 1);
      const std::uint64_t fours = pairs & (pairs >> 2);
      more = (fours & (fours >> 4) & (pairs >> 8)) == 0;  // Not ten in a row.
      if (!more) break;
      // The last varint to start in this block is left to the next.
      const int last_end = 63 - std::countl_zero(~tops);
      std::uint64_t starts = (~tops << 1) | 1;
      const auto found = static_cast<std::size_t>(std::popcount(~tops));
      // Eight at a time, so that the loop's end is easy to predict. The surplus is overwritten.
      for (std::size_t i = count; i < count + found; i += 8) {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < 8; ++k) {
          const Byte* start = p + std::countr_zero(starts);
          starts &= starts - 1;
          lows[i + k] = load_little<std::uint64_t>(start);
          highs[i + k] = load_little<std::uint16_t>(start + 8);
        }
      }
      count += found;
      p += last_end + 1;
    }
    for_each_lane<Lanes>(lows, highs, count, [](auto& low, auto& high) {
      const auto ends = ~low & kTopBits;
      // All ones if the varint has a ninth byte; a tenth counts only after a ninth's top bit.
      const auto longer = 0 - (((ends - 1) & ~ends) >> 63);
      const auto top = (high & 0x7f) | (high & (high >> 1) & 0x80);
      low &= ends ^ (ends - 1);
      gather_bits(low);
      low |= (top << 56) & longer;
    });
    with_constant_type(type, [&, to = out](auto constant) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        store_number(constant, to + i * width_of(constant), lows[i]);
      }
    });
    out += count * width_of(type);
  }
  return p;
}

/// Leaves the first eight bytes of each number's varint in `lows`. In `highs` it leaves the other
/// two, and the size from bit 56 on.
template <class Lanes>
XLAWIRE_INLINE void prepare_varints(FieldType type, const Byte* numbers, std::size_t count,
                                    WordBatch& lows, WordBatch& highs) noexcept {
  with_constant_type(type, [&](auto constant) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      lows[i] = load_number(constant, numbers + i * width_of(constant));
    }
  });
  std::fill_n(&lows[count], 4, 0);
  for_each_lane<Lanes>(lows, highs, count, [](auto& low, auto& high) {
    const auto top = low >> 56;
    low &= 0x00ffffffffffffff;
    scatter_bits(low);
    // A byte continues if any later one is not zero.
    auto more = (low >> 8) | (((top | (top >> 1)) & 0x7f) << 56);
    more = (more + ~kTopBits) & kTopBits;
    more |= more >> 8;
    more |= more >> 16;
    more |= more >> 32;
    low |= more;
    auto size = (more >> 7) + (top >> 7) + 1;
    size += size << 8;
    size += size << 16;
    size += size << 32;
    high = top | ((top & 0x80) << 1) | (size & 0xff00000000000000);
  });
}

/// Writes at most `kVarintBatch` numbers, and returns the end. `out` needs `kMaxVarintSize` bytes
/// for each.
template <class Lanes>
XLAWIRE_INLINE Byte* write_varints(FieldType type, const Byte* numbers, std::size_t count,
                                   Byte* out) noexcept {
  WordBatch lows;
  WordBatch highs;
  prepare_varints<Lanes>(type, numbers, count, lows, highs);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t high = highs[i];
    store_little(out, lows[i]);
    store_little(out + 8, static_cast<std::uint16_t>(high));
    out += high >> 56;
  }
  return out;
}

/// The bytes that at most `kVarintBatch` numbers take.
template <class Lanes>
XLAWIRE_INLINE std::size_t size_varints(FieldType type, const Byte* numbers,
                                        std::size_t count) noexcept {
  WordBatch lows;
  WordBatch highs;
  prepare_varints<Lanes>(type, numbers, count, lows, highs);
  std::size_t size = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) size += static_cast<std::size_t>(highs[i] >> 56);
  return size;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
