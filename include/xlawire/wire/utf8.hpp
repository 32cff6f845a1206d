// UTF-8 as Unicode defines it: no overlong forms, no surrogates, nothing past U+10FFFF.
#pragma once

#include <cstddef>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/simd/kernels.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The size of the character at `p`, or 0 if it is invalid. Needs `p != end`.
inline std::size_t utf8_character_size(const Byte* p, const Byte* end) noexcept {
  const Byte lead = *p;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t size = 2U + unsigned{lead >= 0xe0} + unsigned{lead >= 0xf0};
  if (distance(p, end) < size) return 0;
  const bool overlong = (lead == 0xe0 && p[1] < 0xa0) || (lead == 0xf0 && p[1] < 0x90);
  const bool out_of_range = (lead == 0xed && p[1] > 0x9f) || (lead == 0xf4 && p[1] > 0x8f);
  if (overlong || out_of_range) return 0;
  for (std::size_t i = 1; i < size; ++i) {
    if ((p[i] & 0xc0) != 0x80) return 0;
  }
  return size;
}

/// The start of the first invalid character, or `end`.
inline const Byte* find_invalid_utf8(const Byte* p, const Byte* end) noexcept {
  if constexpr (!kSmallCode) {
    if (distance(p, end) >= kKernelBlock) p = best_kernels().skip_utf8(p, end);
  }
  while (p != end) {
    if (end - p >= 8 && (load<std::uint64_t>(p) & kTopBits) == 0) {
      p += 8;
      continue;
    }
    const std::size_t size = utf8_character_size(p, end);
    if (size == 0) break;
    p += size;
  }
  return p;
}

inline bool is_utf8(ByteSpan text) noexcept {
  const Byte* end = text.data() + text.size();
  return find_invalid_utf8(text.data(), end) == end;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
