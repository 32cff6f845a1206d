// Works out which field a fault lies in. Doing so afterwards keeps the bookkeeping out of the
// decoder and the encoder.
#pragma once

#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/table.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Adds the step into the field of `tag`, after `earlier` others with that tag. Returns the table
/// of the message that it leads into, if any.
inline const Table* add_step(FieldPath& path, const Table& table, std::uint32_t tag,
                             std::uint32_t earlier) noexcept {
  const Entry* field = find_field(table, number_of(tag));
  if (field == nullptr) {
    path.push_back({nullptr, number_of(tag), FieldPath::kNoIndex});
    return nullptr;
  }
  const bool is_element = wire_type_of(tag) == wire_type_of(field->type());
  path.push_back({name_of(table, *field), number_of(tag),
                  is_element && is_array(field->label()) ? earlier : FieldPath::kNoIndex});
  return is_element && field->type() == FieldType::kMessage ? &table.child(*field) : nullptr;
}

/// Adds the steps to the byte `fault` in the encoded message from `p` to `end`, which is well
/// formed before that byte. If `first_tag` is not zero, it stands in for a tag before `p`.
XLAWIRE_COLD inline void trace_input(FieldPath& path, const Table* table, const Byte* p,
                                     const Byte* end, const Byte* fault, std::uint32_t depth,
                                     std::uint32_t first_tag = 0) noexcept {
  for (const Byte* begin = p; table != nullptr;) {
    const Byte* start = p;
    WireField field{.tag = std::exchange(first_tag, 0)};
    if (field.tag == 0 && failed(read_tag(p, end, field.tag))) return;
    const bool broken = failed(read_value(p, end, wire_type_of(field.tag), field.value)) ||
                        failed(skip_group(p, end, field.tag, depth));
    if (!broken && p <= fault) continue;

    std::uint32_t earlier = 0;
    for (WireField other; begin != start && !failed(read_field(begin, start, other, depth));) {
      earlier += std::uint32_t{other.tag == field.tag};
    }
    table = add_step(path, *table, field.tag, earlier);
    if (broken || table == nullptr || fault < p - field.value) return;
    end = p;
    begin = p -= field.value;
    --depth;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
