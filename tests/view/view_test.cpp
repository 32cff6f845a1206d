#include "xlawire/view/view.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ranges>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "view/agreement.hpp"
#include "view/scramble.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;
using ::testing::ElementsAre;

template <class R>
concept Viewable = requires { view<Leaf>(std::declval<R>()); };
static_assert(Viewable<std::string&> && Viewable<std::string_view> && !Viewable<std::string>);
static_assert(std::ranges::input_range<decltype(View<Leaf>().get<&Leaf::notes>())>);
static_assert(std::is_trivially_copyable_v<View<Leaf>>);

std::vector<std::string> outcomes(const auto& range) {
  std::vector<std::string> all;
  for (const auto& element : range) {
    all.push_back(element ? ::testing::PrintToString(*element) : element.error().message());
  }
  return all;
}

template <class T>
std::pair<ErrorCode, std::size_t> fault(const Result<T>& result) {
  return {result.error_or({}).code, result.error_or({}).offset};
}
std::pair<ErrorCode, std::size_t> fault(ErrorCode code, std::size_t offset) {
  return {code, offset};
}

TEST(View, AgreesWithDecodeOnScrambledAndDamagedInput) {
  std::mt19937 random(7);
  for (int round = 0; round < 600; ++round) {
    std::string input = scrambled_message(random, round % 5);
    ASSERT_TRUE(decode<EveryKind>(input));
    ASSERT_EQ(view_disagreement(input), "") << round;
    ASSERT_EQ(view_disagreement(input, {.max_depth = 2}), "") << round;
    if (input.empty()) continue;
    input[random() % input.size()] = static_cast<char>(random());
    ASSERT_EQ(view_disagreement(input), "") << round;
  }
}

TEST(View, WalksRealModules) {
  std::size_t instructions = 0;
  for (const CorpusFile& file : corpus_files()) {
    if (file.type != "HloModuleProto") continue;
    const std::string bytes = read_file(file.path);
    const HloModuleProto module = decode<HloModuleProto>(bytes).value();
    const auto viewed = view<HloModuleProto>(bytes);
    EXPECT_EQ(viewed.get<&HloModuleProto::name>().value(), module.name);
    const HloComputationProto* computation = module.computations.begin();
    for (const auto& each : viewed.get<&HloModuleProto::computations>()) {
      const HloInstructionProto* expected = computation->instructions.begin();
      for (const auto& instruction : each.value().get<&HloComputationProto::instructions>()) {
        using I = HloInstructionProto;
        const auto [opcode, id, shape, operands] =
            instruction.value().get_each<&I::opcode, &I::id, &I::shape, &I::operand_ids>().value();
        ASSERT_EQ(opcode, expected->opcode);
        ASSERT_EQ(id, expected->id);
        ASSERT_TRUE(shape.decode() == *expected->shape);
        ASSERT_EQ(operands.count().value(), expected->operand_ids.size());
        ++expected;
        ++instructions;
      }
      ASSERT_EQ(expected, computation++->instructions.end());
    }
    EXPECT_EQ(computation, module.computations.end());
  }
  EXPECT_GT(instructions, 1000U);
}

TEST(View, JoinsPiecesAtEveryDepth) {
  std::string input;
  for (std::uint64_t piece = 0; piece < 3; ++piece) {
    std::string nested = field(3, 2 * piece);
    for (int level = 0; level < 100; ++level) nested = field(6, nested);
    input += nested;
  }
  View<Leaf> leaf = view<Leaf>(input);
  for (int level = 0; level < 100; ++level) leaf = leaf.get<&Leaf::next>().value();
  EXPECT_THAT(outcomes(leaf.get<&Leaf::numbers>()), ElementsAre("0", "1", "2"));
  EXPECT_THAT(leaf.decode().value().numbers, ElementsAre(0, 1, 2));
  EXPECT_FALSE(leaf.bytes());
}

// Quadratic work would not end within CI's time.
TEST(View, ReadsManyJoinedEncodings) {
  constexpr std::size_t kCopies = 300'000;
  const std::string one = field(6, field(6, field(6, field(3, 2))));
  std::string input;
  for (std::size_t i = 0; i < kCopies; ++i) input += one;
  const auto numbers =
      view<Leaf>(input).get<&Leaf::next, &Leaf::next, &Leaf::next, &Leaf::numbers>();
  EXPECT_EQ(numbers.count().value(), kCopies);
}

TEST(View, ForgetsACaseThatWasLeft) {
  const std::string input = field(109, field(1, 5)) + field(101, 1) + field(109, field(2, "b"));
  const auto choice = view<EveryKind>(input).get<&EveryKind::choice>().value();
  EXPECT_TRUE(choice.holds<"leaf_case">());
  EXPECT_EQ(choice.get<"int32_case">().value(), 0);
  EXPECT_TRUE(choice.get<"leaf_case">()->decode() == Leaf{.label = "b"});
}

TEST(View, GivesErrorsWhereTheyAreReached) {
  const std::string input = field(1, 9) + field(6, field(2, "a\xff") + field(1, 4));
  const auto leaf = view<Leaf>(input);
  EXPECT_EQ((leaf.get<&Leaf::next, &Leaf::id>().value()), 4);
  EXPECT_EQ((leaf.get<&Leaf::next, &Leaf::label>().error().message()),
            kSmallCode ? "2: invalid UTF-8 at byte 7" : "Leaf.label: invalid UTF-8 at byte 7");
  EXPECT_EQ(fault(leaf.get<&Leaf::next>()->decode()), fault(ErrorCode::kInvalidUtf8, 7));
  EXPECT_EQ(fault(leaf.get<&Leaf::next>()->get_each<&Leaf::id, &Leaf::label>()),
            fault(ErrorCode::kInvalidUtf8, 7));
  EXPECT_EQ(fault(view<Leaf>(input, {.max_depth = 0}).get<&Leaf::next>()),
            fault(ErrorCode::kTooDeep, 2));

  const auto cut = view<Leaf>(std::string_view(input).substr(0, 6));
  EXPECT_EQ(cut.get_first<&Leaf::id>().value(), 9);
  EXPECT_EQ(fault(cut.get<&Leaf::id>()), fault(ErrorCode::kTruncated, 3));
  EXPECT_EQ(fault(cut.has<&Leaf::notes>()), fault(ErrorCode::kTruncated, 3));
  EXPECT_EQ(fault(cut.get<&Leaf::next, &Leaf::notes>().count()), fault(ErrorCode::kTruncated, 3));
}

TEST(View, DecodingALaterPieceReportsItsOffset) {
  const std::string input = field(6, "") + field(6, field(2, "\xff"));
  EXPECT_EQ(fault(view<Leaf>(input).get<&Leaf::next>()->decode()),
            fault(ErrorCode::kInvalidUtf8, 6));
}

TEST(View, RangesEndWithTheirError) {
  const std::string input = field(3, 1) + field(3, "\x02\x04") + field(3, "\x80") + field(3, 1);
  const auto numbers = view<Leaf>(input).get<&Leaf::numbers>();
  EXPECT_THAT(outcomes(numbers),
              ElementsAre("-1", "1", "2", ::testing::EndsWith("inside an element at byte 8")));
  EXPECT_EQ(numbers.at(2).value(), 2);
  std::vector<std::size_t> sizes;
  for (const auto& run : numbers.runs()) sizes.push_back(run.value_or({}).size());
  EXPECT_THAT(sizes, ElementsAre(1, 2, 0));
}

/// Memory in which only what has been written can be read.
class SparseInput {
 public:
  explicit SparseInput(std::size_t capacity)
      : memory_(static_cast<char*>(mmap(nullptr, capacity, PROT_NONE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
                capacity) {}
  SparseInput(const SparseInput&) = delete;
  ~SparseInput() { munmap(memory_.data(), memory_.size()); }

  void write(std::string_view bytes) {
    const std::size_t page = size_ - size_ % static_cast<std::size_t>(getpagesize());
    ASSERT_EQ(mprotect(&memory_[page], size_ - page + bytes.size(), PROT_READ | PROT_WRITE), 0);
    size_ += bytes.copy(&memory_[size_], bytes.size());
  }
  void skip(std::size_t count) { size_ += count; }
  [[nodiscard]] std::span<const char> bytes() const { return memory_.first(size_); }

 private:
  std::span<char> memory_;
  std::size_t size_ = 0;
};

TEST(View, TouchesOnlyThePagesOnTheWay) {
  constexpr std::size_t kTensor = sizeof(void*) == 8 ? std::size_t{1} << 30 : 1 << 24;
  const auto header = [](std::uint32_t number, std::size_t size) {
    return tag(number, 2) + varint(size);
  };
  SparseInput input(11 * kTensor);
  input.write(field(1, field(1, field(1, "step"))));
  for (int i = 0; i < 10; ++i) {
    const std::string start = header(8, kTensor) + std::string("\0\0\x80\x3f", 4);
    input.write(header(2, start.size() + kTensor - 4) + start);
    input.skip(kTensor - 4);
  }

  const auto snapshot = view<HloSnapshot>(input.bytes());
  EXPECT_EQ(
      (snapshot.get<&HloSnapshot::hlo, &HloProto::hlo_module, &HloModuleProto::name>().value()),
      "step");
  const auto numbers = snapshot.get<&HloSnapshot::arguments>().at(7)->get<&LiteralProto::f32s>();
  EXPECT_EQ(numbers.count().value(), kTensor / 4);
  EXPECT_EQ(numbers.at(0).value(), 1.0F);
  EXPECT_EQ((*numbers.runs().begin())->size(), kTensor);
}

TEST(View, RefusesPiecesThatWouldTakeQuadraticTime) {
  const auto leaf_id = [](std::size_t parents) {
    std::string pieces;
    for (std::size_t i = 1; i <= parents; ++i) pieces += field(18, field(17, field(1, i)));
    const std::string input = field(18, pieces) + field(18, "");
    return view<EveryKind>(input)
        .get<&EveryKind::child, &EveryKind::child, &EveryKind::leaf, &Leaf::id>();
  };
  EXPECT_EQ(leaf_id(1000).value(), 1000);
  const auto refused = leaf_id(200'000);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, ErrorCode::kTooSplit);
}

}  // namespace
}  // namespace xlawire::testing
