// Whether a field of a struct is set, and where its values are, by the struct's table.
#pragma once

#include <cstddef>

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

/// The struct of one value of a message field; null for a default message.
inline const Byte* message_at(const Entry& field, const Byte* value) noexcept {
  return field.holds_message_in_place() ? value : handle_at(value).data();
}

/// The characters of one value of a string or bytes field.
inline ByteSpan text_at(const Byte* value) noexcept {
  const Handle text = handle_at(value);
  return {text.data(), text.size()};
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
