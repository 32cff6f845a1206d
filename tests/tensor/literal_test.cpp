#include "xlawire/tensor/literal.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <complex>
#include <cstdint>
#include <forward_list>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace xlawire {
namespace {

using enum PrimitiveType;
using ::testing::ElementsAre;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <class T>
std::string error_of(const TensorResult<T>& result) {
  return result ? "no error" : result.error().message();
}

double rounded(PrimitiveType type, double value) {
  return to_array<double>(
             make_literal(make_shape(type), {value}, {}, AllowUnloadable::kYes).value())
      .value()
      .at();
}

TEST(Literal, EveryElementTypeHasItsOwnField) {
  std::vector<LiteralProto> seen;
  for (const auto& [type, name] : kNamedValues<PrimitiveType>) {
    if (!can_read_as<std::complex<double>>(type) && type != kS64 && type != kU64) continue;
    const int value = type == kS1 ? -1 : 1;
    LiteralProto literal =
        make_literal(make_shape(type, {2}), {value, value}, {}, AllowUnloadable::kYes).value();
    if (can_read_as<std::complex<double>>(type)) {
      EXPECT_EQ(to_array<std::complex<double>>(literal).value().at(1), double(value)) << name;
    }
    for (const LiteralProto& other : seen) {
      literal.shape = other.shape;
      EXPECT_EQ(view_array(literal).error_or({}).code, TensorErrorCode::kWrongCount) << name;
    }
    literal.shape = make_shape(type, {2});
    seen.push_back(literal);
  }
  EXPECT_EQ(seen.size(), 32U);
}

TEST(Literal, StoresElementsAsXlaDoes) {
  EXPECT_EQ(make_literal(make_shape(kS4, {3}), {-1, 2, -8})->s4s, "\x0f\x02\x08");
  EXPECT_EQ(make_literal(make_shape(kS16, {1}), {0x0102})->s16s, "\x02\x01");
  EXPECT_EQ(make_literal(make_shape(kBf16, {1}), {1.5})->bf16s, "\xc0\x3f");
  EXPECT_THAT(make_literal(make_shape(kC64, {1}), {std::complex(1.0, 2.0)})->c64s,
              ElementsAre(1, 2));
  EXPECT_THAT(make_literal(make_shape(kS32, {2, 3}, {0, 1}), {1, 2, 3, 4, 5, 6})->s32s,
              ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(make_literal(make_shape(kPred, {2}), std::vector{true, false})->preds,
              ElementsAre(true, false));
}

TEST(Literal, GetsALayoutIfItsShapeHasNone) {
  const auto literal = make_literal({.element_type = kS8, .dimensions = {1, 2}}, {1, 2});
  EXPECT_EQ(to_string(*literal.value().shape), "s8[1,2]{1,0}");
}

TEST(Literal, CompletesItsShapeForXla) {
  ShapeProto shape = make_shape(kS4, {1, 2});
  const LiteralProto plain = make_literal(shape, {1, 2}).value();
  shape.layout.mut().element_size_in_bits = 4;
  for (const std::size_t flags : {1U, 2U, 3U}) {
    shape.is_dynamic_dimension.resize(flags);
    EXPECT_TRUE(make_literal(shape, {1, 2}).value() == plain) << flags;
  }
  const LiteralProto by_hand{.shape = shape, .s4s = "\1\2"};
  const LiteralProto nested{.shape = make_tuple_shape({shape}), .tuple_literals = {by_hand}};
  EXPECT_TRUE(make_tuple_literal({nested}) == make_tuple_literal({make_tuple_literal({plain})}));

  shape.is_dynamic_dimension = {true, true};
  EXPECT_THAT(make_literal(shape, {1, 2}).value().dynamic_sizes, ElementsAre(1, 2));
  EXPECT_TRUE(make_literal({.element_type = kS8}, {1}).value().shape->layout);
}

TEST(Literal, RefusesWhatXlaCannotLoadUnlessAllowed) {
  for (const PrimitiveType type : {kS1, kU1, kF6e3m2fn, kF6e2m3fn}) {
    EXPECT_EQ(make_literal(make_shape(type), {0}).error_or({}).code, TensorErrorCode::kUnloadable);
    EXPECT_TRUE(make_literal(make_shape(type), {0}, {}, AllowUnloadable::kYes));
  }
  ShapeProto mixed = make_shape(kS32, {2, 1});
  mixed.is_dynamic_dimension = {true};
  EXPECT_EQ(error_of(make_literal(mixed, {7}, {1, 1})),
            "s32[<=2,1]{1,0} has dynamic and static dimensions, on which XLA aborts; make all "
            "dynamic, or pass AllowUnloadable::kYes");
  EXPECT_THAT(
      make_literal(mixed, {7}, {1, 1}, AllowUnloadable::kYes).value().shape->is_dynamic_dimension,
      ElementsAre(true, false));
}

TEST(Literal, RefusesShapesThatXlaCallsMalformed) {
  using ::testing::HasSubstr;
  const auto error = [](const ShapeProto& shape) {
    return error_of(make_literal(shape, std::vector<int>(), {}, AllowUnloadable::kYes));
  };
  const auto with = [&](const LayoutProto& layout) {
    return error({.element_type = kS32, .dimensions = {3, 0}, .layout = layout});
  };
  EXPECT_THAT(with({.physical_shape = make_shape(kS8)}), HasSubstr("only a sparse array"));
  EXPECT_THAT(with({.index_primitive_type = kU8}), HasSubstr("only a sparse array"));
  EXPECT_THAT(with({.pointer_primitive_type = kU8}), HasSubstr("only a sparse array"));
  EXPECT_THAT(with({.tail_padding_alignment_in_elements = -1}), HasSubstr("tail padding"));
  EXPECT_THAT(with({.tiles = {TileProto()}}), HasSubstr("has a tile"));
  EXPECT_THAT(with({.tiles = {{.dimensions = {8, 0}}}}), HasSubstr("has a tile"));
  const SplitConfigProto good{.dimension = 0, .split_indices = {1, 2}};
  EXPECT_EQ(with({.split_configs = {good}}), "no error");
  EXPECT_THAT(with({.split_configs = {good, good}}), HasSubstr("has a split"));
  EXPECT_THAT(with({.minor_to_major = {0, 1}, .split_configs = {good}}), HasSubstr("has a split"));
  EXPECT_THAT(with({.split_configs = {{.dimension = 2}}}), HasSubstr("has a split"));
  EXPECT_THAT(with({.split_configs = {{.split_indices = {2, 1}}}}), HasSubstr("has a split"));

  EXPECT_THAT(error(make_shape(kS8, {1LL << 40, 1LL << 40, 0})), HasSubstr("overflows"));
  EXPECT_THAT(error({.element_type = kS8, .dimensions = {0}, .tuple_shapes = {make_shape(kS8)}}),
              HasSubstr("lists tuple members"));
  EXPECT_THAT(
      error({.element_type = kS8, .dimensions = {0}, .is_dynamic_dimension = {false, true}}),
      HasSubstr("that it does not have"));
  EXPECT_THAT(error({.element_type = kS8,
                     .dimensions = {1LL << 31, 0},
                     .is_dynamic_dimension = {true, true}}),
              HasSubstr("too large for a dynamic size"));
}

TEST(Literal, ReadsSubByteElementsWithOrWithoutSignExtension) {
  const LiteralProto literal{.shape = make_shape(kS4, {3}), .s4s = "\x0f\xff\x08"};
  EXPECT_THAT(to_array<int>(literal).value().values, ElementsAre(-1, -1, -8));
}

TEST(Literal, RandomLayoutsAndDynamicSizesFollowTheIndexFormula) {
  std::mt19937 random(1);
  for (int round = 0; round != 300; ++round) {
    const std::size_t rank = random() % 5;
    std::vector<std::int64_t> bounds(rank);
    std::vector<std::int64_t> order(rank);
    std::vector<std::int32_t> sizes(rank);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    std::size_t count = 1;
    for (std::size_t i = 0; i != rank; ++i) {
      bounds[i] = static_cast<std::int64_t>(random() % 4 + 1);
      sizes[i] = static_cast<std::int32_t>(bounds[i] - (random() % 4 == 0 ? 1 : 0));
      count *= static_cast<std::size_t>(sizes[i]);
    }
    ShapeProto shape = make_shape(kS32, bounds, order);
    shape.is_dynamic_dimension.assign(rank, true);
    std::vector<std::int32_t> values(count);
    std::iota(values.begin(), values.end(), 1);

    const LiteralProto literal = make_literal(shape, values, sizes).value();
    for (std::size_t flat = 0; flat != count; ++flat) {
      std::vector<std::size_t> index(rank);
      for (std::size_t i = rank, rest = flat; i-- != 0; rest /= std::size_t(sizes[i])) {
        index[i] = rest % std::size_t(sizes[i]);
      }
      std::size_t stored = 0;
      for (std::size_t stride = 1; const std::int64_t dimension : order) {
        stored += stride * index[std::size_t(dimension)];
        stride *= std::size_t(bounds[std::size_t(dimension)]);
      }
      ASSERT_EQ(literal.s32s.at(stored), values[flat]) << to_string(shape);
    }
    const Array array = to_array<std::int32_t>(literal).value();
    ASSERT_TRUE(array.values == values) << to_string(shape);
    ASSERT_TRUE(std::ranges::equal(array.dimensions, sizes));
  }
}

TEST(Literal, ReadsATransposedArrayOfSeveralChunks) {
  std::vector<std::uint16_t> values(401 * 503);
  std::iota(values.begin(), values.end(), 0);
  for (const PrimitiveType type : {kU16, kF32, kF64}) {
    const auto array =
        to_array<double>(*make_literal(make_shape(type, {401, 503}, {0, 1}), values));
    EXPECT_TRUE(std::ranges::equal(array.value().values, values));
    EXPECT_EQ(array->at(1, 2), 505);
    EXPECT_THROW((void)array->at(0, 503), std::out_of_range);
    EXPECT_THROW((void)array->at(0), std::out_of_range);
  }
}

TEST(Literal, IsReadOnlyAsATypeThatLosesNothing) {
  static_assert(can_read_as<float>(kBf16) && can_read_as<float>(kS16) && can_read_as<bool>(kPred));
  static_assert(can_read_as<double>(kU32) && can_read_as<std::int16_t>(kU8));
  static_assert(!can_read_as<float>(kS32) && !can_read_as<double>(kS64));
  static_assert(!can_read_as<std::int8_t>(kU8) && !can_read_as<std::uint64_t>(kS2));
  static_assert(!can_read_as<double>(kC64) && !can_read_as<std::int64_t>(kF4e2m1fn));
  static_assert(!can_read_as<bool>(kS1) && !can_read_as<float>(kToken));
  EXPECT_EQ(error_of(to_array<float>(*make_literal(make_shape(kF64), {1}))),
            "f64 elements need a wider C++ type");
}

TEST(Literal, KeepsTheBitsOfANan) {
  // The x87 makes a signalling NaN quiet if the compiler has it load one.
  constexpr std::uint32_t kQuiet = FLT_EVAL_METHOD == 2 ? 0x400000 : 0;
  const auto nan = std::bit_cast<float>(0xff812345U);
  const auto array = to_array<float>(*make_literal(make_shape(kF32), {nan}));
  EXPECT_EQ(std::bit_cast<std::uint32_t>(array.value().at()) | kQuiet, 0xff812345U | kQuiet);
  const auto widened = to_array<float>({.shape = make_shape(kBf16), .bf16s = "\x81\x7f"});
  EXPECT_EQ(std::bit_cast<std::uint32_t>(widened.value().at()) | kQuiet, 0x7f810000U | kQuiet);
}

TEST(Literal, RefusesValuesThatTheTypeLacks) {
  EXPECT_EQ(error_of(make_literal(make_shape(kS4, {3}), {7, -8, 8})),
            "s4[3]{0} cannot hold the value at index 2");
  EXPECT_FALSE(make_literal(make_shape(kS4), {-9}));
  EXPECT_FALSE(make_literal(make_shape(kU64), {-1}));
  EXPECT_FALSE(make_literal(make_shape(kS64), {~std::uint64_t{0}}));
  EXPECT_FALSE(make_literal(make_shape(kS64), {0x1p63}));
  EXPECT_FALSE(make_literal(make_shape(kS32), {0.5}));
  EXPECT_FALSE(make_literal(make_shape(kS32), {kNan}));
  EXPECT_FALSE(make_literal(make_shape(kPred), {2}));
  EXPECT_FALSE(make_literal(make_shape(kF4e2m1fn), {kNan}));
  EXPECT_FALSE(make_literal(make_shape(kF32), {std::complex(1.0, 2.0)}));
  EXPECT_THAT(make_literal(make_shape(kS64), {-0x1p63}).value().s64s, ElementsAre(INT64_MIN));
  EXPECT_THAT(make_literal(make_shape(kU64), {UINT64_MAX}).value().u64s, ElementsAre(UINT64_MAX));
}

TEST(Literal, RefusesAWrongCount) {
  const ShapeProto shape = make_shape(kF32, {2, 3});
  EXPECT_EQ(error_of(to_array<float>({.shape = shape, .f32s = {1, 2, 3, 4, 5}})),
            "f32[2,3]{1,0} needs 6 elements, but has 5");
  EXPECT_EQ(error_of(to_array<float>({.shape = make_shape(kF16), .f16s = "abc"})),
            "f16[] needs 2 bytes, but has 3");
  EXPECT_EQ(error_of(make_literal(shape, {1})), "f32[2,3]{1,0} needs 6 elements, but has 1");
  EXPECT_EQ(error_of(make_literal(shape, std::forward_list<int>(5))),
            "f32[2,3]{1,0} needs 6 elements, but has 5");
  EXPECT_EQ(error_of(make_literal(shape, std::forward_list<int>(7))),
            "f32[2,3]{1,0} was given too many elements");
}

TEST(Literal, RefusesMalformedShapes) {
  const auto error = [](const ShapeProto& shape, const Repeated<std::int32_t>& sizes = {}) {
    return error_of(to_array<int>({.shape = shape, .s32s = {1, 2}, .dynamic_sizes = sizes}));
  };
  EXPECT_EQ(error_of(to_array<int>(LiteralProto())), "the literal has no shape");
  EXPECT_EQ(error(make_shape(kS32, {1, 2}, {1, 1})),
            "s32[1,2]{1,1} has a layout that does not list each dimension once");
  EXPECT_NE(error(make_shape(kS32, {2}, {-1})), "no error");
  EXPECT_NE(error(make_shape(kS32, {2}, {0, 1})), "no error");
  EXPECT_EQ(error(make_tuple_shape({})), "() is not an array");
  // The byte count of this shape wraps to that of two elements.
  EXPECT_THAT(error(make_shape(kS32, {(1LL << 62) + 2})), ::testing::EndsWith("too many elements"));

  ShapeProto shape = make_shape(kS32, {2});
  EXPECT_EQ(error(shape, {1}), "s32[2]{0} cannot have the size 1 in dimension 0");
  shape.is_dynamic_dimension = {true};
  EXPECT_EQ(error(shape, {3}), "s32[<=2]{0} cannot have the size 3 in dimension 0");
  EXPECT_EQ(error(shape, {-1}), "s32[<=2]{0} cannot have the size -1 in dimension 0");
  EXPECT_EQ(error(shape, {1, 1}), "s32[<=2]{0} needs one dynamic size for each dimension");
  shape.layout.mut().format = Format::kSparse;
  EXPECT_EQ(error(shape), "s32[<=2]{0} is sparse");
}

TEST(Literal, VisitsTheArraysOfNestedTuples) {
  const auto scalar = [](int value) { return *make_literal(make_shape(kS32), {value}); };
  LiteralProto tuple = make_tuple_literal(
      {scalar(5), {.shape = make_shape(kToken)}, make_tuple_literal({scalar(6), scalar(7)})});
  std::vector<std::string> seen;
  const auto note = [&](TupleIndex index, const ArrayView& array) {
    seen.push_back(::testing::PrintToString(std::vector(index.begin(), index.end())) +
                   std::to_string(to_array<int>(array).value().at()));
  };
  EXPECT_TRUE(for_each_array(tuple, note));
  EXPECT_THAT(seen, ElementsAre("{ 0 }5", "{ 2, 0 }6", "{ 2, 1 }7"));

  tuple.tuple_literals[2].tuple_literals[1].s32s.clear();
  EXPECT_EQ(error_of(for_each_array(tuple, note)),
            "tuple member 2.1: s32[] needs 1 elements, but has 0");
  tuple.tuple_literals[2].tuple_literals.pop_back();
  EXPECT_EQ(error_of(for_each_array(tuple, note)), "(s32[], s32[]) needs 2 members, but has 1");
  tuple.tuple_literals[0].shape = make_shape(kF32);
  EXPECT_EQ(error_of(for_each_array(tuple, note)), "f32[] stands where its tuple lists s32[]");
}

TEST(NarrowFloat, HasTheRangeOfEachFormat) {
  struct Range {
    PrimitiveType type;
    double smallest, largest, overflow;
  };
  for (const auto& [type, smallest, largest, overflow] :
       {Range{kF16, 0x1p-24, 65504, kInf}, Range{kBf16, 0x1p-133, 0x1.fep127, kInf},
        Range{kF8e5m2, 0x1p-16, 57344, kInf}, Range{kF8e4m3, 0x1p-9, 240, kInf},
        Range{kF8e3m4, 0x1p-6, 15.5, kInf}, Range{kF8e4m3fn, 0x1p-9, 448, kNan},
        Range{kF8e5m2fnuz, 0x1p-17, 57344, kNan}, Range{kF8e4m3fnuz, 0x1p-10, 240, kNan},
        Range{kF8e4m3b11fnuz, 0x1p-13, 30, kNan}, Range{kF6e3m2fn, 0x1p-4, 28, 28},
        Range{kF6e2m3fn, 0x1p-3, 7.5, 7.5}, Range{kF4e2m1fn, 0.5, 6, 6}}) {
    SCOPED_TRACE(to_string(type));
    EXPECT_EQ(rounded(type, smallest * 0.51), smallest);
    EXPECT_EQ(rounded(type, smallest * 0.5), 0);
    EXPECT_EQ(rounded(type, -largest), -largest);
    EXPECT_THAT(rounded(type, largest * 1.2), ::testing::NanSensitiveDoubleEq(overflow));
    EXPECT_THAT(rounded(type, kInf), ::testing::NanSensitiveDoubleEq(overflow));
  }
  EXPECT_EQ(rounded(kF8e8m0fnu, 1e-300), 0x1p-127);
  EXPECT_EQ(rounded(kF8e8m0fnu, 0x1p127), 0x1p127);
  EXPECT_EQ(rounded(kF8e8m0fnu, 3), 4);
  EXPECT_TRUE(std::isnan(rounded(kF8e8m0fnu, 0)) && std::isnan(rounded(kF8e8m0fnu, -1)));
}

TEST(NarrowFloat, RoundsBetweenAllNeighboursToNearestEven) {
  for (const auto& [type, name] : kNamedValues<PrimitiveType>) {
    const auto format = detail::format_of(type);
    if (!format || format->kind != detail::ElementKind::kNarrow || type == kF8e8m0fnu) continue;
    const detail::NarrowFloat& narrow = format->narrow;
    const auto code_of = [&](double value) {
      return narrow.narrow(detail::FloatBits<double>::of(value));
    };
    for (std::uint32_t code = 0; code + 1 != 1U << (format->bits - 1); ++code) {
      const double low = std::bit_cast<float>(narrow.widen(code));
      const double high = std::bit_cast<float>(narrow.widen(code + 1));
      if (!std::isfinite(high)) break;
      const double middle = (low + high) / 2;
      ASSERT_EQ(code_of(low), code) << name;
      ASSERT_EQ(code_of(std::nextafter(middle, low)), code) << name;
      ASSERT_EQ(code_of(middle), code + code % 2) << name;
      ASSERT_EQ(code_of(std::nextafter(middle, high)), code + 1) << name;
    }
  }
}

TEST(NarrowFloat, RoundsTiesBetweenPowersOfTwoUp) {
  for (int exponent = -127; exponent != 127; ++exponent) {
    const double low = std::ldexp(1.0, exponent);
    ASSERT_EQ(rounded(kF8e8m0fnu, std::nextafter(1.5 * low, 0.0)), low);
    ASSERT_EQ(rounded(kF8e8m0fnu, 1.5 * low), 2 * low);
  }
  EXPECT_TRUE(std::isnan(rounded(kF8e8m0fnu, 0x1.8p127)));
}

TEST(NarrowFloat, RoundsALongIntegerOnce) {
  constexpr std::int64_t kJustOverATie = (1LL << 60) + (1LL << 52) + 1;
  const auto literal = make_literal(make_shape(kBf16, {2}), {kJustOverATie, -kJustOverATie});
  EXPECT_THAT(to_array<double>(literal.value())->values, ElementsAre(0x1.02p60, -0x1.02p60));
}

}  // namespace
}  // namespace xlawire
