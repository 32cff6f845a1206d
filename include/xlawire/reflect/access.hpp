// Reads and writes one field of any message, by name or number.
//
// A subscript is an index, where -1 is the last, or a map's key. A call that fails changes nothing.
// Values and keys may be parts of the message. An edit throws `std::bad_alloc` if memory runs out.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "xlawire/reflect/untyped/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// An argument that names a field: by name, JSON name, number or schema.
class FieldId {
 public:
  template <StringLike Text>
  FieldId(const Text& name) noexcept : id_(std::string_view(name)) {}
  FieldId(std::int64_t number) noexcept : id_(number) {}
  FieldId(const FieldSchema& field) noexcept : id_(&field) {}

  [[nodiscard]] ReflectResult<const FieldSchema*> in(const Schema& type) const {
    if (const auto* name = std::get_if<std::string_view>(&id_)) return resolve_field(type, *name);
    if (const auto* number = std::get_if<std::int64_t>(&id_)) {
      const bool is_valid = std::in_range<std::uint32_t>(*number);
      const FieldSchema* found =
          is_valid ? type.find(static_cast<std::uint32_t>(*number)) : nullptr;
      return found != nullptr ? found : resolve_field(type, std::to_string(*number));
    }
    const FieldSchema* field = *std::get_if<const FieldSchema*>(&id_);
    if (type.find(field->number()) == field) return field;
    return detail::reflect_error(
        ReflectErrorCode::kUnknownName,
        {"this field '", field->name, "' is of another type than ", type.short_name()});
  }

 private:
  std::variant<std::string_view, std::int64_t, const FieldSchema*> id_;
};

namespace detail::untyped {

/// Calls `use(field)` if `type` has the field, and it gives a single value with or without a
/// subscript.
template <class Use>
auto with_single(const Schema& type, FieldId id, bool has_subscript, Use use) {
  return id.in(type).and_then([&](const FieldSchema* field) {
    return check_single(*field, has_subscript).and_then([&] { return use(*field); });
  });
}

template <class T>
ReflectResult<T> convert(const FieldRef& part) {
  if constexpr (std::same_as<T, FieldValue>) {
    return read_value(part);
  } else {
    return read_value(part).as<T>().transform_error([&](const ReflectError& error) {
      return reflect_error(error.code, {part.field.name, ": ", error.reason});
    });
  }
}

/// The functions below call `find(editor)` for the place of the value.
template <class Find>
ReflectResult<void> set_value(MutableRef message, FieldId id, bool has_subscript,
                              const FieldValue& value, Find find) {
  return with_single(message.schema(), id, has_subscript, [&](const FieldSchema& field) {
    const FieldEditor editor(message, field);
    return stage_value(field, value).and_then([&](Owned&& staged) {
      return find(editor).transform([&](Byte* place) { editor.put(place, staged); });
    });
  });
}

template <class Find>
ReflectResult<MutableRef> mut_value(MutableRef message, FieldId id, bool has_subscript, Find find) {
  return with_single(message.schema(), id, has_subscript, [&](const FieldSchema& field) {
    const FieldEditor editor(message, field);
    return check_message(field).and_then(
        [&] { return find(editor).transform([&](Byte* place) { return editor.enter(place); }); });
  });
}

inline ReflectResult<Byte*> the_member(const FieldEditor& editor) { return editor.member(); }

inline auto the_element(const FieldValue& subscript) noexcept {
  return [&subscript](const FieldEditor& editor) { return editor.element(subscript); };
}

inline ReflectResult<Byte*> a_new_element(const FieldEditor& editor) {
  if (editor.field().is_map()) return check_single(editor.field(), false).error();
  return editor.append();
}

}  // namespace detail::untyped

/// The elements of a repeated field or map. Of any other field, 1 if it is set, else 0.
inline ReflectResult<std::size_t> count_field(MessageRef message, FieldId field) {
  return field.in(message.schema()).transform([&](const FieldSchema* found) {
    return message.count(*found);
  });
}

/// The value of a field that is not repeated; the default if it is absent. `T` is one that
/// `FieldValue::as` takes.
template <class T = FieldValue>
ReflectResult<T> get_field(MessageRef message, FieldId field) {
  return detail::untyped::with_single(
      message.schema(), field, false,
      [&](const FieldSchema& found) { return detail::untyped::convert<T>({message, found}); });
}

/// An element of a repeated field, or a map's value.
template <class T = FieldValue>
ReflectResult<T> get_element(MessageRef message, FieldId field, const FieldValue& subscript) {
  return field.in(message.schema()).and_then([&](const FieldSchema* found) {
    return detail::untyped::find_element(message, *found, subscript).and_then([&](std::size_t at) {
      return detail::untyped::convert<T>({message, *found, at});
    });
  });
}

/// The value of one element, or of a field that is not repeated.
template <class T = FieldValue>
ReflectResult<T> get_value(const FieldRef& part) {
  const bool has_index = part.field.is_repeated() && part.index != FieldRef::kAll;
  if (const auto single = detail::untyped::check_single(part.field, has_index); !single) {
    return single.error();
  }
  const std::size_t count = part.message.count(part.field);
  if (has_index && part.index >= count) return detail::index_error(part.field, part.index, count);
  return detail::untyped::convert<T>(part);
}

/// Copies `value` to a field that is not repeated. That makes an optional present, and switches a
/// oneof.
inline ReflectResult<void> set_field(MutableRef message, FieldId field, const FieldValue& value) {
  return detail::untyped::set_value(message, field, false, value, detail::untyped::the_member);
}

/// Replaces an element. A map gets the key if it lacks it.
inline ReflectResult<void> set_element(MutableRef message, FieldId field,
                                       const FieldValue& subscript, const FieldValue& value) {
  return detail::untyped::set_value(message, field, true, value,
                                    detail::untyped::the_element(subscript));
}

inline ReflectResult<void> append_element(MutableRef message, FieldId field,
                                          const FieldValue& value) {
  return detail::untyped::set_value(message, field, true, value, detail::untyped::a_new_element);
}

/// As `mut()` on a box: makes a sub-message present and its own, and gives write access.
inline ReflectResult<MutableRef> mut_field(MutableRef message, FieldId field) {
  return detail::untyped::mut_value(message, field, false, detail::untyped::the_member);
}

/// Write access to a message in a repeated field or map. A map gets the key if it lacks it.
inline ReflectResult<MutableRef> mut_element(MutableRef message, FieldId field,
                                             const FieldValue& subscript) {
  return detail::untyped::mut_value(message, field, true, detail::untyped::the_element(subscript));
}

/// Appends a default message, and gives write access to it.
inline ReflectResult<MutableRef> append_message(MutableRef message, FieldId field) {
  return detail::untyped::mut_value(message, field, true, detail::untyped::a_new_element);
}

/// Makes any field unset or empty. A oneof that holds another case keeps it.
inline ReflectResult<void> clear_field(MutableRef message, FieldId field) {
  return field.in(message.schema()).transform([&](const FieldSchema* found) {
    detail::untyped::FieldEditor(message, *found).clear();
  });
}

inline ReflectResult<void> erase_element(MutableRef message, FieldId field,
                                         const FieldValue& subscript) {
  return field.in(message.schema()).and_then([&](const FieldSchema* found) {
    return detail::untyped::find_element(message, *found, subscript).transform([&](std::size_t at) {
      detail::untyped::FieldEditor(message, *found).erase(at);
    });
  });
}

}  // namespace xlawire::inline XLAWIRE_ABI
