// Opcodes, walking a graph, and the facts that have several encodings.
#include "hlo/modules.hpp"

namespace xlawire::testing {
namespace {

using hlo::Graph;
using hlo::Opcode;

constexpr std::string_view kDiamond = R"(
  y = f32[2] parameter(1)
  x = f32[2] parameter(0)
  zero = f32[] constant(0)
  left = f32[2] multiply(x, x)
  right = f32[2] negate(x), control-predecessors={left}
  joined = f32[2] add(right, left)
  ROOT total = f32[] reduce(joined, zero), dimensions={0}, to_apply=plus)";

TEST(Opcodes, EachNameLeadsBackToItsOpcode) {
  for (std::size_t i = 1; i != hlo::kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    EXPECT_EQ(hlo::opcode_from_name(hlo::opcode_name(opcode)), opcode);
  }
  EXPECT_EQ(hlo::opcode_from_name("teleport"), Opcode::kUnknown);
  EXPECT_TRUE(hlo::is_retired(Opcode::kTupleSelect));
  EXPECT_TRUE(hlo::is_elementwise(Opcode::kTanh));
  EXPECT_FALSE(hlo::is_elementwise(Opcode::kDot));
}

TEST(Graph, GivesTheEdgesInBothDirections) {
  const HloModuleProto module = parsed(in_module(kDiamond));
  const Graph graph = Graph::of(module).value();
  const hlo::Computation entry = graph.entry();
  EXPECT_THAT(names_of(entry.parameters()), ElementsAre("x", "y"));
  EXPECT_THAT(names_of(entry.root().operands()), ElementsAre("joined", "zero"));
  EXPECT_THAT(names_of(entry.parameters()[0].users()), ElementsAre("left", "right"));
  EXPECT_THAT(names_of(graph.find("right").value().control_predecessors()), ElementsAre("left"));
  EXPECT_THAT(names_of(entry.root().callees()), ElementsAre("plus"));
  EXPECT_THAT(names_of(graph.find_computation("plus").value().callers()), ElementsAre("total"));
  EXPECT_THAT(names_of(entry.post_order()),
              ElementsAre("y", "x", "left", "right", "joined", "zero", "total"));
  EXPECT_EQ(entry.root().opcode(), Opcode::kReduce);
  EXPECT_EQ(graph.find("nothing"), std::nullopt);
}

TEST(Graph, FollowsTheSchedule) {
  HloModuleProto module = case_named("annotations");
  auto& ids = module.schedule.mut().sequences[module.entry_computation_id].instruction_ids;
  std::swap(ids[0], ids[1]);
  const Graph graph = Graph::of(module).value();
  EXPECT_TRUE(graph.entry().is_scheduled());
  EXPECT_EQ(graph.entry().schedule_order()[0]->name, "pair");
}

TEST(Graph, FindsIdsOfBothSchemesAndWithGaps) {
  for (const auto scheme : {hlo::IdScheme::kPerComputation, hlo::IdScheme::kCounted}) {
    for (const std::int64_t step : {1, 3, 1000}) {
      HloModuleProto module = parsed(in_module(kDiamond));
      ASSERT_TRUE(hlo::renumber(module, scheme));
      // Falling ids, so that the list is not in their order.
      const auto spread = [&](std::int64_t& id) { id += (20 - (id & 0xff)) * (step + 1); };
      for (HloComputationProto& computation : module.computations) {
        spread(computation.root_id);
        for (HloInstructionProto& op : computation.instructions) {
          spread(op.id);
          std::ranges::for_each(op.operand_ids, spread);
          std::ranges::for_each(op.control_predecessor_ids, spread);
        }
      }
      const Graph graph = Graph::of(module).value();
      EXPECT_THAT(names_of(graph.entry().root().operands()), ElementsAre("joined", "zero"));
      for (const hlo::Node node : graph.nodes()) {
        EXPECT_EQ(graph.find(node->id), node);
        EXPECT_EQ(node.computation().find(node->id), node);
      }
    }
  }
}

TEST(Graph, CarriesAnUnknownOpcode) {
  HloModuleProto newer = parsed(in_module("x = f32[] parameter(0)\n y = f32[] teleport(x)"));
  const hlo::Graph graph = Graph::of(newer).value();
  EXPECT_EQ(graph.entry().root().opcode(), Opcode::kUnknown);
  EXPECT_EQ(hlo::to_text(graph.entry().root()), "%y = f32[] teleport(%x)");
  EXPECT_FALSE(hlo::has_fault(hlo::verify(graph)));
  EXPECT_THAT(problems_in(newer), ElementsAre(HasSubstr("caution: main: y: the opcode")));
}

TEST(Graph, NamesWhatIsNoGraph) {
  HloModuleProto module = parsed(in_module(kDiamond));
  named(module, "left").operand_ids[1] = 99;
  EXPECT_EQ(Graph::of(module).error().message(),
            "main: left: operand 1 has the id 99, which no instruction here has");
  module = parsed(in_module(kDiamond));
  const std::int64_t joined = named(module, "joined").id;
  named(module, "left").operand_ids[1] = joined;
  EXPECT_THAT(Graph::of(module).error().text, HasSubstr("its own result"));
  const HloModuleProto empty;
  EXPECT_THAT(Graph::of(empty).error().text, HasSubstr("the entry's id"));
}

TEST(Facts, ReplicaGroupsAreTheSameInEachEncoding) {
  HloModuleProto module = case_named("transfers");
  const hlo::DeviceGroups expected{{0, 2}, {1, 3}};
  for (const char* name : {"summed", "by_iota", "by_mesh"}) {
    EXPECT_EQ(hlo::replica_groups(named(module, name)).value(), expected) << name;
  }
  HloInstructionProto old{.opcode = "all-reduce", .replica_groups = {{{0, 2}}, {{1, 3}}}};
  EXPECT_EQ(hlo::replica_groups(old).value(), expected);
  EXPECT_THAT(hlo::replica_groups(named(module, "strict")).value(), IsEmpty());
}

TEST(Facts, TilingsAreTheSameInEachEncoding) {
  HloModuleProto module = case_named("annotations");
  const auto tiling = [&](const char* name) {
    return hlo::tiling_of(*named(module, name).sharding).value();
  };
  for (const char* name : {"listed", "by_iota", "by_mesh"}) {
    EXPECT_EQ(tiling(name), (hlo::Tiling{{2, 2}, {{0}, {2}, {1}, {3}}})) << name;
  }
  EXPECT_EQ(tiling("copies"), (hlo::Tiling{{2, 1}, {{0, 1}, {2, 3}}}));
  EXPECT_EQ(tiling("x"), hlo::Tiling());
  EXPECT_FALSE(
      hlo::tiling_of(hlo::sharding_from_text("{devices=[1000000000]<=[1000000000]}").value()));
}

TEST(Facts, ABackendConfigMayStandInThePayloads) {
  HloModuleProto module{.payloads = {"first", "second"}};
  HloInstructionProto op{.backend_config = "inline"};
  EXPECT_EQ(hlo::backend_config(module, op), "inline");
  op.backend_config_payload.mut().payload_source = alternative<"id">(1);
  EXPECT_EQ(hlo::backend_config(module, op), "second");
}

TEST(Facts, AStackStartsWithTheInnermostCall) {
  const HloModuleProto module = case_named("annotations");
  const Graph graph = Graph::of(module).value();
  EXPECT_THAT(hlo::stack_of(graph.find("packed").value()),
              ElementsAre(hlo::StackFrame{"layers.py", "dense", 7, 2},
                          hlo::StackFrame{"model.py", "step", 30, 4}));
  EXPECT_THAT(hlo::stack_of(graph.find("tiled").value()),
              ElementsAre(hlo::StackFrame{"old.py", "", 3, 5}));
}

TEST(Facts, SizesCountPaddingAndPacking) {
  const auto size = [](const char* text) { return hlo::byte_size(shape(text)).value_or(-1); };
  EXPECT_EQ(size("(f32[2,3], pred[5], token[])"), 29);
  EXPECT_EQ(size("f32[3,130]{1,0:T(8,128)}"), 4 * 8 * 256);
  EXPECT_EQ(size("s4[5]"), 5);
  EXPECT_EQ(size("s4[5]{0:E(4)}"), 3);
  EXPECT_EQ(size("f32[?]"), -1);
}

}  // namespace
}  // namespace xlawire::testing
