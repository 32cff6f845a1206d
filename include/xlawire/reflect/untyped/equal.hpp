// `==` by a table. It visits only the fields that are set in one of the two messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "xlawire/codec/memo.hpp"
#include "xlawire/schema/values.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

class Comparer {
 public:
  /// A null struct is the default message.
  XLAWIRE_NOINLINE bool structs(const Table& table, const Byte* a, const Byte* b) noexcept {
    if (a == nullptr || b == nullptr) return is_default(table, a != nullptr ? a : b);
    const auto compare = [&](const Entry& field)
                             XLAWIRE_INLINE_LAMBDA { return members(table, field, a, b); };
    return unknown_fields_of(table, a) == unknown_fields_of(table, b) &&
           for_each_set_field<true>(table, a, compare, b);
  }

 private:
  /// Floats compare as numbers, so a field may be set to -0.0.
  static bool is_default(const Table& table, const Byte* message) noexcept {
    const auto has_default = [&](const Entry& field) {
      const Values values = values_of(table, field, message);
      return values.count == 0 ||
             (field.label() == Label::kPlain && is_number(field.type()) &&
              scalars(field.type(), values.first, kZeros<sizeof(std::uint64_t)>.data(), 1));
    };
    return message == nullptr || (unknown_fields_of(table, message).empty() &&
                                  for_each_set_field<true>(table, message, has_default));
  }

  XLAWIRE_INLINE bool members(const Table& table, const Entry& field, const Byte* a,
                              const Byte* b) noexcept {
    if (field.is_present_in(a) != field.is_present_in(b)) return false;
    if (!field.is_present_in(a)) return true;
    if (is_array(field.label())) {
      return arrays(table, field, values_of(table, field, a), values_of(table, field, b));
    }
    a += field.offset;
    b += field.offset;
    if (field.type() != FieldType::kMessage) return scalars(field.type(), a, b, 1);
    if (field.holds_message_in_place()) return structs(table.child(field), a, b);
    // An absent message differs from an empty one, but the held case of a oneof is never absent.
    if (field.label() == Label::kPlain && !handle_at(a) != !handle_at(b)) return false;
    return boxes(table.child(field), handle_at(a), handle_at(b));
  }

  XLAWIRE_INLINE bool arrays(const Table& table, const Entry& field, Values a, Values b) noexcept {
    if (a.count != b.count) return false;
    if (field.type() != FieldType::kMessage)
      return scalars(field.type(), a.first, b.first, a.count);
    for (std::size_t i = 0; i != a.count; ++i) {
      if (!structs(table.child(field), message_at(field, a[i]), message_at(field, b[i]))) {
        return false;
      }
    }
    return true;
  }

  XLAWIRE_INLINE static bool scalars(FieldType type, const Byte* a, const Byte* b,
                                     std::size_t count) noexcept {
    return with_scalar_type(type, [&]<class T>(T /*zero*/) XLAWIRE_INLINE_LAMBDA {
      constexpr std::size_t kSize = std::is_class_v<T> ? sizeof(Handle) : sizeof(T);
      for (std::size_t offset = 0; offset != count * kSize; offset += kSize) {
        if (scalar_at<T>(a + offset) != scalar_at<T>(b + offset)) return false;
      }
      return true;
    });
  }

  /// A decode gives equal boxes one struct, so the same pair of structs comes again and again.
  bool boxes(const Table& table, Handle a, Handle b) noexcept {
    if (!a.has(Handle::kShared) || !a.has_node()) return structs(table, a.data(), b.data());
    const Handle key(a.data());
    const Byte* const* known = equal_to_.find(key);
    if (known != nullptr && *known == b.data()) return true;
    if (!structs(table, a.data(), b.data())) return false;
    if (known == nullptr) equal_to_.insert(key, b.data());
    return true;
  }

  Memo<const Byte*> equal_to_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
