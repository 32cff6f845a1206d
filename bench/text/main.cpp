// Times text format and JSON against libprotobuf on the corpus's modules and snapshots, and prints
// the ratios as Markdown. Takes Google Benchmark's options, and then the path of the command.
#include <benchmark/benchmark.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <xla_reference.pb.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/corpus.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"
#include "xlawire/xla/snapshot.hpp"

namespace {

namespace pb = google::protobuf;
using xlawire::testing::CorpusFile;

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("failed: " + what);
}

/// `name` is `<work>/<file>/<codec>`.
void add(const std::string& name, const std::function<bool()>& work) {
  const auto time = [name, work](benchmark::State& state) {
    while (state.KeepRunning()) require(work(), name);
  };
  benchmark::RegisterBenchmark(name.c_str(), time)->UseRealTime()->Unit(benchmark::kMillisecond);
}

template <class Ours, class Theirs>
void add_library(const CorpusFile& file) {
  struct Inputs {
    Ours ours;
    pb::Arena arena;
    Theirs* theirs = pb::Arena::CreateMessage<Theirs>(&arena);
    std::string text;
    std::string json;
  };
  const std::string bytes = xlawire::testing::read_file(file.path);
  const auto in = std::make_shared<Inputs>();
  in->ours = xlawire::decode<Ours>(bytes).value();
  require(in->theirs->ParseFromString(bytes), "decode");
  require(pb::TextFormat::PrintToString(*in->theirs, &in->text), "print");
  require(pb::util::MessageToJsonString(*in->theirs, &in->json).ok(), "print JSON");

  add("print/" + file.name + "/xlawire", [in] { return !xlawire::to_text(in->ours).empty(); });
  add("print/" + file.name + "/libprotobuf", [in] {
    std::string text;
    return pb::TextFormat::PrintToString(*in->theirs, &text);
  });
  add("parse/" + file.name + "/xlawire",
      [in] { return xlawire::from_text<Ours>(in->text).has_value(); });
  add("parse/" + file.name + "/libprotobuf", [in] {
    Theirs message;
    return pb::TextFormat::ParseFromString(in->text, &message);
  });
  add("parse/" + file.name + "/libprotobuf:arena", [in] {
    pb::Arena arena;
    return pb::TextFormat::ParseFromString(in->text, pb::Arena::CreateMessage<Theirs>(&arena));
  });
  add("json/" + file.name + "/xlawire", [in] { return xlawire::to_json(in->ours).has_value(); });
  add("json/" + file.name + "/libprotobuf", [in] {
    std::string json;
    return pb::util::MessageToJsonString(*in->theirs, &json).ok();
  });
  add("parse_json/" + file.name + "/xlawire",
      [in] { return xlawire::from_json<Ours>(in->json).has_value(); });
  add("parse_json/" + file.name + "/libprotobuf", [in] {
    Theirs message;
    return pb::util::JsonStringToMessage(in->json, &message).ok();
  });
  add("parse_json/" + file.name + "/libprotobuf:arena", [in] {
    pb::Arena arena;
    return pb::util::JsonStringToMessage(in->json, pb::Arena::CreateMessage<Theirs>(&arena)).ok();
  });
}

std::string for_shell(const std::string& path) {
  std::string word = "'";
  for (const char c : path) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

void add_commands(const CorpusFile& file, const std::string& tool) {
  const auto add_command = [&](const std::string& codec, const std::string& command) {
    add("command/" + file.name + "/" + codec,
        [line = command + " >/dev/null"] { return std::system(line.c_str()) == 0; });
  };
  add_command("xlawire", for_shell(tool) + " print " + for_shell(file.path));
  add_command("protoc", "protoc --decode=xla." + file.type + " --descriptor_set_in=" +
                            for_shell(xlawire::testing::data_path("xla_reference.binpb")) + " <" +
                            for_shell(file.path));
}

/// Keeps our best time and the best of any peer.
class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      Best& best = best_[name.substr(0, name.rfind('/'))];
      double& time = name.ends_with("/xlawire") ? best.ours : best.theirs;
      time = std::min(time, run.GetAdjustedRealTime());
    }
  }

  void Finalize() override {
    std::puts("| Work and file | xlawire, ms | libprotobuf, ms | Ratio |\n|---|--:|--:|--:|");
    for (const auto& [name, best] : best_) {
      std::printf("| %s | %.2f | %.2f | %.1f |\n", name.c_str(), best.ours, best.theirs,
                  best.theirs / best.ours);
    }
  }

 private:
  struct Best {
    double ours = HUGE_VAL;
    double theirs = HUGE_VAL;
  };
  std::map<std::string, Best> best_;
};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const CorpusFile& file : xlawire::testing::corpus_files()) {
    if (file.type == "HloModuleProto") {
      add_library<xlawire::HloModuleProto, xla::HloModuleProto>(file);
    } else if (file.type == "HloSnapshot") {
      add_library<xlawire::HloSnapshot, xla::HloSnapshot>(file);
    } else {
      continue;
    }
    if (argc > 1) add_commands(file, argv[1]);
  }
  RatioReporter reporter;
  return benchmark::RunSpecifiedBenchmarks(&reporter) == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
