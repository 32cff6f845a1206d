// Prints HLO text, as XLA does.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "xlawire/hlo/text/printer.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

// Each `write_text` returns whether the sink has taken everything.

/// A broken module prints too: an id that leads nowhere shows as `%?7`.
inline bool write_text(const HloModuleProto& module, TextSink sink,
                       const PrintOptions& options = {}, const HloModuleConfigProto& config = {}) {
  const detail::Links links(module);
  detail::Printer printer(sink, options, links);
  printer.print_module(config);
  return printer.flush();
}

/// The header also shows settings of the config, such as `num_partitions`.
inline bool write_text(const HloModuleProtoWithConfig& both, TextSink sink,
                       const PrintOptions& options = {}) {
  return write_text(*both.hlo_module, sink, options, *both.config);
}

inline bool write_text(Computation computation, TextSink sink, const PrintOptions& options = {}) {
  detail::Printer printer(sink, options, *computation.place().graph);
  printer.print_computation(computation.place().position);
  return printer.flush();
}

/// One line, without its end.
inline bool write_text(Node node, TextSink sink, const PrintOptions& options = {}) {
  detail::Printer printer(sink, options, *node.place().graph);
  printer.print_instruction(node.place().position);
  return printer.flush();
}

inline bool write_text(const OpSharding& sharding, TextSink sink,
                       const PrintOptions& options = {}) {
  detail::Writer writer(sink, options);
  detail::Sharding::with(writer, sharding);
  return writer.flush();
}

template <class T>
concept Printable =
    std::same_as<T, HloModuleProto> || std::same_as<T, HloModuleProtoWithConfig> ||
    std::same_as<T, Computation> || std::same_as<T, Node> || std::same_as<T, OpSharding>;

std::string to_text(const Printable auto& part, const PrintOptions& options = {}) {
  std::string text;
  hlo::write_text(
      part, [&](std::string_view chunk) { detail::append_chunk(text, chunk); }, options);
  return text;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
