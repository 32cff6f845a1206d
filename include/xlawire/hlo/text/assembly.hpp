// The computations that a parser has read so far, and the module that they make.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/links.hpp"
#include "xlawire/hlo/text/cursor.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// A computation while it is read.
struct Scope {
  HloComputationProto proto{};
  /// As the text has them, in the order of the instructions.
  NameIndex names{};
  Position root = kNowhere;
  /// For each step of a call under way, the id of the computation that it calls.
  std::unordered_map<Position, std::int64_t> async_callees{};
  /// A text that is one instruction gets a parameter for each operand.
  bool makes_parameters = false;

  HloInstructionProto& append(std::string_view opcode) {
    HloInstructionProto& op = proto.instructions.emplace_back();
    op.opcode = opcode;
    op.id = full_id(proto.id, std::ssize(proto.instructions) - 1);
    return op;
  }
  [[nodiscard]] Position last() const {
    return static_cast<Position>(proto.instructions.size() - 1);
  }
  [[nodiscard]] const HloInstructionProto& operator[](std::int64_t id) const {
    return proto.instructions[local_id(id)];
  }
};

/// A computation gets its id when it is first named, which may be in a call.
class Assembly {
 public:
  struct Definition {
    HloComputationProto proto{};
    /// Empty for one that stands inside an attribute.
    std::string_view name{};
    std::vector<Position> parameters{};

    [[nodiscard]] bool is_read() const { return !proto.instructions.empty(); }
    HloInstructionProto& root() { return proto.instructions[local_id(proto.root_id)]; }
  };

  explicit Assembly(std::size_t expected_instructions)
      : instruction_names_(expected_instructions) {}

  Definition& operator[](std::int64_t id) { return definitions_[static_cast<std::size_t>(id - 1)]; }

  std::int64_t id_of(std::string_view name) {
    const Position known = name.empty() ? kNowhere : ids_.find(name);
    if (known != kNowhere) return known + 1;
    ids_.add(name);
    definitions_.push_back({.name = name});
    return std::ssize(definitions_);
  }

  std::string_view keep(std::string name) { return instruction_names_.keep(std::move(name)); }
  std::string_view unique_name(std::string_view name) {
    return instruction_names_.claim(is_legal_name(name) ? name : keep(legal_name(name)));
  }

  /// Names become unique in the order in which computations end. `start` is where this one began.
  bool define(Cursor& in, Scope& scope, std::string_view name, const char* start) {
    Definition& definition = (*this)[scope.proto.id];
    Repeated<HloInstructionProto>& instructions = scope.proto.instructions;
    std::vector<std::pair<std::int64_t, Position>>& numbers = parameter_numbers_;
    numbers.clear();
    for (Position i = 0; HloInstructionProto & op : instructions) {
      if (i + kReadAhead < instructions.size()) prefetch(instructions[i + kReadAhead]);
      if (op.opcode == "parameter") numbers.emplace_back(op.parameter_number, i);
      for (const std::int64_t callee : op.called_computation_ids) {
        calls_.push_back(
            {local_id(scope.proto.id) - 1, local_id(callee) - 1, op.opcode == "fusion",
             op.opcode == "async-start" ? std::optional(op.async_execution_thread) : std::nullopt});
      }
      op.name = unique_name(scope.names[i++]);
    }
    std::ranges::sort(numbers);
    definition.parameters.reserve(numbers.size());
    for (const auto& [number, position] : numbers) {
      if (number != std::ssize(definition.parameters)) {
        return in.fail(start,
                       {name, " has parameter ", number, " where ", definition.parameters.size(),
                        " is due; each number from 0 must occur once"});
      }
      definition.parameters.push_back(position);
    }
    scope.proto.name =
        computation_names_.claim(is_legal_name(name) ? name : keep(legal_name(name)));
    scope.proto.root_id = instructions[scope.root == kNowhere ? scope.last() : scope.root].id;
    definition.proto = std::move(scope.proto);
    finished_.push_back(local_id(definition.proto.id) - 1);
    return true;
  }

  /// Without an `entry`, the last computation is that.
  bool finish(Cursor& in, std::int64_t entry, HloModuleProto& module) {
    for (const Definition& definition : definitions_) {
      if (!definition.is_read())
        return in.fail(definition.name.data(), {"no computation is named ", definition.name});
    }
    for (const Call& call : calls_) {
      HloComputationProto& callee = definitions_[call.callee].proto;
      if (call.is_fusion) callee.is_fusion_computation = true;
      if (call.thread) callee.execution_thread = *call.thread;
    }
    const Lists callees(definitions_.size(), [&](const auto& add) {
      for (const Call& call : calls_) add(call.caller, call.callee);
    });
    DepthFirst walk(0, definitions_.size());
    for (const Position c : finished_) walk.visit(c, callees);
    if (walk.on_cycle != kNowhere) {
      const std::string_view name = definitions_[walk.on_cycle].name;
      return in.fail(name.empty() ? in.position() : name.data(),
                     {definitions_[walk.on_cycle].proto.name, " calls itself"});
    }
    module.entry_computation_id = entry != 0 ? entry : finished_.back() + 1;
    module.computations.reserve(definitions_.size());
    for (const Position c : walk.order) add_to(module, definitions_[c]);
    if (module.schedule) schedule(module);
    return true;
  }

 private:
  struct Call {
    Position caller;
    Position callee;
    bool is_fusion;
    /// Of an `async-start`.
    std::optional<String> thread;
  };

  static void add_to(HloModuleProto& module, Definition& definition) {
    HloComputationProto& computation = definition.proto;
    ProgramShapeProto& signature = computation.program_shape.mut();
    signature.result = definition.root().shape;
    signature.parameters.reserve(definition.parameters.size());
    signature.parameter_names.reserve(definition.parameters.size());
    for (const Position parameter : definition.parameters) {
      signature.parameters.push_back(*computation.instructions[parameter].shape);
      signature.parameter_names.push_back(computation.instructions[parameter].name);
    }
    if (computation.id == module.entry_computation_id) {
      module.entry_computation_name = computation.name;
      module.host_program_shape = signature;
    }
    module.computations.push_back(std::move(computation));
  }

  /// The order of the text is the schedule.
  static void schedule(HloModuleProto& module) {
    std::vector<const HloComputationProto*> by_id(module.computations.size());
    for (const HloComputationProto& computation : module.computations)
      by_id[local_id(computation.id) - 1] = &computation;
    for (const HloComputationProto* computation : by_id) {
      if (computation->is_fusion_computation) continue;
      Repeated<std::int64_t>& ids =
          module.schedule.mut().sequences[computation->id].instruction_ids;
      ids.resize(computation->instructions.size());
      std::iota(ids.begin(), ids.end(), full_id(computation->id, 0));
    }
  }

  std::deque<Definition> definitions_;
  NameIndex ids_;
  std::vector<Call> calls_;
  std::vector<Position> finished_;
  std::vector<std::pair<std::int64_t, Position>> parameter_numbers_;
  UniqueNames instruction_names_;
  UniqueNames computation_names_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
