// Checks UTF-8 a block at a time, by comparing each byte with the three before it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/simd/lanes.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

// The same operators must serve vectors and, with portable lanes, `bool`.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

/// Whether each byte of a block may follow the three before it, which must be readable.
template <class Lanes>
XLAWIRE_INLINE bool is_utf8_block(const Byte* block) noexcept {
  using Octets = typename Lanes::Octets;
  // With the top bit flipped, signed comparisons order bytes as unsigned ones would.
  constexpr auto kFlip = std::int8_t{-128};
  const auto flipped = [](int value) { return static_cast<std::int8_t>(value - 128); };
  std::array<Byte, kKernelBlock> faults;
  for (std::size_t i = 0; i < kKernelBlock; i += sizeof(Octets)) {
    std::array<Octets, 4> back;  // back[n] lies n bytes earlier.
#pragma GCC unroll 4
    for (std::size_t n = 0; n < back.size(); ++n) {
      std::memcpy(&back[n], block + i - n, sizeof(Octets));
      back[n] ^= kFlip;
    }
    const auto is_tail = (back[0] >= flipped(0x80)) & (back[0] < flipped(0xc0));
    const auto needs_tail =
        (back[1] >= flipped(0xc0)) | (back[2] >= flipped(0xe0)) | (back[3] >= flipped(0xf0));
    const auto never =
        (back[0] == flipped(0xc0)) | (back[0] == flipped(0xc1)) | (back[0] > flipped(0xf4));
    const auto overlong = ((back[1] == flipped(0xe0)) & (back[0] < flipped(0xa0))) |
                          ((back[1] == flipped(0xf0)) & (back[0] < flipped(0x90)));
    const auto out_of_range = ((back[1] == flipped(0xed)) & (back[0] > flipped(0x9f))) |
                              ((back[1] == flipped(0xf4)) & (back[0] > flipped(0x8f)));
    const auto fault = Octets(((is_tail ^ needs_tail) | never | overlong | out_of_range) << 7);
    std::memcpy(&faults[i], &fault, sizeof fault);
  }
  return Lanes::top_bits(faults.data()) == 0;
}

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

/// Skips valid text in whole blocks. Returns the start of a character, from which the caller goes
/// on: near the end or near the first fault.
template <class Lanes>
XLAWIRE_INLINE const Byte* skip_utf8(const Byte* begin, const Byte* end) noexcept {
  const Byte* p = begin;
  for (bool after_ascii = true; distance(p, end) >= kKernelBlock; p += kKernelBlock) {
    const bool ascii = Lanes::top_bits(p) == 0;
    if (!ascii || !after_ascii) {
      std::array<Byte, 3 + kKernelBlock> first{};
      if (p == begin) std::memcpy(first.data() + 3, p, kKernelBlock);
      if (!is_utf8_block<Lanes>(p == begin ? first.data() + 3 : p)) break;
    }
    after_ascii = ascii;
  }
  // The last character before `p` may be unfinished.
  while (p != begin) {
    if ((*--p & 0xc0) != 0x80) break;
  }
  return p;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
