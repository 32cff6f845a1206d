// `optional` numbers, enums and strings.
#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/conversions.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Like `std::optional`, but with a layout that the codec can rely on, and like a `Box` in that an
/// absent value reads as the default and `mut()` gives write access.
template <class T>
class Optional {
 public:
  using value_type = T;

  constexpr Optional() = default;
  constexpr Optional(std::nullopt_t /*absent*/) noexcept {}
  constexpr Optional(T value) noexcept : value_(std::move(value)), present_(true) {}
  template <class Text>
    requires(std::is_class_v<T> && !std::same_as<Text, T> && !std::same_as<Text, Optional> &&
             std::convertible_to<const Text&, T>)
  Optional(const Text& text) : value_(text), present_(true) {}
  template <ConvertsWithoutNarrowing<T> U>
  constexpr Optional(const std::optional<U>& value)
      : Optional(value ? Optional(*value) : Optional()) {}

  [[nodiscard]] constexpr bool has_value() const noexcept { return present_; }
  constexpr explicit operator bool() const noexcept { return present_; }
  constexpr const T& operator*() const noexcept XLAWIRE_LIFETIMEBOUND { return value_; }
  constexpr const T* operator->() const noexcept XLAWIRE_LIFETIMEBOUND { return &value_; }

  /// Throws `std::bad_optional_access` unless `has_value()`.
  [[nodiscard]] const T& value() const XLAWIRE_LIFETIMEBOUND {
    if (!present_) detail::throw_or_trap<std::bad_optional_access>();
    return value_;
  }
  [[nodiscard]] constexpr T value_or(T other) const { return present_ ? value_ : other; }

  constexpr void reset() noexcept { *this = Optional(); }
  constexpr T& mut() noexcept XLAWIRE_LIFETIMEBOUND {
    if (!present_) present_ = true;  // Threads may call this at once on a present value.
    return value_;
  }

  friend bool operator==(const Optional&, const Optional&) = default;

 private:
  T value_{};
  bool present_ = false;  // The codec expects it right after the value.
};

namespace detail {

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<Optional<T>> = true;

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
