// Guarantees 1 and 2: the same bytes as libprotobuf's generated classes, and the same verdicts.
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/logging.h>

#include <memory>
#include <optional>
#include <random>
#include <string>

#include "support/expectations.hpp"
#include "support/known_answers.hpp"
#include "support/random_input.hpp"
#include "support/registry.hpp"

namespace xlawire::testing {
namespace {

namespace pb = google::protobuf;
using ::testing::AssertionFailure, ::testing::AssertionResult, ::testing::AssertionSuccess;

/// Null if libprotobuf refuses the input.
std::unique_ptr<pb::Message> parse(const RegisteredType& type, const std::string& input) {
  const pb::LogSilencer quiet;
  const auto* descriptor =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(type.full_name);
  std::unique_ptr<pb::Message> message(
      pb::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
  return message->ParseFromString(input) ? std::move(message) : nullptr;
}

std::string serialise(const pb::Message& message) {
  std::string out;
  {
    pb::io::StringOutputStream stream(&out);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  return out;
}

std::optional<std::string> reencode(const RegisteredType& type, const std::string& input) {
  const auto message = parse(type, input);
  return message ? std::optional(serialise(*message)) : std::nullopt;
}

/// The one difference: libprotobuf drops the bits of a tag past the 32nd, where protobuf's
/// conformance tests demand a refusal.
bool is_tag_past_32_bits(const Error& error, const std::string& input) {
  const std::string hex = to_hex(input.substr(error.offset, 5));
  return error.code == ErrorCode::kBadTag && hex.size() == 10 && hex[0] >= '8' && hex[2] >= '8' &&
         hex[4] >= '8' && hex[6] >= '8' && hex[8] != '0';
}

/// The verdict, the bytes, the size and a copy, and that libprotobuf reads what we write.
AssertionResult agrees(const RegisteredType& type, const std::string& input) {
  const std::optional<std::string> expected = reencode(type, input);
  const auto message = type.make();
  const Result<void> decoded = message->decode(input, {});
  if (!decoded) {
    if (!expected || is_tag_past_32_bits(decoded.error(), input)) return AssertionSuccess();
    return AssertionFailure() << decoded.error();
  }
  if (!expected) return AssertionFailure() << "libprotobuf refuses " << to_hex(input);
  const std::string actual = message->bytes();
  if (actual != *expected) return same_bytes(actual, *expected);
  if (message->encoded_len() != actual.size()) return AssertionFailure() << "wrong encoded_len";
  if (message->copy()->bytes() != actual) return AssertionFailure() << "a copy differs";
  return same_bytes(reencode(type, actual).value(), actual);
}

AssertionResult accepts_and_agrees(const RegisteredType& type, const std::string& input) {
  return parse(type, input) ? agrees(type, input) : AssertionFailure() << "invalid input";
}

TEST(Libprotobuf, AgreesOnTheCorpus) {
  ASSERT_GE(corpus_files().size(), 13U);
  for (const CorpusFile& file : corpus_files()) {
    EXPECT_TRUE(accepts_and_agrees(message_type(file.type), read_file(file.path))) << file.path;
  }
}

TEST(Libprotobuf, AgreesOnRandomMessagesOfEveryType) {
  for (const RegisteredType& type : message_types()) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      const std::string input = random_input(type, seed);
      ASSERT_TRUE(accepts_and_agrees(type, seed % 4 < 2 ? input : padded(input)))
          << type.name << ", seed " << seed;
    }
  }
}

// The inlined code runs only on sub-messages, and sharing only between those of one input.
TEST(Libprotobuf, AgreesOnRandomMessagesDeepInAnInput) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string kinds = random_input(message_type("EveryKind"), seed);
    const std::string twice = repeat(field(58, field(18, kinds)), 2);
    ASSERT_TRUE(accepts_and_agrees(message_type("EveryKind"), padded(twice))) << seed;

    const std::string instruction = random_input(message_type("HloInstructionProto"), seed);
    const std::string module = field(3, repeat(field(2, instruction), 2));
    ASSERT_TRUE(accepts_and_agrees(message_type("HloSnapshot"), padded(nest(1, 2, module))))
        << seed;
  }
}

TEST(Libprotobuf, AgreesOnDamagedInput) {
  std::mt19937 random(1);
  std::size_t refused = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const bool is_xla = seed % 3 == 0;
    const RegisteredType& type = message_type(is_xla ? "HloComputationProto" : "EveryKind");
    std::string body = random_input(is_xla ? message_type("HloInstructionProto") : type, seed);
    if (body.empty()) continue;
    const std::size_t at = random() % body.size();
    if (seed % 5 == 0) {
      body.resize(at);
    } else {
      body[at] = static_cast<char>(body[at] ^ (1 << (random() % 8)));
    }
    const std::string input = padded(field(is_xla ? 2 : 18, body));
    refused += parse(type, input) ? 0U : 1U;
    ASSERT_TRUE(agrees(type, input)) << seed;
  }
  EXPECT_GT(refused, 100U);
  EXPECT_LT(refused, 500U);
}

TEST(Libprotobuf, AgreesOnMerges) {
  for (const RegisteredType& type : message_types()) {
    for (std::uint64_t seed = 0; seed < (type.name == "EveryKind" ? 100 : 2); ++seed) {
      const std::string first = padded(random_input(type, 1000 + seed));
      const std::string second = padded(random_input(type, 2000 + seed));
      const auto merged = type.decode(first);
      merged->merge(second, {}).value();
      ASSERT_TRUE(same_bytes(merged->bytes(), reencode(type, first + second).value()))
          << type.name << ", seed " << seed;

      const auto expected = parse(type, first);
      expected->MergeFrom(*parse(type, second));
      const auto actual = type.decode(first);
      actual->merge_from(*type.decode(second)).value();
      ASSERT_TRUE(same_bytes(actual->bytes(), serialise(*expected)))
          << type.name << ", seed " << seed;
    }
  }
}

TEST(Libprotobuf, CountsTheSameLevelsOfNesting) {
  const std::string group = tag(3000, 3) + tag(3000, 4);
  const std::string map_entry = field(83, field(2, ""));
  for (const std::string& innermost : {field(17, ""), field(57, ""), field(109, ""), field(81, ""),
                                       map_entry, field(81, group), group, field(1000, "x")}) {
    for (std::size_t levels = 97; levels <= 101; ++levels) {
      EXPECT_TRUE(agrees(message_type("EveryKind"), padded(nest(18, levels, innermost))))
          << to_hex(innermost) << " below " << levels;
    }
  }
}

TEST(Libprotobuf, GivesTheKnownAnswers) {
  for (const WireCase& known : wire_cases()) {
    EXPECT_EQ(reencode(message_type(known.type), known.input), known.reencoded) << known.what;
  }
  for (const CorpusFile& file : corpus_files({data_path("corpus")})) {
    const std::string bytes = read_file(file.path);
    EXPECT_TRUE(same_bytes(reencode(message_type(file.type), bytes).value(), bytes)) << file.path;
  }
  EXPECT_EQ(checksum_of_random_inputs([](const std::string& input) {
              return reencode(message_type("EveryKind"), input).value();
            }),
            kChecksumOfRandomInputs);
}

}  // namespace
}  // namespace xlawire::testing
