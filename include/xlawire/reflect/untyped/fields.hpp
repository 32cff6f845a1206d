// Between a `FieldValue` and the stored value of a field. Here a function throws `std::bad_alloc`
// if memory runs out. The value of a map's element is that of its entry.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "xlawire/codec/untyped/map.hpp"
#include "xlawire/reflect/field_value.hpp"
#include "xlawire/reflect/path.hpp"
#include "xlawire/reflect/untyped/owned.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

inline Byte* allocated(Byte* memory) {
  or_throw(memory != nullptr);
  return memory;
}

inline ReflectError misused(const FieldSchema& field, std::string_view fault) {
  return reflect_error(ReflectErrorCode::kWrongKind, {field.name, fault});
}

inline const FieldSchema& key_field(const FieldSchema& map) noexcept {
  return map.child->fields[0];
}
/// The field that describes one value of `field`.
inline const FieldSchema& value_field(const FieldSchema& field XLAWIRE_LIFETIMEBOUND) noexcept {
  return field.is_map() ? field.child->fields[1] : field;
}

/// Only a repeated field or map takes a subscript, and needs one to give a single value.
inline ReflectResult<void> check_single(const FieldSchema& field, bool has_subscript) {
  if (has_subscript == field.is_repeated()) return {};
  if (has_subscript) return misused(field, " is not a repeated field");
  return misused(field, field.is_map() ? " is a map, so it needs a key"
                                       : " is repeated, so it needs an index");
}
inline ReflectResult<void> check_message(const FieldSchema& field) {
  if (value_field(field).child != nullptr) return {};
  return misused(field, " is not a message");
}

/// Needs a single value: an element, or a field that is not repeated.
inline FieldValue read_value(const FieldRef& part) noexcept {
  const FieldSchema& field = part.field;
  if (field.is_map())
    return read_value({part.message.child(field, part.index), value_field(field)});
  if (field.child != nullptr)
    return part.message.child(field, field.is_repeated() ? part.index : 0);
  const Values values = values_of(part);
  const Byte* value = values.count != 0 ? values.first : kZeros<sizeof(std::uint64_t)>.data();
  if (!field.enum_values.empty()) {
    return EnumValue{load<std::int32_t>(value), enum_name_at(field, value)};
  }
  return with_scalar_type(field.type(),
                          [&]<class T>(T /*zero*/) { return FieldValue(scalar_at<T>(value)); });
}

/// As a key or index is written in a path.
inline std::string spell_subscript(const FieldValue& subscript) {
  const FieldValue::Variant& held = subscript.variant();
  if (const auto* flag = std::get_if<bool>(&held)) return *flag ? "[true]" : "[false]";
  if (const auto* large = std::get_if<std::uint64_t>(&held))
    return '[' + std::to_string(*large) + ']';
  const auto* key = std::get_if<std::string_view>(&held);
  if (key == nullptr) return '[' + std::to_string(*subscript.as<std::int64_t>()) + ']';
  std::string text = "[\"";
  for (const char c : *key) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + "\"]";
}

inline ReflectResult<Owned> copy_message(const Schema& type, MessageRef message) {
  if (message.schema() != type) {
    return reflect_error(ReflectErrorCode::kWrongKind,
                         {"expected ", type.full_name(), ", found ", message.schema().full_name()});
  }
  Owned box(box_type(*type.table));
  Byte* copy = allocated(box.try_mut());
  or_throw(message.data() == nullptr ||
           copy_messages(*type.table, copy, message.data(), 1, Memory::heap()));
  return box;
}

template <class T>
ReflectResult<Owned> copy_scalar(const FieldSchema& field, const ReflectResult<T>& value) {
  if (!value) return value.error();
  if constexpr (std::same_as<T, std::string_view>) {
    if (field.type() == FieldType::kString && !is_utf8(byte_span(*value))) {
      return reflect_error(ReflectErrorCode::kOutOfRange, {describe(ErrorCode::kInvalidUtf8)});
    }
    Owned copy(kTextType);
    or_throw(assign_text(Memory::heap(), copy.data(), *value));
    return copy;
  } else {
    Owned copy({Storage::kNumber, false, sizeof(T), nullptr});
    store(copy.data(), *value);
    return copy;
  }
}

/// Checks that `value` fits `kind`, which is `field` or its key or value, and copies it. An edit
/// does this before it changes anything, since the value may be a part of the message.
inline ReflectResult<Owned> stage(const FieldSchema& field, const FieldSchema& kind,
                                  const FieldValue& value) {
  ReflectResult<Owned> staged = [&] {
    if (kind.child != nullptr) {
      return value.as<MessageRef>().and_then(
          [&](MessageRef message) { return copy_message(*kind.child, message); });
    }
    if (!kind.enum_values.empty()) return copy_scalar(kind, value.as_enum(kind.enum_values));
    return with_scalar_type(kind.type(),
                            [&]<class T>(T /*zero*/) { return copy_scalar(kind, value.as<T>()); });
  }();
  if (staged) return staged;
  const bool is_key = field.is_map() && &kind == &key_field(field);
  return reflect_error(staged.error().code,
                       {is_key ? "key of " : "", field.name, ": ", staged.error().reason});
}
inline ReflectResult<Owned> stage_value(const FieldSchema& field, const FieldValue& value) {
  return stage(field, value_field(field), value);
}
inline ReflectResult<Owned> stage_key(const FieldSchema& map, const FieldValue& key) {
  return stage(map, key_field(map), key);
}

/// The position of the element with this index or key.
inline ReflectResult<std::size_t> find_element(MessageRef message, const FieldSchema& field,
                                               const FieldValue& subscript) {
  if (const auto single = check_single(field, true); !single) return single.error();
  const Values all = values_of(*message.schema().table, field.entry, message.data());
  if (!field.is_map()) {
    const ReflectResult<std::int64_t> index = subscript.as<std::int64_t>();
    if (index) return resolve_index(field, *index, all.count);
    return reflect_error(index.error().code, {"index of ", field.name, ": ", index.error().reason});
  }
  const ReflectResult<Owned> key = stage_key(field, subscript);
  if (!key) return key.error();
  const std::span slots(reinterpret_cast<const Handle*>(all.first), all.count);
  const std::size_t position = MapType(*field.child->table).find(slots, key->data());
  if (position != all.count) return position;
  return reflect_error(ReflectErrorCode::kNotFound,
                       {field.name, spell_subscript(subscript), " is not in the map"});
}

/// One field of a message, to edit.
class FieldEditor {
 public:
  FieldEditor(MutableRef message, const FieldSchema& field) noexcept
      : message_(message), field_(field), table_(*message.schema().table) {}

  [[nodiscard]] const FieldSchema& field() const noexcept { return field_; }

  // Each of these gives a place, which `put` and `enter` take.

  /// The member of a field that is not repeated, made present.
  [[nodiscard]] Byte* member() const {
    if (field_.child == nullptr || field_.entry.is_present_in(message_.data())) {
      return select_member(table_, field_.entry, message_.data());
    }
    // A oneof gives up its old case only once the new message has its memory.
    Owned box(stored_type());
    allocated(box.try_mut());
    Byte* place = select_member(table_, field_.entry, message_.data());
    put(place, box);
    return place;
  }
  [[nodiscard]] Byte* element(std::size_t position) const noexcept {
    Byte* found = mut_at(stored_type(), array(), position);
    return field_.is_map() ? map_type().value_in(handle_at(found)) : found;
  }
  /// Adds a key that the map lacks.
  [[nodiscard]] ReflectResult<Byte*> element(const FieldValue& subscript) const {
    if (!field_.is_map()) {
      return find_element(message_, field_, subscript).transform([this](std::size_t position) {
        return element(position);
      });
    }
    const ReflectResult<Owned> key = stage_key(field_, subscript);
    if (!key) return key.error();
    Handle added;
    Byte* value = map_type().mut(Memory::heap(), array(), added, key->data());
    or_throw(map_type().insert(Memory::heap(), array(), added) && value != nullptr);
    return value;
  }
  [[nodiscard]] Byte* append() const {
    return allocated(append_default(Memory::heap(), stored_type(), array()));
  }

  /// Moves a value from `stage_value` over the one in a place.
  void put(Byte* place, Owned& staged) const noexcept {
    const ValueType type = place_type();
    Byte* value =
        type.storage == Storage::kStruct ? handle_at(staged.data()).data() : staged.data();
    destroy(type, place);
    move_values(type, place, value, 1);
  }
  /// The same for a value that goes to several places.
  void put_copy(Byte* place, const Owned& staged) const {
    const ValueType type = place_type();
    if (type.table == nullptr)
      return or_throw(assign_scalar(Memory::heap(), type, place, staged.data()));
    Owned copy = staged.copy();
    put(place, copy);
  }
  /// The message in a place, with a struct of its own.
  [[nodiscard]] MutableRef enter(Byte* place) const {
    const Schema& child = *value_field(field_).child;
    if (place_type().storage == Storage::kStruct) return {child, place};
    return {child, allocated(mut_box(Memory::heap(), *child.table, handle_at(place)))};
  }

  void clear() const noexcept { clear_member(table_, field_.entry, message_.data()); }
  void erase(std::size_t position) const noexcept { erase_at(stored_type(), array(), position); }

 private:
  [[nodiscard]] Handle& array() const noexcept {
    return handle_at(message_.data() + field_.entry.offset);
  }
  [[nodiscard]] MapType map_type() const noexcept { return MapType(*field_.child->table); }
  [[nodiscard]] ValueType stored_type() const noexcept {
    return member_type(table_, field_.entry).element();
  }
  [[nodiscard]] ValueType place_type() const noexcept {
    return field_.is_map() ? map_type().value_type() : stored_type();
  }

  MutableRef message_;
  const FieldSchema& field_;
  const Table& table_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
