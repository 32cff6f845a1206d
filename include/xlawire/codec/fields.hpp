// All that it takes to describe a message. A list stands after its struct, in the same namespace:
//
//   struct Point {
//     std::int32_t x{};
//     xlawire::Repeated<xlawire::String> labels{};
//     xlawire::UnknownFields unknown_fields{};
//   };
//   XLAWIRE_MESSAGE(Point, XLAWIRE_FIELD(1, x, kZigzag), XLAWIRE_FIELD(2, labels));
//
// These are macros because C++20 cannot spell a member's name or take its offset otherwise. Each
// list is a template, so the compiler works only on those that a program uses.
#pragma once

#include <array>
#include <cstddef>
#include <iosfwd>

#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/codec/copy/self_assignment.hpp"
#include "xlawire/schema/described.hpp"
#include "xlawire/schema/enum.hpp"
#include "xlawire/schema/field_list.hpp"

/// Lists the fields of `Struct` in the order of their numbers, and gives it `==` and `<<`.
#define XLAWIRE_MESSAGE(Struct, ...)                                                      \
  [[maybe_unused]] constexpr void xlawire_is_message(::xlawire::Type<Struct> /*type*/) {} \
  template <class = void>                                                                 \
  auto xlawire_namespace(::xlawire::Type<Struct>) {                                       \
    struct Local {};                                                                      \
    return Local();                                                                       \
  }                                                                                       \
  template <class M = Struct>                                                             \
  consteval auto xlawire_fields(::xlawire::Type<Struct>) {                                \
    using enum ::xlawire::FieldOption;                                                    \
    return ::xlawire::detail::FieldList(                                                  \
        #Struct, ::xlawire::detail::unknown_offset_of<M>() __VA_OPT__(, ) __VA_ARGS__);   \
  }                                                                                       \
  using ::xlawire::detail::streaming::operator<<;                                         \
  using ::xlawire::detail::equality::operator==

/// Gives the lists of this namespace a package, as `package geo.v1;` does in a schema. It stands
/// once in the namespace, before them. It is found by argument-dependent lookup on a class that is
/// local to `xlawire_namespace`, so neither inner namespaces nor `using namespace` inherit it.
#define XLAWIRE_PACKAGE(name)                    \
  template <class Local>                         \
  consteval const char* xlawire_package(Local) { \
    return name;                                 \
  }                                              \
  static_assert(sizeof(name) > 1, "xlawire: a package needs a name")

/// A member, with any `FieldOption`s as a third argument.
#define XLAWIRE_FIELD(number, member, ...)                                  \
  ::xlawire::detail::Field<&M::member, number __VA_OPT__(, ) __VA_ARGS__> { \
    #member, offsetof(M, member)                                            \
  }

/// One case of the `Oneof` member `oneof`, with any `FieldOption`s as a fourth argument.
#define XLAWIRE_CASE(number, oneof, name, ...)                                        \
  ::xlawire::detail::CaseField<&M::oneof, number, #name __VA_OPT__(, ) __VA_ARGS__> { \
    #name, offsetof(M, oneof)                                                         \
  }

/// Names the values of `Enum`: `XLAWIRE_ENUM(Mode, {kSlow, "SLOW"}, {kFast, "FAST"})`.
#define XLAWIRE_ENUM(Enum, ...)                                    \
  template <class = void>                                          \
  consteval const char* xlawire_name(::xlawire::Type<Enum>) {      \
    return #Enum;                                                  \
  }                                                                \
  template <class E = Enum>                                        \
  consteval auto xlawire_values(::xlawire::Type<Enum>) {           \
    using enum Enum;                                               \
    return std::to_array<::xlawire::NamedValue<E>>({__VA_ARGS__}); \
  }                                                                \
  using ::xlawire::detail::streaming::operator<<;                  \
  static_assert(sizeof(Enum) == 4, "xlawire: declare the enum as enum class ... : std::int32_t")

namespace xlawire::inline XLAWIRE_ABI::detail::equality {

/// Member by member, unknown fields included. Floats compare as numbers.
template <Message M>
bool operator==(const M& a, const M& b) {
  return [&]<class... Fields>(TypeList<Fields...> /*fields*/) {
    bool equal = a.unknown_fields == b.unknown_fields;
    // A oneof is compared once, at its first case.
    (void)std::array<bool, sizeof...(Fields)>{
        (equal = equal && (Fields::kCaseIndex > 1 || a.*Fields::kMember == b.*Fields::kMember))...};
    return equal;
  }(FieldsOf<M>());
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::equality

namespace xlawire::inline XLAWIRE_ABI::detail {

/// <xlawire/text/text.hpp> defines it for messages and enums, and only then do they have `<<`.
template <class T>
struct Streamer;

namespace streaming {

template <class T>
auto operator<<(std::ostream& out, const T& value) -> decltype(Streamer<T>::write(out, value)) {
  return Streamer<T>::write(out, value);
}

}  // namespace streaming
}  // namespace xlawire::inline XLAWIRE_ABI::detail
