// Which messages can lie inside which, worked out by the compiler.
#pragma once

#include <cstddef>
#include <type_traits>

#include "xlawire/schema/described.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class... Types>
struct TypeSet : Type<Types>... {};

/// Adds the messages below `M`, from its `Child`th message field on, to those found so far.
template <class M, std::size_t Child = 0, class... Found>
consteval auto add_descendants(TypeSet<Found...> found) {
  if constexpr (Child == kChildFields<M>.size()) {
    return found;
  } else {
    using Next = typename FieldAt<M, kChildFields<M>[Child]>::Value;
    if constexpr (std::is_base_of_v<Type<Next>, TypeSet<Found...>>) {
      return add_descendants<M, Child + 1>(found);
    } else {
      return add_descendants<M, Child + 1>(add_descendants<Next>(TypeSet<Found..., Next>()));
    }
  }
}

/// Whether a `Whole` can have a `Part` at some depth.
template <class Whole, class Part>
concept CanHold = std::is_base_of_v<Type<Part>, decltype(add_descendants<Whole>(TypeSet<>()))>;

/// Without a heap an assignment frees nothing, so it needs no help.
template <class M>
consteval void check_recursion() {
  if constexpr (kHasHeap && Message<M>) {
    if constexpr (!HasSelfAssignment<M>) {
      static_assert(!CanHold<M, M> || kIsRightType<M>,
                    "xlawire: a struct T that can hold a T must start with the member "
                    "[[no_unique_address]] xlawire::SelfAssignment<T> self_assignment{};");
    }
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
