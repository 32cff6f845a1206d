// The edits of boxes, oneofs, strings and arrays, by a table. A function that returns a
// pointer or a bool gives null or false, and changes nothing, if memory runs out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/codec/untyped/value_type.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// A node with a default struct.
inline Byte* new_struct(Memory memory, const Table& table) noexcept {
  Byte* node = allocate_growable(memory, 1, table.size);
  if (node != nullptr) std::memset(node, 0, table.size);
  return node;
}

/// As `Box::mut`.
inline Byte* mut_box(Memory memory, const Table& table, Handle& box) noexcept {
  if (!box.has_node()) {
    Byte* node = new_struct(memory, table);
    if (node != nullptr) box = own(node, Handle::kUnshared);
    return node;
  }
  if (box.has(Handle::kShared) && !unshare_box(extra_of<Copying>(table), box, memory))
    return nullptr;
  // A box in a `Buffer` may lack the flag, which has it destroy what the edit puts in the struct.
  if (kHasHeap && !box.has(Handle::kUnshared)) box.set(Handle::kUnshared);
  return box.data();
}

/// The field that holds the member now: itself, or another case of its oneof. Null if a presence
/// byte says that none does.
inline const Entry* held_field(const Table& table, const Entry& field,
                               const Byte* message) noexcept {
  if (field.is_present_in(message)) return &field;
  if (message[field.presence_offset()] == 0) return nullptr;
  return std::find_if(table.entries, table.entries + table.count, [&](const Entry& other) {
    return other.offset == field.offset && other.is_present_in(message);
  });
}

/// Leaves another case of the field's oneof as it is.
inline void clear_member(const Table& table, const Entry& field, Byte* message) noexcept {
  if (!field.is_present_in(message)) return;
  reset(member_type(table, field), message + field.offset);
  if (field.present_as == 0) return;
  std::fill(message + field.offset, message + field.presence_offset() + 1, Byte{0});
}

/// Makes an optional present or switches a oneof to the field, and returns the member.
inline Byte* select_member(const Table& table, const Entry& field, Byte* message) noexcept {
  if (!field.is_present_in(message)) {
    if (const Entry* held = held_field(table, field, message)) clear_member(table, *held, message);
    message[field.presence_offset()] = static_cast<Byte>(field.present_as);
  }
  return message + field.offset;
}

/// Calls `edit` on a string as `Bytes`, which it is stored as, and returns the result.
template <class Edit>
bool edit_text(Byte* text, Edit edit) noexcept {
  Bytes lent;
  std::swap(handle_at(&lent), handle_at(text));
  const bool done = edit(lent);
  std::swap(handle_at(&lent), handle_at(text));
  return done;
}
inline bool assign_text(Memory memory, Byte* text, std::string_view chars) noexcept {
  return edit_text(text, [&](Bytes& bytes) { return bytes.assign(memory, chars); });
}

/// Copies a number or a string over another.
inline bool assign_scalar(Memory memory, const ValueType& type, Byte* to,
                          const Byte* from) noexcept {
  if (type.storage == Storage::kText) return assign_text(memory, to, chars_at(from));
  std::memcpy(to, from, type.size);
  return true;
}

/// An element to edit. The mark tells the array that its elements may come to own memory.
inline Byte* mut_at(const ValueType& element, Handle array, std::size_t index) noexcept {
  if (kHasHeap && element.storage != Storage::kNumber) mark(array.data());
  return array.data() + index * element.size;
}

/// Makes room for `extra` elements, at least one, and returns where they go. The size stays.
inline Byte* make_room(Memory memory, const ValueType& element, Handle& array,
                       std::size_t extra) noexcept {
  const std::size_t size = array.size();
  if (extra > array.capacity() - size) {
    const std::size_t capacity = grown_capacity(size, extra);
    Byte* node =
        allocate_growable(memory, capacity, saturating_multiply(capacity, element.size), size);
    if (node == nullptr) return nullptr;
    if (size != 0) {
      // Only the elements of an arena's array have borrowed handles.
      if (!is_on_heap(array.data())) make_owners(element, array.data(), size);
      std::memcpy(node, array.data(), size * element.size);
    }
    array.replace(own(node));
  }
  return array.data() + size * element.size;
}

/// Adds a default element.
inline Byte* append_default(Memory memory, const ValueType& element, Handle& array) noexcept {
  Byte* added = make_room(memory, element, array, 1);
  if (added == nullptr) return nullptr;
  std::memset(added, 0, element.size);
  set_size(array.data(), array.size() + 1);
  return added;
}

inline void erase_at(const ValueType& element, Handle array, std::size_t index) noexcept {
  Byte* erased = mut_at(element, array, index);
  destroy(element, erased);
  // Handles that stay in their node need not become owners.
  std::memmove(erased, erased + element.size, (array.size() - index - 1) * element.size);
  set_size(array.data(), array.size() - 1);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
