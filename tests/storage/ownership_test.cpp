// Guarantee 3: who keeps which memory alive, for the heap and for the caller's buffer.
#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/expectations.hpp"
#include "support/fenced_memory.hpp"
#include "support/random_input.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

Leaf sample_leaf() {
  return {.label = "label", .numbers = {1, 2}, .notes = {"note"}, .next = Leaf{.label = "next"}};
}

/// One of each container.
EveryKind sample() {
  return {.one_string = "text",
          .leaf = sample_leaf(),
          .cold_leaf = sample_leaf(),
          .packed_int64 = {1, 2, 3},
          .strings = {"a", "b"},
          .leaves = {sample_leaf(), sample_leaf()},
          .optional_string = "optional",
          .string_to_leaf = {{"k", sample_leaf()}, {"l", {}}},
          .choice = alternative<"leaf_case">(sample_leaf())};
}

/// With `sample()` as its first child, and much else. The input is gone.
EveryKind decoded_parent() {
  const std::string child = field(58, encode(sample()).value());
  return decode<EveryKind>(padded(child + child + field(16, std::string(100'000, 'x')))).value();
}

/// Without a sanitizer, freed memory shows only once it is used again.
void overwrite_freed_memory() {
  release_free_memory();
  std::vector<std::string> junk;
  for (std::size_t size = 16; size < 200'000; size += size / 4) junk.emplace_back(size, '\xdd');
}

template <class T>
void expect_outlives_its_parent(T EveryKind::* member) {
  const EveryKind expected = sample();
  const AllocationWatch watch;
  {
    const T copied = decoded_parent().children[0].*member;
    overwrite_freed_memory();
    EXPECT_LT(watch.live_bytes(), 10'000) << "a copy keeps nothing of its parent";
    T moved = std::move(decoded_parent().children[0].*member);
    T assigned;
    assigned = std::move(decoded_parent().children[1].*member);
    overwrite_freed_memory();
    EXPECT_TRUE(copied == expected.*member && moved == copied && assigned == copied);
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(Parts, OutliveTheirParentAndTheInput) {
  expect_outlives_its_parent(&EveryKind::one_string);
  expect_outlives_its_parent(&EveryKind::leaf);
  expect_outlives_its_parent(&EveryKind::packed_int64);
  expect_outlives_its_parent(&EveryKind::strings);
  expect_outlives_its_parent(&EveryKind::leaves);
  expect_outlives_its_parent(&EveryKind::optional_string);
  expect_outlives_its_parent(&EveryKind::string_to_leaf);
  expect_outlives_its_parent(&EveryKind::choice);
}

TEST(Parts, AnInstructionOutlivesARealModule) {
  const std::string file = read_file(data_path("corpus/rare_ops.HloModuleProto.pb"));
  std::vector<std::string> expected;
  std::vector<HloInstructionProto> instructions;
  {
    HloModuleProto module = decode<HloModuleProto>(file).value();
    for (HloComputationProto& computation : module.computations) {
      for (HloInstructionProto& instruction : computation.instructions) {
        expected.push_back(encode(instruction).value());
        instructions.push_back(std::move(instruction));
      }
    }
  }
  overwrite_freed_memory();
  ASSERT_EQ(instructions.size(), 442U);
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    ASSERT_TRUE(same_bytes(encode(instructions[i]).value(), expected[i])) << i;
  }
}

using Edit = void (*)(EveryKind&);
constexpr Edit kEdits[] = {
    [](EveryKind& m) { m.one_string += " and more"; },
    [](EveryKind& m) { m.one_string = m.leaf->label; },
    [](EveryKind& m) { m.leaf.mut().next.mut().notes.push_back("added"); },
    [](EveryKind& m) { m.leaf.mut().label = m.leaf->next->label; },
    [](EveryKind& m) { m.leaf = m.leaf->next; },
    [](EveryKind& m) { m.leaf = *m.leaf->next; },
    [](EveryKind& m) { m.leaf = std::move(m.leaf.mut().next); },
    [](EveryKind& m) { m.leaf.swap(m.leaves[0].next); },
    [](EveryKind& m) { m.leaves[1].label = "a longer label"; },
    [](EveryKind& m) { m.leaves.push_back(m.leaves[0]); },
    [](EveryKind& m) { m.leaves.erase(m.leaves.begin()); },
    [](EveryKind& m) { std::swap(m.leaves[0], m.leaf.mut()); },
    [](EveryKind& m) { m.strings = std::move(m.leaves[0].notes); },
    [](EveryKind& m) { std::ranges::sort(m.strings, std::greater()); },
    [](EveryKind& m) { m.string_to_leaf["a"] = std::move(m.string_to_leaf["k"]); },
    [](EveryKind& m) { m.string_to_leaf.begin()->second.label = "a longer label"; },
    [](EveryKind& m) { m.string_to_leaf.insert_or_assign(m.string_to_leaf["k"].label, {}); },
    [](EveryKind& m) { m.string_to_leaf.erase(m.string_to_leaf.begin()->first); },
    [](EveryKind& m) { m.choice.set<"string_case">(m.choice.get<"leaf_case">().label); },
    [](EveryKind& m) { m.choice.set<"leaf_case">(std::move(m.choice.mut<"leaf_case">().next)); },
    [](EveryKind& m) { m.child = m; },
    [](EveryKind& m) { m.children = {m, m}, m.children = m.children[0].children; },
    [](EveryKind& m) { m.child = m, m = EveryKind(*m.child); },
    [](EveryKind& m) { m = *std::addressof(m); },
    [](EveryKind& m) { std::swap(m, m); },
};

// A message built by hand has no arena and shares nothing, so it is the model.
TEST(Edits, OfADecodedMessageMatchThoseOfABuiltOne) {
  for (const Edit& edit : kEdits) {
    SCOPED_TRACE(&edit - kEdits);
    EveryKind expected = sample();
    edit(expected);
    const AllocationWatch watch;
    {
      EveryKind parent = decoded_parent();
      EveryKind copied = parent;
      edit(parent.children[0]);
      edit(copied.children[0]);
      EXPECT_TRUE(parent.children[0] == expected && copied.children[0] == expected);
      EXPECT_TRUE(parent.children[1] == sample() && copied.children[1] == sample());
      const EveryKind moved = std::move(parent.children[0]);
      clear(parent);
      overwrite_freed_memory();
      EXPECT_TRUE(moved == expected);
    }
    EXPECT_EQ(watch.live_bytes(), 0);
  }
}

TEST(Edits, AStructCanBeMovedIntoItsOwnArray) {
  const AllocationWatch watch;
  for (const std::size_t members : {0U, 1U, 4U}) {
    ShapeProto shape{.dimensions = {2, 3}};
    while (shape.tuple_shapes.size() < members) shape.tuple_shapes.emplace_back();
    const ShapeProto before = shape;
    Repeated<ShapeProto>& tuple = shape.tuple_shapes;
    tuple.push_back(std::move(shape));
    EXPECT_TRUE(tuple.size() == 1 && tuple[0] == before) << members;
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(Edits, AMergeMayReadAFieldThatItOverwrites) {
  const std::string input = field(101, 1) + field(16, "new") + field(15, std::string(600, 'x'));
  EveryKind messages[] = {{.one_bytes = input},
                          {.choice = alternative<"bytes_case">(input)},
                          {.choice = alternative<"child_case">(EveryKind{.one_bytes = input})}};
  merge(messages[0], messages[0].one_bytes).value();
  merge(messages[1], messages[1].choice.get<"bytes_case">()).value();
  merge(messages[2], messages[2].choice.get<"child_case">().one_bytes).value();
  for (const EveryKind& message : messages) EXPECT_TRUE(decode<EveryKind>(input) == message);
}

TEST(Edits, OfARareFieldOfADecodedInstructionAreEncoded) {
  const std::string hot = field(1, "name") + field(2, "add");
  const std::string input = padded(repeat(field(2, hot), 2));
  using Instructions = Repeated<HloInstructionProto>;
  for (const auto prepare : std::initializer_list<void (*)(Instructions&)>{
           [](Instructions& /*all*/) {},
           [](Instructions& all) { all = Instructions(all); },
           [](Instructions& all) { all.reserve(10); },
           [](Instructions& all) { all = {all[1], all[0]}; },
           [](Instructions& all) { std::swap(all[0], all[1]); },
       }) {
    HloComputationProto computation = decode<HloComputationProto>(input).value();
    computation.unknown_fields.clear();
    prepare(computation.instructions);
    computation.instructions[0].fusion_kind = "loop";
    merge(computation.instructions[1], field(3000, 1)).value();
    const std::string expected = field(2, hot + field(11, "loop")) + field(2, hot + field(3000, 1));
    EXPECT_TRUE(same_bytes(encode(computation).value(), expected));
    EXPECT_TRUE(same_bytes(encode(HloComputationProto(computation)).value(), expected));
    HloComputationProto merged;
    merge_from(merged, computation);
    EXPECT_TRUE(same_bytes(encode(merged).value(), expected));
    EXPECT_EQ(encoded_len(merged), expected.size());
  }
}

// A non-const `find` is often written as a cast of its const twin's result.
TEST(Edits, ThroughACastOfAConstSearchAreEncodedAndFreed) {
  const std::string module = read_file(data_path("corpus/lstm_train_step.HloModuleProto.pb"));
  const auto edit = [](HloInstructionProto& instruction) {
    instruction.channel_id = 7;
    instruction.name = "a name that is too long to be written in place";
    instruction.shape.mut().dimensions.push_back(1);
  };
  HloProto expected = decode<HloProto>(field(1, module)).value();
  edit(expected.hlo_module.mut().computations.back().instructions[1]);

  const AllocationWatch watch;
  {
    HloProto hlo = decode<HloProto>(field(1, module)).value();
    const HloProto& readable = hlo;
    edit(
        const_cast<HloInstructionProto&>(readable.hlo_module->computations.back().instructions[1]));
    EXPECT_TRUE(same_bytes(encode(hlo).value(), encode(expected).value()));
    EXPECT_EQ(encoded_len(hlo), encoded_len(expected));
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(Sharing, EqualSubMessagesAreOneObjectUntilEdited) {
  EveryKind parent = decoded_parent();
  const EveryKind& first = parent.children[0];
  EXPECT_EQ(&*first.leaf, &*parent.children[1].leaf);
  EXPECT_EQ(&*first.leaf, &*first.cold_leaf);
  parent.children[1].leaf.mut().id = 1;
  merge(parent.children[0], field(19, field(1, 2))).value();
  EXPECT_TRUE(*first.leaf == sample_leaf() && *parent.children[1].cold_leaf == sample_leaf());
  EXPECT_TRUE(parent.children[1].leaf->id == 1 && first.cold_leaf->id == 2);
}

TEST(Sharing, MostShapesOfARealModuleAreShared) {
  const std::string file = read_file(data_path("corpus/lstm_train_step.HloModuleProto.pb"));
  const HloModuleProto module = decode<HloModuleProto>(file).value();
  std::set<const ShapeProto*> objects;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation.instructions) objects.insert(&*instruction.shape);
  }
  EXPECT_LT(objects.size(), 1629U / 4);
}

TEST(Sharing, NeedsEqualBytesAndTheSameType) {
  // All of one size, and different in one byte each.
  std::string input;
  const auto label = [](std::size_t i) { return std::string(100, 'a').replace(i, 1, "b"); };
  for (std::size_t i = 0; i < 100; ++i) {
    input += field(58, field(17, field(2, label(i))) + field(18, field(2, label(i))));
  }
  const EveryKind message = decode<EveryKind>(padded(input)).value();
  for (std::size_t i = 0; i < 100; ++i) {
    EXPECT_EQ(message.children[i].leaf->label, label(i));
    EXPECT_EQ(message.children[i].child->unknown_fields.bytes().size(), 102U);
  }
}

TEST(Sharing, ASubMessageThatComesAgainChangesOnlyItsOwnPlace) {
  const std::string leaf = field(17, field(5, "a"));
  const EveryKind message =
      decode<EveryKind>(padded(field(58, leaf) + field(58, leaf + leaf) + field(58, leaf))).value();
  EXPECT_EQ(message.children[0].leaf->notes.size(), 1U);
  EXPECT_EQ(message.children[1].leaf->notes.size(), 2U);
  EXPECT_EQ(message.children[2].leaf->notes.size(), 1U);
}

TEST(Sharing, ReferencesTakenBeforeMutStayReadable) {
  Box<Leaf> box = std::move(decoded_parent().children[0].leaf);
  const Leaf& before = *box;
  box.mut().label = "changed";
  overwrite_freed_memory();
  EXPECT_EQ(before.next->label, "next");
}

TEST(Buffer, HoldsADecodeItsEditsAndMergesWithNoHeap) {
  const std::string input = padded(encode(sample()).value());
  const std::string more = field(17, field(1, 5)) + field(55, "d") + field(82, field(1, "m"));
  EveryKind expected = decode<EveryKind>(input).value();
  expected.one_string = "other text";
  expected.strings.push_back("c");
  expected.cold_leaf.mut().id = 1;
  expected.string_to_leaf["a"].id = 2;
  expected.choice.mut<"child_case">().one_bool = true;
  merge(expected, more).value();

  std::vector<char> memory(20'000);
  Buffer buffer(memory);
  const AllocationWatch watch;
  EveryKind message = decode<EveryKind>(input, buffer).value();
  ASSERT_TRUE(message.one_string.assign(buffer, "other text") &&
              message.strings.push_back(buffer, {}) && message.strings.back().append(buffer, "c"));
  message.cold_leaf.mut(buffer)->id = 1;
  message.string_to_leaf.mut(buffer, "a")->id = 2;
  message.choice.mut<"child_case">(buffer)->one_bool = true;
  merge(message, more, buffer).value();
  EXPECT_TRUE(copy(message, buffer) == expected);
  EXPECT_EQ(watch.count(), 0U);
}

TEST(Buffer, HeapEditsAndCopiesOfItsMessagesAreOwnedAsUsual) {
  const std::string input = padded(encode(sample()).value());
  std::vector<char> memory(20'000);
  for (const Edit& edit : kEdits) {
    SCOPED_TRACE(&edit - kEdits);
    EveryKind expected = decode<EveryKind>(input).value();
    edit(expected);
    const AllocationWatch watch;
    {
      Buffer buffer(memory);
      EveryKind copied;
      {
        EveryKind message = decode<EveryKind>(input, buffer).value();
        edit(message);
        copied = message;
      }
      std::ranges::fill(memory, '\xdd');
      EXPECT_TRUE(copied == expected);
    }
    EXPECT_EQ(watch.live_bytes(), 0);
  }
}

TEST(Buffer, CanBeUsedAgainBeforeAnUneditedBoxIsDropped) {
  std::array<char, 4096> memory{};
  Buffer buffer(memory);
  auto message = decode<EveryKind>(field(17, field(2, "leaf")), buffer);
  buffer.reset();
  message = decode<EveryKind>(field(16, std::string(500, '\xff')), buffer);
  EXPECT_EQ(message.value().one_bytes.size(), 500U);
}

TEST(Buffer, OfAnySizeAndAlignmentGivesTheMessageOrAnError) {
  const std::string input = padded(encode(sample()).value());
  const EveryKind expected = decode<EveryKind>(input).value();
  const EveryKind twice = decode<EveryKind>(input + input).value();
  FencedMemory memory(20'000);
  bool merged = false;
  for (std::size_t size = 0; !merged; size += 7) {
    Buffer buffer(memory.at(Edge::kEnd, size));
    Result<EveryKind> message = decode<EveryKind>(input, buffer);
    if (!message) {
      ASSERT_EQ(code_of(message), ErrorCode::kOutOfMemory);
      ASSERT_EQ(buffer.used(), 0U);
      continue;
    }
    ASSERT_TRUE(*message == expected) << size;
    const ErrorCode code = code_of(merge(*message, input, buffer));
    merged = code == ErrorCode::kNone;
    ASSERT_TRUE(merged ? *message == twice : code == ErrorCode::kOutOfMemory && encode(*message));
  }
}

TEST(Buffer, WhenFullRefusesEditsAndChangesNothing) {
  std::array<char, 2000> memory{};
  Buffer buffer(memory);
  const std::string input =
      padded(field(15, "a") + field(23, 1) + field(57, field(6, field(1, 1))));
  {
    EveryKind message = decode<EveryKind>(input, buffer).value();
    while (buffer.allocate(8) != nullptr) continue;
    EXPECT_FALSE(message.one_string.append(buffer, "b") || message.one_string.resize(buffer, 9) ||
                 message.packed_int32.resize(buffer, 99) || message.strings.push_back(buffer, {}));
    EXPECT_EQ(message.leaves[0].next.mut(buffer), nullptr);
    EXPECT_EQ(message.child.mut(buffer), nullptr);
    EXPECT_EQ(message.bool_to_int32.mut(buffer, true), nullptr);
    EXPECT_EQ(message.choice.mut<"leaf_case">(buffer), nullptr);
    EXPECT_TRUE(decode<EveryKind>(input) == message);
  }
  buffer.reset();
  EXPECT_TRUE(decode<EveryKind>(input, buffer));
}

TEST(Buffer, GivesTheSameMessagesAsTheHeap) {
  std::vector<char> memory(std::size_t{4} << 20);
  const RegisteredType& type = message_type("EveryKind");
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const std::string first = padded(random_input(type, seed));
    const std::string second = padded(random_input(type, seed + 100));
    Buffer buffer(memory);
    EveryKind message = decode<EveryKind>(first, buffer).value();
    merge(message, second, buffer).value();
    ASSERT_TRUE(same_bytes(encode(message).value(), type.decode(first + second)->bytes())) << seed;
  }
}

}  // namespace
}  // namespace xlawire::testing
