// Removes what a module's result and side effects do not need.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlawire/hlo/graph/links.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

/// Whether the instruction does more than give its result, not counting what it calls. An unknown
/// opcode may, and so does a collective that a channel ties to other programs.
inline bool has_side_effect(const HloInstructionProto& instruction) noexcept {
  const Opcode opcode = opcode_from_name(instruction.opcode);
  const detail::OpcodeRow& row = detail::row_of(opcode);
  if (opcode == Opcode::kCustomCall) return instruction.custom_call_has_side_effect;
  if (row.has(detail::kHasGroups) && instruction.constrain_layout) return true;
  return row.has(detail::kHasSideEffect) || instruction.channel_id > 0 ||
         instruction.all_reduce_id > 0;
}

namespace detail {

/// For each instruction, whether it or anything that it calls has a side effect.
inline std::vector<bool> side_effects(const Links& links) {
  std::vector<bool> of_nodes(links.nodes.size());
  std::vector<bool> of_computations(links.computations.size());
  for (const Position c : links.callees_first().order) {
    for (const IdRow& id : links.in_id_order(c)) {
      const Position node = id.position;
      const Opcode opcode = links.nodes[node].opcode;
      // The later steps of a call under way finish what its start has begun.
      const bool is_later_step = opcode == Opcode::kAsyncUpdate || opcode == Opcode::kAsyncDone;
      of_nodes[node] =
          has_side_effect(*links.nodes[node].proto) ||
          std::ranges::any_of(links.callees(node),
                              [&](Position callee) { return of_computations[callee]; }) ||
          (is_later_step && std::ranges::any_of(links.operands(node), [&](Position operand) {
             return of_nodes[operand];
           }));
      if (of_nodes[node]) of_computations[c] = true;
    }
  }
  return of_nodes;
}

/// What is reached from some instructions, through operands, control predecessors and calls.
class Reach {
 public:
  explicit Reach(const Links& links)
      : nodes(links.nodes.size()), computations(links.computations.size()), links_(links) {}

  void add_node(Position node) {
    if (!nodes[node]) open_.push_back(node);
    nodes[node] = true;
  }

  /// `on_computation(c)` adds the instructions to keep of a computation that is newly reached.
  void spread(const std::invocable<Position> auto& on_computation) {
    while (!open_.empty()) {
      const Position node = open_.back();
      open_.pop_back();
      for (const Position input : links_.inputs(node)) add_node(input);
      for (const Position callee : links_.callees(node)) {
        if (!computations[callee]) on_computation(callee);
        computations[callee] = true;
      }
    }
  }

  std::vector<bool> nodes;
  std::vector<bool> computations;

 private:
  const Links& links_;
  std::vector<Position> open_;
};

/// The sequences of the reached computations, with their reached instructions.
inline HloScheduleProto reached_schedule(const Links& links, const Reach& reach) {
  HloScheduleProto schedule{.unknown_fields = links.module->schedule->unknown_fields};
  for (const auto& [id, sequence] : links.module->schedule->sequences) {
    const Position c = links.find_computation(id);
    if (c == kNowhere || !reach.computations[c]) continue;
    auto& kept = schedule.sequences[id];
    kept.unknown_fields = sequence.unknown_fields;
    for (const Position node : links.scheduled(c)) {
      if (reach.nodes[node]) kept.instruction_ids.push_back(links.nodes[node].proto->id);
    }
  }
  return schedule;
}

/// Keeps the elements that are flagged, from `first_flag` on.
template <class T>
void keep_flagged(Repeated<T>& elements, const std::vector<bool>& flags, std::size_t first_flag) {
  const T* first = elements.data();
  erase_if(elements, [&](const T& element) {
    return !flags[first_flag + static_cast<std::size_t>(&element - first)];
  });
}

}  // namespace detail

/// Removes the instructions that no result or side effect needs, except parameters, and the
/// computations that nothing calls. Returns how many instructions went.
inline HloResult<std::size_t> remove_dead_code(HloModuleProto& module) {
  using detail::Position;
  const detail::Links links(module);
  if (!links.problems.empty()) return links.problems[0];
  const std::vector<bool> has_effect = detail::side_effects(links);
  detail::Reach live(links);
  const auto keep_essentials = [&](Position c) {
    const detail::ComputationRow& row = links.computations[c];
    for (Position node = row.first; node != row.first + row.count; ++node) {
      if (has_effect[node] || node == row.root || links.nodes[node].opcode == Opcode::kParameter)
        live.add_node(node);
    }
  };
  keep_essentials(links.entry);
  live.computations[links.entry] = true;
  live.spread(keep_essentials);

  const auto dead =
      static_cast<std::size_t>(std::count(live.nodes.begin(), live.nodes.end(), false));
  if (dead == 0) return dead;
  if (module.schedule) module.schedule = detail::reached_schedule(links, live);
  for (Position c = 0; c != links.computations.size(); ++c) {
    detail::keep_flagged(module.computations[c].instructions, live.nodes,
                         links.computations[c].first);
  }
  detail::keep_flagged(module.computations, live.computations, 0);
  return dead;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
