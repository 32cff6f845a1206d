#include "selection.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "terminal.hpp"

namespace xlawire::tool {
namespace {

const FieldSchema& field_named(const Schema& type, const std::string& name) {
  if (const FieldSchema* field = type.find(name)) return *field;
  std::string names;
  for (const FieldSchema& field : type.fields) {
    // Some types have hundreds.
    if (type.fields.size() > 25 && field.name.find(name) == std::string_view::npos) continue;
    names += concat({names.empty() ? "; it has " : ", ", field.name});
  }
  throw Failure(concat({name_of(type), " has no field '", name, "'", names}));
}

/// Takes the first of some packed numbers.
ByteSpan take_number(FieldType type, ByteSpan& packed) {
  constexpr Byte kMoreFollows = 0x80;
  std::size_t size = detail::is_varint(type) ? 1 : detail::width_of(type);
  while (detail::is_varint(type) && packed[size - 1] >= kMoreFollows) ++size;
  return std::exchange(packed, packed.subspan(size)).first(size);
}

/// The encoding of a message that has just one element of a repeated number or string.
std::string only_element(const Encoded& message, const FieldSchema& field, std::size_t index) {
  const FieldType type = field.type();
  std::string element;
  std::size_t count = 0;
  const auto visit = [&](const Token& token) {
    if (!token.is_delimited() || !detail::is_number(type)) {
      if (count++ == index) element = chars(token.whole);
      return;
    }
    ByteSpan rest = token.payload;
    if (!detail::is_varint(type) && count <= index) {
      const std::size_t skipped = std::min(index - count, rest.size() / detail::width_of(type));
      rest = rest.subspan(skipped * detail::width_of(type));
      count += skipped;
    }
    while (!rest.empty() && count <= index) {
      const ByteSpan number = take_number(type, rest);
      if (count++ == index)
        element = concat({spell_token(token.tag, number.size()), chars(number)});
    }
  };
  for (const ByteSpan piece : message.only(field).pieces) for_each_token(piece, visit);
  check_index(field.name, index, count);
  return element;
}

/// Drops all that a field, or one element of it, does not need.
void narrow(Selection& part, const FieldSchema& field, std::size_t index) {
  part.field = &field;
  // The entries of a map have their order only once they are decoded.
  if (index == FieldRef::kAll || field.is_map()) {
    part.message = part.message.only(field);
    part.index = index;
  } else {
    part.replace(only_element(part.message, field, index));
    part.index = 0;
  }
}

bool has_payload_table(const Encoded& message) {
  return message.type->name == "HloModuleProto" &&
         !message.payloads(*message.type->find("payloads")).empty();
}

}  // namespace

void Selection::replace(std::string bytes) {
  storage = std::make_unique<const std::string>(std::move(bytes));
  message.pieces = {detail::byte_span(*storage)};
}

std::vector<PathStep> parse_path(std::string_view path) {
  std::vector<PathStep> steps;
  for (std::size_t start = 0; !path.empty() && start <= path.size();) {
    const std::string_view step = path.substr(start, path.find('.', start) - start);
    start += step.size() + 1;
    const std::size_t bracket = std::min(step.find('['), step.size());
    PathStep& parsed = steps.emplace_back(PathStep{std::string(step.substr(0, bracket))});
    bool is_valid = bracket != 0;
    if (bracket != step.size()) {
      const char* end = step.data() + step.size();
      const char* rest = std::from_chars(step.data() + bracket + 1, end, parsed.index).ptr;
      is_valid = is_valid && std::string_view(rest, end) == "]" && parsed.index != FieldRef::kAll;
    }
    if (!is_valid) {
      throw Misuse(concat({"'", path, "' is not a path such as computations[0].name"}));
    }
  }
  return steps;
}

void check_index(std::string_view field, std::size_t index, std::size_t count) {
  if (index == FieldRef::kAll || index < count) return;
  throw Failure(concat({field, "[", std::to_string(index), "] is out of range: there ",
                        count == 1 ? "is " : "are ", std::to_string(count)}));
}

Selection select(Encoded root, const std::vector<PathStep>& path,
                 const std::function<void(Selection&)>& edit) {
  Selection part{std::move(root)};
  bool is_edited = false;
  for (const PathStep& step : path) {
    if (!is_edited && has_payload_table(part.message)) {
      edit(part);
      is_edited = true;
    }
    const FieldSchema& field = field_named(*part.message.type, step.name);
    const bool is_last = &step == &path.back();
    const bool has_index = step.index != FieldRef::kAll;
    if (has_index && !field.is_repeated()) throw Failure(step.name + " is not a repeated field");
    if (field.child == nullptr && !is_last) throw Failure(step.name + " is not a message");
    const bool is_one_message = field.child != nullptr && has_index == field.is_repeated();
    if (!is_one_message && !is_last) {
      throw Failure(concat({step.name, " is repeated; write ", step.name, "[0] for the first"}));
    }
    if (!is_one_message && part.message.type->is_map_entry()) {
      throw Failure(concat({"leave out '.", step.name, "' to see the map's entry"}));
    }
    if (!is_one_message || (field.is_map() && is_last)) {
      narrow(part, field, step.index);
      break;
    }
    // The parent settles which case of a oneof holds, and which entries a map has.
    const bool is_contested = field.is_map() || field.entry.label() == detail::Label::kCase;
    if (is_contested) part.replace(part.message.only(field).normalised());
    std::vector<Encoded> children = part.message.children(field);
    check_index(step.name, step.index, children.size());
    if (children.empty()) throw Failure(step.name + " is not set");
    part.message = std::move(children[has_index ? step.index : 0]);
  }
  if (!is_edited) edit(part);
  return part;
}

}  // namespace xlawire::tool
