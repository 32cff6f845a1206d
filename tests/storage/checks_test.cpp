// Mistakes that must stop the program or the compiler, instead of corrupting or changing a value.
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/expectations.hpp"
#include "xlawire/codec/memory_needed.hpp"

namespace xlawire::testing {
namespace {

using kinds::Leaf;

TEST(ChecksDeathTest, AnIteratorTakenBeforeMutOfASharedShape) {
  const std::string file = read_file(data_path("corpus/lstm_train_step.HloModuleProto.pb"));
  HloModuleProto module = decode<HloModuleProto>(file).value();
  auto& instructions = module.computations.back().instructions;
  HloInstructionProto& array = *std::ranges::find_if(
      instructions, [](const auto& instruction) { return !instruction.shape->dimensions.empty(); });
  const auto& old = array.shape->dimensions;
  const char* const cause = "iterator is not of this container; take it after mut";
  EXPECT_DEATH(array.shape.mut().dimensions.erase(old.begin()), cause);
  EXPECT_DEATH(array.shape.mut().dimensions.erase(old.begin(), old.end()), cause);
  EXPECT_DEATH(array.shape.mut().dimensions.insert(old.end(), 1), cause);
}

TEST(ChecksDeathTest, OfARepeated) {
  Repeated<int> none;
  Repeated<int> two{1, 2};
  EXPECT_DEATH(two[2] = 0, "index past the end of a .*Repeated");
  EXPECT_DEATH((void)std::as_const(none)[0], "index past the end of a .*Repeated");
  EXPECT_DEATH((void)none.front(), "front.. of an empty .*Repeated");
  EXPECT_DEATH((void)none.back(), "back.. of an empty .*Repeated");
  EXPECT_DEATH(none.pop_back(), "pop_back.. of an empty .*Repeated");
  EXPECT_DEATH(two.erase(two.end()), "erase.. of a Repeated's end");
  EXPECT_DEATH(two.erase(two.end(), two.begin()), "ends before it begins");
}

TEST(ChecksDeathTest, OfAString) {
  String none;
  String two = "ab";
  const String other = two;
  EXPECT_EQ(two[2], '\0');
  EXPECT_DEATH(two[3] = 0, "index past the end of a string");
  EXPECT_DEATH((void)none.front(), "front.. of an empty string");
  EXPECT_DEATH(none.pop_back(), "pop_back.. of an empty string");
  EXPECT_DEATH(two.erase(two.end()), "erase.. of a string's end");
  EXPECT_DEATH(two.erase(other.begin()), "not of this container");
  EXPECT_DEATH(two.insert(other.begin(), 'c'), "not of this container");
}

TEST(ChecksDeathTest, OfAMap) {
  Map<int, int> map{{1, 2}};
  const Map<int, int> other = map;
  EXPECT_DEATH(map.find(3)->second = 0, "did find.. fail");
  EXPECT_DEATH(map.erase(map.find(3)), "did find.. fail");
  EXPECT_DEATH(map.erase(other.begin()), "not of this container");
}

TEST(ChecksDeathTest, OfAResult) {
  Result<Leaf> failed = decode<Leaf>(field(2, "\xff"));
  const char* const cause = "on a Result that has failed: .*invalid UTF-8 at byte 2";
  EXPECT_DEATH(failed->id = 1, cause);
  EXPECT_DEATH((void)*std::as_const(failed), cause);
  EXPECT_DEATH((void)*std::move(failed), cause);
  EXPECT_DEATH((void)Result<int>(1).error(), "error.. of a Result that has succeeded");
}

TEST(StringLiterals, GiveAStringNoTerminator) {
  Leaf leaf{.label = u8"größe", .notes = {u8"ä"}};
  EXPECT_EQ(leaf.label, "größe");
  EXPECT_EQ(leaf.notes[0], "ä");
  leaf.label = u8"süß";
  EXPECT_EQ(leaf.label, "süß");
  char8_t buffer[] = {1, 0, 2, 0};
  EXPECT_EQ(Bytes(buffer).size(), 4U);
  EXPECT_EQ(*Optional<String>(u8"ü"), "ü");
  EXPECT_EQ(String(std::u8string(3, 0)).size(), 3U);
}

TEST(StringLiterals, GiveAnInputNoTerminator) {
  EXPECT_EQ(decode<Leaf>("\x08\x07").value().id, 7);
  EXPECT_EQ(decode<Leaf>(u8"\x12\x02hi").value().label, "hi");
  EXPECT_TRUE(decode<Leaf>("") == Leaf());
  EXPECT_EQ(code_of(decode<Leaf>("\x08")), ErrorCode::kTruncated);
  EXPECT_EQ(view<Leaf>("\x08\x07").get<&Leaf::id>().value(), 7);
  EXPECT_EQ(Reader("\x08\x00").remaining().size(), 2U);
  EXPECT_TRUE(memory_needed<Leaf>("\x08\x07"));
  Leaf leaf{.id = 1};
  merge(leaf, "\x08\x00").value();
  EXPECT_EQ(leaf.id, 0);
}

TEST(StringLiterals, AreNotConfusedWithBuffersThatEndInZero) {
  char buffer[] = {0x08, 0x00};
  const unsigned char table[] = {0x08, 0x00};
  EXPECT_TRUE(decode<Leaf>(buffer) && decode<Leaf>(table) && memory_needed<Leaf>(buffer));
  Leaf leaf{.id = 1};
  EXPECT_TRUE(merge(leaf, buffer) && leaf.id == 0);
}

template <class To, class From>
constexpr bool kTakes = std::is_constructible_v<To, From> || std::is_assignable_v<To&, From>;

static_assert(kTakes<Repeated<std::int64_t>, std::vector<std::int32_t>>);
static_assert(kTakes<Repeated<double>, std::vector<float>>);
static_assert(kTakes<Repeated<bool>, std::vector<bool>>);
static_assert(kTakes<Repeated<String>, std::vector<std::string>>);
static_assert(kTakes<Map<String, std::int64_t>, std::map<std::string, std::int32_t>>);
static_assert(kTakes<Optional<std::int64_t>, std::optional<std::int32_t>>);
static_assert(!kTakes<Repeated<std::int32_t>, std::vector<std::int64_t>>);
static_assert(!kTakes<Repeated<std::int32_t>, Repeated<std::int64_t>>);
static_assert(!kTakes<Repeated<std::int64_t>, std::vector<std::uint64_t>>);
static_assert(!kTakes<Repeated<float>, std::vector<double>>);
static_assert(!kTakes<Repeated<bool>, std::vector<int>>);
static_assert(!kTakes<Map<std::int32_t, String>, std::map<std::int64_t, std::string>>);
static_assert(!kTakes<Map<String, std::int32_t>, std::map<std::string, std::int64_t>>);
static_assert(!kTakes<Optional<std::int32_t>, std::optional<std::int64_t>>);

}  // namespace
}  // namespace xlawire::testing
