// Reading JSON. agreement_test.cpp reads libprotobuf's JSON of every type.
#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/every_kind.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::testing {
namespace {

TextError json_error(std::string_view json, const Limits& limits = {}) {
  return from_json<kinds::EveryKind>(json, limits).error_or({.reason = "accepted"});
}

TEST(JsonParse, TakesEverySpellingOfTheMapping) {
  const std::map<std::string, std::string> texts{
      {"\xef\xbb\xbf {\r\n\t}\r\n", ""},
      {R"({"oneInt32": 1, "one_int64": "-2", "lastShortTag": 3})",
       "one_int32: 1 one_int64: -2 last_short_tag: 3"},
      {R"({"packedInt32": ["7", 1e3, 2.50e1, -0, "\u0031", -2147483648, 0e99999999999999999999]})",
       "packed_int32: [7, 1000, 25, 0, 1, -2147483648, 0]"},
      {R"({"oneInt64": 9007199254740993.0, "oneUint64": 18446744073709551615, "oneSint32": -3})",
       "one_int64: 9007199254740993 one_uint64: 18446744073709551615 one_sint32: -3"},
      {R"({"packedFloat": ["NaN", "-Infinity", "1.5", -0.0, 3.4028235e38, 1e-60]})",
       "packed_float: [nan, -inf, 1.5, -0.0, 3.4028235e38, 0]"},
      {R"({"packedColor": ["RED", "CRIMSON", 300, 77, "-1"]})",
       "packed_color: [1, 1, 300, 77, -1]"},
      {R"({"oneString": "\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\u0000"})",
       R"(one_string: "\"\\/\b\f\n\r\t\u00e9\U0001f600\0")"},
      {R"({"blobs": ["", "YQ==", "YQ", "YWI=", "-_-_", "+/+/"]})",
       R"(blobs: ["", "a", "a", "ab", "\373\377\277", "\373\377\277"])"},
      {R"({"leaf": null, "strings": null, "int32Case": null, "boolCase": false, "optionalInt32": 0})",
       "bool_case: false optional_int32: 0"},
      {R"({"leaf": {}, "leaves": [{"next": {"id": 1}}, {}], "packedBool": []})",
       "leaf {} leaves { next { id: 1 } } leaves {}"},
      {R"({"boolToInt32": {"true": 1}, "int32ToChild": {"-5": {"oneBool": true}}})",
       "bool_to_int32 { key: true value: 1 } int32_to_child { key: -5 value { one_bool: true } }"}};
  for (const auto& [json, text] : texts) {
    EXPECT_EQ(to_text(from_json<kinds::EveryKind>(json).value()),
              to_text(from_text<kinds::EveryKind>(text).value()));
  }
}

TEST(JsonParse, RefusesWhatIsNoJsonOrWouldBeChanged) {
  using enum TextErrorCode;
  const std::map<TextErrorCode, std::vector<std::string>> members{
      {kSyntax,
       {R"("oneInt32": 01)",
        R"("oneInt32": +1)",
        R"("oneInt32": " 1")",
        R"("oneInt32": "")",
        R"("oneInt32": 1,)",
        R"(oneInt32: 1)",
        R"('oneInt32': 1)",
        R"("oneFloat": NaN)",
        R"("oneFloat": 1.)",
        R"("oneBool": 1)",
        R"("oneBool": "true")",
        R"("oneString": 1)",
        R"("oneString": "\x41")",
        "\"oneString\": \"\n\"",
        R"("oneBytes": "YQ=")",
        R"("oneBytes": "Y")",
        R"("strings": "a")",
        R"("strings": [null])",
        R"("stringToString": {"a": null})",
        R"("int64ToDouble": {1: 1})",
        "} {",
        "# note\n"}},
      {kOutOfRange,
       {R"("oneInt32": 2147483648)", R"("oneInt32": 0.5)", R"("oneUint32": -1)",
        R"("oneUint64": 18446744073709551616)", R"("oneInt64": 1e19)", R"("oneFloat": 3.5e38)",
        R"("oneDouble": -1e309)"}},
      {kDuplicate,
       {R"("oneInt32": 0, "one_int32": 1)", R"("strings": [], "strings": [])",
        R"("int32Case": 1, "boolCase": true)", R"("int64ToDouble": {"1": 1, "1e0": 2})"}},
      {kEncoding, {R"("oneString": "\ud800")", "\"oneString\": \"\xff\""}},
      {kUnknownName, {R"("OneInt32": 1)", R"("oneColor": "red")"}}};
  for (const auto& [code, list] : members) {
    for (const std::string& member : list) {
      const TextError error = json_error("{" + member + "}");
      EXPECT_TRUE(error.code == code && error.reason != "accepted") << member << ": " << error;
    }
  }
}

TEST(JsonParse, AnErrorHasLineColumnAndPath) {
  EXPECT_EQ(json_error("{\"leaves\": [{},\n  {\"next\": {\"id\": true}}]}").message(),
            "line 2, column 19: EveryKind.leaves[1].next.id: expected a number, found 'true'");
}

TEST(JsonParse, EveryCutIsAnError) {
  const std::string json =
      R"({"leaves":[{"id":-1.0e+1,"label":"a\u00e9\n"}],"oneBool":true,"leaf":null})";
  ASSERT_TRUE(from_json<kinds::EveryKind>(json));
  for (std::size_t size = 0; size != json.size(); ++size) {
    const std::vector<char> cut(json.data(), json.data() + size);
    EXPECT_FALSE(from_json<kinds::EveryKind>({cut.data(), size})) << size;
  }
}

TEST(JsonParse, HasTheLimitsOfDecode) {
  const std::string nested = R"({"int32ToChild": {"1": {"leaf": {}}}})";
  EXPECT_TRUE(from_json<kinds::EveryKind>(nested, {.max_depth = 3}));
  EXPECT_EQ(json_error(nested, {.max_depth = 2}).code, TextErrorCode::kTooDeep);
  Limits little;
  little.max_memory = 100;
  little.max_memory_per_byte = 0;
  EXPECT_EQ(json_error(R"({"children": [{}, {}]})", little).code, TextErrorCode::kMemory);
}

TEST(JsonParse, ListsUnknownNamesOnRequest) {
  std::vector<std::string> skipped;
  const Schema& schema = schema_of<kinds::EveryKind>();
  const auto wire = json_to_wire(
      schema, R"({"novel": [{"a": "]"}, null, 1e3], "oneColor": "PINK", "oneInt32": 1})", skipped);
  EXPECT_EQ(wire.value(), "\x18\x01");
  EXPECT_THAT(skipped, ::testing::ElementsAre("EveryKind.novel", "one_color: PINK"));
  EXPECT_EQ(json_to_wire(schema, R"({"novel": )" + std::string(100'000, '['), skipped).error().code,
            TextErrorCode::kTooDeep);
}

}  // namespace
}  // namespace xlawire::testing
