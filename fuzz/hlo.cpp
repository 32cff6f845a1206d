// The input is tried as HLO text and as an encoded module. Every call gives a result or an error,
// edits keep a sound module sound, and what parses prints and parses again to the same.
#include "xlawire/hlo/hlo.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>

#include "fuzzer.hpp"
#include "support/corpus.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"

namespace xlawire::fuzz {
namespace {

/// Small enough that a text which asks for all of it leaves the fuzzer quick.
constexpr hlo::ParseOptions kOptions{.limits = {.max_memory = std::size_t{1} << 20}};

bool is_sound(const HloModuleProto& module) { return !hlo::has_fault(hlo::verify(module)); }

void require_sound(const HloModuleProto& module, std::string_view claim) {
  const std::vector<hlo::Problem> problems = hlo::verify(module);
  if (hlo::has_fault(problems)) std::cerr << problems[0] << '\n';
  require(!hlo::has_fault(problems), claim);
}

void ask_everything(hlo::Node node) {
  (void)hlo::infer_shape(node);
  (void)hlo::byte_size(node.shape());
  (void)hlo::backend_config(node);
  (void)hlo::stack_of(node);
  (void)hlo::replica_groups(*node);
  (void)hlo::tiling_of(*node->sharding);
  for (const hlo::Node operand : node.operands()) {
    require(std::ranges::count(operand.users(), node) == 1, "a node is a user of its operands");
  }
}

void check_module(const HloModuleProto& module) {
  const bool was_sound = is_sound(module);
  const std::string text = hlo::to_text(module, {.large_constants = true});
  require(text.find('\x1b') == std::string::npos, "no escape code reaches a terminal");
  const auto graph = hlo::Graph::of(module);
  require(graph || !was_sound, "a sound module is a graph");
  if (!graph) return;
  std::ranges::for_each(graph->nodes(), ask_everything);
  require(graph->entry().post_order().size() == graph->entry().nodes().size(),
          "a post-order has every node");

  const HloModuleProto part = hlo::extract(graph->entry().root());
  HloModuleProto edited = module;
  require(hlo::remove_dead_code(edited) && hlo::renumber(edited), "a graph can be edited");
  if (!was_sound) return;
  require_sound(part, "a part of a sound module is sound");
  require_sound(edited, "edits keep a module sound");
  if (const auto exact = hlo::to_exact_text(module)) {
    const auto again = hlo::from_text(*exact);
    if (!again) std::cerr << again.error() << '\n';
    require(again.has_value(), "the exact text of a sound module parses");
  }
}

/// The order of computations and frames follows the ids, which a text does not have.
std::multiset<std::string> lines_of(const HloModuleProtoWithConfig& module) {
  std::istringstream text(
      hlo::to_exact_text(module, {.metadata = false, .allow_loss = true}).value());
  std::multiset<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.insert(line);
  return lines;
}

void check_text(std::string_view text) {
  const auto parsed = hlo::from_text(text, kOptions);
  if (!parsed) return require(parsed.error().offset <= text.size(), "an error lies in the text");
  const HloModuleProto& module = *parsed->hlo_module;
  require(hlo::Graph::of(module).has_value(), "what parses is a graph");
  require(decode<HloModuleProto>(encode(module).value()).has_value(), "what parses can be stored");
  check_module(module);
  const auto printed = hlo::to_exact_text(*parsed);
  if (!printed) return;
  const auto again = hlo::from_text(*printed);
  if (!again) std::cerr << again.error() << '\n';
  require(again.has_value(), "what parses prints, and parses again");
  const auto before = lines_of(*parsed);
  const auto after = lines_of(*again);
  if (const auto [old, now] = std::ranges::mismatch(before, after);
      old != before.end() && now != after.end()) {
    std::cerr << *old << '\n' << *now << '\n';
  }
  require(before == after, "it parses again to the same");
}

}  // namespace

/// Each instruction of the test cases, as a module of its own, in both forms.
std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(testing::data_path("hlo"))) {
    if (!file.is_regular_file()) continue;
    const auto parsed = hlo::from_text(all.emplace_back(testing::read_file(file)));
    if (!parsed) continue;
    all.push_back(encode(*parsed->hlo_module).value());
    const hlo::Graph graph = hlo::Graph::of(*parsed->hlo_module).value();
    for (const hlo::Node node : graph.entry().nodes()) {
      const HloModuleProto part = hlo::extract(node, hlo::Operands::kParameters);
      all.push_back(hlo::to_text(part, {.large_constants = true}));
      all.push_back(encode(part).value());
    }
  }
  return all;
}

void check_input(std::string_view input) {
  check_text(input);
  if (const auto module = decode<HloModuleProto>(input)) check_module(*module);
}

}  // namespace xlawire::fuzz
