// Decodes and encodes both the request and the response. The flash target is for this program.
#include <array>

#include "../../docs/examples/firmware/respond.hpp"

namespace {

std::array<unsigned char, 200 * 1024> memory;
std::array<unsigned char, 36 * 1024> output;

/// Sends the size of the decoded message, then that of its new encoding, then the encoding.
template <class M>
bool round_trip(std::span<const unsigned char> input) {
  xlawire::Buffer buffer(memory);
  const auto message = xlawire::decode<M>(input, buffer);
  if (!message) return false;
  const auto size = xlawire::encode(*message, output);
  if (!size) return false;
  send_number(buffer.used());
  send_number(*size);
  send({output.data(), *size});
  return true;
}

}  // namespace

bool serve() {
  static constexpr std::array<unsigned char, 4> kResponse{0x0a, 0x02, 0x08, 0x07};
  return round_trip<xlawire::ExecuteGraphRequest>(request_bytes()) &&
         round_trip<xlawire::ExecuteResponse>(kResponse) && respond({});
}
