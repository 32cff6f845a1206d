// The build for firmware against nanopb. Both decode into a buffer and encode into another.
#include <benchmark/benchmark.h>
#include <pb_decode.h>
#include <pb_encode.h>
#include <xla_reference.nanopb.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "support/corpus.hpp"
#include "xlawire/xlawire.hpp"

namespace {

using xlawire::Byte;

std::array<Byte, std::size_t{4} << 20> decoded_memory;
std::array<Byte, std::size_t{16} << 20> nanopb_memory;
std::array<Byte, std::size_t{1} << 20> output;
xlawire::Buffer nanopb_buffer(nanopb_memory);

void require(bool holds) {
  if (!holds) throw std::runtime_error("a codec failed, or the two disagree");
}

template <class Message, class Peer>
void compare(const std::string& file, const pb_msgdesc_t* fields) {
  static const std::string input = xlawire::testing::read_file(
      xlawire::testing::data_path("corpus/autoencoder." + file + ".pb"));
  const auto decode = [] {
    xlawire::Buffer buffer(decoded_memory);
    return xlawire::decode<Message>(input, buffer);
  };
  const auto peer_decode = [=](Peer& message) {
    nanopb_buffer.reset();
    pb_istream_t in =
        pb_istream_from_buffer(reinterpret_cast<const Byte*>(input.data()), input.size());
    require(pb_decode(&in, fields, &message));
  };
  const auto peer_encode = [=](const Peer& message) {
    pb_ostream_t out = pb_ostream_from_buffer(output.data(), output.size());
    require(pb_encode(&out, fields, &message));
    return std::span(output).first(out.bytes_written);
  };

  Peer checked{};
  peer_decode(checked);
  const std::span<const Byte> round_trip = peer_encode(checked);
  nanopb_buffer.reset();
  require(xlawire::decode<Message>(round_trip, nanopb_buffer) == decode().value());

  const auto add = [&](const std::string& work, const char* codec, auto run) {
    benchmark::RegisterBenchmark((work + " " + file + "/" + codec).c_str(), run);
  };
  add("decode", "xlawire", [=](benchmark::State& state) {
    while (state.KeepRunning()) require(decode().has_value());
  });
  add("decode", "nanopb", [=](benchmark::State& state) {
    for (Peer message{}; state.KeepRunning();) peer_decode(message);
  });
  add("encode", "xlawire", [=](benchmark::State& state) {
    const Message message = decode().value();
    while (state.KeepRunning()) require(xlawire::encode(message, output).has_value());
  });
  add("encode", "nanopb", [=](benchmark::State& state) {
    Peer message{};
    peer_decode(message);
    while (state.KeepRunning()) peer_encode(message);
  });
}

}  // namespace

/// The linker sends nanopb's allocations here, which spares it `malloc` and all freeing.
extern "C" void* bump_realloc(void* old, std::size_t size) asm("__wrap_realloc");
extern "C" void* bump_realloc(void* old, std::size_t size) {
  const std::size_t old_capacity = old == nullptr ? 0 : static_cast<std::size_t*>(old)[-1];
  if (old != nullptr && size <= old_capacity) return old;
  const std::size_t capacity = (std::max(size, 2 * old_capacity) + 7) / 8 * 8;
  auto* fresh = reinterpret_cast<std::size_t*>(nanopb_buffer.allocate(capacity + 8));
  if (fresh == nullptr) return nullptr;
  *fresh++ = capacity;
  return old == nullptr ? fresh : std::memcpy(fresh, old, old_capacity);
}

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  compare<xlawire::ExecuteGraphRequest, xla_ExecuteGraphRequest>("ExecuteGraphRequest",
                                                                 xla_ExecuteGraphRequest_fields);
  compare<xlawire::ExecuteResponse, xla_ExecuteResponse>("ExecuteResponse",
                                                         xla_ExecuteResponse_fields);
  benchmark::RunSpecifiedBenchmarks();
}
