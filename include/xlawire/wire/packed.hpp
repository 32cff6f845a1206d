// Runs: packed numbers, and fields that repeat one tag.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/simd/kernels.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Fewer numbers than this do not repay a call to a kernel.
inline constexpr std::size_t kFewestForKernel = 16;

/// Hops over the fields with `tag` from `p` on, for as long as the tag takes one byte and the
/// length at most two. Returns where it stopped, and their number.
XLAWIRE_INLINE std::pair<const Byte*, std::size_t> skip_short_fields(const Byte* p, const Byte* end,
                                                                     std::uint32_t tag) noexcept {
  std::size_t count = 0;
  if (kSmallCode || tag >= 0x80 || wire_type_of(tag) != WireType::kLengthDelimited)
    return {p, count};
  for (; end - p >= 3 && *p == tag; ++count) {
    const Varint length = read_short_varint(p + 1);
    const std::size_t size = 1 + length.size + static_cast<std::size_t>(length.value);
    if (XLAWIRE_UNLIKELY(length.size == 0 || size > distance(p, end))) break;
    p += size;
    constexpr std::ptrdiff_t kAhead = 1024;
    prefetch(p, kAhead);  // Each hop needs the length before it, so the CPU cannot run ahead.
  }
  return {p, count};
}

/// The number of well-formed fields with `tag` from `p` on.
inline std::size_t count_run(const Byte* p, const Byte* end, std::uint32_t tag) noexcept {
  for (std::size_t count = 0;; ++count) {
    const auto [stop, skipped] = skip_short_fields(p, end, tag);
    count += skipped;
    if (stop == end || (*stop != tag && *stop < 0x80)) return count;
    WireField field;
    p = stop;
    if (failed(read_token(p, end, field)) || field.tag != tag) return count;
  }
}

/// Needs a packed payload that is not empty.
XLAWIRE_INLINE bool ends_inside_element(FieldType type, const Byte* p, const Byte* end) noexcept {
  return is_varint(type) ? end[-1] >= 0x80 : distance(p, end) % width_of(type) != 0;
}

/// The number of elements in a payload that is not empty; 0 if it ends inside one.
inline std::size_t count_packed(FieldType type, const Byte* p, const Byte* end) noexcept {
  const std::size_t size = distance(p, end);
  if (ends_inside_element(type, p, end)) return 0;
  if (!is_varint(type)) return size / width_of(type);
  if constexpr (!kSmallCode) {
    if (size >= kKernelBlock) return best_kernels().count_varints(p, end);
  }
  return static_cast<std::size_t>(std::count_if(p, end, [](Byte byte) { return byte < 0x80; }));
}

/// The same, or more: a `bool` takes one byte unless its varint is too long, so those need no
/// count.
inline std::size_t room_for_packed(FieldType type, const Byte* p, const Byte* end) noexcept {
  if (!kSmallCode && type == FieldType::kBool && !ends_inside_element(type, p, end))
    return distance(p, end);
  return count_packed(type, p, end);
}

/// Advances `out`, which needs room for `count_packed` elements. On failure `p` stands at the
/// fault.
inline ErrorCode read_packed(FieldType type, const Byte*& p, const Byte* end, Byte*& out) noexcept {
  if (!is_varint(type)) {
    copy_little(out, p, distance(p, end), width_of(type));
    out += distance(p, end);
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
