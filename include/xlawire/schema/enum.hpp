// The named values of an enum.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

#include "xlawire/schema/field_list.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// An enum with an `XLAWIRE_ENUM` list.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires { xlawire_values(Type<E>()); };

template <class E>
struct NamedValue {
  E value;
  const char* name;
};

/// Each value with its name in the schema. An alias follows the value's first name.
template <NamedEnum E>
inline constexpr auto kNamedValues = xlawire_values(Type<E>());

template <NamedEnum E>
constexpr bool is_known(E value) noexcept {
  return std::ranges::find(kNamedValues<E>, value, &NamedValue<E>::value) != kNamedValues<E>.end();
}

template <NamedEnum E>
constexpr E known_or_default(E value) noexcept {
  return is_known(value) ? value : E{};
}

/// As in the schema, such as `RNG_UNIFORM`; empty for a value with no name.
template <NamedEnum E>
constexpr std::string_view enum_name(E value) noexcept {
  const auto found = std::ranges::find(kNamedValues<E>, value, &NamedValue<E>::value);
  return found == kNamedValues<E>.end() ? std::string_view() : found->name;
}

template <NamedEnum E>
constexpr std::optional<E> enum_from_name(std::string_view name) noexcept {
  const auto found = std::ranges::find(kNamedValues<E>, name, &NamedValue<E>::name);
  return found == kNamedValues<E>.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace xlawire::inline XLAWIRE_ABI
