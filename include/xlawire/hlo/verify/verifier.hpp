// Checks a whole module, and the values of a run against it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/facts.hpp"
#include "xlawire/hlo/graph/names.hpp"
#include "xlawire/hlo/graph/sorted.hpp"
#include "xlawire/hlo/infer/rules.hpp"
#include "xlawire/hlo/verify/attributes.hpp"
#include "xlawire/hlo/verify/spelling.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

class Verifier {
 public:
  explicit Verifier(const Links& links, bool checks_values = true)
      : links_(links), problems_(links.problems), instruction_names_(links.nodes.size()) {
    in_.remembers_shapes = true;
    in_.checks_values = checks_values;
    if (!problems_.empty()) return;
    sound_shapes_.resize(links_.nodes.size());
    parameter_shapes_.reserve(links_.nodes.size());
    for (Position c = 0; c != links_.computations.size(); ++c) {
      if (!is_full()) check_computation(c);
      add_signature(c);
    }
    check_schedule();
    check_signature();
    check_aliases();
    check_devices();
    check_id_range();
  }

  /// The arguments of one run. `shapes` may be those of `literals`, or of values that lie
  /// elsewhere.
  void check_arguments(const std::string& run, Shapes shapes,
                       std::span<const LiteralProto> literals) {
    if (!links_.problems.empty()) return;
    const Shapes parameters = signatures_[links_.entry].parameters;
    if (shapes.size() != parameters.size()) {
      // XLA also dumps a snapshot with the module alone.
      return report(
          shapes.empty() ? Severity::kCaution : Severity::kFault, {},
          {run, " has ", shapes.size(), " arguments, but the module takes ", parameters.size()});
    }
    for (std::size_t i = 0; i != shapes.size() && !is_full(); ++i) {
      const Words subject{"argument ", i, " of ", run};
      report_unless((i >= literals.size() || check_literal(in_, subject, literals[i])) &&
                        in_.require_same(subject, *shapes[i], {"the parameter"}, *parameters[i]),
                    at_node(links_.parameters(links_.entry)[i]));
    }
  }

  void check_result(const LiteralProto& result) {
    if (!links_.problems.empty()) return;
    report_unless(check_literal(in_, {"the recorded result"}, result) &&
                      in_.require_same({"the recorded result"}, *result.shape, {"the root"},
                                       *signatures_[links_.entry].result),
                  at_node(links_.computations[links_.entry].root));
  }

  /// Faults come first.
  std::vector<Problem> problems() && {
    std::vector<Problem> sorted;
    for (Problem* next : sorted_by(problems_, &Problem::severity))
      sorted.push_back(std::move(*next));
    return sorted;
  }

 private:
  struct Where {
    Position computation = kNowhere;
    Position node = kNowhere;
  };
  static constexpr std::int64_t kLargestId = std::numeric_limits<std::int32_t>::max();

  [[nodiscard]] Where at_node(Position node) const {
    return {links_.nodes[node].computation, node};
  }
  [[nodiscard]] const HloInstructionProto& proto(Position node) const {
    return *links_.nodes[node].proto;
  }
  [[nodiscard]] const String& name_of(Position c) const {
    return links_.computations[c].proto->name;
  }
  static std::string_view thread_of(const ComputationRow& row) {
    return row.proto->execution_thread.empty() ? "main" : row.proto->execution_thread.view();
  }
  [[nodiscard]] bool is_full() const {
    return problems_.size() - cautions_.size() >= kMostProblems;
  }

  /// Each caution is given once, where it first applies.
  XLAWIRE_COLD void report(Severity severity, Where where, Words words) {
    const bool is_caution = severity == Severity::kCaution;
    if (is_caution ? cautions_.size() == kMostProblems : is_full()) return;
    Problem found{sentence(words), {}, {}, severity};
    if (is_caution && !cautions_.insert(found.text).second) return;
    if (where.computation != kNowhere) found.computation = name_of(where.computation);
    if (where.node != kNowhere) found.instruction = proto(where.node).name;
    problems_.push_back(std::move(found));
  }
  void fault(Where where, Words words) { report(Severity::kFault, where, words); }
  void caution(Where where, Words words) { report(Severity::kCaution, where, words); }
  void report_unless(bool has_passed, Where where) {
    if (has_passed || is_full()) return;
    fault(where, {in_.error.c_str()});
  }

  /// XLA compares names after it has made them legal.
  void check_name(Position node) {
    const NodeRow& row = links_.nodes[node];
    const std::string_view name =
        row.has_legal_name ? row.name : legal_names_.emplace_back(legal_name(row.name));
    const bool is_new = instruction_names_.add(name);
    if (row.name.empty()) {
      fault(at_node(node), {"the instruction with the id ", proto(node).id, " has no name"});
    } else if (!is_new) {
      const Position other = instruction_names_.find(name);
      fault(at_node(node), {"its name is also that of ", proto(other).name, " in ",
                            name_of(links_.nodes[other].computation)});
    }
  }

  bool is_sound(const ShapeProto& shape, Where where) {
    const auto flaw = flaw_of(shape);
    if (flaw)
      report(flaw->severity, where, {"the shape ", to_string(*flaw->part), " ", flaw->text});
    return !flaw;
  }

  void check_shape(Position node) {
    const Box<ShapeProto>& shape = proto(node).shape;
    if (!shape) return fault(at_node(node), {"it has no shape"});
    // A decoded module shares equal shapes, and most have been seen just before.
    const ShapeProto*& recent =
        recent_shapes_[hash_of(reinterpret_cast<std::uintptr_t>(&*shape)) % recent_shapes_.size()];
    if (recent == &*shape || is_sound(*shape, at_node(node)))
      recent = sound_shapes_[node] = &*shape;
  }

  void add_signature(Position c) {
    const Position root = links_.computations[c].root;
    const Positions parameters = links_.parameters(c);
    bool is_known = sound_shapes_[root] != nullptr;
    for (const Position parameter : parameters) {
      const ShapeProto* shape = sound_shapes_[parameter];
      parameter_shapes_.push_back(shape != nullptr ? shape : &*proto(parameter).shape);
      is_known = is_known && shape != nullptr;
    }
    signatures_.push_back({Shapes(parameter_shapes_).last(parameters.size()), &*proto(root).shape});
    has_sound_signature_.push_back(is_known);
  }

  void check_computation(Position c) {
    const ComputationRow& row = links_.computations[c];
    const std::string_view name = name_of(c);
    if (!computation_names_.add(
            is_legal_name(name) ? name : legal_names_.emplace_back(legal_name(name)))) {
      fault({c}, {"another computation has this name"});
    }
    if (row.proto->id < 0 || row.proto->id > kLargestId) {
      fault({c}, {"its id is ", row.proto->id, ", but must be from 0 to ", kLargestId});
    }
    const std::span<const IdRow> ids = links_.in_id_order(c);
    for (std::size_t i = 1; i < ids.size(); ++i) {
      if (ids[i].local != ids[i - 1].local) continue;
      fault(at_node(ids[i].position), {"XLA goes by the low 32 bits of an id, and those of ",
                                       proto(ids[i - 1].position).name, " are the same"});
    }
    for (Position node = row.first; node != row.first + row.count && !is_full(); ++node) {
      if (node + kReadAhead < links_.nodes.size()) prefetch(proto(node + kReadAhead));
      check_name(node);
      check_shape(node);
      check_references(node);
      check_instruction(node);
    }
  }

  void check_references(Position node) {
    const HloInstructionProto& op = proto(node);
    const Where where = at_node(node);
    if (op.id < 0 || local_id(op.id) > kLargestId) {
      fault(where,
            {"its id is ", op.id, ", but must not be negative, in all or in its low 32 bits"});
    }
    for (const Position input : links_.inputs(node)) {
      if (input > node)
        fault(where, {"it stands before ", proto(input).name, ", which it depends on"});
    }
    for (const Position callee : links_.callees(node)) {
      if (callee > where.computation)
        fault(where, {"it calls ", name_of(callee), ", which stands later in the module"});
      check_thread(node, callee);
    }
    if (op.backend_config_payload &&
        payload_bytes(*links_.module, *op.backend_config_payload) == nullptr) {
      fault(where, {"its backend config is payload ",
                    op.backend_config_payload->payload_source.get<"id">(), ", but the module has ",
                    links_.module->payloads.size()});
    }
  }

  void check_thread(Position node, Position callee) {
    using enum Opcode;
    const NodeRow& row = links_.nodes[node];
    if (row.opcode != kFusion && row.opcode != kWhile && row.opcode != kConditional) return;
    const std::string_view own = thread_of(links_.computations[row.computation]);
    const std::string_view other = thread_of(links_.computations[callee]);
    if (own == other) return;
    fault(at_node(node),
          {"it is on the thread ", own, ", but ", name_of(callee), " is on ", other});
  }

  void check_instruction(Position node) {
    const Opcode opcode = links_.nodes[node].opcode;
    if (opcode == Opcode::kUnknown || is_retired(opcode)) check_unusual_opcode(node);
    if (opcode == Opcode::kConstant && !has_values(*proto(node).literal)) {
      caution(at_node(node), {"a constant has no value, so XLA cannot compile the module"});
    }
    in_.start(proto(node), opcode);
    bool can_infer = sound_shapes_[node] != nullptr;
    for (const Position operand : links_.operands(node)) {
      in_.operands.push_back(sound_shapes_[operand]);
      can_infer = can_infer && sound_shapes_[operand] != nullptr;
    }
    for (const Position callee : links_.callees(node)) {
      const bool is_known = callee < signatures_.size() && has_sound_signature_[callee];
      in_.callees.push_back(is_known ? signatures_[callee] : Signature());
      can_infer = can_infer && is_known;
    }
    report_unless(can_infer ? infer(in_) && in_.matches_declared() && check_attributes(in_) &&
                                  check_first_half(node)
                            : require_counts(in_),
                  at_node(node));
  }

  XLAWIRE_COLD void check_unusual_opcode(Position node) {
    const String& name = proto(node).opcode;
    const Opcode opcode = links_.nodes[node].opcode;
    if (opcode != Opcode::kUnknown) {
      // XLA still reads the old comparisons.
      if (retired_direction(opcode).empty())
        caution(at_node(node), {"today's XLA has retired ", name});
    } else if (const Opcode meant = opcode_meant_by(name); meant != Opcode::kUnknown) {
      fault(at_node(node), {"there is no opcode '", name, "'; XLA spells it ", opcode_name(meant)});
    } else if (!could_be_opcode(name)) {
      fault(at_node(node), {"there is no opcode '", name, "'"});
    } else {
      caution(at_node(node),
              {"the opcode '", name, "' is unknown; unless it is of a newer XLA, that is a fault"});
    }
  }

  /// XLA loads the second half of these operations only straight after the first.
  bool check_first_half(Position node) {
    using enum Opcode;
    const Opcode opcode = links_.nodes[node].opcode;
    const bool is_async = opcode == kAsyncUpdate || opcode == kAsyncDone;
    if (!is_async && opcode != kSendDone && opcode != kRecvDone) return true;
    const Position operand = links_.operands(node)[0];
    const Opcode first = links_.nodes[operand].opcode;
    const Opcode wanted = is_async ? kAsyncStart : opcode == kSendDone ? kSend : kRecv;
    if (first != wanted && !(is_async && first == kAsyncUpdate)) {
      return in_.fail(
          {"operand 0 is a ", proto(operand).opcode, ", but must be a ", opcode_name(wanted)});
    }
    if (!is_async) return true;
    const auto thread = [](const HloInstructionProto& op) {
      return op.async_execution_thread.empty() ? "main" : op.async_execution_thread.view();
    };
    const HloInstructionProto& op = proto(node);
    const bool is_other_call = !op.called_computation_ids.empty() &&
                               op.called_computation_ids != proto(operand).called_computation_ids;
    const bool is_other_thread =
        !op.async_execution_thread.empty() && thread(op) != thread(proto(operand));
    return in_.require(first == kAsyncUpdate || (!is_other_call && !is_other_thread),
                       {"it names another computation or thread than ", proto(operand).name});
  }

  /// On a thread that has any sequence, each computation that runs on its own needs one.
  void check_schedule() {
    if (!links_.module->schedule) return;
    std::vector<bool> runs(links_.computations.size());
    runs[links_.entry] = true;
    for (Position node = 0; node != links_.nodes.size(); ++node) {
      if (links_.nodes[node].opcode == Opcode::kFusion) continue;
      for (const Position callee : links_.callees(node)) runs[callee] = true;
    }
    std::set<std::string_view> threads;
    for (const ComputationRow& row : links_.computations) {
      if (row.sequence != nullptr) threads.insert(thread_of(row));
    }
    for (Position c = 0; c != links_.computations.size(); ++c) {
      if (links_.computations[c].sequence != nullptr) {
        check_sequence(c);
      } else if (runs[c] && threads.contains(thread_of(links_.computations[c]))) {
        fault({c}, {"the schedule has no sequence for it"});
      }
    }
  }

  void check_sequence(Position c) {
    const ComputationRow& row = links_.computations[c];
    std::vector<bool> has_run(row.count);
    for (const Position node : links_.scheduled(c)) {
      if (has_run[node - row.first]) return fault(at_node(node), {"it is scheduled twice"});
      for (const Position input : links_.inputs(node)) {
        if (has_run[input - row.first]) continue;
        return fault(at_node(node),
                     {"it is not scheduled after ", proto(input).name, ", which it depends on"});
      }
      has_run[node - row.first] = true;
    }
    const auto missing = static_cast<Position>(std::ranges::find(has_run, false) - has_run.begin());
    if (missing != row.count)
      fault(at_node(row.first + missing), {"it is missing from the schedule"});
  }

  void check_signature() {
    if (!links_.module->host_program_shape)
      return fault({}, {"the module has no host_program_shape"});
    const ProgramShapeProto& host = *links_.module->host_program_shape;
    const Signature& entry = signatures_[links_.entry];
    const Where where{links_.entry};
    if (host.parameter_names.size() != host.parameters.size()) {
      fault({}, {"host_program_shape has ", host.parameters.size(), " parameters, but ",
                 host.parameter_names.size(), " names"});
    }
    if (host.parameters.size() != entry.parameters.size()) {
      return fault(where, {"it has ", entry.parameters.size(),
                           " parameters, but host_program_shape has ", host.parameters.size()});
    }
    const auto compare = [&](Words subject, const ShapeProto& shape, const ShapeProto& listed) {
      if (!is_sound(listed, {}) || !has_sound_signature_[links_.entry]) return;
      report_unless(in_.require_same(subject, shape, {"the one in host_program_shape"}, listed),
                    where);
    };
    for (std::size_t i = 0; i != host.parameters.size(); ++i) {
      compare({"parameter ", i}, *entry.parameters[i], host.parameters[i]);
    }
    compare({"the result"}, *entry.result, *host.result);
  }

  void check_aliases() {
    const Signature& entry = signatures_[links_.entry];
    std::set<const ShapeProto*> outputs;
    std::set<std::pair<std::int64_t, const ShapeProto*>> inputs;
    const auto give_away = [&](std::int64_t number, Numbers path) -> const ShapeProto* {
      const bool exists = number >= 0 && number < std::ssize(entry.parameters);
      const ShapeProto* part =
          exists ? part_at(*entry.parameters[static_cast<std::size_t>(number)], path) : nullptr;
      if (part != nullptr && inputs.emplace(number, part).second) return part;
      fault({links_.entry}, {"part ", path, " of parameter ", number,
                             part == nullptr ? " is aliased or donated, but does not exist"
                                             : " is aliased or donated twice"});
      return nullptr;
    };
    for (const auto& alias : links_.module->input_output_alias->entries) {
      if (is_full()) return;
      const ShapeProto* input = give_away(alias.parameter_number, alias.parameter_shape_index);
      const ShapeProto* output = part_at(*entry.result, alias.output_shape_index);
      if (output == nullptr || !outputs.insert(output).second) {
        fault({links_.entry},
              {"part ", alias.output_shape_index, " of the result",
               output == nullptr ? " is aliased, but does not exist" : " is aliased twice"});
      } else if (input != nullptr && !in_.same(*input, *output) &&
                 byte_size(*input).value_or(0) != byte_size(*output).value_or(0)) {
        fault({links_.entry}, {"parameter ", alias.parameter_number, " has ", *input,
                               " where it is aliased, but the result has ", *output});
      }
    }
    for (const auto& donor : links_.module->buffer_donor->entries) {
      give_away(donor.parameter_number, donor.parameter_shape_index);
    }
  }

  void check_devices() {
    const HloModuleProto& module = *links_.module;
    const auto check = [&](const OpSharding& sharding) {
      report_unless(check_sharding(in_, sharding, nullptr), {});
    };
    check(*module.spmd_output_sharding);
    std::ranges::for_each(module.spmd_parameters_shardings, check);
    if (!module.device_assignment) return;
    const DeviceAssignmentProto& devices = *module.device_assignment;
    const auto has_each_replica = [&](const auto& row) {
      return std::ssize(row.replica_device_ids) == devices.replica_count;
    };
    if (std::min(devices.replica_count, devices.computation_count) < 1 ||
        std::ssize(devices.computation_devices) != devices.computation_count ||
        !std::ranges::all_of(devices.computation_devices, has_each_replica)) {
      fault({}, {"device_assignment does not list a device for each of ", devices.replica_count,
                 " replicas of ", devices.computation_count, " computations"});
    }
  }

  /// XLA keeps a slot for every id up to the largest of each computation.
  void check_id_range() {
    constexpr std::uint64_t kBytesPerSlot = 40;
    constexpr std::uint64_t kHarmlessBytes = std::uint64_t{100} << 20;
    std::uint64_t unused = 0;
    for (Position c = 0; c != links_.computations.size(); ++c) {
      const std::span<const IdRow> ids = links_.in_id_order(c);
      unused += std::max<std::uint64_t>(ids.back().local, ids.size()) - ids.size();
    }
    if (unused * kBytesPerSlot <= kHarmlessBytes) return;
    caution({}, {"the gaps in its ids would cost today's XLA about ",
                 (unused * kBytesPerSlot) >> 20, " MiB; renumbering closes them"});
  }

  const Links& links_;
  std::vector<Problem> problems_;
  std::set<std::string> cautions_;
  Inference in_;
  NameIndex instruction_names_;
  NameIndex computation_names_;
  std::deque<std::string> legal_names_;
  /// Null where the shape has a flaw, or is yet to be checked.
  std::vector<const ShapeProto*> sound_shapes_;
  std::array<const ShapeProto*, 256> recent_shapes_{};
  std::vector<bool> has_sound_signature_;
  std::vector<const ShapeProto*> parameter_shapes_;
  std::vector<Signature> signatures_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
