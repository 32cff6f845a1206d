#include "document.hpp"

#include <algorithm>
#include <utility>

#include "other_formats.hpp"

namespace xlawire::tool {
namespace {

std::string name_of_path(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string hint(const Readings& readings) {
  if (readings.sure == nullptr) return "";
  return concat({"; its content says --type ", name_of(*readings.sure)});
}

Failure ambiguity(const Readings& readings) {
  return Failure(concat(
      {"the content does not settle the type; it reads as ", readings.list(),
       readings.likely.size() == 1 ? "; confirm that with --type" : "; choose with --type"}));
}

/// Whether the last field of the outermost message runs past the end of the input.
bool is_cut_off(ByteSpan bytes) {
  const Byte* p = bytes.data();
  const Byte* end = p + bytes.size();
  ErrorCode code = ErrorCode::kNone;
  for (detail::WireField field; p != end && !detail::failed(code);) {
    code = detail::read_field(p, end, field, 0);
  }
  return code == ErrorCode::kTruncated;
}

/// Whether the input is a length that it falls short of, and then the tag of a module.
bool is_start_of_frame(ByteSpan bytes) {
  const Byte* p = bytes.data();
  const Byte* end = p + bytes.size();
  std::uint64_t length = 0;
  return !detail::failed(detail::read_varint(p, end, length)) &&
         length > detail::distance(p, end) &&
         (p == end || *p == detail::make_tag(1, WireType::kLengthDelimited));
}

}  // namespace

Document::Document(const Source& source, UseTest is_of_use) try
    : Document(source, is_of_use,
               source.options.type.empty() ? nullptr : &type_named(source.options.type)) {
} catch (const Failure& cause) {
  throw Failure(concat({name_of_path(source.path), ": ", cause.what()}));
}

Document::Document(const Source& source, UseTest is_of_use, const Schema* type)
    : name_(name_of_path(source.path)),
      is_of_use_(is_of_use),
      input_(source.path, source.options.max_unzipped),
      bytes_(input_.bytes()) {
  open(type);
  check_merging(type != nullptr);
}

Failure Document::failure(std::string_view cause) const {
  return Failure(concat({name_, ": ", cause}));
}

void Document::note(std::string_view text) const { say(concat({name_, ": note: ", text})); }

void Document::refuse_unknown_names(std::string_view remedy) const {
  if (unknown_names_.empty()) return;
  throw failure(
      concat({first_unknown_name_, "; if XLA wrote that, use its binary dump, or ", remedy}));
}

void Document::open(const Schema* type) {
  // First, because the length that it starts with may look like anything.
  if (const auto header = framed_header(bytes_)) return open_framed(*header, type);
  const std::string_view content = chars(bytes_);
  refuse_other_formats(content);
  if (type == nullptr) refuse_other_messages(bytes_);
  if (!looks_like_text(content) || !open_text(content, type)) open_binary(type);
}

void Document::open_framed(ByteSpan header, const Schema* type) {
  const Schema& snapshot = type_named("HloUnoptimizedSnapshot");
  if (type != nullptr && type != &snapshot) {
    throw Failure(concat({"this is a framed snapshot, not a ", name_of(*type), hint({&snapshot})}));
  }
  form_ = Form::kFramed;
  bytes_ = header;
  survey_ = tool::survey(snapshot, bytes_);
  if (survey_.error) throw Failure(concat({"in the header of a framed snapshot: ", fault()}));
}

// Returns false for a binary message that happens to be printable.
bool Document::open_text(std::string_view text, const Schema* type) {
  ParsedText parsed = parse_text(text, type);
  if (parsed.sure == nullptr) {
    if (!parsed.likely.empty()) return open_text(text, &settle(parsed, /*is_text=*/true));
    if (type == nullptr) {
      if (binary_readings(bytes_).sure != nullptr) return false;
      throw Failure(parsed.error);
    }
    const Survey binary = tool::survey(*type, bytes_);
    if (!binary.error && binary.unknown == 0) return false;
    throw Failure(parsed.error + hint(parse_text(text, nullptr)));
  }
  form_ = Form::kText;
  parsed_text_ = std::move(parsed.bytes);
  unknown_names_ = std::move(parsed.skipped);
  first_unknown_name_ = std::move(parsed.error);
  if (type != nullptr && !unknown_names_.empty()) {
    const ParsedText unforced = parse_text(text, nullptr);
    if (unforced.sure != nullptr && unforced.skipped.size() < unknown_names_.size()) {
      throw Failure(first_unknown_name_ + hint(unforced));
    }
  }
  bytes_ = detail::byte_span(parsed_text_);
  survey_ = tool::survey(*parsed.sure, bytes_);
  if (survey_.error) throw Failure(fault());
  return true;
}

void Document::open_binary(const Schema* type) {
  if (type != nullptr) {
    survey_ = tool::survey(*type, bytes_);
    check_choice(*type);
  } else {
    survey_ = tool::survey(binary_type(), bytes_);
  }
  if (survey_.error) throw Failure(fault());
}

const Schema& Document::binary_type() const {
  const Readings readings = binary_readings(bytes_);
  if (readings.sure != nullptr) return *readings.sure;
  // `check_merging` refuses it, with counts from the whole file.
  if (readings.merging != nullptr) return *readings.merging;
  if (is_cut_off(bytes_) || (readings.likely.empty() && is_start_of_frame(bytes_))) {
    throw Failure("the file is cut off, or is not a protobuf message");
  }
  if (readings.likely.empty()) {
    throw Failure(
        "the content is not that of any message that xlawire recognises; if you know its type, "
        "name it with --type");
  }
  return settle(readings, /*is_text=*/false);
}

const Schema& Document::settle(const Readings& readings, bool is_text) const {
  if (is_of_use_ == nullptr) throw ambiguity(readings);
  std::vector<const Schema*> useful = readings.likely;
  std::erase_if(useful, [&](const Schema* type) {
    const std::string parsed = is_text ? parse_text(chars(bytes_), type).bytes : "";
    return !is_of_use_({type, {is_text ? detail::byte_span(parsed) : bytes_}});
  });
  if (useful.size() != 1) throw ambiguity(readings);
  return *useful[0];
}

// Protobuf defines the merge, so whoever names the type may want it.
void Document::check_merging(bool is_type_named) const {
  if (!survey_.doubled) return;
  const auto& [message, field, count] = *survey_.doubled;
  const std::string cause = concat({"'", field->name, "' occurs ", std::to_string(count),
                                    " times, where one ", name_of(*message), " has it once"});
  if (is_type_named) return note(cause + "; the values are merged");
  throw Failure(
      cause +
      ": this is a list of messages, or several files joined, which xlawire does not take apart");
}

// Mere unknown fields get a note and no refusal: they may come from a newer XLA.
void Document::check_choice(const Schema& type) const {
  if (!survey_.error && survey_.unknown == 0) return;
  const Readings readings = binary_readings(bytes_);
  if (readings.sure == nullptr ||
      sample(*readings.sure, bytes_).known <= sample(type, bytes_).known) {
    return;
  }
  if (survey_.error || survey_.contradictions != 0) {
    throw Failure(concat({"this does not read as ", name_of(type), hint(readings)}));
  }
  note(concat({"as ", name_of(type), " it has unknown fields", hint(readings)}));
}

std::string Document::fault() const {
  if (survey_.error->code == ErrorCode::kTooDeep) return "messages nest more than 100 deep";
  const bool ends_early = survey_.error->code == ErrorCode::kTruncated && is_cut_off(bytes_);
  std::string cause = survey_.error->message();
  if (ends_early) return "the file is cut off: " + cause;
  if (cause.find(".original_value.") == std::string::npos) return cause;
  return cause +
         "; the file may be sound, with original_value in the older form of TensorFlow 2.19, which "
         "xlawire does not read";
}

}  // namespace xlawire::tool
