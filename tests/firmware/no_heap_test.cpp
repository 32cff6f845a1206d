// Built with XLAWIRE_NO_HEAP, and with neither exceptions nor RTTI.
#include <gtest/gtest.h>

#include <vector>

#include "support/every_kind.hpp"
#include "view/scramble.hpp"
#include "xlawire/codec/codec.hpp"
#include "xlawire/codec/memory_needed.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind;

/// On the heap, where AddressSanitizer guards its ends.
struct Room {
  explicit Room(std::size_t size = 1 << 20) : memory(size, 0xa5), buffer(memory) {}

  std::vector<Byte> memory;
  Buffer buffer;
};

template <class M>
std::string encoded(const M& message) {
  std::string out(encoded_len(message), '\0');
  EXPECT_TRUE(encode(message, std::span(out)) == out.size());
  return out;
}

TEST(NoHeap, MergesAndCopiesEqualDecodingInARow) {
  std::mt19937 random(11);
  Room room;
  for (int round = 0; round < 300; ++round, room.buffer.reset()) {
    const std::string first = scrambled_message(random, 3);
    const std::string second = scrambled_message(random, 3);
    const std::string expected = encoded(decode<EveryKind>(first + second, room.buffer).value());
    EveryKind message = decode<EveryKind>(first, room.buffer).value();
    const std::string before = encoded(message);
    const EveryKind twin = copy(message, room.buffer).value();
    ASSERT_TRUE(merge(message, second, room.buffer));
    ASSERT_EQ(encoded(message), expected);
    ASSERT_EQ(encoded(twin), before);

    const std::string doubled =
        encoded(decode<EveryKind>(expected + expected, room.buffer).value());
    ASSERT_TRUE(merge_from(message, message, room.buffer));
    ASSERT_EQ(encoded(message), doubled);
  }
}

TEST(NoHeap, AFullBufferIsLeftAsItWasByDecodeAndCopy) {
  std::mt19937 random(12);
  Room lasting;
  for (int round = 0; round < 10; ++round) {
    const std::string input =
        encoded(decode<EveryKind>(scrambled_message(random, 2) + field(15, "text"), lasting.buffer)
                    .value());
    const EveryKind whole = decode<EveryKind>(input, lasting.buffer).value();
    for (std::size_t size = 0;; size += 8) {
      Room room(size);
      const auto copied = copy(whole, room.buffer);
      ASSERT_TRUE(copied ? encoded(*copied) == input : room.buffer.used() == 0);
      room.buffer.reset();
      const auto decoded = decode<EveryKind>(input, room.buffer);
      if (decoded) {
        ASSERT_LE(size, memory_needed<EveryKind>(input).value());
        break;
      }
      ASSERT_EQ(decoded.error().code, ErrorCode::kOutOfMemory);
      ASSERT_EQ(room.buffer.used(), 0U);
    }
  }
}

TEST(NoHeap, AFullBufferLeavesAMergedMessageValidAndTheRestUsable) {
  std::mt19937 random(13);
  int failures = 0;
  for (int round = 0; round < 10; ++round) {
    const std::string input = scrambled_message(random, 2);
    Room lasting(1 << 17);
    for (std::size_t size = 0;; size += 24, lasting.buffer.reset(), ++failures) {
      EveryKind message = decode<EveryKind>(input, lasting.buffer).value();
      Room room(size);
      const Result<void> merged = merge(message, input, room.buffer);
      if (merged) break;
      ASSERT_EQ(merged.error().code, ErrorCode::kOutOfMemory);
      const std::string left = encoded(message);
      ASSERT_TRUE(decode<EveryKind>(left, lasting.buffer));
      const std::span<Byte> unused = room.buffer.unused();
      std::fill(unused.begin(), unused.end(), 0xff);
      ASSERT_EQ(encoded(message), left);
    }
  }
  EXPECT_GT(failures, 100);
}

TEST(NoHeap, AnEditThatDoesNotFitChangesNothing) {
  Room lasting;
  const std::string shared = field(17, field(2, std::string(300, 'x')));
  const std::string input =
      field(58, shared) + field(58, shared) + field(58, shared) + field(15, "text");
  EveryKind message = decode<EveryKind>(input, lasting.buffer).value();
  const std::string before = encoded(message);

  Room full(8);
  EXPECT_FALSE(message.one_string.append(full.buffer, "more"));
  EXPECT_FALSE(message.packed_int32.push_back(full.buffer, 1));
  EXPECT_FALSE(message.children.resize(full.buffer, 4));
  EXPECT_EQ(message.leaf.mut(full.buffer), nullptr);
  EXPECT_EQ(message.children[2].leaf.mut(full.buffer), nullptr);
  EXPECT_EQ(message.string_to_leaf.mut(full.buffer, "key"), nullptr);
  message.choice.set<"int32_case">(7);
  EXPECT_EQ(message.choice.mut<"leaf_case">(full.buffer), nullptr);
  EXPECT_EQ(message.choice.get<"int32_case">(), 7);
  message.choice.reset();
  EXPECT_EQ(encoded(message), before);
  EXPECT_EQ(full.buffer.used(), 0U);

  ASSERT_EQ(&*message.children[1].leaf, &*message.children[2].leaf);
  message.children[2].leaf.mut(lasting.buffer)->label[0] = 'y';
  EXPECT_EQ(message.children[1].leaf->label[0], 'x');
}

}  // namespace
}  // namespace xlawire::testing
