// Copies a part of a module into a module of its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "xlawire/hlo/dead_code.hpp"
#include "xlawire/hlo/edit/draft.hpp"
#include "xlawire/hlo/facts.hpp"
#include "xlawire/hlo/renumber.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

/// Where an extracted instruction gets its operands from.
enum class Operands : std::uint8_t {
  kComputed,    ///< From all that its computation does to make them.
  kParameters,  ///< From new parameters. Constants, tokens and the start of a transfer stay.
};

namespace detail {

class Extractor {
 public:
  explicit Extractor(Computation from)
      : links_(*from.place().graph),
        entry_(from.place().position),
        needed_(links_),
        is_cut_(links_.nodes.size()) {}

  HloModuleProto whole() && {
    add_all_of(entry_);
    const ComputationRow& row = links_.computations[entry_];
    HloModuleProto module = finish(row.root, row.proto->name, /*keeps_order=*/true);
    if (entry_ == links_.entry) {
      module.host_program_shape = links_.module->host_program_shape;
      module.input_output_alias = links_.module->input_output_alias;
      module.buffer_donor = links_.module->buffer_donor;
    }
    return module;
  }

  HloModuleProto upto(Position root, Operands operands) && {
    if (operands == Operands::kComputed) {
      needed_.add_node(root);
    } else {
      cut_above(root);
    }
    return finish(root, links_.nodes[root].proto->name,
                  /*keeps_order=*/operands == Operands::kComputed);
  }

 private:
  void add_all_of(Position c) {
    for (const IdRow& id : links_.in_id_order(c)) needed_.add_node(id.position);
  }

  [[nodiscard]] bool cannot_be_passed(Position node) const {
    using enum Opcode;
    const NodeRow& row = links_.nodes[node];
    return row.opcode == kConstant || row.opcode == kAfterAll || row.opcode == kSend ||
           row.opcode == kRecv || row.opcode == kAsyncUpdate ||
           row.proto->opcode.ends_with("-start");
  }

  void cut_above(Position root) {
    needed_.nodes[root] = true;
    for (std::vector<Position> open{root}; !open.empty();) {
      const Position node = open.back();
      open.pop_back();
      for (const Position callee : links_.callees(node)) {
        needed_.computations[callee] = true;
        add_all_of(callee);
      }
      for (const Position operand : links_.operands(node)) {
        if (needed_.nodes[operand]) continue;
        needed_.nodes[operand] = true;
        is_cut_[operand] = !cannot_be_passed(operand);
        if (!is_cut_[operand]) open.push_back(operand);
      }
    }
  }

  /// An entry runs on the main thread, and so then does all that shared its thread.
  [[nodiscard]] std::string_view thread_for(std::string_view old) const {
    return old == links_.computations[entry_].proto->execution_thread.view() ? "" : old;
  }

  /// The new module has no table of payloads.
  void inline_payload(Box<Payload>& payload) const {
    const Bytes* bytes = payload_bytes(*links_.module, *payload);
    if (bytes != nullptr) payload.mut().payload_source = alternative<"value">(*bytes);
  }

  [[nodiscard]] HloInstructionProto copy_of(Position node) const {
    const HloInstructionProto& from = *links_.nodes[node].proto;
    if (is_cut_[node]) {
      return {.name = from.name,
              .opcode = "parameter",
              .shape = from.shape,
              .id = from.id,
              .sharding = from.sharding};
    }
    HloInstructionProto copy = from;
    copy.async_execution_thread = thread_for(from.async_execution_thread);
    copy.control_predecessor_ids.clear();
    for (const Position predecessor : links_.predecessors(node)) {
      if (needed_.nodes[predecessor])
        copy.control_predecessor_ids.push_back(links_.nodes[predecessor].proto->id);
    }
    if (copy.backend_config_payload) inline_payload(copy.backend_config_payload);
    if (copy.metadata->metadata_payload) inline_payload(copy.metadata.mut().metadata_payload);
    return copy;
  }

  /// The parameters of the entry keep their order, or come in the order of first use.
  [[nodiscard]] HloComputationProto copy_of_entry(Position root, bool keeps_order) const {
    const HloComputationProto& from = *links_.computations[entry_].proto;
    HloComputationProto entry{
        .name = from.name, .id = from.id, .root_id = links_.nodes[root].proto->id};
    const ComputationRow& row = links_.computations[entry_];
    std::vector<std::int64_t> numbers(row.count);
    std::int64_t next = 0;
    for (const Position parameter : keeps_order ? links_.parameters(entry_) : Positions()) {
      if (needed_.nodes[parameter]) numbers[parameter - row.first] = next++;
    }
    DepthFirst walk(row.first, row.count);
    const auto needed_input = [&](Position node, std::size_t k) -> std::optional<Position> {
      const Positions inputs = links_.inputs(node);
      if (is_cut_[node] || k >= inputs.size()) return std::nullopt;
      return needed_.nodes[inputs[k]] ? inputs[k] : kNowhere;
    };
    if (!keeps_order) walk.visit(root, needed_input);
    for (Position node = row.first; node != row.first + row.count; ++node) {
      if (needed_.nodes[node]) walk.visit(node, needed_input);
    }
    for (const Position node : walk.order) {
      HloInstructionProto& copy = entry.instructions.emplace_back(copy_of(node));
      if (copy.opcode == "parameter")
        copy.parameter_number = keeps_order ? numbers[node - row.first] : next++;
    }
    entry.program_shape = signature_of(entry, *links_.nodes[root].proto->shape);
    return entry;
  }

  HloModuleProto finish(Position root, std::string_view name, bool keeps_order) {
    needed_.spread([&](Position c) { add_all_of(c); });
    const HloModuleProto& from = *links_.module;
    HloModuleProto module{.name = name,
                          .stack_frame_index = from.stack_frame_index,
                          .frontend_attributes = from.frontend_attributes};
    for (const Position c : links_.callees_first().order) {
      if (!needed_.computations[c]) continue;
      const ComputationRow& row = links_.computations[c];
      HloComputationProto& copy = module.computations.emplace_back(
          HloComputationProto{row.proto->name,
                              {},
                              row.proto->program_shape,
                              row.proto->id,
                              row.proto->root_id,
                              row.proto->is_fusion_computation,
                              thread_for(row.proto->execution_thread),
                              row.proto->unknown_fields});
      for (Position node = row.first; node != row.first + row.count; ++node)
        copy.instructions.push_back(copy_of(node));
    }
    module.computations.push_back(copy_of_entry(root, keeps_order));
    set_last_as_entry(module);
    needed_.computations[entry_] = true;
    if (links_.computations[entry_].sequence != nullptr)
      module.schedule = reached_schedule(links_, needed_);
    expect(renumber(module).has_value(), "a part of a graph is no graph");
    return module;
  }

  const Links& links_;
  Position entry_;
  Reach needed_;
  /// The instructions that become parameters.
  std::vector<bool> is_cut_;
};

}  // namespace detail

/// A module with this computation as its entry, and all that it calls.
inline HloModuleProto extract(Computation computation) {
  return detail::Extractor(computation).whole();
}

/// A module that gives this instruction's result. Of its computation's parameters, it takes those
/// that it needs, in their order.
inline HloModuleProto extract(Node node, Operands operands = Operands::kComputed) {
  return detail::Extractor(node.computation()).upto(node.place().position, operands);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
