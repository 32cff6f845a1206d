// Decodes the whole request into a buffer, walks it, and answers.
#include <array>

#include "board.hpp"
#include "respond.hpp"
#include "xlawire/xlawire.hpp"

namespace {

std::array<unsigned char, 200 * 1024> memory;

}  // namespace

bool serve() {
  xlawire::Buffer buffer(memory);
  const auto request = xlawire::decode<xlawire::ExecuteGraphRequest>(request_bytes(), buffer);
  if (!request) return false;

  Totals totals;
  for (const auto& computation : request->computation->computations) {
    for (const auto& instruction : computation.instructions) {
      totals.instructions += 1;
      totals.opcode_bytes += std::ssize(instruction.opcode);
    }
  }
  for (const auto& argument : request->arguments) totals.argument_handles += argument.handle;
  return respond(totals);
}
