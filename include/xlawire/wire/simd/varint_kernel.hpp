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
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/simd/half_varints.hpp"
#include "xlawire/wire/simd/lanes.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A varint that starts at a block's end is loaded as whole words, which reach past the block.
inline constexpr std::size_t kBlockAndOverrun = kKernelBlock + 16;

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

/// Whether a block with these top bits holds no varint that is too long: no ten set bits in a row.
constexpr bool are_valid(std::uint64_t tops) noexcept {
  const std::uint64_t pairs = tops & (tops >> 1);
  const std::uint64_t fours = pairs & (pairs >> 2);
  return (fours & (fours >> 4) & (pairs >> 8)) == 0;
}

/// Calls `take(index, start)` on a batch of varints from the blocks that `suits` accepts. Advances
/// `p`, and returns their number. It calls `take` for up to seven indices too many, with garbage.
template <class Lanes, class Suits, class Take>
XLAWIRE_INLINE std::size_t find_varints(const Byte*& p, const Byte* end, Suits suits,
                                        Take take) noexcept {
  std::size_t count = 0;
  while (count < kVarintBatch && distance(p, end) >= kBlockAndOverrun) {
    const std::uint64_t tops = Lanes::top_bits(p);
    if (tops == 0 || !suits(tops)) break;
    std::uint64_t starts = (~tops << 1) | 1;
    const auto found = static_cast<std::size_t>(std::popcount(~tops));
    // Eight at a time, so that the loop's end is easy to predict. The surplus is overwritten.
    for (std::size_t i = count; i < count + found; i += 8) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < 8; ++k) {
        take(i + k, p + std::countr_zero(starts));
        starts &= starts - 1;
      }
    }
    count += found;
    // The last varint to start in this block is left to the next.
    p += 64 - std::countl_zero(~tops);
  }
  return count;
}

/// Reads varints into numbers of `type`, and advances `out`. Returns the start of a varint, from
/// which the caller goes on: near the end or near one that is too long.
template <class Lanes>
XLAWIRE_INLINE const Byte* read_varints(FieldType type, const Byte* p, const Byte* end,
                                        Byte*& out) noexcept {
  while (distance(p, end) >= kBlockAndOverrun) {
    const std::uint64_t tops = Lanes::top_bits(p);
    if (tops == 0) {
      const auto block = load<std::array<Byte, kKernelBlock>>(p);
      if (type == FieldType::kBool) {
        Byte* const to = std::exchange(out, out + kKernelBlock);
        for (std::size_t i = 0; i < kKernelBlock; ++i) store(to + i, block[i] != 0);
      } else {
        out = store_numbers(type, block.data(), kKernelBlock, out);
      }
      p += kKernelBlock;
    } else if (fit_in_halves(tops)) {
      HalfBatch halves;
      const std::size_t count = find_varints<Lanes>(
          p, end, fit_in_halves,
          [&](std::size_t i, const Byte* start) { halves[i] = load_little<std::uint32_t>(start); });
      gather_halves<Lanes>(halves, count);
      out = store_numbers(type, halves.data(), count, out);
    } else if (are_valid(tops)) {
      WordBatch lows;
      WordBatch highs;
      const std::size_t count =
          find_varints<Lanes>(p, end, are_valid, [&](std::size_t i, const Byte* start) {
            lows[i] = load_little<std::uint64_t>(start);
            highs[i] = load_little<std::uint16_t>(start + 8);
          });
      for_each_lane<Lanes>(lows, highs, count, [](auto& low, auto& high) {
        const auto ends = ~low & kTopBits;
        // All ones if the varint has a ninth byte; a tenth counts only after a ninth's top bit.
        const auto longer = 0 - (((ends - 1) & ~ends) >> 63);
        const auto top = (high & 0x7f) | (high & (high >> 1) & 0x80);
        low &= ends ^ (ends - 1);
        gather_bits(low);
        low |= (top << 56) & longer;
      });
      out = store_numbers(type, lows.data(), count, out);
    } else {
      break;
    }
  }
  return p;
}

/// Leaves the first eight bytes of each number's varint in `lows`. In `highs` it leaves the other
/// two, and the size from bit 56 on.
template <class Lanes>
XLAWIRE_INLINE void prepare_varints(FieldType type, const Byte* numbers, std::size_t count,
                                    WordBatch& lows, WordBatch& highs) noexcept {
  load_numbers(type, numbers, count, lows.data());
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
  HalfBatch halves;
  const std::uint64_t any = load_halves(type, numbers, count, halves);
  if (any < 0x80) {
    for_each_index(
        count, [&](std::size_t i) XLAWIRE_INLINE_LAMBDA { out[i] = static_cast<Byte>(halves[i]); });
    return out + count;
  }
  if (any < kHalfVarintLimit) {
    HalfBatch extras;
    scatter_halves<Lanes>(halves, count, extras);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      store_little(out + i, halves[i]);
      out += extras[i];
    }
    return out + count;
  }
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
  HalfBatch halves;
  const std::uint64_t any = load_halves(type, numbers, count, halves);
  if (any < 0x80) return count;
  auto size = static_cast<std::uint32_t>(count);
  if (any < kHalfVarintLimit) {
    for_each_index(count, [&](std::size_t i) XLAWIRE_INLINE_LAMBDA {
      const auto value = static_cast<std::int32_t>(halves[i]);
      size += unsigned{value >= 1 << 7} + unsigned{value >= 1 << 14} + unsigned{value >= 1 << 21};
    });
    return size;
  }
  WordBatch words;
  load_numbers(type, numbers, count, words.data());
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) total += varint_size(words[i]);
  return total;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
