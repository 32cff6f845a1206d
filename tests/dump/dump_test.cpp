// The library's own promises. tests/tool covers recognition in depth, through the command.
// One file, since each that includes dump.hpp compiles the codecs of all types.
#include "xlawire/dump/dump.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"

namespace xlawire {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using enum DumpErrorCode;

constexpr const char* kTiny = "corpus/tiny_affine.HloModuleProto.pb";
constexpr const char* kSnapshot = "corpus/element_types.HloSnapshot.pb";
constexpr const char* kFramed = "corpus/softmax_inputs.framed.HloUnoptimizedSnapshot.pb";

std::string data(const char* name) { return testing::read_file(testing::data_path(name)); }

DumpError refusal(const std::string& bytes, const dump::OpenOptions& options = {}) {
  DumpError error = dump::open(bytes, options).error();
  EXPECT_THAT(error.message(), Not(HasSubstr(" --type")));
  EXPECT_THAT(error.message(), Not(HasSubstr(" --drop")));
  return error;
}

DumpResult<dump::Selection> part_of(const std::string& bytes, std::string_view path) {
  return dump::select(dump::inspect(bytes).value(), parse_path(path).value());
}

std::string text_at(const std::string& bytes, std::string_view path) {
  const dump::Selection part = part_of(bytes, path).value();
  const AnyMessage message = dump::decode(part.message).value();
  if (part.field == nullptr) return to_text(message);
  std::string text;
  write_text(FieldRef{message, *part.field, part.index}, [&](auto chunk) { text += chunk; });
  return text;
}

bool lies_in(std::span<const Byte> part, const std::string& whole) {
  const auto* start = reinterpret_cast<const Byte*>(whole.data());
  return part.data() >= start && part.data() + part.size() <= start + whole.size();
}

TEST(Open, GivesEachRealFileItsTypeInBinaryAndText) {
  const auto files = testing::corpus_files({testing::data_path("corpus")});
  ASSERT_FALSE(files.empty());
  for (const testing::CorpusFile& file : files) {
    SCOPED_TRACE(file.name);
    const AnyMessage message = dump::open(testing::read_file(file.path)).value();
    EXPECT_EQ(message.schema().name, file.type);
    // By encoding, since some have NaNs, which equal nothing.
    EXPECT_TRUE(encode(dump::open(to_text(message)).value()).value() == encode(message).value());
  }
}

TEST(Open, MovesFramedArgumentsIntoTheMessage) {
  const std::string bytes = data(kFramed);
  EXPECT_EQ(to_text(dump::open(bytes).value()), to_text(decode_framed(bytes).value()));
}

TEST(Open, SaysWhyItRefuses) {
  const std::string tiny = data(kTiny);
  const std::string framed = data(kFramed);
  EXPECT_EQ(refusal("").code, kOtherFormat);
  EXPECT_EQ(refusal("module @m {}\n").code, kOtherFormat);
  EXPECT_EQ(refusal("HloModule m\n").code, kMalformed);
  EXPECT_EQ(refusal(data("dumps/module_0000.jit__lambda.before_optimizations.hlo.pb.gz")).code,
            kOtherFormat);
  EXPECT_EQ(refusal(data("odd/profile.xplane.pb")).code, kOtherMessage);
  EXPECT_EQ(refusal("\x08\x05").code, kUnrecognised);
  EXPECT_EQ(refusal(data("odd/two-modules-in-a-list.pb")).code, kSeveralMessages);
  EXPECT_EQ(refusal(tiny.substr(0, tiny.size() / 2)).code, kCutOff);
  EXPECT_EQ(refusal(framed.substr(0, framed.size() - 1)).code, kCutOff);
  EXPECT_EQ(refusal(data("odd/original-value-tf2.19.pb")).code, kMalformed);
}

TEST(Open, NamesTheCandidates) {
  const std::string literal = data("odd/empty-literal.pb");
  const DumpError doubt = refusal(literal);
  EXPECT_EQ(doubt.code, kAmbiguous);
  EXPECT_THAT(doubt.candidates, Contains(&schema_of<LiteralProto>()));
  EXPECT_EQ(dump::open(literal, {&schema_of<LiteralProto>()}).value().schema().name,
            "LiteralProto");

  const DumpError wrong = refusal(data(kTiny), {&schema_of<HloProto>()});
  EXPECT_EQ(wrong.code, kWrongType);
  EXPECT_THAT(wrong.candidates, ElementsAre(&schema_of<HloModuleProto>()));
}

TEST(Open, DropsUnknownNamesOnlyOnRequest) {
  const AnyMessage module = dump::open(data(kTiny)).value();
  const std::string newer = to_text(module) + "novel: 1\n";
  EXPECT_EQ(refusal(newer).code, kUnknownNames);
  EXPECT_TRUE(dump::open(newer, {.drop_unknown_names = true}).value() == module);
  EXPECT_THAT(dump::inspect(newer).value().unknown_names, ElementsAre("HloModuleProto.novel"));
}

TEST(ModuleOf, LooksIntoWhateverHoldsOne) {
  for (const char* name : {kTiny, kSnapshot, kFramed, "corpus/convnet_optimized.HloProto.pb",
                           "corpus/autoencoder.ExecuteGraphRequest.pb"}) {
    const AnyMessage message = dump::open(data(name)).value();
    const HloModuleProto* module = dump::module_of(message);
    ASSERT_NE(module, nullptr) << name;
    EXPECT_FALSE(module->computations.empty()) << name;
  }
  const HloSnapshot snapshot{.hlo = HloProto{}};
  EXPECT_EQ(dump::module_of(snapshot), nullptr);
  const LiteralProto literal;
  EXPECT_EQ(dump::module_of(literal), nullptr);
}

TEST(Select, CountsNegativeIndicesFromTheEnd) {
  const std::string bare = data(kSnapshot);
  EXPECT_EQ(text_at(bare, "arguments[-1]"), text_at(bare, "arguments[32]"));
  EXPECT_EQ(text_at(bare, "arguments[-33].shape.dimensions[-2]"), "dimensions: 5\n");
  EXPECT_EQ(part_of(bare, "arguments[-34]").error().code, kNoSuchPart);
  const std::string framed = data(kFramed);
  EXPECT_EQ(text_at(framed, "partitions[-1].arguments[-1].s32s[-3]"),
            text_at(framed, "partitions[0].arguments[3].s32s[29]"));
}

TEST(Select, RefusesSeveralParts) {
  EXPECT_EQ(part_of(data(kTiny), "computations[*].name").error().code, kNoSuchPart);
}

TEST(Select, BorrowsFromBinaryAndOwnsWhatATextGave) {
  const std::string bytes = data(kSnapshot);
  EXPECT_TRUE(lies_in(part_of(bytes, "hlo.hlo_module").value().message.pieces.at(0), bytes));
  std::string text = to_text(dump::open(data(kTiny)).value());
  const dump::Selection part = part_of(text, "computations[0]").value();
  text.assign(text.size(), ' ');
  EXPECT_EQ(to_text(dump::decode(part.message).value()), text_at(data(kTiny), "computations[0]"));
}

TEST(ForEachArray, ReadsFloatsWhereTheyLie) {
  const std::string bytes = data(kSnapshot);
  const auto snapshot = decode<HloSnapshot>(bytes).value();
  std::size_t count = 0;
  const auto check = [&](TupleIndex index, const ArrayView& array, const LiteralProto& leaf) {
    EXPECT_THAT(std::vector(index.begin(), index.end()), ElementsAre(count));
    const LiteralProto& whole = snapshot.result->tuple_literals[count++];
    EXPECT_EQ(to_string(*leaf.shape), to_string(*whole.shape));
    EXPECT_EQ(array.size(), view_array(whole).value().size());
    if (array.element_type() == PrimitiveType::kF32 && array.size() != 0) {
      EXPECT_TRUE(lies_in(array.stored_bytes(), bytes));
    }
  };
  EXPECT_TRUE(dump::for_each_array(part_of(bytes, "result").value().message, check));
  EXPECT_EQ(count, snapshot.result->tuple_literals.size());
}

TEST(FrameHeader, RestoresTheFile) {
  const std::string bytes = data(kFramed);
  const dump::Outline file = dump::inspect(bytes).value();
  ASSERT_EQ(file.form, dump::Form::kFramed);
  const std::span<const Byte> header = file.message.pieces.at(0);
  EXPECT_EQ(dump::frame_header({header.begin(), header.end()}) +
                std::string(file.framed_bytes.begin(), file.framed_bytes.end()),
            bytes);
}

TEST(Printable, EscapesOnlyWhatCouldSteerATerminal) {
  const std::string name = "\xc3\xa9\"\x1b\xc2\x9b\xff";
  EXPECT_EQ(printable(name), "\xc3\xa9\"\\x1b\\u009b\\xff");
  EXPECT_EQ(printable_json(name), "\"\xc3\xa9\\\"\\u001b\\u009b\\ufffd\"");
}

}  // namespace
}  // namespace xlawire
