// Framed snapshots and .npy files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/corpus.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/tensor/tensor.hpp"

namespace xlawire {
namespace {

using enum PrimitiveType;
using namespace std::string_view_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string corpus_file(const std::string& name) {
  return testing::read_file(testing::data_path("corpus") / name);
}

// Short messages only: each length takes one byte.
std::string frame(const ShapeProto& shape, std::string_view elements,
                  const std::string& descriptor_tail = "") {
  const auto sized = [](const std::string& body) { return static_cast<char>(body.size()) + body; };
  std::string argument = sized(encode(shape).value()).insert(1, 7, '\0');
  argument += elements;
  const std::string descriptor = '\x10' + sized(argument).substr(0, 1) + descriptor_tail;
  return sized('\x12' + sized('\x12' + sized(descriptor))) + argument;
}

LiteralProto argument_of(const std::string& file) {
  return decode_framed(file).value().partitions.at(0).arguments.at(0);
}

std::string error_of(const std::string& file) {
  return view_framed(file).error_or({.text = "no error"}).message();
}

TEST(Framed, ReadsTheRealFile) {
  const std::string file = corpus_file("softmax_inputs.framed.HloUnoptimizedSnapshot.pb");
  const HloUnoptimizedSnapshot snapshot = decode_framed(file).value();
  const auto& parameters = snapshot.hlo_module->host_program_shape->parameters;
  const HloInputs& inputs = snapshot.partitions.at(0);
  ASSERT_EQ(inputs.arguments.size(), parameters.size());
  EXPECT_TRUE(inputs.arguments_descriptors.empty());
  for (std::size_t i = 0; i != parameters.size(); ++i) {
    EXPECT_EQ(to_string(*inputs.arguments[i].shape), to_string(parameters[i]));
    EXPECT_TRUE(view_array(inputs.arguments[i]));
  }
  for (std::size_t size = 0; size < file.size(); size += 61) {
    const auto cut = view_framed(std::string_view(file).substr(0, size));
    ASSERT_EQ(cut.error_or({}).code, TensorErrorCode::kCutOff) << size;
  }
}

TEST(Framed, UnpacksSubByteElements) {
  EXPECT_EQ(argument_of(frame(make_shape(kS4, {3}), "\x2f\x08")).s4s, "\x0f\x02\x08");
  EXPECT_THAT(argument_of(frame(make_shape(kPred, {9}), "\x05\x01")).preds,
              ElementsAre(1, 0, 1, 0, 0, 0, 0, 0, 1));
}

TEST(Framed, CompletesShapesForXla) {
  ShapeProto packed = make_shape(kS4, {1, 2});
  packed.layout.mut().element_size_in_bits = 4;
  packed.is_dynamic_dimension = {false};
  const LiteralProto member = make_literal(make_shape(kS4, {1, 2}), {-1, 2}).value();
  EXPECT_TRUE(argument_of(frame(make_tuple_shape({packed}), "\x2f")) ==
              make_tuple_literal({member}));
}

TEST(Framed, ReadsTuplesLayoutsAndDynamicSizes) {
  ShapeProto dynamic = make_shape(kS16, {2, 2}, {0, 1});
  dynamic.is_dynamic_dimension = {true, false};
  const std::string file =
      frame(make_tuple_shape({make_shape(kU8), dynamic}), "\x09\1\0\0\0\2\0\0\0\1\0\2\0\3\0\4\0"sv);
  const LiteralProto member = argument_of(file).tuple_literals.at(1);
  EXPECT_EQ(member.s16s, "\1\0\2\0\3\0\4\0"sv);
  EXPECT_THAT(member.dynamic_sizes, ElementsAre(1, 2));

  std::vector<Array<int>> arrays;
  EXPECT_TRUE(for_each_array(view_framed(file).value().partitions[0][0],
                             [&](TupleIndex /*index*/, const ArrayView& array) {
                               arrays.push_back(to_array<int>(array).value());
                             }));
  EXPECT_THAT(arrays, ElementsAre(Array<int>{{}, {9}}, Array<int>{{1, 2}, {1, 3}}));
}

TEST(Framed, KeepsDescriptorsThatHaveUnknownFields) {
  const auto snapshot = decode_framed(frame(make_shape(kU8), "a", "\x78\x01"));
  EXPECT_EQ(snapshot.value().partitions[0].arguments_descriptors.size(), 1U);
}

TEST(Framed, NamesEachFault) {
  const ShapeProto shape = make_shape(kU8, {2});
  EXPECT_EQ(error_of(frame(shape, "a")),
            "argument 0 of partition 0: u8[2]{0} needs 2 bytes, but has 1");
  EXPECT_THAT(error_of(frame(shape, "abc")), HasSubstr("needs 2 bytes, but has 3"));
  EXPECT_EQ(error_of(frame(shape, "ab") + "cd"), "2 bytes follow the last argument");
  EXPECT_THAT(error_of(frame(shape, "ab", "\x08\x01")), HasSubstr("format version 1"));
  EXPECT_THAT(error_of(frame(make_shape(kF6e2m3fn, {4}), "abc")), HasSubstr("no known packing"));

  std::string long_shape = frame(shape, "ab");
  long_shape[14] = '\x80';
  EXPECT_THAT(error_of(long_shape), HasSubstr("shape is longer than the argument"));
}

TEST(Npy, IsWhatNumPySavedForEveryElementType) {
  const auto snapshot = decode<HloSnapshot>(corpus_file("element_types.HloSnapshot.pb")).value();
  ASSERT_EQ(snapshot.arguments.size(), 33U);
  const std::string archive = corpus_file("element_types.expected.npz");
  for (std::size_t i = 0; const LiteralProto& argument : snapshot.arguments) {
    // In this zip file a member's bytes stand between its name and the next record's signature.
    const std::string name = "arg" + std::to_string(i++) + ".npy";
    EXPECT_NE(archive.find(name + to_npy(argument).value() + "PK"), std::string::npos) << name;
  }
}

std::string npy_file(const std::string& header, std::string_view elements) {
  return std::string("\x93NUMPY\x01\x00"sv) + static_cast<char>(header.size()) + '\0' + header +
         std::string(elements);
}

TEST(Npy, ReadsBackEveryElementType) {
  const auto snapshot = decode<HloSnapshot>(corpus_file("element_types.HloSnapshot.pb")).value();
  for (const LiteralProto& argument : snapshot.arguments) {
    const std::string file = to_npy(argument).value();
    EXPECT_EQ(to_npy(from_npy(file).value()).value(), file);
  }
}

TEST(Npy, ReadsEitherOrderAndByteOrder) {
  const auto read = [](const char* descr, const char* by_columns, std::string_view elements) {
    const std::string header = detail::joined(5, "", [&](std::size_t i) {
      return std::array{"{'descr': '", descr, "', 'fortran_order': ", by_columns,
                        ", 'shape': (1, 2, 2), }\n"}[i];
    });
    return from_npy(npy_file(header, elements)).value();
  };
  const auto expected = [](PrimitiveType type) {
    return make_literal(make_shape(type, {1, 2, 2}), {1, 2, 3, 4}).value();
  };
  EXPECT_EQ(read("<i2", "False", "\1\0\2\0\3\0\4\0"sv), expected(kS16));
  EXPECT_EQ(read(">u2", "True", "\0\1\0\3\0\2\0\4"sv), expected(kU16));
  EXPECT_EQ(read(">i4", "True", "\0\0\0\1\0\0\0\3\0\0\0\2\0\0\0\4"sv), expected(kS32));
  const std::string one_plus_2i =
      npy_file("{'descr': '>c8', 'fortran_order': False, 'shape': ()}", "\x3f\x80\0\0\x40\0\0\0"sv);
  EXPECT_THAT(from_npy(one_plus_2i).value().c64s, ElementsAre(1, 2));
}

TEST(Npy, NamesEachFault) {
  const auto error = [](const std::string& file) {
    return from_npy(file).error_or({.text = "no error"}).text;
  };
  const auto with = [](const std::string& descr, const std::string& shape) {
    return npy_file("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}",
                    "abcd");
  };
  const std::string good = with("'<f4'", "(1,)");
  EXPECT_EQ(error(good), "no error");
  for (std::size_t size = 0; size != good.size(); ++size)
    EXPECT_NE(error(good.substr(0, size)), "no error");
  EXPECT_THAT(error(with("'<f4'", "(1000000000000,)")),
              HasSubstr("needs 1000000000000 elements, but has 1"));
  EXPECT_THAT(error(with("'<f4'", "(-1,)")), HasSubstr("f32[-1]"));
  EXPECT_THAT(error(with("'<f4'", "(x,)")), HasSubstr("malformed"));
  EXPECT_THAT(error(with("'<V2'", "(2,)")), HasSubstr("save those as float32"));
  EXPECT_THAT(error(with("[('a', '<f4')]", "(1,)")), HasSubstr("no numbers"));
  EXPECT_THAT(error("PK\3\4"), HasSubstr(".npz"));
}

TEST(Npy, RefusesMoreDimensionsThanNumPyHas) {
  const auto literal = make_literal(make_shape(kS8, Repeated<std::int64_t>(65, 1)), {1});
  EXPECT_EQ(to_npy(literal.value()).error_or({}).code, TensorErrorCode::kUnsupported);
}

}  // namespace
}  // namespace xlawire
