// Shape inference and the verifier.
#include <map>
#include <utility>

#include "hlo/modules.hpp"

namespace xlawire::testing {
namespace {

TEST(Verify, PassesEveryCaseAndRealModule) {
  for (const std::string& text : cases()) EXPECT_THAT(problems_in(parsed(text)), IsEmpty());
  const std::vector<HloModuleProto> modules = real_modules();
  EXPECT_GE(modules.size(), 6U);
  for (const HloModuleProto& module : modules) EXPECT_THAT(problems_in(module), IsEmpty());
}

TEST(Verify, NamesTheFaultOfEachBrokenFile) {
  const std::map<std::string, std::string> faults{
      {"arity", "main: divide.29: divide takes 2 operands, but has 1"},
      {"bdim", "main: broadcast.15: dimension 0 of f32[16] cannot become dimension 0 of f32[4,16]"},
      {"cycle", "main: divide.29: it depends on its own result"},
      {"dangling", "main: divide.29: operand 0 has the id 999, which no instruction here has"},
      {"dot", "main: dot.14: the contraction pairs {1} of f32[4,8] with {0} of f32[16,3]"},
      {"dupid", "main: parameter.11: its id 10 is also that of parameter.10"},
      {"exp", "main: exp.25: there is no opcode 'exp'; XLA spells it exponential"},
      {"max", "main: max.19: there is no opcode 'max'; XLA spells it maximum"},
      {"nobcast", "main: add.15: operand 1 is f32[16], but operand 0 is f32[4,16]"},
      {"nocallee", "main: reduce.22: reduce takes 1 called computation, but has 0"},
      {"noroot", "main: no instruction has the root's id, 0"},
      {"noshape", "main: divide.29: it has no shape"},
      {"order", "main: reduce.22: it calls r_maximum, which stands later in the module"},
      {"paramnum", "main: parameter.11: it is parameter 0, and so is parameter.10"}};
  const auto problems_of = [](const std::string& name) {
    const std::string bytes = read_file(data_path("hlo/broken/" + name + ".pb"));
    return problems_in(decode<HloModuleProto>(bytes).value());
  };
  for (const auto& [name, fault] : faults) EXPECT_EQ(problems_of(name).at(0), fault);
  EXPECT_THAT(problems_of("valid"), IsEmpty());
}

TEST(Verify, RefusesAWrongResultOfEveryOpcodeThatHasARule) {
  using enum hlo::Opcode;
  for (const std::string& text : cases()) {
    HloModuleProto module = parsed(text);
    for (HloInstructionProto& op : module.computations.back().instructions) {
      const hlo::Opcode opcode = hlo::opcode_from_name(op.opcode);
      if (opcode == kParameter || opcode == kCustomCall || opcode == kBitcast) continue;
      const Box<ShapeProto> right =
          std::exchange(op.shape, shape("(s8[7], s8[7], s8[7], s8[7], s8[7])"));
      EXPECT_THAT(problems_in(module), ::testing::Contains(HasSubstr("main: " + op.name + ": ")));
      op.shape = right;
    }
  }
}

TEST(Verify, GivesBothSidesOfAFault) {
  const std::string operands =
      "x = f32[4,6] parameter(0)\n n = s32[4,6] parameter(1)\n z = f32[] constant(0)\n bad = ";
  const std::map<std::string, std::string> faults{
      {"f32[4,6] add(x, n)", "operand 1 is s32[4,6], but operand 0 is f32[4,6]"},
      {"f32[4,5] negate(x)", "the result is f32[4,5], but the inferred one is f32[4,6]"},
      {"f32[25] reshape(x)", "f32[25]"},
      {"f32[4,6] transpose(x), dimensions={0,0}", "dimension 0 is taken already"},
      {"f32[5,6] slice(x), slice={[0:5], [0:6]}", "f32[4,6]"},
      {"f32[4] reduce(x, z), dimensions={2}, to_apply=plus", "there are 2 dimensions"},
      {"f32[] call(z), to_apply=plus", "2"},
      {"f32[] get-tuple-element(x), index=0", "operand 0 is f32[4,6]"},
      {"pred[4,6] compare(x, x), direction=SIDEWAYS", "SIDEWAYS"},
      {"f32[4,6] copy(x), sharding={devices=[2]0,1}", "f32[4,6]"},
      {"f32[4,6] all-reduce(x), replica_groups={{0,0}}, to_apply=plus", "0"},
      {"f32[] parameter(2), parameter_replication={true,true}",
       "has 2 entries, but the value is f32[]"},
      {"f32[4,6] collective-permute(x, x, n, n), source_target_pairs={{0,1}}, slice_sizes={{1,1}}",
       "a tuple of offsets"},
      {"f32[4,4] convolution(x, x), dim_labels=bf_oi->bf, sparsity_config={rhs={sparsity=2x1 "
       "dimension=0 stride=1}}",
       "but has 2"},
      {"f32[4,6] not(x)", "a type that not does not take"}};
  for (const auto& [line, fault] : faults) {
    EXPECT_THAT(problems_in(parsed(in_module(operands + line))),
                ElementsAre(::testing::AllOf(HasSubstr("main: bad: "), HasSubstr(fault))));
  }
}

TEST(Verify, AllowsMixedPrecision) {
  EXPECT_THAT(problems_in(parsed(in_module(
                  "x = f32[2] parameter(0)\n y = bf16[2] parameter(1)\n z = bf16[2] add(x, y)"))),
              IsEmpty());
}

TEST(Verify, ChecksWhatSurroundsTheInstructions) {
  const auto after = [](const auto& edit) {
    HloModuleProto module = case_named("annotations");
    edit(module);
    return problems_in(module);
  };
  const auto says = [](const char* text) { return ElementsAre(HasSubstr(text)); };
  const auto sequence = [](HloModuleProto& m) -> Repeated<std::int64_t>& {
    return m.schedule.mut().sequences[m.entry_computation_id].instruction_ids;
  };
  using M = HloModuleProto;
  EXPECT_THAT(after([](M& m) { named(m, "open").name = "x"; }), says("also that of x in main"));
  EXPECT_THAT(after([](M& m) { m.host_program_shape.reset(); }), says("no host_program_shape"));
  EXPECT_THAT(after([](M& m) { m.host_program_shape.mut().parameter_names.clear(); }),
              says("but 0 names"));
  EXPECT_THAT(after([&](M& m) { sequence(m).pop_back(); }), says("missing from the schedule"));
  EXPECT_THAT(after([&](M& m) { std::ranges::reverse(sequence(m)); }), says("not scheduled after"));
  EXPECT_THAT(after([](M& m) { m.input_output_alias.mut().entries[0].parameter_number = 9; }),
              says("does not exist"));
}

TEST(Verify, ALoopStaysOnItsThread) {
  HloModuleProto module = case_named("calls");
  const std::size_t condition =
      hlo::Graph::of(module).value().find_computation("is_small").value().index();
  module.computations[condition].execution_thread = "host";
  EXPECT_THAT(problems_in(module),
              ElementsAre("main: looped: it is on the thread main, but is_small is on host"));
}

TEST(Verify, CountsTheElementsOfAConstant) {
  HloModuleProto module = case_named("literals");
  named(module, "s32.1").literal.mut().s32s.pop_back();
  EXPECT_THAT(problems_in(module), ElementsAre(HasSubstr("main: s32.1: its value")));
}

TEST(Verify, ChecksTheLayoutOfEachMemberOfAConstant) {
  HloModuleProto module = case_named("literals");
  LiteralProto& member = named(module, "nested").literal.mut().tuple_literals[1].tuple_literals[0];
  member.shape.mut().layout.mut().minor_to_major.clear();
  EXPECT_THAT(problems_in(module), ElementsAre(HasSubstr("main: nested: its value has a member")));
  module = case_named("literals");
  named(module, "u8.1").literal.mut().shape.mut().layout.mut().tail_padding_alignment_in_elements =
      2;
  EXPECT_THAT(problems_in(module), ElementsAre(HasSubstr("a scalar with tail padding")));
}

TEST(Verify, SparseIdsAreOnlyACaution) {
  HloModuleProto module = parsed(in_module("x = f32[] parameter(0)"));
  module.computations.back().root_id = named(module, "x").id += 300'000'000;
  EXPECT_THAT(problems_in(module), ElementsAre(HasSubstr("caution: the gaps in its ids")));
  ASSERT_TRUE(hlo::renumber(module));
  EXPECT_THAT(problems_in(module), IsEmpty());
}

TEST(Verify, HoldsASnapshotsArgumentsAgainstItsParameters) {
  HloSnapshot snapshot{.hlo = {{.hlo_module = parsed(in_module("x = f32[2] parameter(0)"))}},
                       .arguments = {hlo::literal_from_text("f32[2] {1, 2}").value()}};
  EXPECT_THAT(hlo::verify(snapshot), IsEmpty());
  snapshot.arguments[0] = hlo::literal_from_text("f32[1] {1}").value();
  EXPECT_THAT(
      messages_of(hlo::verify(snapshot)),
      ElementsAre("main: x: argument 0 of the snapshot is f32[1], but the parameter is f32[2]"));
}

TEST(Verify, StopsAtAHundredFaults) {
  std::string lines = "x = f32[] parameter(0)\n";
  for (int i = 0; i != 300; ++i) lines += "n" + std::to_string(i) + " = s8[] negate(x)\n";
  EXPECT_EQ(problems_in(parsed(in_module(lines))).size(), 100U);
}

TEST(Infer, GivesTheDeclaredShapeOfEveryCase) {
  for (const std::string& text : cases()) {
    const HloModuleProto module = parsed(text);
    const hlo::Graph graph = hlo::Graph::of(module).value();
    for (const hlo::Node node : graph.nodes()) {
      EXPECT_EQ(to_string(hlo::infer_shape(node).value(), ShowLayout::kNo),
                to_string(node.shape(), ShowLayout::kNo))
          << node->name;
    }
  }
}

TEST(Infer, WorksWithoutAModule) {
  const HloInstructionProto join{.opcode = "concatenate", .dimensions = {0}};
  EXPECT_EQ(to_string(hlo::infer_shape(join, {shape("f32[<=2,3]"), shape("f32[4,3]")}).value()),
            "f32[<=6,3]{1,0}");
  EXPECT_THAT(hlo::infer_shape(join, {shape("f32[2,3]"), shape("f32[2,4]")}).error().text,
              HasSubstr("f32[2,4]"));
  const ShapeProto huge = shape("pred[9000000000000000000]");
  EXPECT_FALSE(hlo::infer_shape(join, {huge, huge}));
}

}  // namespace
}  // namespace xlawire::testing
