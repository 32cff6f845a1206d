// Finds the rare fields of a message, those not marked `kHot`, that are set. An instruction has 89
// fields and sets about eight.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/base/short_runs.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <std::size_t Capacity>
struct LoadPlan {
  std::array<Probe, Capacity> loads{};
  std::size_t count = 0;
};

/// The fewest loads that cover the probes of the rare and unknown fields, and no other byte.
template <class M>
inline constexpr auto kRareLoads = [] {
  std::array<bool, sizeof(typename Layout<M>::Struct) + 1> is_rare{};
  for (std::size_t i = 0; i != Layout<M>::kCount; ++i) {
    const Probe probe = Layout<M>::kProbes[i];
    if (!Layout<M>::kIsHot[i]) std::fill_n(is_rare.begin() + probe.offset, probe.size, true);
  }
  if (Message<M>)
    std::fill_n(is_rare.begin() + Described<M>::kList.unknown_offset, sizeof(Handle), true);

  LoadPlan<Layout<M>::kCount + 1> plan;
  for (std::size_t begin = 0, end = 0; begin < sizeof(typename Layout<M>::Struct); begin = ++end) {
    while (is_rare[end]) ++end;
    for (std::size_t offset = begin; offset < end;) {
      // The last load of a run may overlap the one before.
      const std::size_t size =
          std::min({std::bit_ceil(end - offset), std::bit_floor(end - begin), kVectorSize});
      offset = std::min(offset + size, end);
      plan.loads[plan.count++] = {static_cast<std::uint16_t>(offset - size),
                                  static_cast<std::uint16_t>(size)};
    }
  }
  return plan;
}();

/// Vector and integer loads use different units of the CPU, so they are summed apart.
template <Probe Load>
XLAWIRE_INLINE void add_load(const Byte* message, Vector& vectors, std::uint64_t& words) noexcept {
  const Byte* p = message + Load.offset;
  if constexpr (Load.size == kVectorSize) {
    vectors = vectors | load<Vector>(p);
  } else if constexpr (Load.size == 8) {
    words |= load<std::uint64_t>(p);
  } else if constexpr (Load.size == 4) {
    words |= load<std::uint32_t>(p);
  } else {
    words |= Load.size == 2 ? load<std::uint16_t>(p) : *p;
  }
}

template <class M>
XLAWIRE_INLINE bool has_rare_fields(const Byte* message) noexcept {
  return [&]<std::size_t... Index>(std::index_sequence<Index...> /*loads*/) XLAWIRE_INLINE_LAMBDA {
    // Two chains each, as one would wait on itself.
    [[maybe_unused]] std::array<Vector, 2> vectors{};
    std::array<std::uint64_t, 2> words{};
    (add_load<kRareLoads<M>.loads[Index]>(message, vectors[Index % 2], words[Index % 2]), ...);
    constexpr bool kHasVectors = sum({(kRareLoads<M>.loads[Index].size == kVectorSize)...}) != 0;
    return (words[0] | words[1] |
            std::uint64_t{kHasVectors && !is_zero(vectors[0] | vectors[1])}) != 0;
  }(std::make_index_sequence<kRareLoads<M>.count>());
}

/// The rare fields that a message may have set, in one word: a byte for each, the last one lowest.
/// A byte is one more than the field's index, and the unknown fields count as one after the last.
class RareFields {
 public:
  /// False if it was given too many fields, or an index that no byte holds.
  [[nodiscard]] bool is_usable() const noexcept { return bytes_ != kUnusable; }
  [[nodiscard]] bool has_any_from(std::size_t index) const noexcept { return top() > index; }

  /// Needs the fields in order.
  XLAWIRE_INLINE void push(std::size_t index) noexcept {
    const bool fits = is_usable() && index + 1 < kUnusable && bytes_ >> 56 == 0;
    bytes_ = fits ? bytes_ << 8 | (index + 1) : kUnusable;
  }
  XLAWIRE_INLINE std::size_t pop() noexcept {
    return Byte(std::exchange(bytes_, bytes_ >> 8)) - 1U;
  }

 private:
  static constexpr std::uint64_t kUnusable = 0xff;

  [[nodiscard]] Byte top() const noexcept { return static_cast<Byte>(bytes_); }

  std::uint64_t bytes_ = 0;
};

XLAWIRE_NOINLINE inline RareFields find_rare_fields(const Table& table,
                                                    const Byte* message) noexcept {
  RareFields list;
  for_each_set_field<false>(table, message, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
    const std::size_t index = table.index_of(field);
    if (!is_hot(table, index)) list.push(index);
    return true;
  });
  if (table.keeps_unknown_fields() && handle_at(message + table.unknown_offset))
    list.push(table.count);
  return list;
}

/// Always from the struct itself: its members are public, so nothing can know what has been set.
template <class M>
XLAWIRE_INLINE RareFields rare_fields_of(const Table& table, const Byte* message) noexcept {
  return XLAWIRE_UNLIKELY(has_rare_fields<M>(message)) ? find_rare_fields(table, message)
                                                       : RareFields();
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
