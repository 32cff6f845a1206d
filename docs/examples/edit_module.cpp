// Loads a module that XLA has dumped, replaces one opcode by another, and writes module.pb.
#include <exception>
#include <iostream>
#include <stdexcept>
#include <xlawire/xlawire.hpp>

#include "files.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: edit_module DUMP.hlo.pb OLD_OPCODE NEW_OPCODE");

  auto dump = xlawire::decode<xlawire::HloProto>(read_file(argv[1])).value();
  for (auto& computation : dump.hlo_module.mut().computations) {
    for (auto& instruction : computation.instructions) {
      if (instruction.opcode != argv[2]) continue;
      instruction.opcode = argv[3];
      std::cout << "changed " << instruction.name << '\n';
    }
  }
  write_file("module.pb", xlawire::encode(*dump.hlo_module).value());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
