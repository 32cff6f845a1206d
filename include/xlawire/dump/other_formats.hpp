// Tells text from binary, and names the files that lie among XLA's dumps and are not ours.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "xlawire/dump/survey.hpp"
#include "xlawire/text/scanner.hpp"
#include "xlawire/xla/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

struct Magic {
  std::string_view start;
  std::string_view cause;
};

inline constexpr auto kMagics = std::to_array<Magic>({
    {"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", "this is a riegeli file, which xlawire does not read"},
    {"ML\xefR", "this is MLIR bytecode, not a protobuf message"},
    {"\177ELF", "this is machine code, not a protobuf message"},
    {"\x93NUMPY", "this is a NumPy array, not a protobuf message"},
    {"\x1f\x8b\x08", "this is gzipped; unzip it first"},
    {"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"},
    {"\xfd\x37zXZ", "this is compressed with xz; unpack it first"},
    {"PK\x03\x04", "this is a zip archive; unpack it first"},
});

inline constexpr std::string_view kMlirText = "this is MLIR text, not a protobuf message";
inline constexpr auto kFirstWords = std::to_array<Magic>({
    {"Failed to serialize",
     "this is XLA's \"Failed to serialize\" placeholder: XLA could not write "
     "the message, as happens past 2 GiB"},
    {"module @", kMlirText},
    {"module attributes", kMlirText},
    {"module {", kMlirText},
    {"func.func ", kMlirText},
    {"\"builtin.module\"", kMlirText},
    {"; ModuleID", "this is LLVM IR, not a protobuf message"},
});

/// The first payload of a field, then of a field in that, and so on. Empty if there is none.
inline ByteSpan payload_at(ByteSpan message, std::initializer_list<std::uint32_t> numbers) {
  for (const std::uint32_t number : numbers) {
    ByteSpan found;
    FieldWalk walk(kNoFields, message, kDeepest);
    for (WalkedField token; found.empty() && walk.next(token);) {
      if (token.tag == make_tag(number, WireType::kLengthDelimited)) found = token.payload();
    }
    message = found;
  }
  return message;
}

// `platform_specific_topology.type_url`
inline bool is_topology(ByteSpan bytes) {
  const std::string_view url = chars(payload_at(bytes, {9, 1}));
  return url.starts_with("type.googleapis.com/xla.") &&
         url.find("Topology") != std::string_view::npos;
}

// `planes.name`
inline bool is_trace(ByteSpan bytes) {
  const std::string_view name = chars(payload_at(bytes, {1, 2}));
  return name.starts_with("/host:") || name.starts_with("/device:") || name == "Task Environment";
}

// `iterations`, with nothing but literals in `arguments`, `result` and `reference_result`.
inline bool is_run_literals(ByteSpan bytes) {
  const ByteSpan iteration = payload_at(bytes, {1});
  FieldWalk walk(kNoFields, iteration, kDeepest);
  for (WalkedField token; walk.next(token);) {
    if (number_of(token.tag) < 2 || number_of(token.tag) > 4 || !token.is_delimited()) return false;
    const Survey found = sample(schema_of<LiteralProto>(), token.payload());
    if (found.unknown != 0 || !found.has("shape.element_type")) return false;
  }
  return !iteration.empty() && !failed(walk.error());
}

// `saved_model_schema_version: 1`, then `meta_graphs.meta_info_def` and `graph_def.node`.
inline bool is_saved_model(ByteSpan bytes) {
  return chars(bytes).starts_with("\x08\x01\x12") && !payload_at(bytes, {2, 1}).empty() &&
         !payload_at(bytes, {2, 2, 1}).empty();
}

// `gpu_device_info.threads_per_block_limit` and `platform_name`
inline bool is_gpu_target(ByteSpan bytes) {
  const std::string_view platform = chars(payload_at(bytes, {2}));
  return chars(payload_at(bytes, {1})).starts_with('\x08') &&
         (platform == "CUDA" || platform == "ROCM" || platform == "SYCL");
}

struct OtherMessage {
  std::string_view what;
  /// The name that its text starts with.
  std::string_view first_field;
  bool (*is_binary)(ByteSpan);
};

inline constexpr auto kOtherMessages = std::to_array<OtherMessage>({
    {"a PJRT topology", "platform_id", is_topology},
    {"a profiler trace (XSpace)", "planes", is_trace},
    {"the output of run_hlo_module (RunHloModuleLiterals)", "iterations", is_run_literals},
    {"a TensorFlow SavedModel", "saved_model_schema_version", is_saved_model},
    {"a GPU target config (GpuTargetConfigProto)", "gpu_device_info", is_gpu_target},
});

/// What follows a byte-order mark, white space, comments and the marker of `DebugString`.
inline std::string_view from_first_word(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    if (const std::string_view marker = debug_marker(text); !marker.empty()) {
      text.remove_prefix(marker.size());
      continue;
    }
    if (!text.starts_with('#') && !text.starts_with("//")) return text;
    // A comment of HLO text also ends at a lone carriage return.
    text.remove_prefix(std::min(text.size(), text.find_first_of(text[0] == '#' ? "\n" : "\r\n")));
  }
}

/// No other text that XLA writes starts with a brace.
inline bool is_json(std::string_view text) { return from_first_word(text).starts_with('{'); }

inline bool looks_like_text(std::string_view content) {
  // UTF-16, which the parser refuses by name.
  if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) return true;
  constexpr std::size_t kSampledSize = 4096;
  // No text has these control codes, and the tags of fields 1 to 3 are among them.
  const auto is_binary = [](unsigned char c) { return c <= 0x08 || (c >= 0x0e && c <= 0x1a); };
  if (std::ranges::any_of(content.substr(0, kSampledSize), is_binary)) return false;
  const std::string_view words = from_first_word(content);
  return words.empty() || static_cast<unsigned char>(words[0]) < 0x80;
}

/// Says what the content is, if that is a known format other than protobuf's; else empty.
inline std::string_view other_format(std::string_view content) {
  if (content.empty()) return "the file is empty";
  for (const auto& [start, cause] : kMagics) {
    if (content.starts_with(start)) return cause;
  }
  const std::string_view words = looks_like_text(content) ? from_first_word(content) : "";
  for (const auto& [start, cause] : kFirstWords) {
    if (words.starts_with(start)) return cause;
  }
  return {};
}

/// Names the content, if that is a known message that the schema lacks; else empty.
inline std::string_view other_message(ByteSpan bytes) {
  const bool is_text = looks_like_text(chars(bytes));
  const std::string_view words = is_text ? from_first_word(chars(bytes)) : "";
  const std::string_view first_word(words.begin(), std::ranges::find_if_not(words, is_in_word));
  for (const OtherMessage& other : kOtherMessages) {
    if (is_text ? first_word == other.first_field : other.is_binary(bytes)) return other.what;
  }
  return {};
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
