// The containers in everyday use. Where a standard one is the model, both run the same code.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/wire_bytes.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

/// Notes the values that a run of steps gives, each with its place.
class Log {
 public:
  void operator()(const auto&... values) {
    out_ << ++steps_ << ":";
    ((out_ << " " << values), ...);
    out_ << "\n";
  }
  [[nodiscard]] std::string text() const { return out_.str(); }

 private:
  std::ostringstream out_;
  int steps_ = 0;
};

template <class S>
std::string use_string(S s) {
  Log log;
  const auto show = [&] { log(s, s.size(), s.length(), s.empty(), s.c_str()); };
  show();
  log(s.front(), s.back(), s[1], s.at(2), *s.rbegin(), s.cend() - s.cbegin(), s.substr(1, 3));
  log(s.find("lo"), s.find('z') == S::npos, s.rfind('o'), s.find_first_of("ow"),
      s.find_last_of('l'), s.find_first_not_of("he"), s.find_last_not_of('d'), s.starts_with("he"),
      s.ends_with('x'));
  log(s + "!", "!" + s, s + s, s + '!', '!' + s, std::string("!") + s, s + std::string("!"));
  log(s == "a", "a" != s, s<"z", s> std::string("a"), s == S(s), s.compare("z") < 0);
  s[0] = 'H', s.back() = 'D', show();
  s += "ab", s += 'c', s += std::string("d"), s += std::string_view("e"), show();
  s.append("fgh", 2).append(2, 'i').append(s), s.push_back('j'), s.pop_back(), show();
  s.insert(0, "<").insert(2, 2, '-').replace(1, 3, "xy"), show();
  log(*s.insert(s.begin() + 1, '+'), *s.erase(s.begin() + 3));
  s.erase(std::remove(s.begin(), s.end(), 'l'), s.end()), show();
  s.erase(0, 2).erase(20), show();
  const std::vector<char> more{'u', 'v'};
  s.append(more.begin(), more.end()).insert(s.end(), more.begin(), more.end()), show();
  std::copy(more.begin(), more.end(), std::back_inserter(s)), std::ranges::sort(s), show();
  s.resize(3), s.resize(5, '.'), s.reserve(100), log(s.capacity() >= 100), show();
  s.shrink_to_fit(), log(s.capacity() < 100), show();
  s = std::string_view(s).substr(1), show();
  s.assign(3, 'x'), show();
  s.assign(more.begin(), more.end()), show();
  s.erase(0), show();
  S other = "other";
  std::swap(s, other), s.swap(other), std::swap(s, other), show();
  s = {}, s[0] = '\0', show();
  s.clear(), s.erase(), show();
  log(S(2, 'a'), S("abc", 2), S{'a', 'b'}, S(more.begin(), more.end()));
  return log.text();
}

TEST(String, BehavesLikeStdString) {
  const std::string expected = use_string<std::string>("hello world");
  EXPECT_EQ(use_string<String>("hello world"), expected);
  EXPECT_EQ(use_string(decode<Leaf>(field(2, "hello world"))->label), expected);
  EXPECT_EQ(use_string(std::move(decode<Leaf>(field(2, "hello world"))->label)), expected);
}

TEST(String, ConvertsToAndFromStdTypes) {
  const String text = std::string("a\0b", 3);
  const std::string_view view = text;
  const std::span<const char> span = text;
  std::string copy = text;
  copy += text;
  EXPECT_TRUE(view.size() == 3 && span.data() == view.data() && copy.size() == 6);
  copy = text;
  EXPECT_EQ(copy, text);
  EXPECT_EQ(Bytes(std::vector<std::uint8_t>{'a', 0, 'b'}), text);
  EXPECT_TRUE(std::unordered_set<String>{text}.contains(text));
  EXPECT_TRUE(std::set<String>{text}.contains(text));
  EXPECT_TRUE(text.contains('b') && !text.contains("ab"));
}

TEST(String, ChecksPositions) {
  String text = "ab";
  EXPECT_THROW((void)text.at(2), std::out_of_range);
  EXPECT_THROW(text.erase(3), std::out_of_range);
  EXPECT_THROW(text.insert(3, "x"), std::out_of_range);
  EXPECT_THROW(text.reserve(String::npos), std::bad_alloc);
  EXPECT_THROW(text.append(String::npos, 'x'), std::bad_alloc);
  EXPECT_EQ(text, "ab");
}

/// Needs three elements.
template <class V>
std::string use_array(V v) {
  using T = typename V::value_type;
  Log log;
  const auto show = [&] {
    log(v.size(), v.empty());
    for (const T& element : v) log(element);
  };
  const T a = v[0];
  const T b = v.at(1);
  log(v.front(), v.back(), *v.rbegin(), v.crend() - v.crbegin(), v.data() == &*v.cbegin());
  v[2] = a, v.push_back(v[1]), v.emplace_back(v[0]), v.emplace_back(), show();
  log(*v.insert(v.begin(), v.back()), *v.emplace(v.begin() + 1, b), *v.insert(v.end(), {a, b}));
  v.insert(v.begin() + 2, 2, v[1]), show();
  const std::vector<T> more{b, a};
  v.insert(v.begin() + 1, more.begin(), more.end()), show();
  v.erase(v.begin() + 1), v.erase(v.begin(), v.begin() + 2), v.erase(v.end(), v.end()), show();
  std::ranges::sort(v), v.pop_back(), show();
  v.erase(std::unique(v.begin(), v.end()), v.end()), show();
  std::copy(more.begin(), more.end(), std::back_inserter(v)), std::reverse(v.begin(), v.end()),
      show();
  log(erase(v, a), erase_if(v, [](const T& element) { return element == T{}; })), show();
  v.resize(4), v.resize(9, v[0]), v.resize(6), v.reserve(50), log(v.capacity() >= 50), show();
  v.shrink_to_fit(), log(v.capacity()), show();
  v.assign(2, v[0]), show();
  v.assign(more.begin(), more.end()), show();
  v.assign({a}), log(v == V{a}, v != V{a, a}, v<V{a, a}, V{b}> v);
  V other(2);
  v.swap(other), show();
  v = other, v = {a, b}, show();
  v.clear(), v.push_back(a), show();
  v = {}, show();
  return log.text();
}

TEST(Repeated, BehavesLikeStdVector) {
  Leaf leaf = decode<Leaf>(field(3, "\x02\x04\x06") + field(5, "a") + field(5, "b") + field(5, "c"))
                  .value();
  const std::string numbers = use_array<std::vector<std::int32_t>>({1, 2, 3});
  EXPECT_EQ(use_array<Repeated<std::int32_t>>({1, 2, 3}), numbers);
  EXPECT_EQ(use_array(std::move(leaf.numbers)), numbers);
  const std::string texts = use_array<std::vector<std::string>>({"a", "b", "c"});
  EXPECT_EQ(use_array<Repeated<String>>({"a", "b", "c"}), texts);
  EXPECT_EQ(use_array(std::move(leaf.notes)), texts);
}

TEST(Repeated, ConvertsToAndFromStdTypes) {
  const std::vector<std::int64_t> numbers{1, 2, 3};
  ShapeProto shape{.dimensions = numbers, .is_dynamic_dimension = std::vector<bool>{true, false}};
  const std::span<std::int64_t> span = shape.dimensions;
  std::iota(span.begin(), span.end(), 2);
  EXPECT_EQ(shape.dimensions, (std::vector<std::int64_t>{2, 3, 4}));
  EXPECT_EQ(shape.is_dynamic_dimension, (Repeated<bool>{true, false}));
  shape.dimensions = std::set<int>{9, 8};
  EXPECT_EQ(std::span<const std::int64_t>(std::as_const(shape).dimensions)[0], 8);
  shape.dimensions.assign(2, 7);
  EXPECT_EQ(shape.dimensions, Repeated<std::int64_t>(2, 7));
  const Repeated<String> names = std::vector<std::string>{"a", "b"};
  EXPECT_EQ(std::vector<std::string>(names.begin(), names.end()).back(), "b");
  EXPECT_THROW((void)names.at(2), std::out_of_range);
  EXPECT_THROW(shape.dimensions.reserve(SIZE_MAX / 4), std::bad_alloc);
}

TEST(Repeated, TakesItsOwnParts) {
  Repeated<ShapeProto> shapes{{.dimensions = {1}, .tuple_shapes = {{.dimensions = {2}}}}};
  shapes.insert(shapes.end(), shapes.begin(), shapes.end());
  shapes.push_back(shapes[0].tuple_shapes[0]);
  shapes.push_back({.dimensions = {3}});
  ASSERT_EQ(shapes.size(), 4U);
  EXPECT_TRUE(shapes[0] == shapes[1] && shapes[2].dimensions[0] == 2);
  shapes = shapes[0].tuple_shapes;
  EXPECT_TRUE(shapes == Repeated<ShapeProto>{{.dimensions = {2}}});
}

template <class M>
std::string use_map(M m) {
  Log log;
  const auto show = [&] {
    log(m.size(), m.empty());
    for (const auto& [key, value] : m) log(key, value);
  };
  show();
  log(m.at("b"), m.count("b"), m.contains("x"), m.find("x") == m.cend(), m.rbegin()->first);
  log(m.lower_bound("c")->first, m.upper_bound("b")->first, m.upper_bound("d") == m.end());
  m["c"] = m["d"], m["a"] += "new", m.at("b") = "5", m.lower_bound("d")->second = "6", show();
  log(m.insert({"a", "x"}).second, m.insert({"e", "7"}).first->second, m.emplace("f", "8").second);
  log(m.try_emplace("f", "x").second, m.try_emplace("g").second,
      m.insert_or_assign("g", "9").second);
  m.insert({{"h", "1"}, {"a", "x"}, {"h", "x"}}), show();
  const std::map<std::string, std::string> more{{"b", "x"}, {"i", "2"}};
  m.insert(more.begin(), more.end()), show();
  log(m.erase("c"), m.erase("c"), m.erase(m.find("a"))->first);
  log(m.erase(m.find("e"), m.find("g"))->first), show();
  for (auto it = m.begin(); it != m.end();) it = it->first == "h" ? m.erase(it) : std::next(it);
  for (auto& [key, value] : m) value += key;
  log(erase_if(m, [](const auto& entry) { return entry.first == "d"; })), show();
  M other(more.begin(), more.end());
  std::copy(m.begin(), m.end(), std::inserter(other, other.end()));
  log(m == other, m == M(m)), m.swap(other), show();
  m = {{"z", "1"}, {"y", "2"}, {"z", "3"}}, show();
  m.clear(), show();
  return log.text();
}

TEST(Map, BehavesLikeStdMap) {
  const std::map<std::string, std::string> model{{"b", "1"}, {"d", "2"}};
  EXPECT_EQ((use_map<Map<String, String>>(model)), use_map(model));
  const std::string bytes = encode(EveryKind{.string_to_string = model}).value();
  EXPECT_EQ(use_map(std::move(decode<EveryKind>(bytes)->string_to_string)), use_map(model));
}

template <class M>
std::string edit_while_iterating(M m) {
  Log log;
  const auto kept = m.find(6);
  const auto end = m.cend();
  for (auto it = m.begin(); it != end;) it->first % 3 == 0 ? void(++it) : void(m.erase(it++));
  for (const auto& [key, value] : m) {
    log(key, value);
    if (key > 0 && key < 40) m[-key] = m[key + 10] = key;
  }
  log(kept->first, std::prev(kept)->first, std::next(kept)->first, std::prev(end)->first);
  log(m.erase(kept)->first, m.size());
  return log.text();
}

TEST(Map, KeepsIteratorsWhileEntriesComeAndGo) {
  const std::map<int, int> model{{1, 1}, {2, 2}, {3, 3}, {4, 4}, {6, 6}, {7, 7}, {8, 8}};
  EXPECT_EQ((edit_while_iterating<Map<int, int>>(model)), edit_while_iterating(model));
}

TEST(Map, KeepsReferencesWhileEntriesComeAndGo) {
  Map<std::int64_t, double> map{{0, 0.5}};
  const double& kept = map[0];
  for (std::int64_t key = 100; key >= -100; --key) map.try_emplace(key, 1.0);
  map.erase(-1);
  EXPECT_EQ(&kept, &map.at(0));
  EXPECT_EQ(map.begin()->first, -100);
  EXPECT_EQ((std::map<std::int64_t, double>(map.begin(), map.end()).size()), 200U);
  EXPECT_THROW((void)map.at(-1), std::out_of_range);
}

TEST(Box, ReadsAsTheDefaultWhenAbsent) {
  const HloSnapshot snapshot;
  EXPECT_FALSE(snapshot.hlo.has_value() || snapshot.hlo);
  EXPECT_TRUE(snapshot.hlo->hlo_module->computations.empty());
  EXPECT_STREQ(snapshot.hlo->hlo_module->name.c_str(), "");
  EXPECT_TRUE(*snapshot.result->shape == ShapeProto{});
}

TEST(Box, IsMadeByAValueOrByMut) {
  Box<Leaf> box = Leaf{.id = 1};
  EXPECT_TRUE(box && box->id == 1 && box == Leaf{.id = 1});
  box.reset();
  EXPECT_TRUE(box == std::nullopt && box != Leaf{});
  box.mut();
  EXPECT_TRUE(box == Leaf{});
  Box<Leaf> other;
  other.swap(box);
  EXPECT_TRUE(other && !box);
  other = {};
  EXPECT_FALSE(other);
}

TEST(Optional, KeepsPresence) {
  Optional<std::int64_t> number;
  EXPECT_TRUE(!number && *number == 0 && number.value_or(5) == 5 && number == std::nullopt);
  EXPECT_THROW((void)number.value(), std::bad_optional_access);
  number = 0;
  EXPECT_TRUE(number.has_value() && number == 0 && number.value() == 0 && number != std::nullopt);
  number = std::optional<int>(3);
  ++number.mut();
  EXPECT_TRUE(number == 4);
  number = {};
  EXPECT_FALSE(number);

  Optional<String> text = "a";
  text.mut() += "b";
  EXPECT_TRUE(text == "ab" && text->size() == 2);
  text = std::string();
  EXPECT_TRUE(text.has_value());
  text.reset();
  EXPECT_TRUE(!text && text->empty());
}

TEST(Oneof, HoldsOneCaseAndReadsTheOthersAsDefaults) {
  EveryKind message{.choice = alternative<"string_case">("text")};
  auto& choice = message.choice;
  EXPECT_TRUE(choice.holds<"string_case">() && choice.get<"string_case">() == "text");
  EXPECT_TRUE(choice.name() == "string_case" && choice.index() == choice.kIndex<"string_case">);
  EXPECT_TRUE(choice.get<"int32_case">() == 0 && choice.get<"leaf_case">() == Leaf{});
  choice.set<"bytes_case">(choice.get<"string_case">());
  EXPECT_TRUE(choice.get<"bytes_case">() == "text" && choice.get<"string_case">().empty());
  EXPECT_FALSE(message == EveryKind{.choice = alternative<"string_case">("text")});
  choice.mut<"leaf_case">().id = 1;
  choice.mut<"leaf_case">().label = "a";
  EXPECT_TRUE((choice.get<"leaf_case">() == Leaf{.id = 1, .label = "a"}));
  choice.reset();
  EXPECT_TRUE(!choice && choice.index() == 0 && choice.name().empty());
}

}  // namespace
}  // namespace xlawire::testing
