#include "commands/modules.hpp"

#include "xlawire/dump/module.hpp"
#include "xlawire/hlo/elided.hpp"
#include "xlawire/hlo/exact_text.hpp"
#include "xlawire/hlo/print.hpp"
#include "xlawire/hlo/renumber.hpp"

namespace xlawire::tool {
namespace {

/// These record where a module has run. They do not change what it computes.
std::string placement_note(const HloModuleProto& module) {
  const bool has_shardings =
      module.spmd_output_sharding || !module.spmd_parameters_shardings.empty();
  if (!has_shardings && !module.device_assignment) return {};
  return concat({"HLO text leaves out the module's ",
                 has_shardings ? "SPMD shardings" : "device assignment"});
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
  return placement_note(module);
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
