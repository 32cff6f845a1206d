// What the library leaves in the process that hosts it, under whichever `malloc` that has.
#include <gtest/gtest.h>

#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/process_memory.hpp"
#include "support/wire_bytes.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::testing {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

std::size_t resident() { return process_bytes("RssAnon"); }

/// Modules in a row merge, so this decodes as one of 1.7 MB.
std::string large_module() {
  return repeat(read_file(data_path("corpus/lstm_train_step.HloModuleProto.pb")), 8);
}

TEST(HostHeap, DoesNotGrowFromRoundToRoundAndIsGivenBack) {
  const std::string bytes = large_module();
  // After this glibc keeps all smaller allocations in its heap, instead of mapping them.
  EXPECT_EQ(repeat(std::string(1'000'000, 'x'), 30).find('y'), std::string::npos);
  const std::size_t start = resident();

  std::vector<std::string> lasting;
  std::size_t first_peak = 0;
  for (int round = 0; round != 12; ++round) {
    std::vector<HloModuleProto> modules;
    while (modules.size() != 30) {
      modules.push_back(decode<HloModuleProto>(bytes).value());
      lasting.emplace_back(1000, 'x');  // Keeps a heap from shrinking.
    }
    if (round == 0) first_peak = resident();
    EXPECT_LT(resident(), first_peak + 16 * kMebibyte) << round;
  }
  release_free_memory();
  EXPECT_GT(first_peak, start + 200 * kMebibyte);
  EXPECT_LT(resident(), start + 16 * kMebibyte);
  std::cout << "MiB at the start, in the first round and at the end: " << start / kMebibyte << ' '
            << first_peak / kMebibyte << ' ' << resident() / kMebibyte << '\n';
}

TEST(HostHeap, ShrinksWhenASnapshotsArgumentsAreCleared) {
  const std::string argument = field(2, field(3, std::string(8 * kMebibyte, 'x')));
  const std::string bytes = field(1, field(1, large_module())) + repeat(argument, 32);
  HloSnapshot snapshot = decode<HloSnapshot>(bytes).value();
  const std::size_t full = resident();
  snapshot.arguments.clear();
  EXPECT_LT(resident(), full - (256 - 64) * kMebibyte) << "the cache may keep 64 MiB";
  EXPECT_FALSE(snapshot.hlo->hlo_module->computations.empty());
}

TEST(HostHeap, ShrinksWhenManyMiddlingArgumentsAreCleared) {
  const std::string bytes = repeat(field(2, field(3, std::string(100'000, 'x'))), 2000);
  release_free_memory();
  const std::size_t start = resident();
  HloSnapshot snapshot = decode<HloSnapshot>(bytes).value();
  const std::string later(100'000, 'x');  // Keeps a heap from shrinking.
  snapshot.arguments.clear();
  release_free_memory();
  EXPECT_LT(resident(), start + 32 * kMebibyte) << later.size();
}

TEST(HostHeap, GetsNoAdviceOnHugePages) {
  const auto advised_ranges = [] {
    std::ifstream ranges("/proc/self/smaps");
    std::size_t count = 0;
    for (std::string word; ranges >> word;) count += word == "hg" || word == "nh" ? 1U : 0U;
    return count;
  };
  const std::size_t before = advised_ranges();
  const HloModuleProto module = decode<HloModuleProto>(large_module()).value();
  const std::string text = to_text(module);
  EXPECT_GT(text.size(), 4 * kMebibyte);
  EXPECT_EQ(advised_ranges(), before);
}

}  // namespace
}  // namespace xlawire::testing
