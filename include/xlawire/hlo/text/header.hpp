// The settings on a module's first line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>

#include "xlawire/hlo/text/syntax.hpp"
#include "xlawire/xla/module_config.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// XLA prints these lists in the order of a key, with a space inside each brace.
template <TextIo Io, class T>
bool sorted_entries(Io& io, T& entries, const auto& key, const auto& each) {
  if constexpr (Io::kReads) {
    return io.list("{", ",", "}", entries, each);
  } else {
    for (const char* before = "{ "; const auto* entry : sorted_by(entries, key)) {
      io.put(std::exchange(before, ", "));
      each(*entry);
    }
    return io.symbols(" }");
  }
}

inline bool alias_kind(Writer& out, Kind kind) {
  return out.symbols(kind == Kind::kMayAlias ? ", may-alias" : ", must-alias");
}
inline bool alias_kind(Reader& in, Kind& kind) {
  kind = Kind::kMayAlias;
  if (!in.accept(',') || in.accept_word("may-alias")) return true;
  kind = Kind::kMustAlias;
  return in.accept_word("must-alias") || in.expected("may-alias or must-alias");
}

/// As in `(0, {1}`, without the closing bracket.
bool parameter_part(TextIo auto& io, auto& entry) {
  return io.symbols("(") && io.value(entry.parameter_number) && io.symbols(", ") &&
         NumberList::with(io, entry.parameter_shape_index);
}

inline bool entry_layout(Writer& out, const ProgramShapeProto& signature) {
  out.put("{(");
  for (std::size_t i = 0; const ShapeProto& parameter : signature.parameters) {
    put_separator(out, i++);
    out.value(parameter);
  }
  return out.symbols(")->") && out.value(*signature.result) && out.symbols("}");
}
inline bool entry_layout(Reader& in, ProgramShapeProto& signature) {
  return in.expect('{') &&
         in.list("(", ",", ")", signature.parameters,
                 [&](ShapeProto& shape) { return in.value(shape); }) &&
         in.symbols("->") && in.value(signature.result.mut()) && in.expect('}');
}

/// One truth value stands for a list of one.
template <TextIo Io>
bool truth_list(Io& io, auto& values) {
  if constexpr (Io::kReads) {
    if (io.peek() != '{') return io.value((values = {false})[0]);
  }
  return Braced<Plain>::with(io, values);
}

/// Calls `field` as for a `record`. `recovery_table()` handles the one field that holds modules.
template <TextIo Io>
void header_fields(Io& io, const auto& field, auto& module, auto& config,
                   const auto& recovery_table) {
  field("is_scheduled", module.schedule.has_value(), [&] {
    bool is_scheduled = true;
    if (!io.value(is_scheduled)) return false;
    if (is_scheduled) inside(module.schedule);
    return true;
  });
  field("input_output_alias", !module.input_output_alias->entries.empty(), [&] {
    const auto key = [](const auto& alias) -> const auto& { return alias.output_shape_index; };
    return sorted_entries(io, inside(module.input_output_alias).entries, key, [&](auto& alias) {
      return NumberList::with(io, alias.output_shape_index) && io.symbols(": ") &&
             parameter_part(io, alias) && alias_kind(io, alias.kind) && io.symbols(")");
    });
  });
  field("buffer_donor", !module.buffer_donor->entries.empty(), [&] {
    const auto key = [](const auto& donor) {
      return std::tie(donor.parameter_number, donor.parameter_shape_index);
    };
    return sorted_entries(io, inside(module.buffer_donor).entries, key, [&](auto& donor) {
      return parameter_part(io, donor) && io.symbols(")");
    });
  });
  if_set(io, field, "alias_passthrough_params", config.alias_passthrough_params);
  auto& signature = Io::kReads || config.entry_computation_layout ? config.entry_computation_layout
                                                                  : module.host_program_shape;
  field("entry_computation_layout", signature.has_value(),
        [&] { return entry_layout(io, inside(signature)); });
  const auto propagation = [&](std::string_view name, auto& values) {
    field(name, values.size() > 1 || (values.size() == 1 && values[0]),
          [&] { return truth_list(io, values); });
  };
  propagation("allow_spmd_sharding_propagation_to_parameters",
              config.allow_spmd_sharding_propagation_to_parameters);
  propagation("allow_spmd_sharding_propagation_to_output",
              config.allow_spmd_sharding_propagation_to_output);
  field("replica_count", config.replica_count > 1, [&] { return io.value(config.replica_count); });
  field("num_partitions", config.num_partitions > 1,
        [&] { return io.value(config.num_partitions); });
  field("frontend_attributes", Frontend::is_shown(module.frontend_attributes),
        [&] { return Frontend::with(io, module.frontend_attributes); });
  field("origin_recovery_table", !module.original_value_recovery_table->entries.empty(),
        recovery_table);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
