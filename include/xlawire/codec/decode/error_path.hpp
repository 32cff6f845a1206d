// Works out which field a fault lies in. Doing so afterwards keeps the bookkeeping out of the
// decoder and the encoder.
#pragma once

#include <cstdint>

#include "xlawire/base/error.hpp"
#include "xlawire/schema/table.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The table of the sub-message in a field of `tag`; null if it holds none.
inline const Table* child_for(const Table& table, std::uint32_t tag) noexcept {
  const Entry* field = find_field(table, number_of(tag));
  const bool is_message = field != nullptr && field->type() == FieldType::kMessage &&
                          wire_type_of(tag) == WireType::kLengthDelimited;
  return is_message ? &table.child(*field) : nullptr;
}

/// Adds the step into the field of `tag`, after `earlier` others with that tag.
inline void add_step(FieldPath& path, const Table& table, std::uint32_t tag,
                     std::uint32_t earlier) noexcept {
  const Entry* field = find_field(table, number_of(tag));
  if (field == nullptr) return path.push_back({nullptr, number_of(tag), FieldPath::kNoIndex});
  const bool is_element = wire_type_of(tag) == wire_type_of(field->type());
  path.push_back({name_of(table, *field), number_of(tag),
                  is_element && is_array(field->label()) ? earlier : FieldPath::kNoIndex});
}

/// Whether `field`, which ends at `end`, is a sub-message that ends inside a field, at any depth.
inline bool ends_early(const Table* table, WireField field, const Byte* end,
                       std::uint32_t depth) noexcept {
  while ((table = child_for(*table, field.tag)) != nullptr && field.value != 0) {
    for (const Byte* p = end - field.value; p != end;) {
      if (failed(read_field(p, end, field, depth))) return true;
    }
  }
  return false;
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
    // A missing value is due where the next field starts, but the fault is not that field's.
    if (!broken && p == fault && ends_early(table, field, p, depth)) --fault;
    if (!broken && p <= fault) continue;

    std::uint32_t earlier = 0;
    for (WireField other; begin != start && !failed(read_field(begin, start, other, depth));) {
      earlier += std::uint32_t{other.tag == field.tag};
    }
    add_step(path, *table, field.tag, earlier);
    table = child_for(*table, field.tag);
    if (broken || table == nullptr || fault < p - field.value) return;
    end = p;
    begin = p -= field.value;
    --depth;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
