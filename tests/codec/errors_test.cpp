// What a failed call reports and leaves behind, the limits, and `Result`.
#include <cstdint>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"

namespace xlawire::testing {
namespace {

using enum ErrorCode;
using kinds::EveryKind, kinds::Leaf;

/// A small-code build has no names, and prints field numbers.
std::string by_build(const std::string& named, const std::string& numbered) {
  return kSmallCode ? numbered : named;
}

template <class T>
std::string message_of(const Result<T>& result) {
  return result ? "success" : result.error().message();
}

struct BadInput {
  const char* hex;
  ErrorCode code;
  std::size_t offset;
};

constexpr BadInput kBadInputs[] = {
    {"1801 00", kBadTag, 2},
    {"1801 1e", kBadTag, 2},
    {"1801 1f", kBadTag, 2},
    {"1801 9880808010 01", kBadTag, 2},
    {"1801 80", kTruncated, 2},
    {"1801 808080808000", kBadVarint, 2},
    {"18", kTruncated, 1},
    {"18 80", kTruncated, 1},
    {"18 8080808080808080808000", kBadVarint, 1},
    {"09 01020304050607", kTruncated, 1},
    {"15 010203", kTruncated, 1},
    {"7a", kTruncated, 1},
    {"7a 02 61", kTruncated, 1},
    {"7a 818080808000 61", kBadVarint, 1},
    {"7a 8080808010 61", kTruncated, 1},
    {"7a ffffffffffffffffff01 61", kTruncated, 1},
    {"7a 03 61ff62", kInvalidUtf8, 3},
    {"7a 03 61e282", kInvalidUtf8, 3},
    {"ba03 01 61  ba03 01 80", kInvalidUtf8, 7},
    {"ba03 01 61  ba03 05 61", kTruncated, 6},
    {"ba01 02 0180", kBadPackedField, 4},
    {"b201 03 010203", kBadPackedField, 5},
    {"ba01 0c 01 8080808080808080808000", kBadVarint, 4},
    {"8a01 02 1205 6162636465", kTruncated, 4},
    {"1801 0c", kBadGroup, 2},
    {"0b 1801 14", kBadGroup, 3},
    {"0b 1801", kTruncated, 2},
    {"0b 1801 00", kBadTag, 3},
    {"0b 7a05", kTruncated, 2},
};

TEST(DecodeErrors, HaveACodeAndTheOffsetOfTheFault) {
  for (const BadInput& bad : kBadInputs) {
    SCOPED_TRACE(bad.hex);
    const std::string input = from_hex(bad.hex);
    const Result<EveryKind> alone = decode<EveryKind>(input);
    ASSERT_EQ(code_of(alone), bad.code);
    EXPECT_EQ(alone.error().offset, bad.offset);

    const std::string embedded = padded(field(18, input));
    const Result<EveryKind> inner = decode<EveryKind>(embedded);
    ASSERT_EQ(code_of(inner), bad.code);
    EXPECT_EQ(inner.error().offset, padded("").size() / 2 + 3 + bad.offset);
    ASSERT_FALSE(inner.error().path.steps().empty());
    EXPECT_EQ(inner.error().path.steps()[0].number, 18U);
  }
}

TEST(DecodeErrors, LeaveTheMessageOfAMergeAsItWas) {
  const EveryKind before{.one_int32 = 5, .leaf = Leaf{.id = 1}, .strings = {"a"}};
  const std::string good = field(3, 0) + field(17, field(1, 0)) + field(55, "b") + field(3000, 1);
  for (const BadInput& bad : kBadInputs) {
    EveryKind message = before;
    EXPECT_EQ(code_of(merge(message, good + from_hex(bad.hex))), bad.code) << bad.hex;
    EXPECT_TRUE(message == before) << bad.hex;
  }
}

TEST(DecodeErrors, PrintTheirPath) {
  const std::string module = repeat(field(3, field(1, "ok")), 3) + field(3, field(1, "a\xff"));
  const Result<HloSnapshot> snapshot = decode<HloSnapshot>(nest(1, 2, module));
  const std::string expected =
      by_build("HloSnapshot.hlo.hlo_module.computations[3].name", "1.1.3[3].1") +
      ": invalid UTF-8 at byte 27";
  ASSERT_EQ(message_of(snapshot), expected);
  std::ostringstream out;
  out << snapshot.error();
  EXPECT_EQ(out.str(), expected);
}

TEST(DecodeErrors, NameMapEntriesUnknownFieldsAndTheRoot) {
  const auto error = [](const std::string& input) { return message_of(decode<EveryKind>(input)); };
  EXPECT_EQ(error(field(82, "") + field(3, 1) + field(82, field(2, field(2, "\xff")))),
            by_build("EveryKind.string_to_leaf[1].value.label", "82[1].2.2") +
                ": invalid UTF-8 at byte 12");
  EXPECT_EQ(error(field(17, tag(99, 5))), by_build("EveryKind.leaf.99", "17.99") +
                                              ": field runs past the end of its message at byte 5");
  EXPECT_EQ(error(std::string(1, '\0')), by_build("EveryKind: ", "") + "invalid tag at byte 0");
}

TEST(Errors, ALongPathKeepsItsEnds) {
  const std::size_t half = FieldPath::kCapacity / 2;
  const std::string expected = by_build("EveryKind.leaf" + repeat(".next", half - 1) + ".." +
                                            repeat(".next", half - 1) + ".label",
                                        "17.6.6...6.6.2") +
                               ": invalid UTF-8";
  const std::string input = field(17, nest(6, 30, field(2, "\xff")));
  EXPECT_EQ(message_of(decode<EveryKind>(input)),
            expected + " at byte " + std::to_string(input.size() - 1));

  EveryKind message;
  Leaf* leaf = &message.leaf.mut();
  for (int level = 0; level < 30; ++level) leaf = &leaf->next.mut();
  leaf->label = "\xff";
  EXPECT_EQ(message_of(encode(message)), expected);
}

TEST(Errors, EachCodeHasItsOwnWords) {
  std::string seen = "\n";
  for (auto code = std::uint8_t{0}; code <= static_cast<std::uint8_t>(kCutOff); ++code) {
    const std::string words = Error{.code = ErrorCode(code)}.message() + "\n";
    EXPECT_EQ(seen.find("\n" + words), std::string::npos) << words;
    seen += words;
  }
}

TEST(MergeFieldErrors, LeaveMessageAndReader) {
  const std::string input = from_hex("32 03 1201ff");
  Reader reader(input);
  ASSERT_TRUE(reader.read_tag());
  Leaf leaf{.id = 1};
  EXPECT_EQ(message_of(merge_field(leaf, 6, WireType::kLengthDelimited, reader)),
            by_build("Leaf.next.label", "6.2") + ": invalid UTF-8 at byte 4");
  EXPECT_EQ(code_of(merge_field(leaf, 4, WireType::kFixed64, reader)), kTruncated);
  EXPECT_EQ(code_of(merge_field(leaf, 1, WireType::kEndGroup, reader)), kBadGroup);
  EXPECT_EQ(code_of(merge_field(leaf, 0, WireType::kVarint, reader)), kBadTag);
  EXPECT_EQ(code_of(merge_field(leaf, kMaxFieldNumber + 1, WireType::kVarint, reader)), kBadTag);
  EXPECT_EQ(code_of(merge_field(leaf, 1, WireType(6), reader)), kBadTag);
  EXPECT_EQ(reader.position(), 1U);
  EXPECT_TRUE(leaf == Leaf{.id = 1});
}

/// The error, after checking that every kind of output is left as it was.
std::string encode_error(const EveryKind& message, const Limits& limits = {}) {
  std::string text = "kept";
  std::vector<char> vector{'k'};
  std::string fixed_size(encoded_len(message) + 5, '.');
  const Result<std::size_t> result = encode(message, text, limits);
  EXPECT_EQ(code_of(encode_length_delimited(message, vector, limits)), code_of(result));
  EXPECT_EQ(code_of(encode(message, std::span(fixed_size), limits)), code_of(result));
  EXPECT_EQ(code_of(encode_raw(message, fixed_size.data(), limits)), code_of(result));
  EXPECT_TRUE(text == "kept" && vector.size() == 1);
  EXPECT_EQ(fixed_size.find_first_not_of('.'), std::string::npos);
  return message_of(result);
}

TEST(EncodeErrors, InvalidTextIsRefusedWhereverItIs) {
  const auto expect = [](const EveryKind& message, const char* named, const char* numbered) {
    EXPECT_EQ(encode_error(message),
              by_build(std::string("EveryKind.") + named, numbered) + ": invalid UTF-8");
  };
  expect({.one_string = "\xff"}, "one_string", "15");
  expect({.one_string = std::string(5000, 'a') + "\xc3"}, "one_string", "15");
  expect({.strings = {"a", "\xed\xa0\x80"}}, "strings[1]", "55[1]");
  expect({.leaves = {{}, {.label = "\x80"}}}, "leaves[1].label", "57[1].2");
  expect({.optional_string = "\xff"}, "optional_string", "75");
  expect({.string_to_string = {{"\xff", ""}}}, "string_to_string[0].key", "81[0].1");
  expect({.string_to_string = {{"", "\xff"}}}, "string_to_string[0].value", "81[0].2");
  expect({.choice = alternative<"string_case">("\xff")}, "string_case", "107");
}

TEST(EncodeErrors, ASmallSpanGetsBothSizesAndNoBytes) {
  std::string memory(5, '.');
  const Leaf leaf{.label = "abcd"};
  const Result<std::size_t> result = encode(leaf, std::span(memory));
  ASSERT_EQ(message_of(result), by_build("Leaf: ", "") + "output too small: needs 6 bytes, has 5");
  EXPECT_EQ(result.error().required, 6U);
  EXPECT_EQ(result.error().available, 5U);
  EXPECT_EQ(encode_length_delimited(leaf, std::span(memory)).error_or({}).required, 7U);
  EXPECT_EQ(memory, ".....");
}

TEST(Limits, DefaultsAreThoseOfTheContract) {
  const Limits limits;
  EXPECT_EQ(limits.max_depth, 100U);
  EXPECT_EQ(limits.max_memory, std::size_t{64} << 20);
  EXPECT_EQ(limits.max_memory_per_byte, 100U);
  EXPECT_EQ(limits.max_encoded_size, (std::size_t{2} << 30) - 1);
}

TEST(Limits, DecodeAndEncodeCountTheSameLevels) {
  const std::string groups = repeat(tag(3000, 3), 3) + repeat(tag(3000, 4), 3);
  for (const std::string& three_levels :
       {nest(18, 3), nest(58, 3), nest(110, 3), field(17, nest(6, 2)), groups,
        field(83, field(2, field(17, "")))}) {
    const std::string input = padded(nest(18, 2, three_levels));
    SCOPED_TRACE(to_hex(three_levels));
    EXPECT_EQ(code_of(decode<EveryKind>(input, {.max_depth = 4})), kTooDeep);
    const EveryKind message = decode<EveryKind>(input, {.max_depth = 5}).value();
    EXPECT_TRUE(encode(message, {.max_depth = 5}));
    EXPECT_TRUE(encode_error(message, {.max_depth = 4}).ends_with("(raise Limits::max_depth)"));
  }
}

TEST(Limits, ASharedSubMessageCountsAtEachPlace) {
  const std::string shared = field(17, nest(6, 2, field(1, 1)));
  const std::string shallow = field(58, shared);
  const std::string deep = field(58, field(18, shared));
  for (const std::string& input : {padded(shallow + deep), padded(deep + shallow)}) {
    EXPECT_EQ(code_of(decode<EveryKind>(input, {.max_depth = 4})), kTooDeep);
    const EveryKind message = decode<EveryKind>(input, {.max_depth = 5}).value();
    EXPECT_EQ(code_of(encode(message, {.max_depth = 4})), kTooDeep);
  }
}

TEST(Limits, MemoryIsAFixedPartPlusAPartForEachByte) {
  const std::string input = repeat(field(58, ""), 1000);
  const std::size_t needed = 1000 * sizeof(EveryKind);
  const auto outcome = [&](std::size_t fixed_part, std::size_t per_byte) {
    return decode<EveryKind>(input, {.max_memory = fixed_part, .max_memory_per_byte = per_byte});
  };
  EXPECT_EQ(message_of(outcome(needed - 1, 0)),
            by_build("EveryKind.children[0]", "58[0]") +
                ": needs too much memory (raise Limits::max_memory) at byte 0");
  EXPECT_TRUE(outcome(needed + 100, 0));
  EXPECT_EQ(code_of(outcome(0, sizeof(EveryKind) / 3 - 1)), kMemoryLimit);
  EXPECT_TRUE(outcome(0, sizeof(EveryKind) / 3 + 1));
  EXPECT_TRUE(outcome(SIZE_MAX, SIZE_MAX));

  EveryKind message{.one_int32 = 1};
  EXPECT_EQ(code_of(merge(message, field(3, 0) + input, {.max_memory = 0})), kMemoryLimit);
  EXPECT_TRUE(message == EveryKind{.one_int32 = 1});
}

TEST(Limits, EncodedSizeIsExact) {
  for (const std::size_t count : {1U, 3000U, 100'000U}) {
    const EveryKind message{.one_bytes = std::string(count, 'x'),
                            .packed_int32 = Repeated<std::int32_t>(count, 300)};
    const std::size_t size = encoded_len(message);
    EXPECT_TRUE(encode(message, {.max_encoded_size = size}));
    for (const std::size_t limit : {size - 1, size / 2, std::size_t{0}}) {
      EXPECT_EQ(
          encode_error(message, {.max_encoded_size = limit}),
          by_build("EveryKind: ", "") + "too large to encode (raise Limits::max_encoded_size)");
    }
  }
}

TEST(Result, HoldsAValueOrAnError) {
  Result<std::string> good = std::string("text");
  Result<std::string> bad = Error{.code = kBadTag, .offset = 3};
  EXPECT_TRUE(good && good.has_value() && !bad && !bad.has_value());
  EXPECT_TRUE(*good == "text" && good->size() == 4 && good.value() == "text");
  EXPECT_TRUE(good == "text" && bad != "text");
  EXPECT_TRUE(good.value_or("other") == "text" && bad.value_or("other") == "other");
  EXPECT_TRUE(good.error_or({}).code == kNone && bad.error_or({}).code == kBadTag);
  std::swap(good, bad);
  EXPECT_TRUE(good.error().offset == 3 && bad == "text");
  good = bad;
  EXPECT_TRUE(good == "text");
}

TEST(Result, IsEditedInPlace) {
  Result<std::string> text = Error{.code = kBadTag};
  Result<std::string> other = text;
  EXPECT_EQ(text.emplace("te"), "te");
  text.transform([](std::string& value) { value += "x"; }).value();
  text.and_then([](std::string& value) { return value += "t", Result<void>(); }).value();
  text.swap(other);
  EXPECT_TRUE(!text && other == "text");
}

TEST(Result, ValueThrowsTheMessageOfTheError) {
  try {
    Result<void>(Error{.code = kBadTag, .offset = 3}).value();
    ADD_FAILURE();
  } catch (const BadResultAccess& thrown) {
    EXPECT_STREQ(thrown.what(), "invalid tag at byte 3");
  }
}

TEST(Result, ChainsLikeExpected) {
  const auto half = [](int n) { return n % 2 == 0 ? Result<int>(n / 2) : Error{.code = kBadTag}; };
  const auto text = [](int n) { return std::to_string(n); };
  const auto zero = [](const Error& /*error*/) { return Result<int>(0); };
  const Result<int> four = half(8);
  EXPECT_TRUE(four.and_then(half).transform(text) == "2");
  EXPECT_EQ(code_of(half(2).and_then(half).and_then(half).transform(text)), kBadTag);
  EXPECT_TRUE(half(1).or_else(zero) == 0 && four.or_else(zero) == 4);
  const auto code = [](const Error& error) { return error.code; };
  EXPECT_TRUE(half(1).transform_error(code).error() == kBadTag && four.transform_error(code) == 4);
  EXPECT_TRUE(four.transform([](int /*n*/) {}).transform([] { return 1; }) == 1);
}

TEST(Result, TakesPointersToMembersAndValuesThatOnlyMove) {
  EXPECT_TRUE(decode<Leaf>(field(1, 7)).transform(&Leaf::id) == 7);
  EXPECT_EQ(decode<Leaf>(field(0, 7)).transform_error(&Error::code).error(), kBadTag);
  Result<std::unique_ptr<int>> unique = std::make_unique<int>(5);
  EXPECT_TRUE(std::move(unique).transform([](std::unique_ptr<int> p) { return *p; }) == 5);
}

}  // namespace
}  // namespace xlawire::testing
