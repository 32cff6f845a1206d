// Builds a network of two layers with a softmax, and its compile options. Writes module.pb and
// options.pb to the current folder.
#include <cmath>
#include <exception>
#include <iostream>
#include <xlawire/hlo/builder.hpp>
#include <xlawire/hlo/print.hpp>
#include <xlawire/xlawire.hpp>

#include "files.hpp"

int main() try {
  using namespace xlawire;
  using enum PrimitiveType;

  hlo::Builder b("two_layers");
  const hlo::Value x = b.parameter("x", make_shape(kF32, {4, 8}));
  const hlo::Value w1 = b.parameter("w1", make_shape(kF32, {8, 16}));
  const hlo::Value bias = b.parameter("bias", make_shape(kF32, {16}));
  const hlo::Value w2 = b.parameter("w2", make_shape(kF32, {16, 3}));

  const hlo::Value product = b.dot(x, w1);
  const hlo::Value hidden = b.maximum(product + b.broadcast(bias, product.shape(), {1}), 0);
  const hlo::Value logits = b.dot(hidden, w2);
  const auto of_each_row = [&](hlo::Value rows, float start, hlo::Opcode opcode) {
    return b.broadcast(b.reduce(rows, start, {1}, opcode), rows.shape(), {0});
  };
  const hlo::Value e =
      b.exponential(logits - of_each_row(logits, -INFINITY, hlo::Opcode::kMaximum));
  const HloModuleProto module = b.build(e / of_each_row(e, 0, hlo::Opcode::kAdd)).value();
  std::cout << hlo::to_text(module);

  const CompileOptionsProto options{
      .executable_build_options = {{.num_replicas = 1, .num_partitions = 1}},
      .env_option_overrides = {
          {"xla_cpu_enable_fast_min_max", {.value = alternative<"bool_field">(false)}}}};

  write_file("module.pb", encode(module).value());
  write_file("options.pb", encode(options).value());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
