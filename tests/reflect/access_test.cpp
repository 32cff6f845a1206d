// Reading and writing fields by name, number and path.
#include "xlawire/reflect/access.hpp"

#include <gtest/gtest.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reflect/samples.hpp"
#include "xlawire/reflect/select.hpp"

namespace xlawire::testing {
namespace {

using kinds::Color, kinds::EveryKind, kinds::Leaf;
using enum ReflectErrorCode;

template <class T>
std::string reason(const ReflectResult<T>& result) {
  return result ? "no error" : result.error().message();
}

/// A value that is not the default, of the C++ type that reading the field gives.
FieldValue value_for(const FieldSchema& field) {
  static const Leaf leaf{.label = "leaf"};
  static const EveryKind child{.strings = {"child"}};
  if (field.child != nullptr) return field.child->is<Leaf>() ? FieldValue(leaf) : child;
  if (!field.enum_values.empty()) return Color::kGreen;
  switch (field.type()) {
    using enum FieldType;
    case kBool:
      return true;
    case kFloat:
      return 0.1F;
    case kDouble:
      return 0.1;
    case kString:
    case kBytes:
      return "text";
    case kUint32:
    case kFixed32:
      return std::numeric_limits<std::uint32_t>::max();
    case kUint64:
    case kFixed64:
      return std::numeric_limits<std::uint64_t>::max();
    case kInt64:
    case kSint64:
    case kSfixed64:
      return std::numeric_limits<std::int64_t>::min();
    default:
      return std::numeric_limits<std::int32_t>::min();
  }
}

bool same(const FieldValue& a, const FieldValue& b) {
  const auto compare = [&]<class T>(const T& left) {
    const T& right = std::get<T>(b.variant());
    if constexpr (std::same_as<T, MessageRef>) {
      if (const Leaf* leaf = left.template as<Leaf>()) return *leaf == *right.template as<Leaf>();
      return *left.template as<EveryKind>() == *right.template as<EveryKind>();
    } else if constexpr (std::same_as<T, EnumValue>) {
      return left.number == right.number && left.name == right.name;
    } else {
      return left == right;
    }
  };
  return std::visit(compare, a.variant());
}

TEST(Access, WritesReadsAndClearsEveryKindOfField) {
  for (const FieldSchema& field : schema_of<EveryKind>().fields) {
    SCOPED_TRACE(field.name);
    const FieldValue value = value_for(field.is_map() ? field.child->fields[1] : field);
    const FieldValue subscript = field.is_map() ? value_for(field.child->fields[0]) : -1;
    EveryKind built;
    if (field.is_map()) {
      set_element(built, field, subscript, value).value();
    } else {
      (field.is_repeated() ? append_element : set_field)(built, field.name, value).value();
    }
    EveryKind decoded = decode<EveryKind>(encode(built).value()).value();
    for (EveryKind* message : {&built, &decoded}) {
      EXPECT_EQ(count_field(*message, field.number()).value(), 1U);
      const auto read = field.is_repeated() ? get_element(*message, field.json_name, subscript)
                                            : get_field(*message, field.number());
      EXPECT_TRUE(same(read.value(), value));
    }
    clear_field(built, field).value();
    (field.is_repeated() ? erase_element(decoded, field, subscript) : clear_field(decoded, field))
        .value();
    EXPECT_TRUE(built == EveryKind());
    EXPECT_TRUE(decoded == EveryKind());
  }
}

TEST(Access, EditsAsTheContainersDo) {
  const EveryKind built = sample(20);
  const EveryKind decoded = decode<EveryKind>(encode(built).value()).value();
  std::vector<char> memory(std::size_t{1} << 16);
  Buffer buffer(memory);
  std::vector<EveryKind> messages{built, decoded};
  messages.push_back(decode<EveryKind>(encode(built).value(), buffer).value());
  messages.push_back(sample(20));
  messages.push_back(decode<EveryKind>(encode(built).value()).value());

  EveryKind expected = built;
  expected.leaves[2].next.mut().label = "edited";
  expected.leaves.erase(expected.leaves.begin());
  expected.leaves.push_back(expected.leaves[1]);
  expected.leaves.emplace_back().id = 9;
  expected.leaves[4] = *expected.leaves[4].next;
  expected.strings.back() = "last";
  expected.strings.push_back(expected.strings[0]);
  expected.string_to_leaf["1"].notes.push_back("new key");
  expected.string_to_leaf["20"].label = "old key";
  expected.string_to_string.erase("40");
  expected.choice.set<"bytes_case">(expected.choice.get<"leaf_case">().label.view());
  expected.optional_int32 = 0;
  expected.one_color = Color::kRed;
  expected.leaf = *expected.child->leaf;

  for (EveryKind& m : messages) {
    set_field(*mut_field(*mut_element(m, "leaves", 2), "next"), "label", "edited").value();
    erase_element(m, "leaves", 0).value();
    append_element(m, "leaves", *get_element(m, "leaves", 1)).value();
    append_message(m, "leaves")->as<Leaf>()->id = 9;
    set_element(m, "leaves", 4, get_path(m, "leaves[4].next")->front()).value();
    set_element(m, "strings", -1, "last").value();
    append_element(m, "strings", *get_element(m, "strings", 0)).value();
    append_element(*mut_element(m, "string_to_leaf", "1"), "notes", "new key").value();
    set_field(*mut_element(m, "string_to_leaf", "20"), "label", "old key").value();
    erase_element(m, "string_to_string", "40").value();
    set_field(m, "bytes_case", get_path(m, "leaf_case.label")->front()).value();
    clear_field(m, "leaf_case").value();
    set_field(m, "optional_int32", 0).value();
    set_field(m, "one_color", "CRIMSON").value();
    set_field(m, "leaf", *m.child->leaf).value();
    EXPECT_TRUE(m == expected);
    EXPECT_EQ(encode(m).value(), encode(expected).value());
  }
}

TEST(Access, AWriteToASharedBoxChangesOnlyThatOne) {
  EveryKind message = decode<EveryKind>(encode(sample(20)).value()).value();
  const Leaf& shared = *message.leaves[9].next;
  ASSERT_EQ(&*message.leaves[10].next, &shared);
  set_path(message, "leaves[9].next.notes[0]", "edited").value();
  EXPECT_EQ(message.leaves[9].next->notes[0], "edited");
  EXPECT_EQ(shared.notes[0], "note");
}

TEST(Access, AnAbsentFieldReadsAsItsDefault) {
  const EveryKind message{.choice = alternative<"int32_case">(5)};
  EXPECT_EQ(get_field<std::string_view>(message, "string_case").value(), "");
  EXPECT_EQ(get_field<double>(message, "optional_float").value(), 0.0);
  EXPECT_EQ(get_field<Color>(message, "color_case").value(), Color::kBlack);
  EXPECT_EQ(get_field<int>(*get_field<MessageRef>(message, "leaf_case"), "id").value(), 0);
  EXPECT_EQ(count_field(message, "leaf_case").value(), 0U);
}

TEST(Access, RefusesWhatDoesNotFitAndChangesNothing) {
  EveryKind m = sample(2);
  EXPECT_EQ(reason(set_field(m, "one_int32", "1")),
            "one_int32: expected an integer, found a string");
  EXPECT_EQ(reason(set_field(m, "one_uint32", -1)),
            "one_uint32: -1 is not between 0 and 4294967295");
  EXPECT_EQ(reason(set_field(m, "one_color", "PINK")),
            "one_color: the enum has no value 'PINK'; it has BLACK, RED, GREEN, INFRARED, CRIMSON");
  EXPECT_EQ(reason(set_field(m, "child_case", Leaf())),
            "child_case: expected EveryKind, found Leaf");
  EXPECT_EQ(reason(set_field(m, "string_case", "\xff")), "string_case: invalid UTF-8");
  EXPECT_EQ(reason(set_field(m, "strings", "")), "strings is repeated, so it needs an index");
  EXPECT_EQ(reason(append_element(m, "one_bool", true)), "one_bool is not a repeated field");
  EXPECT_EQ(reason(append_message(m, "string_to_leaf")),
            "string_to_leaf is a map, so it needs a key");
  EXPECT_EQ(reason(mut_field(m, "int32_case")), "int32_case is not a message");
  EXPECT_EQ(reason(set_element(m, "strings", -3, "")), "strings[-3] is out of range: there are 2");
  EXPECT_EQ(reason(erase_element(m, "string_to_leaf", "x")),
            "string_to_leaf[\"x\"] is not in the map");
  EXPECT_EQ(reason(get_element(m, "string_to_leaf", 0)),
            "key of string_to_leaf: expected a string, found an integer");
  EXPECT_EQ(reason(get_field(m, "LongTag")),
            "EveryKind has no field 'LongTag'; it has first_long_tag");
  EXPECT_EQ(get_field(m, 20).error().code, kUnknownName);
  EXPECT_EQ(get_field(m, schema_of<Leaf>().fields[0]).error().code, kUnknownName);
  EXPECT_EQ(get_field<bool>(m, "one_int32").error().code, kWrongKind);
  EXPECT_EQ(get_value({m, *schema_of<EveryKind>().find("strings"), 2}).error().code, kNotFound);
  EXPECT_EQ(set_field(m, "one_bool", 1).error().code, kWrongKind);
  EXPECT_EQ(set_field(m, "one_double", 1).error().code, kWrongKind);
  EXPECT_EQ(set_field(m, "one_int64", 1.0).error().code, kWrongKind);
  EXPECT_EQ(set_field(m, "one_float", 0.1).error().code, kOutOfRange);
  EXPECT_EQ(set_field(m, "one_float", 1e300).error().code, kOutOfRange);
  EXPECT_EQ(set_field(m, "one_color", std::int64_t{1} << 31).error().code, kOutOfRange);
  EXPECT_EQ(set_field(m, "one_color", EnumValue{1, "OF_ANOTHER_ENUM"}).error().code, kUnknownName);
  EXPECT_EQ(set_element(m, "string_to_string", "new", 1).error().code, kWrongKind);
  EXPECT_TRUE(m == sample(2));
}

TEST(Paths, ParseIntoSteps) {
  constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();
  const std::vector<PathStep> expected{{"a", std::int64_t{-1}},
                                       {"b", AllElements()},
                                       {"c", std::string(R"(].'\\w)")},
                                       {"d", true},
                                       {"e", kLargest},
                                       {"7"}};
  EXPECT_TRUE(parse_path(R"(a[-1].b[*].c['].\'\\\w'].d[true].e[18446744073709551615].7)") ==
              expected);
  EXPECT_TRUE(parse_path("")->empty());
  for (const char* bad : {".a", "a.", "a..b", "a[", "a[]", "a[x]", "a[1", "a[1]b", "a[1][2]",
                          "a['x]", "a b", "a[18446744073709551616]"}) {
    EXPECT_EQ(parse_path(bad).error().code, kBadPath) << bad;
  }
  EXPECT_EQ(reason(parse_path("a[1.b")),
            "'a[1.b' is not a path such as computations[0].name: expected ']' at column 4");
}

TEST(Paths, SelectEachMatchWithItsOwnPath) {
  EveryKind message = sample(2);
  message.string_to_leaf[R"(a"\)"].id = 5;
  std::vector<std::string> paths;
  const auto matches = select_path(message, "stringToLeaf[*].id");
  for (const PathMatch& match : matches.value()) {
    paths.push_back(match.path);
    EXPECT_TRUE(same(get_path(message, match.path)->front(), *get_value(match.part)));
  }
  EXPECT_EQ(paths,
            (std::vector<std::string>{R"(string_to_leaf["0"].id)", R"(string_to_leaf["2"].id)",
                                      R"(string_to_leaf["a\"\\"].id)"}));
  EXPECT_EQ(select_path(message, "leaves[-1].next.numbers")->front().path,
            "leaves[1].next.numbers");
  EXPECT_EQ(get_path(message, "leaves[*].next.numbers[*]")->size(), 4U);
  EXPECT_EQ(get_path(message, "sint32_to_sfixed64[0]")->front().as<int>().value(), 1);
  EXPECT_EQ(get_path(message, "cold_leaf.next.id")->front().as<int>().value(), 0);
}

TEST(Paths, WriteThroughEachMatch) {
  EveryKind m = decode<EveryKind>(encode(sample(3)).value()).value();
  EveryKind expected = sample(3);
  const Leaf first = expected.leaves[0];
  for (Leaf& leaf : expected.leaves) leaf.next = first;
  for (Leaf& leaf : expected.leaves) leaf.next.mut().next.mut().numbers.pop_back();
  for (auto& [key, leaf] : expected.string_to_leaf) leaf = first;
  expected.int32_to_child[-4].cold_leaf.mut().label = "deep";
  expected.strings.clear();
  expected.leaf.mut().id = 1;

  EXPECT_EQ(set_path(m, "string_to_leaf[*]", m.leaves[0]).value(), 3U);
  EXPECT_EQ(set_path(m, "leaves[*].next", m.leaves[0]).value(), 3U);
  clear_path(m, "leaves[*].next.next.numbers[-1]").value();
  EXPECT_EQ(set_path(m, "int32_to_child[-4].cold_leaf.label", "deep").value(), 1U);
  clear_path(m, "strings[*]").value();
  mut_path(m, "leaf")->front().as<Leaf>()->id = 1;
  // These match nothing, so they must not make `cold_leaf` present.
  EXPECT_EQ(set_path(m, "cold_leaf.notes[*]", "none").value(), 0U);
  clear_path(m, "cold_leaf.id").value();
  EXPECT_TRUE(m == expected);
}

TEST(Paths, AFaultAtAnyMatchChangesNothing) {
  EveryKind m = sample(2);
  m.leaves[0].notes = {"only here"};
  const EveryKind before = m;
  EXPECT_EQ(reason(set_path(m, "leaves[*].notes[0]", "")),
            "leaves[1].notes[0] is out of range: there are 0");
  EXPECT_EQ(reason(set_path(m, "string_to_leaf['new'].notes[0]", "")),
            "string_to_leaf[\"new\"].notes[0] is out of range: there are 0");
  EXPECT_EQ(set_path(m, "cold_leaf.id", "text").error().code, kWrongKind);
  EXPECT_EQ(clear_path(m, "string_to_leaf['new'].id").error().code, kNotFound);
  EXPECT_EQ(mut_path(m, "cold_leaf.id").error().code, kWrongKind);
  EXPECT_EQ(get_path(m, "").error().code, kBadPath);
  // There are no children, so only the type shows these faults.
  EXPECT_EQ(get_path(m, "children[*].nmae").error().code, kUnknownName);
  for (const char* path : {"children.leaf", "children[*].leaf[0]", "children[*].one_bool.id",
                           "children[*].strings['x']", "children[*].strings"}) {
    EXPECT_EQ(get_path(m, path).error().code, kWrongKind) << path;
  }
  EXPECT_TRUE(m == before);
}

}  // namespace
}  // namespace xlawire::testing
