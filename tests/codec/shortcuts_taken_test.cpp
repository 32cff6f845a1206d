// Each shortcut gives the same result as the general code, so only a count can tell that it is
// taken. This program defines the hook, and so must link no other file that uses the library.
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>

namespace {
std::map<std::string_view, int> taken;
}
#define XLAWIRE_TAKEN(path) static_cast<void>(++taken[path])

#include "support/corpus.hpp"
#include "support/wire_bytes.hpp"
#include "xlawire/xlawire.hpp"

namespace xlawire::testing {
namespace {

constexpr int kInstructions = 1629;

class Shortcuts : public ::testing::Test {
 protected:
  void SetUp() override { taken.clear(); }

  static std::string module() {
    return read_file(data_path("corpus/lstm_train_step.HloModuleProto.pb"));
  }
};

TEST_F(Shortcuts, DecodeNearlyAllFieldsOfARealModule) {
  ASSERT_TRUE(decode<HloModuleProto>(module()));
  EXPECT_GT(taken["hot decode"], 5 * kInstructions);
  EXPECT_GT(taken["shared decode"], kInstructions);
  EXPECT_LT(taken["general decode"], kInstructions / 10);
}

TEST_F(Shortcuts, DecodeRareFieldsToo) {
  const std::string rare = field(11, "kLoop") + field(13, 1) + field(15, "") + field(47, 1);
  ASSERT_TRUE(decode<HloInstructionProto>(rare));
  EXPECT_LT(taken["hot decode"], 4);
  EXPECT_EQ(taken["general decode"], 0);
}

TEST_F(Shortcuts, EncodeNearlyAllMessagesOfARealModule) {
  ASSERT_TRUE(encode(decode<HloModuleProto>(module()).value()));
  EXPECT_GT(taken["hot encode"], kInstructions);
  EXPECT_GT(taken["shared encode"], kInstructions);
  EXPECT_LT(taken["general encode"], kInstructions / 10);
}

TEST_F(Shortcuts, ServeAFlatMessageWhole) {
  const std::string bytes = read_file(data_path("corpus/autoencoder.ExecuteResponse.pb"));
  const auto response = decode<ExecuteResponse>(bytes).value();
  EXPECT_TRUE(detail::is_on_heap(detail::handle_at(&response.output).data())) << "not an arena";
  ASSERT_TRUE(encode(response));
  EXPECT_EQ(taken["flat encode"], 1);
  EXPECT_EQ(taken["general decode"] + taken["general encode"], 0);
}

TEST_F(Shortcuts, EncodeAStructOfOptions) {
  ASSERT_TRUE(encode(DebugOptions{.xla_hlo_profile = true}));
  EXPECT_EQ(taken["options encode"], 1);
}

TEST_F(Shortcuts, HandLongRunsToKernelsAndCopyPayloadsOnce) {
  const auto literal = decode<LiteralProto>(field(5, std::string(1000, '\1'))).value();
  EXPECT_EQ(taken["kernel"], 2) << "to count and to read";
  ASSERT_TRUE(encode(literal));
  EXPECT_GT(taken["kernel"], 2);
  ASSERT_TRUE(encode(LiteralProto{.u8s = Bytes(4000, 'x')}));
  EXPECT_EQ(taken["payload by reference"], 1);
}

TEST_F(Shortcuts, ViewNearlyAllFieldsOfARealModule) {
  const std::string bytes = module();
  for (const auto& computation : view<HloModuleProto>(bytes).get<&HloModuleProto::computations>()) {
    for (const auto& instruction : computation->get<&HloComputationProto::instructions>()) {
      ASSERT_TRUE(instruction->get<&HloInstructionProto::name>());
    }
  }
  EXPECT_GT(taken["general view"], 0) << "long payloads";
  EXPECT_LT(taken["general view"], kInstructions / 10);
}

}  // namespace
}  // namespace xlawire::testing
