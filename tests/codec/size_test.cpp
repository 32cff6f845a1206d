// Inputs too large, or measurements too slow, for every run: .ci/long/slow.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/expectations.hpp"
#include "support/registry.hpp"

namespace xlawire::testing {
namespace {

struct Cost {
  double seconds = 1e9;
  std::size_t bytes = 0;
};

/// Of a decode, an encode and the destruction, in a process that has done none before.
Cost cost_in_new_process(const RegisteredType& type, const std::string& input) {
  std::array<int, 2> pipe_ends{};
  if (pipe(pipe_ends.data()) != 0) throw std::runtime_error("no pipe");
  Cost cost;
  if (fork() == 0) {
    const AllocationWatch watch;
    const std::clock_t start = std::clock();
    (void)type.decode(input)->bytes();
    cost = {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, watch.peak_bytes()};
    std::_Exit(write(pipe_ends[1], &cost, sizeof cost) == sizeof cost ? 0 : 1);
  }
  close(pipe_ends[1]);
  const bool has_answered = read(pipe_ends[0], &cost, sizeof cost) == sizeof cost;
  close(pipe_ends[0]);
  if (wait(nullptr) < 0 || !has_answered) throw std::runtime_error("the measurement failed");
  return cost;
}

// First, so that the processes inherit no memory that has been used.
TEST(Scale, TenTimesTheLargestFileCostsAtMostTwelveTimesAsMuch) {
  const CorpusFile file = std::ranges::max(
      corpus_files(), {}, [](const CorpusFile& one) { return file_size(one.path); });
  const std::array inputs{read_file(file.path), repeat(read_file(file.path), 10)};
  std::array<Cost, 2> best;
  for (std::size_t run = 0; run < 60; ++run) {
    const Cost cost = cost_in_new_process(message_type(file.type), inputs[run % 2]);
    if (cost.seconds < best[run % 2].seconds) best[run % 2] = cost;
  }
  const double time = best[1].seconds / best[0].seconds;
  const double memory = static_cast<double>(best[1].bytes) / static_cast<double>(best[0].bytes);
  std::cout << "Ten times " << file.name << ": " << time << " times the CPU time, " << memory
            << " times the memory\n";
  EXPECT_LE(time, 12);
  EXPECT_LE(memory, 12);
}

TEST(Scale, ALiteralOfThreeGibibytesNeedsTheSizeLimitRaised) {
  constexpr std::size_t kCount = (std::size_t{3} << 30) / sizeof(float);
  const auto value_at = [](std::size_t i) { return static_cast<float>(i % 1'000'003); };
  std::string bytes;
  {
    HloSnapshot snapshot{.execution_platform = "after"};
    Repeated<float>& values = snapshot.result.mut().f32s;
    values.reserve(kCount);
    for (std::size_t i = 0; i < kCount; ++i) values.push_back(value_at(i));

    const AllocationWatch watch;
    const Result<std::size_t> refused = encode(snapshot, bytes);
    ASSERT_EQ(code_of(refused), ErrorCode::kTooLarge);
    EXPECT_NE(refused.error().message().find("Limits::max_encoded_size"), std::string::npos);
    EXPECT_LT(watch.total_bytes(), 1U << 20);

    ASSERT_TRUE(encode(snapshot, bytes, {.max_encoded_size = SIZE_MAX}) == encoded_len(snapshot));
  }
  EXPECT_TRUE(
      bytes.starts_with(tag(3, 2) + varint(4 * kCount + 6) + tag(8, 2) + varint(4 * kCount)));
  const HloSnapshot snapshot = decode<HloSnapshot>(bytes).value();
  EXPECT_EQ(snapshot.execution_platform, "after");
  ASSERT_EQ(snapshot.result->f32s.size(), kCount);
  std::size_t i = 0;
  EXPECT_TRUE(
      std::ranges::all_of(snapshot.result->f32s, [&](float v) { return v == value_at(i++); }));
}

}  // namespace
}  // namespace xlawire::testing
