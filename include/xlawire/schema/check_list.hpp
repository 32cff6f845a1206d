// Turns the first mistake in a field list into a compiler error, by checking the lines against each
// other and against the struct. No function that can fail has the whole list among its template
// arguments, since the compiler would print it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "xlawire/schema/check_field.hpp"
#include "xlawire/schema/field_list.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

enum class ListMistake : std::uint8_t {
  kNone,
  kInLine,
  kNumberTwice,
  kOutOfOrder,
  kMemberTwice,
  kMissingCase,
  kMissingMember,
  kDefault,
};

struct Finding {
  ListMistake mistake = ListMistake::kNone;
  std::size_t line = 0;  ///< One past the last stands for `unknown_fields`.
};

struct Line {
  bool is_right;
  std::uint32_t number;
  std::uint8_t case_index;
  std::size_t case_count;
};

/// `listed` has a flag for each byte of the struct.
constexpr Finding compare_lines(const Line* lines, const std::size_t* offsets, std::size_t count,
                                bool* listed) {
  using enum ListMistake;
  for (std::size_t i = 0; i != count; ++i) {
    if (!lines[i].is_right) return {kInLine, i};
  }
  for (std::size_t i = 0; i != count; ++i) {
    if (i != 0 && lines[i].number == lines[i - 1].number) return {kNumberTwice, i};
    if (i != 0 && lines[i].number < lines[i - 1].number) return {kOutOfOrder, i};
    if (listed[offsets[i]] && lines[i].case_index == 0) return {kMemberTwice, i};
    listed[offsets[i]] = true;
    std::size_t cases = 0;
    for (std::size_t j = 0; j != count && lines[i].case_index != 0; ++j) {
      if (offsets[j] != offsets[i]) continue;
      if (j > i && lines[j].case_index == lines[i].case_index) return {kMemberTwice, j};
      ++cases;
    }
    if (cases < lines[i].case_count) return {kMissingCase, i};
  }
  return {};
}

/// Initialises the next member of any struct, and works out where that member lies. It converts as
/// an rvalue, and so wins against the members' own constructor templates.
struct AnyMember {
  template <class T>
  constexpr operator T() && {
    *offset = (*end + alignof(T) - 1) / alignof(T) * alignof(T);
    *end = *offset + (std::is_empty_v<T> ? 0 : sizeof(T));
    return T{};
  }

  std::size_t* offset;
  std::size_t* end;
};

template <class M, std::size_t... Indices>
consteval bool has_members(std::index_sequence<Indices...> /*count*/) {
  return requires { M{(void(Indices), AnyMember())...}; };
}

/// The line of the first listed member after one that is not listed, among the given members.
template <class M, std::size_t... Indices>
consteval std::size_t line_after_gap(const auto& listed,
                                     std::index_sequence<Indices...> /*count*/) {
  std::array<std::size_t, sizeof...(Indices)> offsets{};
  std::size_t end = 0;
  [[maybe_unused]] const M message{AnyMember{&offsets[Indices], &end}...};
  bool is_after_gap = false;
  for (const std::size_t offset : offsets) {
    std::size_t line = 0;
    while (line != listed.size() && listed[line] != offset) ++line;
    if (line != listed.size() && is_after_gap) return line;
    is_after_gap = line == listed.size();
  }
  return listed.size();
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

template <class M>
constexpr bool make_default() {
  [[maybe_unused]] const M message{};
  return true;
}

/// A member that is not empty by default, such as a `String` with a text, is no constant.
template <class M>
concept HasConstantDefault = requires { typename std::bool_constant<make_default<M>()>; };

template <class M, class... Fields>
consteval Finding find_mistake(const FieldList<Fields...>& list) {
  constexpr std::size_t kCount = sizeof...(Fields);
  const std::array<Line, kCount> lines{Line{check_field<Fields, true>(), Fields::kNumber,
                                            Fields::kCaseIndex,
                                            kCaseCount<typename Fields::MemberType>}...};
  std::array<bool, sizeof(M)> listed{};
  const Finding finding = compare_lines(lines.data(), list.offsets.data(), kCount, listed.data());
  if (finding.mistake != ListMistake::kNone) return finding;

  if constexpr (HasConstantDefault<M>) {
    using OneTooMany =
        std::make_index_sequence<sum({2, HasSelfAssignment<M>, (Fields::kCaseIndex <= 1)...})>;
    if constexpr (has_members<M>(OneTooMany())) {
      return {ListMistake::kMissingMember, line_after_gap<M>(list.offsets, OneTooMany())};
    }
    [[maybe_unused]] const M message{};
    for (std::size_t i = 0; const bool unset : {is_unset(message.*Fields::kMember)..., true}) {
      if (!unset) return {ListMistake::kDefault, i};
      ++i;
    }
  }
  return {};
}

template <ListMistake Mistake, auto Member>
consteval void report() {
  using enum ListMistake;
  if constexpr (Mistake == kNumberTwice) {
    static_assert(kIsRight<Member>, "xlawire: a field number is used twice");
  } else if constexpr (Mistake == kOutOfOrder) {
    static_assert(kIsRight<Member>, "xlawire: list the fields in the order of their numbers");
  } else if constexpr (Mistake == kMemberTwice) {
    static_assert(kIsRight<Member>, "xlawire: a member or case is listed twice");
  } else if constexpr (Mistake == kMissingCase) {
    static_assert(kIsRight<Member>, "xlawire: a case of this oneof is missing from the list");
  } else if constexpr (Mistake == kMissingMember) {
    static_assert(kIsRight<Member>, "xlawire: the member before this one is missing from the list");
  } else {
    static_assert(kIsRight<Member>, "xlawire: protobuf's defaults are zero, so initialise with {}");
  }
}

/// Whether the list of `M` is right. If not, there has been an error.
template <class M>
consteval bool check_list() {
  constexpr std::size_t kUnknown = unknown_offset_of<M>();
  if constexpr (!Message<M>) {
    static_assert(kIsRightType<M>, "xlawire: the struct has no XLAWIRE_MESSAGE list");
  } else if constexpr (!std::is_aggregate_v<M>) {
    static_assert(kIsRightType<M>, "xlawire: a message is a plain struct");
  } else if constexpr (sizeof(M) >= (kSmallCode ? 1 << 14 : 1 << 16)) {
    static_assert(kIsRightType<M>, "xlawire: the struct is too large");
  } else if constexpr (kUnknown == kNoUnknownFields || kUnknown + kNodeAlignment < sizeof(M)) {
    static_assert(kIsRightType<M>,
                  "xlawire: the last member must be UnknownFields unknown_fields{}");
  } else if constexpr (requires { xlawire_fields(Type<M>()); }) {
    // A list that is not well formed has already had its error from the compiler.
    using Lines = typename decltype(xlawire_fields(Type<M>()))::Types;
    constexpr Finding kFound = find_mistake<M>(xlawire_fields(Type<M>()));
    if constexpr (kFound.mistake == ListMistake::kInLine) {
      check_field<TypeAt<Lines, kFound.line>, false>();
    } else if constexpr (kFound.mistake != ListMistake::kNone && kFound.line == Lines::kSize) {
      report<kFound.mistake, &M::unknown_fields>();
    } else if constexpr (kFound.mistake != ListMistake::kNone) {
      report<kFound.mistake, TypeAt<Lines, kFound.line>::kMember>();
    } else if constexpr (!HasConstantDefault<M>) {
      static_assert(kIsRightType<M>,
                    "xlawire: protobuf's defaults are zero and empty, so initialise each member "
                    "with {}, and leave none out of the list");
    } else if constexpr (!std::is_standard_layout_v<M>) {
      static_assert(kIsRightType<M>, "xlawire: a message is a plain struct");
    } else {
      return true;
    }
  }
  return false;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
