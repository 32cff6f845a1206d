// The one word that every string, array, box and map is: a node's address and three flags.
//
// A handle that is an owner keeps its node alive: it frees a heap node, or holds one count on the
// arena that the node is in. A decode puts all its nodes in one arena, and makes owners only of the
// outermost struct's handles. The handles further in are borrowed, which is safe because the only
// way to them leads through an owner. A move could take one elsewhere, so `take` makes it an owner
// first. That is how a moved part outlives its parent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/block.hpp"
#include "xlawire/storage/heap/heap_node.hpp"
#include "xlawire/storage/heap/node.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The start of a node that reads as empty unknown fields, and holds what a struct needs while it
/// is being assigned from its own part. See self_assignment.hpp.
struct PendingAssignment {
  char terminator;
  const void* target;  ///< The unknown fields of both structs.
  const void* source;
  void (*finish)(PendingAssignment&) noexcept;
  void (*destroy)(PendingAssignment&) noexcept;
};

class Handle {
 public:
  /// Holds a heap node, or a count on an arena.
  static constexpr std::uintptr_t kOwner = 1;
  /// A box whose struct is never written, since other boxes may point at it. With no node, a box
  /// that holds the default message.
  static constexpr std::uintptr_t kShared = 2;
  /// A box whose struct is its own, so it is written in place and destroyed with the box.
  static constexpr std::uintptr_t kUnshared = 4;
  // Other containers use the bits of boxes for this:
  /// A large payload that its arena has lent out.
  static constexpr std::uintptr_t kOnLoan = kShared;
  /// Unknown fields whose node is a `PendingAssignment`.
  static constexpr std::uintptr_t kPending = kShared | kUnshared;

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

  // A box has neither of these.
  [[nodiscard]] std::size_t size() const noexcept {
    return XLAWIRE_LIKELY(data() != nullptr) ? size_of(data()) : 0;
  }
  [[nodiscard]] std::size_t capacity() const noexcept { return *this ? capacity_of(data()) : 0; }

  [[nodiscard]] PendingAssignment* pending() const noexcept {
    return (bits_ & kPending) == kPending ? reinterpret_cast<PendingAssignment*>(data()) : nullptr;
  }
  [[nodiscard]] bool is_on_loan() const noexcept {
    return kHasHeap && (bits_ & kFlags) == kOnLoan && has_node() && is_on_heap(data());
  }

  /// True of a box that has its own copy of a shared struct, and keeps the old one readable.
  [[nodiscard]] bool keeps_other_arena() const noexcept {
    return has(kOwner) && !is_on_heap(data()) && arena_of(data())->kept_alive != nullptr;
  }

  /// Moves out: returns an owner, and leaves this empty.
  Handle take() noexcept {
    if (kHasHeap && has_node() && !has(kOwner)) become_owner();
    return std::exchange(*this, Handle());
  }

  /// Returns an owner of the node's bare memory. Dropping this handle then still destroys what is
  /// in the node, but frees nothing.
  Handle take_memory() noexcept {
    const Handle owner = Handle(*this).take();
    bits_ &= ~kOwner;
    return Handle(owner.data(), owner.bits_ & kOwner);
  }

  /// Gives up what an owner or a loan holds. The node's contents must have been destroyed.
  constexpr void release() const noexcept {
    if (kHasHeap && has(kOwner | kOnLoan)) release_node(*this);
  }

  /// Makes this `other`, which must not be a borrowed part of the old node.
  void replace(Handle other) noexcept { std::exchange(*this, other).release(); }

 private:
  static constexpr std::uintptr_t kFlags = kOwner | kShared | kUnshared;

  /// Takes a count on the node's arena, or ends its loan. A node in a `Buffer` needs no owner.
  XLAWIRE_NOINLINE void become_owner() noexcept {
    if (origin_of(data()) == Origin::kArena) {
      retain_arena(arena_of(data()));
      set(kOwner);
    } else if (is_on_loan()) {
      own_block_of(data())->loans->block = nullptr;
      *this = Handle(data(), kOwner);
    }
  }

  XLAWIRE_NOINLINE static void release_node(Handle handle) noexcept {
    if (XLAWIRE_UNLIKELY(handle.has(kOnLoan))) {
      if (handle.is_on_loan()) handle.become_owner();
      if (!handle.has(kOwner)) return;  // A shared box has the same bit.
      if (PendingAssignment* pending = handle.pending()) pending->destroy(*pending);
    }
    Byte* const node = handle.data();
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

/// The handle of a node from `Arena::allocate_payload`, which may be null.
XLAWIRE_INLINE Handle borrow(Byte* data) noexcept {
  return Handle(data, data != nullptr && is_on_heap(data) ? Handle::kOnLoan : 0);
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
