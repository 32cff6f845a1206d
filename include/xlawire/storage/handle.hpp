// The one word that every string, array, box and map is: a node's address and three flags.
//
// A decode puts all its nodes in one arena and makes only the root's handles owners. The others
// need no care: whoever reaches them holds an owner. A move makes its target an owner, so a handle
// can go anywhere and outlive its parent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/block.hpp"
#include "xlawire/storage/heap_node.hpp"
#include "xlawire/storage/node.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class Handle {
 public:
  /// Holds a heap node, or a count on an arena.
  static constexpr std::uintptr_t kOwner = 1;
  /// A box whose struct is never written, since other boxes may point at it. With no node, a box
  /// that holds the default message.
  static constexpr std::uintptr_t kShared = 2;
  /// A box whose struct may hold owners.
  static constexpr std::uintptr_t kEdited = 4;

  constexpr Handle() = default;
  explicit Handle(const Byte* data, std::uintptr_t flags = 0) noexcept
      : bits_(reinterpret_cast<std::uintptr_t>(data) | flags) {}

  constexpr explicit operator bool() const noexcept { return bits_ != 0; }
  [[nodiscard]] constexpr bool has(std::uintptr_t flags) const noexcept {
    return (bits_ & flags) != 0;
  }
  void set(std::uintptr_t flags) noexcept { bits_ |= flags; }

  [[nodiscard]] constexpr bool has_node() const noexcept { return bits_ > kFlags; }
  [[nodiscard]] constexpr std::uintptr_t bits() const noexcept { return bits_; }

  /// Null if there is no node.
  [[nodiscard]] Byte* data() const noexcept { return reinterpret_cast<Byte*>(bits_ & ~kFlags); }

  // Not for boxes.
  [[nodiscard]] std::size_t size() const noexcept {
    return XLAWIRE_LIKELY(data() != nullptr) ? size_of(data()) : 0;
  }
  [[nodiscard]] std::size_t capacity() const noexcept { return *this ? capacity_of(data()) : 0; }

  /// Moves out: returns an owner, and leaves this empty.
  Handle take() noexcept {
    if (kHasHeap && has_node() && !has(kOwner)) become_owner();
    return std::exchange(*this, Handle());
  }

  /// Gives up what an owner holds. The node's contents must have been destroyed.
  constexpr void release() const noexcept {
    if (kHasHeap && has(kOwner)) release_node(data());
  }

  /// Makes this `other`, which must not be a borrowed part of the old node.
  void replace(Handle other) noexcept { std::exchange(*this, other).release(); }

 private:
  static constexpr std::uintptr_t kFlags = kOwner | kShared | kEdited;

  XLAWIRE_NOINLINE void become_owner() noexcept {
    if (origin_of(data()) != Origin::kArena) return;
    retain_arena(arena_of(data()));
    set(kOwner);
  }

  XLAWIRE_NOINLINE static void release_node(Byte* node) noexcept {
    if (XLAWIRE_LIKELY(is_on_heap(node))) {
      free_heap_node(node);
    } else {
      release_arena(arena_of(node));
    }
  }

  std::uintptr_t bits_ = 0;
};

/// The handle of a node from `allocate_growable`.
inline Handle own(Byte* data, std::uintptr_t flags = 0) noexcept {
  return Handle(data, flags | (is_on_heap(data) ? Handle::kOwner : 0));
}

/// Every container has a handle as its only member; the codec reaches it by address.
XLAWIRE_INLINE Handle& handle_at(void* container) noexcept {
  return *static_cast<Handle*>(container);
}
XLAWIRE_INLINE const Handle& handle_at(const void* container) noexcept {
  return *static_cast<const Handle*>(container);
}

/// Deep copies of messages, which need their field lists. The codec defines it.
template <class M>
struct Copier;

}  // namespace xlawire::inline XLAWIRE_ABI::detail
