// Times `AnyMessage` against the typed calls, and access by name and path, on the corpus's modules.
// Takes Google Benchmark's options.
#include <benchmark/benchmark.h>

#include <memory>
#include <string>
#include <string_view>

#include "support/corpus.hpp"
#include "xlawire/codec/merge.hpp"
#include "xlawire/reflect/any_message.hpp"
#include "xlawire/reflect/select.hpp"
#include "xlawire/xla/module.hpp"

namespace {

using xlawire::HloModuleProto;

template <class Work>
void add(const std::string& name, const Work& work) {
  const auto time = [work](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(work());
  };
  benchmark::RegisterBenchmark(name.c_str(), time)->Unit(benchmark::kMicrosecond);
}

/// `decode()` gives the module as a struct or as an `AnyMessage`.
template <class Decode>
void add_operations(const std::string& suffix, const std::string& bytes, const Decode& decode) {
  const auto a = std::make_shared<const decltype(decode())>(decode());
  const auto b = std::make_shared<const decltype(decode())>(decode());
  add("decode/" + suffix, decode);
  add("encode/" + suffix, [a] { return encode(*a).value(); });
  add("encoded_len/" + suffix, [a] { return encoded_len(*a); });
  add("copy/" + suffix, [a] { return *a; });
  add("equal/" + suffix, [a, b] { return *a == *b; });
  add("decode_and_merge/" + suffix, [bytes, decode] {
    auto message = decode();
    merge(message, bytes).value();
    return message;
  });
  add("decode_and_merge_from/" + suffix, [a, decode] {
    auto message = decode();
    (void)merge_from(message, *a);
    return message;
  });
}

void add_access(const std::string& file, const std::string& bytes) {
  const auto m = std::make_shared<HloModuleProto>(xlawire::decode<HloModuleProto>(bytes).value());
  const xlawire::Path last = "computations[-1].instructions[-1].id";
  const xlawire::Path all = "computations[*].instructions[*].id";
  add("get_field/" + file,
      [m] { return xlawire::get_field<std::string_view>(*m, "name").value(); });
  add("set_field/" + file, [m] { return xlawire::set_field(*m, "id", 1).has_value(); });
  add("get_path_one/" + file, [m, last] { return get_path(*m, last).value(); });
  add("get_path_all/" + file, [m, all] { return get_path(*m, all).value(); });
  add("select_path_all/" + file, [m, all] { return select_path(*m, all).value(); });
  add("set_path_all/" + file, [m, all] { return set_path(*m, all, 1).value(); });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const xlawire::testing::CorpusFile& file : xlawire::testing::corpus_files()) {
    if (file.type != "HloModuleProto") continue;
    const std::string bytes = xlawire::testing::read_file(file.path);
    add_operations(file.name + "/typed", bytes,
                   [bytes] { return xlawire::decode<HloModuleProto>(bytes).value(); });
    add_operations(file.name + "/any", bytes, [bytes] {
      return decode(xlawire::kMessageType<HloModuleProto>, bytes).value();
    });
    add_access(file.name, bytes);
  }
  benchmark::RunSpecifiedBenchmarks();
}
