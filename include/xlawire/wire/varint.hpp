// Varints: seven bits to a byte, low bits first, the top bit set on all bytes but the last.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/error.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kMaxVarintSize = 10;
/// The first value that takes three bytes.
inline constexpr std::uint32_t kTwoByteLimit = 1 << 14;

constexpr std::uint64_t zigzag_encode(std::int64_t value) noexcept {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

template <std::unsigned_integral T>
constexpr T zigzag_decode(T value) noexcept {
  return (value >> 1) ^ (T{0} - (value & 1));
}

constexpr std::size_t varint_size(std::uint64_t value) noexcept {
  // 9/64 stands in for 1/7, and is exact up to 64 bits.
  return (static_cast<std::size_t>(63 ^ std::countl_zero(value | 1)) * 9 + 73) / 64;
}

/// Writes the shortest form, and returns its end.
inline Byte* write_varint(Byte* out, std::uint64_t value) noexcept {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<Byte>(value | 0x80);
  *out++ = static_cast<Byte>(value);
  return out;
}

// Tags past field 15, and most lengths and ids, take two bytes.
XLAWIRE_INLINE std::uint32_t two_byte_value(const Byte* p) noexcept {
  return p[0] + (std::uint32_t{p[1]} << 7) - 0x80;
}
/// As a little-endian number; needs a value from 2^7 to below 2^14.
constexpr std::uint16_t two_byte_varint(std::uint64_t value) noexcept {
  return static_cast<std::uint16_t>(value + (value & 0x3f80) + 0x80);
}

/// Advances `p` on success. Bits past the 64th are dropped, as libprotobuf does.
XLAWIRE_INLINE ErrorCode read_varint(const Byte*& p, const Byte* end, std::uint64_t& value,
                                     std::size_t max_size = kMaxVarintSize) noexcept {
  if (p != end && *p < 0x80) [[likely]] {
    value = *p++;
    return ErrorCode::kNone;
  }
  if (!kSmallCode && end - p >= 2 && p[1] < 0x80) {
    value = two_byte_value(p);
    p += 2;
    return ErrorCode::kNone;
  }
  value = 0;
  for (std::size_t i = 0; i < max_size; ++i) {
    if (p + i == end) return ErrorCode::kTruncated;
    value |= std::uint64_t{p[i] & 0x7fU} << (7 * i);
    if (p[i] < 0x80) {
      p += i + 1;
      return ErrorCode::kNone;
    }
  }
  return ErrorCode::kBadVarint;
}

/// The same with no bound, for input whose last byte is below 0x80 and so ends any varint. False if
/// it is too long.
XLAWIRE_INLINE bool read_closed_varint(const Byte*& p, std::uint64_t& value) noexcept {
  value = *p;
#pragma GCC unroll 9
  for (std::size_t i = 1; i != kMaxVarintSize; ++i) {
    if (*p++ < 0x80) return true;
    value += (std::uint64_t{*p} - 1) << (7 * i);  // Also takes away the top bit of the byte before.
  }
  return *p++ < 0x80;
}

// The next two work on a `std::uint64_t` or on a vector of them. They use masks and shifts, since
// `pext` and `pdep` are very slow on AMD before Zen 3. Arguments go by reference because the way to
// pass a wide vector by value depends on the instruction set.

/// Turns eight varint bytes into the 56 bits that they carry.
template <class Word>
XLAWIRE_INLINE void gather_bits(Word& word) noexcept {
  // Each step closes the gaps from below, so that the bits end up at the top.
  word &= ~kTopBits;
  word += word & 0x007f007f007f007f;
  const Word even = word & 0x0000ffff0000ffff;
  word += (even << 1) + even;
  const Word low = word & 0xffffffff;
  word = (word + (low << 4) - low) >> 7;
}

/// Turns a number of at most 56 bits into eight bytes of seven.
template <class Word>
XLAWIRE_INLINE void scatter_bits(Word& word) noexcept {
  word = (word & 0x0fffffff) | ((word >> 28) << 32);
  const Word odd = word & 0x0fffc0000fffc000;
  word += (odd << 1) + odd;
  word += word & 0x3f803f803f803f80;
}

struct Varint {
  std::uint64_t value;
  std::size_t size;
};

/// Reads a varint of up to eight bytes, where eight can be read. A longer one gets the size zero.
XLAWIRE_INLINE Varint read_word_varint(const Byte* p) noexcept {
  std::uint64_t value = load_little<std::uint64_t>(p);
  const std::uint64_t ends = ~value & kTopBits;
  if (XLAWIRE_UNLIKELY(ends == 0)) return {0, 0};
  value &= ends ^ (ends - 1);
  gather_bits(value);
  return {value, static_cast<unsigned>(std::countr_zero(ends)) / 8 + 1};
}
XLAWIRE_NOINLINE inline Varint call_read_word_varint(const Byte* p) noexcept {
  return read_word_varint(p);
}

/// The same, and quicker for one or two bytes. Long forms are worth inlining only for ids.
template <auto ReadLong = call_read_word_varint>
XLAWIRE_INLINE Varint read_padded_varint(const Byte* p) noexcept {
  if (XLAWIRE_LIKELY(*p < 0x80)) return {*p, 1};
  if (p[1] < 0x80) return {two_byte_value(p), 2};
  return ReadLong(p);
}

constexpr Varint no_varint(const Byte* /*p*/) noexcept { return {0, 0}; }

/// Reads a varint of one or two bytes, as nearly all tags and lengths are, where two can be read.
/// A longer one gets the size zero.
XLAWIRE_INLINE Varint read_short_varint(const Byte* p) noexcept {
  return read_padded_varint<no_varint>(p);
}

/// For nine or ten bytes, as all negative numbers take.
XLAWIRE_NOINLINE inline Byte* prepend_longest_varint(Byte* end, std::uint64_t value) noexcept {
  Byte* start = end - 9 - (value >> 63);
  std::uint64_t low = value & (~std::uint64_t{0} >> 8);
  scatter_bits(low);
  end[-1] = 1;
  start[8] = static_cast<Byte>(value >> 56);
  store_little(start, low | kTopBits);
  return start;
}

/// Writes a varint that ends at `end`, and returns its start. May overwrite ten bytes before `end`.
XLAWIRE_INLINE Byte* prepend_padded_varint(Byte* end, std::uint64_t value) noexcept {
  if (value < 0x80) [[likely]] {
    *--end = static_cast<Byte>(value);
    return end;
  }
  if (value < kTwoByteLimit) {
    store_little(end - 2, two_byte_varint(value));
    return end - 2;
  }
  if (value < (1 << 28)) {
    // Three or four bytes: `scatter_bits` on half a word.
    auto word = static_cast<std::uint32_t>(value + 3 * (value & 0x0fffc000));
    word += word & 0x3f803f80;
    const bool is_short = value < (1 << 21);
    store_little(end - 4, (is_short ? word << 8 : word) | 0x808080);
    return end - (is_short ? 3 : 4);
  }
  if (value >> 56 != 0) [[unlikely]] {
    return prepend_longest_varint(end, value);
  }
  scatter_bits(value);
  if (value == 0) __builtin_unreachable();
  const auto unused_bits = static_cast<unsigned>(std::countl_zero(value)) & 56;
  store_little(end - 8, (value << unused_bits) | (kTopBits >> 8));
  return end - 8 + unused_bits / 8;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
