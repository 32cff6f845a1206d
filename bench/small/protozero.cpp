// Sums the sizes of a module's opcodes through views, and by hand with protozero.
#include <benchmark/benchmark.h>

#include <protozero/pbf_reader.hpp>
#include <stdexcept>

#include "support/corpus.hpp"
#include "xlawire/xlawire.hpp"

namespace {

using xlawire::HloComputationProto, xlawire::HloInstructionProto, xlawire::HloModuleProto;

/// Protobuf lets the last occurrence of a field count, but encoders write only one.
enum class Stop : bool { kAtEnd, kAtFirst };

template <Stop Where>
std::size_t with_views(const std::string& bytes) {
  std::size_t sum = 0;
  const auto module = xlawire::view<HloModuleProto>(bytes);
  for (const auto& computation : module.get<&HloModuleProto::computations>()) {
    for (const auto& instruction : computation.value().get<&HloComputationProto::instructions>()) {
      const auto opcode = Where == Stop::kAtFirst
                              ? instruction.value().get_first<&HloInstructionProto::opcode>()
                              : instruction.value().get<&HloInstructionProto::opcode>();
      sum += opcode.value().size();
    }
  }
  return sum;
}

template <Stop Where>
std::size_t with_protozero(const std::string& bytes) {
  constexpr auto kDelimited = protozero::pbf_wire_type::length_delimited;
  std::size_t sum = 0;
  for (protozero::pbf_reader module(bytes); module.next(3, kDelimited);) {
    for (auto computation = module.get_message(); computation.next(2, kDelimited);) {
      protozero::data_view opcode;
      for (auto instruction = computation.get_message(); instruction.next(2, kDelimited);) {
        opcode = instruction.get_view();
        if (Where == Stop::kAtFirst) break;
      }
      sum += opcode.size();
    }
  }
  return sum;
}

template <Stop Where>
void compare(const std::string& work, const std::string& bytes) {
  if (with_views<Where>(bytes) != with_protozero<Where>(bytes)) {
    throw std::runtime_error("the sums differ: " + work);
  }
  for (const auto& [codec, walk] : {std::pair("/xlawire", &with_views<Where>),
                                    std::pair("/protozero", &with_protozero<Where>)}) {
    benchmark::RegisterBenchmark((work + codec).c_str(),
                                 [bytes, run = walk](benchmark::State& state) {
                                   while (state.KeepRunning()) benchmark::DoNotOptimize(run(bytes));
                                 });
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const auto& file : xlawire::testing::corpus_files()) {
    if (file.type != "HloModuleProto") continue;
    const std::string bytes = xlawire::testing::read_file(file.path);
    compare<Stop::kAtEnd>("get " + file.name, bytes);
    compare<Stop::kAtFirst>("get_first " + file.name, bytes);
  }
  benchmark::RunSpecifiedBenchmarks();
}
