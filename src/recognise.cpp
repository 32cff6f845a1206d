#include "recognise.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "other_formats.hpp"
#include "survey.hpp"
#include "terminal.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::tool {
namespace {

constexpr std::size_t kMostListed = 8;

/// What a real file of a type always has, in any release.
struct Signature {
  std::string_view type;
  std::string_view path;
  std::size_t fields_set = 1;
};

// A type may have several. The first is the reading of a file that holds only a module in field 1.
constexpr auto kSignatures = std::to_array<Signature>({
    {"HloProto", "hlo_module.computations.instructions.opcode"},
    {"HloModuleProto", "computations.instructions.opcode"},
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
bool stops_abruptly(std::string_view text, std::size_t fault) {
  return fault >= text.size() || (text.find('\n', fault) == std::string_view::npos &&
                                  !text.ends_with('}') && !text.ends_with('"'));
}

bool has_signature(const Survey& found) {
  return found.contradictions == 0 && found.unknown <= found.known &&
         std::ranges::any_of(kSignatures, [&](const Signature& signature) {
           return signature.type == found.type->name && found.has(signature.path) &&
                  found.fields_set() >= signature.fields_set;
         });
}

bool is_dump_type(const Schema* type) {
  return std::ranges::count(kSignatures, type->name, &Signature::type) != 0;
}

/// Whether a type without a signature may be suggested. Any payload parses as packed numbers or as
/// bytes, and any number as a number, so only nested messages that fit closely are evidence.
bool is_convincing(const Survey& found) {
  constexpr std::size_t kKnownPerUnknown = 16;
  return found.nested != 0 && !found.hides_message &&
         found.unknown * kKnownPerUnknown <= found.known;
}

/// An executable's bytes may hold a module, in which other types would know more fields. Only a
/// snapshot's argument can pass for its options, and then the argument's shape reads as a layout.
bool is_plainly_executable(const Survey& found) {
  return found.type->name == "ExecutableAndOptionsProto" &&
         !found.has("compile_options.argument_layouts");
}

/// Of the types whose signature a file has, the one to describe it by.
const Survey& best_of(const std::vector<Survey>& fits) {
  return *std::ranges::max_element(fits, {}, [](const Survey& found) {
    return std::pair(found.known, found.type->name == kSignatures[0].type);
  });
}

std::string fault_in(std::string_view text, const TextError& error) {
  return error.message() + (stops_abruptly(text, error.offset) ? "; the file may be cut off" : "");
}

/// Accepts a text whose only fault is that some of its names are unknown. All `candidates`
/// stop at the same name, so what follows that must tell them apart.
void try_as_newer(const std::vector<const Schema*>& candidates, std::string_view text,
                  std::size_t known_per_unknown, ParsedText& parsed) {
  std::size_t most = 0;
  for (const Schema* type : candidates) {
    std::vector<std::string> skipped;
    auto bytes = text_to_wire(*type, text, skipped);
    const std::size_t known = bytes ? survey(*type, detail::byte_span(*bytes)).known : 0;
    if (known == 0 || known < known_per_unknown * skipped.size()) continue;
    if (known > most) {
      most = known;
      parsed = {{nullptr, {type}},
                std::move(*bytes),
                text_to_wire(*type, text).error().message(),
                std::move(skipped)};
    } else if (known == most && parsed.likely[0]->name != kSignatures[0].type &&
               is_dump_type(type) == is_dump_type(parsed.likely[0])) {
      parsed.likely.push_back(type);
    }
  }
}

}  // namespace

std::optional<ByteSpan> framed_header(ByteSpan bytes) {
  const Byte* p = bytes.data();
  const Byte* end = p + bytes.size();
  std::uint64_t length = 0;
  if (detail::failed(detail::read_varint(p, end, length))) return std::nullopt;
  const ByteSpan header(p, std::min<std::uint64_t>(length, detail::distance(p, end)));
  const Survey found = sample(type_named("HloUnoptimizedSnapshot"), header);
  const bool has_only_sizes = !found.error && found.unknown == 0 &&
                              found.has("partitions.arguments_descriptors.argument_size_bytes");
  return has_signature(found) || has_only_sizes ? std::optional(header) : std::nullopt;
}

std::string Readings::list() const {
  std::string text;
  for (std::size_t i = 0; i != likely.size(); ++i) {
    if (i == kMostListed) return concat({text, " or ", std::to_string(likely.size() - i), " more"});
    text += concat({i == 0 ? "" : i + 1 == likely.size() ? " or " : ", ", name_of(*likely[i])});
  }
  return text;
}

// The type that knows the most fields wins, if the file has that type's signature. The types
// without one compete too, so that a file of theirs is not taken for its nearest relative.
Readings binary_readings(ByteSpan bytes) {
  std::vector<Survey> signed_fits;
  std::vector<Survey> other_fits;
  std::vector<Survey> merging_fits;
  std::size_t most = 1;
  for (const Schema* type : all_types()) {
    Survey found = sample(*type, bytes);
    const bool is_signed = has_signature(found);
    if (found.doubled) {
      if (is_signed) merging_fits.push_back(std::move(found));
      continue;
    }
    if (is_signed && is_plainly_executable(found)) return {type, {type}};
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
    if (found.type->name == kSignatures[0].type && found.known == most && found.fields_set() == 1 &&
        std::ranges::all_of(signed_fits, [&](const Survey& rival) {
          return rival.known != most || rival.fields_set() == 1;
        })) {
      readings = {found.type, {found.type}};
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

ParsedText parse_text(std::string_view text, const Schema* type) {
  ParsedText parsed;
  const std::size_t first_word = text.size() - from_first_word(text).size();
  TextError furthest;
  std::vector<const Schema*> nearest;
  const auto attempt = [&](const Schema& candidate) {
    auto bytes = text_to_wire(candidate, text);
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
  if (type == nullptr && first_word == text.size()) {
    parsed.error = "the file is empty but for white space or comments";
    return parsed;
  }
  // Names say far more than numbers, so a parse that succeeds counts here.
  attempt(type != nullptr ? *type : type_named(kSignatures[0].type));
  for (const bool dump_types : {true, false}) {
    if (type != nullptr || !parsed.likely.empty()) break;
    for (const Schema* candidate : all_types()) {
      if (is_dump_type(candidate) == dump_types) attempt(*candidate);
    }
  }
  // A type that the user has named needs less proof.
  if (parsed.likely.empty()) try_as_newer(nearest, text, type == nullptr ? 3 : 0, parsed);
  if (parsed.likely.empty()) {
    if (type == nullptr && furthest.offset == first_word &&
        furthest.code == TextErrorCode::kUnknownName) {
      furthest.reason = "this text is not an XLA message: its first word is no field of any type";
    } else if (nearest.size() > 1 &&
               furthest.reason.starts_with(concat({nearest[0]->name, " has no field"}))) {
      // The fields so far fit several types, so to name one of them would be a guess.
      furthest.reason.replace(0, nearest[0]->name.size(), "each type that fits up to here");
    }
    parsed.error = fault_in(text, furthest);
  }
  if (parsed.likely.size() == 1) parsed.sure = parsed.likely[0];
  return parsed;
}

}  // namespace xlawire::tool
