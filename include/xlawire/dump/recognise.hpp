// Tells from a file's content which type of message it holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/dump/other_formats.hpp"
#include "xlawire/dump/survey.hpp"
#include "xlawire/dump/types.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

/// The most types that an error names.
inline constexpr std::size_t kMostListed = 8;

struct Readings {
  /// The types that fit best.
  std::vector<const Schema*> likely{};
  /// Null unless the content leaves no doubt.
  const Schema* sure = nullptr;
  /// If neither is set, a type that would fit but for a single field that occurs several times.
  const Schema* merging = nullptr;
};

struct ParsedText {
  /// The types that fit best. Names leave no doubt, so if that is one type, it is sure.
  std::vector<const Schema*> likely{};
  /// The encoding, if there is one such type.
  std::string bytes{};
  /// From the type that got furthest, if none fits whole.
  DumpError error{};
  /// The few unknown names that the encoding lacks. `error` is about the first.
  std::vector<std::string> skipped{};
};

/// What a real file of a type always has, in any release.
struct Signature {
  std::string_view type;
  std::string_view path;
  std::size_t fields_set = 1;
};

/// Some twenty types fit a file that holds only a module in field 1. This is the one that XLA
/// dumps.
inline constexpr std::string_view kModuleHolder = "HloProto";

/// A type may have several.
inline constexpr auto kSignatures = std::to_array<Signature>({
    {"HloProto", "hlo_module.computations.instructions.opcode"},
    {"HloModuleProto", "computations.instructions.opcode"},
    {"HloModuleProtoWithConfig", "config.entry_computation_layout.result.element_type", 2},
    {"HloSnapshot", "hlo.hlo_module.computations.instructions.opcode"},
    {"HloSnapshot", "arguments.shape.element_type"},
    {"HloUnoptimizedSnapshot", "hlo_module.computations.instructions.opcode"},
    {"HloUnoptimizedSnapshot", "partitions.arguments.shape.element_type"},
    {"HloUnoptimizedSnapshot", "partitions.arguments_descriptors.argument_size_bytes", 2},
    {"ExecuteGraphRequest", "computation.computations.instructions.opcode"},
    {"ExecuteResponse", "output.handle", 2},
    {"HloProfilePrinterData", "computation_infos.instruction_infos.long_name"},
    {"HloExecutionProfileData", "printer_data.computation_infos.instruction_infos.long_name"},
    {"CompileOptionsProto", "executable_build_options.debug_options"},
    {"CompileOptionsProto", "executable_build_options.num_replicas"},
    {"CompileOptionsProto", "env_option_overrides.value.string_field"},
    {"CompileOptionsProto", "env_option_overrides.value.bool_field"},
    {"CompileOptionsProto", "env_option_overrides.value.int_field"},
    {"CompileOptionsProto", "env_option_overrides.value.double_field"},
    {"ExecutableAndOptionsProto", "compile_options.executable_build_options.debug_options", 2},
    {"ExecutableAndOptionsProto", "compile_options.executable_build_options.num_replicas", 2},
    {"MemoryUsageReportProto", "memory_space_allocation_entries.allocation_entries.size"},
    {"MemoryUsageReportProto", "memory_space_allocation_entries.allocation_entries.hlo_text"},
    {"DebugOptions", "", 8},
    {"HloComputationProto", "instructions.shape.element_type"},
    {"HloInstructionProto", "shape.element_type", 3},
    {"LiteralProto", "shape.element_type", 2},
});

/// Whether a fault lies in the last line, and that line looks unfinished.
inline bool stops_abruptly(std::string_view text, std::size_t fault) {
  return fault >= text.size() || (text.find('\n', fault) == std::string_view::npos &&
                                  !text.ends_with('}') && !text.ends_with('"'));
}

inline bool has_signature(const Survey& found) {
  return found.contradictions == 0 && found.unknown <= found.known &&
         std::ranges::any_of(kSignatures, [&](const Signature& signature) {
           return signature.type == found.type->name && found.has(signature.path) &&
                  found.fields_set() >= signature.fields_set;
         });
}

inline bool is_dump_type(const Schema* type) {
  return std::ranges::count(kSignatures, type->name, &Signature::type) != 0;
}

/// Whether a type without a signature may be suggested. Any payload parses as packed numbers or as
/// bytes, and any number as a number, so only nested messages that fit closely are evidence. One
/// field with a module in it says nothing of the message around that.
inline bool is_convincing(const Survey& found) {
  constexpr std::size_t kKnownPerUnknown = 16;
  const bool only_wraps_module =
      found.fields_set() == 1 && std::ranges::any_of(found.type->fields, [&](const auto& field) {
        return field.child == &schema_of<HloModuleProto>() && found.has(field.name);
      });
  return found.nested != 0 && !found.hides_message && !only_wraps_module &&
         found.unknown * kKnownPerUnknown <= found.known;
}

/// An executable's bytes may hold a module, in which other types would know more fields. Only a
/// snapshot's argument can pass for its options, and then the argument's shape reads as a layout.
inline bool is_plainly_executable(const Survey& found) {
  return found.type->name == "ExecutableAndOptionsProto" &&
         !found.has("compile_options.argument_layouts");
}

/// Of the types whose signature a file has, the one to describe it by.
inline const Survey& best_of(const std::vector<Survey>& fits) {
  return *std::ranges::max_element(fits, {}, [](const Survey& found) {
    return std::pair(found.known, found.type->name == kModuleHolder);
  });
}

/// For protobuf's text format or its JSON. `skipped` is a vector for unknown names, or nothing.
Result<std::string, TextError> to_wire(const Schema& type, std::string_view text,
                                       auto&... skipped) {
  return is_json(text) ? json_to_wire(type, text, skipped...)
                       : text_to_wire(type, text, skipped...);
}

/// Accepts a text whose only fault is that some of its names are unknown. All `candidates`
/// stop at the same name, so what follows that must tell them apart.
inline void try_as_newer(const std::vector<const Schema*>& candidates, std::string_view text,
                         std::size_t known_per_unknown, ParsedText& parsed) {
  std::size_t most = 0;
  for (const Schema* type : candidates) {
    std::vector<std::string> skipped;
    auto bytes = to_wire(*type, text, skipped);
    const std::size_t known = bytes ? survey(*type, byte_span(*bytes)).known : 0;
    if (known == 0 || known < known_per_unknown * skipped.size()) continue;
    if (known > most) {
      most = known;
      parsed = {{type},
                std::move(*bytes),
                {DumpErrorCode::kUnknownNames, to_wire(*type, text).error().message()},
                std::move(skipped)};
    } else if (known == most && parsed.likely[0]->name != kModuleHolder &&
               is_dump_type(type) == is_dump_type(parsed.likely[0])) {
      parsed.likely.push_back(type);
    }
  }
}

/// The header of a framed snapshot, or as much of it as there is; empty for other content.
inline std::optional<ByteSpan> framed_header(ByteSpan bytes) {
  const Byte* p = bytes.data();
  const Byte* end = p + bytes.size();
  std::uint64_t length = 0;
  if (failed(read_varint(p, end, length))) return std::nullopt;
  const ByteSpan header(p, std::min<std::uint64_t>(length, distance(p, end)));
  const Survey found = sample(schema_of<HloUnoptimizedSnapshot>(), header);
  const bool has_only_sizes = !found.error && found.unknown == 0 &&
                              found.has("partitions.arguments_descriptors.argument_size_bytes");
  return has_signature(found) || has_only_sizes ? std::optional(header) : std::nullopt;
}

/// The type that knows the most fields wins, if the file has that type's signature. The types
/// without one compete too, so that a file of theirs is not taken for its nearest relative. A file
/// that is cut off or damaged is recognised by what is left.
inline Readings binary_readings(ByteSpan bytes) {
  std::vector<Survey> signed_fits;
  std::vector<Survey> other_fits;
  std::vector<Survey> merging_fits;
  std::size_t most = 1;
  for (const MessageType* candidate : kTypes) {
    const Schema* type = &candidate->schema;
    Survey found = sample(*type, bytes);
    const bool is_signed = has_signature(found);
    if (found.doubled) {
      if (is_signed) merging_fits.push_back(std::move(found));
      continue;
    }
    if (is_signed && is_plainly_executable(found)) return {{type}, type};
    if (!is_signed && (found.error || found.contradictions != 0 || found.unknown > found.known)) {
      continue;
    }
    most = std::max(most, found.known);
    (is_signed ? signed_fits : other_fits).push_back(std::move(found));
  }

  Readings readings;
  const auto add_best = [&](const std::vector<Survey>& fits) {
    for (const Survey& found : fits) {
      if (found.known == most) readings.likely.push_back(found.type);
    }
  };
  add_best(signed_fits);
  if (readings.likely.size() == 1) readings.sure = readings.likely[0];
  for (const Survey& found : signed_fits) {
    // Only a module in field 1: no reading that fits as well knows a second field.
    if (found.type->name == kModuleHolder && found.known == most && found.fields_set() == 1 &&
        std::ranges::all_of(signed_fits, [&](const Survey& rival) {
          return rival.known != most || rival.fields_set() == 1;
        })) {
      readings = {{found.type}, found.type};
    }
  }
  if (!merging_fits.empty()) {
    const Survey& list = best_of(merging_fits);
    const bool wins_tie = list.known == most && readings.likely.empty();
    if (list.known > most || wins_tie) return {.merging = list.type};
  }
  if (!readings.likely.empty()) return readings;
  std::erase_if(other_fits, [](const Survey& found) { return !is_convincing(found); });
  add_best(other_fits);
  // What fits so many types is too plain to speak for any.
  if (readings.likely.size() > kMostListed) readings.likely.clear();
  return readings;
}

/// Parses text as `type`; with none, as whatever fits.
inline ParsedText parse_text(std::string_view text, const Schema* type) {
  ParsedText parsed;
  std::string_view words = from_first_word(text);
  if (is_json(text)) words = from_first_word(words.substr(1));
  const std::size_t first_word = text.size() - words.size();
  TextError furthest;
  std::vector<const Schema*> nearest;
  const auto attempt = [&](const Schema& candidate) {
    auto bytes = to_wire(candidate, text);
    if (bytes) {
      parsed.likely.push_back(&candidate);
      parsed.bytes = std::move(*bytes);
    } else if (nearest.empty() || bytes.error().offset > furthest.offset) {
      furthest = bytes.error();
      nearest = {&candidate};
    } else if (bytes.error().offset == furthest.offset && &candidate != nearest[0] &&
               (furthest.offset > first_word || is_dump_type(&candidate))) {
      nearest.push_back(&candidate);
    }
  };
  if (type == nullptr && (is_json(text) ? words.starts_with('}') : words.empty())) {
    parsed.error = {DumpErrorCode::kOtherFormat,
                    is_json(text) ? "this JSON has no fields to tell its type by"
                                  : "the file is empty but for white space or comments"};
    return parsed;
  }
  // Names say far more than numbers, so a parse that succeeds counts here.
  attempt(type != nullptr ? *type : schema_of<HloProto>());
  for (const bool dump_types : {true, false}) {
    if (type != nullptr || !parsed.likely.empty()) break;
    for (const MessageType* candidate : kTypes) {
      if (is_dump_type(&candidate->schema) == dump_types) attempt(candidate->schema);
    }
  }
  // A type that the caller has named needs no proof.
  constexpr std::size_t kKnownPerUnknown = 3;
  if (parsed.likely.empty())
    try_as_newer(nearest, text, type == nullptr ? kKnownPerUnknown : 0, parsed);
  if (!parsed.likely.empty()) return parsed;

  parsed.error.code = DumpErrorCode::kMalformed;
  if (type == nullptr && furthest.offset == first_word &&
      furthest.code == TextErrorCode::kUnknownName) {
    parsed.error.code = DumpErrorCode::kOtherFormat;
    furthest.path.clear();
    furthest.reason = "this text is not an XLA message: its first word is no field of any type";
  } else if (nearest.size() > 1 &&
             furthest.reason.starts_with(concatenate({nearest[0]->name, " has no field"}))) {
    // The fields so far fit several types, so to name one of them would be a guess.
    furthest.path.clear();
    furthest.reason.replace(0, nearest[0]->name.size(), "each type that fits up to here");
  }
  parsed.error.text = furthest.message();
  if (stops_abruptly(text, furthest.offset)) parsed.error.text += "; the file may be cut off";
  return parsed;
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
