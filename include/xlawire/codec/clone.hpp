// Deep copies, each into an arena of its own: one `malloc` per node would be several times slower.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include "xlawire/codec/memo.hpp"
#include "xlawire/codec/table.hpp"
#include "xlawire/storage/arena.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Makes a message's handles the owners of the arena that its nodes are in.
inline void adopt_members(Arena& arena, const Table& table, Byte* message) noexcept {
  for_each_handle(table, message, [&](const Entry* /*field*/, Handle& handle) {
    arena.adopt(handle);
    return true;
  });
}

/// Each function takes a bitwise copy, and points it at copies of the nodes. After a failure it is
/// still partly bitwise, and must be forgotten, not destroyed.
class Cloner {
 public:
  explicit Cloner(Arena& arena) noexcept : arena_(arena) {}

  bool members(const Table& table, Byte* message) noexcept {
    if (!table.keeps_unknown_fields()) return entry_members(table, message);
    return for_each_handle(table, message, [&](const Entry* field, Handle& handle) {
      if (field == nullptr) return text(handle);
      if (is_array(field->label())) return array(table, *field, handle);
      return is_text(field->type()) ? text(handle) : box(table.child(*field), handle);
    });
  }

  bool box(const Table& table, Handle& handle) noexcept {
    const Byte* source = handle.data();
    if (source == nullptr) return true;
    if (!handle.has(Handle::kShared)) return single(table, handle);
    if (const Byte* const* known = shared_.find(source)) {
      handle = Handle(*known, Handle::kShared);
      return true;
    }
    if (!single(table, handle)) return false;
    handle.set(Handle::kShared);
    shared_.insert(source, handle.data());
    return true;
  }

  /// A node that holds one struct.
  bool single(const Table& table, Handle& handle) noexcept {
    return duplicate(handle, size_of(handle.data()), table.size, kHeaderOnly) &&
           members(table, handle.data());
  }

  bool messages(const Table& table, Handle& handle) noexcept {
    // One element at a time, while it is in the cache.
    return elements(handle, table.size, [&](Byte* element) { return members(table, element); });
  }

  bool entries(const Table& table, Handle& handle) noexcept {
    return elements(handle, sizeof(Handle),
                    [&](Byte* element) { return single(table, handle_at(element)); });
  }

 private:
  bool entry_members(const Table& table, Byte* entry) noexcept {
    for (const Entry& field : table.fields()) {
      Byte* member = entry + field.offset;
      if (is_text(field.type()) && !text(handle_at(member))) return false;
      if (field.holds_message_in_place() && !members(table.child(field), member)) return false;
    }
    return true;
  }

  bool array(const Table& table, const Entry& field, Handle& handle) noexcept {
    if (field.label() == Label::kMap) return entries(table.child(field), handle);
    if (field.type() == FieldType::kMessage) return messages(table.child(field), handle);
    if (is_text(field.type())) {
      return elements(handle, sizeof(Handle),
                      [&](Byte* element) { return text(handle_at(element)); });
    }
    const std::size_t size = handle.size();
    return size == 0 ? forget(handle)
                     : duplicate(handle, size, size * field.value_size(), kHeaderOnly);
  }

  bool text(Handle& handle) noexcept {
    const std::size_t size = handle.size();
    return size == 0 ? forget(handle) : duplicate(handle, size, size + 1, kWithPrefix);
  }

  template <class Fix>
  bool elements(Handle& handle, std::size_t width, Fix fix) noexcept {
    const std::size_t size = handle.size();
    if (size == 0) return forget(handle);
    const Byte* from = handle.data();
    Byte* to = arena_.allocate(size, size * width, kWithPrefix);
    if (to == nullptr) return false;
    set_prefix(to, 0);
    handle = Handle(to);
    for (std::size_t offset = 0; offset != size * width; offset += width) {
      std::memcpy(to + offset, from + offset, width);
      if (!fix(to + offset)) return false;
    }
    return true;
  }

  XLAWIRE_INLINE bool duplicate(Handle& handle, std::size_t size, std::size_t bytes,
                                std::size_t lead) noexcept {
    Byte* node = arena_.allocate_payload(size, bytes, lead);
    if (node == nullptr) return false;
    std::memcpy(node, handle.data(), bytes);
    handle = Handle(node);
    return true;
  }

  static bool forget(Handle& handle) noexcept {
    handle = Handle();
    return true;
  }

  Arena& arena_;
  Memo<const Byte*> shared_;
};

/// Copies `count` messages to memory that holds none yet, using at most `limit` bytes for their
/// nodes. After a failure that memory still holds none.
inline ErrorCode clone_messages(const Table& table, Byte* to, const Byte* from, std::size_t count,
                                Memory memory, std::size_t limit = kSizeMax,
                                std::size_t* footprint = nullptr) noexcept {
  Arena arena(memory, limit, 256);
  Cloner cloner(arena);
  for (std::size_t offset = 0; offset != count * table.size; offset += table.size) {
    std::memcpy(to + offset, from + offset, table.size);
    if (!cloner.members(table, to + offset)) {
      std::memset(to, 0, offset + table.size);
      return arena.failure();
    }
  }
  for (std::size_t i = 0; i < count; ++i) adopt_members(arena, table, to + i * table.size);
  if (footprint != nullptr) *footprint = arena.footprint();
  return ErrorCode::kNone;
}

using CloneNode = bool (Cloner::*)(const Table&, Handle&) noexcept;

/// Sets `to`, which must be empty, to the owner of a copy of `from`.
template <CloneNode Clone>
bool clone_handle(const Table& table, Handle from, Handle& to, Arena& arena) noexcept {
  if (!(Cloner(arena).*Clone)(table, from)) return false;
  arena.adopt(from);
  to = from;
  return true;
}

/// A shared node's size is that of its encoding, which hints at the size of its strings and arrays.
inline std::size_t expected_bytes(const Table& table, Handle box) noexcept {
  const bool has_hint = box.has(Handle::kShared) && box.data() != nullptr;
  return table.size + (has_hint ? size_of(box.data()) : 64) + 160;
}

inline bool clone_box(const Table& table, Handle from, Handle& to, Memory memory,
                      std::size_t limit = kSizeMax) noexcept {
  if (from.data() == nullptr) return to = from, true;
  Arena arena(memory, limit, expected_bytes(table, from));
  return clone_handle<&Cloner::single>(table, from, to, arena);
}

/// Gives a box its own copy of a shared struct.
inline bool unshare(const Table& table, Handle& box, Memory memory) noexcept {
  const Handle old = box;
  const bool counted = kHasHeap && origin_of(old.data()) == Origin::kArena;
  if constexpr (kHasHeap) {
    if (counted) memory = Memory::heap();
  }
  Arena arena(memory, kSizeMax, expected_bytes(table, old));
  if (!clone_handle<&Cloner::single>(table, old, box, arena)) return false;
  // References into the old struct must stay readable.
  if (counted) arena.keep_alive(old.data());
  old.release();
  return true;
}

template <class M>
struct Copier {
  static bool box(Handle from, Handle& to) noexcept {
    return clone_box(table_of<M>(), from, to, Memory::heap());
  }
  static bool array(Handle from, Handle& to) noexcept {
    Arena arena(Memory::heap(), kSizeMax, from.size() * (sizeof(M) + 128));
    return clone_handle<&Cloner::messages>(table_of<M>(), from, to, arena);
  }
  static bool unshare(Handle& box, Memory memory) noexcept {
    return detail::unshare(table_of<M>(), box, memory);
  }
};

template <class Key, class Value>
struct Copier<std::pair<const Key, Value>> {
  static bool map(Handle from, Handle& to) noexcept {
    Arena arena(Memory::heap(), kSizeMax, from.size() * (sizeof(Value) + 128));
    return clone_handle<&Cloner::entries>(table_of<MapEntry<Key, Value, FieldOption{}>>(), from, to,
                                          arena);
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
