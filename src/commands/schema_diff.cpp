// `xlawire schema-diff`: what the structs lack of a newer schema, as lines to paste. What the
// schema lacks is no difference, since the structs keep retired fields.
#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "commands/commands.hpp"
#include "commands/proto_types.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/terminal.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

using Fields = std::map<std::uint32_t, ProtoField>;

/// Names come from the file, so each line is made safe for a terminal.
std::string line(std::string_view indent, std::initializer_list<std::string_view> pieces) {
  return concat({indent, printable(concat(pieces)), "\n"});
}

/// `RNG_UNIFORM` gives `kRngUniform`.
std::string enumerator(std::string_view name) {
  std::string text = "k";
  for (unsigned char before = '_'; const char letter : name) {
    const auto c = static_cast<unsigned char>(letter);
    if (c != '_') text += static_cast<char>(before == '_' ? std::toupper(c) : std::tolower(c));
    before = c;
  }
  return text;
}

std::string value_line(std::string_view indent, const ProtoEnumerator& value) {
  return line(indent, {enumerator(value.name), " = ", std::to_string(value.number), ","});
}

std::string value_entry(const ProtoEnumerator& value) {
  return concat({"{", enumerator(value.name), ", \"", value.name, "\"}"});
}

std::string case_of(const ProtoField& field) {
  return concat({"Case<\"", field.name, "\", ", field.type, ">"});
}

std::string field_entry(std::uint32_t number, const ProtoField& field) {
  return concat({field.is_case ? "XLAWIRE_CASE(" : "XLAWIRE_FIELD(", std::to_string(number), ", ",
                 field.oneof, field.is_case ? ", " : "", field.name,
                 field.options.empty() ? "" : ", ", field.options, ")"});
}

/// The member that holds `field`. A oneof stands at its first case, and is empty for the others.
std::string member_of(const ProtoField& field, const Fields& all) {
  if (!field.is_case) return concat({field.type, " ", field.name, "{};"});
  std::string cases;
  for (const auto& [number, other] : all) {
    if (other.oneof != field.oneof) continue;
    if (cases.empty() && &other != &field) return "";
    cases += concat({cases.empty() ? "" : ", ", case_of(other)});
  }
  return concat({"Oneof<", cases, "> ", field.oneof, "{};"});
}

std::string_view last_name(std::string_view name) { return name.substr(name.rfind(':') + 1); }

class Comparison {
 public:
  explicit Comparison(ProtoTypes theirs) : theirs_(std::move(theirs)) {
    for (const auto& [key, type] : theirs_) {
      for (const std::string& nested : type.nested) parents_[nested] = key;
      if (type.is_in_xla && is_ours(type)) mirrored_.insert(key);
    }
    // An enum of another package counts only where one of our messages uses it.
    for (const std::string& key : std::set(mirrored_)) {
      for (const auto& [number, field] : theirs_.at(key).fields) {
        if (!field.uses.empty() && is_ours(theirs_.at(field.uses))) mirrored_.insert(field.uses);
      }
    }
  }

  [[nodiscard]] std::size_t shared_types() const { return mirrored_.size(); }

  /// Empty if the structs lack nothing.
  std::string text() {
    std::string edits;
    for (const std::string& key : mirrored_) {
      const ProtoType& type = theirs_.at(key);
      edits += type.is_enum ? compare_values(type) : compare_fields(type);
    }
    // Each new type may use further ones, which go before it.
    return new_types_ + edits;
  }

  /// Needs `text()` to have run.
  [[nodiscard]] std::string unused_types() const {
    std::set<std::string> files;
    for (const std::string& key : mirrored_) files.insert(theirs_.at(key).file);
    std::string names;
    for (const auto& [key, type] : theirs_) {
      if (!files.contains(type.file) || is_ours(type) || opened_.contains(key)) continue;
      names += concat({names.empty() ? "" : ", ", type.name});
    }
    return names;
  }

 private:
  static constexpr std::size_t kLongestChain = 100;

  [[nodiscard]] bool is_ours(const ProtoType& type) const {
    const auto found = ours_.find(type.name);
    return found != ours_.end() && found->second.is_enum == type.is_enum;
  }

  [[nodiscard]] std::string compare_values(const ProtoType& type) const {
    std::string values;
    std::string entries;
    const std::vector<ProtoEnumerator>& known = ours_.at(type.name).values;
    for (const ProtoEnumerator& value : type.values) {
      const auto same = std::ranges::find(known, value.name, &ProtoEnumerator::name);
      if (same != known.end() && same->number == value.number) continue;
      if (same != known.end()) values += line("  ", {"// Was ", std::to_string(same->number), ":"});
      values += value_line("  ", value);
      entries += line("  ", {value_entry(value), ","});
    }
    return edit(type, "enum class ", values, "XLAWIRE_ENUM", entries);
  }

  std::string compare_fields(const ProtoType& type) {
    std::string members;
    std::string entries;
    const Fields& known = ours_.at(type.name).fields;
    for (const auto& [number, field] : type.fields) {
      const auto old = known.find(number);
      if (old != known.end() && old->second.name == field.name && old->second.type == field.type &&
          old->second.options == field.options && old->second.is_case == field.is_case) {
        continue;
      }
      need(field.uses);
      entries += line("  ", {field_entry(number, field), ","});
      const std::string replaced =
          old == known.end()
              ? ""
              : concat({"  // Replaces ", old->second.type, " ", old->second.name, "."});
      if (field.is_case && has_oneof(known, type.fields, field.oneof)) {
        members += line("  ", {"// In the oneof ", field.oneof, ":"});
        members += line("  ", {case_of(field), ",", replaced});
      } else if (const std::string member = member_of(field, type.fields);
                 !(member + replaced).empty()) {
        members += line("  ", {member, replaced});
      }
    }
    return edit(type, "struct ", members, "XLAWIRE_MESSAGE", entries);
  }

  static bool has_oneof(const Fields& known, const Fields& fields, const std::string& oneof) {
    return std::ranges::any_of(fields, [&](const auto& entry) {
      const auto old = known.find(entry.first);
      return entry.second.oneof == oneof && old != known.end() && old->second.is_case;
    });
  }

  static std::string edit(const ProtoType& type, std::string_view keyword, const std::string& body,
                          std::string_view macro, const std::string& entries) {
    if (entries.empty()) return "";
    return concat({line("", {"// Add to ", keyword, type.name, " (", type.file, "):"}), body,
                   line("", {"// and to its ", macro, ":"}), entries, "\n"});
  }

  /// Sees to it that a type that a field uses is declared before the type being written.
  void need(const std::string& key) {
    if (key.empty() || is_ours(theirs_.at(key))) return;
    std::string outermost = key;
    while (parents_.contains(outermost) && !is_ours(theirs_.at(parents_.at(outermost)))) {
      outermost = parents_.at(outermost);
    }
    const ProtoType& type = theirs_.at(outermost);
    if (!opened_.contains(outermost)) {
      write_new(outermost);
    } else if (!opened_.contains(key)) {
      used_early_.insert(key);
    } else if (key == outermost && !being_written_.empty() && key != being_written_.back() &&
               std::ranges::count(being_written_, key) != 0 && used_early_.insert(key).second) {
      new_types_ += line("", {"struct ", type.name, ";"}) + "\n";
    }
  }

  void write_new(const std::string& key) {
    if (being_written_.size() == kLongestChain) throw Failure("a chain of over 100 new messages");
    being_written_.push_back(key);
    const ProtoType& type = theirs_.at(key);
    std::string lists;
    const std::string definition = define(key, "", lists);
    being_written_.pop_back();
    const std::string place =
        parents_.contains(key) ? concat({"; define it inside ", theirs_.at(parents_.at(key)).name,
                                         ", and put its list after that"})
                               : "";
    new_types_ +=
        concat({line("", {"// New in ", type.file, place, ":"}), definition, lists, "\n"});
  }

  /// Returns the type with its nested types, and appends their lists to `lists`.
  std::string define(const std::string& key, const std::string& indent, std::string& lists) {
    opened_.insert(key);
    const ProtoType& type = theirs_.at(key);
    const std::string inner = indent + "  ";
    std::string head;
    std::string body;
    std::string entries;
    if (type.is_enum) {
      head = line(indent, {"enum class ", last_name(type.name), " : std::int32_t {"});
      for (const ProtoEnumerator& value : type.values) {
        body += value_line(inner, value);
        entries += concat({", ", value_entry(value)});
      }
    } else {
      head = line(indent, {"struct ", last_name(type.name), " {"});
      for (const std::string& nested : type.nested) body += define(nested, inner, lists);
      for (const std::string& nested : type.nested) {
        if (!used_early_.contains(nested) || theirs_.at(nested).is_enum) continue;
        head += line(inner, {"struct ", last_name(theirs_.at(nested).name), ";"});
      }
      for (const auto& [number, field] : type.fields) {
        need(field.uses);
        const std::string member = member_of(field, type.fields);
        if (!member.empty()) body += line(inner, {member});
        entries += concat({", ", field_entry(number, field)});
      }
      body += line(inner, {"UnknownFields unknown_fields{};"});
    }
    lists +=
        line("", {type.is_enum ? "XLAWIRE_ENUM(" : "XLAWIRE_MESSAGE(", type.name, entries, ");"});
    return concat({head, body, indent, "};\n"});
  }

  const ProtoTypes ours_ = our_types();
  const ProtoTypes theirs_;
  std::map<std::string, std::string> parents_;
  std::set<std::string> mirrored_;
  std::set<std::string> opened_;      ///< New types whose definition has begun.
  std::set<std::string> used_early_;  ///< Those that need a forward declaration.
  std::vector<std::string> being_written_;
  std::string new_types_;
};

void compare(const Input& input) {
  Comparison comparison(described_types(input.bytes()));
  if (comparison.shared_types() == 0) {
    throw Failure("not a FileDescriptorSet with any of the messages of the package xla");
  }
  const std::string text = comparison.text();
  print(text);
  say(concat({"compared ", std::to_string(comparison.shared_types()), " messages and enums",
              text.empty() ? "; nothing to add" : ""}));
  if (const std::string unused = comparison.unused_types(); !unused.empty()) {
    say(concat({"their files also have these, which no struct needs: ", unused}));
  }
}

}  // namespace

void schema_diff(const std::string& path) {
  try {
    compare(Input(path));
  } catch (const Failure& failure) {
    throw Failure(concat({path, ": ", failure.what()}));
  }
}

}  // namespace xlawire::tool
