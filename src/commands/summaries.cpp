#include "commands/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "commands/check.hpp"
#include "xlawire/xla/messages.hpp"

namespace xlawire::tool {
namespace {

/// The indices of `keys`, the largest key first and otherwise in order.
std::vector<std::size_t> ranking(const std::vector<double>& keys) {
  std::multimap<double, std::size_t> sorted;
  for (const double key : keys) sorted.emplace(std::isnan(key) ? 0 : -key, sorted.size());
  std::vector<std::size_t> order;
  order.reserve(keys.size());
  for (const auto& [key, index] : sorted) order.push_back(index);
  return order;
}

/// Parameters and result are shortened apart, so that people see the start of both.
Cell signature_cell(const ProgramShapeProto& signature) {
  const std::string whole = to_string(signature);
  const std::size_t arrow = whole.find(" -> ");
  Cell cell(whole);
  cell.text = Cell(whole.substr(0, arrow)).text + Cell(whole.substr(arrow)).text;
  return cell;
}

void add_instructions(std::span<const HloComputationProto> computations, Report& report) {
  std::map<std::string_view, std::size_t> opcodes;
  std::size_t total = 0;
  for (const HloComputationProto& computation : computations) {
    for (const auto& instruction : computation.instructions) ++opcodes[instruction.opcode];
    total += computation.instructions.size();
  }
  const std::vector<std::pair<std::string_view, std::size_t>> rows(opcodes.begin(), opcodes.end());
  std::vector<double> counts;
  counts.reserve(rows.size());
  for (const auto& [opcode, count] : rows) counts.push_back(static_cast<double>(count));

  report.add("instructions", total);
  report.add_table("opcodes", {"count", "opcode"});
  for (const std::size_t i : ranking(counts)) report.add_row({rows[i].second, rows[i].first});
}

void add(const HloModuleProto& module, Report& report) {
  // XLA goes by the id, and ignores the name.
  const auto& all = module.computations;
  const auto entry = std::ranges::find(all, module.entry_computation_id, &HloComputationProto::id);
  const bool has_entry = entry != all.end();
  const String& named = module.entry_computation_name;
  report.add("name", module.name.view());
  report.add("entry", (has_entry ? entry->name : named).view());
  if (!has_entry) {
    report.add("warning", "no computation has the entry's id; is the file cut off?");
  } else if (!named.empty() && named != entry->name) {
    report.add("warning", "the entry's id and name disagree; is the file edited or cut off?");
  }
  if (const auto fault = has_entry ? first_fault(module) : std::nullopt) {
    Cell cell(*fault);
    cell.text = *fault + "; xlawire check lists all";
    report.add("fault", cell);
  }
  const auto& signature =
      has_entry && !module.host_program_shape ? entry->program_shape : module.host_program_shape;
  if (signature) report.add("signature", signature_cell(*signature));
  report.add("computations", module.computations.size());
  add_instructions(module.computations, report);
}

void add(const HloComputationProto& computation, Report& report) {
  report.add("name", computation.name.view());
  if (computation.program_shape)
    report.add("signature", signature_cell(*computation.program_shape));
  add_instructions({&computation, 1}, report);
}

void add(const HloInstructionProto& instruction, Report& report) {
  report.add("name", instruction.name.view());
  report.add("opcode", instruction.opcode.view());
  if (instruction.shape) report.add("shape", to_string(*instruction.shape));
  report.add("operands", instruction.operand_ids.size());
  if (const String& op = instruction.metadata->op_name; !op.empty())
    report.add("op_name", op.view());
}

std::size_t size_of(std::int64_t bytes) {
  return static_cast<std::size_t>(std::max<std::int64_t>(bytes, 0));
}

/// A file may claim any sizes, so the total stops at the largest number instead of wrapping.
void add_size(std::size_t& total, std::int64_t bytes) {
  total += std::min(size_of(bytes), SIZE_MAX - total);
}

void add(const HloProto& hlo, Report& report) {
  if (!hlo.buffer_assignment) return;
  std::size_t bytes = 0;
  for (const auto& allocation : hlo.buffer_assignment->buffer_allocations) {
    add_size(bytes, allocation.size);
  }
  report.add("allocations", hlo.buffer_assignment->buffer_allocations.size());
  report.add("allocated_bytes", Cell::bytes(bytes));
}

void add(const HloSnapshot& snapshot, Report& report) {
  if (!snapshot.execution_platform.empty()) {
    report.add("platform", snapshot.execution_platform.view());
  }
  if (snapshot.result) report.add("result", to_string(*snapshot.result->shape));
  report.add_table("arguments", {"index", "shape"});
  for (std::size_t i = 0; const LiteralProto& argument : snapshot.arguments) {
    report.add_row({i++, to_string(*argument.shape)});
  }
}

void add_partitions(const HloUnoptimizedSnapshot& snapshot,
                    std::span<const std::vector<FramedArgument>> framed, Report& report) {
  report.add("partitions", snapshot.partitions.size());
  report.add_table("arguments", {"partition", "index", "shape"});
  for (std::size_t partition = 0; partition != snapshot.partitions.size(); ++partition) {
    std::size_t index = 0;
    for (const LiteralProto& argument : snapshot.partitions[partition].arguments) {
      report.add_row({partition, index++, to_string(*argument.shape)});
    }
    if (framed.empty()) continue;
    for (const FramedArgument& argument : framed[partition]) {
      report.add_row({partition, index++, to_string(argument.shape)});
    }
  }
}

void add(const HloUnoptimizedSnapshot& snapshot, Report& report) {
  add_partitions(snapshot, {}, report);
}

void add(const LiteralProto& literal, Report& report) {
  report.add("shape", to_string(*literal.shape));
}

void add(const ExecuteGraphRequest& request, Report& report) {
  if (request.execution_options) report.add("seed", request.execution_options->seed);
  report.add_table("arguments", {"index", "handle"});
  for (std::size_t i = 0; const auto& argument : request.arguments) {
    report.add_row({i++, argument.handle});
  }
}

void add(const ExecuteResponse& response, Report& report) {
  report.add("output_handle", response.output->handle);
  if (!response.profile) return;
  report.add("compile_time_ms", response.profile->compile_time_ms);
  report.add("compute_time_ns", response.profile->compute_time_ns);
  report.add("compute_cycles", response.profile->compute_cycle_count);
}

void add(const CompileOptionsProto& options, Report& report) {
  report.add("replicas", options.executable_build_options->num_replicas);
  report.add("partitions", options.executable_build_options->num_partitions);
  report.add_table("option_overrides", {"name"});
  for (const auto& [name, value] : options.env_option_overrides) report.add_row({name.view()});
}

void add(const MemoryUsageReportProto& usage, Report& report) {
  std::vector<const MemoryUsageReportProto::AllocationEntry*> entries;
  std::vector<double> sizes;
  std::size_t bytes = 0;
  for (const auto& space : usage.memory_space_allocation_entries) {
    add_size(bytes, space.total_bytes);
    for (const auto& entry : space.allocation_entries) {
      entries.push_back(&entry);
      sizes.push_back(static_cast<double>(entry.size));
    }
  }
  report.add("allocations", entries.size());
  report.add("allocated_bytes", Cell::bytes(bytes));
  // All temporary values share one allocation, and XLA lists them in no particular order.
  report.add_table("largest_allocations", {"bytes", "values", "content"});
  for (const std::size_t i : ranking(sizes)) {
    const Repeated<String>& values = entries[i]->defining_positions;
    std::string names;
    for (const String& value : values) {
      if (&value != values.data()) names += ", ";
      names += value.view();
    }
    Cell content(names);
    if (values.size() > 1) content.text = "(shared)";
    report.add_row({Cell::bytes(size_of(entries[i]->size)), values.size(), content});
  }
}

/// Ranks by measured cycles; without them by the estimated time, and without that by operations.
void add_profile(const HloProfilePrinterData& profile, std::span<const std::int64_t> counters,
                 Report& report) {
  std::vector<const HloProfilePrinterData::HloInstructionInfo*> infos;
  bool has_seconds = false;
  for (const auto& computation : profile.computation_infos) {
    for (const auto& info : computation.instruction_infos) {
      infos.push_back(&info);
      has_seconds = has_seconds || info.optimal_seconds > 0;
    }
  }
  const auto cycles = [&](const auto& info) {
    const auto index = static_cast<std::uint64_t>(info.profile_index);
    return index < counters.size() ? counters[index] : 0;
  };
  const auto operations = [](const auto& info) -> double {
    return std::max(info.flop_count, 0.0F) + std::max(info.transcendental_count, 0.0F);
  };
  std::vector<double> costs;
  costs.reserve(infos.size());
  for (const auto* info : infos) {
    costs.push_back(!counters.empty() ? static_cast<double>(cycles(*info))
                    : has_seconds     ? info->optimal_seconds
                                      : operations(*info));
  }

  report.add("entry", profile.entry_computation.view());
  report.add("computations", profile.computation_infos.size());
  report.add("instructions", infos.size());
  const char* measure = !counters.empty() ? "cycles"
                        : has_seconds     ? "estimated_seconds"
                                          : "operations";
  report.add_table("costliest_instructions", {measure, "bytes_accessed", "instruction"});
  for (const std::size_t i : ranking(costs)) {
    const auto& info = *infos[i];
    const float old_bytes = info.legacy_bytes_accessed;
    const std::size_t bytes =
        old_bytes > 0 && old_bytes < 1e18F ? std::size_t(old_bytes) : size_of(info.bytes_accessed);
    const std::string_view line = info.short_name.empty() ? info.long_name : info.short_name;
    Cell instruction(line);
    // People see it up to the end of its operands.
    if (const std::size_t end = line.find("), "); end != std::string_view::npos) {
      instruction.text = Cell(line.substr(0, end + 1)).text;
    }
    report.add_row(
        {counters.empty() ? Cell(costs[i]) : Cell(cycles(info)), Cell::bytes(bytes), instruction});
  }
}

void add(const HloProfilePrinterData& profile, Report& report) { add_profile(profile, {}, report); }

void add(const HloExecutionProfileData& data, Report& report) {
  add_profile(*data.printer_data, data.profile_counters, report);
}

template <class... Messages>
void add_if_one_of(MessageRef message, Report& report) {
  ((message.as<Messages>() != nullptr ? add(*message.as<Messages>(), report) : void()), ...);
}

}  // namespace

void summarise(MessageRef message, Report& report) {
  // Every type that wraps a module has it in field 1.
  const FieldSchema* first = message.schema().find(1);
  if (first != nullptr && first->child != nullptr &&
      (first->child->name == "HloModuleProto" || first->child->name == "HloProto")) {
    summarise(message.child(*first), report);
  }
  add_if_one_of<HloModuleProto, HloComputationProto, HloInstructionProto, HloProto, HloSnapshot,
                HloUnoptimizedSnapshot, LiteralProto, ExecuteGraphRequest, ExecuteResponse,
                CompileOptionsProto, MemoryUsageReportProto, HloProfilePrinterData,
                HloExecutionProfileData>(message, report);
}

void summarise(const FramedSnapshot& snapshot, Report& report) {
  if (snapshot.header.hlo_module) add(*snapshot.header.hlo_module, report);
  add_partitions(snapshot.header, snapshot.partitions, report);
}

}  // namespace xlawire::tool
