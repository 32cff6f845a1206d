#include "recognise.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "survey.hpp"
#include "terminal.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::tool {
namespace {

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
    {"MemoryUsageReportProto", "memory_space_allocation_entries.allocation_entries.size"},
    {"MemoryUsageReportProto", "memory_space_allocation_entries.allocation_entries.hlo_text"},
    {"DebugOptions", "", 8},
    {"HloComputationProto", "instructions.shape.element_type"},
    {"HloInstructionProto", "shape.element_type", 3},
    {"LiteralProto", "shape.element_type", 2},
});

struct Magic {
  std::string_view start;
  std::string_view cause;
};

constexpr auto kMagics = std::to_array<Magic>({
    {"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", "this is a riegeli file, which xlawire does not read"},
    {"ML\xefR", "this is MLIR bytecode, not a protobuf message"},
    {"\177ELF", "this is machine code, not a protobuf message"},
    {"\x93NUMPY", "this is a NumPy array, not a protobuf message"},
    {"\x1f\x8b\x08", "this is gzipped twice; unzip it first"},
    {"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"},
    {"\xfd\x37zXZ", "this is compressed with xz; unpack it first"},
    {"PK\x03\x04", "this is a zip archive; unpack it first"},
});

constexpr std::string_view kMlirText = "this is MLIR text, not a protobuf message";
constexpr auto kFirstWords = std::to_array<Magic>({
    {"Failed to serialize",
     "this is XLA's \"Failed to serialize\" placeholder: XLA could not write "
     "the message, as happens past 2 GiB"},
    {"HloModule", "this is HLO text, not a protobuf message; dump with --xla_dump_hlo_as_proto"},
    {"module ", kMlirText},
    {"func.func ", kMlirText},
    {"\"builtin.module\"", kMlirText},
    {"; ModuleID", "this is LLVM IR, not a protobuf message"},
    {"{", "this is JSON, which xlawire writes but does not read"},
});

/// What follows a byte-order mark, white space, comments and the marker of `DebugString`.
std::string_view from_first_word(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    if (const std::string_view marker = detail::debug_marker(text); !marker.empty()) {
      text.remove_prefix(marker.size());
      continue;
    }
    if (!text.starts_with('#') && !text.starts_with("//")) return text;
    text.remove_prefix(std::min(text.size(), text.find('\n')));
  }
}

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

bool looks_like_text(std::string_view content) {
  if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) return true;
  // These include the tags of fields 1 to 3.
  const auto is_binary = [](unsigned char c) { return c <= 0x08 || (c >= 0x0e && c <= 0x1a); };
  if (std::ranges::any_of(content.substr(0, 4096), is_binary)) return false;
  const std::string_view words = from_first_word(content);
  return words.empty() || static_cast<unsigned char>(words[0]) < 0x80;
}

void refuse_other_formats(std::string_view content) {
  if (content.empty()) throw Failure("the file is empty");
  for (const auto& [start, cause] : kMagics) {
    if (content.starts_with(start)) throw Failure(std::string(cause));
  }
  if (!looks_like_text(content)) return;
  const std::string_view words = from_first_word(content);
  for (const auto& [start, cause] : kFirstWords) {
    if (words.starts_with(start)) throw Failure(std::string(cause));
  }
}

bool is_topology(std::string_view content) {
  const std::string_view start = content.substr(0, 512);
  return start.find("Topology", start.find("type.googleapis.com/xla.")) != std::string_view::npos;
}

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
  constexpr std::size_t kMostListed = 8;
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
  std::size_t most = 1;
  for (const Schema* type : all_types()) {
    Survey found = sample(*type, bytes);
    const bool is_signed = has_signature(found);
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
  if (readings.likely.empty()) add_best(other_fits);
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
    }
    parsed.error = fault_in(text, furthest);
  }
  if (parsed.likely.size() == 1) parsed.sure = parsed.likely[0];
  return parsed;
}

}  // namespace xlawire::tool
