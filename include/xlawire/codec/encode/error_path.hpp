// Finds the field that made an encode fail.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/encode/encoder.hpp"
#include "xlawire/schema/table.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Looks for the first invalid string or the first message nested too deeply. If there is one, sets
/// the error's code, and adds the steps that lead to it.
XLAWIRE_COLD inline bool trace_message(Error& error, const Table& table, const Byte* message,
                                       std::uint32_t depth) noexcept {
  for (const Entry& field : table.fields()) {
    if (field.type() != FieldType::kString && field.type() != FieldType::kMessage) continue;
    const Byte* values = message + field.offset;
    if (field.label() == Label::kCase) {
      if (message[field.presence_offset()] != field.present_as) continue;
    } else if (field.label() != Label::kAlways && !handle_at(values)) {
      continue;
    }
    const bool in_array = is_array(field.label());
    const std::size_t count = in_array ? handle_at(values).size() : 1;
    if (in_array) values = handle_at(values).data();

    for (std::size_t i = 0; i < count; ++i) {
      const Byte* value = values + i * table.element_size(field);
      if (field.type() == FieldType::kString) {
        const Byte* text = handle_at(value).data();
        const Byte* end = text + handle_at(value).size();
        if (find_invalid_utf8(text, end) == end) continue;
        error.code = ErrorCode::kInvalidUtf8;
      } else if (depth == 0) {
        error.code = ErrorCode::kTooDeep;
      } else {
        if (!field.holds_message_in_place()) value = handle_at(value).data();
        if (value == nullptr || !trace_message(error, table.child(field), value, depth - 1))
          continue;
      }
      error.path.push_front({name_of(table, field), table.number(field),
                             in_array ? static_cast<std::uint32_t>(i) : FieldPath::kNoIndex});
      return true;
    }
  }
  if (!table.keeps_unknown_fields() ||
      !nests_too_deep(handle_at(message + table.unknown_offset), depth)) {
    return false;
  }
  error.code = ErrorCode::kTooDeep;
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
