// Inserts instructions into a module and reroutes values, all in one step.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <source_location>
#include <utility>
#include <vector>

#include "xlawire/hlo/builder.hpp"
#include "xlawire/hlo/edit/rewiring.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

/// Collects edits while the module and its graph stay as they are. `commit` then applies all of
/// them, and keeps ids, names, order and schedule valid.
class Editor {
 public:
  /// Fails as `Graph::of` does.
  static HloResult<Editor> of(HloModuleProto& module XLAWIRE_LIFETIMEBOUND) {
    auto graph = Graph::of(module);
    if (!graph) return graph.error();
    return Editor(module, *std::move(graph));
  }

  /// The module before the edits.
  [[nodiscard]] const Graph& graph() const noexcept {
    detail::expect(module_ != nullptr, "an Editor is used after commit()");
    return graph_;
  }

  /// Inserts into a computation. Each new instruction will stand just before its first user.
  Builder builder(Computation computation) { return Builder(*rewiring(computation).draft); }

  /// A node as an operand for that builder, or what has replaced it so far. A new instruction keeps
  /// the operands that it is given, so replace a node before its users.
  Value value(Node node) {
    detail::Rewiring& edits = rewiring(node.computation());
    const detail::Position index = edits.current(index_of(node));
    return {edits.draft, &edits.proto(index), index};
  }
  Callee callee(Computation computation) { return Callee(rewiring(computation).draft); }

  /// The users that `old` has in the graph get `with` instead, and so does the computation's
  /// result. Control edges stay. The shapes must agree; for another layout it inserts a `copy`,
  /// since a `bitcast` or a kernel relies on the layout.
  void replace_uses(Node old, Value with,
                    std::source_location where = std::source_location::current()) {
    detail::Rewiring& edits = rewiring(old.computation());
    if (!edits.draft->owns(with, where)) return;
    detail::Inference& in = draft_->inference;
    if (!in.require_same({"the replacement"}, with.shape(), {"the instruction"}, old.shape())) {
      edits.draft->fail(where, {in.error.c_str()}, old->name);
      return;
    }
    if (detail::has_layouts(old.shape()) && to_string(with.shape()) != to_string(old.shape())) {
      with = Builder(*edits.draft)
                 .instruction({.opcode = "copy", .shape = old.shape()}, {with}, {}, {}, where);
    }
    if (!draft_->mistake) edits.replace(index_of(old), with.index_);
  }

  /// Applies the edits in one pass over each computation that has any. This ends the editor, and
  /// its graph. After a mistake it changes nothing.
  HloResult<void> commit() {
    const detail::Links& links = *graph().entry().place().graph;
    if (draft_->mistake) return *draft_->mistake;
    for (auto& [position, edits] : rewirings_) {
      const detail::Position looped = edits.plan();
      if (looped == detail::kNowhere) continue;
      return detail::problem({"after the edits it would depend on its own result"},
                             edits.draft->name, edits.proto(looped).name);
    }
    const detail::DepthFirst order = callees_first(links);
    if (order.on_cycle != detail::kNowhere)
      return detail::problem({"after the edits a computation would call itself"});

    HloModuleProto& module = *std::exchange(module_, nullptr);
    for (auto& [position, edits] : rewirings_) edits.apply(module.computations[position], module);
    add_new_computations(module);
    if (std::ranges::is_sorted(order.order)) return {};
    Repeated<HloComputationProto> sorted;
    sorted.reserve(order.order.size());
    for (const detail::Position c : order.order)
      sorted.push_back(std::move(module.computations[c]));
    module.computations = std::move(sorted);
    return {};
  }

 private:
  Editor(HloModuleProto& module, Graph graph)
      : module_(&module),
        graph_(std::move(graph)),
        draft_(std::make_unique<detail::ModuleDraft>()) {
    const auto reserve = [](detail::UniqueNames& names, std::string_view name) {
      names.claim(detail::is_legal_name(name) ? name : names.keep(detail::legal_name(name)));
    };
    std::int64_t largest_id = 0;
    for (const Node node : graph_.nodes()) {
      reserve(draft_->instruction_names, node->name);
      largest_id = std::max(largest_id, node->id);
    }
    // An older module stays fit for an older compiler.
    if (largest_id <= kLargestId) draft_->next_counted_id = largest_id + 1;
    for (const Computation computation : graph_.computations()) {
      reserve(draft_->computation_names, computation->name);
      draft_->next_computation_id =
          std::max(draft_->next_computation_id, std::min(computation->id, kLargestId) + 1);
    }
    draft_->next_position = static_cast<detail::Position>(graph_.computations().size());
  }

  static constexpr std::int64_t kLargestId = std::numeric_limits<std::int32_t>::max();

  static detail::Position index_of(Node node) {
    return static_cast<detail::Position>(node.index() - node.computation().nodes()[0].index());
  }

  detail::Rewiring& rewiring(Computation computation) {
    const auto [links, position] = computation.place();
    detail::expect(links == graph().entry().place().graph,
                   "an Editor is given a node of another graph; use its graph()");
    if (const auto found = rewirings_.find(position); found != rewirings_.end())
      return found->second;
    detail::ComputationDraft& draft = draft_->computations.emplace_back(detail::ComputationDraft{
        draft_.get(), computation->name, computation->execution_thread, computation->id, position,
        links->computations[position].count,
        std::int64_t{links->in_id_order(position).back().local} + 1, /*is_finished=*/true});
    for (const Node parameter : computation.parameters())
      draft.parameters.push_back(&parameter.shape());
    draft.root = {&draft, &*computation.root(), index_of(computation.root())};
    return rewirings_.try_emplace(position, *links, draft).first->second;
  }

  [[nodiscard]] detail::DepthFirst callees_first(const detail::Links& links) const {
    const detail::Lists before = links.calls();
    const detail::Lists calls(draft_->next_position, [&](const auto& add) {
      for (detail::Position c = 0; c != links.computations.size(); ++c) {
        for (const detail::Position callee : before[c]) add(c, callee);
      }
      draft_->for_each_call(add);
    });
    detail::DepthFirst walk(0, draft_->next_position);
    for (detail::Position c = 0; c != draft_->next_position; ++c) walk.visit(c, calls);
    return walk;
  }

  void add_new_computations(HloModuleProto& module) {
    for (detail::ComputationDraft& draft : draft_->computations) {
      if (draft.existing != 0) continue;
      const HloComputationProto& computation = module.computations.emplace_back(draft.take());
      if (module.schedule->sequences.empty()) continue;
      Repeated<std::int64_t>& ids = module.schedule.mut().sequences[computation.id].instruction_ids;
      for (const HloInstructionProto& instruction : computation.instructions)
        ids.push_back(instruction.id);
    }
  }

  HloModuleProto* module_;
  Graph graph_;
  std::unique_ptr<detail::ModuleDraft> draft_;
  std::map<detail::Position, detail::Rewiring> rewirings_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
