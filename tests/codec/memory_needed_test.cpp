#include "xlawire/codec/memory_needed.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "view/scramble.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind;

/// By how much `memory_needed` exceeds what a decode takes at the worst alignment.
template <class M>
std::size_t excess(std::string_view input) {
  const std::size_t needed = memory_needed<M>(input).value();
  std::vector<Byte> memory(needed + 1);
  Buffer buffer{std::span(memory).subspan(1)};
  EXPECT_TRUE(decode<M>(input, buffer));
  return buffer.unused().size();
}

TEST(MemoryNeeded, IsExactForRealFiles) {
  int files = 0;
  for (const CorpusFile& file : corpus_files()) {
    const auto check = [&]<class M>(Type<M> /*type*/, std::string_view name) {
      if (file.type != name) return;
      EXPECT_EQ(excess<M>(read_file(file.path)), 0U) << file.name;
      ++files;
    };
    check(Type<ExecuteGraphRequest>(), "ExecuteGraphRequest");
    check(Type<HloModuleProto>(), "HloModuleProto");
    check(Type<HloProto>(), "HloProto");
    check(Type<HloSnapshot>(), "HloSnapshot");
  }
  EXPECT_GE(files, 9);
}

TEST(MemoryNeeded, IsExactForEncodedMessagesAndEnoughForAnyOthers) {
  std::mt19937 random(5);
  int exact = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::string input = scrambled_message(random, round % 6);
    excess<EveryKind>(input);
    excess<EveryKind>(repeat(input, 3));
    const std::string encoded = encode(decode<EveryKind>(input).value()).value();
    // A group gets the upper bound, and each of these has the payload "?".
    if (encoded.find("\x01?") != std::string::npos) continue;
    const std::string repeats = field(58, field(18, encoded));
    ASSERT_EQ(excess<EveryKind>(encoded + field(999, 1) + field(998, input)), 0U);
    ASSERT_EQ(excess<EveryKind>(repeat(repeats, 3)), 0U);
    ++exact;
  }
  EXPECT_GT(exact, 300);
}

TEST(MemoryNeeded, CoversAnArrayThatGrowsAtTheWorstTimes) {
  std::string input;
  for (std::size_t size = 100, capacity = 100, extra = 100; size < 100'000; size += extra) {
    input += field(24, std::string(extra, '\1'));
    excess<EveryKind>(input);
    extra = capacity - size + 1;
    capacity = size + std::max(size, extra);
  }
}

TEST(MemoryNeeded, GivesTheErrorsOfDecodeForBrokenStructure) {
  const std::string input = field(17, field(3, "\x80"));
  EXPECT_EQ(memory_needed<EveryKind>(input).error().message(),
            decode<EveryKind>(input).error().message());
  EXPECT_EQ(memory_needed<EveryKind>(input, {.max_depth = 0}).error().code, ErrorCode::kTooDeep);
  EXPECT_EQ(memory_needed<EveryKind>(input.substr(0, 4)).error().code, ErrorCode::kTruncated);
}

}  // namespace
}  // namespace xlawire::testing
