// What one walk over a message has learnt about its shared sub-messages.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/handle.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A cache from boxes to values, where a new box pushes out an old one. It starts with one slot in
/// use and widens as it fills, so that a small message does not pay for clearing it all.
template <class Value>
class Memo {
 public:
  Memo() noexcept { boxes_[0] = 0; }

  XLAWIRE_INLINE const Value* find(Handle box) const noexcept {
    const std::size_t slot = slot_of(box);
    return boxes_[slot] == box.bits() ? &values_[slot] : nullptr;
  }

  XLAWIRE_INLINE void insert(Handle box, const Value& value) noexcept {
    if (inserts_left_-- == 0) widen();
    const std::size_t slot = slot_of(box);
    boxes_[slot] = box.bits();
    values_[slot] = value;
  }

 private:
  static constexpr std::size_t kSlotBits = kSmallCode ? 4 : 9;
  static constexpr std::size_t kSlots = std::size_t{1} << kSlotBits;
  static constexpr std::size_t kFewSlots = std::min<std::size_t>(kSlots, 64);

  XLAWIRE_INLINE std::size_t slot_of(Handle box) const noexcept {
    const auto address = static_cast<std::uint32_t>(box.bits());
    return ((address * kGoldenRatio32) >> (32 - kSlotBits)) & mask_;
  }

  XLAWIRE_NOINLINE void widen() noexcept {
    const std::size_t slots = mask_ == 0 ? kFewSlots : kSlots;
    std::fill_n(boxes_.begin(), slots, 0);
    mask_ = slots - 1;
    inserts_left_ = slots == kSlots ? kSizeMax : slots / 2;
  }

  std::size_t mask_ = 0;
  std::size_t inserts_left_ = 0;
  std::array<std::uintptr_t, kSlots> boxes_;
  std::array<Value, kSlots> values_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
