#include <every_kind.pb.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "support/compiled_codecs.hpp"
#include "text/oracle.hpp"
#include "text/spellings.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind;
using namespace std::string_view_literals;
using enum TextErrorCode;

struct Refusal {
  std::string_view text;
  TextErrorCode code;
  std::string_view message;
};

void expect_refused(const Refusal& refusal, bool by_libprotobuf_too) {
  SCOPED_TRACE(refusal.text);
  const auto parsed = from_text<EveryKind>(refusal.text);
  ASSERT_FALSE(parsed);
  EXPECT_EQ(parsed.error().code, refusal.code);
  EXPECT_THAT(parsed.error().message(), ::testing::HasSubstr(refusal.message));
  kinds_reference::EveryKind theirs;
  EXPECT_EQ(parse_text(refusal.text, theirs), !by_libprotobuf_too);
}

std::string nested(std::string_view opener, int levels) {
  std::string text;
  for (int i = 0; i != levels; ++i) text += opener;
  return text.append(static_cast<std::size_t>(levels), '}');
}

TEST(TextParsing, ReadsWhatPeopleTypeAsLibprotobufDoes) {
  for (const Spelling& spelling : kSpellings) {
    SCOPED_TRACE(spelling.typed);
    const auto parsed = from_text<EveryKind>(spelling.typed);
    ASSERT_TRUE(parsed) << parsed.error();
    EXPECT_EQ(to_text(*parsed), spelling.printed);
    kinds_reference::EveryKind theirs;
    ASSERT_TRUE(parse_text(spelling.typed, theirs));
    EXPECT_EQ(encode(*parsed).value(),
              encode(decode<EveryKind>(theirs.SerializeAsString()).value()).value());
  }
}

TEST(TextParsing, RefusesWhatLibprotobufDoes) {
  for (const Refusal& refusal : std::initializer_list<Refusal>{
           {"leaf {\n  nmae: 1\n}", kUnknownName, "line 2, column 3: Leaf has no field 'nmae'"},
           {"one_string: 'é€' x", kUnknownName, "line 1, column 18:"},
           {"one_color: PINK", kUnknownName, "column 12: 'one_color' has no value 'PINK'"},
           {"one_color: 'RED'", kSyntax, "an enum value, found a string"},
           {"bool_to_int32 { 3: 1 }", kUnknownName, "a map's entry has no field '3'"},
           {"\nleaf {\n id: 1\n", kSyntax,
            "line 4, column 1: expected a field name or the '}' for line 2"},
           {"leaf < }", kSyntax, "the '>' for line 1, found '}'"},
           {"}", kSyntax, "expected a field name, found '}'"},
           {"[some.extension]: 1", kSyntax, "expected a field name, found '['"},
           {"one_int32 1", kSyntax, "expected ':', found '1'"},
           {"one_int32:", kSyntax, "expected an integer, found the end of the text"},
           {"one_int32: 1,,", kSyntax, "found ','"},
           {"one_int32: [1]", kSyntax, "found '['"},
           {"packed_int32: [1,]", kSyntax, "found ']'"},
           {"packed_int32: [1 2]", kSyntax, "expected ',' or ']'"},
           {"leaf: 1", kSyntax, "expected '{'"},
           {"one_bytes { a: 1 }", kSyntax, "'one_bytes' is kept as bytes"},
           {"one_bytes: < a: 1 >", kSyntax, "'one_bytes' is kept as bytes"},
           {"one_int32: 1.0", kSyntax, "expected an integer, found '1.0'"},
           {"one_int32: 1one_bool: t", kSyntax, "expected an integer"},
           {"one_int32: +1", kSyntax, "found '+'"},
           {"one_int32: 0x", kSyntax, "found '0x'"},
           {"one_int32: 09", kSyntax, "octal digits"},
           {"one_uint32: -0", kSyntax, "an unsigned integer"},
           {"one_int32: 2147483648", kOutOfRange, "'2147483648' is out of range"},
           {"one_int32: -2147483649", kOutOfRange, "out of range"},
           {"one_uint64: 18446744073709551616", kOutOfRange, "out of range"},
           {"one_bool: 2", kOutOfRange, "out of range"},
           {"one_bool: TRUE", kSyntax, "true or false"},
           {"one_float: 0x10", kSyntax, "a decimal number"},
           {"one_float: 010", kSyntax, "a decimal number"},
           {"one_float: 1e", kSyntax, "a decimal number"},
           {"one_float: 1.2.3", kSyntax, "a decimal number"},
           {"one_float: .", kSyntax, "a decimal number"},
           {"one_float: 1,5", kSyntax, "expected ':'"},
           {"one_string: abc", kSyntax, "a quoted string"},
           {"one_string: \u201cabc\u201d", kSyntax, "the character U+201c"},
           {"\x1b[2J", kSyntax, "the byte 0x1b"},
           {"one_string: 'a\nb'", kSyntax, "column 13: this string is not closed"},
           {"one_string: 'a\\", kSyntax, "invalid escape"},
           {"one_string: 'a\0'"sv, kSyntax, "a zero byte"},
           {R"(one_string: 'C:\data')", kSyntax, "column 16: invalid escape"},
           {R"(one_string: '\xg')", kSyntax, "invalid escape"},
           {R"(one_string: '\u12')", kSyntax, "needs 4 hex digits"},
           {"leaf {} leaf {}", kDuplicate, "column 9: 'leaf' is given twice"},
           {"last_number: 1 leaf {} last_number: 1", kDuplicate, "'last_number' is given twice"},
           {"bool_case: f leaf_case {}", kDuplicate, "only one of 'leaf_case', 'int32_case'"},
           {"\xff\xfel\0e\0"sv, kEncoding, "UTF-16"},
           {"\xfe\xff\0l\0e"sv, kEncoding, "UTF-16"},
           {"l\0e\0"sv, kEncoding, "UTF-16"},
       }) {
    expect_refused(refusal, true);
  }
}

TEST(TextParsing, RefusesWhatLibprotobufWouldLoseOrCouldNotEncode) {
  for (const Refusal& refusal : std::initializer_list<Refusal>{
           {"one_int32: 0 one_int32: 1", kDuplicate, "given twice"},
           {R"(one_string: '\377')", kEncoding, "column 13: invalid UTF-8 in 'one_string'"},
           {R"(one_string: '\ud800')", kEncoding, "invalid UTF-8"},
           {R"(one_bytes: '\400')", kOutOfRange, "an escape past \\377"},
           {R"(one_bytes: '\U00110000')", kOutOfRange, "no such character"},
           {"# old Mac\rone_int32: 1\r", kSyntax, "a lone carriage return"},
       }) {
    expect_refused(refusal, false);
  }
}

TEST(TextParsing, RefusesNumberedFieldsThatLeaveDoubt) {
  for (const Refusal& refusal : std::initializer_list<Refusal>{
           {"200 { 1: 2 }", kAmbiguous, "'# message' or '# group'"},
           {"200: -1", kAmbiguous, "an unsigned decimal"},
           {"200: 0x1", kAmbiguous, "8 or 16 digits"},
           {"200: 1.5", kSyntax, "an integer"},
           {"3: 1", kAmbiguous, "by its name, 'one_int32'"},
           {"23: 'a'", kAmbiguous, "by its name, 'packed_int32'"},
           {"0: 1", kSyntax, "a field number"},
           {"536870912: 1", kOutOfRange, "out of range"},
           {"200 { # message\n id: 1 }", kSyntax, "a field number"},
           {"200 { # message\n 1 { # group\n } }", kTooDeep, "give that as a string"},
       }) {
    expect_refused(refusal, true);
  }
}

TEST(TextParsing, ReadsWindowsFilesLikeCleanOnes) {
  const std::string clean = "one_float: nan  # payload 0x000001\n200 {  # message\n  1: 2\n}\n";
  std::string saved = "\xef\xbb\xbf";
  for (const char c : clean) saved += c == '\n' ? " \r\n" : std::string(1, c);
  EXPECT_EQ(to_text(from_text<EveryKind>(saved).value()), clean);

  EXPECT_EQ(from_text<EveryKind>("\xef\xbb\xbf x").error().column, 2U);
  const TextError error = from_text<EveryKind>("\xef\xbb\xbf\r\n\r\n x").error();
  EXPECT_EQ(std::tuple(error.line, error.column, error.offset), std::tuple(3U, 2U, 8U));
}

TEST(TextParsing, SkipsTheMarkerOfDebugString) {
  for (const std::string marker : {"goo.gle/debugstr\n", "goo.gle/debugproto  \r\n",
                                   "goo.gle/debugonly   ", "\xef\xbb\xbf goo.gle/debugstr\n"}) {
    SCOPED_TRACE(marker);
    EXPECT_EQ(to_text(from_text<EveryKind>(marker + "one_float: 1").value()), "one_float: 1\n");
    EXPECT_EQ(to_text(from_text<EveryKind>(marker).value()), "");
  }
  EXPECT_EQ(from_text<EveryKind>("goo.gle/debugstr\nx").error().line, 2U);
  EXPECT_EQ(from_text<EveryKind>("one_float: 1\ngoo.gle/debugstr").error().code, kUnknownName);
}

TEST(TextParsing, ReadsNothingPastTheText) {
  for (const Spelling& spelling : kSpellings) {
    for (std::size_t size = 0; size != spelling.typed.size(); ++size) {
      const std::string_view cut = spelling.typed.substr(0, size);
      const std::vector<char> alone(cut.begin(), cut.end());
      const auto wire = text_to_wire(schema_of<EveryKind>(), {alone.data(), size});
      EXPECT_EQ(wire.value_or("refused"),
                text_to_wire(schema_of<EveryKind>(), cut).value_or("refused"));
    }
  }
}

TEST(TextParsing, NestsAsDeeplyAsDecoding) {
  for (const std::string_view opener : {"child {", "200 { # group\n"}) {
    EXPECT_TRUE(from_text<EveryKind>(nested(opener, 100)));
    EXPECT_EQ(from_text<EveryKind>(nested(opener, 101)).error().code, kTooDeep);
    EXPECT_EQ(from_text<EveryKind>(nested(opener, 100'000)).error().code, kTooDeep);
    EXPECT_TRUE(from_text<EveryKind>(nested(opener, 101), {.max_depth = 101}));
  }
  EXPECT_EQ(from_text<EveryKind>("bool_to_int32 {}", {.max_depth = 0}).error().column, 15U);
  EXPECT_TRUE(from_text<EveryKind>(nested("200 { # message\n", 10), {.max_depth = 0}));
  EXPECT_EQ(from_text<EveryKind>(nested("200 { # message\n", 11)).error().code, kTooDeep);
}

TEST(TextParsing, LimitsMemoryByTheSizeOfTheText) {
  std::string text = "one_int32: 1\none_bool: true\n";
  for (int i = 0; i != 1000; ++i) text += "children {}\n";
  EXPECT_TRUE(from_text<EveryKind>(text, {.max_memory = 0}));
  const auto refused = from_text<EveryKind>(text, {.max_memory = 0, .max_memory_per_byte = 10});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, kMemory);
  EXPECT_EQ(refused.error().line, 3U);
}

TEST(TextParsing, GivesEachPayloadItsLength) {
  for (const std::size_t size : {120U, 127U, 128U, 16'380U, 16'383U, 16'384U, 2'097'152U}) {
    const std::string label(size, 'x');
    const auto parsed = from_text<EveryKind>("leaf { label: '" + label + "' } one_int32: 1");
    EXPECT_TRUE(parsed == (EveryKind{.one_int32 = 1, .leaf = kinds::Leaf{.label = label}})) << size;
  }
}

TEST(TextParsing, ReadsDecimalsAlikeWithEitherLibraryCall) {
  std::mt19937_64 random(1);
  for (int i = 0; i != 5000; ++i) {
    std::string text = std::to_string(random() >> (random() % 64));
    if (i % 2 == 0) text.insert(random() % (text.size() + 1), ".");
    if (i % 3 != 0) text += "e" + std::to_string(static_cast<int>(random() % 700) - 350);
    const double expected = std::strtod(text.c_str(), nullptr);
    ASSERT_EQ(detail::parse_decimal(text), expected) << text;
    ASSERT_EQ(detail::parse_decimal_with_strtod(text), expected) << text;
  }
}

}  // namespace
}  // namespace xlawire::testing
