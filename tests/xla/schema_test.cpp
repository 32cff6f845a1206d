// The structs and enums against the reference schema.
#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <source_location>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/all_messages.hpp"
#include "support/every_kind.hpp"

namespace xlawire::testing {
namespace {

namespace pb = google::protobuf;
using detail::FieldType, detail::Label;

/// For each message or enum, a line for each field or value.
using Schema = std::map<std::string, std::set<std::string>>;

// The reference.

std::string local_name(const std::string& full_name) {
  return full_name.substr(full_name.find('.') + 1);
}

std::string type_of(const pb::FieldDescriptor& field) {
  if (field.is_map()) {
    const pb::Descriptor& entry = *field.message_type();
    return "map<" + type_of(*entry.map_key()) + ", " + type_of(*entry.map_value()) + ">";
  }
  if (field.message_type() != nullptr) return local_name(field.message_type()->full_name());
  if (field.enum_type() != nullptr) return local_name(field.enum_type()->full_name());
  return field.type_name();
}

std::string label_of(const pb::FieldDescriptor& field) {
  if (field.is_map()) return "";
  if (field.is_repeated()) return field.is_packed() ? "packed " : "repeated ";
  if (const auto* oneof = field.real_containing_oneof()) return "oneof " + oneof->name() + " ";
  return field.has_presence() && field.message_type() == nullptr ? "optional " : "";
}

std::string line(const std::string& declaration, std::int64_t number) {
  return declaration + " = " + std::to_string(number);
}

void add(Schema& schema, const pb::EnumDescriptor& type) {
  auto& lines = schema[local_name(type.full_name())];
  for (int i = 0; i < type.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *type.value(i);
    const bool is_alias = type.FindValueByNumber(value.number()) != &value;
    lines.insert(line((is_alias ? "alias " : "") + value.name(), value.number()));
  }
}

void add(Schema& schema, const pb::Descriptor& type) {
  if (type.map_key() != nullptr) return;
  auto& lines = schema[local_name(type.full_name())];
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor& field = *type.field(i);
    lines.insert(line(label_of(field) + type_of(field) + " " + field.name(), field.number()));
  }
  for (int i = 0; i < type.nested_type_count(); ++i) add(schema, *type.nested_type(i));
  for (int i = 0; i < type.enum_type_count(); ++i) add(schema, *type.enum_type(i));
}

Schema reference(const std::string& file_name) {
  const pb::FileDescriptor& file = *pb::DescriptorPool::generated_pool()->FindFileByName(file_name);
  Schema schema;
  for (int i = 0; i < file.message_type_count(); ++i) add(schema, *file.message_type(i));
  for (int i = 0; i < file.enum_type_count(); ++i) add(schema, *file.enum_type(i));
  return schema;
}

// Ours. The names of types and oneofs come from the compiler's name for a function.

template <class T>
const char* signature() {
  return std::source_location::current().function_name();
}
template <auto T>
const char* signature() {
  return std::source_location::current().function_name();
}

/// `A.B` from `f() [with T = xlawire::hosted::A::B]`.
std::string name_in(std::string_view signature) {
  signature.remove_prefix(signature.find("T = "));
  signature.remove_prefix(signature.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1));
  std::string name(signature.substr(0, signature.find_first_of(";]")));
  for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, ".");
  return name;
}

using Signature = const char* (*)();

struct ValueType {
  FieldType type;
  Signature named = nullptr;

  [[nodiscard]] std::string name() const {
    constexpr std::array kNames{"bool",    "int32",    "uint32",  "sint32",   "int64",
                                "uint64",  "sint64",   "fixed32", "sfixed32", "float",
                                "fixed64", "sfixed64", "double",  "string",   "bytes"};
    return named != nullptr ? name_in(named()) : kNames.at(static_cast<std::size_t>(type));
  }
};

struct FieldFacts {
  std::uint32_t number = 0;
  Label label{};
  ValueType key{};
  ValueType value{};
  Signature oneof = nullptr;
};

template <class F>
consteval FieldFacts facts_of() {
  using Value = typename F::Value;
  FieldFacts facts{.number = F::kNumber, .label = F::kLabel, .value = {F::kType}};
  if constexpr (F::kLabel == Label::kMap) {
    facts.key = facts_of<detail::FieldAt<Value, 0>>().value;
    facts.value = facts_of<detail::FieldAt<Value, 1>>().value;
  } else if constexpr (std::is_enum_v<Value> || Message<Value>) {
    facts.value.named = signature<Value>;
  }
  if constexpr (F::kLabel == Label::kCase) facts.oneof = signature<F::kMember>;
  return facts;
}

template <class... Fields>
consteval std::array<FieldFacts, sizeof...(Fields)> facts_of(detail::TypeList<Fields...> /*all*/) {
  return {facts_of<Fields>()...};
}

template <class M>
constexpr auto kFacts = facts_of(detail::FieldsOf<M>());

std::string declaration(const FieldFacts& field) {
  std::string type = field.value.name();
  if (field.label == Label::kMap) return "map<" + field.key.name() + ", " + type + ">";
  if (field.label == Label::kPacked) return "packed " + type;
  if (field.label == Label::kRepeated) return "repeated " + type;
  if (field.label == Label::kOptional) return "optional " + type;
  if (field.label != Label::kCase) return type;
  const std::string member = name_in(field.oneof());
  return "oneof " + member.substr(member.rfind('.') + 1) + " " + type;
}

void add_message(Schema& schema, Signature type, const char* const* names,
                 std::span<const FieldFacts> fields) {
  auto& lines = schema[name_in(type())];
  for (const FieldFacts& field : fields) {
    lines.insert(line(declaration(field) + " " + *names++, field.number));
  }
}

void add_value(Schema& schema, Signature type, const char* name, std::int32_t number) {
  auto& lines = schema[name_in(type())];
  const bool is_alias = std::ranges::any_of(
      lines, [&](const std::string& earlier) { return earlier.ends_with(line("", number)); });
  lines.insert(line(std::string(is_alias ? "alias " : "") + name, number));
}

template <class E>
void add_enum(Schema& schema) {
  for (const auto& [value, name] : kNamedValues<E>) {
    add_value(schema, signature<E>, name, static_cast<std::int32_t>(value));
  }
}

template <class... Ms, class... Es>
Schema ours(TypeList<Ms...> /*messages*/, TypeList<Es...> /*enums*/) {
  Schema schema;
  (add_message(schema, signature<Ms>, detail::Described<Ms>::kList.names.data(), kFacts<Ms>), ...);
  (add_enum<Es>(schema), ...);
  return schema;
}

void expect_same(const Schema& actual, const Schema& expected) {
  for (const auto& [name, lines] : actual) EXPECT_TRUE(expected.contains(name)) << name;
  for (const auto& [name, lines] : expected) {
    ASSERT_TRUE(actual.contains(name)) << name;
    EXPECT_EQ(actual.at(name), lines) << name;
  }
}

TEST(Schema, XlaStructsAgreeWithTheReference) {
  Schema expected = reference("xla_reference.proto");
  // The reference has only the newest release's names, and older text files use this one.
  expected.at("DimLevelType").insert("alias DIM_COMPRESSED_WITH_HI = 3");
  ASSERT_GE(expected.size(), 179U + 53U);
  expect_same(ours(AllMessages(), AllEnums()), expected);
}

TEST(Schema, EveryKindAgreesWithItsProtoFile) {
  expect_same(ours(TypeList<kinds::Leaf, kinds::EveryKind>(), TypeList<kinds::Color>()),
              reference("every_kind.proto"));
}

}  // namespace
}  // namespace xlawire::testing
