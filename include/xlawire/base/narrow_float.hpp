// The floating-point formats that are narrower than a double, and rounding to them.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>

#include "xlawire/base/config.hpp"
#include "xlawire/base/float_bits.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Which codes of a format are not ordinary numbers.
enum class Specials : std::uint8_t {
  kIeee,          ///< The top exponent holds the infinities and NaNs.
  kTopIsNan,      ///< Only the top code of each sign is NaN.
  kMinusZeroNan,  ///< The code of negative zero is NaN.
  kNone,
  kPowersOfTwo,  ///< No sign and no zero; the top code is NaN.
};

class NarrowFloat {
 public:
  constexpr NarrowFloat() = default;
  constexpr NarrowFloat(int exponent_bits, int mantissa_bits, int bias, Specials specials)
      : exponent_bits_(exponent_bits),
        mantissa_bits_(mantissa_bits),
        bias_(bias),
        specials_(specials) {}

  [[nodiscard]] constexpr int bits() const noexcept {
    return exponent_bits_ + mantissa_bits_ + (specials_ == Specials::kPowersOfTwo ? 0 : 1);
  }

  [[nodiscard]] constexpr int mantissa_bits() const noexcept { return mantissa_bits_; }
  [[nodiscard]] constexpr Specials specials() const noexcept { return specials_; }

  /// The exact value of a code. A NaN keeps its payload.
  [[nodiscard]] constexpr FloatBits<float> widen(std::uint32_t code) const noexcept {
    const std::uint32_t magnitude = code & (sign_bit() - 1);
    const std::uint32_t sign = (code & sign_bit()) != 0 ? Float::kSign : 0;
    const std::uint32_t aligned = magnitude << (Float::kFractionBits - mantissa_bits_);

    if (magnitude > largest()) {
      return {sign | (specials_ == Specials::kIeee ? aligned | Float::kInfinity : kNan)};
    }
    if (specials_ == Specials::kMinusZeroNan && code == sign_bit()) return {sign | kNan};
    if (specials_ == Specials::kPowersOfTwo && code == 0) return Float::of(0x1p-127F);
    if (magnitude >> mantissa_bits_ != 0 || bias_ == Float::kBias) {
      return {sign | (aligned + exponent_field(Float::kBias - bias_))};
    }
    // A subnormal number of this format is a multiple of its smallest, which is a normal float.
    const auto step =
        std::bit_cast<float>(exponent_field(Float::kBias + 1 - bias_ - mantissa_bits_));
    return {sign | Float::of(static_cast<float>(magnitude) * step).bits};
  }

  /// The nearest code. Ties go to even, or up in a format that has only powers of two. What is too
  /// large becomes infinity, else NaN, else the largest number, whichever the format has first.
  /// Empty for a NaN in a format that has none.
  [[nodiscard]] constexpr std::optional<std::uint32_t> narrow(
      FloatBits<double> value) const noexcept {
    const std::uint32_t sign = value.is_negative() ? sign_bit() : 0;
    const std::int64_t rounded = round(value);
    const bool fits = rounded <= largest();
    const std::uint32_t code = fits ? static_cast<std::uint32_t>(rounded) : largest();

    switch (specials_) {
      case Specials::kIeee: {
        const auto payload = static_cast<std::uint32_t>(value.fraction() >> dropped_bits());
        const std::uint32_t nan = value.is_nan() ? payload | 1U << (mantissa_bits_ - 1) : 0;
        return sign | (fits ? code : (largest() + 1) | nan);
      }
      case Specials::kTopIsNan:
        return sign | (fits ? code : largest() + 1);
      case Specials::kMinusZeroNan:
        if (!fits) return sign_bit();
        return code == 0 ? 0 : sign | code;
      case Specials::kPowersOfTwo:
        return fits && !value.is_negative() && !value.is_zero() ? code : largest() + 1;
      case Specials::kNone:
        break;
    }
    return value.is_nan() ? std::nullopt : std::optional(sign | code);
  }

 private:
  using Float = FloatBits<float>;
  using Double = FloatBits<double>;
  static constexpr std::uint32_t kNan = Float::kInfinity | Float::kPlainNan;

  static constexpr std::uint32_t exponent_field(int biased) noexcept {
    return static_cast<std::uint32_t>(biased) << Float::kFractionBits;
  }
  [[nodiscard]] constexpr std::uint32_t sign_bit() const noexcept {
    return 1U << (exponent_bits_ + mantissa_bits_);
  }
  [[nodiscard]] constexpr int dropped_bits() const noexcept {
    return Double::kFractionBits - mantissa_bits_;
  }

  // The code of the largest finite number.
  [[nodiscard]] constexpr std::uint32_t largest() const noexcept {
    if (specials_ == Specials::kIeee) return sign_bit() - (1U << mantissa_bits_) - 1;
    const bool top_is_nan = specials_ == Specials::kTopIsNan || specials_ == Specials::kPowersOfTwo;
    return sign_bit() - (top_is_nan ? 2 : 1);
  }

  // Rounds a magnitude as if the format's exponent had no upper end. A carry out of the
  // mantissa runs into the exponent, as it should.
  [[nodiscard]] constexpr std::int64_t round(Double value) const noexcept {
    const int exponent =
        static_cast<int>(value.magnitude() >> Double::kFractionBits) - Double::kBias + bias_;
    const int lowest = specials_ == Specials::kPowersOfTwo ? 0 : 1;
    const int shift = dropped_bits() + std::max(lowest - exponent, 0);
    if (shift > Double::kFractionBits + 1 || (lowest == 0 && exponent < 0)) return 0;

    const std::uint64_t significand = value.fraction() + Double::kFraction + 1;
    const std::uint64_t under_half = (std::uint64_t{1} << (shift - 1)) - 1;
    const auto kept =
        static_cast<std::int64_t>((significand + under_half + (significand >> shift & 1)) >> shift);
    return (std::max(exponent, lowest) - 1) * (std::int64_t{1} << mantissa_bits_) + kept;
  }

  int exponent_bits_ = 0;
  int mantissa_bits_ = 0;
  int bias_ = 0;
  Specials specials_ = Specials::kNone;
};

/// The nearest float, ties to even, as a cast gives it in a build with default flags.
XLAWIRE_INLINE FloatBits<float> to_float(FloatBits<double> number) noexcept {
  constexpr auto kLeast = FloatBits<double>::of(std::numeric_limits<float>::min()).bits;
  constexpr auto kMost = FloatBits<double>::of(std::numeric_limits<float>::max()).bits;
  if (number.magnitude() >= kLeast && number.magnitude() <= kMost) [[likely]] {
    return FloatBits<float>::of(static_cast<float>(std::bit_cast<double>(number.bits)));
  }
  constexpr NarrowFloat kFloat(8, 23, 127, Specials::kIeee);
  return {*kFloat.narrow(number)};
}

/// A float or a double as a `To`.
template <std::floating_point To, class From>
XLAWIRE_INLINE FloatBits<To> convert_float(FloatBits<From> number) noexcept {
  if constexpr (std::same_as<To, From>) {
    return number;
  } else if constexpr (std::same_as<To, float>) {
    return to_float(number);
  } else {
    return to_double(number);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
