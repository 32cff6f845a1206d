// Inserting, replacing, dead code, extracting and renumbering.
#include "hlo/modules.hpp"

namespace xlawire::testing {
namespace {

constexpr std::string_view kScheduled = R"(HloModule m, is_scheduled=true
ENTRY main {
  x = f32[4] parameter(0)
  a = f32[4] negate(x)
  b = f32[4] tanh(a)
  ROOT c = f32[4] add(a, b)
})";

Strings schedule_of(const HloModuleProto& module) {
  return names_of(hlo::Graph::of(module).value().entry().schedule_order());
}

TEST(Editor, InsertsAfterAnInstructionAndKeepsTheSchedule) {
  HloModuleProto module = parsed(kScheduled);
  hlo::Editor editor = hlo::Editor::of(module).value();
  const hlo::Node a = editor.graph().find("a").value();
  hlo::Builder b = editor.builder(a.computation());
  const hlo::Value sum = b.reduce(editor.value(a), 0, {0}, hlo::Opcode::kAdd);
  editor.replace_uses(a, editor.value(a) / sum);
  ASSERT_TRUE(editor.commit());
  EXPECT_THAT(problems_in(module), IsEmpty());
  EXPECT_THAT(schedule_of(module),
              ElementsAre("x", "a", "constant", "reduce", "broadcast", "divide", "b", "c"));
  EXPECT_EQ(line_of(module, "c"), "%c = f32[4]{0} add(%divide, %b)");
  EXPECT_EQ(line_of(module, "divide"), "%divide = f32[4]{0} divide(%a, %broadcast)");
}

TEST(Editor, ReplacesTheRootWithWhatHasReplacedItsOperand) {
  HloModuleProto module = parsed(kScheduled);
  hlo::Editor editor = hlo::Editor::of(module).value();
  const hlo::Graph graph = editor.graph();
  editor.replace_uses(graph.find("b").value(), editor.value(graph.find("x").value()));
  editor.replace_uses(graph.entry().root(), editor.value(graph.find("b").value()));
  ASSERT_TRUE(editor.commit());
  EXPECT_EQ(hlo::remove_dead_code(module).value(), 3U);
  EXPECT_THAT(schedule_of(module), ElementsAre("x"));
  EXPECT_THAT(problems_in(module), IsEmpty());
}

TEST(Editor, ANewInstructionKeepsItsOperands) {
  HloModuleProto module = parsed(in_module(
      "a = f32[] parameter(0)\n b = f32[] parameter(1)\n both = (f32[], f32[]) tuple(a, b)"));
  hlo::Editor editor = hlo::Editor::of(module).value();
  const auto parameters = editor.graph().entry().parameters();
  const hlo::Value a = editor.value(parameters[0]);
  const hlo::Value b = editor.value(parameters[1]);
  editor.replace_uses(parameters[0], a * b);
  editor.replace_uses(parameters[1], a - b);
  ASSERT_TRUE(editor.commit());
  EXPECT_EQ(line_of(module, "subtract"), "%subtract = f32[] subtract(%a, %b)");
  EXPECT_EQ(line_of(module, "both"), "%both = (f32[], f32[]) tuple(%multiply, %subtract)");
}

TEST(Editor, UsersKeepTheLayoutOfTheirOperand) {
  HloModuleProto module = parsed(in_module(
      "x = f32[2,3] parameter(0)\n a = f32[2,3]{0,1} copy(x)\n turned = f32[3,2] bitcast(a)"));
  hlo::Editor editor = hlo::Editor::of(module).value();
  const hlo::Node a = editor.graph().find("a").value();
  EXPECT_EQ(to_string((1 * editor.value(a)).shape()), "f32[2,3]{0,1}");
  editor.replace_uses(a, editor.value(a.operand(0)));
  ASSERT_TRUE(editor.commit());
  EXPECT_EQ(line_of(module, "turned"), "%turned = f32[3,2]{1,0} bitcast(%copy)");
  EXPECT_EQ(line_of(module, "copy"), "%copy = f32[2,3]{0,1} copy(%x)");
}

TEST(Editor, ANewCalleeIsOnItsCallersThreadUntilExtracted) {
  HloModuleProto module = case_named("calls");
  hlo::Editor editor = hlo::Editor::of(module).value();
  const hlo::Node y = editor.graph().find("aside.y").value();
  const hlo::Value sum =
      editor.builder(y.computation()).reduce(editor.value(y), 0, {0}, hlo::Opcode::kAdd);
  editor.replace_uses(y, editor.value(y) / sum);
  ASSERT_TRUE(editor.commit());
  const hlo::Graph graph = hlo::Graph::of(module).value();
  EXPECT_EQ(graph.find_computation("add_f32").value()->execution_thread, "host");
  EXPECT_THAT(hlo::to_text(hlo::extract(graph.find_computation("aside").value())),
              Not(HasSubstr("host")));
}

TEST(Editor, AMistakeChangesNothing) {
  const auto mistake = [](const auto& edit) {
    HloModuleProto module = parsed(kScheduled);
    hlo::Editor editor = hlo::Editor::of(module).value();
    edit(editor, editor.graph().find("x").value());
    const auto done = editor.commit();
    EXPECT_EQ(module, parsed(kScheduled));
    return done ? "" : done.error().text;
  };
  EXPECT_EQ(mistake([](hlo::Editor& editor, hlo::Node x) {
              editor.replace_uses(x, editor.builder(x.computation()).constant(1));
            }),
            "the replacement is s32[], but the instruction is f32[4]");
  EXPECT_THAT(mistake([](hlo::Editor& editor, hlo::Node x) {
                editor.replace_uses(x, editor.value(x.computation().root()));
              }),
              HasSubstr("its own result"));
}

TEST(Editor, RewritesRealModules) {
  std::size_t rewritten = 0;
  for (HloModuleProto& module : real_modules()) {
    hlo::Editor editor = hlo::Editor::of(module).value();
    for (const hlo::Node node : editor.graph().nodes()) {
      if (node.opcode() != hlo::Opcode::kSubtract) continue;
      editor.replace_uses(node, editor.value(node.operand(0)) + -editor.value(node.operand(1)));
      ++rewritten;
    }
    editor.commit().value();
    ASSERT_TRUE(hlo::remove_dead_code(module));
    EXPECT_THAT(problems_in(module), IsEmpty());
    EXPECT_THAT(hlo::to_text(module), Not(HasSubstr(" subtract(")));
  }
  EXPECT_GT(rewritten, 20U);
}

TEST(DeadCode, KeepsParametersAndSideEffects) {
  HloModuleProto module = parsed(R"(HloModule m
plus {
  lhs = f32[] parameter(0)
  rhs = f32[] parameter(1)
  ROOT sum = f32[] add(lhs, rhs)
}
noisy {
  ROOT print = f32[] custom-call(), custom_call_target="print", custom_call_has_side_effect=true
}
ENTRY main {
  unused = f32[] parameter(0)
  dead = f32[] call(unused, unused), to_apply=plus
  logged = f32[] call(), to_apply=noisy
  first = f32[] constant(1)
  ROOT result = f32[] constant(2), control-predecessors={first}
})");
  EXPECT_EQ(hlo::remove_dead_code(module).value(), 4U);
  EXPECT_THAT(names_of(hlo::Graph::of(module).value().nodes()),
              ElementsAre("print", "unused", "logged", "first", "result"));
  EXPECT_EQ(hlo::remove_dead_code(module).value(), 0U);
}

TEST(Extract, TakesWhatAnInstructionNeeds) {
  const HloModuleProto module = case_named("calls");
  const hlo::Graph graph = hlo::Graph::of(module).value();
  const hlo::Node either = graph.find("either").value();
  const HloModuleProto whole = hlo::extract(either);
  EXPECT_THAT(names_of(hlo::Graph::of(whole).value().computations()),
              ElementsAre("is_small", "double", "keep", "main"));
  EXPECT_EQ(to_string(*whole.host_program_shape), "(pred[]) -> f32[]");
  const HloModuleProto alone = hlo::extract(either, hlo::Operands::kParameters);
  EXPECT_THAT(alone.host_program_shape->parameter_names, ElementsAre("flag", "looped"));
  EXPECT_EQ(alone.computations.size(), 3U);
}

TEST(Extract, TheEntryKeepsItsLayoutsAndAliases) {
  const HloModuleProto module = case_named("annotations");
  const HloModuleProto entry = hlo::extract(hlo::Graph::of(module).value().entry());
  EXPECT_EQ(entry.host_program_shape, module.host_program_shape);
  EXPECT_EQ(entry.input_output_alias, module.input_output_alias);
}

TEST(Extract, EveryPartOfEveryCaseIsSound) {
  for (const std::string& text : cases()) {
    const HloModuleProto module = parsed(text);
    const hlo::Graph graph = hlo::Graph::of(module).value();
    for (const hlo::Computation computation : graph.computations()) {
      EXPECT_THAT(problems_in(hlo::extract(computation)), IsEmpty());
    }
    for (const hlo::Node node : graph.nodes()) {
      EXPECT_THAT(problems_in(hlo::extract(node)), IsEmpty());
      EXPECT_THAT(problems_in(hlo::extract(node, hlo::Operands::kParameters)), IsEmpty());
    }
  }
}

TEST(Renumber, KeepsTheText) {
  for (HloModuleProto& module : real_modules()) {
    const std::string before = hlo::to_text(module);
    ASSERT_TRUE(hlo::renumber(module, hlo::IdScheme::kCounted));
    EXPECT_LT(module.computations.back().root_id, 1 << 20);
    ASSERT_TRUE(hlo::renumber(module));
    EXPECT_EQ(module.computations.back().root_id >> 32, module.computations.back().id);
    EXPECT_TRUE(hlo::to_text(module) == before);
  }
}

TEST(Renumber, MendsABufferAssignment) {
  HloProto compiled{.hlo_module = parsed(kScheduled)};
  const auto id_of_b = [&] { return named(compiled.hlo_module.mut(), "b").id; };
  auto& place = compiled.buffer_assignment.mut().logical_buffers.emplace_back().defined_at.mut();
  place.instruction_id = id_of_b();
  ASSERT_TRUE(hlo::renumber(compiled, hlo::IdScheme::kCounted));
  EXPECT_EQ(place.instruction_id, 3);
  EXPECT_EQ(id_of_b(), 3);
  named(compiled.hlo_module.mut(), "a").name = place.instruction_name = "b";
  ASSERT_TRUE(hlo::renumber(compiled, hlo::IdScheme::kCounted));
  EXPECT_EQ(place.instruction_id, 3) << "of two of one name, the id decides";
  place = {.instruction_id = 99};
  EXPECT_THAT(hlo::renumber(compiled).error().text, HasSubstr("the id 99"));
  EXPECT_EQ(compiled.hlo_module->computations[0].root_id, 4);
}

}  // namespace
}  // namespace xlawire::testing
