// A message's field list as types: what each member's C++ type and options mean on the wire.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "xlawire/storage/box.hpp"
#include "xlawire/storage/map.hpp"
#include "xlawire/storage/oneof.hpp"
#include "xlawire/storage/optional.hpp"
#include "xlawire/storage/repeated.hpp"
#include "xlawire/storage/string.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/scalar.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// What a member's type does not imply. Options combine with `|`.
enum class FieldOption : std::uint8_t {
  kZigzag = 1,     ///< `sint32`, `sint64`.
  kFixed = 2,      ///< `fixed32`, `fixed64`, `sfixed32`, `sfixed64`.
  kZigzagKey = 4,  ///< The same for a map's key.
  kFixedKey = 8,   ///< The same for a map's key.
  kUnpacked = 16,  ///< `[packed = false]`.
  kHot = 32,       ///< Most messages set it, so it gets inlined code. Changes only speed and size.
};

constexpr FieldOption operator|(FieldOption a, FieldOption b) noexcept {
  return FieldOption(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}

/// Selects a type's list in overload resolution.
template <class T>
struct Type {};

/// A struct with an `XLAWIRE_MESSAGE` list.
template <class M>
concept Message = std::is_class_v<M> && requires { xlawire_is_message(Type<M>()); };

template <class M>
struct SelfAssignment;

namespace detail {

/// Whether the struct's first member is its `SelfAssignment`.
template <class M>
concept HasSelfAssignment = requires(const SelfAssignment<M>& first) { M{first}; };

constexpr bool has(FieldOption options, FieldOption wanted) noexcept {
  return (static_cast<std::uint8_t>(options) & static_cast<std::uint8_t>(wanted)) != 0;
}

// A field's options for its key and for its values, each as `kZigzag` and `kFixed`.
constexpr FieldOption key_options(FieldOption options) noexcept {
  return FieldOption((static_cast<std::uint8_t>(options) >> 2) & 3);
}
constexpr FieldOption value_options(FieldOption options) noexcept {
  return FieldOption(static_cast<std::uint8_t>(options) & 3);
}

/// How a field is stored, and when it is written. The functions below rely on the order.
///
/// A new container gets a label and an `Unwrap` here, and a case in `role_of` and `values_of`, in
/// the `Decoder`, `Encoder`, `MemoryCounter` and `Cloner`, and in `member_type`, which merging and
/// reflection go by.
enum class Label : std::uint8_t {
  kPlain,     ///< Written unless it is zero, empty or an absent box.
  kAlways,    ///< In a map entry. A message stands in place, with no box.
  kOptional,  ///< Written if the byte after it is 1.
  kCase,      ///< Written if the byte after the oneof's payload is its index.
  kPacked,
  kRepeated,  ///< One tag for each element.
  kMap,
};

constexpr bool is_array(Label label) noexcept { return label >= Label::kPacked; }

/// A map's entry is a message of two fields.
template <class Key, class Value, FieldOption Options>
struct MapEntry;

/// Splits a member's type into a label and the type of one value.
template <class T, FieldOption>
struct Unwrap {
  using Value = T;
  static constexpr Label kLabel = Label::kPlain;
};
template <class T, FieldOption Options>
struct Unwrap<Box<T>, Options> : Unwrap<T, Options> {};
template <class T, FieldOption Options>
struct Unwrap<Optional<T>, Options> {
  using Value = T;
  static constexpr Label kLabel = Label::kOptional;
};
template <class T, FieldOption Options>
struct Unwrap<Repeated<T>, Options> {
  using Value = T;
  static constexpr Label kLabel = std::is_scalar_v<T> && !has(Options, FieldOption::kUnpacked)
                                      ? Label::kPacked
                                      : Label::kRepeated;
};
template <class Key, class T, FieldOption Options>
struct Unwrap<Map<Key, T>, Options> {
  using Value = MapEntry<Key, T, Options>;
  static constexpr Label kLabel = Label::kMap;
};

template <class T>
concept WireInteger = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class T>
concept WireScalar =
    WireInteger<T> || std::same_as<T, bool> || std::same_as<T, float> || std::same_as<T, double> ||
    (std::is_enum_v<T> && sizeof(T) == 4) || std::same_as<T, String> || std::same_as<T, Bytes>;

template <class T>
consteval FieldType type_of(FieldOption options) {
  using enum FieldType;
  if constexpr (WireInteger<T>) {
    const bool wide = sizeof(T) == 8;
    const bool fixed = has(options, FieldOption::kFixed);
    if (std::is_unsigned_v<T>)
      return fixed ? (wide ? kFixed64 : kFixed32) : (wide ? kUint64 : kUint32);
    if (has(options, FieldOption::kZigzag)) return wide ? kSint64 : kSint32;
    return fixed ? (wide ? kSfixed64 : kSfixed32) : (wide ? kInt64 : kInt32);
  }
  if (std::is_enum_v<T>) return kInt32;
  if (std::same_as<T, bool>) return kBool;
  if (std::same_as<T, float>) return kFloat;
  if (std::same_as<T, double>) return kDouble;
  if (std::same_as<T, String>) return kString;
  return std::same_as<T, Bytes> ? kBytes : kMessage;
}

template <class Pointer>
struct MemberOf;
template <class M, class T>
struct MemberOf<T M::*> {
  using Type = T;
};

/// One line of a field list. `Stored` is the member's type, or for a oneof that of case `Index`.
template <auto Member, std::uint32_t Number, FieldOption Options = FieldOption{},
          class StoredAs = std::remove_const_t<typename MemberOf<decltype(Member)>::Type>,
          std::uint8_t Index = 0, bool InMapEntry = false>
struct Field {
  using MemberType = typename MemberOf<decltype(Member)>::Type;
  using Stored = StoredAs;
  using Value = typename Unwrap<Stored, Options>::Value;

  static constexpr auto kMember = Member;
  static constexpr std::uint32_t kNumber = Number;
  static constexpr FieldOption kOptions = Options;
  static constexpr std::uint8_t kCaseIndex = Index;
  static constexpr Label kLabel = InMapEntry   ? Label::kAlways
                                  : Index != 0 ? Label::kCase
                                               : Unwrap<Stored, Options>::kLabel;
  static constexpr FieldType kType = type_of<Value>(Options);
  static constexpr bool kIsHot = !kSmallCode && (InMapEntry || has(Options, FieldOption::kHot));

  const char* name;
  std::size_t offset;
};

/// Takes the place of a case's type, so that a misspelt name gets to the checks.
template <CaseName Name>
struct NoCaseNamed {};

template <class O, CaseName Name>
struct CaseOf {
  using Stored = NoCaseNamed<Name>;
  static constexpr std::uint8_t kIndex = 0;
};
template <class O, CaseName Name>
  requires requires { typename O::template Stored<Name>; }
struct CaseOf<O, Name> {
  using Stored = typename O::template Stored<Name>;
  static constexpr std::uint8_t kIndex = O::template kIndex<Name>;
};

template <auto Member, std::uint32_t Number, CaseName Name, FieldOption Options = FieldOption{},
          class Found = CaseOf<typename MemberOf<decltype(Member)>::Type, Name>>
using CaseField = Field<Member, Number, Options, typename Found::Stored, Found::kIndex>;

template <class... Fields>
struct TypeList {
  static constexpr std::size_t kSize = sizeof...(Fields);
};

/// Stands in for a fold expression, which Clang limits to 256 terms.
constexpr std::size_t sum(std::initializer_list<std::size_t> terms) noexcept {
  std::size_t total = 0;
  for (const std::size_t term : terms) total += term;
  return total;
}

inline constexpr std::size_t kNoUnknownFields = 0xffff;

template <class M>
consteval std::size_t unknown_offset_of() {
  if constexpr (requires(M message) {
                  { message.unknown_fields } -> std::same_as<UnknownFields&>;
                }) {
    return offsetof(M, unknown_fields);
  } else {
    return kNoUnknownFields;
  }
}

template <class... Fields>
struct FieldList {
  using Types = TypeList<Fields...>;

  consteval FieldList(const char* message, std::size_t unknown, Fields... fields)
      : name(message), unknown_offset(unknown), names{fields.name...}, offsets{fields.offset...} {}

  const char* name;
  std::size_t unknown_offset;
  std::array<const char*, sizeof...(Fields)> names;
  std::array<std::size_t, sizeof...(Fields)> offsets;
};

template <std::size_t Index, class T>
struct Indexed {};
template <class Indices, class... Ts>
struct AllIndexed;
template <std::size_t... Indices, class... Ts>
struct AllIndexed<std::index_sequence<Indices...>, Ts...> : Indexed<Indices, Ts>... {};
template <std::size_t Index, class T>
T pick(const Indexed<Index, T>* /*all*/);
template <class... Ts>
AllIndexed<std::index_sequence_for<Ts...>, Ts...>* index_all(TypeList<Ts...> /*list*/);

template <class List, std::size_t Index>
using TypeAt = decltype(pick<Index>(decltype(index_all(List()))()));

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
