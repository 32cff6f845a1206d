// Views give the values of `decode`, and find the faults that it finds.
#include "fuzzer.hpp"
#include "view/agreement.hpp"

namespace xlawire::fuzz {

std::vector<std::string> seeds() {
  std::mt19937 random(1);
  std::vector<std::string> inputs(300);
  for (std::string& input : inputs) input = testing::scrambled_message(random, 3);
  return inputs;
}

void check_input(std::string_view input) {
  const std::uint32_t max_depth = input.size() % 4 == 0 ? 3 : 100;
  const std::string difference = testing::view_disagreement(input, {.max_depth = max_depth});
  require(difference.empty(), difference);
}

}  // namespace xlawire::fuzz
