// Deep copies, each into an arena of its own: one `malloc` per node would be several times slower.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "xlawire/base/short_runs.hpp"
#include "xlawire/codec/memo.hpp"
#include "xlawire/schema/table.hpp"
#include "xlawire/storage/heap/arena.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

// Guesses at what the nodes below a struct take, for the first block of a copy's arena. A wrong one
// costs only time or slack.
inline constexpr std::size_t kBytesBelowRoot = 240;
inline constexpr std::size_t kBytesBelowElement = 512;
inline constexpr std::size_t kLeadsBelowBox = 7 * kWithPrefix;

/// Makes a message's handles the owners of the arena that its nodes are in.
inline void adopt_members(Arena& arena, const Table& table, Byte* message) noexcept {
  for_each_set_field<true>(table, message, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
    if (Handle* handle = field.handle_in(message)) arena.adopt(*handle);
    return true;
  });
  arena.adopt(handle_at(message + table.unknown_offset));
}

/// A struct is first copied byte by byte, so that its handles point at the source's nodes. Each
/// function here takes such a copy, and gives it nodes of its own. After a failure some handles
/// still point into the source, so the copy must be forgotten, not destroyed.
class Cloner {
 public:
  explicit Cloner(Arena& arena) noexcept : arena_(arena) {}

  /// For a value of any type that a field can have.
  template <class T>
  XLAWIRE_INLINE bool value(T& copy) noexcept {
    if constexpr (std::is_scalar_v<T>) {
      return true;
    } else if constexpr (Message<T>) {
      return members(copy, FieldsOf<T>());
    } else if constexpr (kIsOptional<T>) {
      return !copy || value(copy.mut());
    } else {
      return !handle_at(&copy) || node(handle_at(&copy), static_cast<T*>(nullptr));
    }
  }

  /// For a box or a map's entry.
  template <class T>
  bool single(Handle& handle, std::uintptr_t flags) noexcept {
    const Byte* from = handle.data();
    Byte* to = arena_.allocate(size_of(from), sizeof(T), kHeaderOnly);
    if (to == nullptr) return false;
    handle = Handle(to, flags);
    return construct<T>(to, from);
  }

  template <class T>
  XLAWIRE_INLINE bool construct(Byte* to, const Byte* from) noexcept {
    copy_struct<sizeof(T)>(to, from);
    T& copy = *reinterpret_cast<T*>(to);
    if constexpr (requires {
                    copy.second;
                    requires !Message<T>;
                  }) {
      return value(const_cast<std::remove_const_t<decltype(copy.first)>&>(copy.first)) &&
             value(copy.second);
    } else {
      return value(copy);
    }
  }

  template <class T>
  XLAWIRE_NOINLINE bool node(Handle& handle, Box<T>* /*type*/) noexcept {
    const Byte* source = handle.data();
    if (source == nullptr) return true;
    const bool is_shared = handle.has(Handle::kShared);
    if (const Byte* const* known = is_shared ? shared_.find(Handle(source)) : nullptr) {
      handle = Handle(*known, Handle::kShared);
      return true;
    }
    const std::uintptr_t flags = is_shared ? Handle::kShared : arena_.box_flags();
    if (arena_.failure() != ErrorCode::kNone || !single<T>(handle, flags)) return false;
    if (is_shared) shared_.insert(Handle(source), handle.data());
    return true;
  }

  template <class T>
  XLAWIRE_NOINLINE bool node(Handle& handle, Repeated<T>* /*type*/) noexcept {
    if constexpr (std::is_scalar_v<T>) {
      return bytes<kHeaderOnly>(handle, handle.size() * sizeof(T));
    } else {
      return elements<T>(handle,
                         [&](Byte* to, const Byte* from) { return construct<T>(to, from); });
    }
  }

  template <class Key, class Value>
  XLAWIRE_NOINLINE bool node(Handle& handle, Map<Key, Value>* /*type*/) noexcept {
    return elements<Handle>(handle, [&](Byte* to, const Byte* from) {
      return single<std::pair<const Key, Value>>(handle_at(to) = handle_at(from), 0);
    });
  }

  template <class T>
  XLAWIRE_NOINLINE bool node(Handle& handle, T* /*type*/) noexcept {
    static_assert(
        std::same_as<T, String> || std::same_as<T, Bytes> || std::same_as<T, UnknownFields>,
        "xlawire: a container holds only numbers, String, Bytes and listed messages");
    const std::size_t size = handle.size();
    return bytes<kWithPrefix>(handle, size == 0 ? 0 : size + 1);
  }

 private:
  template <class M, class... Fields>
  XLAWIRE_NOINLINE bool members(M& copy, TypeList<Fields...> /*fields*/) noexcept {
    check_recursion<M>();
    bool done = value(copy.unknown_fields);
    (void)std::array<bool, sizeof...(Fields)>{
        (done &= member<typename Fields::Stored, Fields::kCaseIndex>(copy.*Fields::kMember))...};
    return done;
  }

  template <class Stored, std::uint8_t CaseIndex, class T>
  XLAWIRE_INLINE bool member(T& copy) noexcept {
    if constexpr (CaseIndex == 0) {
      return value(copy);
    } else {
      return copy.index() != CaseIndex || value(*reinterpret_cast<Stored*>(&copy));
    }
  }

  /// One element at a time, while it is in the cache.
  template <class T, class Copy>
  XLAWIRE_INLINE bool elements(Handle& handle, Copy copy) noexcept {
    const std::size_t count = handle.size();
    const Byte* from = std::exchange(handle, Handle()).data();
    if (count == 0) return true;
    Byte* to = arena_.allocate(count, count * sizeof(T), kWithPrefix);
    if (to == nullptr) return false;
    set_prefix(to, 0);
    handle = Handle(to);
    const std::size_t loans = arena_.loan_count();
    for (std::size_t offset = 0; offset != count * sizeof(T); offset += sizeof(T)) {
      if (!copy(to + offset, from + offset)) return false;
    }
    arena_.note_loans(handle, loans);
    return true;
  }

  /// Numbers, or text with its terminator.
  template <std::size_t Lead>
  XLAWIRE_INLINE bool bytes(Handle& handle, std::size_t size) noexcept {
    const bool is_short = !kSmallCode && is_from_one_to(size, kMaxPaddedCopy);
    Byte* to = XLAWIRE_LIKELY(is_short) ? arena_.peek(size, Lead) : nullptr;
    if (XLAWIRE_UNLIKELY(to == nullptr)) return any_bytes(handle, size, Lead);
    // A wide copy ends where the data ends, and may start in the header, which `commit` then
    // writes.
    const Byte* from = handle.data();
    if (Lead + size >= kVectorSize) {
      copy_padded(to, from, size);
    } else {
      store(to + size - kHeaderOnly, load<std::uint64_t>(from + size - kHeaderOnly));
    }
    arena_.commit(to, size_of(from), size);
    handle = Handle(to);
    return true;
  }

  XLAWIRE_NOINLINE bool any_bytes(Handle& handle, std::size_t size, std::size_t lead) noexcept {
    const Byte* from = std::exchange(handle, Handle()).data();
    if (size == 0) return true;
    Byte* to = arena_.allocate_payload(size_of(from), size, lead);
    if (to == nullptr) return false;
    std::memcpy(to, from, size);
    handle = borrow(to);
    return true;
  }

  Arena& arena_;
  Memo<const Byte*> shared_;
};

/// Copies messages to memory that holds none yet, using at most `limit` bytes for their nodes.
/// After a failure that memory is all zeros.
template <Message M>
bool clone_messages(M* to, const std::span<const M>& from, Memory memory,
                    std::size_t limit = kSizeMax, std::size_t* footprint = nullptr) noexcept {
  Arena arena(memory, limit, kBytesBelowRoot);
  Cloner cloner(arena);
  auto* const first = reinterpret_cast<Byte*>(to);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!cloner.construct<M>(first + i * sizeof(M), reinterpret_cast<const Byte*>(&from[i]))) {
      std::memset(first, 0, (i + 1) * sizeof(M));
      return false;
    }
  }
  const bool has_nodes = !memory.is_heap() || arena.footprint() != 0;
  for (std::size_t i = 0; has_nodes && i < from.size(); ++i)
    adopt_members(arena, table_of<M>(), first + i * sizeof(M));
  if (footprint != nullptr) *footprint = arena.footprint();
  return true;
}

/// Each function sets `to`, which must be empty, to the owner of a copy of `from`. A `Cloner` takes
/// kilobytes of stack, which must stay out of the frames of a recursive merge.
template <class T>
struct Copier {
  XLAWIRE_NOINLINE static bool box(Handle from, Handle& to, Memory memory,
                                   std::size_t limit = kSizeMax) noexcept {
    Arena arena(memory, limit, expected_bytes(from));
    return (!from.has_node() || Cloner(arena).single<T>(from, arena.box_flags())) &&
           finish(arena, from, to);
  }

  /// For a `Repeated` of messages or a `Map`, which `T` then is.
  static bool array(Handle from, Handle& to) noexcept {
    Arena arena(Memory::heap(), kSizeMax,
                from.size() * (sizeof(typename T::value_type) + kBytesBelowElement));
    return Cloner(arena).node(from, static_cast<T*>(nullptr)) && finish(arena, from, to);
  }

  /// Gives a box its own copy of a shared struct.
  XLAWIRE_NOINLINE static bool unshare(Handle& box, Memory memory) noexcept {
    const Handle old = box;
    const bool is_counted = kHasHeap && origin_of(old.data()) == Origin::kArena;
    if constexpr (kHasHeap) {
      if (is_counted) memory = Memory::heap();
    }
    Arena arena(memory, kSizeMax, expected_bytes(old));
    Handle copy = old;
    if (!Cloner(arena).single<T>(copy, arena.box_flags())) return false;
    // References into the old struct must stay readable.
    if (is_counted) arena.keep_alive(old.data());
    old.release();
    return finish(arena, copy, box);
  }

 private:
  /// A shared node's size is that of its encoding, which hints at the size of what it holds.
  static std::size_t expected_bytes(Handle box) noexcept {
    const bool knows_size = box.has(Handle::kShared) && box.has_node();
    return sizeof(T) + (knows_size ? size_of(box.data()) + kLeadsBelowBox : kBytesBelowRoot);
  }

  static bool finish(Arena& arena, Handle copy, Handle& to) noexcept {
    arena.adopt(to = copy);
    return true;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
