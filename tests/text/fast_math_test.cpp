// Text and tensors in a program that is compiled and linked with -ffast-math. Its own floats cannot
// be trusted, so every value here is given and compared as bits.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "xlawire/codec/encode.hpp"
#include "xlawire/tensor/literal.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

static_assert(__FINITE_MATH_ONLY__ == 1, "this file needs -ffast-math");

namespace xlawire {
namespace {

using enum PrimitiveType;
using ::testing::ElementsAre;
using Bits32 = std::vector<std::uint32_t>;
using Bits64 = std::vector<std::uint64_t>;

struct Floats {
  float single{};
  double wide{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Floats, XLAWIRE_FIELD(1, single), XLAWIRE_FIELD(2, wide));

/// The same bytes as elements of another type.
template <class To>
std::vector<To> recast(const auto& from) {
  std::vector<To> to(from.size() * sizeof(from[0]) / sizeof(To));
  std::memcpy(static_cast<void*>(to.data()), from.data(), to.size() * sizeof(To));
  return to;
}

template <class T>
TensorResult<LiteralProto> literal_of(PrimitiveType type, const auto& bits) {
  const std::vector<T> values = recast<T>(bits);
  return make_literal(make_shape(type, {std::ssize(values)}), values);
}

Floats floats_of(std::uint32_t single, std::uint64_t wide) {
  Floats floats;
  detail::store(&floats.single, single);
  detail::store(&floats.wide, wide);
  return floats;
}

void expect_parsed(const std::string& text, std::uint32_t single, std::uint64_t wide) {
  const Floats parsed = from_text<Floats>(text).value();
  EXPECT_EQ(detail::load<std::uint32_t>(&parsed.single), single) << text;
  EXPECT_EQ(detail::load<std::uint64_t>(&parsed.wide), wide) << text;
  EXPECT_EQ(encode(parsed).value().empty(), single == 0 && wide == 0) << text;
}

TEST(FastMath, TheCpuFlushesSubnormals) {
  volatile float tiny = 0x1p-126F;
  const float flushed = tiny / 2;
  EXPECT_EQ(detail::load<std::uint32_t>(&flushed), 0U) << "as results";
  tiny = 0x1p-127F;
  const float doubled = tiny * 2;
  EXPECT_EQ(detail::load<std::uint32_t>(&doubled), 0U) << "as operands";
}

TEST(FastMath, PrintsAndParsesEveryClassOfNumber) {
  const auto expect = [](std::uint32_t single, std::uint64_t wide, const std::string& text,
                         const std::string& json) {
    EXPECT_EQ(to_text(floats_of(single, wide)), text);
    EXPECT_EQ(to_json(floats_of(single, wide)).value_or("refused"), json);
    expect_parsed(text, single, wide);
  };
  expect(1, 1, "single: 1e-45\nwide: 5e-324\n", R"({"single":1e-45,"wide":5e-324})");
  expect(0x807fffff, 0x800fffffffffffff, "single: -1.1754942e-38\nwide: -2.225073858507201e-308\n",
         R"({"single":-1.1754942e-38,"wide":-2.225073858507201e-308})");
  expect(0x00800000, 0x0010000000000000, "single: 1.1754944e-38\nwide: 2.2250738585072014e-308\n",
         R"({"single":1.1754944e-38,"wide":2.2250738585072014e-308})");
  expect(0xff7fffff, 0x7fefffffffffffff, "single: -3.4028234e+38\nwide: 1.7976931348623157e+308\n",
         R"({"single":-3.4028234e+38,"wide":1.7976931348623157e+308})");
  expect(0x80000000, 0x8000000000000000, "single: -0\nwide: -0\n",
         R"({"single":-0.0,"wide":-0.0})");
  expect(0x7f800000, 0xfff0000000000000, "single: inf\nwide: -inf\n",
         R"({"single":"Infinity","wide":"-Infinity"})");
  expect(0x7fc00000, 0xfff8000000000000, "single: nan\nwide: -nan\n",
         R"({"single":"NaN","wide":"NaN"})");
  expect(0x7f800001, 0, "single: nan  # payload 0x000001\n", "refused");
}

TEST(FastMath, ParsesWhatIsOutOfRange) {
  expect_parsed("single: 1e39 wide: -1e999", 0x7f800000, 0xfff0000000000000);
  expect_parsed("single: -1e999 wide: -1e-999", 0xff800000, 0x8000000000000000);
  expect_parsed("single: 7.1e-46 wide: 2.5e-324", 1, 1);
  expect_parsed("single: 7e-46 wide: 2.4e-324", 0, 0);
  // Standard libraries without `from_chars` for floats take this way.
  const double slow = detail::parse_decimal_with_strtod("1e-323");
  EXPECT_EQ(detail::load<std::uint64_t>(&slow), 2U);
}

TEST(FastMath, ConvertsBetweenFloatAndDouble) {
  const Bits32 floats{1, 0x807fffff, 0x80000000, 0xff800000, 0x7fc00001, 0x3fc00000};
  const Bits64 doubles{0x36a0000000000000, 0xb80fffffc0000000, 0x8000000000000000,
                       0xfff0000000000000, 0x7ff8000020000000, 0x3ff8000000000000};
  EXPECT_EQ(recast<std::uint64_t>(literal_of<float>(kF64, floats).value().f64s), doubles);
  EXPECT_EQ(recast<std::uint32_t>(literal_of<float>(kF32, floats).value().f32s), floats);
  const LiteralProto real = literal_of<double>(kF32, doubles).value();
  EXPECT_EQ(recast<std::uint32_t>(real.f32s), floats);
  EXPECT_EQ(recast<std::uint64_t>(to_array<double>(real).value().values), doubles);

  const LiteralProto complex = literal_of<std::complex<double>>(kC64, doubles).value();
  EXPECT_EQ(recast<std::uint32_t>(complex.c64s), floats);
  EXPECT_EQ(recast<std::uint64_t>(to_array<std::complex<double>>(complex).value().values), doubles);
}

TEST(FastMath, EveryCodeOfEveryNarrowFloatComesBack) {
  int formats = 0;
  for (const auto& [type, name] : kNamedValues<PrimitiveType>) {
    const auto format = detail::format_of(type);
    if (!format || format->kind != detail::ElementKind::kNarrow) continue;
    ++formats;
    for (std::uint32_t code = 0; code != 1U << format->bits; ++code) {
      const auto wide = detail::to_double(format->narrow.widen(code));
      const std::uint32_t back = format->narrow.narrow(wide).value();
      // A signalling NaN comes back quiet.
      ASSERT_TRUE(wide.is_nan() ? format->narrow.widen(back).is_nan() : back == code)
          << name << code;
    }
  }
  EXPECT_EQ(formats, 13);
}

TEST(FastMath, ReadsAndBuildsNarrowFloats) {
  const auto read = [](const LiteralProto& literal) {
    return recast<std::uint32_t>(to_array<float>(literal).value().values);
  };
  const Bits32 specials{0x80000000, 0xff800000, 0x7fc00000};
  EXPECT_EQ(read(literal_of<float>(kF16, specials).value()), specials);
  EXPECT_THAT(read(literal_of<float>(kF8e4m3fn, specials).value()),
              ElementsAre(0x80000000, 0xffc00000, 0x7fc00000));
  EXPECT_EQ(literal_of<float>(kBf16, Bits32{0x80010000}).value().bf16s, "\x01\x80");
  EXPECT_THAT(read(literal_of<double>(kF8e8m0fnu, Bits64{1, 0}).value()),
              ElementsAre(0x00400000, 0x7fc00000));
}

TEST(FastMath, RefusesValuesThatTheTypeLacks) {
  for (const std::uint32_t bits : Bits32{1, 0x80000001, 0x7f800000, 0x7fc00000}) {
    EXPECT_FALSE(literal_of<float>(kS32, Bits32{bits})) << bits;
    EXPECT_FALSE(literal_of<std::complex<float>>(kF32, Bits32{0, bits})) << bits;
  }
  EXPECT_FALSE(literal_of<float>(kF4e2m1fn, Bits32{0x7fc00000}));
  EXPECT_THAT(literal_of<float>(kU32, Bits32{0x80000000}).value().u32s, ElementsAre(0));
}

}  // namespace
}  // namespace xlawire
