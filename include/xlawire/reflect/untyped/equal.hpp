// `==` by a table. It visits only the fields that are set in one of the two messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlawire/reflect/untyped/scalars.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

inline bool equal_structs(const Table& table, const Byte* a, const Byte* b) noexcept;

inline bool equal_fields(const Table& table, const Entry& field, const Byte* a,
                         const Byte* b) noexcept {
  Values left = values_of(table, field, a);
  Values right = values_of(table, field, b);
  // Floats compare as numbers, so -0.0, which is set, equals 0.0, which is not.
  if (field.label() == Label::kPlain && is_number(field.type())) {
    const Values zero{kZeros<sizeof(std::uint64_t)>.data(), 1};
    if (left.count == 0) left = zero;
    if (right.count == 0) right = zero;
  }
  if (left.count != right.count) return false;
  const auto all_equal = [&](auto equal) {
    for (std::size_t i = 0; i != left.count; ++i) {
      if (!equal(left[i], right[i])) return false;
    }
    return true;
  };
  if (field.type() == FieldType::kMessage) {
    return all_equal([&](const Byte* x, const Byte* y) {
      return equal_structs(table.child(field), message_at(field, x), message_at(field, y));
    });
  }
  return with_scalar_type(field.type(), [&]<class T>(Type<T> /*type*/) {
    return all_equal(
        [](const Byte* x, const Byte* y) { return scalar_at<T>(x) == scalar_at<T>(y); });
  });
}

/// A null struct is the default message.
inline bool equal_structs(const Table& table, const Byte* a, const Byte* b) noexcept {
  const auto unknown_fields = [&](const Byte* message) {
    if (message == nullptr || !table.keeps_unknown_fields()) return std::string_view();
    return scalar_at<std::string_view>(message + table.unknown_offset);
  };
  const auto compare = [&](const Entry& field) { return equal_fields(table, field, a, b); };
  const auto compare_if_new = [&](const Entry& field) {
    return (a != nullptr && may_be_set(a, probe_of(field))) || compare(field);
  };
  return unknown_fields(a) == unknown_fields(b) &&
         (a == nullptr || for_each_set_field<true>(table, a, compare)) &&
         (b == nullptr || for_each_set_field<true>(table, b, compare_if_new));
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
