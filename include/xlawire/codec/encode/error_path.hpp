// Finds the field that made an encode fail.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/encode/encoder.hpp"
#include "xlawire/schema/values.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Looks for the first invalid string or the first message nested too deeply. If there is one, sets
/// the error's code, and adds the steps that lead to it.
XLAWIRE_COLD inline bool trace_message(Error& error, const Table& table, const Byte* message,
                                       std::uint32_t depth) noexcept {
  for (const Entry& field : table.fields()) {
    if (field.type() != FieldType::kString && field.type() != FieldType::kMessage) continue;
    const Values values = values_of(table, field, message);
    for (std::size_t i = 0; i < values.count; ++i) {
      if (field.type() == FieldType::kString) {
        if (is_utf8(text_at(values[i]))) continue;
        error.code = ErrorCode::kInvalidUtf8;
      } else if (depth == 0) {
        error.code = ErrorCode::kTooDeep;
      } else {
        const Byte* child = message_at(field, values[i]);
        if (child == nullptr || !trace_message(error, table.child(field), child, depth - 1))
          continue;
      }
      const bool in_array = is_array(field.label());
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
