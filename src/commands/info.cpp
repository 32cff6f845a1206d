// `xlawire info`.
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "commands/commands.hpp"
#include "commands/summaries.hpp"
#include "document.hpp"
#include "io/output.hpp"
#include "io/report.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

using dump::Tally;
using Shares = std::multimap<std::size_t, std::string, std::greater<>>;

bool is_told_whole(const Schema& type) {
  return type.name == "LiteralProto" || type.name == "ShapeProto" || type.name == "OpMetadata";
}

/// Splits a message by field, and any field that has a quarter of the file again.
void split(const Schema& type, const Tally& tally, const std::string& prefix, std::size_t total,
           Shares& shares) {
  for (std::size_t i = 0; i != tally.fields.size(); ++i) {
    const Tally& part = tally.fields[i];
    const FieldSchema& field = type.fields[i];
    if (part.count == 0) continue;
    const std::string path = concat({prefix, field.name});
    if (!part.fields.empty() && part.bytes > total / 4 && !is_told_whole(*field.child)) {
      split(*field.child, part, path + ".", total, shares);
    } else {
      shares.emplace(part.bytes, path);
    }
  }
}

void add_shares(const Document& document, Report& report) {
  constexpr std::size_t kMostShares = 8;
  const dump::Outline& file = document.outline();
  const std::size_t total = file.framed ? document.input().bytes().size() : file.survey.root.bytes;
  Shares shares;
  split(*file.message.type, file.survey.root, "", total, shares);
  if (file.framed) shares.emplace(file.framed_bytes.size(), "(framed arguments)");

  report.add_table("bytes_by_field", {"bytes", "percent", "field"});
  std::size_t rest = total;
  const auto add_row = [&](std::size_t bytes, const std::string& path) {
    report.add_row({Cell::bytes(bytes), Cell::percent(double(bytes), double(total)), path});
    rest -= bytes;
  };
  for (std::size_t rows = 0; const auto& [bytes, path] : shares) {
    if (rows++ < kMostShares) add_row(bytes, path);
  }
  if (rest != 0) add_row(rest, "(the rest)");
}

void add_unknown_fields(const dump::Outline& file, Report& report) {
  const dump::Survey& found = file.survey;
  std::multimap<std::string, std::pair<std::uint32_t, const Tally*>> by_name;
  for (const auto& [place, tally] : found.unknown_fields) {
    by_name.emplace(place.first->short_name(), std::pair(place.second, &tally));
  }
  report.add("unknown_fields", found.unknown + file.unknown_names.size());
  report.add_table("unknown_field_numbers", {"message", "number", "count", "bytes"});
  for (const auto& [name, field] : by_name) {
    report.add_row({name, field.first, field.second->count, Cell::bytes(field.second->bytes)});
  }
  std::map<std::string_view, std::size_t> names;
  for (const std::string& name : file.unknown_names) ++names[name];
  report.add_table("unknown_names", {"count", "name"});
  for (const auto& [name, count] : names) report.add_row({count, name});
}

void describe(const Document& document, Report& report) {
  const dump::Outline& file = document.outline();
  // In the order of `dump::Form`.
  constexpr std::array kForms{"binary", "text", "framed", "HLO text", "JSON"};
  report.add("type", file.message.type->short_name());
  report.add("format", concat({kForms.at(static_cast<std::size_t>(file.form)),
                               document.input().was_gzipped() ? ", gzip" : ""}));
  report.add("bytes", Cell::bytes(document.input().bytes().size()));
  if (file.framed) {
    summarise(*file.framed, report);
  } else {
    summarise(document.decode(file.message.without_elements()), report);
  }
  // Those of a text's binary form would say nothing about the file.
  if (file.form != dump::Form::kHloText) add_shares(document, report);
  add_unknown_fields(file, report);
}

}  // namespace

bool info(const FilesOptions& options, bool as_json) {
  std::string_view separator;
  return for_each_file(options.paths, [&](const std::string& path) {
    Report report;
    Cell file(path);
    file.text = printable(path);
    report.add("file", file);
    describe(Document({path, options.reading}), report);
    print(as_json ? report.json() : concat({std::exchange(separator, "\n\n"), report.text()}));
    return true;
  });
}

}  // namespace xlawire::tool
