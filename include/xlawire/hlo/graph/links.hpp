// Turns the ids in a module into positions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "xlawire/hlo/graph/depth_first.hpp"
#include "xlawire/hlo/graph/names.hpp"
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

/// The elements without the mark that `Repeated` sets for a caller who might write to them. That
/// would make dropping the module visit every instruction.
template <class T>
std::span<const T> only_to_read(const Repeated<T>& elements) noexcept {
  return {reinterpret_cast<const T*>(handle_at(&elements).data()), elements.size()};
}

/// The instructions of a large module outgrow the CPU's cache, so a loop asks for one this many
/// steps before it gets there.
inline constexpr std::size_t kReadAhead = 4;
XLAWIRE_INLINE void prefetch(const HloInstructionProto& instruction) noexcept {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t offset = 0; offset < sizeof instruction; offset += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const Byte*>(&instruction) + offset);
  }
}

/// Instructions are counted through the whole module, in the order of its lists. A row has what
/// others need of an instruction, so that they leave the large struct alone.
struct NodeRow {
  const HloInstructionProto* proto;
  std::string_view name;
  /// In `Links::edges_`: its operands, then its control predecessors, then its callees.
  std::size_t first_edge;
  Position operand_count;
  Position predecessor_count;
  Position callee_count;
  Position computation;
  std::int32_t stack_frame_id;
  Opcode opcode;
  bool has_legal_name;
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
  [[nodiscard]] XLAWIRE_INLINE std::uint64_t key() const noexcept {
    return std::uint64_t{local} << 32 | high;
  }
};

/// The edges of any module, however broken: an id that leads nowhere gives `kNowhere`, and a
/// problem. It borrows the module.
class Links {
 public:
  explicit Links(const HloModuleProto& proto) : module(&proto) {
    std::size_t total = 0;
    for (const HloComputationProto& computation : only_to_read(proto.computations)) {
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
    Scratch scratch;
    for (Position c = 0; c != computations.size(); ++c) link(c, scratch);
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
  /// For linking one computation.
  struct Scratch {
    /// The id at the end of each of its edges, and for each parameter its number.
    std::vector<std::int64_t> targets{};
    std::vector<std::pair<Position, std::int64_t>> parameters{};
    /// By local id less `lowest`, if the ids are close enough and differ; else empty.
    std::vector<Position> slots{};
    std::uint32_t lowest = 0;
  };

  /// Like XLA it goes by the local id, and by the rest only where two have the same.
  static Position find(std::span<const IdRow> sorted, std::int64_t id) noexcept {
    if (sorted.empty()) return kNowhere;
    const IdRow wanted(id, kNowhere);
    // Ids without gaps need no search.
    const std::size_t guess = wanted.local - sorted[0].local;
    if (guess < sorted.size() && sorted[guess].key() == wanted.key()) return sorted[guess].position;
    const auto exact = std::ranges::lower_bound(sorted, wanted.key(), {},
                                                [](const IdRow& row) { return row.key(); });
    if (exact != sorted.end() && exact->key() == wanted.key()) return exact->position;
    const auto same_local = std::ranges::equal_range(sorted, wanted.local, {}, &IdRow::local);
    return same_local.size() == 1 ? same_local[0].position : kNowhere;
  }

  static void sort_ids(std::span<IdRow> ids, const auto& report_twins) {
    const auto is_before = [](const IdRow& a, const IdRow& b) {
      return a.key() != b.key() ? a.key() < b.key() : a.position < b.position;
    };
    if (!std::ranges::is_sorted(ids, is_before)) std::ranges::sort(ids, is_before);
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

  void link(Position c, Scratch& scratch) {
    ComputationRow& row = computations[c];
    add_nodes(c, scratch);
    order_ids(c, scratch);
    const bool uses_later = link_edges(c, scratch);
    row.first_parameter = static_cast<Position>(parameters_.size());
    row.parameter_count = static_cast<Position>(scratch.parameters.size());
    parameters_.resize(parameters_.size() + row.parameter_count, kNowhere);
    for (const auto& [node, number] : scratch.parameters) link_parameter(c, node, number);
    row.root = find_node(c, row.proto->root_id);
    if (row.root == kNowhere) report({"no instruction has the root's id, ", row.proto->root_id}, c);
    if (const Position node = uses_later ? post_order(c).on_cycle : kNowhere; node != kNowhere) {
      report({"it depends on its own result"}, c, node);
    }
    link_schedule(c);
  }

  /// The only pass over the instructions themselves.
  void add_nodes(Position c, Scratch& scratch) {
    scratch.targets.clear();
    scratch.parameters.clear();
    const auto instructions = only_to_read(computations[c].proto->instructions);
    for (std::size_t next = kReadAhead; const HloInstructionProto& op : instructions) {
      if (next < instructions.size()) prefetch(instructions[next++]);
      const auto node = static_cast<Position>(nodes.size());
      const auto add_targets = [&](Numbers ids) XLAWIRE_INLINE_LAMBDA {
        for (const std::int64_t id : ids) scratch.targets.push_back(id);
        return static_cast<Position>(ids.size());
      };
      ids_.emplace_back(op.id, node);
      nodes.push_back({&op, op.name, edges_.size() + scratch.targets.size(),
                       add_targets(op.operand_ids), add_targets(op.control_predecessor_ids),
                       add_targets(op.called_computation_ids), c, op.metadata->stack_frame_id,
                       opcode_from_name(op.opcode), is_legal_name(op.name)});
      if (nodes.back().opcode == Opcode::kParameter) {
        scratch.parameters.emplace_back(node, op.parameter_number);
      }
    }
  }

  /// Ids that lie close together are put in order by a table, which then also finds them.
  void order_ids(Position c, Scratch& scratch) {
    constexpr std::size_t kMostSlotsForEach = 16;
    const std::span<IdRow> ids = std::span(ids_).subspan(computations[c].first);
    scratch.slots.clear();
    if (ids.empty()) return;
    const auto [lowest, highest] =
        std::ranges::minmax(ids, {}, [](const IdRow& id) { return id.local; });
    if (const std::size_t span = highest.local - lowest.local;
        span < kMostSlotsForEach * ids.size()) {
      scratch.lowest = lowest.local;
      scratch.slots.resize(span + 1, kNowhere);
      const auto takes_free_slot = [&](const IdRow& id) {
        return id.high == lowest.high &&
               std::exchange(scratch.slots[id.local - lowest.local], id.position) == kNowhere;
      };
      if (!std::ranges::all_of(ids, takes_free_slot)) scratch.slots.clear();
    }
    if (scratch.slots.empty()) {
      return sort_ids(ids, [&](Position first, Position second) {
        report({"its id ", nodes[second].proto->id, " is also that of ", nodes[first].name}, c,
               second);
      });
    }
    auto next = ids.begin();
    for (std::uint32_t local = lowest.local; const Position node : scratch.slots) {
      if (node != kNowhere) *next++ = IdRow(full_id(lowest.high, local), node);
      ++local;
    }
  }

  /// Returns whether an instruction uses itself or a later one.
  bool link_edges(Position c, const Scratch& scratch) {
    bool uses_later = false;
    const std::int64_t* target = scratch.targets.data();
    for (Position node = computations[c].first; node != nodes.size(); ++node) {
      const NodeRow& row = nodes[node];
      for (Position k = 0; k != row.operand_count + row.predecessor_count; ++k, ++target) {
        const std::uint32_t slot = local_id(*target) - scratch.lowest;
        const Position input =
            slot < scratch.slots.size() ? scratch.slots[slot] : find_node(c, *target);
        edges_.push_back(input);
        uses_later = uses_later || input >= node;
        if (input != kNowhere) continue;
        const bool is_operand = k < row.operand_count;
        report({is_operand ? "operand " : "control predecessor ",
                is_operand ? k : k - row.operand_count, " has the id ", *target,
                ", which no instruction here has"},
               c, node);
      }
      for (Position k = 0; k != row.callee_count; ++k, ++target) {
        edges_.push_back(find_computation(*target));
        calls_forward_ = calls_forward_ || edges_.back() >= c;
        if (edges_.back() != kNowhere) continue;
        report({"it calls the id ", *target, ", which no computation has"}, c, node);
      }
    }
    return uses_later;
  }

  void link_parameter(Position c, Position node, std::int64_t number) {
    const ComputationRow& row = computations[c];
    if (number < 0 || number >= row.parameter_count) {
      return report({"it is parameter ", number, ", but the numbers here run from 0 to ",
                     row.parameter_count - 1},
                    c, node);
    }
    Position& slot = parameters_[row.first_parameter + static_cast<Position>(number)];
    if (slot == kNowhere) {
      slot = node;
    } else {
      report({"it is parameter ", number, ", and so is ", nodes[slot].name}, c, node);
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
