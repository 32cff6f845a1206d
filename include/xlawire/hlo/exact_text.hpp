// HLO text for storing a module: it reads back as the same program, or is refused.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "xlawire/hlo/text/printer.hpp"
#include "xlawire/reflect/message_ref.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

struct ExactOptions {
  bool metadata = true;
  /// Leaves out what the text has no place for, instead of failing.
  bool allow_loss = false;
};

namespace detail {

/// The first message that has unknown fields. Those of metadata cannot change a program.
inline const Schema* with_unknown_fields(MessageRef message) {
  if (message.schema().is<OpMetadata>() || message.schema().is<StackFrameIndexProto>())
    return nullptr;
  const Schema* found = message.unknown_fields().empty() ? nullptr : &message.schema();
  for_each_written_field(
      message.schema(), message.data(), [&](const FieldSchema& field, Values values) {
        for (std::size_t i = 0; field.child != nullptr && found == nullptr && i != values.count;
             ++i) {
          found = with_unknown_fields({*field.child, message_at(field.entry, values[i])});
        }
        return found == nullptr;
      });
  return found;
}

inline const char* unprintable_part(const HloModuleProto& module, const HloInstructionProto& op,
                                    Opcode opcode) {
  if (opcode == Opcode::kUnknown) return "an opcode that xlawire does not know";
  if (!op.dot_sparsity.empty()) return "dot_sparsity";
  if (opcode == Opcode::kCall && !op.output_operand_aliasing.empty())
    return "the aliases of a call";
  // XLA's parser drops it without a word.
  if (opcode == Opcode::kCustomCall && op.constrain_layout && !op.called_computation_ids.empty()) {
    return "a called computation beside layout constraints";
  }
  if (opcode == Opcode::kTopk && op.is_stable) return "is_stable of a topk";
  if (op.backend_config_payload && payload_bytes(module, *op.backend_config_payload) == nullptr)
    return "a payload that is missing";
  return nullptr;
}

/// What would be lost besides the things that the printer finds as it goes.
inline std::optional<Problem> find_loss(const Links& links) {
  const HloModuleProto& module = *links.module;
  const auto no_place = [](Word part, std::string_view computation = {},
                           std::string_view instruction = {}) {
    return problem({"HLO text has no place for ", part}, computation, instruction);
  };
  if (!links.problems.empty()) return links.problems[0];
  if (const Schema* type = with_unknown_fields(module))
    return no_place(sentence({"the unknown fields of ", type->short_name()}));
  if (!module.cross_program_prefetches.empty()) return no_place("cross_program_prefetches");
  if (!module.dynamic_parameter_binding->entries.empty())
    return no_place("dynamic_parameter_binding");
  UniqueNames storage;
  NameIndex computations;
  for (Position c = 0; c != links.computations.size(); ++c) {
    const ComputationRow& row = links.computations[c];
    if (!computations.add(storage.keep(legal_name(row.proto->name))))
      return no_place("two computations of one name", row.proto->name);
    NameIndex names(row.count);
    for (Position node = row.first; node != row.first + row.count; ++node) {
      const HloInstructionProto& op = *links.nodes[node].proto;
      const char* part = unprintable_part(module, op, links.nodes[node].opcode);
      if (!names.add(is_legal_name(op.name) ? op.name.view() : storage.keep(legal_name(op.name))))
        part = "two instructions of one name";
      if (part != nullptr) return no_place(part, row.proto->name, op.name);
    }
  }
  return std::nullopt;
}

}  // namespace detail

/// Writes every constant, with floats that read back bit for bit. Fails if the text has no place
/// for something that changes the program; the sink may have got a part of it by then.
inline HloResult<void> write_exact_text(const HloModuleProto& module, TextSink sink,
                                        const ExactOptions& options = {},
                                        const HloModuleConfigProto& config = {}) {
  const detail::Links links(module);
  if (const auto loss = options.allow_loss ? std::nullopt : detail::find_loss(links)) return *loss;
  detail::Printer printer(sink, {.metadata = options.metadata, .large_constants = true}, links);
  printer.is_exact = true;
  printer.print_module(config);
  if (!printer.flush()) return detail::problem({"the output was closed"});
  if (printer.loss && !options.allow_loss) return *printer.loss;
  return {};
}

inline HloResult<std::string> to_exact_text(const HloModuleProto& module,
                                            const ExactOptions& options = {},
                                            const HloModuleConfigProto& config = {}) {
  std::string text;
  const auto append = [&](std::string_view chunk) { detail::append_chunk(text, chunk); };
  return write_exact_text(module, append, options, config).transform([&] {
    return std::move(text);
  });
}
inline HloResult<std::string> to_exact_text(const HloModuleProtoWithConfig& both,
                                            const ExactOptions& options = {}) {
  return to_exact_text(*both.hlo_module, options, *both.config);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
