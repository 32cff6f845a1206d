// Destroys and moves the values in a struct whose C++ type is not known.
//
// The containers' code is compiled for each message type, which takes minutes for all of XLA's. The
// files of this folder do the same work by a type's table, so that merging and reflection are
// compiled once. The tables are those for `Copying`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/schema/values.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

enum class Storage : std::uint8_t {
  kNumber,
  kStruct,  ///< A message in place, as in an array or a map's entry.
  kText,
  kBox,
  kEntry,  ///< A handle to one entry of a map.
};

/// Stands in for the C++ type of a member or an element. All zero bits are its default value.
struct ValueType {
  Storage storage;
  bool is_array;  ///< If so, the other members describe an element.
  std::size_t size;
  const Table* table;  ///< Null for numbers and text.

  [[nodiscard]] bool is_handle() const noexcept {
    return is_array || (storage != Storage::kNumber && storage != Storage::kStruct);
  }
  [[nodiscard]] std::size_t bytes() const noexcept { return is_array ? sizeof(Handle) : size; }
  [[nodiscard]] ValueType element() const noexcept { return {storage, false, size, table}; }
};

inline constexpr ValueType kTextType{Storage::kText, false, sizeof(Handle), nullptr};

inline ValueType struct_type(const Table& table) noexcept {
  return {Storage::kStruct, false, table.size, &table};
}
inline ValueType box_type(const Table& table) noexcept {
  return {Storage::kBox, false, sizeof(Handle), &table};
}

XLAWIRE_INLINE ValueType member_type(const Table& table, const Entry& field) noexcept {
  ValueType type{Storage::kNumber, is_array(field.label()), table.element_size(field), nullptr};
  if (is_text(field.type())) type.storage = Storage::kText;
  if (field.type() != FieldType::kMessage) return type;
  type.table = &table.child(field);
  type.storage = field.label() == Label::kMap ? Storage::kEntry : Storage::kBox;
  if (field.holds_message_in_place()) type.storage = Storage::kStruct;
  return type;
}

inline Byte* address_of(Handle& handle) noexcept { return reinterpret_cast<Byte*>(&handle); }

/// As the value's destructor.
inline void destroy(const ValueType& type, Byte* value) noexcept {
  if (!kHasHeap || (!type.is_array && type.storage == Storage::kNumber)) return;
  if (!type.is_handle()) {
    const Table& table = *type.table;
    for_each_set_field<true>(table, value, [&](const Entry& field) {
      if (field.handle_in(value) != nullptr)
        destroy(member_type(table, field), value + field.offset);
      return true;
    });
    if (table.keeps_unknown_fields()) handle_at(value + table.unknown_offset).release();
    return;
  }
  const Handle handle = handle_at(value);
  if (!handle.has_node()) return;
  if (type.is_array) {
    const bool has_work = type.storage != Storage::kNumber && is_marked(handle.data());
    const std::size_t count = has_work ? handle.size() : 0;
    for (std::size_t i = 0; i != count; ++i) destroy(type.element(), handle.data() + i * type.size);
  } else if (type.storage == Storage::kEntry ||
             (type.storage == Storage::kBox && handle.has(Handle::kUnshared))) {
    destroy(struct_type(*type.table), handle.data());
  }
  handle.release();
}

/// Makes the value the default one.
inline void reset(const ValueType& type, Byte* value) noexcept {
  destroy(type, value);
  std::memset(value, 0, type.bytes());
}

/// Makes the handles in `count` values owners, as a container's move does. The values can then go
/// anywhere as bytes.
inline void make_owners(const ValueType& type, Byte* values, std::size_t count) noexcept {
  const auto make_owner = [](Handle& handle) { handle = handle.take(); };
  if (!kHasHeap) return;
  if (type.is_handle()) {
    for (std::size_t i = 0; i != count; ++i) make_owner(handle_at(values + i * sizeof(Handle)));
  } else if (type.storage == Storage::kStruct) {
    for_each_handle(*type.table, values, count, make_owner);
  }
}

/// Moves `count` values to memory that holds none, and leaves default ones.
inline void move_values(const ValueType& type, Byte* to, Byte* from, std::size_t count) noexcept {
  const std::size_t bytes = count * type.bytes();
  make_owners(type, from, count);
  std::memcpy(to, from, bytes);
  std::memset(from, 0, bytes);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
