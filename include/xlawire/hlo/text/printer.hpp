// Prints modules, computations and instructions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/text/attribute_table.hpp"
#include "xlawire/hlo/text/frames.hpp"
#include "xlawire/hlo/text/header.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// XLA's order: for each computation that nothing calls, a walk that notes all callees of an
/// instruction at once. So a callee can come after a caller.
inline std::vector<Position> computations_as_printed(const Links& links) {
  const std::size_t count = links.computations.size();
  std::vector<bool> is_called(count);
  for (Position node = 0; node != links.nodes.size(); ++node) {
    for (const Position callee : links.callees(node)) {
      if (callee != kNowhere) is_called[callee] = true;
    }
  }
  std::vector<Position> order;
  std::vector<bool> is_noted(count);
  std::vector<std::pair<Position, std::span<const IdRow>>> open;
  const auto note = [&](Position c) {
    if (c == kNowhere || is_noted[c]) return;
    is_noted[c] = true;
    open.emplace_back(c, links.in_id_order(c));
  };
  // The second round finds what only a cycle calls.
  for (std::size_t i = 0; i != 2 * count; ++i) {
    if (i >= count || !is_called[i]) note(static_cast<Position>(i % count));
    while (!open.empty()) {
      auto& [c, left] = open.back();
      if (left.empty()) {
        order.push_back(c);
        open.pop_back();
        continue;
      }
      const Positions callees = links.callees(std::exchange(left, left.subspan(1))[0].position);
      std::for_each(callees.rbegin(), callees.rend(), note);
    }
  }
  return order;
}

class Printer : public ModuleWriter {
 public:
  using ModuleWriter::ModuleWriter;

  void print_module(const HloModuleConfigProto& config) {
    const HloModuleProto& module = *links.module;
    put_spaces(indent_);
    put("HloModule ");
    if (!module.name.empty() || is_exact) put_legal_name(module.name);
    const auto field = [&](std::string_view name, bool is_shown, const auto& syntax) {
      if (is_shown) symbols(", ") && symbols(name) && symbols("=") && syntax();
    };
    header_fields(static_cast<Writer&>(*this), field, module, config,
                  [&] { return print_recovery_table(); });
    if (options.metadata) {
      FrameNumbering frames(links);
      frame_numbers = std::move(frames.numbers);
      if (!frames.tables.stack_frames.empty())
        symbols("\n") && frame_tables(static_cast<Writer&>(*this), std::as_const(frames.tables));
    }
    put("\n\n");

    repeats.prepare(links.nodes.size());
    std::vector<bool> is_inside_async(links.computations.size());
    for (Position i = 0; i != links.nodes.size(); ++i) {
      if (links.nodes[i].opcode == Opcode::kAsyncStart && wrapped_by(i) != kNowhere)
        is_inside_async[links.callees(i)[0]] = true;
    }
    for (const Position c : computation_order()) {
      if (is_inside_async[c] || stopped()) continue;
      print_computation(c);
      put("\n\n");
    }
  }

  void print_computation(Position c) {
    const ComputationRow& row = links.computations[c];
    put_spaces(indent_);
    put(c == links.entry ? "ENTRY %" : "%");
    put_legal_name(row.proto->name);
    put(" (");
    for (bool is_first = true; const Position parameter : links.parameters(c)) {
      if (parameter == kNowhere) continue;
      if (!std::exchange(is_first, false)) put(", ");
      put_name_of(parameter);
      put(": ");
      put_shape(writer(), *links.nodes[parameter].proto->shape, ShowLayout::kNo);
    }
    put(") -> ");
    row.root == kNowhere
        ? put('?')
        : put_shape(writer(), *links.nodes[row.root].proto->shape, ShowLayout::kNo);
    put(" {\n");
    const std::vector<Position> order = instruction_order(c);
    for (std::size_t next = kReadAhead; const Position i : order) {
      if (next < order.size()) prefetch(*links.nodes[order[next++]].proto);
      put_spaces(indent_ + kIndent);
      if (i == row.root) put("ROOT ");
      print_instruction(i);
      put('\n');
    }
    put_spaces(indent_);
    put('}');
    if (Thread::is_shown(row.proto->execution_thread))
      symbols(", execution_thread=") && value(row.proto->execution_thread);
  }

  void print_instruction(Position i) {
    node = i;
    const Op& op = *links.nodes[i].proto;
    const bool had_loss = loss.has_value();
    put('%');
    put_name_of(i);
    put(" = ");
    repeats.put(*this, op.shape, [&] { value(*op.shape); });
    put(' ');
    const Position wrapped = wrapped_by(i);
    put_opcode(wrapped == kNowhere ? i : wrapped);
    if (wrapped != kNowhere) put(op.opcode.view().substr(std::string_view("async").size()));
    put('(');
    print_operands(op);
    put(')');
    wrapped != kNowhere&& opcode() == Opcode::kAsyncStart ? print_attributes_with(wrapped)
                                                          : print_attributes(op);
    if (loss && !had_loss) {
      loss->computation = links.computations[links.nodes[i].computation].proto->name;
      loss->instruction = op.name;
    }
  }

 private:
  static constexpr std::size_t kIndent = 2;

  Writer& writer() { return *this; }

  std::vector<Position> computation_order() {
    std::vector<Position> order = computations_as_printed(links);
    if (!is_exact) return order;
    // XLA's parser needs each callee before its callers.
    const Lists calls = links.calls();
    DepthFirst walk(0, order.size());
    for (const Position c : order) walk.visit(c, calls);
    return std::move(walk.order);
  }

  /// A broken schedule still shows every instruction once.
  std::vector<Position> instruction_order(Position c) {
    const ComputationRow& row = links.computations[c];
    if (row.sequence == nullptr) return links.post_order(c).order;
    DepthFirst walk(row.first, row.count);
    for (const Position i : links.scheduled(c)) {
      if (i != kNowhere) walk.visit(i, links);
    }
    for (Position i = row.first; walk.order.size() != row.count; ++i) walk.visit(i, links);
    if (is_exact && !std::ranges::equal(walk.order, links.scheduled(c)))
      lose({"the schedule of ", row.proto->name, " is not a valid order"});
    return std::move(walk.order);
  }

  void put_opcode(Position i) {
    const Opcode code = links.nodes[i].opcode;
    if (code == Opcode::kUnknown) {
      bare(links.nodes[i].proto->opcode);
    } else {
      put(opcode_name(retired_direction(code).empty() ? code : Opcode::kCompare));
    }
  }

  void print_operands(const Op& op) {
    constexpr std::size_t kMostShown = 10;
    if (opcode() == Opcode::kParameter) put_integer(op.parameter_number);
    if (opcode() == Opcode::kConstant) {
      const bool is_shown =
          options.large_constants ||
          (is_array(*op.shape) && element_count(*op.shape).value_or(kMostShown + 1) <= kMostShown);
      is_shown ? LiteralPrinter(*this).print(*op.literal, /*with_shapes=*/false) : put(kElided);
    }
    for (std::size_t k = 0; const Position operand : links.operands(node)) {
      put_separator(writer(), k);
      put_input(operand, op.operand_ids[k++]);
    }
  }

  void print_attributes(const Op& op) {
    for (const std::uint8_t place : attributes_of(opcode())) {
      const Attribute& row = kAttributes[place];
      if (row.presence == Presence::kReadOnly) break;
      row.print(*this, row, op);
    }
  }

  /// XLA writes `dot-start` for the start of a call that only wraps a `dot`. Returns that
  /// instruction for any step of such a call. The short form loses names, so an exact text has
  /// none.
  Position wrapped_by(Position i) {
    using enum Opcode;
    const auto is_later_step = [&](Position step) {
      return (links.nodes[step].opcode == kAsyncUpdate || links.nodes[step].opcode == kAsyncDone) &&
             !links.operands(step).empty() && links.operands(step)[0] < step;
    };
    if (is_exact || (links.nodes[i].opcode != kAsyncStart && !is_later_step(i))) return kNowhere;
    Position start = i;
    while (is_later_step(start))
      start = starts_.contains(start) ? starts_[start] : links.operands(start)[0];
    if (start != i) starts_[i] = start;
    const Positions callees = links.callees(start);
    if (links.nodes[start].opcode != kAsyncStart || callees.size() != 1 || callees[0] == kNowhere)
      return kNowhere;
    const ComputationRow& row = links.computations[callees[0]];
    if (row.root == kNowhere) return kNowhere;
    const Position others = row.count - row.parameter_count;
    return others == (links.nodes[row.root].opcode == kParameter ? 0U : 1U) ? row.root : kNowhere;
  }

  /// The attributes of the wrapped instruction follow the thread. Its metadata does not show.
  XLAWIRE_COLD void print_attributes_with(Position wrapped) {
    const Position start = node;
    const Op& op = *links.nodes[start].proto;
    const auto print_if = [&](Position i, const auto& is_wanted) {
      node = i;
      for (const std::uint8_t place : attributes_of(opcode())) {
        const Attribute& row = kAttributes[place];
        if (row.presence != Presence::kReadOnly && is_wanted(row.name))
          row.print(*this, row, *links.nodes[i].proto);
      }
    };
    print_if(start, [](std::string_view name) { return name == "async_execution_thread"; });
    print_if(wrapped, [&](std::string_view name) {
      return !is_one_of(name, {"origin", "metadata", "backend_config"}) &&
             (name != "frontend_attributes" || op.frontend_attributes->map.empty());
    });
    print_if(start, [](std::string_view name) {
      return !is_one_of(name, {"async_execution_thread", "calls"});
    });
  }

  XLAWIRE_COLD bool print_recovery_table() {
    using Entry = OriginalValueRecoveryTableProto::Entry;
    const auto entries =
        sorted_by(links.module->original_value_recovery_table->entries, [](const Entry& entry) {
          return std::tie(entry.old_original_array->instruction_name,
                          entry.old_original_array->shape_index);
        });
    put("{\n");
    for (const Entry* entry : entries) {
      put_spaces(indent_ + kIndent);
      OriginalArray::with(writer(), entry->old_original_array) && symbols(" : ") &&
          OriginalArray::with(writer(), entry->new_original_array);
      if (entry->recovery_module) print_quoted_module(*entry->recovery_module);
      put('\n');
    }
    return symbols("}\n");
  }

  void print_quoted_module(const HloModuleProto& module) {
    const std::string margin(indent_ + kIndent, ' ');
    // In octal, an escape does not double at each level of quotes.
    const auto escape = [&](std::string_view chunk) {
      for (const char c : chunk)
        is_exact && (c == '"' || c == '\\') ? put(c == '"' ? "\\042" : "\\134") : put(c);
    };
    const Links inner_links(module);
    // On the heap, since a printer holds its chunk and modules can nest.
    const auto inner =
        std::make_unique<Printer>(escape, PrintOptions{.large_constants = is_exact}, inner_links);
    inner->is_exact = is_exact;
    inner->indent_ = indent_ + 2 * kIndent;
    put(concatenate({",\n", margin, "\"\n"}));
    inner->print_module({});
    inner->flush();
    put(concatenate({"\n", margin, "\""}));
    if (!loss) loss = inner->loss;
  }

  std::size_t indent_ = 0;
  /// For the later steps of calls under way, the `async-start`.
  std::map<Position, Position> starts_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
