// The smallest input for each fault that a fuzzer or the conformance runner has shown.
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/compiled_codecs.hpp"

namespace xlawire {
namespace {

using namespace std::string_view_literals;
using kinds::EveryKind;

std::string fault_in_shape(std::string_view input) {
  const auto shape = decode<ShapeProto>(input);
  if (shape) return "none";
  std::string numbers;
  for (const FieldPath::Step& step : shape.error().path.steps()) {
    numbers += std::to_string(step.number) + '.';
  }
  return numbers + " at " + std::to_string(shape.error().offset);
}

TEST(FuzzFindings, TagPast32BitsIsRefused) {
  const auto shape = decode<ShapeProto>("\x90\x80\x80\x80\x10\x0b"sv);
  ASSERT_FALSE(shape);
  EXPECT_EQ(shape.error().code, ErrorCode::kBadTag);
  EXPECT_TRUE(decode<ShapeProto>("\xf8\xff\xff\xff\x0f\x0b"sv));
}

TEST(FuzzFindings, BoolInAMapIsTrueAbove32BitsToo) {
  const auto message = decode<EveryKind>("\xea\x05\x08\x08\x80\x80\x80\x80\x10\x10\x07"sv);
  EXPECT_EQ(message.value().bool_to_int32.at(true), 7);
}

TEST(FuzzFindings, MissingValueAtTheEndOfASubMessageNamesItsOwnField) {
  EXPECT_EQ(fault_in_shape("\x2a\x01\x20"), "5.4. at 3");
  EXPECT_EQ(fault_in_shape("\x2a\x01\x20\x10\x0b"), "5.4. at 3");
  EXPECT_EQ(fault_in_shape("\x22\x03\x2a\x01\x20\x10\x0b"), "4.5.4. at 5");
  // At the same place, but in the next field.
  EXPECT_EQ(fault_in_shape("\x2a\x02\x20\x01\x14"), "2. at 4");
}

TEST(FuzzFindings, CopySharesNothingWithAStringThatWasAssignedAnAbsentOne) {
  EveryKind original{.optional_string = "old"};
  const EveryKind absent;
  original.optional_string = absent.optional_string;
  auto duplicate = copy(original, Memory::heap()).value();
  original.optional_string.mut() = "one";
  duplicate.optional_string.mut() = "two";
  EXPECT_EQ(*original.optional_string, "one");
}

}  // namespace
}  // namespace xlawire
