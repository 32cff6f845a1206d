// The edges of the fast paths, where they must hand over to the general code.
#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"
#include "support/fenced_memory.hpp"

namespace xlawire::testing {
namespace {

/// Decodes two instructions of `fields`. Before and after they are touched, each must encode as
/// `expected`.
void expect_instruction(const std::string& fields, const std::string& expected) {
  auto computation = decode<HloComputationProto>(padded(repeat(field(2, fields), 2))).value();
  computation.unknown_fields.clear();
  for (int touches = 0; touches < 2; ++touches) {
    EXPECT_TRUE(same_bytes(encode(computation).value(), repeat(field(2, expected), 2))) << touches;
    EXPECT_EQ(encoded_len(computation), 2 * field(2, expected).size()) << touches;
    EXPECT_EQ(computation.instructions[0].name, "n");
  }
}

TEST(RareFields, AreEncodedInAnyNumberAndWhateverOrderTheyCameIn) {
  const std::vector<std::string> all{
      field(2, "add"),        field(11, "kLoop"), field(13, 1),           field(15, field(1, "")),
      field(17, field(2, 4)), field(18, 5),       field(26, 7),           field(28, "target"),
      field(32, "\1\2"),      field(35, 9),       field(37, "\3"),        field(40, ""),
      field(43, "\xff"),      field(47, 1),       field(63, "LT"),        field(68, ""),
      field(80, 0),           field(82, ""),      field(92, field(1, 2)), field(99, ""),
      field(3000, 1)};
  std::mt19937 random(1);
  for (std::size_t round = 0; round < 600 && !HasFailure(); ++round) {
    std::vector<std::string> chosen;
    std::ranges::sample(all, std::back_inserter(chosen),
                        std::ssize(all) * (std::ptrdiff_t(round) % 20 + 1) / 20, random);
    std::string expected = field(1, "n");
    for (const std::string& one : chosen) expected += one;
    expect_instruction(expected, expected);
    std::ranges::shuffle(chosen, random);
    std::string shuffled;
    for (const std::string& one : chosen) shuffled += one;
    expect_instruction(shuffled + field(1, "n"), expected);
  }
}

TEST(RareFields, ThatCameButAreNotSetAreNotEncoded) {
  const std::string name = field(1, "n");
  expect_instruction(
      name + field(11, "") + field(18, 0) + field(26, 0) + field(32, "") + field(47, 0), name);
  expect_instruction(name + field(26, 5) + field(26, 0), name);
  expect_instruction(name + field(87, "") + field(92, ""), name + field(92, ""));
  expect_instruction(name + field(11, 5) + field(26, 1), name + field(26, 1) + field(11, 5));
}

/// More hot fields than the encoder writes between two looks at its room.
struct Wide {
  String a{}, b{}, c{}, d{}, e{}, f{}, g{}, h{}, i{}, j{}, k{}, l{}, m{}, n{}, o{}, p{}, q{}, r{},
      s{};
  Repeated<Wide> children{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Wide, XLAWIRE_FIELD(1, a, kHot), XLAWIRE_FIELD(2, b, kHot),
                XLAWIRE_FIELD(3, c, kHot), XLAWIRE_FIELD(4, d, kHot), XLAWIRE_FIELD(5, e, kHot),
                XLAWIRE_FIELD(6, f, kHot), XLAWIRE_FIELD(7, g, kHot), XLAWIRE_FIELD(8, h, kHot),
                XLAWIRE_FIELD(9, i, kHot), XLAWIRE_FIELD(10, j, kHot), XLAWIRE_FIELD(11, k, kHot),
                XLAWIRE_FIELD(12, l, kHot), XLAWIRE_FIELD(13, m, kHot), XLAWIRE_FIELD(14, n, kHot),
                XLAWIRE_FIELD(15, o, kHot), XLAWIRE_FIELD(16, p, kHot), XLAWIRE_FIELD(17, q, kHot),
                XLAWIRE_FIELD(18, r, kHot), XLAWIRE_FIELD(19, s, kHot),
                XLAWIRE_FIELD(20, children, kHot));

TEST(ShortFields, FitWhereverAChunkOfScratchEnds) {
  for (std::size_t size = 120; size < 135; ++size) {
    std::string texts;
    for (std::uint64_t number = 1; number < 20; ++number)
      texts += field(number, std::string(size, 't'));
    std::string input = texts;
    for (int level = 0; level < 5; ++level) input = repeat(field(20, input), 3).insert(0, texts);
    EXPECT_TRUE(same_bytes(encode(decode<Wide>(input).value()).value(), input)) << size;
  }
}

TEST(SharedBoxes, OfEverySizeAreWrittenAgainUnderAnyTag) {
  for (std::size_t size = 1; size < 1100; size += size < 150 ? 1 : 19) {
    const std::string leaf = field(2, std::string(size, 'l'));
    const std::string child = field(17, leaf) + field(19, leaf) + field(57, field(6, leaf));
    const std::string input = repeat(field(58, child), 30);
    const auto message = decode<kinds::EveryKind>(input).value();
    ASSERT_TRUE(same_bytes(encode(message).value(), input)) << size;
    ASSERT_EQ(encoded_len(message), input.size());
  }
}

std::string response() {
  return field(1, field(1, 97'193)) +
         field(2, field(1, 1) + field(2, 378) + field(3, ~0ULL) + field(4, 1ULL << 40));
}

TEST(FlatMessages, NeedNoArena) {
  const std::string input = response();
  auto decoded = decode<ExecuteResponse>(input).value();
  EXPECT_EQ(decoded.output->handle, 97'193);
  EXPECT_EQ(decoded.profile->compute_cycle_count, -1);
  EXPECT_EQ(detail::is_on_heap(reinterpret_cast<const Byte*>(&*decoded.output)), !kSmallCode);
  EXPECT_TRUE(same_bytes(encode(decoded).value(), input));
}

// Neither a `Buffer` nor a length prefix takes the shortcut.
TEST(FlatMessages, AgreeWithTheGeneralCodeOnEveryCutAndEveryChangedByte) {
  FencedMemory fenced(64);
  const AllocationWatch watch;
  const auto check = [&](const std::string& bytes) {
    std::array<Byte, 2048> memory{};
    Buffer buffer(memory);
    const auto general = decode<ExecuteResponse>(bytes, buffer);
    const auto flat = decode<ExecuteResponse>(fenced.place(Edge::kEnd, bytes));
    ASSERT_EQ(code_of(flat), code_of(general)) << to_hex(bytes);
    if (!flat) return;
    std::string prefixed;
    encode_length_delimited(*general, prefixed).value();
    EXPECT_TRUE(same_bytes(delimited(encode(*flat).value()), prefixed)) << to_hex(bytes);
  };
  for (std::size_t at = 0; at < response().size(); ++at) {
    std::string bytes = response();
    check(bytes.substr(0, at));
    for (int value = 0; value < 256; ++value) {
      bytes[at] = static_cast<char>(value);
      check(bytes);
    }
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(FlatMessages, RespectTheLimits) {
  const std::string input = response();
  EXPECT_EQ(code_of(decode<ExecuteResponse>(input, {.max_depth = 0})), ErrorCode::kTooDeep);
  EXPECT_EQ(code_of(decode<ExecuteResponse>(input, {.max_memory = 40, .max_memory_per_byte = 0})),
            ErrorCode::kMemoryLimit);
  {
    const FailingAllocations failing(0, SIZE_MAX);
    EXPECT_EQ(code_of(decode<ExecuteResponse>(input)), ErrorCode::kOutOfMemory);
  }
  const auto message = decode<ExecuteResponse>(input).value();
  EXPECT_EQ(code_of(encode(message, {.max_depth = 0})), ErrorCode::kTooDeep);
  EXPECT_EQ(code_of(encode(message, {.max_encoded_size = input.size() - 1})), ErrorCode::kTooLarge);
  std::array<char, 8> small{};
  EXPECT_EQ(encode(message, small).error().required, input.size());
  EXPECT_EQ(small, (std::array<char, 8>{}));
}

}  // namespace
}  // namespace xlawire::testing
