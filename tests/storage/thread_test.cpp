// Guarantee 3 across threads. ThreadSanitizer is the judge: .ci/suites/threads.
#include <gtest/gtest.h>

#include <cstddef>
#include <functional>
#include <latch>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "support/wire_bytes.hpp"
#include "xlawire/codec/codec.hpp"
#include "xlawire/xla/shape.hpp"

namespace xlawire::testing {
namespace {

struct Team {
  [[no_unique_address]] SelfAssignment<Team> self_assignment{};
  Repeated<ShapeProto> shapes{};
  Map<String, ShapeProto> named{};
  Repeated<Team> teams{};
  Box<Team> lead{};
  Optional<String> motto{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Team, XLAWIRE_FIELD(1, shapes), XLAWIRE_FIELD(2, named), XLAWIRE_FIELD(3, teams),
                XLAWIRE_FIELD(4, lead), XLAWIRE_FIELD(5, motto));

constexpr std::size_t kThreads = 4;
constexpr std::size_t kShapes = 200;
constexpr int kRounds = 10;

/// One team for each thread. All shapes share one layout, and the blocks are large enough to be
/// cached.
std::string encoded_teams() {
  const ShapeProto shape{.dimensions = {2, 3},
                         .layout = LayoutProto{.minor_to_major = {1, 0}, .tiles = {{}}}};
  const Team team{.shapes = Repeated<ShapeProto>(kShapes, shape), .named = {{"a", shape}}};
  return encode(Team{.teams = Repeated<Team>(kThreads, team)}).value();
}

void in_parallel(const std::function<void(std::size_t thread)>& work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (std::size_t thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      work(thread);
    });
  }
}

void edit(Team& team) {
  for (ShapeProto& shape : team.shapes) shape.layout.mut().minor_to_major.push_back(2);
  team.shapes.emplace_back();
  team.named["b"] = std::move(team.named["a"]);
  merge(team, field(1, field(2, 1))).value();
  EXPECT_EQ(team.shapes.size(), kShapes + 2);
  EXPECT_EQ(team.shapes[kShapes - 1].layout->minor_to_major.size(), 3U);
}

TEST(Threads, ReadOneMessageAlsoThroughANonConstReference) {
  const std::string bytes = encoded_teams();
  for (int round = 0; round < kRounds; ++round) {
    Team all = decode<Team>(bytes).value();
    in_parallel([&](std::size_t /*thread*/) {
      std::size_t dimensions = 0;
      for (Team& team : all.teams) {
        for (ShapeProto& shape : team.shapes) dimensions += shape.layout->minor_to_major.size();
        for (auto& [name, shape] : team.named) dimensions += shape.dimensions.size();
        dimensions += team.named.at("a").dimensions.size();
      }
      EXPECT_EQ(dimensions, kThreads * (kShapes + 2) * 2);
      EXPECT_TRUE(encode(all) == bytes && encoded_len(all) == bytes.size() && Team(all) == all);
    });
  }
}

TEST(Threads, EditDifferentPartsOfOneMessage) {
  const std::string bytes = encoded_teams();
  for (int round = 0; round < kRounds; ++round) {
    Team all = decode<Team>(bytes).value();
    in_parallel([&](std::size_t thread) { edit(all.teams[thread]); });
    for (const Team& team : all.teams) EXPECT_TRUE(team == all.teams[0]);
  }
}

TEST(Threads, ReachTheirPartsThroughMutOfAWritableBox) {
  const std::string bytes = field(4, encoded_teams() + field(5, "go"));
  for (int round = 0; round < kRounds; ++round) {
    Team all = decode<Team>(bytes).value();
    all.lead.mut();
    in_parallel([&](std::size_t thread) {
      edit(all.lead.mut().teams[thread]);
      EXPECT_EQ(all.lead.mut().motto.mut(), "go");
    });
    for (const Team& team : all.lead->teams) EXPECT_TRUE(team == all.lead->teams[0]);
  }
}

TEST(Threads, DropAndTakeLargePayloadsOfOneDecode) {
  const ShapeProto large{.dimensions = Repeated<std::int64_t>(10'000, 1)};
  const std::string bytes = encode(Team{.shapes = Repeated<ShapeProto>(kThreads, large)}).value();
  for (int round = 0; round < kRounds; ++round) {
    Team all = decode<Team>(bytes).value();
    std::vector<Repeated<std::int64_t>> taken(kThreads);
    in_parallel([&](std::size_t thread) {
      if (thread % 2 == 0) taken[thread] = std::move(all.shapes[thread].dimensions);
      all.shapes[thread].dimensions.clear();
    });
    clear(all);
    EXPECT_TRUE(taken[0] == large.dimensions && taken[2] == large.dimensions);
  }
}

TEST(Threads, EditAndDropPartsWhileTheParentGoes) {
  const std::string bytes = encoded_teams();
  for (int round = 0; round < kRounds; ++round) {
    Team all = decode<Team>(bytes).value();
    std::vector<Team> parts(std::move_iterator(all.teams.begin()),
                            std::move_iterator(all.teams.end()));
    in_parallel([&](std::size_t thread) {
      if (thread == 0) clear(all);
      Team mine = std::move(parts[thread]);
      edit(mine);
    });
  }
}

TEST(Threads, FreeAndReplaceNeighbouringStringsOfAThreadThatHasEnded) {
  std::vector<String> names(2000);
  const auto name = [](std::size_t index, int round) {
    return std::to_string(index) + std::string(static_cast<std::size_t>(round) * 9, 'x');
  };
  for (int round = 0; round < kRounds; ++round) {
    in_parallel([&](std::size_t thread) {
      // Each round deals the strings out anew, so that all threads empty the same pages.
      const std::size_t stride = std::size_t{1} << round;
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (i / stride % kThreads == thread) names[i] = String(name(i, round));
      }
    });
    for (std::size_t i = 0; i < names.size(); ++i) ASSERT_EQ(names[i], name(i, round));
  }
}

TEST(Threads, DecodeAndReleaseFreeMemoryAtOnce) {
  const std::string bytes = encoded_teams();
  in_parallel([&](std::size_t thread) {
    for (int round = 0; round < 5 * kRounds; ++round) {
      EXPECT_TRUE(encode(decode<Team>(bytes).value()) == bytes);
      if (thread == 0) release_free_memory();
    }
  });
}

}  // namespace
}  // namespace xlawire::testing
