// Finds the fields of a message that are set but not hot. An instruction has 89 fields and sets
// about eight.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/base/chunk.hpp"
#include "xlawire/codec/table.hpp"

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

template <class M>
XLAWIRE_INLINE bool has_cold_fields(const Byte* message) noexcept {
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

/// The cold fields that a message may have set, in one word: a byte for each, the last one lowest.
/// A byte is one more than the field's index, and the unknown fields count as one after the last.
class ColdList {
 public:
  /// What a list turns into when it is given too many fields, or some out of order.
  static constexpr std::uint64_t kUnusable = 0xff;

  constexpr explicit ColdList(std::uint64_t bytes = 0) noexcept : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] bool is_usable() const noexcept { return bytes_ != kUnusable; }
  [[nodiscard]] bool has_any_from(std::size_t index) const noexcept { return top() > index; }

  XLAWIRE_INLINE void push(std::size_t index) noexcept {
    if (index + 1 == top()) return;
    const bool fits = index >= top() && index + 1 < kUnusable && bytes_ >> 56 == 0;
    bytes_ = fits ? bytes_ << 8 | (index + 1) : kUnusable;
  }
  XLAWIRE_INLINE std::size_t pop() noexcept {
    return Byte(std::exchange(bytes_, bytes_ >> 8)) - 1U;
  }

 private:
  [[nodiscard]] Byte top() const noexcept { return static_cast<Byte>(bytes_); }

  std::uint64_t bytes_;
};

XLAWIRE_NOINLINE inline ColdList find_cold_fields(const Table& table,
                                                  const Byte* message) noexcept {
  ColdList list;
  for_each_set_field<false>(table, message, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
    const std::size_t index = table.index_of(field);
    if (!is_hot(table, index)) list.push(index);
    return true;
  });
  if (table.keeps_unknown_fields() && handle_at(message + table.unknown_offset))
    list.push(table.count);
  return list;
}

/// A scan reads the whole struct. For a large one the decoder leaves the list, as other libraries
/// leave presence bits, in the unused prefix of the first field's text. It holds for an element of
/// an array that nobody has touched since.
template <class M>
concept KeepsColdList = Message<M> && (sizeof(typename Layout<M>::Struct) > kMaxUnrolled) &&
                        (FieldAt<M, 0>::kLabel == Label::kPlain) && is_text(FieldAt<M, 0>::kType);

template <class M>
XLAWIRE_INLINE void keep_cold_list([[maybe_unused]] Byte* message,
                                   [[maybe_unused]] ColdList list) noexcept {
  if constexpr (KeepsColdList<M>) {
    if (Handle& first = handle_at(message + Layout<M>::kEntries[0].offset)) [[likely]] {
      if (XLAWIRE_UNLIKELY(handle_at(message + Described<M>::kList.unknown_offset)))
        list.push(Layout<M>::kCount);
      if (XLAWIRE_UNLIKELY(!list.is_usable())) return;
      store(first.data() - kWithPrefix, list.bytes());
      first.set(Handle::kHasList);
    }
  }
}

template <class M>
XLAWIRE_INLINE ColdList cold_fields_of(const Table& table, const Byte* message,
                                       [[maybe_unused]] bool is_untouched) noexcept {
  if constexpr (KeepsColdList<M>) {
    const Handle first = handle_at(message + Layout<M>::kEntries[0].offset);
    if (XLAWIRE_LIKELY(is_untouched && first.has(Handle::kHasList))) {
      return ColdList(load<std::uint64_t>(first.data() - kWithPrefix));
    }
  }
  return XLAWIRE_UNLIKELY(has_cold_fields<M>(message)) ? find_cold_fields(table, message)
                                                       : ColdList();
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
