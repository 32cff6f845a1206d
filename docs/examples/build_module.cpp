// Builds the module f(x) = x @ [[1, 2], [3, 4], [5, 6]] and its compile options from nothing.
// Writes module.pb, options.pb and an argument, arg0.npy, to the current folder.
#include <exception>
#include <iostream>
#include <xlawire/tensor/tensor.hpp>
#include <xlawire/xlawire.hpp>

#include "files.hpp"

int main() try {
  using namespace xlawire;
  const ShapeProto x = make_shape(PrimitiveType::kF32, {2, 3});
  const ShapeProto w = make_shape(PrimitiveType::kF32, {3, 2});
  const ShapeProto y = make_shape(PrimitiveType::kF32, {2, 2});
  const ProgramShapeProto signature{.parameters = {x}, .result = y, .parameter_names = {"x"}};

  const HloComputationProto entry{
      .name = "main",
      .instructions = {{.name = "x", .opcode = "parameter", .shape = x, .id = 1},
                       {.name = "w",
                        .opcode = "constant",
                        .shape = w,
                        .literal = make_literal(w, {1, 2, 3, 4, 5, 6}).value(),
                        .id = 2},
                       {.name = "y",
                        .opcode = "dot",
                        .shape = y,
                        .dot_dimension_numbers = {{.lhs_contracting_dimensions = {1},
                                                   .rhs_contracting_dimensions = {0}}},
                        .id = 3,
                        .operand_ids = {1, 2}}},
      .program_shape = signature,
      .id = 1,
      .root_id = 3};

  const HloModuleProto module{.name = "linear",
                              .entry_computation_name = entry.name,
                              .computations = {entry},
                              .host_program_shape = signature,
                              .entry_computation_id = entry.id};

  const CompileOptionsProto options{
      .executable_build_options = {{.num_replicas = 1, .num_partitions = 1}},
      .env_option_overrides = {
          {"xla_cpu_enable_fast_min_max", {.value = alternative<"bool_field">(false)}}}};

  write_file("module.pb", encode(module).value());
  write_file("options.pb", encode(options).value());
  write_file("arg0.npy", to_npy(make_literal(x, {1, 0, -1, 2, 1, 0}).value()).value());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
