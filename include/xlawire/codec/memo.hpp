// What one walk over a message has learnt about its shared sub-messages.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A cache from nodes to values, where a new node pushes out an old one. It starts with one slot in
/// use and widens as it fills, so that a small message does not pay for clearing it all.
template <class Value>
class Memo {
 public:
  Memo() noexcept { nodes_[0] = nullptr; }

  XLAWIRE_INLINE const Value* find(const Byte* node) const noexcept {
    const std::size_t slot = slot_of(node);
    return nodes_[slot] == node ? &values_[slot] : nullptr;
  }

  XLAWIRE_INLINE void insert(const Byte* node, const Value& value) noexcept {
    if (inserts_left_-- == 0) widen();
    const std::size_t slot = slot_of(node);
    nodes_[slot] = node;
    values_[slot] = value;
  }

 private:
  static constexpr std::size_t kSlots = kSmallCode ? 16 : 512;
  static constexpr std::size_t kFewSlots = std::min<std::size_t>(kSlots, 64);

  XLAWIRE_INLINE std::size_t slot_of(const Byte* node) const noexcept {
    const auto address = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(node));
    return ((address * 0x9e3779b1U) >> 23) & mask_;
  }

  XLAWIRE_NOINLINE void widen() noexcept {
    const std::size_t slots = mask_ == 0 ? kFewSlots : kSlots;
    std::fill_n(nodes_.begin(), slots, nullptr);
    mask_ = slots - 1;
    inserts_left_ = slots == kSlots ? kSizeMax : slots / 2;
  }

  std::size_t mask_ = 0;
  std::size_t inserts_left_ = 0;
  std::array<const Byte*, kSlots> nodes_;
  std::array<Value, kSlots> values_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
