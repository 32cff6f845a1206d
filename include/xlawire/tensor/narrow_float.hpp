// The floating-point formats of 16 bits and fewer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "xlawire/base/config.hpp"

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

  /// The exact value of a code. A NaN keeps its payload.
  [[nodiscard]] constexpr float widen(std::uint32_t code) const noexcept {
    const std::uint32_t magnitude = code & (sign_bit() - 1);
    const std::uint32_t sign = (code & sign_bit()) != 0 ? 0x80000000 : 0;
    const std::uint32_t aligned = magnitude << (23 - mantissa_bits_);
    const auto make = [sign](std::uint32_t rest) { return std::bit_cast<float>(sign | rest); };

    if (magnitude > largest()) return make(specials_ == Specials::kIeee ? aligned | kInf : kNan);
    if (specials_ == Specials::kMinusZeroNan && code == sign_bit()) return make(kNan);
    if (specials_ == Specials::kPowersOfTwo && code == 0) return 0x1p-127F;
    if (magnitude >> mantissa_bits_ != 0 || bias_ == kFloatBias) {
      return make(aligned + (static_cast<std::uint32_t>(kFloatBias - bias_) << 23));
    }
    const auto step = static_cast<std::uint32_t>(kFloatBias + 1 - bias_ - mantissa_bits_) << 23;
    return static_cast<float>(magnitude) * make(step);
  }

  /// The nearest code, ties to even. What is too large becomes infinity, else NaN, else the largest
  /// number, whichever the format has first. Empty for a NaN in a format that has none.
  [[nodiscard]] constexpr std::optional<std::uint32_t> narrow(double value) const noexcept {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::uint32_t sign = bits >> 63 != 0 ? sign_bit() : 0;
    const std::uint64_t magnitude = bits << 1 >> 1;
    const bool is_nan = magnitude > std::uint64_t{0x7ff} << 52;
    const std::uint32_t code = round(magnitude);
    const bool fits = code <= largest();

    switch (specials_) {
      case Specials::kIeee: {
        const auto payload = static_cast<std::uint32_t>((magnitude & kFraction) >> dropped_bits());
        const std::uint32_t nan = is_nan ? payload | 1U << (mantissa_bits_ - 1) : 0;
        return sign | (fits ? code : (largest() + 1) | nan);
      }
      case Specials::kTopIsNan:
        return sign | (fits ? code : largest() + 1);
      case Specials::kMinusZeroNan:
        return !fits ? sign_bit() : code == 0 ? 0 : sign | code;
      case Specials::kPowersOfTwo:
        return fits && value > 0 ? code : largest() + 1;
      case Specials::kNone:
        break;
    }
    return is_nan ? std::nullopt : std::optional(sign | std::min(code, largest()));
  }

 private:
  static constexpr int kFloatBias = 127;
  static constexpr std::uint32_t kInf = 0x7f800000;
  static constexpr std::uint32_t kNan = 0x7fc00000;
  static constexpr std::uint64_t kFraction = (std::uint64_t{1} << 52) - 1;

  [[nodiscard]] constexpr std::uint32_t sign_bit() const noexcept {
    return 1U << (exponent_bits_ + mantissa_bits_);
  }
  [[nodiscard]] constexpr int dropped_bits() const noexcept { return 52 - mantissa_bits_; }

  // The code of the largest finite number.
  [[nodiscard]] constexpr std::uint32_t largest() const noexcept {
    if (specials_ == Specials::kIeee) return sign_bit() - (1U << mantissa_bits_) - 1;
    const bool top_is_nan = specials_ == Specials::kTopIsNan || specials_ == Specials::kPowersOfTwo;
    return sign_bit() - (top_is_nan ? 2 : 1);
  }

  // Rounds a double's bits as if the format's exponent had no upper end. A carry out of the
  // mantissa runs into the exponent, as it should.
  [[nodiscard]] constexpr std::uint32_t round(std::uint64_t magnitude) const noexcept {
    const int exponent = static_cast<int>(magnitude >> 52) - 1023 + bias_;
    const int lowest = specials_ == Specials::kPowersOfTwo ? 0 : 1;
    const int shift = dropped_bits() + std::max(lowest - exponent, 0);
    if (shift > 53 || (lowest == 0 && exponent < 0)) return 0;

    const std::uint64_t significand = (magnitude & kFraction) + kFraction + 1;
    const std::uint64_t under_half = (std::uint64_t{1} << (shift - 1)) - 1;
    const auto kept =
        static_cast<int>((significand + under_half + (significand >> shift & 1)) >> shift);
    return static_cast<std::uint32_t>((std::max(exponent, lowest) - 1) * (1 << mantissa_bits_) +
                                      kept);
  }

  int exponent_bits_ = 0;
  int mantissa_bits_ = 0;
  int bias_ = 0;
  Specials specials_ = Specials::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
