// What is computed on a float's bits, against the CPU and `to_chars` in a build with default flags.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "xlawire/base/narrow_float.hpp"
#include "xlawire/text/numbers.hpp"

namespace xlawire::detail {
namespace {

template <class T>
bool prints_as_to_chars(FloatBits<T> number) {
  std::string text;
  const auto append = [&text](std::string_view chunk) { text += chunk; };
  ChunkWriter out(append);
  put_decimal(out, number);
  std::array<char, kMaxNumberSize> expected{};
  std::to_chars(expected.data(), &expected.back(), std::bit_cast<T>(number.bits));
  return out.flush() && text == expected.data();
}

TEST(FloatBits, PrintsSubnormalsAsToCharsDoes) {
  std::mt19937_64 random(1);
  for (std::uint32_t i = 0; i != 20000; ++i) {
    const std::uint64_t bits = random() >> (random() % 2 * (random() % 48));
    const auto single = static_cast<std::uint32_t>(bits) & ~FloatBits<float>::kInfinity;
    ASSERT_TRUE(prints_as_to_chars<float>({i}) && prints_as_to_chars<double>({i})) << i;
    ASSERT_TRUE(prints_as_to_chars<float>({single})) << single;
    ASSERT_TRUE(prints_as_to_chars<double>({bits & ~FloatBits<double>::kInfinity})) << bits;
  }
}

TEST(FloatBits, ConvertsAsACastDoes) {
  std::mt19937 random(1);
  for (int i = 0; i != 20000; ++i) {
    // Subnormal numbers and the largest floats, where the CPU is not asked.
    const auto near_zero = static_cast<std::uint32_t>(random() >> (8 + random() % 24));
    const std::uint32_t magnitude = i % 8 == 0 ? 0x7f7fffff - near_zero % 2 : near_zero;
    const FloatBits<float> single{magnitude | (i % 3 == 0 ? FloatBits<float>::kSign : 0)};
    const double exact = std::bit_cast<float>(single.bits);
    ASSERT_EQ(to_double(single).bits, FloatBits<double>::of(exact).bits);

    const double step = i % 8 == 0 ? 0x1p104 : 0x1p-149;
    for (const double steps : {0.0, 0.25, 0.499999, 0.5, 0.500001, -0.5}) {
      const double value = exact + steps * step;
      ASSERT_EQ(to_float(FloatBits<double>::of(value)).bits,
                FloatBits<float>::of(static_cast<float>(value)).bits)
          << value;
    }
  }
}

}  // namespace
}  // namespace xlawire::detail
