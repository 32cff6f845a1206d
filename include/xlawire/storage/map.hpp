// `map` fields: an array of handles to entries, sorted by key.
#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <new>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/handle.hpp"
#include "xlawire/storage/memory.hpp"
#include "xlawire/storage/repeated.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// Holds one entry in a node of its own, so that references to it survive edits of the map.
template <class Entry>
class EntrySlot {
 public:
  explicit EntrySlot(Handle handle) noexcept : handle_(handle) {}
  EntrySlot(EntrySlot&& other) noexcept : handle_(other.handle_.take()) {}
  EntrySlot& operator=(EntrySlot&& other) noexcept {
    const EntrySlot old(std::exchange(handle_, other.handle_.take()));
    return *this;
  }
  ~EntrySlot() {
    if (handle_) entry().~Entry();
    handle_.release();
  }

  [[nodiscard]] Entry& entry() const noexcept { return *reinterpret_cast<Entry*>(handle_.data()); }

 private:
  Handle handle_;
};

/// The position of the first entry whose key is not less than `key`.
template <class Entry, class KeyView>
std::size_t position_of(const Repeated<EntrySlot<Entry>>& slots, const KeyView& key) noexcept {
  const auto is_before = [&](const EntrySlot<Entry>& slot) { return slot.entry().first < key; };
  return static_cast<std::size_t>(std::partition_point(slots.begin(), slots.end(), is_before) -
                                  slots.begin());
}

/// Follows its entry, and finds its place again if an edit of the map has shifted it.
template <class Entry>
class MapIterator {
 public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = std::remove_const_t<Entry>;
  using difference_type = std::ptrdiff_t;
  using pointer = Entry*;
  using reference = Entry&;

  MapIterator() = default;
  MapIterator(const Repeated<EntrySlot<value_type>>& slots, std::size_t position) noexcept
      : slots_(&slots),
        entry_(position < slots.size() ? &slots[position].entry() : nullptr),
        last_position_(position) {}
  template <class Writable>
    requires std::same_as<const Writable, Entry> && (!std::is_const_v<Writable>)
  MapIterator(const MapIterator<Writable>& other) noexcept
      : slots_(other.slots_), entry_(other.entry_), last_position_(other.last_position_) {}

  Entry& operator*() const noexcept {
    expect(entry_ != nullptr, "a Map's end() has no entry; did find() fail?");
    return *entry_;
  }
  Entry* operator->() const noexcept { return &**this; }
  MapIterator& operator++() noexcept { return *this = {*slots_, position() + 1}; }
  MapIterator& operator--() noexcept { return *this = {*slots_, position() - 1}; }
  MapIterator operator++(int) noexcept { return std::exchange(*this, {*slots_, position() + 1}); }
  MapIterator operator--(int) noexcept { return std::exchange(*this, {*slots_, position() - 1}); }
  friend bool operator==(const MapIterator& a, const MapIterator& b) noexcept {
    return a.entry_ == b.entry_;
  }

  [[nodiscard]] std::size_t position() const noexcept {
    if (entry_ == nullptr) return slots_->size();
    return *this == MapIterator(*slots_, last_position_) ? last_position_
                                                         : position_of(*slots_, entry_->first);
  }

  /// The same, for a call that is to edit `slots`.
  [[nodiscard]] std::size_t position_in(
      const Repeated<EntrySlot<value_type>>& slots) const noexcept {
    expect(&slots == slots_, kForeignIterator);
    return position();
  }

 private:
  template <class>
  friend class MapIterator;

  const Repeated<EntrySlot<value_type>>* slots_ = nullptr;
  Entry* entry_ = nullptr;  // Null at the end.
  std::size_t last_position_ = 0;
};

}  // namespace detail

/// The everyday interface of `std::map` in one word; `Value` may be incomplete. Inserting and
/// erasing keep references and iterators to other entries valid, and shift the pointers to all
/// later entries. Moving or swapping the map keeps only the references valid.
template <class Key, class Value>
class Map {
 public:
  using key_type = Key;
  using mapped_type = Value;
  using value_type = std::pair<const Key, Value>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = value_type&;
  using const_reference = const value_type&;
  using iterator = detail::MapIterator<value_type>;
  using const_iterator = detail::MapIterator<const value_type>;
  /// What a key is looked up by.
  using KeyView = std::conditional_t<std::is_class_v<Key>, std::string_view, Key>;

  constexpr Map() = default;
  Map(Map&&) noexcept = default;
  Map& operator=(Map&&) noexcept = default;
  constexpr ~Map() = default;

  [[nodiscard]] size_type size() const noexcept { return slots_.size(); }
  [[nodiscard]] bool empty() const noexcept { return slots_.empty(); }
  [[nodiscard]] const_iterator begin() const noexcept XLAWIRE_LIFETIMEBOUND { return {slots_, 0}; }
  [[nodiscard]] const_iterator end() const noexcept XLAWIRE_LIFETIMEBOUND {
    return {slots_, size()};
  }
  [[nodiscard]] iterator begin() noexcept XLAWIRE_LIFETIMEBOUND { return {slots_, 0}; }
  [[nodiscard]] iterator end() noexcept XLAWIRE_LIFETIMEBOUND { return {slots_, size()}; }
  [[nodiscard]] const_iterator cbegin() const noexcept XLAWIRE_LIFETIMEBOUND { return begin(); }
  [[nodiscard]] const_iterator cend() const noexcept XLAWIRE_LIFETIMEBOUND { return end(); }
  [[nodiscard]] auto rbegin() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(end());
  }
  [[nodiscard]] auto rend() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(begin());
  }
  [[nodiscard]] auto rbegin() noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(end());
  }
  [[nodiscard]] auto rend() noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(begin());
  }

  [[nodiscard]] const_iterator lower_bound(KeyView key) const noexcept XLAWIRE_LIFETIMEBOUND {
    return {slots_, detail::position_of(slots_, key)};
  }
  [[nodiscard]] const_iterator upper_bound(KeyView key) const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::next(lower_bound(key), contains(key) ? 1 : 0);
  }
  [[nodiscard]] iterator lower_bound(KeyView key) noexcept XLAWIRE_LIFETIMEBOUND {
    return {slots_, std::as_const(*this).lower_bound(key).position()};
  }
  [[nodiscard]] iterator upper_bound(KeyView key) noexcept XLAWIRE_LIFETIMEBOUND {
    return {slots_, std::as_const(*this).upper_bound(key).position()};
  }
  [[nodiscard]] const_iterator find(KeyView key) const noexcept XLAWIRE_LIFETIMEBOUND {
    const const_iterator found = lower_bound(key);
    return found != end() && found->first == key ? found : end();
  }
  [[nodiscard]] iterator find(KeyView key) noexcept XLAWIRE_LIFETIMEBOUND {
    return {slots_, std::as_const(*this).find(key).position()};
  }
  [[nodiscard]] bool contains(KeyView key) const noexcept { return find(key) != end(); }
  [[nodiscard]] size_type count(KeyView key) const noexcept { return contains(key) ? 1 : 0; }
  [[nodiscard]] const Value& at(KeyView key) const XLAWIRE_LIFETIMEBOUND {
    return checked(find(key))->second;
  }
  [[nodiscard]] Value& at(KeyView key) XLAWIRE_LIFETIMEBOUND { return checked(find(key))->second; }

  void clear() noexcept { slots_.clear(); }
  iterator erase(const_iterator entry) noexcept {
    detail::expect(entry != cend(), "erase() of a Map's end(); did find() fail?");
    return erase(entry, std::next(entry));
  }
  iterator erase(const_iterator first, const_iterator last) noexcept {
    const size_type position = first.position_in(slots_);
    slots_.erase(slots_.cbegin() + position, slots_.cbegin() + last.position_in(slots_));
    return {slots_, position};
  }
  size_type erase(KeyView key) noexcept {
    const iterator found = find(key);
    if (found == end()) return 0;
    erase(found);
    return 1;
  }
  void swap(Map& other) noexcept { slots_.swap(other.slots_); }

  /// The value for `key`, added as the default if absent; null if `memory` is full.
  [[nodiscard]] Value* mut(Memory memory, KeyView key) noexcept XLAWIRE_LIFETIMEBOUND {
    if (const iterator found = find(key); found != end()) return &found->second;
    const size_type index = detail::position_of(slots_, key);
    if (!add_last(memory, key)) return nullptr;
    // The new entry goes from the end to its place. Moving the slots one by one would make each an
    // owner, which they need not be while they stay in this array.
    auto* const handles = reinterpret_cast<detail::Handle*>(slots_.data());
    const detail::Handle added = handles[size() - 1];
    std::memmove(handles + index + 1, handles + index, (size() - 1 - index) * sizeof added);
    handles[index] = added;
    return &slots_.data()[index].entry().second;
  }

#if !defined(XLAWIRE_NO_HEAP)
  Map(const Map& other) {
    detail::or_throw(other.empty() || detail::Copier<Map>::array(detail::handle_at(this),
                                                                 detail::handle_at(&other)));
  }
  Map(std::initializer_list<value_type> entries) : Map(entries.begin(), entries.end()) {}
  template <class R>
    requires(!std::same_as<R, Map> && RangeOf<const R&, value_type> &&
             PairWithoutNarrowing<std::ranges::range_value_t<const R&>, Key, Value>)
  Map(const R& entries) : Map(std::ranges::begin(entries), std::ranges::end(entries)) {}
  template <std::forward_iterator Iterator>
  Map(Iterator first, Iterator last) {
    fill_from(first, last);
  }
  Map& operator=(const Map& other) {
    if (this != &other) *this = Map(other);
    return *this;
  }

  Value& operator[](KeyView key) XLAWIRE_LIFETIMEBOUND {
    Value* value = mut(Memory::heap(), key);
    detail::or_throw(value != nullptr);
    return *value;
  }
  std::pair<iterator, bool> insert_or_assign(KeyView key, Value value) {
    const size_type before = size();
    Value& stored = (*this)[key];
    // Found before the assignment, since `key` may be a part of the old value.
    const iterator position = find(key);
    stored = std::move(value);
    return {position, size() != before};
  }
  template <class... Arguments>
  std::pair<iterator, bool> try_emplace(KeyView key, Arguments&&... arguments) {
    if (const iterator found = find(key); found != end()) return {found, false};
    return insert_or_assign(key, Value(std::forward<Arguments>(arguments)...));
  }
  std::pair<iterator, bool> emplace(KeyView key, Value value) {
    return try_emplace(key, std::move(value));
  }
  std::pair<iterator, bool> insert(value_type entry) {
    return try_emplace(entry.first, std::move(entry.second));
  }
  iterator insert(const_iterator /*hint*/, value_type entry) {
    return insert(std::move(entry)).first;
  }
  /// Shifts the entries once, however many are added.
  template <std::forward_iterator Iterator>
  void insert(Iterator first, Iterator last) {
    Map added(first, last);
    absorb(added);
  }
  void insert(std::initializer_list<value_type> entries) { insert(entries.begin(), entries.end()); }
#endif

  friend bool operator==(const Map& a, const Map& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

  /// Removes the entries that `predicate` accepts, in linear time, and returns how many.
  template <std::predicate<const value_type&> Predicate>
  friend size_type erase_if(Map& map, Predicate predicate) {
    return erase_if(map.slots_, [&](const Slot& slot) { return predicate(slot.entry()); });
  }

 private:
  using Slot = detail::EntrySlot<value_type>;

  /// Takes the entries of `other` whose keys are new, in linear time.
  void absorb(Map& other) {
    Repeated<Slot> merged;
    merged.reserve(size() + other.size());
    Slot* mine = slots_.begin();
    for (Slot& theirs : other.slots_) {
      while (mine != slots_.end() && key_of(*mine) < key_of(theirs))
        merged.push_back(std::move(*mine++));
      if (mine == slots_.end() || key_of(*mine) != key_of(theirs))
        merged.push_back(std::move(theirs));
    }
    std::move(mine, slots_.end(), std::back_inserter(merged));
    slots_ = std::move(merged);
  }

  static KeyView key_of(const Slot& slot) noexcept { return slot.entry().first; }

  template <class Iterator>
  Iterator checked(Iterator found) const {
    if (found == Iterator()) detail::throw_or_trap<std::out_of_range>("xlawire::Map::at");
    return found;
  }

  bool add_last(Memory memory, KeyView key) noexcept {
    Key stored{};
    if constexpr (std::is_class_v<Key>) {
      if (!stored.assign(memory, key)) return false;
    } else {
      stored = key;
    }
    Byte* node = detail::allocate_growable(memory, 1, sizeof(value_type));
    if (node == nullptr) return false;
    ::new (node) value_type(std::move(stored), Value{});
    return slots_.push_back(memory, Slot(detail::own(node)));
  }

  // Of equal keys the first wins, as in `std::map`. The values come in a second pass, since Clang
  // warns inside the `stable_sort` of libstdc++ 12.
  template <class Iterator>
  void fill_from(Iterator first, Iterator last) {
    for (Iterator entry = first; entry != last; ++entry) {
      detail::or_throw(add_last(Memory::heap(), (*entry).first));
    }
    std::ranges::sort(slots_, {}, key_of);
    slots_.erase(std::ranges::unique(slots_, {}, key_of).begin(), slots_.end());

    Repeated<bool> is_set(size());
    for (; first != last; ++first) {
      const auto& [key, value] = *first;
      const size_type index = detail::position_of(slots_, KeyView(key));
      if (!std::exchange(is_set[index], true)) slots_[index].entry().second = value;
    }
  }

  Repeated<Slot> slots_;
};

}  // namespace xlawire::inline XLAWIRE_ABI
