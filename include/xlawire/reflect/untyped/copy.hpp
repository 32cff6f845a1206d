// Deep copies by a table. Like the typed ones, each gets an arena and keeps shared boxes shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/reflect/untyped/value_type.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// Each function takes a bitwise copy, and points it at copies of the nodes. After a failure it is
/// still partly bitwise, and must be forgotten, not destroyed.
class TableCloner {
 public:
  explicit TableCloner(Arena& arena) noexcept : arena_(arena), typed_(arena) {}

  XLAWIRE_INLINE bool value(const ValueType& type, Byte* copy) noexcept {
    if (!type.is_handle()) return type.storage == Storage::kNumber || members(*type.table, copy);
    Handle& handle = handle_at(copy);
    if (!handle.has_node()) return true;
    if (type.is_array) return elements(type.element(), handle);
    if (type.storage == Storage::kText) return leaf<Bytes>(handle);
    if (type.storage == Storage::kEntry) return single(*type.table, handle, 0);
    return box(*type.table, handle);
  }

  /// For a box or a map's entry.
  bool single(const Table& table, Handle& handle, std::uintptr_t flags) noexcept {
    const Byte* from = handle.data();
    Byte* to = arena_.allocate(size_of(from), table.size, kHeaderOnly);
    if (to == nullptr) return false;
    handle = Handle(to, flags);
    std::memcpy(to, from, table.size);
    return members(table, to);
  }

 private:
  template <class Container>
  bool leaf(Handle& handle) noexcept {
    return typed_.node(handle, static_cast<Container*>(nullptr));
  }

  XLAWIRE_NOINLINE bool members(const Table& table, Byte* copy) noexcept {
    return for_each_holder(
        table, copy, [this](const ValueType& type, Byte* member) { return value(type, member); });
  }

  bool box(const Table& table, Handle& handle) noexcept {
    if (!handle.has(Handle::kShared)) return single(table, handle, Handle::kUnshared);
    const Handle source(handle.data());
    if (const Byte* const* known = shared_.find(source)) {
      handle = Handle(*known, Handle::kShared);
      return true;
    }
    if (!single(table, handle, Handle::kShared)) return false;
    shared_.insert(source, handle.data());
    return true;
  }

  XLAWIRE_NOINLINE bool elements(const ValueType& element, Handle& array) noexcept {
    if (element.storage == Storage::kNumber) {
      if (element.size == sizeof(std::uint64_t)) return leaf<Repeated<std::uint64_t>>(array);
      if (element.size == sizeof(std::uint32_t)) return leaf<Repeated<std::uint32_t>>(array);
      return leaf<Repeated<bool>>(array);
    }
    const std::size_t count = array.size();
    const Byte* from = std::exchange(array, Handle()).data();
    if (count == 0) return true;
    Byte* to = arena_.allocate(count, count * element.size, kWithPrefix);
    if (to == nullptr) return false;
    set_prefix(to, 0);
    array = Handle(to);
    const std::size_t loans = arena_.loan_count();
    for (std::size_t offset = 0; offset != count * element.size; offset += element.size) {
      std::memcpy(to + offset, from + offset, element.size);
      if (!value(element, to + offset)) return false;
    }
    arena_.note_loans(array, loans);
    return true;
  }

  Arena& arena_;
  Cloner typed_;
  Memo<const Byte*> shared_;
};

/// A guess at what the nodes below one struct take. The arena grows if it is too low.
inline constexpr std::size_t kExpectedNodeBytes = 256;

/// Copies `count` values to memory that holds none, using at most `limit` bytes for their nodes.
/// After a failure that memory holds default values.
XLAWIRE_NOINLINE inline bool copy_values(const ValueType& type, Byte* to, const Byte* from,
                                         std::size_t count, std::size_t limit = kSizeMax,
                                         std::size_t* footprint = nullptr) noexcept {
  Arena arena(Memory::heap(), limit, kExpectedNodeBytes);
  TableCloner cloner(arena);
  const std::size_t step = type.bytes();
  for (std::size_t offset = 0; offset != count * step; offset += step) {
    std::memcpy(to + offset, from + offset, step);
    if (cloner.value(type, to + offset)) continue;
    std::memset(to, 0, offset + step);
    return false;
  }
  for (std::size_t i = 0; arena.footprint() != 0 && i != count; ++i) {
    for_each_handle(type, to + i * step, [&](Handle& handle) { arena.adopt(handle); });
  }
  if (footprint != nullptr) *footprint = arena.footprint();
  return true;
}

/// Gives a box its own copy of a shared struct. False if memory runs out.
XLAWIRE_NOINLINE inline bool unshare(const Table& table, Handle& box) noexcept {
  Arena arena(Memory::heap(), kSizeMax, table.size + kExpectedNodeBytes);
  Handle copy = box;
  if (!TableCloner(arena).single(table, copy, Handle::kUnshared)) return false;
  // References into the old struct must stay readable.
  if (origin_of(box.data()) == Origin::kArena) arena.keep_alive(box.data());
  box.replace(copy);
  arena.adopt(box);
  return true;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
