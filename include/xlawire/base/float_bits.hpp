// Floats as integers.
//
// A float's own operations depend on how the program was built. Under -ffast-math the CPU takes
// subnormal numbers for zero, and the compiler assumes that there is no NaN, infinity or negative
// zero. Some CPUs also change a signalling NaN when they load it. So only normal numbers are ever
// held in a `float` or `double`.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <std::floating_point T>
struct FloatBits {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
  static constexpr Bits kFraction = (Bits{1} << kFractionBits) - 1;
  static constexpr Bits kInfinity = ~kSign & ~kFraction;
  /// The fraction of the NaN that arithmetic makes, and that `nan` stands for.
  static constexpr Bits kPlainNan = (kFraction + 1) / 2;

  static constexpr FloatBits of(const T& value) noexcept { return {std::bit_cast<Bits>(value)}; }

  [[nodiscard]] constexpr Bits magnitude() const noexcept { return bits & ~kSign; }
  [[nodiscard]] constexpr Bits fraction() const noexcept { return bits & kFraction; }
  [[nodiscard]] constexpr bool is_negative() const noexcept { return (bits & kSign) != 0; }
  [[nodiscard]] constexpr bool is_zero() const noexcept { return magnitude() == 0; }
  [[nodiscard]] constexpr bool is_finite() const noexcept { return magnitude() < kInfinity; }
  [[nodiscard]] constexpr bool is_nan() const noexcept { return magnitude() > kInfinity; }
  [[nodiscard]] constexpr bool is_normal() const noexcept {
    return magnitude() > kFraction && is_finite();
  }
  [[nodiscard]] constexpr bool has_payload() const noexcept {
    return is_nan() && fraction() != kPlainNan;
  }

  Bits bits;
};

/// The same value. A NaN keeps its payload and becomes quiet, as in a cast.
constexpr FloatBits<double> to_double(FloatBits<float> number) noexcept {
  using Float = FloatBits<float>;
  using Double = FloatBits<double>;
  if (number.is_normal()) [[likely]] {
    return Double::of(static_cast<double>(std::bit_cast<float>(number.bits)));
  }
  const std::uint64_t sign = number.is_negative() ? Double::kSign : 0;
  if (number.is_finite()) {
    // Zero and the subnormal floats are multiples of the smallest, which is a normal double.
    return {sign | Double::of(static_cast<double>(number.fraction()) * 0x1p-149).bits};
  }
  const auto payload = std::uint64_t{number.fraction()}
                       << (Double::kFractionBits - Float::kFractionBits);
  return {sign | Double::kInfinity | payload | (number.is_nan() ? Double::kPlainNan : 0)};
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
