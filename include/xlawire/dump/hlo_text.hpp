// Recognises HLO text, and reads it as an `HloModuleProtoWithConfig`.
#pragma once

#include <string_view>
#include <utility>

#include "xlawire/dump/other_formats.hpp"
#include "xlawire/dump/outline.hpp"
#include "xlawire/dump/types.hpp"
#include "xlawire/hlo/elided.hpp"
#include "xlawire/hlo/parse.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

/// Whether a text starts as only HLO text can.
inline bool starts_like_hlo(std::string_view text) {
  const std::string_view words = from_first_word(text);
  return words.starts_with("HloModule") || words.starts_with("ENTRY") ||
         words.starts_with("FileNames") || words.starts_with('%') || words.starts_with("/*");
}

/// Without its header, HLO text starts with `name {`, as protobuf's does. But that has no `=`.
inline bool may_be_hlo(std::string_view text) {
  constexpr std::size_t kSampledSize = 4096;
  const std::string_view words = from_first_word(text).substr(0, kSampledSize);
  const std::string_view before_strings = words.substr(0, words.find_first_of("\"'#"));
  // XLA's reports have those too, but start with prose.
  const hlo::detail::Cursor in(words, {});
  const bool starts_right =
      in.word() == "ROOT" ||
      std::string_view("{(=[").find(in.after(in.word())) != std::string_view::npos;
  return starts_right && !is_json(text) && before_strings.find('=') != std::string_view::npos &&
         before_strings.find('(') != std::string_view::npos;
}

inline DumpError dump_error(const hlo::ParseError& error, DumpErrorCode code) {
  return {.code = error.code == TextErrorCode::kMemory ? DumpErrorCode::kOutOfMemory : code,
          .text = error.message(),
          .excerpt = error.excerpt};
}

/// With the type `HloModuleProto`, it gives the bare module.
inline DumpResult<Outline> read_hlo_text(std::string_view text, const Schema* type) {
  const Schema& whole = schema_of<HloModuleProtoWithConfig>();
  const bool is_bare = type != nullptr && type->is<HloModuleProto>();
  if (type != nullptr && !is_bare && *type != whole) {
    return DumpError{
        DumpErrorCode::kWrongType, "this is HLO text, not a " + type->short_name(), {&whole}};
  }
  hlo::SkippedAttributes skipped;
  auto parsed = hlo::from_text(text, {.skipped = &skipped});
  if (!parsed) return dump_error(parsed.error(), DumpErrorCode::kMalformed);
  Outline file{.form = Form::kHloText,
               .unknown_names = std::move(skipped.names),
               .elided_constant = hlo::find_elided_constant(*parsed->hlo_module)};
  if (!file.unknown_names.empty())
    file.unknown_name_error = dump_error(skipped.first, DumpErrorCode::kUnknownNames);
  const AnyMessage module =
      is_bare ? AnyMessage(std::move(parsed->hlo_module.mut())) : AnyMessage(*std::move(parsed));
  const auto message = encoded(module);
  if (!message) return message.error();
  file.message = *message;
  file.survey = survey(*message->type, message->pieces[0]);
  return file;
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
