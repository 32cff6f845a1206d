// Runs: packed numbers, and fields that repeat one tag.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/kernels.hpp"
#include "xlawire/wire/scalar.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Fewer numbers than this do not repay a call to a kernel.
inline constexpr std::size_t kFewestForKernel = 16;

/// The number of well-formed fields with `tag` from `p` on.
inline std::size_t count_run(const Byte* p, const Byte* end, std::uint32_t tag) noexcept {
  const bool is_usual = tag < 0x80 && wire_type_of(tag) == WireType::kLengthDelimited;
  for (std::size_t count = 0;; ++count) {
    if (!kSmallCode && is_usual && end - p >= 3) {
      if (*p != tag && *p < 0x80) return count;
      // No branch on the length's size: instructions lie on both sides of 128 bytes.
      const std::size_t low = p[1];
      const std::size_t high = p[2] & (0 - (low >> 7));
      const std::size_t size = std::size_t{2} + (high << 7) + low - (low >> 7) * 127;
      if (*p == tag && high < 0x80 && size <= distance(p, end)) [[likely]] {
        p += size;
        continue;
      }
    }
    WireField field;
    if (p == end || failed(read_token(p, end, field)) || field.tag != tag) return count;
  }
}

/// The number of elements in a payload that is not empty; 0 if it ends inside one.
inline std::size_t count_packed(FieldType type, const Byte* p, const Byte* end) noexcept {
  const std::size_t size = distance(p, end);
  if (!is_varint(type)) return size % width_of(type) == 0 ? size / width_of(type) : 0;
  if (end[-1] >= 0x80) return 0;
  if constexpr (!kSmallCode) {
    if (size >= kKernelBlock) return best_kernels().count_varints(p, end);
  }
  return static_cast<std::size_t>(std::count_if(p, end, [](Byte byte) { return byte < 0x80; }));
}

/// `out` needs room for `count_packed` elements. On failure `p` stands at the fault.
inline ErrorCode read_packed(FieldType type, const Byte*& p, const Byte* end, Byte* out) noexcept {
  if (!is_varint(type)) {
    copy_little(out, p, distance(p, end), width_of(type));
    return ErrorCode::kNone;
  }
  if constexpr (!kSmallCode) {
    if (distance(p, end) >= 2 * kKernelBlock) p = best_kernels().read_varints(type, p, end, out);
  }
  for (std::uint64_t value = 0; p != end; out += width_of(type)) {
    if (const ErrorCode code = read_varint(p, end, value); failed(code)) return code;
    store_number(type, out, value);
  }
  return ErrorCode::kNone;
}

/// The size of the payload that `count` numbers make.
XLAWIRE_INLINE std::size_t packed_size(FieldType type, const Byte* numbers,
                                       std::size_t count) noexcept {
  const std::size_t width = width_of(type);
  if (!is_varint(type) || type == FieldType::kBool) return count * width;
  std::size_t size = 0;
  if (!kSmallCode && count >= kFewestForKernel) {
    for (std::size_t i = 0; i < count; i += kVarintBatch) {
      size +=
          best_kernels().size_varints(type, numbers + i * width, std::min(kVarintBatch, count - i));
    }
    return size;
  }
  for (std::size_t i = 0; i < count; ++i)
    size += varint_size(load_number(type, numbers + i * width));
  return size;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
