// Builds and sends an `ExecuteResponse`, with no heap.
#pragma once

#include <array>
#include <cstdint>

#include "board.hpp"
#include "xlawire/xlawire.hpp"

/// What this controller does in place of running the graph.
struct Totals {
  std::int64_t instructions = 0;
  std::int64_t opcode_bytes = 0;
  std::int64_t argument_handles = 0;
};

/// Not inlined, so that its memory is not on the stack while the request is read.
[[gnu::noinline]] inline bool respond(const Totals& totals) {
  std::array<unsigned char, 128> memory;
  xlawire::Buffer buffer(memory);
  xlawire::ExecuteResponse response;
  xlawire::GlobalDataHandle* output = response.output.mut(buffer);
  xlawire::ExecutionProfile* profile = response.profile.mut(buffer);
  if (output == nullptr || profile == nullptr) return false;
  output->handle = totals.argument_handles;
  profile->compute_cycle_count = totals.instructions;
  profile->executable_size_in_bytes = totals.opcode_bytes;

  std::array<unsigned char, 48> reply;
  const auto size = xlawire::encode(response, reply);
  if (size) send({reply.data(), *size});
  return size.has_value();
}
