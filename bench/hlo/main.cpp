// Times the HLO layer on one module. Takes Google Benchmark's options, and then the paths of the
// encoded module and of its text. compare.py runs it beside jaxlib.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>

#include "support/corpus.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/hlo/hlo.hpp"

namespace {

void add(const char* name, const std::function<bool()>& work) {
  const auto time = [name, work](benchmark::State& state) {
    while (state.KeepRunning()) {
      if (!work()) throw std::runtime_error(std::string("failed: ") + name);
    }
  };
  benchmark::RegisterBenchmark(name, time)->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace xlawire;
  benchmark::Initialize(&argc, argv);
  if (argc != 3) throw std::runtime_error("usage: bench_hlo [OPTION...] MODULE.pb MODULE.hlo");
  const std::string bytes = testing::read_file(argv[1]);
  const std::string text = testing::read_file(argv[2]);

  add("load", [&] {
    const auto module = decode<HloModuleProto>(bytes).value();
    return !hlo::has_fault(hlo::verify(hlo::Graph::of(module).value()));
  });
  add("print", [&] { return !hlo::to_text(decode<HloModuleProto>(bytes).value()).empty(); });
  add("parse", [&] { return encode(*hlo::from_text(text).value().hlo_module).has_value(); });
  return benchmark::RunSpecifiedBenchmarks() == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
