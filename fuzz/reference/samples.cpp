#include "samples.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

#include "../wire.hpp"
#include "raw_fields.hpp"
#include "support/corpus.hpp"

namespace xlawire::fuzz {
namespace {

class Cutter {
 public:
  /// Puts a message inside its parents, up to the root of its file.
  using Wrap = std::function<Sample(std::string_view)>;

  void cut(const Descriptor& type, std::string_view message, const Wrap& wrap) {
    constexpr std::size_t kLargest = 6000;
    std::set<std::uint64_t> tags;
    for (const RawField& field : raw_fields(message)) {
      tags.insert(field.tag);
      if (const Descriptor* child = field.message_in(type)) {
        cut(*child, field.payload,
            [&](std::string_view inner) { return wrap(delimited_field(field.number(), inner)); });
      }
    }
    if (message.size() > kLargest || !seen_.emplace(&type, tags).second) return;
    found.push_back({std::string(type.full_name()), std::string(message)});
    found.push_back(wrap(message));
  }

  std::vector<Sample> found;

 private:
  std::set<std::pair<const Descriptor*, std::set<std::uint64_t>>> seen_;
};

void add_wire_cases(std::vector<Sample>& found) {
  std::istringstream table(testing::read_file(testing::data_path("wire-cases.tsv")));
  std::string rest;
  std::getline(table, rest);
  for (std::string type, hex; std::getline(table >> type >> hex, rest);) {
    Sample& sample = found.emplace_back(Sample{"xla." + type, ""});
    for (std::size_t i = 0; i + 1 < hex.size(); i += 2) {
      sample.bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    }
  }
}

}  // namespace

std::vector<Sample> samples() {
  Cutter cutter;
  for (const testing::CorpusFile& file : testing::corpus_files()) {
    const std::string type = "xla." + file.type;
    cutter.cut(descriptor_of(type), testing::read_file(file.path),
               [&](std::string_view bytes) { return Sample{type, std::string(bytes)}; });
  }
  add_wire_cases(cutter.found);
  return cutter.found;
}

}  // namespace xlawire::fuzz
