// Works out which field of an input a fault lies in. Doing so afterwards keeps the bookkeeping out
// of the decoder.
#pragma once

#include <cstdint>
#include <utility>

#include "xlawire/base/error.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Whether `field` is a sub-message that ends inside a field of its own, at any depth.
inline bool ends_early(const Table* table, WalkedField field, std::uint32_t depth) noexcept {
  while (field.is_message() && field.size() != 0) {
    table = &table->child(*field.entry);
    FieldWalk walk(*table, field.payload(), depth);
    while (walk.next(field)) continue;  // Leaves the last field's entry and payload.
    if (failed(walk.error())) return true;
  }
  return false;
}

/// The number of fields with `tag` in a well-formed message.
inline std::uint32_t count_fields(const Table& table, ByteSpan message,
                                  std::uint32_t tag) noexcept {
  std::uint32_t count = 0;
  FieldWalk walk(table, message, FieldWalk::kAnyDepth);
  for (WalkedField field; walk.next(field);) count += std::uint32_t{field.tag == tag};
  return count;
}

/// Adds the steps to the byte `fault` in an encoded message that is well formed before that byte.
/// `depth` and `first_tag` are as for a `FieldWalk`.
XLAWIRE_COLD inline void trace_input(FieldPath& path, const Table* table, ByteSpan message,
                                     const Byte* fault, std::uint32_t depth,
                                     std::uint32_t first_tag = 0) noexcept {
  for (;; --depth) {
    FieldWalk walk(*table, message, depth, std::exchange(first_tag, 0));
    WalkedField field;
    while (walk.next(field)) {
      // A missing value is due where the next field starts, but the fault is not that field's.
      if (field.end == fault && ends_early(table, field, depth)) --fault;
      if (field.end > fault) break;
    }
    if (field.tag == 0) return;

    FieldPath::Step step{nullptr, number_of(field.tag), FieldPath::kNoIndex};
    if (field.entry != nullptr) step.name = name_of(*table, *field.entry);
    if (field.role == Role::kValue && is_array(field.entry->label())) {
      step.index = count_fields(*table, {message.data(), field.start}, field.tag);
    }
    path.push_back(step);

    if (failed(walk.error()) || !field.is_message() || fault < field.payload().data()) return;
    table = &table->child(*field.entry);
    message = field.payload();
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
