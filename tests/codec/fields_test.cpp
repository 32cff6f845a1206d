// What each kind of field is on the wire, and the bugs that other codecs have shipped.
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <type_traits>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"

namespace xlawire::testing {
namespace {

using kinds::Color, kinds::EveryKind, kinds::Leaf;

EveryKind decoded(const std::string& input) { return decode<EveryKind>(input).value(); }
std::string encoded(const EveryKind& message) { return encode(message).value(); }

/// By the tables, as the outermost message, and by the inlined code, as a sub-message.
void expect_reads_as(const std::string& input, const EveryKind& message) {
  EXPECT_TRUE(decoded(input) == message) << to_hex(input);
  EXPECT_TRUE(*decoded(padded(field(18, input))).child == message) << to_hex(input);
}

void expect_encoding(const EveryKind& message, const std::string& bytes) {
  EXPECT_TRUE(same_bytes(encoded(message), bytes));
  EXPECT_EQ(encoded_len(message), bytes.size());
  expect_reads_as(bytes, message);
}

enum class Coding : std::uint8_t { kVarint, kZigzag, kFixed };

template <class T>
std::string on_wire(T value, Coding coding) {
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return fixed(std::bit_cast<Bits>(value), sizeof(T));
  } else {
    const auto bits = static_cast<std::uint64_t>(value);
    if (coding == Coding::kFixed) return fixed(bits, sizeof(T));
    if (coding == Coding::kVarint) return varint(bits);
    return varint(bits >> 63 != 0 ? ~bits * 2 + 1 : bits * 2);
  }
}

template <class T>
T random_number(std::mt19937_64& random) {
  const auto bits = static_cast<std::int64_t>(random());
  const std::int64_t value = bits >> (random() % 64);
  if constexpr (std::is_same_v<T, bool>) return value > 0;
  if constexpr (std::is_enum_v<T>)
    return static_cast<T>(static_cast<std::int32_t>(value));
  else
    return static_cast<T>(value);
}

/// One kind's plain field has `number`; the other three follow in steps of 20.
template <class T>
void check_kind(unsigned number, Coding coding, T EveryKind::* plain,
                Repeated<T> EveryKind::* packed, Repeated<T> EveryKind::* unpacked,
                Optional<T> EveryKind::* optional) {
  SCOPED_TRACE(number);
  const unsigned type = coding != Coding::kFixed ? 0 : sizeof(T) == 4 ? 5 : 1;
  std::mt19937_64 random(number);
  for (const int count : {1, 2, 15, 16, 17, 127, 128, 129, 700}) {
    EveryKind message;
    std::string run;
    std::string under_own_tag;
    std::string under_packed_tag;
    for (int i = 0; i < count; ++i) {
      const T value = random_number<T>(random);
      (message.*packed).push_back(value);
      run += on_wire(value, coding);
      under_packed_tag += tag(number + 20, type) + on_wire(value, coding);
      under_own_tag += tag(number + 40, type) + on_wire(value, coding);
    }
    message.*unpacked = message.*packed;
    message.*plain = random_number<T>(random);
    message.*optional = count == 1 ? T{} : random_number<T>(random);
    const std::string first =
        message.*plain == T{} ? "" : tag(number, type) + on_wire(message.*plain, coding);
    const std::string last = tag(number + 60, type) + on_wire(*(message.*optional), coding);
    const auto whole = [&](const std::string& middle) {
      return std::string(first).append(middle).append(last);
    };
    expect_encoding(message, whole(field(number + 20, run) + under_own_tag));
    expect_reads_as(whole(under_packed_tag + field(number + 40, run)), message);
  }
}

#define CHECK_KIND(number, kind, coding)                                                \
  check_kind(number, Coding::coding, &EveryKind::one_##kind, &EveryKind::packed_##kind, \
             &EveryKind::unpacked_##kind, &EveryKind::optional_##kind)

TEST(Fields, EveryNumberKindIsWrittenOneWayAndReadPackedOrNot) {
  CHECK_KIND(1, double, kFixed);
  CHECK_KIND(2, float, kFixed);
  CHECK_KIND(3, int32, kVarint);
  CHECK_KIND(4, int64, kVarint);
  CHECK_KIND(5, uint32, kVarint);
  CHECK_KIND(6, uint64, kVarint);
  CHECK_KIND(7, sint32, kZigzag);
  CHECK_KIND(8, sint64, kZigzag);
  CHECK_KIND(9, fixed32, kFixed);
  CHECK_KIND(10, fixed64, kFixed);
  CHECK_KIND(11, sfixed32, kFixed);
  CHECK_KIND(12, sfixed64, kFixed);
  CHECK_KIND(13, bool, kVarint);
  CHECK_KIND(14, color, kVarint);
}

TEST(Fields, ExtremeNumbers) {
  expect_encoding({.one_uint64 = ~std::uint64_t{0}}, from_hex("30 ffffffffffffffffff01"));
  expect_encoding({.one_sint32 = std::numeric_limits<std::int32_t>::min()},
                  from_hex("38 ffffffff0f"));
  expect_encoding({.one_sint64 = std::numeric_limits<std::int64_t>::max()},
                  from_hex("40 feffffffffffffffff01"));
}

TEST(Fields, TagsOfEverySize) {
  expect_encoding({.last_short_tag = 1, .first_long_tag = "a", .last_number = 2},
                  from_hex("f87f 01  828001 0161  f8ffffff0f 02"));
}

TEST(Fields, TextOfEverySize) {
  for (std::size_t size = 1; size < 40000; size += size < 140 ? 1 : size / 7) {
    const std::string text = std::string(size - 1, 'x') + "z";
    const std::string wide = repeat("\u00e9", size);
    const std::string binary = "\xff" + std::string(size, '\0');
    expect_encoding({.one_string = text, .one_bytes = binary, .strings = {"", wide}},
                    field(15, text) + field(16, binary) + field(55, "") + field(55, wide));
    EXPECT_EQ(decoded(padded(field(18, field(15, text)))).child->one_string.c_str(), text);
  }
}

TEST(Fields, DefaultsAreWrittenOnlyWherePresenceIsKept) {
  expect_encoding({}, "");
  expect_encoding({.one_string = "", .packed_bool = {}}, "");
  expect_encoding({.leaf = Leaf{}, .leaves = {Leaf{}}}, field(17, "") + field(57, ""));
  expect_encoding({.optional_string = "", .optional_bytes = ""}, field(75, "") + field(76, ""));
  expect_encoding({.choice = alternative<"bool_case">(false)}, field(105, 0));
  expect_encoding({.choice = alternative<"string_case">("")}, field(107, ""));
  expect_encoding({.choice = alternative<"leaf_case">(Leaf{})}, field(109, ""));
}

TEST(Fields, ContainersThatWereEmptiedAreNotWritten) {
  EveryKind message{.one_string = "a", .packed_int32 = {1}, .strings = {"b"}, .leaves = {Leaf{}}};
  message.string_to_string["k"] = "v";
  message.one_string.clear();
  message.packed_int32.clear();
  message.strings.clear();
  message.leaves.clear();
  message.string_to_string.clear();
  expect_encoding(message, "");
}

TEST(Fields, MapsAreWrittenInTheOrderOfTheirKeys) {
  expect_encoding({.string_to_string = {{"\u00e9", "1"}, {"z", "2"}, {"", ""}}},
                  field(81, field(1, "") + field(2, "")) +
                      field(81, field(1, "z") + field(2, "2")) +
                      field(81, field(1, "\u00e9") + field(2, "1")));
  expect_encoding({.sint64_to_sint32 = {{1, -1}, {-2, 2}}},
                  field(88, from_hex("0803 1004")) + field(88, from_hex("0802 1001")));
  const std::string low = field(89, from_hex("0d01000000 150000803f"));
  const std::string high = field(89, from_hex("0d00000080 1500000000"));
  const EveryKind unsigned_keys{.fixed32_to_float = {{0x80000000, 0.0F}, {1, 1.0F}}};
  expect_encoding(unsigned_keys, low + high);
  expect_reads_as(high + low, unsigned_keys);
}

TEST(Enums, KeepValuesThatHaveNoName) {
  const Color unnamed = decoded(field(14, 77)).one_color;
  EXPECT_EQ(unnamed, Color(77));
  EXPECT_FALSE(is_known(unnamed));
  EXPECT_EQ(known_or_default(unnamed), Color::kBlack);
  EXPECT_EQ(enum_name(unnamed), "");
}

TEST(Enums, HaveTheirSchemaNames) {
  static_assert(is_known(Color::kInfrared) && known_or_default(Color::kGreen) == Color::kGreen);
  EXPECT_EQ(enum_name(RandomDistribution::kRngUniform), "RNG_UNIFORM");
  EXPECT_EQ(enum_name(Color::kRed), "RED");
  EXPECT_EQ(enum_from_name<Color>("CRIMSON"), Color::kRed);
  EXPECT_FALSE(enum_from_name<Color>("red"));
}

TEST(ShippedBugs, NegativeZeroIsNotTheDefault) {
  const EveryKind zeros{.one_double = -0.0, .one_float = -0.0F};
  expect_encoding(zeros, from_hex("09 0000000000000080 15 00000080"));
  EveryKind merged{.one_double = 1, .one_float = 1};
  merge_from(merged, zeros);
  EXPECT_TRUE(same_bytes(encoded(merged), encoded(zeros)));
}

TEST(ShippedBugs, UnknownFieldsSurviveCopiesMergesAndEdits) {
  const std::string unknown = field(200, 1) + tag(201, 3) + field(1, "x") + tag(201, 4) +
                              tag(202, 5) + "1234" + tag(203, 1) + "12345678" + field(199, "y");
  const EveryKind original = decoded(unknown + field(17, unknown));
  EveryKind edited = original;
  edited.leaf.mut().id = 1;
  merge_from(edited, original);
  merge(edited, field(204, 2)).value();
  EXPECT_TRUE(same_bytes(encoded(edited), field(17, field(1, 1) + unknown + unknown) + unknown +
                                              unknown + field(204, 2)));
  EXPECT_EQ(original.unknown_fields.bytes().size(), unknown.size());
  edited.unknown_fields.clear();
  EXPECT_TRUE(edited.unknown_fields.empty());
}

TEST(ShippedBugs, PackedAndUnpackedFormsMix) {
  expect_reads_as(field(23, 1) + field(23, from_hex("0203")) + field(23, 4) + field(23, "\x05"),
                  {.packed_int32 = {1, 2, 3, 4, 5}});
}

TEST(ShippedBugs, NegativeInt32TakesTenBytes) {
  const std::string minus_one = from_hex("ffffffffffffffffff01");
  expect_encoding({.one_int32 = -1, .one_color = Color::kInfrared},
                  tag(3, 0) + minus_one + tag(14, 0) + minus_one);
  expect_reads_as(from_hex("18 ffffffff0f"), {.one_int32 = -1});
}

TEST(ShippedBugs, OverLongVarintsAreAccepted) {
  for (std::size_t extra = 0; extra <= 8; ++extra) {
    const std::string one = "\x81" + std::string(extra, '\x80') + '\0';
    expect_reads_as(tag(3, 0) + one + field(33, repeat(one, 40)),
                    {.one_int32 = 1, .packed_bool = Repeated<bool>(40, true)});
  }
  expect_reads_as(from_hex("fa80808000 8180808000 61"), {.one_string = "a"});
}

TEST(ShippedBugs, MapEntriesMayLackKeyOrValue) {
  expect_reads_as(field(81, field(1, "k")) + field(81, field(2, "v")) + field(82, ""),
                  {.string_to_string = {{"k", ""}, {"", "v"}}, .string_to_leaf = {{"", Leaf{}}}});
  expect_encoding({.bool_to_int32 = {{false, 0}}}, field(93, field(1, 0) + field(2, 0)));
}

TEST(ShippedBugs, OneofSubMessageIsMergedNotReplaced) {
  const std::string id = field(109, field(1, 7));
  const std::string label = field(109, field(2, "a"));
  const EveryKind both{.choice = alternative<"leaf_case">(Leaf{.id = 7, .label = "a"})};
  expect_reads_as(id + label, both);
  EveryKind from_bytes = decoded(id);
  merge(from_bytes, label).value();
  EXPECT_TRUE(from_bytes == both);
  EveryKind from_message = decoded(id);
  merge_from(from_message, decoded(label));
  EXPECT_TRUE(from_message == both);
}

TEST(ShippedBugs, OneofFreesTheCaseThatItLeaves) {
  const std::string text(100, 't');
  const std::string leaf = field(109, field(2, text));
  const AllocationWatch watch;
  EveryKind message = decoded(leaf);
  message.choice.mut<"leaf_case">().notes.push_back(text);
  message.choice.set<"string_case">(text);
  merge(message, leaf).value();
  merge(message, field(108, text)).value();
  merge_from(message, decoded(leaf));
  message.choice = alternative<"child_case">(message);
  EXPECT_GT(watch.live_bytes(), 100);
  merge(message, field(101, 1)).value();
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(ShippedBugs, FailedMergeLeavesNoInvalidText) {
  const EveryKind before{.one_string = "kept", .strings = {"kept"}};
  for (const std::string& bad : {field(15, "a\xff"), field(55, "\xc0\x80"), field(75, "\xe2\x82"),
                                 field(107, "\xff"), field(81, field(1, "\xff"))}) {
    EveryKind message = before;
    EXPECT_EQ(code_of(merge(message, field(15, "new") + bad)), ErrorCode::kInvalidUtf8);
    EXPECT_TRUE(message == before);
  }
}

// Sizing the bottom again at each level would take a billion steps, and so CTest's time limit.
TEST(ShippedBugs, NestedSizesAreComputedOnce) {
  constexpr std::uint32_t kLevels = 1000;
  Leaf top;
  Leaf* bottom = &top;
  for (std::uint32_t level = 0; level < kLevels; ++level) bottom = &bottom->next.mut();
  bottom->notes.resize(1'000'000);
  const std::string bytes = encode(top, {.max_depth = kLevels}).value();
  EXPECT_EQ(bytes.size(), 2'000'000 + 4 * kLevels);
  EXPECT_EQ(encoded_len(top), bytes.size());
}

}  // namespace
}  // namespace xlawire::testing
