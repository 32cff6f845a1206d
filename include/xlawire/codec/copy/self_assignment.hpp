// Makes `shape = shape.tuple_shapes[0]` right.
//
// The compiler assigns a struct member by member, which would destroy such a source halfway. An
// `operator=` of our own would cost an aggregate its move constructor. But the first member is
// assigned first, and can prepare; and `unknown_fields` is assigned last, and can clean up. Between
// the two, the target's `unknown_fields` holds what must stay alive.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "xlawire/schema/described.hpp"
#include "xlawire/schema/recursion.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// Looks for one struct below another. Each function returns the handle of the node that the struct
/// lies in, or null.
template <class M>
struct PartFinder {
  const M* part;
  /// A box that `mut()` has copied keeps its old struct readable, out of this search's sight. If
  /// this is set, such a box counts as a find.
  bool suspects_old_structs = false;

  template <class Whole>
  const Handle* below(const Whole& whole) const noexcept {
    return [&]<std::size_t... Child>(std::index_sequence<Child...> /*all*/) {
      const Handle* found = nullptr;
      (void)(... || (found = in_field<FieldAt<Whole, kChildFields<Whole>[Child]>>(whole)));
      return found;
    }(std::make_index_sequence<kChildFields<Whole>.size()>());
  }

 private:
  template <class F>
  const Handle* in_field([[maybe_unused]] const auto& whole) const noexcept {
    using Value = typename F::Value;
    if constexpr (std::same_as<Value, M> || CanHold<Value, M>) {
      const auto& member = whole.*F::kMember;
      if constexpr (F::kCaseIndex != 0) {
        if (member.index() != F::kCaseIndex) return nullptr;
      }
      const Handle& handle = handle_at(&member);
      if (!handle.has_node()) return nullptr;
      if (suspects_old_structs && handle.keeps_other_arena()) return &handle;
      if constexpr (F::kLabel == Label::kMap) {
        for (const Handle& slot : node_as<Handle>(handle, handle.size())) {
          const auto& entry = node_as<typename Described<Value>::Struct>(slot, 1)[0];
          if (const Handle* found = in_node(slot, entry.second)) return found;
        }
      } else {
        for (const Value& child : node_as<Value>(handle, is_array(F::kLabel) ? handle.size() : 1)) {
          if (const Handle* found = in_node(handle, child)) return found;
        }
      }
    }
    return nullptr;
  }

  template <class T>
  const Handle* in_node(const Handle& node, const T& message) const noexcept {
    if constexpr (std::same_as<T, M>) {
      if (&message == part) return &node;
    }
    return below(message);
  }

  template <class T>
  static std::span<const T> node_as(Handle handle, std::size_t count) noexcept {
    return {reinterpret_cast<const T*>(handle.data()), count};
  }
};

/// If `source` lies in `target`, destroys all else in `target` now. The members then move from
/// memory that `unknown_fields` frees when its own turn comes.
template <class M>
void prepare_move(M& target, M& source) noexcept {
  const Handle* holder = PartFinder<M>{&source}.below(target);
  if (holder == nullptr) return;
  M* const source_place = &source;
  Handle& keeper = handle_at(&target.unknown_fields);
  M value(std::move(source));
  const Handle memory = const_cast<Handle*>(holder)->take_memory();
  {
    const M old(std::move(target));
  }
  ::new (source_place) M(std::move(value));
  keeper = memory;
}

/// A copy between a struct and its own part, in either direction. The members are still assigned
/// one by one, and whatever that gives is replaced at the end with a copy made at the start.
template <class M>
struct PendingCopy {
  PendingAssignment header;
  M* target;
  M value;
  M old;  ///< The source may lie in here.

  static PendingCopy& of(PendingAssignment& pending) noexcept {
    return reinterpret_cast<PendingCopy&>(pending);
  }
  static void destroy(PendingAssignment& pending) noexcept { of(pending).~PendingCopy(); }
  static void finish(PendingAssignment& pending) noexcept {
    M* const target = of(pending).target;
    const M discarded(std::move(*target));  // Takes this record along.
    ::new (target) M(std::move(of(pending).value));
  }
};

template <class M>
void prepare_copy(M& target, const M& source) {
  if (PartFinder<M>{.part = &source, .suspects_old_structs = true}.below(target) == nullptr &&
      PartFinder<M>{&target}.below(source) == nullptr) {
    return;
  }
  using Copy = PendingCopy<M>;
  M value(source);
  Byte* node = allocate_heap_node(0, 0, align_node(sizeof(Copy)));
  or_throw(node != nullptr);
  Handle& keeper = handle_at(&target.unknown_fields);
  ::new (node)
      Copy{{'\0', &target.unknown_fields, &source.unknown_fields, Copy::finish, Copy::destroy},
           &target,
           std::move(value),
           std::move(target)};
  keeper = own(node, Handle::kPending);
}

}  // namespace detail

/// The first member of a struct `M` that can hold an `M`. With it the struct can be assigned from
/// its own parts, and copied into them. It takes no room, and is no field.
///
///   [[no_unique_address]] xlawire::SelfAssignment<Tree> self_assignment{};
template <class M>
struct SelfAssignment {
  constexpr SelfAssignment() = default;
  constexpr SelfAssignment(const SelfAssignment&) = default;
  constexpr SelfAssignment(SelfAssignment&&) noexcept = default;
  constexpr ~SelfAssignment() = default;

  SelfAssignment& operator=([[maybe_unused]] const SelfAssignment& other) {
    if constexpr (kHasHeap) detail::prepare_copy(message(), other.message());
    return *this;
  }
  SelfAssignment& operator=([[maybe_unused]] SelfAssignment&& other) noexcept {
    if constexpr (kHasHeap) detail::prepare_move(message(), other.message());
    return *this;
  }

 private:
  [[nodiscard]] M& message() const noexcept {
    static_assert(detail::HasSelfAssignment<M>, "xlawire: SelfAssignment must be the first member");
    return *reinterpret_cast<M*>(const_cast<SelfAssignment*>(this));
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI
