// Turns a mistake in one line of a field list into a compiler error.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "xlawire/schema/field_list.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Fails an assertion in such a way that the compiler names the member or type at fault.
template <auto Member, bool Quiet = false>
inline constexpr bool kIsRight = Quiet;
template <class T, bool Quiet = false>
inline constexpr bool kIsRightType = Quiet;

template <class T>
inline constexpr std::size_t kCaseCount = 0;
template <class... Cases>
inline constexpr std::size_t kCaseCount<Oneof<Cases...>> = sizeof...(Cases);

template <class T>
inline constexpr bool kIsNoCase = false;
template <CaseName Name>
inline constexpr bool kIsNoCase<NoCaseNamed<Name>> = true;

/// Looks inside a map's entry. Other fields pass for maps with a key that takes no options.
template <class T>
struct KeyAndValue {
  using Key = bool;
  using Value = T;
};
template <class K, class T, FieldOption Options>
struct KeyAndValue<MapEntry<K, T, Options>> {
  using Key = K;
  using Value = T;
};

template <class T, FieldOption Options>
concept SuitsZigzag = !has(Options, FieldOption::kZigzag) ||
                      (WireInteger<T> && std::is_signed_v<T> && !has(Options, FieldOption::kFixed));

template <class T, FieldOption Options>
concept SuitsFixed = !has(Options, FieldOption::kFixed) || WireInteger<T>;

/// Whether the line is right. Unless `Quiet`, its first mistake is an error.
template <class F, bool Quiet, auto Member = F::kMember>
constexpr bool check_field() {
  using Stored = typename F::Stored;
  using Key = typename KeyAndValue<typename F::Value>::Key;
  using Value = typename KeyAndValue<typename F::Value>::Value;
  constexpr FieldOption kOptions = F::kOptions;

  if constexpr (F::kNumber < 1 || F::kNumber > kMaxFieldNumber) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: a field number must be from 1 to 536870911");
  } else if constexpr (kIsNoCase<Stored>) {
    static_assert(kIsRightType<Stored, Quiet>, "xlawire: the member has no case of this name");
  } else if constexpr (kCaseCount<Stored> != 0) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: list a Oneof's cases with XLAWIRE_CASE");
  } else if constexpr (!WireScalar<Value> && !Message<Value>) {
    static_assert(kIsRight<Member, Quiet>,
                  "xlawire: the member's type is no protobuf type (std containers are not; use "
                  "String, Bytes, Repeated and Map), or its XLAWIRE_MESSAGE list is missing");
  } else if constexpr (!WireInteger<Key> && !std::same_as<Key, bool> &&
                       !std::same_as<Key, String>) {
    static_assert(kIsRight<Member, Quiet>,
                  "xlawire: a map's key must be an integer, bool or String");
  } else if constexpr (Message<Value> && !is_array(F::kLabel) ? !std::same_as<Stored, Box<Value>>
                                                              : kIsBox<Stored>) {
    static_assert(kIsRight<Member, Quiet>,
                  "xlawire: a single message goes in a Box, and nothing else does");
  } else if constexpr (F::kCaseIndex != 0 && Unwrap<Stored, kOptions>::kLabel != Label::kPlain) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: a case cannot be optional, repeated or a map");
  } else if constexpr (F::kLabel != Label::kMap && key_options(kOptions) != FieldOption{}) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: kZigzagKey and kFixedKey need a Map");
  } else if constexpr (!SuitsZigzag<Value, kOptions> || !SuitsZigzag<Key, key_options(kOptions)>) {
    static_assert(kIsRight<Member, Quiet>,
                  "xlawire: kZigzag needs a signed integer, and excludes kFixed");
  } else if constexpr (!SuitsFixed<Value, kOptions> || !SuitsFixed<Key, key_options(kOptions)>) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: kFixed needs an integer");
  } else if constexpr (has(kOptions, FieldOption::kUnpacked) &&
                       !(is_array(F::kLabel) && is_number(F::kType))) {
    static_assert(kIsRight<Member, Quiet>, "xlawire: kUnpacked needs repeated numbers");
  } else {
    return true;
  }
  return false;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
