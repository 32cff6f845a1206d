// Says what a file is, and checks it, without decoding it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/dump/hlo_text.hpp"
#include "xlawire/dump/outline.hpp"
#include "xlawire/dump/recognise.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {
namespace detail {

/// Whether the last field of the outermost message runs past the end of the input.
inline bool is_cut_off(ByteSpan bytes) {
  FieldWalk walk(kNoFields, bytes, 0);
  for (WalkedField token; walk.next(token);) continue;
  return walk.error() == ErrorCode::kTruncated;
}

/// Whether the input is a length that it falls short of, and then the tag of a module.
inline bool is_start_of_frame(ByteSpan bytes) {
  const Byte* p = bytes.data();
  const Byte* end = p + bytes.size();
  std::uint64_t length = 0;
  return !failed(read_varint(p, end, length)) && length > distance(p, end) &&
         (p == end || *p == make_tag(1, WireType::kLengthDelimited));
}

inline DumpError ambiguity(const std::vector<const Schema*>& types) {
  std::string text = "the content does not settle the type; it reads as ";
  for (std::size_t i = 0; i != std::min(types.size(), kMostListed); ++i) {
    if (i != 0) text += i + 1 == types.size() ? " or " : ", ";
    text += types[i]->short_name();
  }
  if (types.size() > kMostListed) {
    text += concatenate({" or ", std::to_string(types.size() - kMostListed), " more"});
  }
  return {DumpErrorCode::kAmbiguous, text, types};
}

/// Needs a survey that has found a fault.
inline DumpError fault_in(const Outline& file) {
  const Error& error = *file.survey.error;
  DumpError fault{DumpErrorCode::kMalformed, error.message()};
  if (error.code == ErrorCode::kTooDeep) {
    fault.text = concatenate({"messages nest more than ", std::to_string(kDeepest), " deep"});
  } else if (error.code == ErrorCode::kTruncated && is_cut_off(file.message.pieces[0])) {
    fault = {DumpErrorCode::kCutOff, "the file is cut off: " + fault.text};
  } else if (fault.text.find(".original_value.") != std::string::npos) {
    fault.text +=
        "; the file may be sound, with original_value in the older form of TensorFlow 2.19, which "
        "xlawire does not read";
  }
  if (file.form == Form::kFramed) fault.text.insert(0, "in the header of a framed snapshot: ");
  return fault;
}

inline Outline outline_of(Form form, const EncodedMessage& message) {
  return {form, message, survey(*message.type, message.pieces[0])};
}

inline DumpResult<Outline> read_binary_as(ByteSpan bytes, const Schema& type) {
  Outline file = outline_of(Form::kBinary, {&type, {bytes}});
  if (!file.survey.error && file.survey.unknown == 0) return file;
  const Schema* better = binary_readings(bytes).sure;
  if (better == nullptr || sample(*better, bytes).known <= sample(type, bytes).known) return file;
  if (file.survey.error || file.survey.contradictions != 0) {
    return DumpError{
        DumpErrorCode::kWrongType, "this does not read as " + type.short_name(), {better}};
  }
  // Mere unknown fields are no reason to refuse: they may come from a newer XLA.
  file.better_type = better;
  return file;
}

inline DumpResult<Outline> read_binary(ByteSpan bytes) {
  const Readings readings = binary_readings(bytes);
  // `inspect` refuses a list of messages, once it has the counts of the whole file.
  if (const Schema* type = readings.sure != nullptr ? readings.sure : readings.merging) {
    return outline_of(Form::kBinary, {type, {bytes}});
  }
  if (is_cut_off(bytes) || (readings.likely.empty() && is_start_of_frame(bytes))) {
    return DumpError{DumpErrorCode::kCutOff, "the file is cut off, or is not a protobuf message"};
  }
  if (!readings.likely.empty()) return ambiguity(readings.likely);
  return DumpError{DumpErrorCode::kUnrecognised,
                   "the content is not that of any message that xlawire recognises"};
}

inline DumpResult<Outline> read_text(ByteSpan bytes, const Schema* type) {
  ParsedText parsed = parse_text(chars(bytes), type);
  if (parsed.likely.size() > 1) return ambiguity(parsed.likely);
  const bool has_failed = parsed.likely.empty();
  if (has_failed || parsed.bytes.empty()) {
    // A binary message may happen to be printable, or to read as a comment: `\n#` is also field 1
    // with 35 bytes.
    const Schema* binary = type != nullptr ? type : binary_readings(bytes).sure;
    if (binary != nullptr) {
      Outline file = outline_of(Form::kBinary, {binary, {bytes}});
      const bool has_fields = has_failed ? file.survey.unknown == 0 : file.survey.known != 0;
      if (type == nullptr || (!file.survey.error && has_fields)) return file;
    }
  }
  if (type != nullptr && (has_failed || !parsed.skipped.empty())) {
    const ParsedText best = parse_text(chars(bytes), nullptr);
    if (best.likely.size() == 1 && (has_failed || best.skipped.size() < parsed.skipped.size())) {
      return DumpError{DumpErrorCode::kWrongType, parsed.error.text, best.likely};
    }
  }
  if (has_failed) return parsed.error;
  Outline file = outline_of(is_json(chars(bytes)) ? Form::kJson : Form::kText,
                            EncodedMessage::owning(*parsed.likely[0], std::move(parsed.bytes)));
  if (!parsed.skipped.empty()) file.unknown_name_error = parsed.error;
  file.unknown_names = std::move(parsed.skipped);
  return file;
}

/// A binary message may start like another format, as `\n{` does. It opens if its type is named.
inline DumpResult<Outline> binary_or(const DumpError& refusal, ByteSpan bytes, const Schema* type) {
  if (type == nullptr || bytes.empty()) return refusal;
  Outline file = outline_of(Form::kBinary, {type, {bytes}});
  if (file.survey.error || file.survey.unknown != 0) return refusal;
  return file;
}

/// Settles form and type. The survey may still have found a fault.
inline DumpResult<Outline> read_any(ByteSpan bytes, const Schema* type) {
  using enum DumpErrorCode;
  // First, because the length that a framed snapshot starts with may look like anything.
  if (const auto header = framed_header(bytes)) {
    const Schema* snapshot = &schema_of<HloUnoptimizedSnapshot>();
    if (type != nullptr && *type != *snapshot) {
      return DumpError{
          kWrongType, "this is a framed snapshot, not a " + type->short_name(), {snapshot}};
    }
    Outline file = outline_of(Form::kFramed, {snapshot, {*header}});
    file.framed_bytes = bytes.subspan(distance(bytes.data(), header->data()) + header->size());
    return file;
  }
  if (const std::string_view cause = other_format(chars(bytes)); !cause.empty()) {
    return binary_or(DumpError{kOtherFormat, std::string(cause)}, bytes, type);
  }
  if (const std::string_view what = type == nullptr ? other_message(bytes) : ""; !what.empty()) {
    return DumpError{kOtherMessage,
                     concatenate({"this is ", what, ", a message that xlawire does not have"})};
  }
  const bool is_text = looks_like_text(chars(bytes));
  // With a header, a stray control code does not hide an HLO text, and the parser points at it.
  const bool has_header = from_first_word(chars(bytes)).starts_with("HloModule ");
  if ((has_header || (is_text && starts_like_hlo(chars(bytes)))) && !binary_readings(bytes).sure) {
    DumpResult<Outline> module = read_hlo_text(chars(bytes), type);
    return module ? module : binary_or(module.error(), bytes, type);
  }
  if (!is_text) return type != nullptr ? read_binary_as(bytes, *type) : read_binary(bytes);
  DumpResult<Outline> file = read_text(bytes, type);
  return file || !may_be_hlo(chars(bytes)) ? file : read_hlo_text(chars(bytes), type);
}

inline DumpResult<Outline> inspect_bytes(ByteSpan bytes, const Schema* type) {
  DumpResult<Outline> file = read_any(bytes, type);
  if (!file) return file;
  if (file->survey.error) return fault_in(*file);
  // Protobuf defines the merge, so whoever names the type may want it.
  if (file->survey.doubled && type == nullptr) {
    return DumpError{DumpErrorCode::kSeveralMessages,
                     file->survey.doubled->message() +
                         ": this is a list of messages, or several files joined, which xlawire "
                         "does not take apart",
                     {file->message.type}};
  }
  if (file->form == Form::kFramed) {
    auto framed = view_framed(bytes);
    if (!framed && !file->survey.has("partitions") && !file->framed_bytes.empty()) {
      return DumpError{DumpErrorCode::kOtherFormat,
                       "this is a run of messages, each after its length, which xlawire does not "
                       "take apart"};
    }
    if (!framed) return dump_error(framed.error());
    file->framed = *std::move(framed);
  }
  return file;
}

}  // namespace detail

/// Finds the form and the type of a binary, framed, text or HLO text file, and checks every field
/// but for the elements of tensors, which it does not read. With a `type`, the content does not
/// decide. The result borrows from `input`, which may be a mapped file.
template <ByteRange R>
  requires std::ranges::borrowed_range<R>
DumpResult<Outline> inspect(R&& input, const Schema* type = nullptr) {
  return detail::inspect_bytes(detail::byte_span(input), type);
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
