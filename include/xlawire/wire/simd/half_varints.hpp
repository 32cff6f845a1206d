// Runs of varints of up to four bytes, as in most integer tensors. They fit in halves, 32-bit
// lanes, and take fewer steps than varints of any size.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/simd/lanes.hpp"
#include "xlawire/wire/simd/number_batch.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::uint32_t kHalfVarintLimit = 1 << 28;

/// Calls `work(lanes, index)` on the first `count` halves and a few more, some lanes at a time.
template <class Lanes, class Work>
XLAWIRE_INLINE void for_each_half(HalfBatch& halves, std::size_t count, Work work) noexcept {
  using Halves = typename Lanes::Halves;
  std::fill_n(&halves[count], 8, 0);
  for (std::size_t i = 0; i < count; i += sizeof(Halves) / 4) {
    Halves lanes;
    std::memcpy(&lanes, &halves[i], sizeof lanes);
    work(lanes, i);
    std::memcpy(&halves[i], &lanes, sizeof lanes);
  }
}

/// Whether a block with these top bits holds only such varints: no four set bits in a row.
constexpr bool fit_in_halves(std::uint64_t tops) noexcept {
  const std::uint64_t pairs = tops & (tops >> 1);
  return (pairs & (pairs >> 2)) == 0;
}

/// Turns the four bytes at the start of each varint into its value.
template <class Lanes>
XLAWIRE_INLINE void gather_halves(HalfBatch& halves, std::size_t count) noexcept {
  for_each_half<Lanes>(halves, count, [](auto& lanes, std::size_t /*index*/) {
    const auto ends = ~lanes & 0x00808080;
    lanes &= (ends ^ (ends - 1)) & 0x7f7f7f7f;
    lanes -= (lanes & 0x7f007f00) >> 1;
    lanes = (lanes & 0x3fff) | ((lanes >> 16) << 14);
  });
}

/// Turns values below `kHalfVarintLimit` into their varints, and gives the bytes after the first.
template <class Lanes>
XLAWIRE_INLINE void scatter_halves(HalfBatch& halves, std::size_t count,
                                   HalfBatch& extras) noexcept {
  for_each_half<Lanes>(halves, count, [&](auto& lanes, std::size_t index) {
    // All ones in the lanes that have such a byte.
    const auto second = (0x7f - lanes) >> 31;
    const auto third = (0x3fff - lanes) >> 31;
    const auto fourth = (0x1fffff - lanes) >> 31;
    const auto extra = 0 - second - third - fourth;
    std::memcpy(&extras[index], &extra, sizeof extra);
    lanes = (lanes & 0x3fff) | ((lanes >> 14) << 16);
    lanes += lanes & 0x3f803f80;
    lanes |= (second & 0x80) | (third & 0x8000) | (fourth & 0x800000);
  });
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
