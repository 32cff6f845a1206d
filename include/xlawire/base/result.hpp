// A value or an error, with the interface of C++23's `std::expected`.
#pragma once

#include <concepts>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/check.hpp"
#include "xlawire/base/error.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Thrown by `value()` on a result that holds an error; `what()` is the error's message.
class BadResultAccess : public std::runtime_error {
 public:
  template <class E>
  explicit BadResultAccess(const E& error) : std::runtime_error(error.message()) {}
};

template <class T, class E = Error>
class [[nodiscard]] Result {
  struct Nothing {};
  static constexpr bool kIsVoid = std::is_void_v<T>;
  using Value = std::conditional_t<kIsVoid, Nothing, T>;

 public:
  using value_type = T;
  using error_type = E;

  Result() : value_{} {}
  Result(const Value& value) : value_(value) {}
  Result(Value&& value) : value_(std::move(value)) {}
  Result(const E& error) : error_(error), has_value_(false) {}

  Result(const Result& other)
    requires std::copy_constructible<Value>
  {
    construct(other);
  }
  Result(Result&& other) noexcept { construct(std::move(other)); }
  Result& operator=(Result other) noexcept {
    destroy();
    construct(std::move(other));
    return *this;
  }
  // Saves a temporary, about which GCC 12 warns falsely in a file that decodes many types.
  template <std::same_as<E> Same>
  Result& operator=(Same error) noexcept {
    destroy();
    ::new (&error_) E(std::move(error));
    has_value_ = false;
    return *this;
  }
  ~Result() { destroy(); }

  Value& emplace(auto&&... arguments) {
    return *(*this = Value(std::forward<decltype(arguments)>(arguments)...));
  }
  void swap(Result& other) noexcept { std::swap(*this, other); }

  [[nodiscard]] bool has_value() const noexcept { return has_value_; }
  explicit operator bool() const noexcept { return has_value_; }

  /// These end the program, with the error's message, unless `has_value()`.
  Value* operator->() noexcept XLAWIRE_LIFETIMEBOUND { return &**this; }
  const Value* operator->() const noexcept XLAWIRE_LIFETIMEBOUND { return &**this; }
  Value& operator*() & noexcept XLAWIRE_LIFETIMEBOUND {
    return const_cast<Value&>(*std::as_const(*this));
  }
  Value&& operator*() && noexcept XLAWIRE_LIFETIMEBOUND { return std::move(**this); }
  const Value& operator*() const& noexcept XLAWIRE_LIFETIMEBOUND {
    if (detail::kChecks && XLAWIRE_UNLIKELY(!has_value_)) stop_for_error();
    return value_;
  }

  /// These throw `BadResultAccess` unless `has_value()`.
  Value& value() & XLAWIRE_LIFETIMEBOUND {
    return const_cast<Value&>(std::as_const(*this).value());
  }
  Value&& value() && XLAWIRE_LIFETIMEBOUND { return std::move(value()); }
  const Value& value() const& XLAWIRE_LIFETIMEBOUND {
    if (!has_value_) detail::throw_or_trap<BadResultAccess>(error_);
    return value_;
  }

  /// Ends the program if `has_value()`.
  [[nodiscard]] const E& error() const noexcept XLAWIRE_LIFETIMEBOUND {
    detail::expect(!has_value_, "error() of a Result that has succeeded");
    return error_;
  }

  [[nodiscard]] Value value_or(Value other) const& {
    return has_value_ ? value_ : Value(std::move(other));
  }
  [[nodiscard]] Value value_or(Value other) && { return std::move(has_value_ ? value_ : other); }
  [[nodiscard]] E error_or(const E& other) const { return has_value_ ? other : error_; }

  auto and_then(auto&& next) & { return chain(*this, next); }
  auto and_then(auto&& next) const& { return chain(*this, next); }
  auto and_then(auto&& next) && { return chain(std::move(*this), next); }
  auto transform(auto&& convert) & { return map(*this, convert); }
  auto transform(auto&& convert) const& { return map(*this, convert); }
  auto transform(auto&& convert) && { return map(std::move(*this), convert); }
  Result or_else(auto&& recover) const& { return has_value_ ? *this : recover(error_); }
  Result or_else(auto&& recover) && { return has_value_ ? std::move(*this) : recover(error_); }
  auto transform_error(auto&& convert) const& { return map_error(*this, convert); }
  auto transform_error(auto&& convert) && { return map_error(std::move(*this), convert); }

  friend bool operator==(const Result& result, const Value& value) {
    return result.has_value_ && result.value_ == value;
  }

 private:
  template <class Other>
  void construct(Other&& other) {
    has_value_ = other.has_value_;
    if (has_value_) {
      ::new (&value_) Value(std::forward<Other>(other).value_);
    } else {
      ::new (&error_) E(std::forward<Other>(other).error_);
    }
  }

  void destroy() noexcept { has_value_ ? value_.~Value() : error_.~E(); }

  [[noreturn]] void stop_for_error() const noexcept {
    if constexpr (kHasHeap && requires { error_.message().c_str(); }) {
      detail::stop("* or -> on a Result that has failed: ", error_.message().c_str());
    } else {
      detail::stop("* or -> on a Result that has failed");
    }
  }

  // `std::invoke` would cost every file that includes the library all of <functional>.
  template <class Function, class Argument>
  static auto invoke(Function& function, Argument&& argument) {
    if constexpr (std::is_member_object_pointer_v<Function>) {
      return std::forward<Argument>(argument).*function;
    } else if constexpr (std::is_member_function_pointer_v<Function>) {
      return (std::forward<Argument>(argument).*function)();
    } else {
      return function(std::forward<Argument>(argument));
    }
  }

  template <class Self>
  static auto call(Self&& self, auto& function) {
    if constexpr (kIsVoid) {
      return function();
    } else {
      return Result::invoke(function, std::forward<Self>(self).value_);
    }
  }

  template <class Self>
  static auto chain(Self&& self, auto& next) {
    using Next = decltype(call(std::forward<Self>(self), next));
    return self ? call(std::forward<Self>(self), next) : Next(self.error_);
  }

  template <class Self>
  static auto map(Self&& self, auto& convert) {
    using Mapped = Result<decltype(call(std::forward<Self>(self), convert)), E>;
    if (!self) return Mapped(self.error_);
    if constexpr (std::is_void_v<typename Mapped::value_type>) {
      call(std::forward<Self>(self), convert);
      return Mapped();
    } else {
      return Mapped(call(std::forward<Self>(self), convert));
    }
  }

  template <class Self>
  static auto map_error(Self&& self, auto& convert) {
    using Mapped = Result<T, decltype(Result::invoke(convert, self.error_))>;
    if (!self) return Mapped(Result::invoke(convert, self.error_));
    if constexpr (kIsVoid) {
      return Mapped();
    } else {
      return Mapped(std::forward<Self>(self).value_);
    }
  }

  union {
    Value value_;
    E error_;
  };
  bool has_value_ = true;
};

}  // namespace xlawire::inline XLAWIRE_ABI
