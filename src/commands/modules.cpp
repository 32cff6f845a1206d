#include "commands/modules.hpp"

#include <algorithm>
#include <array>

#include "xlawire/dump/module.hpp"
#include "xlawire/hlo/elided.hpp"
#include "xlawire/hlo/exact_text.hpp"
#include "xlawire/hlo/print.hpp"
#include "xlawire/hlo/renumber.hpp"

namespace xlawire::tool {
namespace {

bool has_more_than_header(const HloModuleConfigProto& config) {
  constexpr std::array kInHeader{"entry_computation_layout",
                                 "allow_spmd_sharding_propagation_to_output",
                                 "allow_spmd_sharding_propagation_to_parameters",
                                 "alias_passthrough_params",
                                 "replica_count",
                                 "num_partitions",
                                 "use_spmd_partitioning"};
  const MessageRef message(config);
  const auto is_extra = [&](const FieldSchema& field) {
    return message.count(field) != 0 && std::ranges::count(kInHeader, field.name) == 0;
  };
  // The parser derives that setting from the number of partitions.
  return config.use_spmd_partitioning != (config.num_partitions > 1) ||
         std::ranges::any_of(message.schema().fields, is_extra);
}

/// What stands around a program, or records where it has run.
std::string note_on_what_is_left(const EncodedMessage& holder, const HloModuleProto& module,
                                 const HloModuleConfigProto& config) {
  std::string left;
  const auto note = [&](bool is_left, std::string_view part) {
    if (is_left) left += concat({left.empty() ? "HLO text leaves out " : ", ", part});
  };
  for (const FieldSchema& field : holder.type->fields) {
    if (holder.type->is<HloModuleProto>() || holder.type->is<HloModuleProtoWithConfig>()) break;
    const EncodedMessage alone = holder.only(field);
    note(!holder.payloads(field).empty() && !dump::module_of(alone), field.name);
  }
  note(has_more_than_header(config), "the settings that its header lacks");
  note(module.spmd_output_sharding || !module.spmd_parameters_shardings.empty(),
       "the module's SPMD shardings");
  note(module.device_assignment.has_value(), "the module's device assignment");
  return left;
}

hlo::HloResult<void> renumber(MutableRef message, hlo::IdScheme scheme) {
  const MutableRef holder = dump::holder_of_module(message);
  if (auto* compiled = holder.as<HloProto>()) return hlo::renumber(*compiled, scheme);
  if (auto* schedule = holder.as<ScheduleProto>()) return hlo::renumber(*schedule, scheme);
  return hlo::renumber(*dump::mut_module_of(holder), scheme);
}

bool holds_instructions(const Schema& type) {
  return type.is<HloModuleProtoWithConfig>() || type.is<HloModuleProto>() ||
         type.is<HloComputationProto>() || type.is<HloInstructionProto>();
}

}  // namespace

std::string write_hlo(const Document& document, const EncodedMessage& part,
                      const ConvertOptions& options, TextSink sink, bool can_undo) {
  const bool has_config = part.type->is<HloModuleProtoWithConfig>();
  const std::optional<EncodedMessage> encoded = dump::module_of(part);
  if (!encoded) throw document.has_no_module(*part.type);
  AnyMessage message = document.decode(has_config ? part : *encoded);
  edit_module(document, message, options);
  const HloModuleProto& module = *dump::module_of(message);
  const Box<HloModuleConfigProto> none;
  const HloModuleConfigProto& config =
      has_config ? *message.as<HloModuleProtoWithConfig>()->config : *none;
  if (options.is_for_reading) {
    hlo::write_text(module, sink, {!options.strip_metadata, options.large_constants}, config);
    return {};
  }
  const auto write_to = [&](TextSink to) {
    const auto written =
        hlo::write_exact_text(module, to, {!options.strip_metadata, options.drop_unknown}, config);
    if (!written)
      throw document.failure(written.error().message() +
                             "; --drop-unknown allows the loss, and binary has none");
  };
  if (!can_undo) write_to([](std::string_view /*chunk*/) {});
  write_to(sink);
  return note_on_what_is_left(part, module, config);
}

void edit_module(const Document& document, AnyMessage& part, const ConvertOptions& options) {
  const auto require = [&](const hlo::HloResult<void>& done) {
    if (!done) throw document.failure(done.error().message());
  };
  if ((options.zero_elided || options.renumber) && dump::module_of(part) == nullptr)
    throw document.has_no_module(part.schema());
  const auto& elided = document.outline().elided_constant;
  if (options.zero_elided) {
    require(hlo::fill_elided_constants(*dump::mut_module_of(part)));
  } else if (elided && !options.is_for_reading && options.syntax != Syntax::kHlo &&
             holds_instructions(part.schema())) {
    throw document.failure(
        elided->message() +
        "; dump with --xla_dump_large_constants, or let --zero-elided fill in zeros");
  }
  if (options.renumber) {
    require(renumber(part, *options.renumber == Ids::kInt ? hlo::IdScheme::kCounted
                                                          : hlo::IdScheme::kPerComputation));
  }
}

}  // namespace xlawire::tool
