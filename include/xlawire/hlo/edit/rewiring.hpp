// The edits to one computation, and the order that they lead to.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlawire/hlo/edit/draft.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Counts instructions as the computation's draft does: those that exist, then those added.
class Rewiring {
 public:
  Rewiring(const Links& links, ComputationDraft& its_draft)
      : draft(&its_draft), links_(&links), row_(&links.computations[its_draft.position]) {}

  /// What has taken the place of an instruction that exists, or the instruction itself.
  [[nodiscard]] Position current(Position index) const {
    return replaced_by_.empty() || replaced_by_[index] == kNowhere ? index : replaced_by_[index];
  }

  [[nodiscard]] const HloInstructionProto& proto(Position index) const {
    return is_added(index) ? added(index).proto : *links_->nodes[row_->first + index].proto;
  }

  void replace(Position old, Position with) {
    replaced_by_.resize(draft->existing, kNowhere);
    replaced_by_[old] = with;
  }

  /// Works out the new order of the list and of the schedule. Returns an instruction that would
  /// depend on itself, or `kNowhere`.
  Position plan() {
    DepthFirst list = order_from({});
    if (row_->sequence != nullptr) schedule_ = order_from(links_->scheduled(draft->position)).order;
    list_ = std::move(list.order);
    return list.on_cycle;
  }

  /// Carries out the plan. The links are stale afterwards, but only for this computation.
  void apply(HloComputationProto& computation, HloModuleProto& module) {
    const auto edited = [&](Position index) -> HloInstructionProto& {
      return is_added(index) ? draft->added[index - draft->existing].proto
                             : computation.instructions[index];
    };
    for (const Position index : list_) {
      for (std::size_t slot = 0; std::int64_t& id : edited(index).operand_ids)
        id = proto(*input(index, slot++)).id;
    }
    computation.root_id = proto(current(row_->root - row_->first)).id;
    if (row_->sequence != nullptr) {
      Repeated<std::int64_t> ids;
      for (const Position index : schedule_) ids.push_back(proto(index).id);
      module.schedule.mut().sequences[computation.id].instruction_ids = std::move(ids);
    }
    Repeated<HloInstructionProto> instructions;
    instructions.reserve(list_.size());
    for (const Position index : list_) instructions.push_back(std::move(edited(index)));
    computation.instructions = std::move(instructions);
  }

  ComputationDraft* draft;

 private:
  [[nodiscard]] Position count() const {
    return draft->existing + static_cast<Position>(draft->added.size());
  }
  [[nodiscard]] bool is_added(Position index) const { return index >= draft->existing; }
  [[nodiscard]] const ComputationDraft::Added& added(Position index) const {
    return draft->added[index - draft->existing];
  }

  /// An operand after the replacements, or a control predecessor. Empty past the last.
  [[nodiscard]] std::optional<Position> input(Position user, std::size_t slot) const {
    const Positions inputs =
        is_added(user) ? Positions(added(user).inputs) : links_->inputs(row_->first + user);
    if (slot >= inputs.size()) return std::nullopt;
    if (is_added(user)) return inputs[slot];
    const Position original = inputs[slot] - row_->first;
    const bool is_operand = slot < links_->nodes[row_->first + user].operand_count;
    return is_operand && current(original) != user ? current(original) : original;
  }

  /// Follows `first`, and moves an instruction up only to before its first user.
  DepthFirst order_from(Positions first) {
    const auto dependency = [this](Position user, std::size_t slot) { return input(user, slot); };
    DepthFirst walk(0, count());
    for (const Position node : first) walk.visit(node - row_->first, dependency);
    for (Position index = 0; index != count(); ++index) walk.visit(index, dependency);
    return walk;
  }

  const Links* links_;
  const ComputationRow* row_;
  std::vector<Position> replaced_by_;
  std::vector<Position> list_;
  std::vector<Position> schedule_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
