// Writes NAME.pb for each of many literals that `make_literal` accepts: a module that returns the
// literal as a constant. tests/adopt/real_xla.py has real XLA load them.
#include <fstream>
#include <string>

#include "xlawire/codec/encode.hpp"
#include "xlawire/tensor/literal.hpp"
#include "xlawire/xla/module.hpp"

namespace xlawire {
namespace {

void write_module(const std::string& name, const LiteralProto& literal) {
  const ProgramShapeProto signature{.result = literal.shape};
  const HloComputationProto entry{.name = "main",
                                  .instructions = {{.name = "c",
                                                    .opcode = "constant",
                                                    .shape = literal.shape,
                                                    .literal = literal,
                                                    .id = 1}},
                                  .program_shape = signature,
                                  .id = 1,
                                  .root_id = 1};
  const HloModuleProto module{.name = name,
                              .entry_computation_name = entry.name,
                              .computations = {entry},
                              .host_program_shape = signature,
                              .entry_computation_id = entry.id};
  std::ofstream(name + ".pb", std::ios::binary) << encode(module).value();
}

void write_modules() {
  using enum PrimitiveType;
  for (const auto& [type, name] : kNamedValues<PrimitiveType>) {
    const auto literal = make_literal(make_shape(type), {1});
    if (literal) write_module("type_" + to_string(type), *literal);
  }

  const auto write_edited = [](const std::string& name, const auto& edit) {
    ShapeProto shape = make_shape(kS4, {2, 2});
    edit(shape);
    write_module(name, make_literal(shape, {1, 2, 3, -4}).value());
  };
  write_edited("no_layout", [](ShapeProto& shape) { shape.layout = {}; });
  write_edited("packed", [](ShapeProto& shape) { shape.layout.mut().element_size_in_bits = 4; });
  write_edited("few_flags", [](ShapeProto& shape) { shape.is_dynamic_dimension = {false}; });
  write_edited("many_flags", [](ShapeProto& shape) { shape.is_dynamic_dimension.resize(3); });
  write_edited("no_sizes", [](ShapeProto& shape) { shape.is_dynamic_dimension = {true, true}; });
  write_edited("device_layout", [](ShapeProto& shape) {
    shape.layout = LayoutProto{.minor_to_major = {0, 1},
                               .tiles = {{.dimensions = {8, 128}}},
                               .memory_space = 1,
                               .tail_padding_alignment_in_elements = 16,
                               .split_configs = {{.dimension = 0, .split_indices = {1}}}};
  });

  const LiteralProto bare{.shape = ShapeProto{.element_type = kS32, .dimensions = {2, 2}},
                          .s32s = {1, 2, 3, -4}};
  write_module("tuple", make_tuple_literal({bare, make_tuple_literal({bare})}));
}

}  // namespace
}  // namespace xlawire

int main() { xlawire::write_modules(); }
