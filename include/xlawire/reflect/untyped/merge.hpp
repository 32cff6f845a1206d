// Merging by a table, in the same two steps as codec/merge/, whose files give the reasons.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "xlawire/reflect/untyped/map.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// Clears what an encoding overwrites. The encoding may lie in a value that it clears, so those are
/// destroyed only with this object.
class Overwriter {
 public:
  Overwriter() = default;
  Overwriter(const Overwriter&) = delete;
  Overwriter& operator=(const Overwriter&) = delete;
  ~Overwriter() {
    for (Old& old : old_values_) destroy(old.type, address_of(old.handle));
  }

  /// Needs valid input. False if memory runs out.
  bool clear(const Table& table, Byte* message, ByteSpan input) noexcept {
    FieldWalk walk(table, input, FieldWalk::kAnyDepth);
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
        Byte* child = mut_box(table.child(*held), box);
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
    if (Handle* handle = field.handle_in(message); handle != nullptr && handle->has_node()) {
      if (!old_values_.push_back(Memory::heap(), {member_type(table, field), {}})) return false;
      old_values_.back().handle = handle->take();
    }
    clear_member(table, field, message);
    return true;
  }

  Repeated<Old> old_values_;
};

/// Merges a temporary message into a live one. A part that moves keeps the temporary's whole arena
/// alive, so it moves only if it is a good share of a large arena, and is copied otherwise. Each
/// function returns false if memory runs out.
class TableMerger {
 public:
  /// `footprint` is the size of the temporary's arena.
  explicit TableMerger(std::size_t footprint) noexcept
      : most_to_copy_(footprint < kSmallArena ? kSizeMax : footprint / kGoodShare) {}

  bool merge(const Table& table, Byte* to, Byte* from) noexcept {
    const auto merge_field = [&](const Entry& field) {
      if (values_of(table, field, from).count == 0) return true;
      return member(member_type(table, field), select_member(table, field, to),
                    from + field.offset);
    };
    const auto append_unknown_fields = [&](Bytes& bytes) {
      return bytes.append(Memory::heap(), scalar_at<std::string_view>(from + table.unknown_offset));
    };
    return for_each_set_field<false>(table, from, merge_field) &&
           edit_text(to + table.unknown_offset, append_unknown_fields);
  }

 private:
  static constexpr std::size_t kSmallArena = std::size_t{8} << 10;
  static constexpr std::size_t kGoodShare = 8;  // One part in so many.

  bool member(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (!type.is_array) {
      return type.storage == Storage::kBox ? box(type, to, from) : overwrite(type, to, from);
    }
    const Handle source = handle_at(from);
    if (handle_at(to).size() == 0 && should_move(source.size() * type.size)) {
      return move_over(type, to, from);
    }
    if (type.storage == Storage::kEntry)
      return entries(MapType(*type.table), handle_at(to), source);
    return elements(type.element(), handle_at(to), source);
  }

  bool box(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (!handle_at(to)) return copy_or_move(type, to, from, 1);
    const Handle source = handle_at(from);
    if (!source.has_node()) return true;
    Byte* target = mut_box(*type.table, handle_at(to));
    const bool was_in_shared = std::exchange(in_shared_, in_shared_ || source.has(Handle::kShared));
    const bool done = target != nullptr && merge(*type.table, target, source.data());
    in_shared_ = was_in_shared;
    return done;
  }

  bool elements(const ValueType& element, Handle& to, Handle from) noexcept {
    const std::size_t count = from.size();
    Byte* end = make_room(element, to, count);
    if (end == nullptr) return false;
    if (element.storage == Storage::kText) {
      for (std::size_t offset = 0; offset != count * element.size; offset += element.size) {
        if (!overwrite(element, append_default(element, to), from.data() + offset)) return false;
      }
      return true;
    }
    if (element.storage == Storage::kNumber) {
      std::memcpy(end, from.data(), count * element.size);
    } else if (!copy_or_move(element, end, from.data(), count)) {
      return false;
    }
    set_size(to.data(), to.size() + count);
    return true;
  }

  bool entries(const MapType& map, Handle& to, Handle from) noexcept {
    const std::size_t sorted = to.size();
    const bool done = std::ranges::all_of(MapType::slots(from), [&](Handle slot) {
      Byte* value = map.mut(to, sorted, map.key_in(slot));
      return value != nullptr && overwrite(map.value_type(), value, map.value_in(slot));
    });
    map.restore_order(to, sorted);
    return done;
  }

  bool overwrite(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (type.storage == Storage::kStruct) {
      reset(type, to);
      return copy_or_move(type, to, from, 1);
    }
    const bool moves = type.storage == Storage::kText && should_move(handle_at(from).size());
    return moves ? move_over(type, to, from) : assign_scalar(type, to, from);
  }

  [[nodiscard]] bool should_move(std::size_t bytes) const noexcept {
    return !in_shared_ && bytes > most_to_copy_;
  }

  static bool move_over(const ValueType& type, Byte* to, Byte* from) noexcept {
    destroy(type, to);
    move_values(type, to, from, 1);
    return true;
  }

  /// For values whose size is not known: the copy gives up where a move becomes right.
  bool copy_or_move(const ValueType& type, Byte* to, Byte* from, std::size_t count) const noexcept {
    if (in_shared_) return copy_values(type, to, from, count);
    if (!copy_values(type, to, from, count, most_to_copy_)) move_values(type, to, from, count);
    return true;
  }

  std::size_t most_to_copy_;
  // Other boxes may hold the struct being read, so nothing moves out of it.
  bool in_shared_ = false;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
