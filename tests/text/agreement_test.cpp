// Text and JSON of every type against libprotobuf, in both directions.
#include <google/protobuf/struct.pb.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/all_messages.hpp"
#include "support/corpus.hpp"
#include "support/every_kind.hpp"
#include "support/random_input.hpp"
#include "support/registry.hpp"
#include "text/oracle.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::testing {
namespace {

namespace pb = google::protobuf;

/// Its position is that of the type in `message_types()`.
template <class... Ms>
const Schema& schema_for(const RegisteredType& type, TypeList<Ms...> /*xla*/) {
  constexpr std::array kSchemas{&schema_of<Ms>()..., &schema_of<kinds::Leaf>(),
                                &schema_of<kinds::EveryKind>()};
  return *kSchemas.at(static_cast<std::size_t>(&type - message_types().data()));
}
const Schema& schema_for(const RegisteredType& type) { return schema_for(type, AllMessages()); }

std::unique_ptr<pb::Message> new_reference(const RegisteredType& type) {
  const auto* descriptor =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(type.full_name);
  return new_like(*pb::MessageFactory::generated_factory()->GetPrototype(descriptor));
}

/// Floats may be spelled differently; reading them back checks every bit.
bool are_close(double a, double b) { return static_cast<float>(a) == static_cast<float>(b); }

void expect_same_lines(const std::string& ours, const std::string& theirs) {
  std::istringstream our_lines(ours);
  std::istringstream their_lines(theirs);
  for (std::string a, b; std::getline(their_lines, b);) {
    ASSERT_TRUE(std::getline(our_lines, a));
    if (a == b) continue;
    const std::size_t value = b.find(": ") + 2;
    ASSERT_EQ(a.substr(0, value), b.substr(0, value));
    const double number = std::strtod(&b[value], nullptr);
    const bool is_float =
        b.find_first_of(".n", value) != std::string::npos || std::abs(number) >= 1e4;
    ASSERT_TRUE(b[value] != '"' && is_float) << a << " differs from " << b;
  }
  EXPECT_EQ(our_lines.peek(), EOF);
}

bool is_same_json(const pb::Value& a, const pb::Value& b) {
  if (a.kind_case() != b.kind_case()) return false;
  const auto& members = b.struct_value().fields();
  const auto is_in_b = [&](const auto& member) {
    return members.contains(member.first) && is_same_json(member.second, members.at(member.first));
  };
  return a.string_value() == b.string_value() && a.bool_value() == b.bool_value() &&
         are_close(a.number_value(), b.number_value()) &&
         std::ranges::equal(a.list_value().values(), b.list_value().values(), is_same_json) &&
         a.struct_value().fields().size() == members.size() &&
         std::ranges::all_of(a.struct_value().fields(), is_in_b);
}

void expect_same_json(const std::string& ours, const pb::Message& reference) {
  std::string theirs;
  ASSERT_TRUE(pb::util::MessageToJsonString(reference, &theirs).ok());
  if (ours == theirs) return;
  pb::Value a;
  pb::Value b;
  ASSERT_TRUE(pb::util::JsonStringToMessage(ours, &a).ok());
  ASSERT_TRUE(pb::util::JsonStringToMessage(theirs, &b).ok());
  EXPECT_TRUE(is_same_json(a, b)) << ours.substr(0, 2000) << '\n' << theirs.substr(0, 2000);
}

std::string parsed_bytes(const RegisteredType& type, std::string_view text) {
  return type.decode(text_to_wire(schema_for(type), text).value())->bytes();
}

void expect_agreement(const RegisteredType& type, const std::string& bytes) {
  auto message = type.decode(bytes);
  const auto ref = [&] { return MessageRef(schema_for(type), message->address()); };
  EXPECT_TRUE(parsed_bytes(type, to_text(ref())) == message->bytes());

  // libprotobuf reads no unknown fields from text, not even its own.
  const auto reference = new_reference(type);
  ASSERT_TRUE(reference->ParseFromString(bytes));
  EXPECT_EQ(to_json(ref(), {.drop_nan_payloads = true}).has_value(),
            !has_unknown_fields(*reference));
  reference->DiscardUnknownFields();
  message = type.decode(reference->SerializeAsString());

  const std::string ours = to_text(ref());
  const std::string theirs = print_text(*reference);
  expect_same_lines(ours, theirs);
  const auto read = new_reference(type);
  EXPECT_TRUE(parse_text(ours, *read) && print_text(*read) == theirs);
  EXPECT_TRUE(read->ParseFromString(parsed_bytes(type, theirs)) && print_text(*read) == theirs);

  const std::string json = to_json(ref(), {.drop_nan_payloads = true}).value();
  EXPECT_TRUE(is_plain_ascii(ours) && is_plain_ascii(json));
  expect_same_json(json, *reference);
  EXPECT_TRUE(json_matches(json, *reference));

  std::string spread;
  pb::util::JsonPrintOptions other_spelling;
  other_spelling.add_whitespace = other_spelling.preserve_proto_field_names = true;
  ASSERT_TRUE(pb::util::MessageToJsonString(*reference, &spread, other_spelling).ok());
  for (const std::string& text : {json, spread}) {
    EXPECT_TRUE(read->ParseFromString(json_to_wire(schema_for(type), text).value()) &&
                print_text(*read) == theirs);
  }
}

TEST(Schemas, NameWhatLibprotobufDoes) {
  for (const RegisteredType& type : message_types()) {
    const Schema& schema = schema_for(type);
    const pb::Descriptor& descriptor = *new_reference(type)->GetDescriptor();
    ASSERT_EQ(schema.fields.size(), descriptor.field_count()) << type.name;
    for (int i = 0; i != descriptor.field_count(); ++i) {
      const pb::FieldDescriptor& theirs = *descriptor.field(i);
      SCOPED_TRACE(theirs.full_name());
      const FieldSchema* ours = schema.find(theirs.name());
      ASSERT_NE(ours, nullptr);
      EXPECT_EQ(ours, schema.find(static_cast<std::uint32_t>(theirs.number())));
      EXPECT_EQ(ours->json_name, theirs.json_name());
      const pb::EnumDescriptor* values = theirs.enum_type();
      ASSERT_EQ(ours->enum_values.empty(), values == nullptr);
      for (const EnumValue& value : ours->enum_values) {
        EXPECT_EQ(ours->enum_name(value.number), values->FindValueByNumber(value.number)->name());
      }
    }
  }
}

TEST(TextAgreement, OnTheCorpus) {
  const std::vector<CorpusFile> files = corpus_files();
  ASSERT_FALSE(files.empty());
  for (const CorpusFile& file : files) {
    SCOPED_TRACE(file.name);
    expect_agreement(message_type(file.type), read_file(file.path));
  }
}

TEST(TextAgreement, OnRandomMessagesOfEveryType) {
  for (const RegisteredType& type : message_types()) {
    const std::uint64_t seeds = type.name == "EveryKind" ? 200 : 4;
    for (std::uint64_t seed = 0; seed != seeds && !HasFailure(); ++seed) {
      SCOPED_TRACE(type.name + ", seed " + std::to_string(seed));
      expect_agreement(type, random_input(type, seed));
    }
  }
}

TEST(TextAgreement, OnTheTextThatXlaDumps) {
  for (const auto& [name, type_name] : {
           std::pair{"compile_options.textproto", "CompileOptionsProto"},
           {"module_0000.jit__lambda.execution_0000.hlo_unoptimized_snapshot.txt",
            "HloUnoptimizedSnapshot"},
       }) {
    const RegisteredType& type = message_type(type_name);
    const std::string text = read_file(data_path("dumps") / name);
    const auto reference = new_reference(type);
    ASSERT_TRUE(parse_text(text, *reference));
    EXPECT_TRUE(parsed_bytes(type, text) == type.decode(reference->SerializeAsString())->bytes());
    expect_agreement(type, reference->SerializeAsString());
  }
}

}  // namespace
}  // namespace xlawire::testing
