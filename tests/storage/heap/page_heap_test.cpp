// The pages that edits take their memory from.
#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "support/allocations.hpp"
#include "xlawire/storage/string.hpp"

namespace xlawire::testing {
namespace {

constexpr std::size_t kMany = 20'000;
/// A string of one character, with what `malloc` may add where there are no pages. Under
/// AddressSanitizer it has a red zone instead, and its share of a page's header.
constexpr std::ptrdiff_t kSmallString = XLAWIRE_SANITIZED_FILE ? 42 : 40;

TEST(PageHeap, KeepsStringsOfAllSizesApartAndFreesThemAll) {
  const AllocationWatch watch;
  {
    std::mt19937 random(1);
    std::vector<String> strings(300);
    std::vector<std::string> model(strings.size());
    for (std::size_t step = 0; step < 5 * kMany; ++step) {
      // Now and then all go at once, and so past the spare lots to their pages.
      const std::size_t index =
          step / 1000 % 4 == 0 ? step % model.size() : random() % model.size();
      ASSERT_EQ(strings[index], model[index]) << step;
      model[index].assign(step / 1000 % 4 == 0 ? 0 : random() % 520, static_cast<char>(step));
      strings[index] = String(model[index]);
      if (step % 7001 == 0) release_free_memory();
    }
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(PageHeap, ShortLivedValuesLeaveNoHolesBetweenLastingOnes) {
  std::vector<String> lasting;
  lasting.reserve(kMany);
  const AllocationWatch watch;
  while (lasting.size() < kMany) {
    std::vector<String> passing(100, String("y"));
    passing.emplace_back(400, 'z');
    lasting.emplace_back("x");
  }
  EXPECT_LE(watch.live_bytes(), kSmallString * std::ptrdiff_t{kMany});
}

TEST(PageHeap, AValueThatOutlivesThousandsKeepsOnePage) {
  constexpr std::ptrdiff_t kRounds = 100;
  std::vector<String> lasting;
  lasting.reserve(kRounds);
  const AllocationWatch watch;
  while (std::ssize(lasting) < kRounds) {
    const std::vector<String> passing(5000, String("y"));
    lasting.emplace_back("x");
  }
  EXPECT_LE(watch.live_bytes(), kRounds * 2100);
}

TEST(PageHeap, KeepsAtMostEightMebibytesFree) {
  const AllocationWatch watch;
  {
    std::vector<String> strings(5 * kMany);
    for (std::size_t i = 0; String & text : strings) text.resize(++i * 37 % 490);
    EXPECT_GT(watch.live_and_cached_bytes(), 20 << 20);
  }
  EXPECT_LE(watch.live_and_cached_bytes(), 8 << 20);
  EXPECT_EQ(watch.live_bytes(), 0);
}

}  // namespace
}  // namespace xlawire::testing
