// Batches of numbers, between a repeated field and the arrays that the varint kernels work on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/simd/lanes.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kVarintBatch = 128;
// With room for one block too many.
using WordBatch = std::array<std::uint64_t, kVarintBatch + kKernelBlock + 8>;
using HalfBatch = std::array<std::uint32_t, kVarintBatch + kKernelBlock + 8>;

/// Calls `work(i)` for each index. Compilers vectorise the loop of a fixed length even at `-O2`.
template <class Work>
XLAWIRE_INLINE void for_each_index(std::size_t count, Work work) noexcept {
  constexpr std::size_t kGroup = 32;
  std::size_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
    for (std::size_t k = 0; k < kGroup; ++k) work(i + k);
  }
  for (; i < count; ++i) work(i);
}

constexpr bool is_plain_word(FieldType type) noexcept {
  return type == FieldType::kInt64 || type == FieldType::kUint64;
}
constexpr bool is_plain_half(FieldType type) noexcept {
  return type == FieldType::kInt32 || type == FieldType::kUint32;
}

// For the types that tensors do not have.
template <class Value>
XLAWIRE_NOINLINE void store_any_numbers(FieldType type, const Value* values, std::size_t count,
                                        Byte* out) noexcept {
  for (std::size_t i = 0; i < count; ++i) store_number(type, out + i * width_of(type), values[i]);
}

/// Stores the numbers that values from the wire stand for, and returns their end.
template <class Value>
XLAWIRE_INLINE Byte* store_numbers(FieldType type, const Value* __restrict values,
                                   std::size_t count, Byte* __restrict out) noexcept {
  if (is_plain_word(type)) {
    for_each_index(count, [=](std::size_t i) { store(out + 8 * i, std::uint64_t{values[i]}); });
  } else if (is_plain_half(type)) {
    for_each_index(
        count, [=](std::size_t i) { store(out + 4 * i, static_cast<std::uint32_t>(values[i])); });
  } else {
    store_any_numbers(type, values, count, out);
  }
  return out + count * width_of(type);
}

/// Loads the values to write to the wire.
XLAWIRE_NOINLINE inline void load_numbers(FieldType type, const Byte* __restrict numbers,
                                          std::size_t count,
                                          std::uint64_t* __restrict values) noexcept {
  if (is_plain_word(type)) {
    std::memcpy(values, numbers, 8 * count);
  } else if (is_plain_half(type)) {
    const std::uint64_t kept = type == FieldType::kInt32 ? ~std::uint64_t{0} : 0xffffffff;
    for_each_index(count, [=](std::size_t i) {
      values[i] = load_number(FieldType::kInt32, numbers + 4 * i) & kept;
    });
  } else {
    for (std::size_t i = 0; i < count; ++i)
      values[i] = load_number(type, numbers + i * width_of(type));
  }
}

/// Loads the low halves of those values, and returns a number as long as the longest. Other types
/// than the plain ones count as too long.
XLAWIRE_INLINE std::uint64_t load_halves(FieldType type, const Byte* numbers, std::size_t count,
                                         HalfBatch& halves) noexcept {
  const auto load_as = [&]<class Number>(Number any) XLAWIRE_INLINE_LAMBDA {
    for_each_index(count, [&](std::size_t i) {
      const auto value = load<Number>(numbers + i * sizeof(Number));
      halves[i] = static_cast<std::uint32_t>(value);
      any |= value;
    });
    return std::uint64_t{any};
  };
  if (is_plain_word(type)) return load_as(std::uint64_t{0});
  return is_plain_half(type) ? load_as(std::uint32_t{0}) : ~std::uint64_t{0};
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
