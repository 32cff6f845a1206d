// Whether a field of a struct is set, and where its values are, by the struct's table.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string_view>

#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The values of one field: none if it is unset, else one, or the elements of an array.
struct Values {
  const Byte* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  const Byte* operator[](std::size_t index) const noexcept { return first + index * stride; }
};

/// A field is set if `encode` would write it. A null `message` is the default one.
XLAWIRE_INLINE Values values_of(const Table& table, const Entry& field,
                                const Byte* message) noexcept {
  if (message == nullptr) return {};
  const Byte* member = message + field.offset;
  if (is_array(field.label())) {
    const Handle array = handle_at(member);
    return {array.data(), array.size(), table.element_size(field)};
  }
  bool is_set = field.is_present_in(message);
  if (field.label() == Label::kPlain) {
    if (is_text(field.type())) {
      is_set = handle_at(member).size() != 0;
    } else {
      is_set = is_number(field.type()) ? load_number(field.type(), member) != 0
                                       : static_cast<bool>(handle_at(member));
    }
  }
  return {member, is_set ? 1U : 0U};
}

/// Calls `visit(handle)` on the handles of `count` messages in a row. It goes field by field, so
/// that it passes over a number only once, and takes as many messages as stay in the cache.
template <class Visit>
void for_each_handle(const Table& table, Byte* first, std::size_t count, Visit visit) noexcept {
  constexpr std::size_t kBatch = 32;
  const std::size_t size = table.size;
  for (Byte* const last = first + count * size; first != last;) {
    Byte* const end = first + std::min(distance(first, last), kBatch * size);
    for (const Entry& field : table.fields()) {
      if (!field.has_handle()) continue;
      for (Byte* message = first; message != end; message += size) {
        Handle& handle = handle_at(message + field.offset);
        if (field.is_present_in(message) && handle.has_node()) visit(handle);
      }
    }
    for (; first != end; first += size) visit(handle_at(first + table.unknown_offset));
  }
}

/// The struct of one value of a message field; null for a default message.
inline const Byte* message_at(const Entry& field, const Byte* value) noexcept {
  return field.holds_message_in_place() ? value : handle_at(value).data();
}

/// The characters of one value of a string or bytes field.
inline ByteSpan text_at(const Byte* value) noexcept {
  const Handle text = handle_at(value);
  return {text.data(), text.size()};
}
inline std::string_view chars_at(const Byte* value) noexcept {
  const ByteSpan text = text_at(value);
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

/// The encoded unknown fields. A map's entry and a null `message` have none.
XLAWIRE_INLINE std::string_view unknown_fields_of(const Table& table,
                                                  const Byte* message) noexcept {
  if (message == nullptr || !table.keeps_unknown_fields()) return {};
  return chars_at(message + table.unknown_offset);
}

/// As `with_number_type`, and with a `std::string_view` for text. Not for messages.
template <class Visit>
XLAWIRE_INLINE auto with_scalar_type(FieldType type, Visit visit) {
  return is_number(type) ? with_number_type(type, visit) : visit(std::string_view());
}

/// Reads one value of a type that `with_scalar_type` gives.
template <class T>
XLAWIRE_INLINE T scalar_at(const Byte* value) noexcept {
  if constexpr (std::same_as<T, std::string_view>) {
    return chars_at(value);
  } else {
    return load<T>(value);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
