// Maps by a table. A map is an array of handles to entries, sorted by key.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstring>
#include <span>

#include "xlawire/codec/decode/map_order.hpp"
#include "xlawire/codec/untyped/edit.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

inline std::span<Handle> slots_of(Handle map) noexcept {
  return {reinterpret_cast<Handle*>(map.data()), map.size()};
}

/// The layout of a map's entries, each of which starts with its key.
class MapType {
 public:
  explicit MapType(const Table& entry) noexcept : entry_(entry) {}

  [[nodiscard]] ValueType value_type() const noexcept { return member_type(entry_, value_field()); }
  [[nodiscard]] Byte* value_in(Handle slot) const noexcept {
    return slot.data() + value_field().offset;
  }

  /// The position of `key` among `slots`, or their count if none has it.
  [[nodiscard]] std::size_t find(std::span<const Handle> slots, const Byte* key) const noexcept {
    const std::size_t position = lower_bound(slots, key);
    const bool is_there = position != slots.size() && compare(slots[position], key) == 0;
    return is_there ? position : slots.size();
  }

  /// The value of `key` in `map`, or else that of a new entry at the end of the array `added`,
  /// which must then go to `insert`. Keys must come in ascending order. Null if memory runs out.
  Byte* mut(Memory memory, Handle map, Handle& added, const Byte* key) const noexcept {
    const std::size_t position = find(slots_of(map), key);
    if (position != map.size()) return value_in(handle_at(mut_at(slot_type(), map, position)));
    Byte* node = new_struct(memory, entry_);
    if (node == nullptr) return nullptr;
    Handle slot = own(node);
    const bool has_key = assign_scalar(memory, member_type(entry_, key_field()), node, key);
    Byte* place = has_key ? append_default(memory, slot_type(), added) : nullptr;
    if (place == nullptr) {
      destroy(slot_type(), address_of(slot));
      return nullptr;
    }
    handle_at(place) = slot;
    return value_in(slot);
  }

  /// Moves the entries of `added` to their places, and frees it. It works from the last, so that
  /// each slot shifts once however many are added. If memory runs out it destroys them.
  bool insert(Memory memory, Handle& map, Handle added) const noexcept {
    if (added.size() != 0 && make_room(memory, slot_type(), map, added.size()) == nullptr) {
      destroy({Storage::kEntry, true, sizeof(Handle), &entry_}, address_of(added));
      return false;
    }
    Handle* const slots = slots_of(map).data();
    std::size_t unmoved = map.size();
    for (std::size_t left = added.size(); left != 0; --left) {
      const Handle slot = slots_of(added)[left - 1];
      const std::size_t position = lower_bound({slots, unmoved}, slot.data());
      std::memmove(slots + position + left, slots + position, (unmoved - position) * sizeof slot);
      slots[position + left - 1] = slot;
      unmoved = position;
    }
    if (added.size() != 0) set_size(map.data(), map.size() + added.size());
    added.release();
    return true;
  }

 private:
  [[nodiscard]] std::strong_ordering compare(Handle slot, const Byte* key) const noexcept {
    return compare_keys(key_field().type(), slot.data(), key);
  }
  [[nodiscard]] std::size_t lower_bound(std::span<const Handle> slots,
                                        const Byte* key) const noexcept {
    const auto is_before = [&](Handle slot) { return compare(slot, key) < 0; };
    return static_cast<std::size_t>(std::partition_point(slots.begin(), slots.end(), is_before) -
                                    slots.begin());
  }

  [[nodiscard]] ValueType slot_type() const noexcept {
    return {Storage::kEntry, false, sizeof(Handle), &entry_};
  }
  [[nodiscard]] const Entry& key_field() const noexcept { return entry_.entries[0]; }
  [[nodiscard]] const Entry& value_field() const noexcept { return entry_.entries[1]; }

  const Table& entry_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
