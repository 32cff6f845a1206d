// The one way from a message type to its field list, which is checked when it is first used.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "xlawire/schema/check_list.hpp"
#include "xlawire/schema/field_list.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A mistaken list counts as empty, so that its error is the only one.
template <class M>
consteval auto checked_list() {
  if constexpr (check_list<M>()) {
    return xlawire_fields(Type<M>());
  } else {
    return FieldList<>("", 0);
  }
}

/// The struct and the list of a message type.
template <class M>
struct Described {
  using Struct = M;
  static constexpr auto kList = checked_list<M>();
};

template <class Key, class Value, FieldOption Options>
struct Described<MapEntry<Key, Value, Options>> {
  using Struct = std::pair<const Key, Value>;
  static constexpr FieldList kList{
      "entry", kNoUnknownFields,
      Field<&Struct::first, 1, key_options(Options), Key, 0, true>{"key", offsetof(Struct, first)},
      Field<&Struct::second, 2, value_options(Options), Value, 0, true>{"value",
                                                                        offsetof(Struct, second)}};
};

template <class M>
using FieldsOf = typename decltype(Described<M>::kList)::Types;

template <class M, std::size_t Index>
using FieldAt = TypeAt<FieldsOf<M>, Index>;

/// The positions of the `Count` flags that are true.
template <std::size_t Count>
consteval std::array<std::size_t, Count> indices_of(std::initializer_list<bool> flags) {
  std::array<std::size_t, Count> indices{};
  for (std::size_t i = 0, found = 0; found != Count; ++i) {
    if (flags.begin()[i]) indices[found++] = i;
  }
  return indices;
}

template <class... Fields>
consteval auto child_fields(TypeList<Fields...> /*fields*/) {
  return indices_of<sum({(Fields::kType == FieldType::kMessage)...})>(
      {(Fields::kType == FieldType::kMessage)...});
}

/// The indices of the fields that hold messages or a map's entries.
template <class M>
inline constexpr auto kChildFields = child_fields(FieldsOf<M>());

}  // namespace xlawire::inline XLAWIRE_ABI::detail
