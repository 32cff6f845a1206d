// Views give the values of `decode`, and find the faults that it finds. `memory_needed` is
// enough for `decode`.
#include "fuzzer.hpp"
#include "view/agreement.hpp"
#include "view/scramble.hpp"
#include "xlawire/codec/memory_needed.hpp"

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

  const Limits limits{.max_depth = max_depth, .max_memory = 1 << 20};
  const Result<std::size_t> needed = memory_needed<kinds::EveryKind>(input, limits);
  std::vector<Byte> memory(needed.value_or(1 << 20) + 1);
  Buffer buffer{std::span(memory).subspan(1)};
  const ErrorCode code = decode<kinds::EveryKind>(input, buffer, limits).error_or({}).code;
  require(code != (needed ? ErrorCode::kOutOfMemory : ErrorCode::kNone), "memory_needed");
}

}  // namespace xlawire::fuzz
