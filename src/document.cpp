#include "document.hpp"

#include <utility>
#include <vector>

#include "xlawire/dump/dump.hpp"

namespace xlawire::tool {
namespace {

const Schema* type_named(const std::string& name) {
  if (name.empty()) return nullptr;
  const auto type = find_type(dump::kTypes, name);
  if (type) return &(*type)->schema;
  const std::string cause = type.error().message();
  const bool has_similar = cause.find("; similar: ") != std::string::npos;
  throw Misuse(has_similar ? cause : cause + "; examples are HloProto and HloSnapshot");
}

std::string type_hint(const Schema& type) {
  return "; its content says --type " + type.short_name();
}

/// The library knows nothing of options, so the one that helps is added here.
std::string hint_for(const DumpError& error) {
  switch (error.code) {
    case DumpErrorCode::kUnrecognised:
      return "; if you know its type, name it with --type";
    case DumpErrorCode::kAmbiguous:
      return error.candidates.size() == 1 ? "; confirm that with --type" : "; choose with --type";
    case DumpErrorCode::kWrongType:
      return type_hint(*error.candidates[0]);
    case DumpErrorCode::kUnknownFields:
      return "; --drop-unknown drops those";
    default:
      return "";
  }
}

DumpResult<dump::Outline> inspect(std::span<const Byte> bytes, const Schema* type,
                                  UseTest is_of_use) {
  auto file = dump::inspect(bytes, type);
  if (file || file.error().code != DumpErrorCode::kAmbiguous || is_of_use == nullptr) return file;
  std::vector<dump::Outline> useful;
  for (const Schema* candidate : file.error().candidates) {
    auto reading = dump::inspect(bytes, candidate);
    if (reading && !reading->survey.doubled && is_of_use(reading->message)) {
      useful.push_back(*std::move(reading));
    }
  }
  if (useful.size() == 1) return std::move(useful[0]);
  return file;
}

}  // namespace

bool has_module(const EncodedMessage& message) { return dump::module_of(message).has_value(); }

MessageTypes all_types() { return dump::kTypes; }

Document::Document(const Source& source, UseTest is_of_use)
    : name_(source.path == "-" ? "standard input" : source.path),
      named_type_(type_named(source.options.type)),
      input_(read(source)),
      outline_(value_of(inspect(input_.bytes(), named_type_, is_of_use))) {
  if (const Schema* better = outline_.better_type) {
    note(concat({"as ", named_type_->short_name(), " it has unknown fields", type_hint(*better)}));
  }
  if (const auto& doubled = outline_.survey.doubled) {
    note(doubled->message() + "; the values are merged");
  }
}

Input Document::read(const Source& source) const try {
  return Input(source.path, source.options.max_unzipped);
} catch (const Failure& cause) {
  throw failure(cause.what());
}

template <class T>
T Document::value_of(DumpResult<T> result) const {
  if (!result) throw failure(result.error(), hint_for(result.error()));
  return *std::move(result);
}

Failure Document::failure(std::string_view cause) const {
  return Failure(concat({name_, ": ", cause}));
}

Failure Document::failure(const DumpError& error, std::string_view hint) const {
  Failure found = failure(concat({error.message(), hint}));
  found.excerpt = error.excerpt;
  return found;
}

Failure Document::has_no_module(const Schema& type) const {
  return failure(
      concat({"this ", type.short_name(), " holds no module",
              type.is<HloModuleGroupProto>() ? " but a list; pick one with --field 'hlo_modules[0]'"
                                             : ""}));
}

void Document::note(std::string_view text) const { say(concat({name_, ": note: ", text})); }

void Document::refuse_unknown_names(std::string_view remedy) const {
  if (const auto& error = outline_.unknown_name_error) {
    throw failure(*error, concat({"; if XLA wrote that, use its binary dump, or ", remedy}));
  }
}

AnyMessage Document::decode(const EncodedMessage& message) const {
  return value_of(dump::decode(message));
}

dump::Selection Document::select(std::span<const PathStep> path,
                                 const dump::SelectOptions& options) const {
  return value_of(dump::select(outline_, path, options));
}

dump::Selection Document::select_header(const dump::SelectOptions& options) const {
  return value_of(
      dump::select({.message = outline_.message, .survey = outline_.survey}, {}, options));
}

TensorResult<void> for_each_array(const EncodedMessage& literal, const ArrayVisitor& visit) {
  return dump::for_each_array(literal, visit);
}

}  // namespace xlawire::tool
