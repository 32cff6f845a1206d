// Modules for the tests of the HLO layer.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"
#include "xlawire/hlo/hlo.hpp"
#include "xlawire/tensor/tensor.hpp"
#include "xlawire/xlawire.hpp"

namespace xlawire::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Strings = std::vector<std::string>;

inline HloModuleProto parsed(std::string_view text) {
  return *hlo::from_text(text).value().hlo_module;
}

/// A module whose entry `main` has these lines. They may call `plus`.
inline std::string in_module(std::string_view lines) {
  return std::string(R"(HloModule m
plus {
  lhs = f32[] parameter(0)
  rhs = f32[] parameter(1)
  ROOT sum = f32[] add(lhs, rhs)
}
ENTRY main {
)")
      .append(lines)
      .append("\n}");
}

/// The texts that have every opcode and attribute. tests/hlo/against_xla.py shows them to XLA.
inline Strings cases() {
  Strings texts;
  for (const auto& file : std::filesystem::directory_iterator(data_path("hlo"))) {
    if (file.path().extension() == ".hlo") texts.push_back(read_file(file));
  }
  std::ranges::sort(texts);
  return texts;
}
inline HloModuleProto case_named(const std::string& name) {
  return parsed(read_file(data_path("hlo/" + name + ".hlo")));
}

inline std::vector<HloModuleProto> real_modules() {
  std::vector<HloModuleProto> modules;
  for (const CorpusFile& file : corpus_files()) {
    const std::string bytes = read_file(file.path);
    if (file.type == "HloModuleProto") modules.push_back(decode<HloModuleProto>(bytes).value());
    if (file.type == "HloProto") modules.push_back(*decode<HloProto>(bytes).value().hlo_module);
  }
  return modules;
}

inline Strings messages_of(const std::vector<hlo::Problem>& problems) {
  Strings messages;
  for (const hlo::Problem& problem : problems) messages.push_back(problem.message());
  return messages;
}
inline Strings problems_in(const HloModuleProto& module) {
  return messages_of(hlo::verify(module));
}

Strings names_of(const auto& nodes) {
  Strings names;
  for (const auto& node : nodes) names.emplace_back(node->name.view());
  return names;
}

inline HloInstructionProto& named(HloModuleProto& module, std::string_view name) {
  const hlo::Graph graph = hlo::Graph::of(module).value();
  const hlo::Node node = graph.find(name).value();
  const hlo::Computation computation = node.computation();
  return module.computations[computation.index()]
      .instructions[node.index() - computation.nodes()[0].index()];
}

inline std::string line_of(const HloModuleProto& module, std::string_view name) {
  return hlo::to_text(hlo::Graph::of(module).value().find(name).value());
}

inline ShapeProto shape(std::string_view text) { return hlo::shape_from_text(text).value(); }

}  // namespace xlawire::testing
