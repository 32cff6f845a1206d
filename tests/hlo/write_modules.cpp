// Builds, edits and extracts modules, and writes them for against_xla.py to run.
#include <cmath>
#include <exception>
#include <iostream>
#include <limits>
#include <string>

#include "../../docs/examples/files.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/hlo/builder.hpp"
#include "xlawire/hlo/editor.hpp"
#include "xlawire/hlo/extract.hpp"

namespace xlawire::hlo {
namespace {

constexpr std::int64_t kTokens = 5;
constexpr std::int64_t kHeads = 2;
constexpr std::int64_t kHeadSize = 4;
constexpr std::int64_t kWidth = kHeads * kHeadSize;

ShapeProto floats(Repeated<std::int64_t> sizes) {
  return make_shape(PrimitiveType::kF32, std::move(sizes));
}

Value normalised(Builder& b, Value x) {
  const auto mean = [&](Value of) {
    return b.broadcast(b.reduce(of, 0, {1}, Opcode::kAdd) / kWidth, x.shape(), {0});
  };
  const Value centred = x - mean(x);
  return centred * b.rsqrt(mean(centred * centred) + 1e-5);
}

Value causal_attention(Builder& b, Value x) {
  const auto heads = [&](const char* name) {
    const Value weights = b.parameter(name, floats({kWidth, kWidth}));
    return b.transpose(b.reshape(b.dot(x, weights), {kTokens, kHeads, kHeadSize}), {1, 0, 2});
  };
  const Value queries = heads("query");
  const Value keys = heads("key");
  const Value values = heads("value");
  const Value all = b.dot(queries, keys, {{2}, {2}, {0}, {0}}) / std::sqrt(double{kHeadSize});
  const ShapeProto places = make_shape(PrimitiveType::kS32, {kHeads, kTokens, kTokens});
  constexpr float kLowest = -std::numeric_limits<float>::infinity();
  const Value scores =
      b.select(b.compare(b.iota(places, 1), Direction::kGe, b.iota(places, 2)), all, kLowest);
  const auto over_keys = [&](Value of, float start, Opcode opcode) {
    return b.broadcast(b.reduce(of, start, {2}, opcode), of.shape(), {0, 1});
  };
  const Value raised = b.exponential(scores - over_keys(scores, kLowest, Opcode::kMaximum));
  const Value mixed =
      b.dot(raised / over_keys(raised, 0, Opcode::kAdd), values, {{2}, {1}, {0}, {0}});
  return b.reshape(b.transpose(mixed, {1, 0, 2}), {kTokens, kWidth});
}

HloModuleProto transformer_block() {
  Builder b("transformer");
  Value x = b.parameter("x", floats({kTokens, kWidth}));
  x = x + causal_attention(b, normalised(b, x));
  const Value up = b.parameter("up", floats({kWidth, 2 * kWidth}));
  const Value down = b.parameter("down", floats({2 * kWidth, kWidth}));
  return b.build(x + b.dot(b.tanh(b.dot(normalised(b, x), up)), down)).value();
}

/// Counts the steps in which the Collatz sequence gets from its argument to 1.
HloModuleProto collatz() {
  const auto goes_on = [](Builder& b, Value state) {
    return b.compare(b.get_tuple_element(state, 0), Direction::kGt, 1);
  };
  const auto step = [](Builder& b, Value state) {
    const Value n = b.get_tuple_element(state, 0);
    const Value is_even = b.compare(b.elementwise(Opcode::kRemainder, n, 2), Direction::kEq, 0);
    const Value next = b.conditional(
        is_even, n, [](Builder&, Value even) { return even / 2; },
        [](Builder&, Value odd) { return 3 * odd + 1; });
    return b.tuple({next, b.get_tuple_element(state, 1) + 1});
  };
  Builder b("collatz");
  const Value start = b.tuple({b.parameter("n", make_shape(PrimitiveType::kS32)), b.constant(0)});
  return b.build(b.get_tuple_element(b.while_loop(start, goes_on, step), 1)).value();
}

HloModuleProto with_relu_for_tanh(HloModuleProto module) {
  Editor editor = Editor::of(module).value();
  for (const Node node : editor.graph().nodes()) {
    if (node.opcode() != Opcode::kTanh) continue;
    editor.replace_uses(
        node, editor.builder(node.computation()).maximum(editor.value(node.operand(0)), 0));
  }
  editor.commit().value();
  remove_dead_code(module).value();
  return module;
}

void write_all() {
  const auto write = [](const std::string& name, const HloModuleProto& module) {
    write_file(name + ".pb", encode(module).value());
  };
  const HloModuleProto block = transformer_block();
  const HloModuleProto loop = collatz();
  write("transformer", block);
  write("collatz", loop);
  write("edited", with_relu_for_tanh(block));
  write("step", extract(Graph::of(loop).value().find_computation("on_false").value()));
  write("hidden", extract(Graph::of(block).value().find("tanh").value()));
}

}  // namespace
}  // namespace xlawire::hlo

int main() try { xlawire::hlo::write_all(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
