// The operations that go by a table, on random input and while allocations fail.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>

#include "reflect/samples.hpp"
#include "support/allocations.hpp"
#include "support/random_input.hpp"
#include "xlawire/reflect/any_message.hpp"
#include "xlawire/reflect/select.hpp"

namespace xlawire {
namespace {

using kinds::EveryKind;

std::string random_kinds(std::uint64_t seed) {
  return testing::random_input(testing::message_type("EveryKind"), seed);
}
AnyMessage decode_any(const std::string& bytes) {
  return decode(kMessageType<EveryKind>, bytes).value();
}

TEST(AnyMessage, AgreesWithTheTypedCallsOnRandomInput) {
  constexpr std::uint64_t kSeeds = 200;
  for (std::uint64_t seed = 0; seed != kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const std::string first = random_kinds(seed);
    const std::string second = random_kinds(seed / 2);
    AnyMessage any = decode_any(first);
    EveryKind typed = decode<EveryKind>(first).value();
    EXPECT_EQ(any == decode_any(first), typed == decode<EveryKind>(first).value());
    EXPECT_EQ(any == decode_any(second), typed == decode<EveryKind>(second).value());

    merge(any, second).value();
    merge(typed, second).value();
    ASSERT_EQ(encode(AnyMessage(any)).value(), encode(typed).value());
    merge_from(any, decode_any(first)).value();
    merge_from(typed, decode<EveryKind>(first).value());
    ASSERT_EQ(encode(any).value(), encode(typed).value());
  }
}

/// False if memory ran out.
bool edit_in_each_way(AnyMessage& message, const std::string& input) {
  try {
    merge_from(message, AnyMessage(message)).value();
    set_path(message, "leaves[*].next.next", message.as<EveryKind>()->leaves[0]).value();
    set_path(message, "string_to_leaf['new'].label", "new").value();
    append_element(message, "blobs", input).value();
    return merge(message, input).has_value();
  } catch (const std::bad_alloc&) {
    return false;
  }
}

TEST(AnyMessage, StaysValidAndLeaksNothingWhenAllocationsFail) {
  const std::string start = encode(testing::sample(3)).value();
  const std::string input = random_kinds(3) + start;
  std::size_t failures = 0;
  for (bool has_struck = true; has_struck; ++failures) {
    const testing::AllocationWatch watch;
    {
      AnyMessage message = decode_any(start);
      release_free_memory();
      bool is_done = false;
      {
        const testing::FailingAllocations failing(failures, 1);
        is_done = edit_in_each_way(message, input);
        has_struck = failing.has_struck();
      }
      EXPECT_TRUE(is_done || has_struck);
      const std::string bytes = encode(message).value();
      EXPECT_EQ(encode(decode_any(bytes)).value(), bytes);
    }
    ASSERT_EQ(watch.live_bytes(), 0) << failures;
  }
  EXPECT_GT(failures, 10U);
}

TEST(Reflection, KeepsAOneofsCaseWhenMemoryRunsOut) {
  kinds::EveryKind message{.choice = alternative<"int32_case">(42)};
  {
    const testing::FailingAllocations failing(0, SIZE_MAX);
    EXPECT_THROW((void)mut_field(message, "leaf_case"), std::bad_alloc);
  }
  EXPECT_EQ(message.choice.get<"int32_case">(), 42);
}

}  // namespace
}  // namespace xlawire
