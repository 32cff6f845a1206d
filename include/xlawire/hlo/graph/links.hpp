// Turns the ids in a module into positions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "xlawire/hlo/graph/depth_first.hpp"
#include "xlawire/hlo/opcode.hpp"
#include "xlawire/xla/module.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

using Positions = std::span<const Position>;

/// The part of an instruction's id that XLA goes by within a computation.
constexpr std::uint32_t local_id(std::int64_t id) noexcept {
  return static_cast<std::uint32_t>(id);
}

/// An id as new releases of XLA write it.
constexpr std::int64_t full_id(std::int64_t computation, std::int64_t local) noexcept {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(computation) << 32) | local;
}

/// Instructions are counted through the whole module, in the order of its lists.
struct NodeRow {
  const HloInstructionProto* proto;
  /// In `Links::edges_`: its operands, then its control predecessors, then its callees.
  std::size_t first_edge;
  Position operand_count;
  Position predecessor_count;
  Position callee_count;
  Position computation;
  Opcode opcode;
};

struct ComputationRow {
  const HloComputationProto* proto;
  Position first;
  Position count;
  Position root = kNowhere;
  Position first_parameter = 0;
  Position parameter_count = 0;
  /// Null if the schedule has no sequence for it.
  const Repeated<std::int64_t>* sequence = nullptr;
  std::size_t first_scheduled = 0;
};

/// An id with its position. These sort by local id, the order in which XLA holds instructions.
struct IdRow {
  std::uint32_t local;
  std::uint32_t high;
  Position position;

  IdRow(std::int64_t id, Position at) noexcept
      : local(local_id(id)), high(local_id(id >> 32)), position(at) {}
  [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{local} << 32 | high; }
};

/// The edges of any module, however broken: an id that leads nowhere gives `kNowhere`, and a
/// problem. It borrows the module.
class Links {
 public:
  explicit Links(const HloModuleProto& proto) : module(&proto) {
    std::size_t total = 0;
    for (const HloComputationProto& computation : proto.computations) {
      computation_ids_.emplace_back(computation.id, static_cast<Position>(computations.size()));
      computations.push_back({&computation, static_cast<Position>(total),
                              static_cast<Position>(computation.instructions.size())});
      total += computation.instructions.size();
    }
    sort_ids(computation_ids_, [&](Position first, Position second) {
      report({"its id ", computations[second].proto->id, " is also that of ",
              computations[first].proto->name},
             second);
    });
    nodes.reserve(total);
    ids_.reserve(total);
    edges_.reserve(2 * total);
    for (Position c = 0; c != computations.size(); ++c) link(c);
    entry = find_computation(proto.entry_computation_id);
    if (entry == kNowhere) {
      report({"no computation has the entry's id, ", proto.entry_computation_id});
    }
    if (calls_forward_) find_call_cycle();
  }

  [[nodiscard]] Positions operands(Position node) const noexcept {
    return {edges_.data() + nodes[node].first_edge, nodes[node].operand_count};
  }
  /// Operands and control predecessors.
  [[nodiscard]] Positions inputs(Position node) const noexcept {
    const NodeRow& row = nodes[node];
    return {edges_.data() + row.first_edge, row.operand_count + row.predecessor_count};
  }
  [[nodiscard]] Positions predecessors(Position node) const noexcept {
    return inputs(node).subspan(nodes[node].operand_count);
  }
  [[nodiscard]] Positions callees(Position node) const noexcept {
    const Positions before = inputs(node);
    return {before.data() + before.size(), nodes[node].callee_count};
  }
  /// By their numbers.
  [[nodiscard]] Positions parameters(Position computation) const noexcept {
    const ComputationRow& row = computations[computation];
    return {parameters_.data() + row.first_parameter, row.parameter_count};
  }
  [[nodiscard]] Positions scheduled(Position computation) const noexcept {
    const ComputationRow& row = computations[computation];
    return {scheduled_.data() + row.first_scheduled, row.sequence ? row.sequence->size() : 0};
  }
  [[nodiscard]] std::span<const IdRow> in_id_order(Position computation) const noexcept {
    return {ids_.data() + computations[computation].first, computations[computation].count};
  }

  [[nodiscard]] Position find_computation(std::int64_t id) const noexcept {
    const Position found = find(computation_ids_, id);
    return found != kNowhere && computations[found].proto->id == id ? found : kNowhere;
  }
  [[nodiscard]] Position find_node(Position computation, std::int64_t id) const noexcept {
    return find(in_id_order(computation), id);
  }

  /// As a `dependency` for `DepthFirst`, in XLA's order: the control predecessors from the last,
  /// then the operands.
  std::optional<Position> operator()(Position node, std::size_t k) const noexcept {
    const Positions all = inputs(node);
    const std::size_t predecessors = nodes[node].predecessor_count;
    if (k >= all.size()) return std::nullopt;
    return all[k < predecessors ? all.size() - 1 - k : k - predecessors];
  }

  /// XLA's post-order, which starts from the instructions that have no users.
  [[nodiscard]] DepthFirst post_order(Position computation) const {
    const ComputationRow& row = computations[computation];
    std::vector<bool> is_used(row.count);
    for (Position node = row.first; node != row.first + row.count; ++node) {
      for (const Position operand : operands(node)) {
        if (operand != kNowhere) is_used[operand - row.first] = true;
      }
    }
    DepthFirst walk(row.first, row.count);
    for (const IdRow& id : in_id_order(computation)) {
      if (!is_used[id.position - row.first]) walk.visit(id.position, *this);
    }
    // What is left feeds only a cycle.
    for (Position node = row.first; walk.order.size() != row.count; ++node) walk.visit(node, *this);
    return walk;
  }

  /// For each computation, those that it calls.
  [[nodiscard]] Lists calls() const {
    return {computations.size(), [&](const auto& add) {
              for (Position node = 0; node != nodes.size(); ++node) {
                for (const Position callee : callees(node)) add(nodes[node].computation, callee);
              }
            }};
  }

  /// All computations, each after those that it calls.
  [[nodiscard]] DepthFirst callees_first() const {
    const Lists called = calls();
    DepthFirst walk(0, computations.size());
    for (Position c = 0; c != computations.size(); ++c) walk.visit(c, called);
    return walk;
  }

  const HloModuleProto* module;
  std::vector<NodeRow> nodes;
  std::vector<ComputationRow> computations;
  Position entry = kNowhere;
  /// Why the module is no graph.
  std::vector<Problem> problems;

 private:
  /// Like XLA it goes by the local id, and by the rest only where two have the same.
  static Position find(std::span<const IdRow> sorted, std::int64_t id) noexcept {
    if (sorted.empty()) return kNowhere;
    const IdRow wanted(id, kNowhere);
    // Ids without gaps need no search.
    const std::size_t guess = wanted.local - sorted[0].local;
    if (guess < sorted.size() && sorted[guess].key() == wanted.key()) return sorted[guess].position;
    const auto exact = std::ranges::lower_bound(sorted, wanted.key(), {}, &IdRow::key);
    if (exact != sorted.end() && exact->key() == wanted.key()) return exact->position;
    const auto same_local = std::ranges::equal_range(sorted, wanted.local, {}, &IdRow::local);
    return same_local.size() == 1 ? same_local[0].position : kNowhere;
  }

  static void sort_ids(std::span<IdRow> ids, const auto& report_twins) {
    if (!std::ranges::is_sorted(ids, {}, &IdRow::key))
      std::ranges::stable_sort(ids, {}, &IdRow::key);
    for (std::size_t i = 1; i < ids.size(); ++i) {
      if (ids[i - 1].key() == ids[i].key()) report_twins(ids[i - 1].position, ids[i].position);
    }
  }

  XLAWIRE_COLD void report(Words words, Position computation = kNowhere, Position node = kNowhere) {
    if (problems.size() == kMostProblems) return;
    problems.push_back(
        problem(words, computation == kNowhere ? "" : computations[computation].proto->name.view(),
                node == kNowhere ? "" : nodes[node].proto->name.view()));
  }

  void link(Position c) {
    ComputationRow& row = computations[c];
    for (const HloInstructionProto& instruction : row.proto->instructions) {
      ids_.emplace_back(instruction.id, static_cast<Position>(nodes.size()));
      nodes.push_back({&instruction, 0, static_cast<Position>(instruction.operand_ids.size()),
                       static_cast<Position>(instruction.control_predecessor_ids.size()),
                       static_cast<Position>(instruction.called_computation_ids.size()), c,
                       opcode_from_name(instruction.opcode)});
      if (nodes.back().opcode == Opcode::kParameter) ++row.parameter_count;
    }
    sort_ids(std::span(ids_).subspan(row.first), [&](Position first, Position second) {
      report({"its id ", nodes[second].proto->id, " is also that of ", nodes[first].proto->name}, c,
             second);
    });
    row.first_parameter = static_cast<Position>(parameters_.size());
    parameters_.resize(parameters_.size() + row.parameter_count, kNowhere);
    bool uses_later = false;
    for (Position node = row.first; node != nodes.size(); ++node) {
      link_edges(c, node);
      for (const Position input : inputs(node)) uses_later = uses_later || input >= node;
      if (nodes[node].opcode == Opcode::kParameter) link_parameter(c, node);
    }
    row.root = find_node(c, row.proto->root_id);
    if (row.root == kNowhere) report({"no instruction has the root's id, ", row.proto->root_id}, c);
    if (const Position node = uses_later ? post_order(c).on_cycle : kNowhere; node != kNowhere) {
      report({"it depends on its own result"}, c, node);
    }
    link_schedule(c);
  }

  void link_edges(Position c, Position node) {
    NodeRow& row = nodes[node];
    row.first_edge = edges_.size();
    const auto link_inputs = [&](Numbers ids, const char* kind) {
      for (const std::int64_t& id : ids) {
        edges_.push_back(find_node(c, id));
        if (edges_.back() != kNowhere) continue;
        report({kind, &id - ids.data(), " has the id ", id, ", which no instruction here has"}, c,
               node);
      }
    };
    link_inputs(row.proto->operand_ids, "operand ");
    link_inputs(row.proto->control_predecessor_ids, "control predecessor ");
    for (const std::int64_t id : row.proto->called_computation_ids) {
      edges_.push_back(find_computation(id));
      calls_forward_ = calls_forward_ || edges_.back() >= c;
      if (edges_.back() != kNowhere) continue;
      report({"it calls the id ", id, ", which no computation has"}, c, node);
    }
  }

  void link_parameter(Position c, Position node) {
    const ComputationRow& row = computations[c];
    const std::int64_t number = nodes[node].proto->parameter_number;
    if (number < 0 || number >= row.parameter_count) {
      return report({"it is parameter ", number, ", but the numbers here run from 0 to ",
                     row.parameter_count - 1},
                    c, node);
    }
    Position& slot = parameters_[row.first_parameter + static_cast<Position>(number)];
    if (slot == kNowhere) {
      slot = node;
    } else {
      report({"it is parameter ", number, ", and so is ", nodes[slot].proto->name}, c, node);
    }
  }

  void link_schedule(Position c) {
    ComputationRow& row = computations[c];
    const auto& sequences = module->schedule->sequences;
    const auto found = sequences.find(row.proto->id);
    if (found == sequences.end() || find_computation(row.proto->id) != c) return;
    row.sequence = &found->second.instruction_ids;
    row.first_scheduled = scheduled_.size();
    for (const std::int64_t id : *row.sequence) {
      scheduled_.push_back(find_node(c, id));
      if (scheduled_.back() != kNowhere) continue;
      report({"its schedule has the id ", id, ", which no instruction here has"}, c);
    }
  }

  void find_call_cycle() {
    const Position c = callees_first().on_cycle;
    if (c != kNowhere) report({"it calls itself, directly or through others"}, c);
  }

  std::vector<Position> edges_;
  std::vector<Position> parameters_;
  std::vector<Position> scheduled_;
  std::vector<IdRow> ids_;
  std::vector<IdRow> computation_ids_;
  bool calls_forward_ = false;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
