// Puts the entries of a decoded map in the order of their keys.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <string_view>

#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A key is the first member of its entry.
inline std::strong_ordering compare_keys(FieldType type, const Byte* a, const Byte* b) noexcept {
  using enum FieldType;
  if (type == kString)
    return *reinterpret_cast<const String*>(a) <=> *reinterpret_cast<const String*>(b);
  if (type == kInt32 || type == kSint32 || type == kSfixed32) {
    return load<std::int32_t>(a) <=> load<std::int32_t>(b);
  }
  if (type == kInt64 || type == kSint64 || type == kSfixed64) {
    return load<std::int64_t>(a) <=> load<std::int64_t>(b);
  }
  return load_number(type, a) <=> load_number(type, b);
}

/// Of equal keys the last to arrive is kept. The size in each entry's header is its arrival number.
inline void order_map(FieldType key_type, Byte* array) noexcept {
  const std::span entries(reinterpret_cast<Handle*>(array), size_of(array));
  const auto before = [key_type](Handle a, Handle b) {
    const std::strong_ordering order = compare_keys(key_type, a.data(), b.data());
    return order != 0 ? order < 0 : size_of(a.data()) > size_of(b.data());
  };
  if constexpr (kSmallCode) {
    std::make_heap(entries.begin(), entries.end(), before);
    std::sort_heap(entries.begin(), entries.end(), before);
  } else if (!std::is_sorted(entries.begin(), entries.end(), before)) {
    std::sort(entries.begin(), entries.end(), before);
  }
  std::size_t kept = 0;
  for (const Handle entry : entries) {
    if (kept == 0 || compare_keys(key_type, entries[kept - 1].data(), entry.data()) != 0)
      entries[kept++] = entry;
  }
  set_size(array, kept);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
