// `oneof` fields.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/box.hpp"
#include "xlawire/storage/memory.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A string literal as a template argument.
template <std::size_t Size>
struct CaseName {
  consteval CaseName(const char (&literal)[Size]) { std::copy_n(literal, Size, chars.begin()); }
  [[nodiscard]] constexpr std::string_view view() const noexcept {
    return {chars.data(), Size - 1};
  }

  std::array<char, Size> chars{};
};

/// One alternative of a `Oneof`: a number, enum, `String`, `Bytes` or `Box`.
template <CaseName Name, class T>
struct Case {
  static constexpr std::string_view kName = Name.view();
  using Stored = T;
};

namespace detail {

template <CaseName Name, class Value>
struct Alternative {
  Value value;
};

template <class T>
inline constexpr bool kIsBox = false;
template <class T>
inline constexpr bool kIsBox<Box<T>> = true;

template <CaseName Name, class T>
std::type_identity<T> find_case(const Case<Name, T>* /*cases*/);

inline constexpr std::size_t kOneofPayloadSize = 8;

}  // namespace detail

/// Initialises or assigns a oneof: `.value = alternative<"int_field">(3)`.
template <CaseName Name, class Value>
constexpr detail::Alternative<Name, std::decay_t<Value>> alternative(Value&& value) {
  return {std::forward<Value>(value)};
}

/// At most one of several values, each reached by its name.
template <class... Cases>
class Oneof : public Cases... {  // Empty bases, by which `Stored` and a debugger find the cases.
 public:
  /// Counts from 1, as `index()` does.
  template <CaseName Name>
  static constexpr std::uint8_t kIndex = [] {
    static_assert(((Cases::kName == Name.view()) + ...) == 1,
                  "xlawire: the oneof needs exactly one case of this name");
    const std::array names{Cases::kName...};
    return static_cast<std::uint8_t>(std::ranges::find(names, Name.view()) - names.begin() + 1);
  }();

  template <CaseName Name>
  using Stored = typename decltype(detail::find_case<Name>(static_cast<Oneof*>(nullptr)))::type;

  constexpr Oneof() = default;
  template <CaseName Name, class Value>
  Oneof(detail::Alternative<Name, Value>&& chosen) {
    Stored<Name> value = std::move(chosen.value);
    place(kIndex<Name>, std::move(value));
  }
  Oneof(Oneof&& other) noexcept { take(other); }
  Oneof(const Oneof& other)
    requires kHasHeap
  {
    visit(other, [&](const auto& value) { place(other.index_, value); });
  }
  Oneof& operator=(Oneof other) noexcept {
    reset();
    take(other);
    return *this;
  }
  constexpr ~Oneof() {
    if (kHasHeap && has_value()) reset();
  }

  [[nodiscard]] constexpr bool has_value() const noexcept { return index_ != 0; }
  explicit operator bool() const noexcept { return has_value(); }
  /// 0 when empty, else the position of the held case, from 1. Compare with `kIndex<"name">`.
  [[nodiscard]] std::uint8_t index() const noexcept { return index_; }
  /// The name of the held case; empty when there is none.
  [[nodiscard]] std::string_view name() const noexcept {
    return std::array{std::string_view(), Cases::kName...}[index_];
  }

  template <CaseName Name>
  [[nodiscard]] bool holds() const noexcept {
    return index_ == kIndex<Name>;
  }

  /// The value, or its default if another case is held. A message comes without its box.
  template <CaseName Name>
  [[nodiscard]] const auto& get() const noexcept XLAWIRE_LIFETIMEBOUND {
    using T = Stored<Name>;
    const T& value = holds<Name>() ? as<T>() : detail::default_value<T>();
    if constexpr (detail::kIsBox<T>) {
      return *value;
    } else {
      return value;
    }
  }

  /// Switches to the case if need be, which destroys the old one, and gives write access. Null,
  /// with nothing changed, if `memory` is full.
  template <CaseName Name>
  [[nodiscard]] auto* mut([[maybe_unused]] Memory memory) noexcept XLAWIRE_LIFETIMEBOUND {
    if constexpr (detail::kIsBox<Stored<Name>>) {
      if (holds<Name>()) return as<Stored<Name>>().mut(memory);
      Stored<Name> box;
      auto* message = box.mut(memory);
      if (message != nullptr) set<Name>(std::move(box));
      return message;
    } else {
      return &select<Stored<Name>>(kIndex<Name>);
    }
  }
  template <CaseName Name>
  auto& mut() XLAWIRE_LIFETIMEBOUND {
    if constexpr (detail::kIsBox<Stored<Name>>) {
      if (!holds<Name>()) set<Name>(typename Stored<Name>::value_type{});
      return as<Stored<Name>>().mut();
    } else {
      return select<Stored<Name>>(kIndex<Name>);
    }
  }

  /// `value` may come from the old case.
  template <CaseName Name>
  void set(Stored<Name> value) noexcept {
    select<Stored<Name>>(kIndex<Name>) = std::move(value);
  }

  void reset() noexcept {
    visit(*this, []<class T>(T& value) { value.~T(); });
    payload_ = {};
    index_ = 0;
  }

  friend bool operator==(const Oneof& a, const Oneof& b) {
    bool equal = a.index_ == b.index_;
    if (!equal) return false;
    visit(a, [&]<class T>(const T& value) {
      if constexpr (detail::kIsBox<T>) {
        equal = *value == *b.as<T>();
      } else {
        equal = value == b.as<T>();
      }
    });
    return equal;
  }

 private:
  /// Switches to case `index`, whose type is `T`, and returns it as stored.
  template <class T>
  T& select(std::uint8_t index) noexcept {
    if (index_ != index) {
      reset();
      place(index, T{});
    }
    return as<T>();
  }

  template <class T>
  [[nodiscard]] T& as() noexcept {
    return *std::launder(reinterpret_cast<T*>(payload_.data()));
  }
  template <class T>
  [[nodiscard]] const T& as() const noexcept {
    return *std::launder(reinterpret_cast<const T*>(payload_.data()));
  }

  static void visit(auto& self, auto visitor) {
    std::uint8_t index = 0;
    ((++index == self.index_ ? visitor(self.template as<typename Cases::Stored>()) : void()), ...);
  }

  template <class T>
  void place(std::uint8_t index, T&& value) {
    ::new (payload_.data()) std::remove_cvref_t<T>(std::forward<T>(value));
    index_ = index;
  }

  void take(Oneof& other) noexcept {
    visit(other, [&](auto& value) { place(other.index_, std::move(value)); });
    other.reset();
  }

  alignas(std::uint64_t) std::array<Byte, detail::kOneofPayloadSize> payload_{};
  std::uint8_t index_ = 0;  // The codec expects it right after the payload.
};

}  // namespace xlawire::inline XLAWIRE_ABI
