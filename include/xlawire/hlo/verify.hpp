// Finds what XLA would refuse in a module, without XLA.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "xlawire/hlo/verify/verifier.hpp"
#include "xlawire/tensor/framed.hpp"
#include "xlawire/xla/snapshot.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {
namespace detail {

inline std::vector<const ShapeProto*> shapes_of(const Repeated<LiteralProto>& literals) {
  std::vector<const ShapeProto*> shapes;
  for (const LiteralProto& literal : literals) shapes.push_back(&*literal.shape);
  return shapes;
}

inline std::vector<Problem> verify_partitions(const HloUnoptimizedSnapshot& snapshot,
                                              std::span<const std::vector<FramedArgument>> framed) {
  const Links links(*snapshot.hlo_module);
  Verifier verifier(links);
  for (std::size_t i = 0; const HloInputs& inputs : snapshot.partitions) {
    std::vector<const ShapeProto*> shapes = shapes_of(inputs.arguments);
    if (i < framed.size()) {
      for (const FramedArgument& argument : framed[i]) shapes.push_back(&argument.shape);
    }
    verifier.check_arguments(sentence({"partition ", i++}), shapes, inputs.arguments);
  }
  return std::move(verifier).problems();
}

}  // namespace detail

struct VerifyOptions {
  /// Turn this off for a module that was decoded without the elements of its constants.
  bool values = true;
};

/// Empty for a sound module. Faults come first, and at most 100 of them; where the ids do not make
/// a graph, nothing else is checked.
inline std::vector<Problem> verify(const HloModuleProto& module,
                                   const VerifyOptions& options = {}) {
  return detail::Verifier(detail::Links(module), options.values).problems();
}
/// The same, and quicker where there is a graph already.
inline std::vector<Problem> verify(const Graph& graph, const VerifyOptions& options = {}) {
  return detail::Verifier(*graph.entry().place().graph, options.values).problems();
}

/// These also check the values of the run against the module's signature.
inline std::vector<Problem> verify(const HloSnapshot& snapshot) {
  const detail::Links links(*snapshot.hlo->hlo_module);
  detail::Verifier verifier(links);
  verifier.check_arguments("the snapshot", detail::shapes_of(snapshot.arguments),
                           snapshot.arguments);
  if (snapshot.result) verifier.check_result(*snapshot.result);
  return std::move(verifier).problems();
}
inline std::vector<Problem> verify(const HloUnoptimizedSnapshot& snapshot) {
  return detail::verify_partitions(snapshot, {});
}
inline std::vector<Problem> verify(const FramedSnapshot& snapshot) {
  return detail::verify_partitions(snapshot.header, snapshot.partitions);
}

/// Whether any of the problems is more than a caution.
inline bool has_fault(std::span<const Problem> problems) {
  return std::ranges::count(problems, Severity::kFault, &Problem::severity) != 0;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
