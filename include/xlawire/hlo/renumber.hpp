// Gives a module new ids, and mends what refers to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph.hpp"
#include "xlawire/xla/schedule.hpp"
#include "xlawire/xla/snapshot.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

enum class IdScheme : std::uint8_t {
  /// `computation_id << 32 | local`, without gaps, which today's XLA loads cheaply.
  kPerComputation,
  /// Counted through the module, so that they fit the `int` of an older compiler.
  kCounted,
};

namespace detail {

/// Instructions keep the order of their ids, since XLA prints and schedules by it.
class NewIds {
 public:
  NewIds(const Links& links, IdScheme scheme) : links_(links), ids_(links.nodes.size()) {
    for (Position c = 0; c != links.computations.size(); ++c) {
      std::int64_t next = scheme == IdScheme::kCounted ? links.computations[c].first + 1
                                                       : full_id(of_computation(c), 0);
      for (const IdRow& id : links.in_id_order(c)) ids_[id.position] = next++;
    }
  }

  static std::int64_t of_computation(std::size_t c) { return static_cast<std::int64_t>(c) + 1; }
  [[nodiscard]] std::int64_t of_node(std::size_t node) const { return ids_[node]; }

  void apply(HloModuleProto& module) const {
    if (module.schedule) module.schedule = schedule();
    module.entry_computation_id = of_computation(links_.entry);
    Position node = 0;
    for (Position c = 0; HloComputationProto & computation : module.computations) {
      computation.root_id = ids_[links_.computations[c].root];
      computation.id = of_computation(c++);
      for (HloInstructionProto& instruction : computation.instructions) {
        const auto new_id = [&](Position other) { return ids_[other]; };
        std::ranges::transform(links_.operands(node), instruction.operand_ids.begin(), new_id);
        std::ranges::transform(links_.predecessors(node),
                               instruction.control_predecessor_ids.begin(), new_id);
        std::ranges::transform(links_.callees(node), instruction.called_computation_ids.begin(),
                               of_computation);
        instruction.id = ids_[node++];
      }
    }
  }

 private:
  /// Like XLA, it passes over a sequence for a computation that the module does not have.
  [[nodiscard]] HloScheduleProto schedule() const {
    const HloScheduleProto& old = *links_.module->schedule;
    HloScheduleProto renumbered{.unknown_fields = old.unknown_fields};
    for (Position c = 0; c != links_.computations.size(); ++c) {
      if (links_.computations[c].sequence == nullptr) continue;
      auto& sequence = renumbered.sequences[of_computation(c)] =
          old.sequences.at(links_.computations[c].proto->id);
      std::ranges::transform(links_.scheduled(c), sequence.instruction_ids.begin(),
                             [&](Position node) { return ids_[node]; });
    }
    return renumbered;
  }

  const Links& links_;
  std::vector<std::int64_t> ids_;
};

/// `mend(graph, ids, set)` calls `set(field, value)` for what refers to the module from outside.
/// Nothing is changed unless it succeeds.
HloResult<void> renumber_with(HloModuleProto& module, IdScheme scheme, const auto& mend) {
  const auto graph = Graph::of(module);
  if (!graph) return graph.error();
  const NewIds ids(*graph->entry().place().graph, scheme);
  std::vector<std::pair<std::int64_t*, std::int64_t>> changes;
  const auto set = [&](std::int64_t& field, std::int64_t value) {
    changes.emplace_back(&field, value);
  };
  if (HloResult<void> mended = mend(*graph, ids, set); !mended) return mended;
  for (const auto& [field, value] : changes) *field = value;
  ids.apply(module);
  return {};
}

}  // namespace detail

/// Fails as `Graph::of` does, and then changes nothing.
inline HloResult<void> renumber(HloModuleProto& module,
                                IdScheme scheme = IdScheme::kPerComputation) {
  return detail::renumber_with(module, scheme,
                               [](const auto&... /*nothing*/) { return HloResult<void>(); });
}

/// Also mends the buffer assignment, and fails if that names an instruction that does not exist.
inline HloResult<void> renumber(HloProto& hlo, IdScheme scheme = IdScheme::kPerComputation) {
  std::vector<LogicalBufferProto::Location*> places;
  if (hlo.buffer_assignment) {
    BufferAssignmentProto& buffers = hlo.buffer_assignment.mut();
    for (LogicalBufferProto& buffer : buffers.logical_buffers) {
      if (buffer.defined_at) places.push_back(&buffer.defined_at.mut());
    }
    for (BufferAssignmentProto::BufferAlias& alias : buffers.buffer_aliases) {
      if (alias.location) places.push_back(&alias.location.mut());
    }
  }
  const auto mend = [&](const Graph& graph, const detail::NewIds& ids,
                        const auto& set) -> HloResult<void> {
    for (LogicalBufferProto::Location* place : places) {
      // Older releases give only the name, and the id 0 is then none.
      const String& name = place->instruction_name;
      std::optional<Node> node = graph.find(place->instruction_id);
      if (!name.empty() && (!node || (*node)->name != name) && graph.find(name))
        node = graph.find(name);
      if (!node) {
        return detail::problem({"the buffer assignment has the id ", place->instruction_id,
                                ", which no instruction has"});
      }
      if (place->instruction_id == (*node)->id || place->instruction_id != 0)
        set(place->instruction_id, ids.of_node(node->index()));
    }
    return {};
  };
  return detail::renumber_with(hlo.hlo_module.mut(), scheme, mend);
}

/// Also mends the timelines, and fails if one names something that does not exist.
inline HloResult<void> renumber(ScheduleProto& schedule,
                                IdScheme scheme = IdScheme::kPerComputation) {
  const auto mend = [&](const Graph& graph, const detail::NewIds& ids,
                        const auto& set) -> HloResult<void> {
    const auto missing = [](std::int64_t id) {
      return detail::problem({"a timeline has the id ", id, ", which the module lacks"});
    };
    for (auto& timeline : schedule.computation_schedules) {
      const std::optional<Computation> computation =
          graph.find_computation(timeline.computation_id);
      if (!computation) return missing(timeline.computation_id);
      set(timeline.computation_id, detail::NewIds::of_computation(computation->index()));
      for (ScheduleProto::Instruction& step : timeline.instructions) {
        const std::optional<Node> node = computation->find(step.id);
        if (!node) return missing(step.id);
        set(step.id, ids.of_node(node->index()));
      }
    }
    return {};
  };
  return detail::renumber_with(schedule.hlo_module.mut(), scheme, mend);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
