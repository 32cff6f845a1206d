// Walks the request where it lies in flash, and answers.
#include "board.hpp"
#include "respond.hpp"
#include "xlawire/xlawire.hpp"

namespace {

using xlawire::ExecuteGraphRequest, xlawire::GlobalDataHandle, xlawire::HloComputationProto,
    xlawire::HloInstructionProto, xlawire::HloModuleProto, xlawire::View;

// Not inlined, so that no frame holds the locals of all three steps.
[[gnu::noinline]] bool add_instructions(const View<HloComputationProto>& computation,
                                        Totals& totals) {
  for (const auto& instruction : computation.get<&HloComputationProto::instructions>()) {
    if (!instruction) return false;
    const auto opcode = instruction->get<&HloInstructionProto::opcode>();
    if (!opcode) return false;
    totals.instructions += 1;
    totals.opcode_bytes += std::ssize(*opcode);
  }
  return true;
}

[[gnu::noinline]] bool add_request(Totals& totals) {
  const auto request = xlawire::view<ExecuteGraphRequest>(request_bytes());
  for (const auto& computation :
       request.get<&ExecuteGraphRequest::computation, &HloModuleProto::computations>()) {
    if (!computation || !add_instructions(*computation, totals)) return false;
  }
  for (const auto& argument : request.get<&ExecuteGraphRequest::arguments>()) {
    if (!argument) return false;
    const auto handle = argument->get<&GlobalDataHandle::handle>();
    if (!handle) return false;
    totals.argument_handles += *handle;
  }
  return true;
}

}  // namespace

bool serve() {
  Totals totals;
  return add_request(totals) && respond(totals);
}
