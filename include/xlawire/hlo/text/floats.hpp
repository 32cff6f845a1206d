// Floats as XLA prints them, which is with a fixed number of digits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "xlawire/base/narrow_float.hpp"
#include "xlawire/hlo/problem.hpp"
#include "xlawire/text/numbers.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// What `printf` gives for `%.*g`.
class Digits {
 public:
  /// Needs a magnitude that is finite.
  Digits(FloatBits<double> magnitude, int digits) noexcept
      : end_(std::to_chars(text_.data(), text_.data() + text_.size(),
                           std::bit_cast<double>(magnitude.bits), std::chars_format::general,
                           digits)
                 .ptr) {}
  Digits(const Digits&) = delete;
  Digits& operator=(const Digits&) = delete;

  [[nodiscard]] std::string_view text() const noexcept { return {text_.data(), end_}; }

  /// XLA reads every float as a double first.
  template <std::floating_point T>
  [[nodiscard]] bool reads_back_as(FloatBits<T> number) const {
    return convert_float<T>(FloatBits<double>::of(parse_decimal(text()))).bits ==
           number.magnitude();
  }

 private:
  std::array<char, kMaxNumberSize> text_{};
  const char* end_;
};

/// Prints `digits` digits. If `enough` is more and those would not read back, prints that many.
template <std::floating_point T>
void put_float(ChunkWriter& out, FloatBits<T> number, int digits, int enough = 0) {
  if (number.is_negative()) out.put('-');
  if (!number.is_finite()) return out.put(number.is_nan() ? "nan" : "inf");
  if (number.is_zero()) return out.put('0');
  const FloatBits<double> magnitude = convert_float<double>(FloatBits<T>{number.magnitude()});
  const Digits fewer(magnitude, digits);
  // Under -ffast-math the CPU takes a subnormal double for zero.
  if (fewer.text() == "0") return put_subnormal<double>(out, magnitude.fraction());
  if (enough <= digits || fewer.reads_back_as(number)) return out.put(fewer.text());
  out.put(Digits(magnitude, enough).text());
}

/// As in `nan(0x1234)`; nothing for the NaN that arithmetic makes.
inline void put_nan_payload(ChunkWriter& out, std::uint64_t code, int mantissa_bits) {
  const std::uint64_t payload = code & ((std::uint64_t{1} << mantissa_bits) - 1);
  if (payload == std::uint64_t{1} << (mantissa_bits - 1)) return;
  out.put('(');
  put_hex(out, payload, (static_cast<std::size_t>(std::bit_width(payload)) + 3) / 4);
  out.put(')');
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
