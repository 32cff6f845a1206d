// Guarantee 8: a large payload is freed when it is dropped, while the rest of its decode lives.
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind;

constexpr std::ptrdiff_t kLarge = 400'000;
/// More than the arena's own blocks, whose size is a guess from that of the input.
constexpr std::ptrdiff_t kRest = 100'000;

struct Dropped {
  std::string fields;
  void (*drop)(EveryKind&);
};

std::vector<Dropped> ways_to_drop() {
  const std::string large(kLarge, '\x01');
  const std::string bytes = field(16, large);
  const std::string leaf = field(2, large);
  return {
      {bytes, [](EveryKind& m) { m.one_bytes.clear(); }},
      {bytes, [](EveryKind& m) { m.one_bytes = {}; }},
      {bytes, [](EveryKind& m) { m.one_bytes = "short"; }},
      {bytes, [](EveryKind& m) { m.one_bytes.resize(0); }},
      {bytes, [](EveryKind& m) { merge(m, field(16, "short")).value(); }},
      {bytes, [](EveryKind& m) { const Bytes taken = std::move(m.one_bytes); }},
      {bytes, [](EveryKind& m) { clear(m); }},
      {field(22, large), [](EveryKind& m) { m.packed_float.clear(); }},
      {field(33, large), [](EveryKind& m) { m.packed_bool = {true}; }},
      {field(22, "1234") + field(22, large), [](EveryKind& m) { m.packed_float = {}; }},
      {field(56, "") + field(56, large), [](EveryKind& m) { m.blobs.pop_back(); }},
      {field(56, "") + field(56, large), [](EveryKind& m) { m.blobs = {}; }},
      {field(17, leaf), [](EveryKind& m) { m.leaf.reset(); }},
      {field(57, "") + field(57, leaf), [](EveryKind& m) { m.leaves = {}; }},
      {field(57, leaf) + field(57, ""), [](EveryKind& m) { m.leaves.erase(m.leaves.begin()); }},
      {field(58, field(58, field(18, bytes))), [](EveryKind& m) { m.children = {}; }},
      {field(76, large), [](EveryKind& m) { m.optional_bytes.reset(); }},
      {field(82, field(1, "key") + field(2, leaf)), [](EveryKind& m) { m.string_to_leaf = {}; }},
      {field(85, field(1, 1) + field(2, large)), [](EveryKind& m) { m.uint32_to_bytes.erase(1); }},
      {field(109, leaf), [](EveryKind& m) { m.choice.set<"bool_case">(true); }},
      {field(3000, large), [](EveryKind& m) { m.unknown_fields.clear(); }},
  };
}

TEST(LargePayloads, AreFreedWhenDroppedFromADecodeOrACopy) {
  for (std::size_t index = 0; const auto& [fields, drop] : ways_to_drop()) {
    SCOPED_TRACE(index++);
    const std::string input = padded(field(15, "stays") + field(58, fields));
    const AllocationWatch watch;
    {
      EveryKind decoded = decode<EveryKind>(input).value();
      EveryKind copied = decoded;
      EveryKind root = decode<EveryKind>(field(15, "stays") + fields).value();
      EveryKind copied_root = root;
      for (EveryKind* holder : {&decoded.children[0], &copied.children[0], &root, &copied_root}) {
        const std::ptrdiff_t before = watch.live_bytes();
        drop(*holder);
        EXPECT_LT(watch.live_bytes(), before - kLarge + 4096);
      }
      EXPECT_EQ(decoded.one_string, "stays");
    }
    EXPECT_EQ(watch.live_bytes(), 0);
  }
}

TEST(LargePayloads, AreNotKeptByAPartThatOutlivesTheirMessage) {
  for (std::size_t index = 0; const Dropped& way : ways_to_drop()) {
    const std::string input = padded(field(15, "stays") + field(58, way.fields));
    const AllocationWatch watch;
    const String part = std::move(decode<EveryKind>(input).value().one_string);
    EXPECT_LT(watch.live_bytes(), kRest) << index++;
  }
}

TEST(LargePayloads, KeepNothingElseWhenMovedOut) {
  const std::string large(kLarge, 'x');
  const std::string input = padded(repeat(field(58, field(3, 1)), 1000) + field(56, large));
  const AllocationWatch watch;
  const Bytes part = std::move(decode<EveryKind>(input).value().blobs[0]);
  EXPECT_LT(watch.live_bytes(), kLarge + 4096);
  EXPECT_TRUE(part == large);
}

TEST(LargePayloads, ThatTheInputOverwritesOrThatPrecedeAFaultDoNotLeak) {
  const std::string large(kLarge, 'x');
  const std::string entry = field(85, field(1, 1) + field(2, large));
  const std::string input = repeat(field(16, large), 2) + field(108, large) + field(101, 1) +
                            repeat(entry, 2) + repeat(field(22, large) + field(3, 1), 3);
  const AllocationWatch watch;
  EXPECT_EQ(decode<EveryKind>(input).value().packed_float.size(), 3U * kLarge / 4);
  EXPECT_EQ(code_of(decode<EveryKind>(input + field(15, "\xff"))), ErrorCode::kInvalidUtf8);
  EXPECT_EQ(code_of(decode<EveryKind>(input, {.max_memory = 2 * kLarge, .max_memory_per_byte = 0})),
            ErrorCode::kMemoryLimit);
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(LargePayloads, CanBeTheInputOfAMergeThatOverwritesThem) {
  const std::string input = field(16, "new") + field(15, std::string(70 << 20, 'x')) + field(3, 5);
  EveryKind message = decode<EveryKind>(field(16, input)).value();
  merge(message, message.one_bytes).value();
  EXPECT_TRUE(decode<EveryKind>(input) == message);
}

}  // namespace
}  // namespace xlawire::testing
