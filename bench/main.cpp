// Registers a benchmark named <work>/<input>.<type>/<codec> for each combination.
//
//   bench_<peer> [--benchmark_filter=REGEX ...] [FURTHER_CORPUS_FOLDER...]
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "inputs.hpp"
#include "job.hpp"
#include "support/corpus.hpp"

namespace bench {
namespace {

using xlawire::testing::CorpusFile;

struct Codec {
  std::string name;
  std::function<Job(Work, const Input&)> job;
};

/// The least that decoding or encoding a tensor can cost.
Job memcpy_job(Work /*work*/, const Input& input) {
  return [&input, out = input.bytes](Run&) mutable {
    benchmark::DoNotOptimize(std::memcpy(out.data(), input.bytes.data(), out.size()));
    return out.size();
  };
}

const std::vector<Codec>& codecs() {
  const std::string libprotobuf = "libprotobuf-" XLAWIRE_BENCH_PEER;
  static const std::vector<Codec> all = {
      {"xlawire", xlawire_job},
      {libprotobuf + ":heap", std::bind_front(libprotobuf_job, Storage::kHeap)},
      {libprotobuf + ":reused", std::bind_front(libprotobuf_job, Storage::kReused)},
      {libprotobuf + ":arena", std::bind_front(libprotobuf_job, Storage::kArena)},
#ifdef XLAWIRE_BENCH_UPB
      {"upb", upb_job},
#endif
      {"memcpy", memcpy_job},
  };
  return all;
}

/// An input that is made when a benchmark first needs it, so that a filtered run starts at once.
struct Source {
  std::string name;
  std::string type;
  std::function<Input()> make;
  std::filesystem::path path{};  ///< Empty for a derived input.
  std::optional<Input> made{};

  Input& input() { return made ? *made : made.emplace(make()); }
  bool is_graph() const {
    return type == "HloModuleProto" || type == "HloProto" || type == "ExecuteGraphRequest";
  }
};

std::list<Source> sources_in(const std::vector<std::filesystem::path>& folders) {
  std::list<Source> sources;
  std::map<std::uintmax_t, Source*> modules_by_size;
  for (const CorpusFile& file : xlawire::testing::corpus_files(folders)) {
    const auto read = [file] { return Input{file.type, xlawire::testing::read_file(file.path)}; };
    sources.push_back({file.name, file.type, read, file.path});
    if (file.type == "HloModuleProto" && !file.name.starts_with("held_out")) {
      modules_by_size[file_size(file.path)] = &sources.back();
    }
  }
  require(!modules_by_size.empty(), "find a module in the corpus");
  Source& largest = *modules_by_size.rbegin()->second;
  sources.push_back(
      {"distinct_parts", largest.type, [&] { return with_distinct_parts(largest.input()); }});
  sources.push_back(
      {"shuffled_fields", largest.type, [&] { return with_shuffled_fields(largest.input()); }});
  sources.push_back({"large_byte_tensor", "HloSnapshot", large_byte_tensor});
  sources.push_back({"large_pred_tensor", "HloSnapshot", large_pred_tensor});
  sources.push_back({"even_integers", "HloSnapshot", even_integers});
  sources.push_back(
      {"one_instruction", "HloInstructionProto", [&] { return one_instruction(largest.input()); }});
  return sources;
}

struct Task {
  std::string_view name;
  Work work;
  bool graphs_only = true;
  bool only_reads = false;           ///< Reusing a message makes no difference.
  std::size_t (*gauge)() = nullptr;  ///< Of memory, which is measured in a fresh process.
};

constexpr Task kTasks[] = {
    {.name = "decode", .work = Work::kDecode, .graphs_only = false},
    {.name = "encode", .work = Work::kEncode, .graphs_only = false, .only_reads = true},
    {.name = "encoded_len", .work = Work::kEncodedLen, .only_reads = true},
    {.name = "edit", .work = Work::kEdit},
    {.name = "copy", .work = Work::kCopy},
    {.name = "merge", .work = Work::kMerge},
    {.name = "read", .work = Work::kRead, .only_reads = true},
    {.name = "build", .work = Work::kBuild},
    {.name = "resident", .work = Work::kMemory, .gauge = resident_bytes},
    {.name = "reserved", .work = Work::kMemory, .gauge = reserved_bytes},
};

bool applies(const Task& task, const Source& source, const Codec& codec) {
  if (task.graphs_only && (!source.is_graph() || source.path.empty())) return false;
  // Whole pages are too coarse a measure for a small message.
  if (task.gauge != nullptr && file_size(source.path) < 1'000'000) return false;
  if (codec.name == "memcpy") return source.type == "HloSnapshot";
  return !codec.name.ends_with(":reused") || !(task.only_reads || task.gauge != nullptr);
}

void measure_warm(benchmark::State& state, const Task& task, Source& source, const Codec& codec) {
  Input& input = source.input();
  if (task.work == Work::kBuild && input.outline.empty()) input.outline = outline_of(input);
  const Job job = codec.job(task.work, input);

  // The checked run also warms the caches and the allocator.
  Run run{.checked = true};
  const std::uint64_t result = job(run);
  static std::map<std::pair<Work, const Source*>, std::uint64_t> first_results;
  require(codec.name == "memcpy" ||
              first_results.try_emplace({task.work, &source}, result).first->second == result,
          "get the same result as the other codecs");

  run.checked = false;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(job(run));
    if (task.work == Work::kMerge) state.SetIterationTime(run.seconds);
  }
}

/// Prints the bytes or the seconds that one run takes, for measure_memory and first_decode.py.
void run_once(std::string_view task_name, std::string_view codec_name, const std::string& type) {
  const Task& task = *std::ranges::find(kTasks, task_name, &Task::name);
  const Work work = task.work;
  const Input input{type, xlawire::testing::read_file(std::getenv("XLAWIRE_BENCH_INPUT"))};
  const Job job = std::ranges::find(codecs(), codec_name, &Codec::name)->job(work, input);
  Run run{.gauge = task.gauge};
  const std::size_t bytes_before = work == Work::kMemory ? run.gauge() : 0;
  std::uint64_t result = 0;
  run.time([&] { result = job(run); });
  if (work == Work::kMemory) {
    std::cout << result - bytes_before;
  } else {
    std::cout << run.seconds;
  }
}

void measure_memory(benchmark::State& state, const Task& task, Source& source, const Codec& codec) {
  // Paths go through the environment, where the shell cannot misread them.
  setenv("XLAWIRE_BENCH_PROGRAM", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
  setenv("XLAWIRE_BENCH_INPUT", source.path.c_str(), 1);
  const std::string command = "\"$XLAWIRE_BENCH_PROGRAM\" --once " + std::string(task.name) + " " +
                              codec.name + " " + source.type;
  while (state.KeepRunning()) {
    std::FILE* child = popen(command.c_str(), "r");
    require(child != nullptr, "start a process");
    double value = 0;
    const bool answered = std::fscanf(child, "%lf", &value) == 1;
    require(pclose(child) == 0 && answered, "run in a fresh process");
    state.counters["heap_bytes"] = value;
  }
}

void add_benchmark(const Task& task, Source& source, const Codec& codec) {
  const std::string name =
      std::string(task.name) + "/" + source.name + "." + source.type + "/" + codec.name;
  auto* added = benchmark::RegisterBenchmark(name.c_str(), [&, name](benchmark::State& state) {
    try {
      (task.gauge != nullptr ? measure_memory : measure_warm)(state, task, source, codec);
    } catch (const std::exception& error) {
      throw std::runtime_error(name + ": " + error.what());
    }
    state.counters["input_bytes"] = static_cast<double>(source.input().bytes.size());
  });
  added->Unit(benchmark::kMicrosecond);
  if (task.gauge != nullptr) added->Iterations(1);
  if (task.work == Work::kMerge) added->UseManualTime();
}

void run_benchmarks(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  auto folders = xlawire::testing::corpus_folders();
  folders.insert(folders.end(), argv + 1, argv + argc);
  std::list<Source> sources = sources_in(folders);
  for (const Task& task : kTasks) {
    for (Source& source : sources) {
      for (const Codec& codec : codecs()) {
        if (applies(task, source, codec)) add_benchmark(task, source, codec);
      }
    }
  }
  use_huge_pages_for_arena_blocks();
  require(benchmark::RunSpecifiedBenchmarks() > 0, "match any benchmark");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc == 5 && std::string_view(argv[1]) == "--once") {
    bench::run_once(argv[2], argv[3], argv[4]);
  } else {
    bench::run_benchmarks(argc, argv);
  }
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
