// `xlawire check`.
#include "commands/check.hpp"

#include <vector>

#include "commands/commands.hpp"
#include "document.hpp"
#include "io/output.hpp"
#include "xlawire/dump/module.hpp"
#include "xlawire/hlo/verify.hpp"

namespace xlawire::tool {
namespace {

std::vector<hlo::Problem> problems_in_group(const HloModuleGroupProto& group) {
  std::vector<hlo::Problem> all;
  for (const HloModuleProto& module : group.hlo_modules) {
    for (hlo::Problem& problem : hlo::verify(module)) {
      problem.source = module.name;
      all.push_back(std::move(problem));
    }
  }
  return all;
}

std::vector<hlo::Problem> problems_in(const Document& document) {
  const dump::Outline& file = document.outline();
  if (file.framed) return hlo::verify(*file.framed);
  const AnyMessage message = document.decode(file.message);
  if (const auto* group = message.as<HloModuleGroupProto>()) return problems_in_group(*group);
  const HloModuleProto* module = dump::module_of(message);
  if (module == nullptr) throw document.has_no_module(message.schema());
  if (const auto* snapshot = message.as<HloSnapshot>()) return hlo::verify(*snapshot);
  if (const auto* snapshot = message.as<HloUnoptimizedSnapshot>()) return hlo::verify(*snapshot);
  return hlo::verify(*module);
}

bool check_file(const std::string& path, const ReadOptions& options) {
  const Document document({path, options}, has_module);
  std::vector<hlo::Problem> problems = problems_in(document);
  if (const auto& unknown = document.outline().unknown_name_error) {
    problems.push_back({.text = printable(unknown->message()) + "; that was not checked",
                        .severity = hlo::Severity::kCaution});
  }
  const std::string name = printable(path);
  for (const hlo::Problem& problem : problems) print(concat({name, ": ", problem.message(), "\n"}));
  if (hlo::has_fault(problems)) return false;
  print(concat({name, ": ok\n"}));
  return true;
}

}  // namespace

bool check(const FilesOptions& options) {
  return for_each_file(options.paths,
                       [&](const std::string& path) { return check_file(path, options.reading); });
}

std::optional<std::string> first_fault(const HloModuleProto& module) {
  const std::vector<hlo::Problem> problems = hlo::verify(module, {.values = false});
  if (!hlo::has_fault(problems)) return std::nullopt;
  return problems[0].message();
}

}  // namespace xlawire::tool
