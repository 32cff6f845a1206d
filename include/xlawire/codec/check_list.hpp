// Turns a mistake in a field list into a compiler error. `Field` checks each line; this checks the
// lines against each other and against the struct.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "xlawire/codec/field_list.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

struct AnyMember {
  template <class T>
  operator T() const;
};

template <class M, std::size_t... Indices>
consteval bool takes_initialisers(std::index_sequence<Indices...> /*count*/) {
  return requires { M{(void(Indices), AnyMember())...}; };
}

template <class T>
constexpr bool is_unset(const T& member) {
  if constexpr (std::is_scalar_v<T>) {
    return member == T{};
  } else if constexpr (requires { member.has_value(); }) {
    return !member.has_value();
  } else {
    return true;  // The other containers have no constant but the empty one.
  }
}

// The compiler names the template arguments of these, and so the field at fault.
template <auto Member, std::uint32_t Number, std::uint32_t NumberBefore>
consteval void report_order() {
  static_assert(Number != NumberBefore, "xlawire: a field number is used twice");
  static_assert(Number >= NumberBefore, "xlawire: list the fields in the order of their numbers");
}
template <auto Member>
consteval void report_twice() {
  static_assert(Member == nullptr, "xlawire: a member is listed twice");
}

template <class M, class... Fields>
consteval void check_list(TypeList<Fields...> /*fields*/) {
  static_assert(std::is_aggregate_v<M> && std::is_standard_layout_v<M>,
                "xlawire: a message is a plain struct");
  constexpr std::size_t kCount = sizeof...(Fields);

  static_assert(sizeof(M) < (kSmallCode ? 1 << 14 : 1 << 16), "xlawire: the struct is too large");
  static_assert(Described<M>::kList.unknown_offset + kNodeAlignment >= sizeof(M),
                "xlawire: unknown_fields must be the last member");

  constexpr std::array<std::uint32_t, kCount + 1> kNumbers{0, Fields::kNumber...};
  constexpr auto kUnordered = static_cast<std::size_t>(
      std::ranges::adjacent_find(kNumbers, std::ranges::greater_equal()) - kNumbers.begin());
  if constexpr (kUnordered < kCount) {
    report_order<FieldAt<M, kUnordered>::kMember, kNumbers[kUnordered + 1], kNumbers[kUnordered]>();
  }

  constexpr std::size_t kRepeat = [] {
    constexpr std::array<std::uint8_t, sizeof...(Fields)> kCases{Fields::kCaseIndex...};
    std::array<std::uint64_t, sizeof(M)> seen{};
    for (std::size_t i = 0; i != kCases.size(); ++i) {
      const std::uint64_t bit = std::uint64_t{1} << (kCases[i] % 64);
      std::uint64_t& cases = seen[Described<M>::kList.offsets[i] + kCases[i] / 64];
      if ((std::exchange(cases, cases | bit) & bit) != 0) return i;
    }
    return kCases.size();
  }();
  if constexpr (kRepeat < kCount) {
    report_twice<FieldAt<M, kRepeat>::kMember>();
  } else {
    constexpr std::size_t kMembers = sum({1, (Fields::kCaseIndex <= 1)...});
    static_assert(!takes_initialisers<M>(std::make_index_sequence<kMembers + 1>()),
                  "xlawire: a member is missing from the field list");
    static_assert(sum({Fields::kCasesOpened...}) == sum({(Fields::kCaseIndex != 0)...}),
                  "xlawire: a oneof's case is missing from the field list");
  }
  static_assert(
      [] {
        [[maybe_unused]] const M message{};
        return sum({!is_unset(message.*Fields::kMember)...}) == 0;
      }(),
      "xlawire: protobuf's defaults are zero and empty, so initialise each member with {}");
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
