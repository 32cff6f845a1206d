// Merges a temporary message into a live one, by protobuf's rules.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "xlawire/codec/untyped/map.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// Moving a part is quick, but keeps the temporary's whole arena alive. So a part moves only if it
/// is a good share of a large arena, and is copied otherwise: however many merges a message takes,
/// its memory stays in proportion to its content. Each function returns false if memory runs out.
class Merger {
 public:
  /// `footprint` is the size of the temporary's arena.
  Merger(Memory memory, std::size_t footprint) noexcept
      : memory_(memory),
        most_to_copy_(footprint < kSmallArena ? kSizeMax : footprint / kLeastShare),
        always_moves_(!memory.is_heap()) {}

  XLAWIRE_NOINLINE bool merge(const Table& table, Byte* to, Byte* from) noexcept {
    const auto merge_field = [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
      if (values_of(table, field, from).count == 0) return true;
      return member(member_type(table, field), select_member(table, field, to),
                    from + field.offset);
    };
    if (!for_each_set_field<false>(table, from, merge_field)) return false;
    const std::string_view unknown = unknown_fields_of(table, from);
    return unknown.empty() || edit_text(to + table.unknown_offset, [&](Bytes& bytes) {
             return bytes.append(memory_, unknown);
           });
  }

 private:
  static constexpr std::size_t kSmallArena = std::size_t{8} << 10;
  /// A part moves if it is more than one in so many bytes of the arena.
  static constexpr std::size_t kLeastShare = 8;

  /// For a field that is set in `from`.
  XLAWIRE_INLINE bool member(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (!type.is_array) {
      return type.storage == Storage::kBox ? box(type, to, from) : overwrite(type, to, from);
    }
    const Handle source = handle_at(from);
    const bool is_map = type.storage == Storage::kEntry;
    const std::size_t bytes = source.size() * (is_map ? type.table->size : type.size);
    if (handle_at(to).size() == 0 && should_move(bytes)) return move_over(type, to, from);
    if (is_map) return entries(MapType(*type.table), handle_at(to), source);
    return elements(type.element(), handle_at(to), source);
  }

  bool box(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (!handle_at(to)) return copy_or_move(type, to, from, 1);
    const Handle source = handle_at(from);
    if (!source.has_node()) return true;
    Byte* target = mut_box(memory_, *type.table, handle_at(to));
    const bool was_in_shared = std::exchange(in_shared_, in_shared_ || source.has(Handle::kShared));
    const bool done = target != nullptr && merge(*type.table, target, source.data());
    in_shared_ = was_in_shared;
    return done;
  }

  bool elements(const ValueType& element, Handle& to, Handle from) noexcept {
    const std::size_t count = from.size();
    Byte* end = make_room(memory_, element, to, count);
    if (end == nullptr) return false;
    if (element.storage == Storage::kText) {
      for (std::size_t offset = 0; offset != count * element.size; offset += element.size) {
        if (!overwrite(element, append_default(memory_, element, to), from.data() + offset))
          return false;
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

  /// Each entry gets memory of its own, which is freed when its key comes again.
  bool entries(const MapType& map, Handle& to, Handle from) noexcept {
    Handle added;
    bool done = true;
    for (const Handle slot : slots_of(from)) {
      Byte* value = map.mut(memory_, to, added, slot.data());
      done = value != nullptr && overwrite(map.value_type(), value, map.value_in(slot));
      if (!done) break;
    }
    return map.insert(memory_, to, added) && done;
  }

  /// For a number, a string, or a message that is a map's value.
  XLAWIRE_INLINE bool overwrite(const ValueType& type, Byte* to, Byte* from) noexcept {
    if (type.storage == Storage::kStruct) {
      reset(type, to);
      return copy_or_move(type, to, from, 1);
    }
    const bool moves = type.storage == Storage::kText && should_move(handle_at(from).size());
    return moves ? move_over(type, to, from) : assign_scalar(memory_, type, to, from);
  }

  /// Each part is judged alone: a small one may outlive the large one beside it.
  [[nodiscard]] bool should_move(std::size_t bytes) const noexcept {
    return !in_shared_ && (always_moves_ || bytes > most_to_copy_);
  }

  static bool move_over(const ValueType& type, Byte* to, Byte* from) noexcept {
    destroy(type, to);
    move_values(type, to, from, 1);
    return true;
  }

  /// For a box or for structs, whose size is not known: the copy gives up where a move becomes
  /// right.
  bool copy_or_move(const ValueType& type, Byte* to, Byte* from, std::size_t count) const noexcept {
    const auto copy = [&](std::size_t limit) {
      if (type.storage == Storage::kStruct)
        return copy_messages(*type.table, to, from, count, memory_, limit);
      return copy_box(extra_of<Copying>(*type.table), handle_at(to), handle_at(from), memory_,
                      limit);
    };
    if (in_shared_) return copy(kSizeMax);
    if (always_moves_ || !copy(most_to_copy_)) move_values(type, to, from, count);
    return true;
  }

  Memory memory_;
  std::size_t most_to_copy_;
  bool always_moves_;  // A buffer frees nothing, so a copy would gain nothing.
  // Other boxes may hold the struct being read, so nothing moves out of it.
  bool in_shared_ = false;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
