#include "xlawire/tensor/shape.hpp"

#include <gtest/gtest.h>

#include <cstdint>

namespace xlawire {
namespace {

using enum PrimitiveType;

TEST(ShapeText, ShowsArraysAsXlaDoes) {
  EXPECT_EQ(to_string(make_shape(kF32, {8, 128})), "f32[8,128]{1,0}");
  EXPECT_EQ(to_string(make_shape(kF32, {8, 128}), ShowLayout::kNo), "f32[8,128]");
  EXPECT_EQ(to_string(make_shape(kF8e4m3fn, {2, 3, 4}, {0, 2, 1})), "f8e4m3fn[2,3,4]{0,2,1}");
  EXPECT_EQ(to_string(make_shape(kPred)), "pred[]");
  EXPECT_EQ(to_string(make_shape(kToken)), "token[]");
  EXPECT_EQ(to_string(make_shape(kOpaqueType)), "opaque[]");
  EXPECT_EQ(to_string(ShapeProto{.element_type = PrimitiveType(99), .dimensions = {2}}),
            "type99[2]");
}

TEST(ShapeText, ShowsDynamicDimensions) {
  ShapeProto shape = make_shape(kS32, {4, kUnboundedSize, 2});
  shape.is_dynamic_dimension = {true, true, false};
  EXPECT_EQ(to_string(shape), "s32[<=4,?,2]{2,1,0}");
}

TEST(ShapeText, ShowsEveryPartOfALayout) {
  ShapeProto shape = make_shape(kS4, {8, 128});
  LayoutProto& layout = shape.layout.mut();
  layout.tiles = {{.dimensions = {8, 128}}, {.dimensions = {kUnboundedSize, 1}}};
  layout.tail_padding_alignment_in_elements = 16;
  layout.index_primitive_type = kU32;
  layout.pointer_primitive_type = kU64;
  layout.element_size_in_bits = 4;
  layout.memory_space = 1;
  layout.split_configs = {{.dimension = 1, .split_indices = {32, 64}}};
  layout.physical_shape = make_shape(kU8, {512});
  layout.dynamic_shape_metadata_prefix_bytes = 8;
  EXPECT_EQ(to_string(shape),
            "s4[8,128]{1,0:T(8,128)(*,1)L(16)#(u32)*(u64)E(4)S(1)SC(1:32,64)P(u8[512]{0})M(8)}");

  ShapeProto scalar = make_shape(kF32);
  scalar.layout.mut().memory_space = 5;
  EXPECT_EQ(to_string(scalar), "f32[]{:S(5)}");
}

TEST(ShapeText, ShowsTuplesAndSignatures) {
  const ShapeProto scalar = make_shape(kS8);
  EXPECT_EQ(to_string(make_tuple_shape({make_shape(kF32, {2}), make_tuple_shape({})})),
            "(f32[2]{0}, ())");
  EXPECT_EQ(to_string(make_tuple_shape({scalar, scalar, scalar, scalar, scalar, scalar})),
            "(s8[], s8[], s8[], s8[], s8[], /*index=5*/s8[])");
  EXPECT_EQ(to_string(ShapeProto{.element_type = kBuffer, .tuple_shapes = {scalar}}), "b(s8[])");
  EXPECT_EQ(to_string(ProgramShapeProto{.parameters = {scalar, scalar}, .result = scalar}),
            "(s8[], s8[]) -> s8[]");
}

TEST(ElementCount, MultipliesWithoutOverflow) {
  constexpr std::int64_t kHuge = std::int64_t{1} << 32;
  EXPECT_EQ(element_count(make_shape(kF32)), 1U);
  EXPECT_EQ(element_count(make_shape(kF32, {8, 128})), 1024U);
  EXPECT_EQ(element_count(make_shape(kF32, {kHuge, kHuge, kHuge, 0})), 0U);
  EXPECT_EQ(element_count(make_shape(kF32, {kHuge, kHuge})).error().message(),
            "f32[4294967296,4294967296]{1,0} has too many elements");
  EXPECT_EQ(element_count(make_shape(kF32, {-1, -1})).error().code, TensorErrorCode::kBadShape);
  EXPECT_EQ(element_count(make_tuple_shape({})).error().code, TensorErrorCode::kWrongType);
}

}  // namespace
}  // namespace xlawire
