#include "commands/proto_types.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "commands/descriptor.hpp"
#include "document.hpp"
#include "io/terminal.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/reflect/declaration.hpp"
#include "xlawire/xla/message_list.hpp"

namespace xlawire::tool {
namespace {

using Label = FieldLabel;
using WireKind = descriptor::Field::Type;

/// What the C++ type and the options say of one value or key.
struct Spelling {
  FieldType ours;
  WireKind theirs;
  std::string_view type;
  std::string_view option{};
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {FieldType::kBool, WireKind::kBool, "bool"},
    {FieldType::kInt32, WireKind::kInt32, "std::int32_t"},
    {FieldType::kUint32, WireKind::kUint32, "std::uint32_t"},
    {FieldType::kSint32, WireKind::kSint32, "std::int32_t", "kZigzag"},
    {FieldType::kInt64, WireKind::kInt64, "std::int64_t"},
    {FieldType::kUint64, WireKind::kUint64, "std::uint64_t"},
    {FieldType::kSint64, WireKind::kSint64, "std::int64_t", "kZigzag"},
    {FieldType::kFixed32, WireKind::kFixed32, "std::uint32_t", "kFixed"},
    {FieldType::kSfixed32, WireKind::kSfixed32, "std::int32_t", "kFixed"},
    {FieldType::kFloat, WireKind::kFloat, "float"},
    {FieldType::kFixed64, WireKind::kFixed64, "std::uint64_t", "kFixed"},
    {FieldType::kSfixed64, WireKind::kSfixed64, "std::int64_t", "kFixed"},
    {FieldType::kDouble, WireKind::kDouble, "double"},
    {FieldType::kString, WireKind::kString, "String"},
    {FieldType::kBytes, WireKind::kBytes, "Bytes"},
});

struct Value {
  FieldType type;
  std::string name{};  ///< Of a message or enum.
  std::string uses{};

  [[nodiscard]] bool is_number() const {
    return type != FieldType::kString && type != FieldType::kBytes && type != FieldType::kMessage;
  }
  [[nodiscard]] std::string_view cpp_type() const { return name.empty() ? spelling().type : name; }
  [[nodiscard]] std::string_view option() const { return name.empty() ? spelling().option : ""; }
  [[nodiscard]] const Spelling& spelling() const {
    return *std::ranges::find(kSpellings, type, &Spelling::ours);
  }
};

ProtoField spell(std::string_view name, Label label, const Value& value,
                 const std::optional<Value>& key = {}) {
  ProtoField field{.name = std::string(name),
                   .type = std::string(value.cpp_type()),
                   .options = std::string(value.option()),
                   .is_case = label == Label::kCase,
                   .uses = value.uses};
  const auto add_option = [&](std::string_view option, std::string_view suffix) {
    if (!option.empty())
      field.options += concat({field.options.empty() ? "" : " | ", option, suffix});
  };
  if (key) {
    field.type = concat({"Map<", key->cpp_type(), ", ", field.type, ">"});
    add_option(key->option(), "Key");
  } else if (label == Label::kPacked || label == Label::kRepeated) {
    field.type = concat({"Repeated<", field.type, ">"});
    if (label != Label::kPacked && value.is_number()) add_option("kUnpacked", "");
  } else if (value.type == FieldType::kMessage) {
    field.type = concat({"Box<", field.type, ">"});
  } else if (label == Label::kOptional) {
    field.type = concat({"Optional<", field.type, ">"});
  }
  return field;
}

struct EnumSchema {
  std::string_view name;
  std::span<const EnumValue> values;
};

template <class... Enums>
struct EnumRegistry {
  static constexpr std::array kAll{
      EnumSchema{xlawire_name(Type<Enums>()), enum_values_of<Enums>()}...};
};
constexpr auto& kEnums = WithAllEnums<EnumRegistry>::kAll;

Value value_of(const FieldSchema& field) {
  if (field.child != nullptr) return {field.type(), std::string(field.child->name)};
  for (const auto& [name, values] : kEnums) {
    if (values.data() == field.enum_values.data()) return {field.type(), std::string(name)};
  }
  return {field.type()};
}

class DescriptorReader {
 public:
  ProtoTypes read(const descriptor::FileDescriptorSet& set) && {
    for (const descriptor::File& file : set.file) {
      const std::string package = file.package.empty() ? "" : concat({".", file.package});
      declare(file, package, "", file.enum_type, file.message_type);
    }
    for (const auto& [key, message] : messages_) {
      if (!types_.contains(key)) continue;
      for (const descriptor::Field& field : message.second->field) {
        types_[key].fields[field.number] = read_field(*message.first, *message.second, field);
      }
    }
    return std::move(types_);
  }

 private:
  /// Returns the keys of the types in this scope.
  std::vector<std::string> declare(const descriptor::File& file, const std::string& scope,
                                   const std::string& cpp_scope,
                                   const Repeated<descriptor::Enum>& enums,
                                   const Repeated<descriptor::Message>& messages) {
    std::vector<std::string> keys;
    const auto add = [&](std::string_view name) -> ProtoType& {
      keys.push_back(concat({scope, ".", name}));
      return types_[keys.back()] = {.name = concat({cpp_scope, name}),
                                    .file = file.name,
                                    .is_in_xla = file.package == "xla"};
    };
    for (const descriptor::Enum& declared : enums) {
      ProtoType& type = add(declared.name);
      type.is_enum = true;
      for (const auto& value : declared.value) type.values.push_back({value.name, value.number});
    }
    for (const descriptor::Message& message : messages) {
      const std::string key = concat({scope, ".", message.name});
      messages_[key] = {&file, &message};
      // An enum of another package can be ours, but stands alone.
      const bool is_struct = file.package == "xla" && !message.options->map_entry;
      auto nested = declare(file, key, is_struct ? concat({cpp_scope, message.name, "::"}) : "",
                            message.enum_type, message.nested_type);
      if (is_struct) add(message.name).nested = std::move(nested);
    }
    return keys;
  }

  [[nodiscard]] Value read_value(const descriptor::Field& field) const {
    const auto* const scalar = std::ranges::find(kSpellings, field.type, &Spelling::theirs);
    if (scalar != kSpellings.end()) return {scalar->ours};
    const bool is_enum = field.type == WireKind::kEnum;
    if (!is_enum && field.type != WireKind::kMessage) {
      throw Failure(concat({"the field ", field.name, " has a type that no struct can hold"}));
    }
    if (const auto found = types_.find(field.type_name); found != types_.end()) {
      return {is_enum ? FieldType::kInt32 : FieldType::kMessage, found->second.name, found->first};
    }
    if (!is_enum &&
        (messages_.contains(field.type_name) || !field.type_name.starts_with(".xla."))) {
      return {FieldType::kBytes};
    }
    throw Failure(
        concat({"the set lacks ", field.type_name, "; make it with protoc --include_imports"}));
  }

  static Label read_label(const descriptor::File& file, const descriptor::Field& field) {
    using Features = descriptor::Features;
    Features features{Features::Presence::kExplicit, Features::Repeats::kPacked};
    if (file.syntax == "proto3") {
      features.field_presence = Features::Presence::kImplicit;
    } else if (file.syntax != "editions") {
      features.repeated_field_encoding = Features::Repeats::kExpanded;
    }
    for (const Features* given : {&*file.options->features, &*field.options->features}) {
      if (given->field_presence != Features::Presence::kInherited) {
        features.field_presence = given->field_presence;
      }
      if (given->repeated_field_encoding != Features::Repeats::kInherited) {
        features.repeated_field_encoding = given->repeated_field_encoding;
      }
    }
    if (field.label == descriptor::Field::Label::kRepeated) {
      const bool by_default = features.repeated_field_encoding == Features::Repeats::kPacked;
      return field.options->packed.value_or(by_default) ? Label::kPacked : Label::kRepeated;
    }
    if (field.oneof_index) return field.proto3_optional ? Label::kOptional : Label::kCase;
    // A message has presence, also where it is held as bytes.
    const bool is_implicit = features.field_presence == Features::Presence::kImplicit;
    return is_implicit && field.type != WireKind::kMessage ? Label::kPlain : Label::kOptional;
  }

  [[nodiscard]] ProtoField read_field(const descriptor::File& file,
                                      const descriptor::Message& owner,
                                      const descriptor::Field& field) const {
    const auto malformed = [&] {
      return Failure(concat({"the field ", owner.name, ".", field.name, " is malformed"}));
    };
    const auto found = messages_.find(field.type_name);
    if (found != messages_.end() && found->second.second->options->map_entry) {
      const auto& entry = found->second.second->field;
      if (entry.size() != 2) throw malformed();
      return spell(field.name, Label::kMap, read_value(entry[1]), read_value(entry[0]));
    }
    ProtoField spelled = spell(field.name, read_label(file, field), read_value(field));
    if (spelled.is_case) {
      if (*field.oneof_index >= owner.oneof_decl.size()) throw malformed();
      spelled.oneof = owner.oneof_decl[*field.oneof_index].name.view();
    }
    return spelled;
  }

  ProtoTypes types_;
  std::map<std::string, std::pair<const descriptor::File*, const descriptor::Message*>> messages_;
};

}  // namespace

ProtoTypes our_types() {
  ProtoTypes types;
  for (const auto& [name, values] : kEnums) {
    ProtoType& type = types[std::string(name)] = {.name = std::string(name), .is_enum = true};
    for (const auto& value : values) type.values.push_back({std::string(value.name), value.number});
  }
  for (const MessageType* message : all_types()) {
    const Schema* schema = &message->schema;
    ProtoType& type = types[std::string(schema->name)] = {.name = std::string(schema->name)};
    for (const FieldSchema& field : schema->fields) {
      type.fields[field.number()] =
          field.is_map() ? spell(field.name, Label::kMap, value_of(field.child->fields[1]),
                                 value_of(field.child->fields[0]))
                         : spell(field.name, label_of(field), value_of(field));
    }
  }
  return types;
}

ProtoTypes described_types(std::span<const Byte> bytes) {
  const auto set = decode<descriptor::FileDescriptorSet>(bytes);
  if (!set) throw Failure(concat({"not a binary FileDescriptorSet (", set.error().message(), ")"}));
  return DescriptorReader().read(*set);
}

}  // namespace xlawire::tool
