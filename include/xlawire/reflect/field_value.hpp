// One value of any field, and the conversions that lose nothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "xlawire/reflect/error.hpp"
#include "xlawire/reflect/message_ref.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Borrows text and messages, as `std::string_view` does.
class FieldValue {
 public:
  /// A `string` and `bytes` are both text. An `EnumValue` has an empty name if it is not known.
  using Variant = std::variant<bool, std::int64_t, std::uint64_t, float, double, std::string_view,
                               EnumValue, MessageRef>;

  template <class T>
    requires(std::integral<T> && !std::same_as<T, char>) || std::same_as<T, float> ||
            std::same_as<T, double>
  FieldValue(T number) noexcept : value_(widened(number)) {}
  template <StringLike Text>
  FieldValue(const Text& text) noexcept : value_(std::string_view(text)) {}
  template <NamedEnum E>
  FieldValue(E value) noexcept
      : value_(EnumValue{static_cast<std::int32_t>(value), enum_name(value)}) {}
  FieldValue(EnumValue value) noexcept : value_(value) {}
  template <class M>
    requires std::convertible_to<const M&, MessageRef>
  FieldValue(const M& message) noexcept : value_(std::in_place_type<MessageRef>, message) {}

  [[nodiscard]] const Variant& variant() const noexcept XLAWIRE_LIFETIMEBOUND { return value_; }

  /// The value as an integer, an enum or one of the types of `Variant`. Integers convert among
  /// themselves and to and from enums, and `float` to and from `double`, where the value stays.
  template <class T>
  [[nodiscard]] ReflectResult<T> as() const {
    if constexpr (NamedEnum<T>) {
      return as_enum(detail::kEnumValues<T>).transform([](std::int32_t n) { return T{n}; });
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      if (const auto* number = std::get_if<std::int64_t>(&value_)) return narrowed<T>(*number);
      if (const auto* number = std::get_if<std::uint64_t>(&value_)) return narrowed<T>(*number);
      if (const auto* named = std::get_if<EnumValue>(&value_)) return narrowed<T>(named->number);
      return wrong_kind("an integer");
    } else {
      if (const T* value = std::get_if<T>(&value_)) return *value;
      if constexpr (std::same_as<T, double>) {
        if (const auto* number = std::get_if<float>(&value_)) return static_cast<double>(*number);
      } else if constexpr (std::same_as<T, float>) {
        if (const auto* number = std::get_if<double>(&value_)) return exact_float(*number);
      }
      return wrong_kind(kind_of<T>());
    }
  }

  /// The number that it stands for in an enum with these `values`: text is a name, and any 32-bit
  /// integer will do.
  [[nodiscard]] ReflectResult<std::int32_t> as_enum(std::span<const EnumValue> values) const {
    const auto* text = std::get_if<std::string_view>(&value_);
    const auto* named = std::get_if<EnumValue>(&value_);
    if (text == nullptr && (named == nullptr || named->name.empty())) return as<std::int32_t>();
    const std::string_view name = text != nullptr ? *text : named->name;
    const auto found = std::ranges::find(values, name, &EnumValue::name);
    if (found != values.end() && (text != nullptr || found->number == named->number)) {
      return found->number;
    }
    return detail::reflect_error(
        ReflectErrorCode::kUnknownName,
        {"the enum has no value '", name, "'", detail::names_to_suggest(values, name)});
  }

 private:
  template <class T>
  static auto widened(T number) noexcept {
    if constexpr (std::same_as<T, bool> || std::floating_point<T>) {
      return number;
    } else {
      return static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(
          number);
    }
  }

  template <class T>
  static ReflectResult<T> narrowed(auto number) {
    if (std::in_range<T>(number)) return static_cast<T>(number);
    return detail::reflect_error(
        ReflectErrorCode::kOutOfRange,
        {std::to_string(number), " is not between ", std::to_string(std::numeric_limits<T>::min()),
         " and ", std::to_string(std::numeric_limits<T>::max())});
  }

  static ReflectResult<float> exact_float(double number) {
    if (!std::isfinite(number)) return static_cast<float>(number);
    if (std::abs(number) <= static_cast<double>(std::numeric_limits<float>::max())) {
      // Volatile, or an x87 CPU could keep all the digits in a register.
      const volatile auto rounded = static_cast<float>(number);
      if (static_cast<double>(rounded) == number) return static_cast<float>(number);
    }
    return detail::reflect_error(ReflectErrorCode::kOutOfRange,
                                 {"a float cannot hold this double exactly; round it first"});
  }

  template <class T>
  static constexpr std::string_view kind_of() noexcept {
    if (std::same_as<T, bool>) return "a bool";
    if (std::integral<T>) return "an integer";
    if (std::floating_point<T>) return "a floating-point number";
    if (std::same_as<T, std::string_view>) return "a string";
    return std::same_as<T, EnumValue> ? "an enum value" : "a message";
  }

  [[nodiscard]] ReflectError wrong_kind(std::string_view wanted) const {
    const auto held = std::visit([]<class T>(const T& /*value*/) { return kind_of<T>(); }, value_);
    return detail::reflect_error(ReflectErrorCode::kWrongKind,
                                 {"expected ", wanted, ", found ", held});
  }

  Variant value_;
};

}  // namespace xlawire::inline XLAWIRE_ABI
