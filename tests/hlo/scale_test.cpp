// A million instructions. Recursion on the depth of the graph would crash these tests, and
// quadratic time would take them past CTest's limit.
#include "hlo/modules.hpp"
#include "support/process_memory.hpp"

namespace xlawire::testing {
namespace {

constexpr std::size_t kMillion = 1'000'000;

void go_through_everything(HloModuleProto module, std::size_t count) {
  EXPECT_THAT(problems_in(module), IsEmpty());
  module = parsed(hlo::to_exact_text(module).value());
  EXPECT_EQ(hlo::remove_dead_code(module).value(), 0U);
  ASSERT_TRUE(hlo::renumber(module, hlo::IdScheme::kCounted));
  const hlo::Graph graph = hlo::Graph::of(module).value();
  EXPECT_EQ(graph.nodes().size(), count);
  const HloModuleProto part = hlo::extract(graph.entry().root());
  EXPECT_EQ(hlo::Graph::of(part).value().nodes().size(), count);
}

HloModuleProto chain() {
  hlo::Builder b("chain");
  hlo::Value x = b.parameter("x", shape("f32[8]"));
  for (std::size_t i = 1; i != kMillion; ++i) x = b.tanh(x);
  return b.build(x).value();
}

TEST(HloScale, AChain) { go_through_everything(chain(), kMillion); }

TEST(HloScale, OneValueWithAMillionUsers) {
  hlo::Builder b("fan");
  const hlo::Value x = b.parameter("x", shape("f32[8]"));
  std::vector<hlo::Value> users;
  while (users.size() != kMillion - 2) users.push_back(-x);
  go_through_everything(b.build(b.concatenate(users, 0)).value(), kMillion);
}

TEST(HloScale, DeepCalls) {
  std::string text = "c0 { x = f32[] constant(0) }\n";
  for (std::size_t i = 1; i != kMillion / 4; ++i) {
    text += "c" + std::to_string(i) + " { x = f32[] call(), to_apply=c" + std::to_string(i - 1) +
            " }\n";
  }
  go_through_everything(parsed(text), kMillion / 4);
}

TEST(HloScale, AMillionEdits) {
  HloModuleProto module = chain();
  hlo::Editor editor = hlo::Editor::of(module).value();
  for (const hlo::Node node : editor.graph().nodes())
    editor.replace_uses(node, -editor.value(node));
  ASSERT_TRUE(editor.commit());
  EXPECT_EQ(module.computations[0].instructions.size(), 2 * kMillion);
  EXPECT_THAT(problems_in(module), IsEmpty());
}

TEST(HloScale, GraphAndVerifyTakeLessMemoryThanTheModule) {
  const HloModuleProto module = chain();
  const std::size_t before = process_bytes("RssAnon");
  const hlo::Graph graph = hlo::Graph::of(module).value();
  EXPECT_THAT(hlo::verify(graph), IsEmpty());
  EXPECT_LT(process_bytes("RssAnon"), before + 250 * kMillion);
}

}  // namespace
}  // namespace xlawire::testing
