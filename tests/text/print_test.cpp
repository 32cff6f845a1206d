#include <every_kind.pb.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/compiled_codecs.hpp"
#include "text/oracle.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::testing {
namespace {

using kinds::Color;
using kinds::EveryKind;
using kinds::Leaf;
using ::testing::PrintToString;
using namespace std::string_view_literals;

EveryKind parsed(std::string_view text) { return from_text<EveryKind>(text).value(); }

void expect_round_trip(const EveryKind& message, std::string_view text) {
  EXPECT_EQ(to_text(message), text);
  EXPECT_EQ(encode(parsed(text)).value(), encode(message).value());
}

TEST(TextPrinting, KeepsTheBitsOfNans) {
  const std::string_view text =
      "one_double: -nan  # payload 0x0000000000001\n"
      "one_float: nan  # payload 0x7fffff\n";
  expect_round_trip(decode<EveryKind>("\x09\1\0\0\0\0\0\xf0\xff\x15\xff\xff\xff\x7f"sv).value(),
                    text);
  kinds_reference::EveryKind theirs;
  EXPECT_TRUE(parse_text(text, theirs));
}

TEST(TextPrinting, GivesFloatsThatSurviveRoundingTwice) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (const float value : {7.038531e-26F, -7.038531e-26F, kLargest, -kLargest}) {
    const EveryKind message{.one_float = value};
    kinds_reference::EveryKind theirs;
    ASSERT_TRUE(parse_text(to_text(message), theirs));
    EXPECT_EQ(theirs.one_float(), value);
    EXPECT_EQ(parsed(to_text(message)), message);
    EXPECT_TRUE(json_matches(to_json(message).value(), theirs));
  }
}

TEST(TextPrinting, KeepsUnknownFields) {
  const auto expect = [](std::string_view bytes, std::string_view text) {
    expect_round_trip(decode<EveryKind>(bytes).value(), text);
  };
  expect("\xa0\1\x96\1\xa5\1\1\0\0\0\xa1\1\2\0\0\0\0\0\0\0\xa2\1\0"sv,
         "20: 150\n20: 0x00000001\n20: 0x0000000000000002\n20: \"\"\n");
  expect("\xa2\1\2\x08\1\xa3\1\x08\1\xa4\1",
         "20 {  # message\n  1: 1\n}\n20 {  # group\n  1: 1\n}\n");
  // A known number with another wire type.
  expect("\x1a\1a", "3: \"a\"\n");
  // These parse as messages, but would not come back the same.
  expect("\xa2\1\3\x08\x80\0"sv, "20: \"\\010\\200\\000\"\n");
  expect("\xa2\1\2CD", "20: \"CD\"\n");
}

TEST(TextPrinting, ShowsWhatEncodeRefuses) {
  EXPECT_EQ(to_text(Leaf{.label = "\xff"}), "label: \"\\377\"\n");
}

TEST(TextPrinting, StreamsUsersOwnTypesAndReadsWellInFailures) {
  const Leaf leaf{.id = 7, .next = Leaf{}};
  EXPECT_EQ(PrintToString(leaf), "id: 7\nnext {\n}\n");
  EXPECT_EQ(PrintToString(Box<Leaf>(leaf)), PrintToString(leaf));
  EXPECT_EQ(PrintToString(Box<Leaf>()), "(absent)");
  EXPECT_EQ(PrintToString(Optional<Color>(Color::kRed)), "RED");
  EXPECT_EQ(PrintToString(Repeated<Color>{Color::kGreen, Color{-9}}), "{ GREEN, -9 }");
  EXPECT_EQ(PrintToString(OpSharding::Type::kTuple), "TUPLE");
  EXPECT_EQ(PrintToString(HloInstructionProto::SliceDimensions{.limit = 3}), "limit: 3\n");
}

TEST(Json, FollowsTheMapping) {
  const auto json = [](std::string_view text) { return to_json(parsed(text)).value(); };
  EXPECT_EQ(json(""), "{}");
  EXPECT_EQ(json("one_int32: -1 one_int64: -1 one_fixed32: 1 one_fixed64: 1"),
            R"({"oneInt32":-1,"oneInt64":"-1","oneFixed32":1,"oneFixed64":"1"})");
  EXPECT_EQ(json("packed_float: [0.1, -0, inf, -inf, nan, -nan]"),
            R"({"packedFloat":[0.1,-0.0,"Infinity","-Infinity","NaN","NaN"]})");
  EXPECT_EQ(json("packed_color: [RED, 7] optional_bool: f"),
            R"({"packedColor":["RED",7],"optionalBool":false})");
  EXPECT_EQ(json(R"(blobs: ['', 'f', 'fo', '\373\377\277'])"),
            R"({"blobs":["","Zg==","Zm8=","+/+/"]})");
  EXPECT_EQ(
      json("string_to_leaf {} int64_to_double { key: -1 } uint32_to_bytes {} bool_to_int32 {}"),
      R"({"stringToLeaf":{"":{}},"int64ToDouble":{"-1":0},"uint32ToBytes":{"0":""},)"
      R"("boolToInt32":{"false":0}})");
  EXPECT_EQ(json(R"(one_string: '"\\\n\0\033\177\u009b\u2066<é\U0001f600')"),
            R"({"oneString":"\"\\\n\u0000\u001b\u007f\u009b\u2066\u003c\u00e9\ud83d\ude00"})");
}

TEST(Json, Indents) {
  EXPECT_EQ(to_json(parsed("leaf { numbers: [1, 2] next {} }"), {.indent = 2}).value(), R"({
  "leaf": {
    "numbers": [
      1,
      2
    ],
    "next": {}
  }
})");
}

TEST(Json, RefusesWhatItCannotCarryUnlessAskedToDropIt) {
  const EveryKind unknown = parsed("leaves {} leaves { next { 99: 1 } }");
  EXPECT_EQ(to_json(unknown).error().message(),
            "EveryKind.leaves[1].next: JSON cannot carry unknown fields");
  EXPECT_EQ(to_json(unknown, {.drop_unknown_fields = true}).value(),
            R"({"leaves":[{},{"next":{}}]})");

  const EveryKind nan = parsed("int64_to_double { value: nan # payload 0x1\n }");
  EXPECT_EQ(to_json(nan).error().message(),
            "EveryKind.int64_to_double[0].value: JSON cannot carry a NaN's payload");
  EXPECT_EQ(to_json(nan, {.drop_nan_payloads = true}).value(), R"({"int64ToDouble":{"0":"NaN"}})");

  EXPECT_EQ(to_json(Leaf{.label = "\xff"}).error().message(), "Leaf.label: invalid UTF-8");
}

/// Its strings span many chunks, with the longest escapes across every boundary.
EveryKind large_message() {
  EveryKind message;
  for (int i = 0; i != 20'000; ++i) {
    message.one_string += i < 1000 ? "\1" : "a\U0001f600";
    message.one_bytes += "\xff\xfe";
    message.packed_int64.push_back(i);
  }
  return message;
}

TEST(Sinks, GetBoundedChunks) {
  const EveryKind message = large_message();
  kinds_reference::EveryKind theirs;
  ASSERT_TRUE(theirs.ParseFromString(encode(message).value()));
  std::string all;
  const auto gather = [&](std::string_view chunk) {
    EXPECT_LE(chunk.size(), TextSink::kMaxChunkSize);
    all += chunk;
  };
  EXPECT_TRUE(write_text(message, gather));
  EXPECT_TRUE(all == print_text(theirs));
  all.clear();
  EXPECT_TRUE(write_json(message, gather));
  EXPECT_TRUE(json_matches(all, theirs));
}

TEST(Sinks, CanStopOrThrow) {
  const EveryKind message = large_message();
  int calls = 0;
  const auto refuse = [&](std::string_view /*chunk*/) { return ++calls == 0; };
  EXPECT_FALSE(write_text(message, refuse));
  EXPECT_EQ(write_json(message, refuse).error().code, JsonErrorCode::kStopped);
  EXPECT_EQ(calls, 2);

  const auto raise = [](std::string_view /*chunk*/) { throw std::runtime_error("disk full"); };
  EXPECT_THROW(write_text(message, raise), std::runtime_error);
  EXPECT_THROW((void)write_json(message, raise), std::runtime_error);
}

TEST(Parts, PrintOnTheirOwn) {
  const EveryKind message =
      parsed("leaves { id: 1 } leaves { id: 2 } bool_to_int32 [{}, {key: t}]");
  const auto both = [&](std::string_view name, std::size_t index = FieldRef::kAll) {
    const FieldRef part{message, *schema_of<EveryKind>().find(name), index};
    std::string all;
    const auto gather = [&](std::string_view chunk) { all += chunk; };
    EXPECT_TRUE(write_text(part, gather) && write_json(part, gather));
    return all;
  };
  EXPECT_EQ(both("leaves", 1), "leaves {\n  id: 2\n}\n{\"id\":\"2\"}");
  EXPECT_EQ(both("bool_to_int32", 1), "bool_to_int32 {\n  key: true\n  value: 0\n}\n{\"true\":0}");
  EXPECT_EQ(both("one_color"), "one_color: BLACK\n\"BLACK\"");
  EXPECT_EQ(both("strings"), "[]");
  EXPECT_EQ(both("optional_int32"), "null");
  EXPECT_EQ(both("leaf"), "null");
}

TEST(MessageRefs, ReachEveryPart) {
  const EveryKind message = parsed("leaves {} leaves { 99: 1 } leaf_case { id: 3 }");
  const MessageRef root = message;
  const auto field = [&](std::string_view name) -> auto& { return *root.schema().find(name); };
  EXPECT_EQ(root.count(field("leaves")), 2U);
  EXPECT_EQ(root.count(field("leaf_case")), 1U);
  EXPECT_EQ(root.count(field("child_case")), 0U);
  EXPECT_EQ(root.child(field("leaves"), 1).unknown_fields().size(), 3U);
  EXPECT_EQ(PrintToString(root.child(field("leaf_case"))), "id: 3\n");
  EXPECT_EQ(to_text(root.child(field("child_case")).child(field("leaves"), 5)), "");
  EXPECT_EQ(root.schema().find("leave"), nullptr);
  EXPECT_EQ(root.schema().find(20), nullptr);
}

}  // namespace
}  // namespace xlawire::testing
