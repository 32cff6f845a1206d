// A decoded message cannot tell which fields came as explicit zeros, nor that a oneof held another
// case on the way. So a merge first reads the input and clears what it overwrites. Merging the
// decoded message in then equals decoding both in a row.
#pragma once

#include <cstdint>

#include "xlawire/codec/untyped/edit.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// The input may lie in a value that it overwrites, so those are destroyed only with this object.
class Overwriter {
 public:
  explicit Overwriter(Memory memory) noexcept : memory_(memory) {}
  Overwriter(const Overwriter&) = delete;
  Overwriter& operator=(const Overwriter&) = delete;
  ~Overwriter() {
    for (Old& old : old_values_) destroy(old.type, address_of(old.handle));
  }

  /// Needs valid input; `first_tag` is as in `FieldWalk`. False if memory runs out.
  bool clear(const Table& table, Byte* message, ByteSpan input,
             std::uint32_t first_tag = 0) noexcept {
    FieldWalk walk(table, input, FieldWalk::kAnyDepth, first_tag);
    for (WalkedField field; walk.next(field);) {
      if (field.role != Role::kValue) continue;
      if (field.entry->label() != Label::kPlain && field.entry->label() != Label::kCase) {
        walk.skip_more(field.tag);
        continue;
      }
      const Entry* held = held_field(table, *field.entry, message);
      if (held == nullptr) continue;
      if (held != field.entry || !field.is_message()) {
        if (!discard(table, *held, message)) return false;
      } else if (Handle& box = handle_at(message + held->offset); box.has_node()) {
        Byte* child = mut_box(memory_, table.child(*held), box);
        if (child == nullptr || !clear(table.child(*held), child, field.payload())) return false;
      }
    }
    return true;
  }

 private:
  struct Old {
    ValueType type;
    Handle handle;
  };

  bool discard(const Table& table, const Entry& field, Byte* message) noexcept {
    Handle* handle = field.handle_in(message);
    if (kHasHeap && handle != nullptr && handle->has_node()) {
      if (field.label() == Label::kPlain && !is_payload(handle->data())) {
        // A string keeps its room for the new text. This changes only its first byte, which the
        // walk has passed if the input starts there.
        return assign_text(memory_, message + field.offset, {});
      }
      if (!old_values_.push_back(memory_, {member_type(table, field), {}})) return false;
      old_values_.back().handle = handle->take();
    }
    clear_member(table, field, message);
    return true;
  }

  Memory memory_;
  Repeated<Old> old_values_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
