// Maps by a table. A map is an array of handles to entries, sorted by key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "xlawire/reflect/untyped/edit.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// The layout of a map's entries.
class MapType {
 public:
  explicit MapType(const Table& entry) noexcept : entry_(entry) {}

  [[nodiscard]] ValueType slot_type() const noexcept {
    return {Storage::kEntry, false, sizeof(Handle), &entry_};
  }
  [[nodiscard]] ValueType key_type() const noexcept { return member_type(entry_, key_field()); }
  [[nodiscard]] ValueType value_type() const noexcept { return member_type(entry_, value_field()); }
  [[nodiscard]] Byte* key_in(Handle slot) const noexcept {
    return slot.data() + key_field().offset;
  }
  [[nodiscard]] Byte* value_in(Handle slot) const noexcept {
    return slot.data() + value_field().offset;
  }

  static std::span<Handle> slots(Handle map) noexcept {
    return {reinterpret_cast<Handle*>(map.data()), map.size()};
  }

  /// The position of `key` among `sorted`, or their count if none has it.
  [[nodiscard]] std::size_t find(std::span<const Handle> sorted, const Byte* key) const noexcept {
    const auto found = std::partition_point(
        sorted.begin(), sorted.end(), [&](Handle slot) { return is_less(key_in(slot), key); });
    const bool is_there = found != sorted.end() && !is_less(key, key_in(*found));
    return is_there ? static_cast<std::size_t>(found - sorted.begin()) : sorted.size();
  }

  /// The value of `key` among the first `sorted` entries, or else that of a new entry at the end,
  /// which `restore_order` must follow. Null if memory runs out.
  Byte* mut(Handle& map, std::size_t sorted, const Byte* key) const noexcept {
    const std::size_t position = find(slots(map).first(sorted), key);
    if (position != sorted) return value_in(handle_at(mut_at(slot_type(), map, position)));
    Byte* node = new_struct(entry_);
    if (node == nullptr) return nullptr;
    Handle added = own(node);
    Byte* place =
        assign_scalar(key_type(), key_in(added), key) ? append_default(slot_type(), map) : nullptr;
    if (place == nullptr) {
      destroy(slot_type(), address_of(added));
      return nullptr;
    }
    handle_at(place) = added;
    return value_in(added);
  }

  /// Brings the entries after the first `sorted` to their places.
  void restore_order(Handle map, std::size_t sorted) const noexcept {
    constexpr std::size_t kFewEntries = 8;
    const auto is_before = [this](Handle a, Handle b) { return is_less(key_in(a), key_in(b)); };
    const std::span<Handle> all = slots(map);
    // Each of many entries would shift the later ones, which takes quadratic time.
    if (all.size() - sorted > kFewEntries) return std::sort(all.begin(), all.end(), is_before);
    for (Handle& added : all.subspan(sorted)) {
      std::rotate(std::upper_bound(all.data(), &added, added, is_before), &added, &added + 1);
    }
  }

 private:
  [[nodiscard]] bool is_less(const Byte* a, const Byte* b) const noexcept {
    return with_scalar_type(key_field().type(), [&]<class Key>(Type<Key> /*type*/) {
      return scalar_at<Key>(a) < scalar_at<Key>(b);
    });
  }

  [[nodiscard]] const Entry& key_field() const noexcept { return entry_.entries[0]; }
  [[nodiscard]] const Entry& value_field() const noexcept { return entry_.entries[1]; }

  const Table& entry_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
