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

/// Decodes two instructions of `fields`, each of which must encode as `expected`.
void expect_instruction(const std::string& fields, const std::string& expected) {
  auto computation = decode<HloComputationProto>(padded(repeat(field(2, fields), 2))).value();
  computation.unknown_fields.clear();
  EXPECT_TRUE(same_bytes(encode(computation).value(), repeat(field(2, expected), 2)));
  EXPECT_EQ(encoded_len(computation), 2 * field(2, expected).size());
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

/// Its hot fields fill twice the room that the encoder is sure of after a look.
struct Wide {
  [[no_unique_address]] SelfAssignment<Wide> self_assignment{};
  String a0{}, a1{}, a2{}, a3{}, a4{}, a5{}, a6{}, a7{}, a8{}, a9{}, b0{}, b1{}, b2{}, b3{}, b4{},
      b5{}, b6{}, b7{}, b8{}, b9{}, c0{}, c1{}, c2{}, c3{}, c4{}, c5{}, c6{}, c7{}, c8{}, c9{},
      d0{}, d1{}, d2{}, d3{}, d4{}, d5{}, d6{}, d7{}, d8{}, d9{};
  Repeated<Wide> children{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(
    Wide, XLAWIRE_FIELD(1, a0, kHot), XLAWIRE_FIELD(2, a1, kHot), XLAWIRE_FIELD(3, a2, kHot),
    XLAWIRE_FIELD(4, a3, kHot), XLAWIRE_FIELD(5, a4, kHot), XLAWIRE_FIELD(6, a5, kHot),
    XLAWIRE_FIELD(7, a6, kHot), XLAWIRE_FIELD(8, a7, kHot), XLAWIRE_FIELD(9, a8, kHot),
    XLAWIRE_FIELD(10, a9, kHot), XLAWIRE_FIELD(11, b0, kHot), XLAWIRE_FIELD(12, b1, kHot),
    XLAWIRE_FIELD(13, b2, kHot), XLAWIRE_FIELD(14, b3, kHot), XLAWIRE_FIELD(15, b4, kHot),
    XLAWIRE_FIELD(16, b5, kHot), XLAWIRE_FIELD(17, b6, kHot), XLAWIRE_FIELD(18, b7, kHot),
    XLAWIRE_FIELD(19, b8, kHot), XLAWIRE_FIELD(20, b9, kHot), XLAWIRE_FIELD(21, c0, kHot),
    XLAWIRE_FIELD(22, c1, kHot), XLAWIRE_FIELD(23, c2, kHot), XLAWIRE_FIELD(24, c3, kHot),
    XLAWIRE_FIELD(25, c4, kHot), XLAWIRE_FIELD(26, c5, kHot), XLAWIRE_FIELD(27, c6, kHot),
    XLAWIRE_FIELD(28, c7, kHot), XLAWIRE_FIELD(29, c8, kHot), XLAWIRE_FIELD(30, c9, kHot),
    XLAWIRE_FIELD(31, d0, kHot), XLAWIRE_FIELD(32, d1, kHot), XLAWIRE_FIELD(33, d2, kHot),
    XLAWIRE_FIELD(34, d3, kHot), XLAWIRE_FIELD(35, d4, kHot), XLAWIRE_FIELD(36, d5, kHot),
    XLAWIRE_FIELD(37, d6, kHot), XLAWIRE_FIELD(38, d7, kHot), XLAWIRE_FIELD(39, d8, kHot),
    XLAWIRE_FIELD(40, d9, kHot), XLAWIRE_FIELD(41, children, kHot));

TEST(ShortFields, FitWhereverAChunkOfScratchEnds) {
  for (std::size_t size = 120; size < 135; ++size) {
    std::string texts;
    for (std::uint64_t number = 1; number <= 40; ++number)
      texts += field(number, std::string(size, 't'));
    std::string input = texts;
    for (int level = 0; level < 4; ++level) input = repeat(field(41, input), 3).insert(0, texts);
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

// A new block gets its pages a step at a time, and the next decode goes further in that block.
TEST(MappedBlocks, KeepAllThatWasDecodedIntoThem) {
  const std::string instruction = field(2, field(1, "name") + field(2, "add") + field(36, "\1\2"));
  for (std::size_t count = 9000; count < 12'000; count += 271) {
    release_free_memory();
    for (const std::size_t extra : {0U, 900U}) {
      const std::string input =
          field(1, std::string(400'000, 'n')) + repeat(instruction, count + extra);
      ASSERT_TRUE(same_bytes(encode(decode<HloComputationProto>(input).value()).value(), input));
    }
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
