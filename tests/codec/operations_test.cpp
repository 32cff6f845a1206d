// Each operation of the contract, as a user calls it, and real files.
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"
#include "support/known_answers.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

Leaf small_leaf() { return {.id = 1, .label = "ab"}; }
constexpr std::string_view kSmallLeaf = "\x08\x01\x12\x02\x61\x62";

TEST(Contract, ItsExampleRuns) {
  const std::string bytes = read_file(data_path("corpus/element_types.HloSnapshot.pb"));
  auto snapshot = xlawire::decode<xlawire::HloSnapshot>(bytes);
  ASSERT_TRUE(snapshot);
  std::size_t instructions = 0;
  for (const auto& computation : snapshot->hlo->hlo_module->computations) {
    EXPECT_FALSE(computation.name.empty());
    instructions += computation.instructions.size();
  }
  EXPECT_EQ(instructions, 156U);

  xlawire::ExecuteGraphRequest request{.arguments = {{.handle = 7}}};
  request.computation = snapshot->hlo->hlo_module;
  request.execution_options.mut().seed = 42;
  std::string out;
  const auto written = xlawire::encode(request, out);
  ASSERT_TRUE(written);
  EXPECT_EQ(*written, out.size());
  EXPECT_TRUE(same_bytes(out, field(1, encode(*snapshot->hlo->hlo_module).value()) +
                                  field(2, field(1, 7)) + field(3, field(3, 42))));
}

TEST(Contract, MessagesAreValues) {
  static_assert(std::regular<HloInstructionProto> && std::is_aggregate_v<HloInstructionProto>);
  static_assert(std::is_nothrow_move_constructible_v<EveryKind> &&
                std::is_nothrow_move_assignable_v<EveryKind>);
  const EveryKind message{.leaf = small_leaf(), .strings = {"a"}};
  EveryKind other = message;
  EXPECT_TRUE(other == message);
  other.leaf.mut().label += "c";
  EXPECT_TRUE(other != message);
  EXPECT_EQ(message.leaf->label, "ab");
  EXPECT_TRUE(copy(message, Memory::heap()) == message);
  clear(other);
  EXPECT_TRUE(other == EveryKind{});
}

TEST(Contract, FloatsCompareAsNumbers) {
  EXPECT_TRUE(Leaf{.weights = {-0.0}} == Leaf{.weights = {0.0}});
  EXPECT_TRUE(EveryKind{.one_float = -0.0F} == EveryKind{});
  const EveryKind nan{.one_double = std::numeric_limits<double>::quiet_NaN()};
  EXPECT_FALSE(nan == EveryKind(nan));
}

TEST(Contract, EqualitySeesEveryField) {
  const RegisteredType& type = message_type("EveryKind");
  for (const detail::Entry& entry : type.table->fields()) {
    const std::uint32_t number = type.table->number(entry);
    const auto wire_type = static_cast<unsigned>(wire_type_of(entry.type()));
    const std::string value = wire_type == 1   ? "12345678"
                              : wire_type == 5 ? "1234"
                              : wire_type == 2 ? delimited("x\x01")
                                               : "\x01";
    const auto message = type.decode(tag(number, wire_type) + value);
    EXPECT_FALSE(message->equals(*type.make())) << number;
    EXPECT_TRUE(message->equals(*message->copy())) << number;
  }
  EXPECT_FALSE(type.decode(field(3000, 1))->equals(*type.decode(field(3000, 2))));
}

TEST(Encode, AppendsToStringsAndVectors) {
  const auto appends = [](auto out) {
    out.resize(2);
    return encode(small_leaf(), out) == kSmallLeaf.size() &&
           Bytes(out) == std::string(2, '\0').append(kSmallLeaf);
  };
  EXPECT_TRUE(appends(std::string()));
  EXPECT_TRUE(appends(std::vector<char>()));
  EXPECT_TRUE(appends(std::vector<std::uint8_t>()));
  EXPECT_TRUE(appends(std::vector<std::byte>()));
  EXPECT_TRUE(appends(Bytes()));
}

TEST(Encode, MayAppendToAFieldOfTheMessage) {
  const std::string text(5000, 'x');
  EveryKind message{.one_string = text, .one_bytes = text};
  std::string before = encode(message).value();
  ASSERT_TRUE(encode(message, message.one_bytes));
  EXPECT_TRUE(same_bytes(message.one_bytes, text + before));
  before = encode(message).value();
  ASSERT_TRUE(encode(message, message.one_string));
  EXPECT_TRUE(same_bytes(message.one_string, text + before));
}

TEST(Encode, FillsASpanFromItsStartAndLeavesTheRest) {
  std::string memory(10, '.');
  EXPECT_TRUE(encode(small_leaf(), std::span(memory).subspan(1)) == 6U);
  EXPECT_EQ(memory, std::string(".").append(kSmallLeaf) + "...");
  std::array<std::byte, 6> exact{};
  EXPECT_TRUE(encode(small_leaf(), exact) == 6U);
  EXPECT_EQ(Bytes(exact), kSmallLeaf);
  EXPECT_TRUE(encode(Leaf{}, std::span<char>()) == 0U);
}

TEST(Encode, RawNeedsOnlyEncodedLenBytes) {
  std::vector<char> memory(encoded_len(small_leaf()));
  EXPECT_TRUE(encode_raw(small_leaf(), memory.data()) == memory.size());
  EXPECT_EQ(Bytes(memory), kSmallLeaf);
}

TEST(Decode, TakesAnyContiguousBytes) {
  const std::vector<std::uint8_t> vector(kSmallLeaf.begin(), kSmallLeaf.end());
  const unsigned char c_array[] = {8, 1, 18, 2, 'a', 'b'};
  EXPECT_TRUE(decode<Leaf>(kSmallLeaf) == small_leaf());
  EXPECT_TRUE(decode<Leaf>(vector) == small_leaf());
  EXPECT_TRUE(decode<Leaf>(c_array) == small_leaf());
  EXPECT_TRUE(decode<Leaf>(std::as_bytes(std::span(vector))) == small_leaf());
  EXPECT_TRUE(decode<Leaf>(Bytes(kSmallLeaf)) == small_leaf());
  EXPECT_TRUE(decode<Leaf>(std::span<const char>()) == Leaf{});
}

TEST(Runs, AreReadBackMessageByMessage) {
  const std::vector<Leaf> leaves{small_leaf(), {}, {.label = std::string(300, 'x')}};
  std::string run;
  for (const Leaf& leaf : leaves) {
    const std::size_t before = run.size();
    EXPECT_TRUE(encode_length_delimited(leaf, run) == delimited(encode(leaf).value()).size());
    EXPECT_TRUE(same_bytes(run.substr(before), delimited(encode(leaf).value())));
  }
  Reader reader(run);
  for (const Leaf& leaf : leaves) EXPECT_TRUE(decode_length_delimited<Leaf>(reader) == leaf);
  EXPECT_EQ(code_of(decode_length_delimited<Leaf>(reader)), ErrorCode::kEndOfInput);

  Leaf merged;
  for (reader = Reader(run); !reader.at_end();) ASSERT_TRUE(merge_length_delimited(merged, reader));
  EXPECT_TRUE((merged == Leaf{.id = 1, .label = leaves[2].label}));
}

TEST(Runs, ACutOffMessageDiffersFromABadOne) {
  const std::string first = delimited(kSmallLeaf);
  const std::string run = first + delimited(field(2, std::string(200, 'x')));
  for (std::size_t size = first.size() + 1; size < run.size(); ++size) {
    Reader reader(std::string_view(run).substr(0, size));
    Leaf leaf = decode_length_delimited<Leaf>(reader).value();
    EXPECT_EQ(code_of(decode_length_delimited<Leaf>(reader)), ErrorCode::kCutOff);
    EXPECT_EQ(code_of(merge_length_delimited(leaf, reader)), ErrorCode::kCutOff);
    EXPECT_EQ(reader.position(), first.size());
  }
  const std::string bad = first + delimited(from_hex("0801 1205 61"));
  Reader reader(bad);
  reader.advance(first.size());
  const Result<Leaf> result = decode_length_delimited<Leaf>(reader);
  ASSERT_EQ(code_of(result), ErrorCode::kTruncated);
  EXPECT_EQ(result.error().offset, first.size() + 4);
  EXPECT_EQ(reader.position(), first.size());
}

std::string after_merge(const std::string& first, const std::string& second) {
  EveryKind message = decode<EveryKind>(first).value();
  merge(message, second).value();
  return encode(message).value();
}

TEST(Merge, OverwritesAppendsAndDescends) {
  EXPECT_TRUE(
      same_bytes(after_merge(field(3, 1) + field(4, 1) + field(17, field(1, 1)) + field(55, "a"),
                             field(3, 2) + field(17, field(2, "x")) + field(55, "b")),
                 field(3, 2) + field(4, 1) + field(17, field(1, 1) + field(2, "x")) +
                     field(55, "a") + field(55, "b")));
}

TEST(Merge, ExplicitZerosOverwrite) {
  EXPECT_TRUE(
      same_bytes(after_merge(field(3, 1) + field(15, "a") + nest(18, 2, field(4, 1)) + field(63, 1),
                             field(3, 0) + field(15, "") + nest(18, 2, field(4, 0)) + field(63, 0)),
                 nest(18, 2) + field(63, 0)));
}

TEST(Merge, AOneofThatSwitchesAwayAndBackStartsAfresh) {
  const std::string label = field(109, field(2, "a"));
  EXPECT_TRUE(same_bytes(after_merge(field(109, field(1, 7)), field(101, 1) + label), label));
}

TEST(Merge, AMapEntryReplacesTheWholeValue) {
  const std::string entry = field(82, field(1, "k") + field(2, field(2, "a")));
  EXPECT_TRUE(
      same_bytes(after_merge(field(82, field(1, "k") + field(2, field(1, 7))), entry), entry));
}

TEST(Merge, EqualsDecodingTheConcatenation) {
  // Large inputs take another path: their parts are moved, not copied.
  const std::string large = field(16, std::string(100'000, 'x'));
  const RegisteredType& type = message_type("EveryKind");
  for (std::size_t seed = 0; seed < 60; ++seed) {
    EveryKind merged;
    std::string all;
    for (std::size_t step = 0; step < 3; ++step) {
      std::string input = padded(nest(18, seed % 3, random_input(type, seed * 3 + step)));
      if (seed % 5 == 0) input += nest(18, step, large);
      merge(merged, input).value();
      all += input;
    }
    ASSERT_TRUE(same_bytes(encode(merged).value(), type.decode(all)->bytes())) << seed;
  }
}

TEST(Merge, FieldByFieldEqualsDecoding) {
  const RegisteredType& type = message_type("EveryKind");
  for (std::size_t seed = 0; seed < 40; ++seed) {
    const std::string input = random_input(type, seed);
    EveryKind message;
    for (Reader reader(input); !reader.at_end();) {
      const Tag next = reader.read_tag().value();
      merge_field(message, next.number, next.wire_type, reader).value();
    }
    ASSERT_TRUE(same_bytes(encode(message).value(), type.decode(input)->bytes())) << seed;
  }
}

TEST(Merge, FromItselfOrItsOwnPart) {
  Leaf leaf{.id = 1, .notes = {"a"}, .next = Leaf{.id = 2, .notes = {"b"}, .next = small_leaf()}};
  std::string bytes = encode(leaf).value();
  merge_from(leaf, leaf);
  EXPECT_TRUE(decode<Leaf>(bytes + bytes) == leaf);
  bytes = encode(leaf).value() + encode(*leaf.next).value();
  merge_from(leaf, *leaf.next);
  EXPECT_TRUE(decode<Leaf>(bytes) == leaf);
}

TEST(KnownAnswers, WireCases) {
  ASSERT_EQ(wire_cases().size(), 48U);
  for (const WireCase& known : wire_cases()) {
    const auto message = message_type(known.type).make();
    ASSERT_EQ(message->decode(known.input, {}).has_value(), known.reencoded.has_value())
        << known.what;
    EXPECT_TRUE(same_bytes(message->bytes(), known.reencoded.value_or(""))) << known.what;
  }
}

TEST(KnownAnswers, RealFilesReencodeToThemselves) {
  const auto files = corpus_files({data_path("corpus")});
  ASSERT_GE(files.size(), 13U);
  for (const CorpusFile& file : files) {
    const std::string bytes = read_file(file.path);
    const auto message = message_type(file.type).decode(bytes);
    EXPECT_TRUE(same_bytes(message->bytes(), bytes)) << file.path;
    EXPECT_EQ(message->encoded_len(), bytes.size()) << file.path;
    EXPECT_TRUE(same_bytes(message->copy()->bytes(), bytes)) << file.path;
  }
}

TEST(KnownAnswers, RandomInputs) {
  EXPECT_EQ(checksum_of_random_inputs([](const std::string& input) {
              return message_type("EveryKind").decode(input)->bytes();
            }),
            kChecksumOfRandomInputs);
}

}  // namespace
}  // namespace xlawire::testing
