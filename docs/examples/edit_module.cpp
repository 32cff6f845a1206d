// Loads a module that XLA has dumped, clamps every product of floats to at most a limit, and writes
// module.pb.
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <xlawire/hlo/editor.hpp>
#include <xlawire/xlawire.hpp>

#include "files.hpp"

int main(int argc, char** argv) try {
  using namespace xlawire;
  if (argc != 3) throw std::runtime_error("usage: edit_module DUMP.hlo.pb LIMIT");
  const double limit = std::stod(argv[2]);
  auto dump = decode<HloProto>(read_file(argv[1])).value();
  HloModuleProto& module = dump.hlo_module.mut();

  hlo::Editor editor = hlo::Editor::of(module).value();
  for (const hlo::Node node : editor.graph().nodes()) {
    if (node.opcode() != hlo::Opcode::kMultiply) continue;
    if (node.shape().element_type != PrimitiveType::kF32) continue;
    hlo::Builder b = editor.builder(node.computation());
    editor.replace_uses(node, b.minimum(editor.value(node), limit));
    std::cout << "clamped " << node->name << '\n';
  }
  editor.commit().value();

  write_file("module.pb", encode(module).value());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
