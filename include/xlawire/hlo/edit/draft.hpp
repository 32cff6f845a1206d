// Instructions and computations that are not yet part of a module.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/names.hpp"
#include "xlawire/hlo/infer.hpp"
#include "xlawire/hlo/verify/attributes.hpp"
#include "xlawire/hlo/verify/spelling.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

class Builder;
class Editor;
namespace detail {
struct ComputationDraft;
struct ModuleDraft;
}  // namespace detail

/// The result of an instruction; pass it by value. It is valid until `build` or `commit`.
class Value {
 public:
  /// Stands for a result that a mistake has prevented.
  Value() = default;

  const HloInstructionProto* operator->() const noexcept { return proto_; }
  [[nodiscard]] const ShapeProto& shape() const noexcept { return *proto_->shape; }

 private:
  friend class Builder;
  friend class Editor;
  friend struct detail::ComputationDraft;
  Value(detail::ComputationDraft* owner, const HloInstructionProto* proto, detail::Position index)
      : owner_(owner), proto_(proto), index_(index) {}

  detail::ComputationDraft* owner_ = nullptr;
  const HloInstructionProto* proto_ = &detail::default_value<HloInstructionProto>();
  detail::Position index_ = detail::kNowhere;
};

/// A computation that instructions can call.
class Callee {
 public:
  Callee() = default;

 private:
  friend class Builder;
  friend class Editor;
  friend struct detail::ComputationDraft;
  explicit Callee(const detail::ComputationDraft* draft) : draft_(draft) {}

  const detail::ComputationDraft* draft_ = nullptr;
};

namespace detail {

/// A new computation, or the additions to one that exists.
struct ComputationDraft {
  struct Added {
    HloInstructionProto proto;
    /// Operands, then control predecessors.
    std::vector<Position> inputs;
    std::vector<Position> callees;
  };

  ModuleDraft* module;
  std::string_view name;
  /// Empty for the main one. What it calls must be on the same.
  std::string_view thread;
  std::int64_t id;
  /// Among the module's computations, where new ones follow those that exist.
  Position position;
  /// Values count through the instructions that exist, and then through `added`.
  Position existing = 0;
  std::int64_t next_local_id = 0;
  /// Its signature is fixed.
  bool is_finished = false;

  std::deque<Added> added{};
  std::vector<const ShapeProto*> parameters{};
  Value root{};

  /// Notes the mistake, unless an earlier one is its cause.
  Value fail(std::source_location where, Words words, std::string_view instruction = {});
  bool owns(Value value, std::source_location where);
  Value add(HloInstructionProto proto, std::span<const Value> operands,
            std::span<const Callee> callees, std::span<const Value> after,
            std::source_location where);
  /// For a new computation. It leaves the draft's values without their instructions.
  HloComputationProto take();

 private:
  bool check(HloInstructionProto& proto, std::span<const Value> operands,
             std::span<const Callee> callees);
};

struct ModuleDraft {
  UniqueNames instruction_names{};
  UniqueNames computation_names{};
  std::deque<ComputationDraft> computations{};
  Position next_position = 0;
  std::int64_t next_computation_id = 1;
  /// Set if the module's ids count through all computations, as older releases have it.
  std::optional<std::int64_t> next_counted_id{};
  std::map<std::tuple<Opcode, PrimitiveType, std::string_view>, Callee> reducers{};
  std::optional<Problem> mistake{};
  Inference inference{};

  ComputationDraft& add_computation(std::string_view name, std::string_view thread = {}) {
    return computations.emplace_back(
        ComputationDraft{this, computation_names.claim(computation_names.keep(legal_name(name))),
                         thread, next_computation_id++, next_position++});
  }

  /// Calls `visit(caller, callee)` with the positions of each call that was added.
  void for_each_call(const std::invocable<Position, Position> auto& visit) const {
    for (const ComputationDraft& caller : computations) {
      for (const ComputationDraft::Added& added : caller.added) {
        for (const Position callee : added.callees) visit(caller.position, callee);
      }
    }
  }
};

inline Value ComputationDraft::fail(std::source_location where, Words words,
                                    std::string_view instruction) {
  if (!module->mistake) {
    module->mistake = problem(words, name, instruction);
    module->mistake->source = concatenate({where.file_name(), ":", std::to_string(where.line())});
  }
  return {this, Value().proto_, kNowhere};
}

inline bool ComputationDraft::owns(Value value, std::source_location where) {
  if (value.owner_ != this) {
    fail(where, {"a value of ", value.owner_ != nullptr ? value.owner_->name : "no computation",
                 " cannot be used here; pass it as a parameter"});
  }
  return !module->mistake;
}

inline bool ComputationDraft::check(HloInstructionProto& proto, std::span<const Value> operands,
                                    std::span<const Callee> callees) {
  using enum Opcode;
  Inference& in = module->inference;
  in.allows_mixed_precision = false;
  in.start(proto, opcode_from_name(proto.opcode));
  for (const Value operand : operands) in.operands.push_back(&operand.shape());
  for (const Callee callee : callees) {
    if (callee.draft_ == nullptr || callee.draft_->module != module) {
      return in.fail({"a callee is not of this module"});
    }
    in.callees.push_back({callee.draft_->parameters, &callee.draft_->root.shape()});
  }
  if (in.opcode == kUnknown) {
    const Opcode meant = opcode_meant_by(proto.opcode);
    if (meant != kUnknown) return in.fail({"XLA spells this opcode ", opcode_name(meant)});
    if (!could_be_opcode(proto.opcode)) return in.fail({"there is no opcode '", proto.opcode, "'"});
  }
  if (!proto.operand_ids.empty() || !proto.called_computation_ids.empty() ||
      !proto.control_predecessor_ids.empty()) {
    return in.fail({"pass operands and callees as arguments, and not as ids"});
  }
  if (in.opcode == kParameter && is_finished)
    return in.fail({"the computation's signature is fixed"});
  if (in.opcode == kConstant && !proto.literal) return in.fail({"it has no literal"});
  if ((proto.shape && !require_sound(in, *proto.shape)) || !infer(in)) return false;
  const bool leaves_type_open = in.opcode == kConvert || in.opcode == kBitcastConvert ||
                                in.opcode == kStochasticConvert || in.opcode == kDot ||
                                in.opcode == kRaggedDot || in.opcode == kScaledDot ||
                                in.opcode == kConvolution;
  if (!proto.shape || (leaves_type_open && is_scalar(*proto.shape))) {
    proto.shape = in.result();
    if (!require_sound(in, *proto.shape)) return false;
  } else if (!in.matches_declared()) {
    return false;
  }
  return check_attributes(in);
}

inline Value ComputationDraft::add(HloInstructionProto proto, std::span<const Value> operands,
                                   std::span<const Callee> callees, std::span<const Value> after,
                                   std::source_location where) {
  Added next;
  for (const std::span<const Value> values : {operands, after}) {
    for (const Value value : values) {
      if (!owns(value, where)) break;
      next.inputs.push_back(value.index_);
    }
  }
  if (module->mistake) return fail(where, {});
  UniqueNames& names = module->instruction_names;
  const std::string_view known =
      proto.name.empty() ? opcode_name(opcode_from_name(proto.opcode)) : "";
  proto.name = names.claim(
      !known.empty() ? known
                     : names.keep(legal_name(proto.name.empty() ? proto.opcode : proto.name)));
  // XLA refuses the version that a message has by default.
  if (proto.opcode == "custom-call" && proto.custom_call_api_version == CustomCallApiVersion()) {
    proto.custom_call_api_version = CustomCallApiVersion::kApiVersionOriginal;
  }
  if (!check(proto, operands, callees))
    return fail(where, {module->inference.error.c_str()}, proto.name);

  std::int64_t& counter = module->next_counted_id ? *module->next_counted_id : next_local_id;
  if (std::max(counter, id) > std::numeric_limits<std::int32_t>::max()) {
    return fail(where, {"the module's ids leave no room for another; renumber it first"});
  }
  proto.id = module->next_counted_id ? counter++ : full_id(id, counter++);
  for (const Value operand : operands) proto.operand_ids.push_back(operand->id);
  for (const Value predecessor : after) proto.control_predecessor_ids.push_back(predecessor->id);
  for (const Callee callee : callees) {
    proto.called_computation_ids.push_back(callee.draft_->id);
    next.callees.push_back(callee.draft_->position);
  }
  const bool is_parameter = module->inference.opcode == Opcode::kParameter;
  if (is_parameter) proto.parameter_number = std::ssize(parameters);
  next.proto = std::move(proto);
  const HloInstructionProto& placed = added.emplace_back(std::move(next)).proto;
  if (is_parameter) parameters.push_back(&*placed.shape);
  return {this, &placed, existing + static_cast<Position>(added.size() - 1)};
}

/// The signature of a computation whose parameters are numbered without gaps.
inline ProgramShapeProto signature_of(const HloComputationProto& computation,
                                      const ShapeProto& result) {
  ProgramShapeProto signature{.result = result};
  for (const HloInstructionProto& instruction : computation.instructions) {
    if (instruction.opcode != "parameter") continue;
    const auto number = static_cast<std::size_t>(instruction.parameter_number);
    signature.parameters.resize(std::max(signature.parameters.size(), number + 1));
    signature.parameter_names.resize(signature.parameters.size());
    signature.parameters[number] = *instruction.shape;
    signature.parameter_names[number] = instruction.name;
  }
  return signature;
}

inline HloComputationProto ComputationDraft::take() {
  HloComputationProto computation{
      .name = name, .id = id, .root_id = root->id, .execution_thread = thread};
  computation.instructions.reserve(added.size());
  for (Added& next : added) computation.instructions.push_back(std::move(next.proto));
  computation.program_shape =
      signature_of(computation, *computation.instructions[root.index_].shape);
  return computation;
}

/// Makes the last computation the entry.
inline void set_last_as_entry(HloModuleProto& module) {
  const HloComputationProto& entry = module.computations.back();
  module.entry_computation_id = entry.id;
  module.entry_computation_name = entry.name;
  module.host_program_shape = entry.program_shape;
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI::hlo
