// Guarantees 6 and 8 under hostile input and long use. Memory is counted. Time is not measured: the
// sizes are such that quadratic work would pass CTest's time limit.
#include <cstdint>
#include <functional>
#include <string>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/expectations.hpp"
#include "support/registry.hpp"

namespace xlawire::testing {
namespace {

using enum ErrorCode;
using kinds::EveryKind, kinds::Leaf;

#if defined(__OPTIMIZE__)
constexpr std::size_t kMany = 1'000'000;
#else
constexpr std::size_t kMany = 100'000;
#endif
constexpr std::size_t kMebibyte = std::size_t{1} << 20;

/// Decodes, and checks that all allocations together stay within `factor` times the input.
template <class M = EveryKind>
M decode_within(std::size_t factor, const std::string& input) {
  const AllocationWatch watch;
  M message = decode<M>(input).value();
  EXPECT_LE(watch.total_bytes(), factor * input.size() + 4 * kMebibyte);
  return message;
}

void expect_refused_with_little_memory(const char* type, const std::string& input, ErrorCode code) {
  const auto message = message_type(type).make();
  const AllocationWatch watch;
  EXPECT_EQ(code_of(message->decode(input, {})), code);
  EXPECT_EQ(code_of(message->merge(input, {})), code);
  EXPECT_LT(watch.total_bytes(), kMebibyte);
}

TEST(HostileInput, MillionsOfEmptyInstructionsAreRefusedUnallocated) {
  expect_refused_with_little_memory("HloModuleProto", field(3, repeat(field(2, ""), 2'000'000)),
                                    kMemoryLimit);
}

TEST(HostileInput, EmptyInstructionsInManySmallRunsStopAtTheLimit) {
  const std::string input = repeat(field(3, repeat(field(2, ""), 50)), 5000);
  const AllocationWatch watch;
  EXPECT_EQ(code_of(decode<HloModuleProto>(input, {.max_memory = kMebibyte})), kMemoryLimit);
  // The limit counts what is handed out, and a block's last bytes may stay unused.
  EXPECT_LE(watch.peak_bytes(), (kMebibyte + 100 * input.size()) / 100 * 105);
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(HostileInput, ALengthThatLiesIsRefusedUnallocated) {
  for (const std::uint64_t length : {0x7ffffffcULL, 0x100000004ULL, 0xfffffffffffffffcULL}) {
    for (const unsigned number : {1U, 3U, 5U, 8U, 10U, 999U}) {
      const std::string lie = tag(number, 2) + varint(length) + "1234";
      expect_refused_with_little_memory("LiteralProto", lie, kTruncated);
      expect_refused_with_little_memory("LiteralProto", padded(field(10, lie)), kTruncated);
    }
  }
}

TEST(HostileInput, AMillionNestedGroupsAreRefused) {
  expect_refused_with_little_memory("ShapeProto", repeat(tag(1, 3), 1'000'000), kTooDeep);
}

TEST(HostileInput, DeepGroupsInARowAreLinear) {
  const std::string input = repeat(repeat(tag(9, 3), 100) + repeat(tag(9, 4), 100), kMany / 100);
  EXPECT_TRUE(same_bytes(encode(decode_within<Leaf>(8, input)).value(), input));
}

TEST(HostileInput, MapKeysInAnyOrder) {
  const std::function<std::uint64_t(std::uint64_t)> orders[] = {
      [](std::uint64_t i) { return kMany - i; }, [](std::uint64_t i) { return i << 32; },
      [](std::uint64_t i) { return i % 2 == 0 ? i : 2 * kMany - i; }};
  for (const auto& key : orders) {
    std::string input;
    for (std::uint64_t i = 0; i < kMany; ++i) input += field(86, field(1, key(i)) + field(2, 1));
    const EveryKind message = decode_within(10, input);
    EXPECT_EQ(message.uint64_to_color.size(), kMany);
    EXPECT_TRUE(message.uint64_to_color.contains(key(kMany / 3)));
    EveryKind merged{.uint64_to_color = {{~std::uint64_t{0}, {}}}};
    merge(merged, input).value();
    EXPECT_EQ(merged.uint64_to_color.size(), kMany + 1);
  }
}

TEST(HostileInput, OneMapKeyOverAndOverBetweenOtherFields) {
  const std::string entry = field(81, field(1, "key")) + field(3, 1);
  const EveryKind message =
      decode_within(20, repeat(entry, kMany) + field(81, field(1, "key") + field(2, "last")));
  EXPECT_EQ(message.string_to_string.size(), 1U);
  EXPECT_EQ(message.string_to_string.at("key"), "last");
}

TEST(HostileInput, InterleavedRepeatedFields) {
  const std::string round = field(3, "\x01") + field(5, "a") + field(3, 2) + field(99, 1);
  const Leaf leaf = decode_within<Leaf>(20, repeat(round, kMany));
  EXPECT_EQ(leaf.numbers.size(), 2 * kMany);
  EXPECT_EQ(leaf.notes.size(), kMany);
  const std::string shapes = padded(field(4, repeat(field(4, "") + field(3, "\x01"), kMany)));
  EXPECT_EQ(decode_within<ShapeProto>(60, shapes).tuple_shapes[0].tuple_shapes.size(), kMany);
}

TEST(HostileInput, TheSameSubMessageOverAndOver) {
  const std::string input = repeat(field(6, field(1, 7) + field(3, "\x02")), kMany);
  Leaf leaf = decode_within<Leaf>(8, input);
  EXPECT_EQ(leaf.next->numbers.size(), kMany);
  merge(leaf, input).value();
  EXPECT_EQ(leaf.next->numbers.size(), 2 * kMany);
}

// A sub-message that comes again is decoded again if it was shared, and so are those inside it.
TEST(HostileInput, ASubMessageThatComesTwiceAtEveryLevel) {
  std::string twice = field(1, 1);
  for (int level = 1; level < 100; ++level) twice = field(6, twice) + field(6, field(1, 1));
  EXPECT_EQ(decode_within<Leaf>(100, padded(twice)).next->next->id, 1);

  std::string many;
  for (std::uint64_t i = 0; i < 1000; ++i) many += field(57, twice + field(1, i));
  EXPECT_EQ(decode_within(100, many).leaves.size(), 1000U);
}

TEST(HostileInput, AFaultAtTheEndOfMuchInputIsTracedInLinearTime) {
  const std::string input = nest(6, 99, repeat(field(5, "a"), kMany) + field(5, "\xff"));
  const Result<Leaf> result = decode<Leaf>(input);
  ASSERT_EQ(code_of(result), kInvalidUtf8);
  EXPECT_EQ(result.error().path.steps().back().index, kMany);
}

TEST(HostileMessages, OneBuiltTooDeepIsRefusedWithLittleMemory) {
  ShapeProto top;
  ShapeProto* shape = &top;
  for (int level = 0; level < 3000; ++level) shape = &shape->tuple_shapes.emplace_back();
  const AllocationWatch watch;
  EXPECT_EQ(code_of(encode(top)), kTooDeep);
  EXPECT_LT(watch.total_bytes(), kMebibyte);
}

TEST(RealModels, NeedAFifthOfTheMemoryThatEachByteMayTake) {
  for (const CorpusFile& file : corpus_files()) {
    const Limits tight{.max_memory = 4096, .max_memory_per_byte = Limits().max_memory_per_byte / 5};
    EXPECT_TRUE(message_type(file.type).make()->decode(read_file(file.path), tight)) << file.path;
  }
}

TEST(RealModels, NestWithinTheDefaultOfFirmware) {
  for (const CorpusFile& file : corpus_files()) {
    const Limits shallow{.max_depth = detail::kDepthWithoutHeap};
    EXPECT_TRUE(message_type(file.type).make()->decode(read_file(file.path), shallow)) << file.path;
  }
}

TEST(LongUse, AppendingToOneOutputIsLinear) {
  const Leaf leaf{.id = 1};
  const AllocationWatch watch;
  std::string out;
  for (std::size_t i = 0; i < kMany; ++i) encode_length_delimited(leaf, out).value();
  EXPECT_LE(watch.total_bytes(), 5 * out.size());
}

TEST(LongUse, MergesThatOverwriteDoNotGrowTheMessage) {
  const AllocationWatch watch;
  Leaf leaf;
  const std::string inputs[] = {field(2, "short") + nest(6, 2, field(1, 1)),
                                field(2, std::string(300, 'x')) + nest(6, 2, field(2, "inner"))};
  for (std::size_t i = 0; i < kMany; ++i) merge(leaf, inputs[i % 2]).value();
  EXPECT_LT(watch.live_bytes(), 4096);
}

TEST(LongUse, MergesIntoMapsAndOneofsDoNotGrowTheMessage) {
  const AllocationWatch watch;
  EveryKind message;
  for (std::size_t i = 0; i < kMany / 50; ++i) {
    const std::string entry = field(1, std::to_string(i % 10)) + field(2, field(2, "value"));
    merge(message, field(82, entry) + field(107 + i % 3, field(2, "case"))).value();
  }
  EXPECT_LT(watch.live_bytes(), 16384);
}

TEST(LongUse, MergesThatUpdateOrExtendAMapDoNotPassOverIt) {
  const auto entries = [](std::uint64_t first, std::uint64_t count) {
    std::string input;
    for (std::uint64_t i = 0; i < count; ++i) input += field(86, field(1, first + i) + field(2, 1));
    return input;
  };
  EveryKind message;
  const AllocationWatch watch;
  for (std::uint64_t i = 0; i < 1000; ++i) merge(message, entries(10 * i, 20)).value();
  EXPECT_EQ(message.uint64_to_color.size(), 10'010U);
  EXPECT_LT(watch.total_bytes(), 8 * kMebibyte);

  std::string memory(kMebibyte, '\0');
  Buffer buffer(memory);
  EveryKind in_buffer;
  for (std::uint64_t i = 0; i < 1000; ++i) ASSERT_TRUE(merge(in_buffer, entries(i, 1), buffer));
}

TEST(LongUse, MergesThatAppendCostOnlyTheirContent) {
  const std::string input = field(3, "\x01") + field(5, "note") + field(99, 1);
  const AllocationWatch watch;
  Leaf leaf;
  for (std::size_t i = 0; i < kMany; ++i) merge(leaf, input).value();
  EXPECT_LT(watch.live_bytes(), static_cast<std::ptrdiff_t>(10 * encoded_len(leaf)));
  EXPECT_LT(watch.total_bytes(), 100 * kMany * input.size());
}

TEST(LongUse, SmallPartsOfALargeMergeDoNotKeepItsMemory) {
  const std::string large(200'000, 'x');
  const AllocationWatch watch;
  EveryKind message;
  for (int i = 0; i < 100; ++i) {
    const std::string key = field(1, std::to_string(i));
    merge(message, field(16, large) + field(55, "note") + field(57, field(2, "leaf")) +
                       field(81, key + field(2, "value")) +
                       field(82, key + field(2, field(2, "l"))))
        .value();
  }
  EXPECT_LT(watch.live_bytes(), static_cast<std::ptrdiff_t>(10 * encoded_len(message)));
}

TEST(LongUse, EditsDoNotGrowADecodedMessage) {
  const AllocationWatch watch;
  Leaf leaf = decode<Leaf>(padded(field(5, "note") + nest(6, 3, field(2, "inner")))).value();
  for (std::size_t i = 0; i < kMany; ++i) {
    leaf.label.assign(i % 40, 'x');
    leaf.notes.push_back(leaf.label);
    leaf.notes.erase(leaf.notes.begin());
    leaf.next.mut().next.mut().label = leaf.label;
    if (i % 16 == 0) leaf.next = Leaf(*leaf.next);
  }
  EXPECT_LT(watch.live_bytes(), 16384);
}

TEST(LongUse, FreeMemoryIsBoundedAndCanBeReleased) {
  const std::string input = field(2, std::string(10 * kMebibyte, 'x'));
  const AllocationWatch watch;
  {
    Repeated<Leaf> alive;
    for (int i = 0; i < 10; ++i) alive.push_back(decode<Leaf>(input).value());
  }
  const std::size_t allocated = watch.total_bytes();
  const auto kept = static_cast<std::size_t>(watch.live_and_cached_bytes());
  EXPECT_TRUE(decode<Leaf>(input));
  EXPECT_LT(watch.total_bytes() - allocated, kMebibyte / 16) << "the payload's block is used again";
  EXPECT_LE(kept, 64 * kMebibyte);
  EXPECT_EQ(watch.live_bytes(), 0);
}

}  // namespace
}  // namespace xlawire::testing
