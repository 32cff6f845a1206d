// Reads a whole module.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "xlawire/hlo/text/frames.hpp"
#include "xlawire/hlo/text/header.hpp"
#include "xlawire/hlo/text/instruction_parser.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

class Parser final : public InstructionParser {
 public:
  using InstructionParser::InstructionParser;

  bool read(HloModuleProtoWithConfig& result) {
    HloModuleProto& module = result.hlo_module.mut();
    HloModuleConfigProto& config = result.config.mut();
    config.replica_count = config.num_partitions = 1;
    config.allow_spmd_sharding_propagation_to_output =
        config.allow_spmd_sharding_propagation_to_parameters = {false};
    if (!start()) return false;
    const bool has_header = accept_word("HloModule");
    if (has_header && !read_header(module, config)) return false;
    if (word() == "FileNames" && !frame_tables(reader(), module.stack_frame_index.mut()))
      return false;

    if (has_header || is_at_computation()) {
      do {
        if (!read_computation()) return false;
      } while (!at_end());
    } else {
      if (!read_lone_instruction()) return false;
      module.name = "_";
      module.schedule.mut();
    }
    if (!assembly_.finish(*this, entry_, module)) return false;
    if (module.name.empty()) module.name = "module_" + module.entry_computation_name;
    settle_signature(module, config);
    config.use_spmd_partitioning = config.num_partitions != 1;
    return true;
  }

 private:
  Reader& reader() { return *this; }

  /// To XLA a colon is part of the name before it, and so never needed.
  bool name_with_colon(std::string_view& found, std::string_view wanted) {
    if (!name(found, wanted)) return false;
    accept(':');
    return true;
  }

  [[nodiscard]] bool is_at_computation() const {
    const std::string_view first = word_at(peek() == '%' ? position() + 1 : position());
    return first == "ENTRY" ||
           (!first.empty() && !is_at_shape(*this) && (after(first) == '{' || after(first) == '('));
  }

  bool read_header(HloModuleProto& module, HloModuleConfigProto& config) {
    std::string_view given;
    // XLA prints a module without a name, but cannot read it.
    if (peek() != ',' && !name_with_colon(given, "the module's name")) return false;
    module.name = legal_name(given);
    const auto fields = [&](const auto& field) {
      header_fields(reader(), field, module, config, [&] {
        return read_recovery_table(module.original_value_recovery_table.mut());
      });
    };
    for (std::uint32_t seen = 0; accept(',');) {
      open_attribute = "HloModule";
      if (!one_of(fields, seen)) return false;
    }
    return true;
  }

  bool read_computation() {
    const char* start = position();
    const bool is_entry = accept_word("ENTRY");
    std::string_view given;
    if (!name(given, "a computation")) return false;
    const std::int64_t id = assembly_.id_of(given);
    if (assembly_[id].is_read())
      return fail(TextErrorCode::kDuplicate, given.data(),
                  {"there is a computation ", given, " already"});
    if (is_entry && std::exchange(entry_, id) != 0)
      return fail(start, {"a module has only one ENTRY"});

    // Like XLA, it checks only the result of a signature.
    const auto parameter = [&] {
      std::string_view ignored;
      Box<ShapeProto> shape;
      return name_with_colon(ignored, "a parameter") && read_usual_shape(shape, ']');
    };
    ShapeProto result;
    const bool has_signature = peek() == '(';
    if (has_signature && !(sequence("(", ',', ")", parameter) && symbols("->") && value(result)))
      return false;
    if (!charge(sizeof(Assembly::Definition)) || !read_instructions(id, given)) return false;
    if (has_signature && !inference_.require_same({"the result of ", given}, result, {"its root"},
                                                  *assembly_[id].root().shape)) {
      return fail(start, {inference_.error.c_str()});
    }
    open_attribute = "a computation";
    const auto fields = [&](const auto& field) {
      if_set(reader(), field, "execution_thread", assembly_[id].proto.execution_thread);
    };
    for (std::uint32_t seen = 0; accept(',');) {
      if (!one_of(fields, seen)) return false;
    }
    return true;
  }

  /// The header's layouts are what the module's caller gets.
  static void settle_signature(HloModuleProto& module, HloModuleConfigProto& config) {
    if (!config.entry_computation_layout) {
      config.entry_computation_layout = module.host_program_shape;
      return;
    }
    ProgramShapeProto& given = config.entry_computation_layout.mut();
    given.parameter_names = module.host_program_shape->parameter_names;
    given.parameter_names.resize(given.parameters.size());
    module.host_program_shape = given;
  }

  bool read_recovery_table(OriginalValueRecoveryTableProto& table) {
    if (!expect('{')) return false;
    while (!accept('}')) {
      OriginalValueRecoveryTableProto::Entry& entry = table.entries.emplace_back();
      if (!charge(kBytesPerShape) || !OriginalArray::with(reader(), entry.old_original_array) ||
          !expect(':') || !OriginalArray::with(reader(), entry.new_original_array)) {
        return false;
      }
      constexpr std::uint32_t kLevelsToModule = 3;
      if (accept(',') &&
          !nested([&] { return read_quoted_module(entry.recovery_module); }, kLevelsToModule))
        return false;
    }
    return true;
  }

  bool read_quoted_module(Box<HloModuleProto>& module) {
    const char* start = position();
    std::string_view text;
    if (!string(text) || !charge(text.size() + sizeof(Parser))) return false;
    Parser inner(text, options);
    inner.memory_left = memory_left;
    inner.depth = depth;
    HloModuleProtoWithConfig read;
    if (!inner.read(read))
      return fail(inner.error().code, start,
                  {"in this quoted module: ", inner.error().reason.c_str()});
    memory_left = inner.memory_left;
    module = std::move(read.hlo_module);
    return true;
  }

  std::int64_t entry_ = 0;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
