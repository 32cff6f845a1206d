// How each element type is stored, and how one element converts to and from a C++ number.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/float_bits.hpp"
#include "xlawire/base/narrow_float.hpp"
#include "xlawire/xla/element_type.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept Complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

}  // namespace detail

/// A C++ type that tensors are read as and built from.
template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || detail::Real<T> || detail::Complex<T>;

namespace detail {

enum class ElementKind : std::uint8_t { kPred, kSigned, kUnsigned, kNarrow, kReal, kComplex };

/// An element in memory takes `size()` bytes in the CPU's order. One of under eight bits stands in
/// the low bits of its byte.
struct ElementFormat {
  ElementKind kind;
  int bits;
  NarrowFloat narrow{};

  [[nodiscard]] constexpr std::size_t size() const noexcept {
    return static_cast<std::size_t>(bits + 7) / 8;
  }
  /// The bytes of one number, of which a complex element has two.
  [[nodiscard]] constexpr std::size_t part_size() const noexcept {
    return kind == ElementKind::kComplex ? size() / 2 : size();
  }
  [[nodiscard]] constexpr bool is_integer() const noexcept {
    return kind <= ElementKind::kUnsigned;
  }
  /// The bits that a number needs for its digits, without sign and exponent.
  [[nodiscard]] constexpr int digits() const noexcept {
    if (is_integer()) return kind == ElementKind::kSigned ? bits - 1 : bits;
    return part_size() == 8 ? 53 : 24;
  }
};

/// Empty for a type that no array has, or that is newer than this library.
constexpr std::optional<ElementFormat> format_of(PrimitiveType type) noexcept {
  using enum PrimitiveType;
  using enum Specials;
  const auto narrow = [](int exponent_bits, int mantissa_bits, int bias, Specials specials) {
    const NarrowFloat format(exponent_bits, mantissa_bits, bias, specials);
    return ElementFormat{ElementKind::kNarrow, format.bits(), format};
  };
  // clang-format off
  switch (type) {
    case kPred: return ElementFormat{ElementKind::kPred, 1};
    case kS1: return ElementFormat{ElementKind::kSigned, 1};
    case kS2: return ElementFormat{ElementKind::kSigned, 2};
    case kS4: return ElementFormat{ElementKind::kSigned, 4};
    case kS8: return ElementFormat{ElementKind::kSigned, 8};
    case kS16: return ElementFormat{ElementKind::kSigned, 16};
    case kS32: return ElementFormat{ElementKind::kSigned, 32};
    case kS64: return ElementFormat{ElementKind::kSigned, 64};
    case kU1: return ElementFormat{ElementKind::kUnsigned, 1};
    case kU2: return ElementFormat{ElementKind::kUnsigned, 2};
    case kU4: return ElementFormat{ElementKind::kUnsigned, 4};
    case kU8: return ElementFormat{ElementKind::kUnsigned, 8};
    case kU16: return ElementFormat{ElementKind::kUnsigned, 16};
    case kU32: return ElementFormat{ElementKind::kUnsigned, 32};
    case kU64: return ElementFormat{ElementKind::kUnsigned, 64};
    case kF32: return ElementFormat{ElementKind::kReal, 32};
    case kF64: return ElementFormat{ElementKind::kReal, 64};
    case kC64: return ElementFormat{ElementKind::kComplex, 64};
    case kC128: return ElementFormat{ElementKind::kComplex, 128};
    case kF16: return narrow(5, 10, 15, kIeee);
    case kBf16: return narrow(8, 7, 127, kIeee);
    case kF8e5m2: return narrow(5, 2, 15, kIeee);
    case kF8e4m3: return narrow(4, 3, 7, kIeee);
    case kF8e3m4: return narrow(3, 4, 3, kIeee);
    case kF8e4m3fn: return narrow(4, 3, 7, kTopIsNan);
    case kF8e5m2fnuz: return narrow(5, 2, 16, kMinusZeroNan);
    case kF8e4m3fnuz: return narrow(4, 3, 8, kMinusZeroNan);
    case kF8e4m3b11fnuz: return narrow(4, 3, 11, kMinusZeroNan);
    case kF8e8m0fnu: return narrow(8, 0, 127, kPowersOfTwo);
    case kF6e3m2fn: return narrow(3, 2, 3, kNone);
    case kF6e2m3fn: return narrow(2, 3, 1, kNone);
    case kF4e2m1fn: return narrow(2, 1, 1, kNone);
    default: return std::nullopt;
  }
  // clang-format on
}

template <Element T>
inline constexpr ElementFormat kFormatOf{std::same_as<T, bool> ? ElementKind::kPred
                                         : Complex<T>          ? ElementKind::kComplex
                                         : Real<T>             ? ElementKind::kReal
                                         : std::is_signed_v<T> ? ElementKind::kSigned
                                                               : ElementKind::kUnsigned,
                                         std::same_as<T, bool> ? 1 : 8 * int{sizeof(T)}};

/// Whether the bytes of an element are those of a `T`.
template <Element T>
constexpr bool is_stored_as(const ElementFormat& format) noexcept {
  return format.kind == kFormatOf<T>.kind && format.bits == kFormatOf<T>.bits;
}

/// Whether `to`, the format of a C++ type, holds every value of `from`.
constexpr bool holds_exactly(const ElementFormat& to, const ElementFormat& from) noexcept {
  using enum ElementKind;
  if (from.kind == kComplex && to.kind != kComplex) return false;
  if (!from.is_integer() && to.is_integer()) return false;
  if (from.kind == kSigned && (to.kind == kUnsigned || to.kind == kPred)) return false;
  return to.digits() >= from.digits();
}

inline std::uint64_t load_code(const Byte* from, const ElementFormat& format) noexcept {
  if (format.bits <= 8) return *from & ((1U << format.bits) - 1);
  if (format.bits == 16) return load<std::uint16_t>(from);
  return format.bits == 32 ? load<std::uint32_t>(from) : load<std::uint64_t>(from);
}

inline void store_code(Byte* to, const ElementFormat& format, std::uint64_t code) noexcept {
  if (format.bits <= 8) return store(to, static_cast<Byte>(code & ((1U << format.bits) - 1)));
  if (format.bits == 16) return store(to, static_cast<std::uint16_t>(code));
  return format.bits == 32 ? store(to, static_cast<std::uint32_t>(code)) : store(to, code);
}

/// Needs an integer format that `T` holds exactly.
template <class T>
T load_integer(const Byte* from, const ElementFormat& format) noexcept {
  const std::uint64_t code = load_code(from, format);
  if (format.kind != ElementKind::kSigned) return static_cast<T>(code);
  const int unused = 64 - format.bits;
  return static_cast<T>(static_cast<std::int64_t>(code << unused) >> unused);
}

/// A real element, or one part of a complex one. Needs a `T` that holds the format exactly.
template <Real T>
FloatBits<T> load_real(const Byte* from, const ElementFormat& format) noexcept {
  if (format.is_integer()) return FloatBits<T>::of(load_integer<T>(from, format));
  if (format.kind == ElementKind::kNarrow) {
    return convert_float<T>(
        format.narrow.widen(static_cast<std::uint32_t>(load_code(from, format))));
  }
  if (format.part_size() == 4) return convert_float<T>(load<FloatBits<float>>(from));
  return convert_float<T>(load<FloatBits<double>>(from));
}

/// The real and the imaginary part of a complex `T`, which has the layout of an array of both.
template <Complex T>
using PartsOf = std::array<FloatBits<typename T::value_type>, 2>;

/// Needs a `T` that holds the format exactly.
template <Element T>
void load_element(T* to, const Byte* from, const ElementFormat& format) noexcept {
  if constexpr (Complex<T>) {
    using Part = typename T::value_type;
    PartsOf<T> parts{load_real<Part>(from, format)};
    if (format.kind == ElementKind::kComplex) {
      parts[1] = load_real<Part>(from + format.part_size(), format);
    }
    store(to, parts);
  } else if constexpr (Real<T>) {
    store(to, load_real<T>(from, format));
  } else {
    *to = load_integer<T>(from, format);
  }
}

/// The two's complement of `value`; empty unless it is a whole number in the format's range.
template <Real T>
std::optional<std::uint64_t> integer_code(FloatBits<T> number,
                                          const ElementFormat& format) noexcept {
  if (number.is_zero()) return 0;
  if (!number.is_normal()) return std::nullopt;
  const auto value = std::bit_cast<T>(number.bits);
  const double limit = std::ldexp(1.0, format.digits());
  const double least = format.kind == ElementKind::kSigned ? -limit : 0;
  if (value < least || value >= limit || std::trunc(value) != value) return std::nullopt;
  return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                   : static_cast<std::uint64_t>(value);
}

template <std::integral T>
std::optional<std::uint64_t> integer_code(T value, const ElementFormat& format) noexcept {
  const auto code = static_cast<std::uint64_t>(+value);
  const bool negative = std::is_signed_v<T> && code >> 63 != 0;
  if (negative && format.kind != ElementKind::kSigned) return std::nullopt;
  if (static_cast<int>(std::bit_width(negative ? ~code : code)) > format.digits()) {
    return std::nullopt;
  }
  return code;
}

/// The `To` that is nearest to an integer.
template <Real To>
FloatBits<To> convert_float(std::integral auto value) noexcept {
  return FloatBits<To>::of(static_cast<To>(value));
}

/// A double that rounds to a narrow float as `value` does. The low bits of a long integer fold into
/// one, so that it is not rounded twice.
template <class T>
FloatBits<double> before_narrowing(T value) noexcept {
  if constexpr (std::integral<T> && sizeof(T) == 8) {
    constexpr T kLowBits = 0x7ff;
    if (std::abs(static_cast<double>(value)) >= 0x1p53 && (value & kLowBits) != 0) {
      value = (value & ~kLowBits) | (kLowBits + 1);
    }
  }
  return convert_float<double>(value);
}

/// Stores an integer or `FloatBits` as a real element, or as one part of a complex one.
bool store_number(Byte* to, const ElementFormat& format, auto value) noexcept {
  if (format.kind >= ElementKind::kReal) {
    if (format.part_size() == 4) {
      store(to, convert_float<float>(value));
    } else {
      store(to, convert_float<double>(value));
    }
    return true;
  }
  std::optional<std::uint64_t> code;
  if (format.is_integer()) {
    code = integer_code(value, format);
  } else {
    code = format.narrow.narrow(before_narrowing(value));
  }
  if (code) store_code(to, format, *code);
  return code.has_value();
}

/// Rounds to a floating-point format. False if the format has no way to stand for the value.
template <Element T>
bool store_element(Byte* to, const ElementFormat& format, const T& value) noexcept {
  if (is_stored_as<T>(format)) {
    std::memcpy(to, &value, sizeof value);
    return true;
  }
  if constexpr (Complex<T>) {
    const auto [real, imaginary] = load<PartsOf<T>>(&value);
    if (!store_number(to, format, real)) return false;
    if (format.kind != ElementKind::kComplex) return imaginary.is_zero();
    return store_number(to + format.part_size(), format, imaginary);
  } else if constexpr (Real<T>) {
    return store_number(to, format, load<FloatBits<T>>(&value));
  } else {
    return store_number(to, format, value);
  }
}

}  // namespace detail

/// Whether `to_array<T>` reads arrays of this type, that is, whether `T` holds all its values.
template <Element T>
constexpr bool can_read_as(PrimitiveType type) noexcept {
  const auto format = detail::format_of(type);
  return format && detail::holds_exactly(detail::kFormatOf<T>, *format);
}

}  // namespace xlawire::inline XLAWIRE_ABI
