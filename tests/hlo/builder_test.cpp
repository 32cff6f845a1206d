// The builder. tests/hlo/against_xla.py runs larger modules of its making.
#include <source_location>

#include "hlo/modules.hpp"

namespace xlawire::testing {
namespace {

using hlo::Builder;
using hlo::Value;

TEST(Builder, InfersShapesNamesAndTheSignature) {
  Builder b("soft max");
  const Value x = b.parameter("x", shape("bf16[8,128]"));
  const Value e = b.exponential(x * 0.5);
  const Value sum = b.reduce(e, 0, {1}, hlo::Opcode::kAdd);
  const HloModuleProto module = b.build(e / b.broadcast(sum, x.shape(), {0})).value();
  EXPECT_THAT(problems_in(module), IsEmpty());
  EXPECT_EQ(hlo::to_text(module),
            R"(HloModule soft_max, entry_computation_layout={(bf16[8,128]{1,0})->bf16[8,128]{1,0}}

%add_bf16 (so_far: bf16[], next: bf16[]) -> bf16[] {
  %so_far = bf16[] parameter(0)
  %next = bf16[] parameter(1)
  ROOT %add = bf16[] add(%so_far, %next)
}

ENTRY %main (x: bf16[8,128]) -> bf16[8,128] {
  %x = bf16[8,128]{1,0} parameter(0)
  %constant = bf16[] constant(0.5)
  %broadcast = bf16[8,128]{1,0} broadcast(%constant), dimensions={}
  %multiply = bf16[8,128]{1,0} multiply(%x, %broadcast)
  %exponential = bf16[8,128]{1,0} exponential(%multiply)
  %constant.1 = bf16[] constant(0)
  %reduce = bf16[8]{0} reduce(%exponential, %constant.1), dimensions={1}, to_apply=%add_bf16
  %broadcast.1 = bf16[8,128]{1,0} broadcast(%reduce), dimensions={0}
  ROOT %divide = bf16[8,128]{1,0} divide(%exponential, %broadcast.1)
}

)");
}

TEST(Builder, EachTypedCallGivesItsShape) {
  Builder b("calls");
  const Value x = b.parameter("x", shape("f32[4,6]"));
  const Value i = b.parameter("i", shape("s64[]"));
  const Value all =
      b.tuple({b.iota(shape("s32[3]"), 0), b.constant(true), b.constant(std::int8_t{1}),
               b.constant(1.0F), b.select(b.compare(x, hlo::Direction::kLt, 0), -x, 1),
               b.convert(x, PrimitiveType::kS8), b.reshape(x, {24}), b.transpose(x, {1, 0}),
               b.slice(x, {{0, 2}, {0, 6, 2}}), b.dynamic_slice(x, {i, 0}, {1, 2}),
               b.dynamic_update_slice(x, x, {0, i}), b.concatenate({x, x}, 1),
               b.pad(x, 0, {{1, 1}, {0, 0, 1}}), b.dot(x, b.transpose(x, {1, 0}))});
  Strings shapes;
  for (const ShapeProto& member : all.shape().tuple_shapes)
    shapes.push_back(to_string(member, ShowLayout::kNo));
  EXPECT_THAT(shapes, ElementsAre("s32[3]", "pred[]", "s8[]", "f32[]", "f32[4,6]", "s8[4,6]",
                                  "f32[24]", "f32[6,4]", "f32[2,3]", "f32[1,2]", "f32[4,6]",
                                  "f32[4,12]", "f32[6,11]", "f32[4,4]"));
  EXPECT_THAT(problems_in(b.build(all).value()), IsEmpty());
}

TEST(Builder, TheGeneralCallMakesEveryCase) {
  for (const char* name : {"elementwise", "products", "literals"}) {
    const HloModuleProto module = case_named(name);
    Builder b(name);
    const hlo::Graph graph = hlo::Graph::of(module).value();
    std::vector<Value> values;
    for (const hlo::Node node : graph.nodes()) {
      HloInstructionProto proto = *node;
      proto.operand_ids.clear();
      std::vector<Value> operands;
      for (const hlo::Node operand : node.operands()) operands.push_back(values[operand.index()]);
      values.push_back(b.instruction(std::move(proto), operands));
    }
    EXPECT_EQ(hlo::to_text(b.build(values.back()).value()), hlo::to_text(module));
  }
}

TEST(Builder, ReportsTheFirstMistakeWithItsLine) {
  Builder b("wrong");
  const Value x = b.parameter("x", shape("f32[2,3]"));
  const Value y = b.parameter("y", shape("f32[3]"));
  const auto line = std::source_location::current().line() + 1;
  const Value sum = x + y;
  const hlo::Problem problem = b.build(b.dot(b.tanh(sum), x) * 2).error();
  EXPECT_EQ(problem.text, "operand 1 is f32[3], but operand 0 is f32[2,3]");
  EXPECT_THAT(problem.source, ::testing::EndsWith("builder_test.cpp:" + std::to_string(line)));
}

TEST(Builder, RefusesWhatXlaWould) {
  const auto mistake = [](const auto& define) {
    Builder b("wrong");
    const auto built = b.build(define(b, b.parameter("n", shape("s8[2]"))));
    return built ? "" : built.error().text;
  };
  EXPECT_THAT(mistake([](Builder&, Value n) { return n + 300; }), HasSubstr("s8"));
  EXPECT_THAT(mistake([](Builder&, Value n) { return n * 0.5; }), HasSubstr("s8"));
  EXPECT_THAT(mistake([](Builder& b, Value n) { return b.instruction({.opcode = "max"}, {n, n}); }),
              HasSubstr("maximum"));
  EXPECT_THAT(mistake([](Builder& b, Value n) {
                return b.call(b.computation("inner", [&](Builder& c) { return c.abs(n); }), {});
              }),
              HasSubstr("pass it as a parameter"));
  EXPECT_THAT(mistake([](Builder& b, Value n) {
                const auto same = [](Builder&, Value state) { return state; };
                return b.while_loop(n, same, same);
              }),
              HasSubstr("pred[]"));
}

TEST(Builder, KeepsANumberOrRefusesIt) {
  Builder b("numbers");
  const Value flag = b.parameter("flag", shape("pred[]"));
  EXPECT_EQ(b.select(flag, 0, -0.5).shape(), shape("f32[]"));
  EXPECT_EQ(
      b.instruction({.opcode = "custom-call", .shape = shape("f32[]")})->custom_call_api_version,
      CustomCallApiVersion::kApiVersionOriginal);
  EXPECT_THAT(hlo::to_text(b.build(b.convert(0.1, PrimitiveType::kF64)).value()),
              HasSubstr("f64[] constant(0.1)"));
  Builder c("half");
  EXPECT_EQ(c.build(c.parameter("x", shape("f16[]")) * 1e9).error().text,
            "the number is out of the range of f16");
}

TEST(Builder, BuildsOnce) {
  Builder b("once");
  const Value one = b.constant(1);
  EXPECT_TRUE(b.build(one));
  EXPECT_THAT(b.build(one).error().text, HasSubstr("already built"));
}

}  // namespace
}  // namespace xlawire::testing
