// Tests at once whether any field of a message is set that is not hot. An instruction has 89
// fields and sets about eight.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/codec/table.hpp"
#include "xlawire/wire/chunk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <std::size_t Capacity>
struct LoadPlan {
  std::array<Probe, Capacity> loads{};
  std::size_t count = 0;
};

/// The fewest loads that cover the probes of the cold and unknown fields, and no other byte.
template <class M>
inline constexpr auto kColdLoads = [] {
  std::array<bool, sizeof(typename Layout<M>::Struct) + 1> is_cold{};
  for (std::size_t i = 0; i != Layout<M>::kCount; ++i) {
    const Probe probe = Layout<M>::kProbes[i];
    if (!Layout<M>::kIsHot[i]) std::fill_n(is_cold.begin() + probe.offset, probe.size, true);
  }
  if (Message<M>)
    std::fill_n(is_cold.begin() + Described<M>::kList.unknown_offset, sizeof(Handle), true);

  LoadPlan<Layout<M>::kCount + 1> plan;
  for (std::size_t begin = 0, end = 0; begin < sizeof(typename Layout<M>::Struct); begin = ++end) {
    while (is_cold[end]) ++end;
    for (std::size_t offset = begin; offset < end;) {
      // The last load of a run may overlap the one before.
      const std::size_t size =
          std::min({std::bit_ceil(end - offset), std::bit_floor(end - begin), kChunkSize});
      offset = std::min(offset + size, end);
      plan.loads[plan.count++] = {static_cast<std::uint16_t>(offset - size),
                                  static_cast<std::uint16_t>(size)};
    }
  }
  return plan;
}();

/// Vector and integer loads use different units of the CPU, so they are summed apart.
template <Probe Load>
XLAWIRE_INLINE void add_load(const Byte* message, Chunk& chunks, std::uint64_t& words) noexcept {
  const Byte* p = message + Load.offset;
  if constexpr (Load.size == kChunkSize) {
    chunks = chunks | load<Chunk>(p);
  } else if constexpr (Load.size == 8) {
    words |= load<std::uint64_t>(p);
  } else if constexpr (Load.size == 4) {
    words |= load<std::uint32_t>(p);
  } else {
    words |= Load.size == 2 ? load<std::uint16_t>(p) : *p;
  }
}

/// The scan reads the whole struct, so the decoder saves it where it can: it flags the handle of a
/// struct's first field when it has met only hot fields. The flag holds for an element of an array
/// that nobody has touched since.
template <class M>
concept TakesHotFlag = (sizeof(typename Layout<M>::Struct) > kMaxUnrolled) &&
                       (FieldAt<M, 0>::kLabel == Label::kPlain) && is_text(FieldAt<M, 0>::kType);

template <class M>
XLAWIRE_INLINE void flag_as_only_hot([[maybe_unused]] Byte* message) noexcept {
  if constexpr (TakesHotFlag<M>) {
    if (Handle& first = handle_at(message + Layout<M>::kEntries[0].offset))
      first.set(Handle::kOnlyHot);
  }
}

template <class M>
XLAWIRE_INLINE bool has_cold_fields(const Byte* message,
                                    [[maybe_unused]] bool is_untouched) noexcept {
  if constexpr (TakesHotFlag<M>) {
    if (is_untouched && handle_at(message + Layout<M>::kEntries[0].offset).has(Handle::kOnlyHot))
      return false;
  }
  return [&]<std::size_t... Index>(std::index_sequence<Index...> /*loads*/) XLAWIRE_INLINE_LAMBDA {
    // Two chains each, as one would wait on itself.
    [[maybe_unused]] std::array<Chunk, 2> chunks{};
    std::array<std::uint64_t, 2> words{};
    (add_load<kColdLoads<M>.loads[Index]>(message, chunks[Index % 2], words[Index % 2]), ...);
    constexpr bool kHasChunks = sum({(kColdLoads<M>.loads[Index].size == kChunkSize)...}) != 0;
    return (words[0] | words[1] | std::uint64_t{kHasChunks && !is_zero(chunks[0] | chunks[1])}) !=
           0;
  }(std::make_index_sequence<kColdLoads<M>.count>());
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
