// Deep copies, each into an arena of its own: one `malloc` per node would be several times slower.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "xlawire/base/short_runs.hpp"
#include "xlawire/codec/memo.hpp"
#include "xlawire/schema/values.hpp"
#include "xlawire/storage/heap/arena.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

// Guesses at what the nodes below a struct take, for the first block of a copy's arena. A wrong one
// costs only time or slack.
inline constexpr std::size_t kBytesBelowRoot = 240;
inline constexpr std::size_t kBytesBelowElement = 512;
inline constexpr std::size_t kLeadsBelowBox = 7 * kWithPrefix;

class Cloner;

/// All that a copy must know of a struct. So the code for boxes and arrays is compiled once, and
/// serves types that are chosen at run time too.
struct StructCopier {
  std::uint16_t size;
  bool (*copy)(Cloner& cloner, Byte* to, const Byte* from) noexcept;
};

/// A struct is first copied byte by byte, so that its handles point at the source's nodes. Each
/// function here takes such a copy, and gives it nodes of its own. After a failure some handles
/// still point into the source, so the copy must be forgotten, not destroyed.
class Cloner {
 public:
  explicit Cloner(Arena& arena) noexcept : arena_(arena) {}

  /// For a message or a map's entry. Straight code for each type is twice as fast as a loop over
  /// its table.
  template <class T>
  static bool construct(Cloner& cloner, Byte* to, const Byte* from) noexcept {
    copy_struct<sizeof(T)>(to, from);
    T& copy = *reinterpret_cast<T*>(to);
    if constexpr (requires {
                    copy.second;
                    requires !Message<T>;
                  }) {
      return cloner.value(const_cast<std::remove_const_t<decltype(copy.first)>&>(copy.first)) &&
             cloner.value(copy.second);
    } else {
      return cloner.value(copy);
    }
  }

  template <class T>
  static constexpr StructCopier kCopier{sizeof(T), construct<T>};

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
  XLAWIRE_INLINE bool single(const StructCopier& type, Handle& handle,
                             std::uintptr_t flags) noexcept {
    const Byte* from = handle.data();
    Byte* to = arena_.allocate(size_of(from), type.size, kHeaderOnly);
    if (to == nullptr) return false;
    handle = Handle(to, flags);
    return type.copy(*this, to, from);
  }

  template <class T>
  XLAWIRE_INLINE bool node(Handle& handle, Box<T>* /*type*/) noexcept {
    return box(kCopier<T>, handle);
  }

  template <class T>
  XLAWIRE_INLINE bool node(Handle& handle, Repeated<T>* /*type*/) noexcept {
    if constexpr (std::is_scalar_v<T>) {
      return numbers<sizeof(T)>(handle);
    } else {
      return array(kCopier<T>, handle);
    }
  }

  template <class Key, class Value>
  XLAWIRE_INLINE bool node(Handle& handle, Map<Key, Value>* /*type*/) noexcept {
    return map(kCopier<std::pair<const Key, Value>>, handle);
  }

  template <class T>
  XLAWIRE_INLINE bool node(Handle& handle, T* /*type*/) noexcept {
    static_assert(
        std::same_as<T, String> || std::same_as<T, Bytes> || std::same_as<T, UnknownFields>,
        "xlawire: a container holds only numbers, String, Bytes and listed messages");
    return text(handle);
  }

 private:
  template <class M, class... Fields>
  XLAWIRE_INLINE bool members(M& copy, TypeList<Fields...> /*fields*/) noexcept {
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

  /// Boxes that share a struct in the source share one in the copy.
  XLAWIRE_NOINLINE bool box(const StructCopier& type, Handle& handle) noexcept {
    if (!handle.has_node()) return true;
    const Byte* const* known =
        handle.has(Handle::kShared) ? shared_.find(Handle(handle.data())) : nullptr;
    if (known == nullptr) return new_box(type, handle);
    handle = Handle(*known, Handle::kShared);
    return true;
  }

  XLAWIRE_NOINLINE bool new_box(const StructCopier& type, Handle& handle) noexcept {
    const Byte* source = handle.data();
    const bool is_shared = handle.has(Handle::kShared);
    const std::uintptr_t flags = is_shared ? Handle::kShared : arena_.box_flags();
    if (arena_.failure() != ErrorCode::kNone || !single(type, handle, flags)) return false;
    if (is_shared) shared_.insert(Handle(source), handle.data());
    return true;
  }

  XLAWIRE_NOINLINE bool array(const StructCopier& element, Handle& handle) noexcept {
    return elements(handle, element.size, [this, copy = element.copy](Byte* to, const Byte* from) {
      return copy(*this, to, from);
    });
  }

  XLAWIRE_NOINLINE bool map(const StructCopier& entry, Handle& handle) noexcept {
    return elements(handle, sizeof(Handle), [&](Byte* to, const Byte* from) {
      return single(entry, handle_at(to) = handle_at(from), 0);
    });
  }

  template <std::size_t Width>
  XLAWIRE_NOINLINE bool numbers(Handle& handle) noexcept {
    return bytes<kHeaderOnly>(handle, handle.size() * Width);
  }

  XLAWIRE_NOINLINE bool text(Handle& handle) noexcept {
    const std::size_t size = handle.size();
    return bytes<kWithPrefix>(handle, size == 0 ? 0 : size + 1);
  }

  /// One element at a time, while it is in the cache.
  template <class Copy>
  XLAWIRE_INLINE bool elements(Handle& handle, std::size_t size, Copy copy) noexcept {
    const std::size_t count = handle.size();
    const Byte* from = std::exchange(handle, Handle()).data();
    if (count == 0) return true;
    Byte* to = arena_.allocate(count, count * size, kWithPrefix);
    if (to == nullptr) return false;
    set_prefix(to, 0);
    handle = Handle(to);
    const std::size_t loans = arena_.loan_count();
    for (std::size_t offset = 0; offset != count * size; offset += size) {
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

/// The operation whose tables lead to each struct's copier. Merging and reflection use them.
struct Copying {
  using Extra = StructCopier;

  template <class M>
  static consteval Extra extra() {
    return Cloner::kCopier<typename Described<M>::Struct>;
  }
};

// The functions below are not inlined: a `Cloner` takes kilobytes of stack, which must stay out of
// the frames of a recursive merge. A `limit` is on the bytes of the new nodes.

/// Copies `count` messages to memory that holds none yet, and is all zeros after a failure. Needs a
/// table for `Copying`.
XLAWIRE_NOINLINE inline bool copy_messages(const Table& table, Byte* to, const Byte* from,
                                           std::size_t count, Memory memory,
                                           std::size_t limit = kSizeMax,
                                           std::size_t* footprint = nullptr) noexcept {
  Arena arena(memory, limit, kBytesBelowRoot);
  Cloner cloner(arena);
  for (std::size_t offset = 0; offset != count * table.size; offset += table.size) {
    if (!extra_of<Copying>(table).copy(cloner, to + offset, from + offset)) {
      std::memset(to, 0, offset + table.size);
      return false;
    }
  }
  if (!memory.is_heap() || arena.footprint() != 0) {
    for_each_handle(table, to, count, [&](Handle& handle) { arena.adopt(handle); });
  }
  if (footprint != nullptr) *footprint = arena.footprint();
  return true;
}

/// A shared node's size is that of its encoding, which hints at the size of what it holds.
inline std::size_t expected_bytes(const StructCopier& type, Handle box) noexcept {
  const bool knows_size = box.has(Handle::kShared) && box.has_node();
  return type.size + (knows_size ? size_of(box.data()) + kLeadsBelowBox : kBytesBelowRoot);
}

/// Makes `to`, which must be empty, the owner of a copy of `from`.
XLAWIRE_NOINLINE inline bool copy_box(const StructCopier& type, Handle& to, Handle from,
                                      Memory memory, std::size_t limit = kSizeMax) noexcept {
  Arena arena(memory, limit, expected_bytes(type, from));
  if (from.has_node() && !Cloner(arena).single(type, from, arena.box_flags())) return false;
  arena.adopt(to = from);
  return true;
}

/// Gives a box its own copy of a shared struct.
XLAWIRE_NOINLINE inline bool unshare_box(const StructCopier& type, Handle& box,
                                         Memory memory) noexcept {
  const bool is_counted = kHasHeap && origin_of(box.data()) == Origin::kArena;
  if constexpr (kHasHeap) {
    if (is_counted) memory = Memory::heap();
  }
  Arena arena(memory, kSizeMax, expected_bytes(type, box));
  Handle copy = box;
  if (!Cloner(arena).single(type, copy, arena.box_flags())) return false;
  // References into the old struct must stay readable.
  if (is_counted) arena.keep_alive(box.data());
  box.replace(copy);
  arena.adopt(box);
  return true;
}

/// What the containers call.
template <class T>
struct Copier {
  static bool box(Handle& to, Handle from) noexcept {
    return copy_box(Cloner::kCopier<T>, to, from, Memory::heap());
  }

  static bool unshare(Handle& box, Memory memory) noexcept {
    return unshare_box(Cloner::kCopier<T>, box, memory);
  }

  /// For a `Repeated` of messages or a `Map`, which `T` then is.
  static bool array(Handle& to, Handle from) noexcept {
    Arena arena(Memory::heap(), kSizeMax,
                from.size() * (sizeof(typename T::value_type) + kBytesBelowElement));
    if (!Cloner(arena).node(from, static_cast<T*>(nullptr))) return false;
    arena.adopt(to = from);
    return true;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
