// Guarantee 3: a struct can be assigned from its own parts, and copied into them.
#include <cstddef>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/expectations.hpp"
#include "xlawire/xla/messages.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind;

static_assert(std::is_aggregate_v<ShapeProto> && std::is_nothrow_move_assignable_v<ShapeProto> &&
              std::is_nothrow_move_constructible_v<ShapeProto>);
static_assert(offsetof(ShapeProto, element_type) == 0, "the first member takes no room");

/// `part(m)` makes a part of `m` if need be, and returns it. `fill(m, n)` sets some fields that
/// come after it, in a way that depends on `n`.
template <class M>
void expect_assignable(M& (*part)(M&), void (*fill)(M&, int)) {
  const auto build = [&] {
    M whole;
    int level = 0;
    for (M* message : {&whole, &part(whole), &part(part(whole))}) fill(*message, ++level);
    return whole;
  };
  // A copy lies in an arena, as a decoded message does.
  const auto each_kind = [&](const auto& check) {
    const AllocationWatch watch;
    check(build());
    check(copy(build(), Memory::heap()).value());
    EXPECT_EQ(watch.live_bytes(), 0);
  };
  for (const int levels : {1, 2}) {
    SCOPED_TRACE(levels);
    const auto deep = [&](M& whole) -> M& { return levels == 1 ? part(whole) : part(part(whole)); };
    each_kind([&](M whole) {
      const M expected = copy(deep(whole), Memory::heap()).value();
      whole = deep(whole);
      EXPECT_TRUE(whole == expected);
    });
    each_kind([&](M whole) {
      const M expected = copy(deep(whole), Memory::heap()).value();
      whole = std::move(deep(whole));
      EXPECT_TRUE(whole == expected);
    });
    each_kind([&](M whole) {
      M expected = whole;
      deep(expected) = M(whole);
      deep(whole) = whole;
      EXPECT_TRUE(whole == expected);
    });
  }
}

template <class T>
T& first(Repeated<T>& elements) {
  return elements.empty() ? elements.emplace_back() : elements[0];
}

TEST(SelfAssignment, OfEachRecursiveMessageOfXla) {
  const auto fill_shape = [](ShapeProto& m, int n) {
    m.is_dynamic_dimension.resize(std::size_t(n));
  };
  expect_assignable<ShapeProto>([](ShapeProto& m) -> auto& { return first(m.tuple_shapes); },
                                fill_shape);
  expect_assignable<ShapeProto>(
      [](ShapeProto& m) -> auto& { return m.layout.mut().physical_shape.mut(); }, fill_shape);
  expect_assignable<LayoutProto>(
      [](LayoutProto& m) -> auto& { return m.physical_shape.mut().layout.mut(); },
      [](LayoutProto& m, int n) { m.split_configs = {{.dimension = n}}; });
  expect_assignable<LiteralProto>(
      [](LiteralProto& m) -> auto& { return first(m.tuple_literals); },
      [](LiteralProto& m, int n) { m.s8s.resize(40'000, static_cast<char>(n)); });
  expect_assignable<OpSharding>([](OpSharding& m) -> auto& { return first(m.tuple_shardings); },
                                [](OpSharding& m, int n) { m.iota_reshape_dims = {n}; });
  expect_assignable<NodeShardingConfigProto>(
      [](NodeShardingConfigProto& m) -> auto& { return first(m.nodes); },
      [](NodeShardingConfigProto& m, int n) { m.sharding.mut().shard_group_id = n; });

  using Table = OriginalValueRecoveryTableProto;
  static constexpr auto kTableOf = [](Table::Entry& entry) -> auto& {
    return entry.recovery_module.mut().original_value_recovery_table.mut();
  };
  expect_assignable<HloModuleProto>(
      [](HloModuleProto& m) -> auto& {
        return first(m.original_value_recovery_table.mut().entries).recovery_module.mut();
      },
      [](HloModuleProto& m, int n) { m.payloads = {std::to_string(n)}; });
  expect_assignable<Table>([](Table& m) -> auto& { return kTableOf(first(m.entries)); },
                           [](Table& m, int n) { m.entries.resize(std::size_t(n) + 1); });
  expect_assignable<Table::Entry>(
      [](Table::Entry& m) -> auto& { return first(kTableOf(m).entries); },
      [](Table::Entry& m, int n) { m.old_original_array.mut().shape_index = {n}; });
}

void fill_kinds(EveryKind& message, int n) {
  merge(message, field(15, "text") + field(2048, std::to_string(n)) + field(3000, "unknown") +
                     field(536870911, static_cast<std::uint64_t>(n)))
      .value();
}

TEST(SelfAssignment, ThroughEachContainerOfAUsersStruct) {
  using Part = EveryKind& (*)(EveryKind&);
  for (const Part part : std::initializer_list<Part>{
           [](EveryKind& m) -> auto& { return m.child.mut(); },
           [](EveryKind& m) -> auto& { return first(m.children); },
           [](EveryKind& m) -> auto& { return m.int32_to_child[1]; },
           [](EveryKind& m) -> auto& { return m.choice.mut<"child_case">(); },
       }) {
    expect_assignable<EveryKind>(part, fill_kinds);
  }
}

TEST(SelfAssignment, FromASharedPartOfADecodedMessage) {
  const std::string inner = field(3, "\7") + field(5, field(1, "\1"));
  const std::string input = padded(field(5, field(10, inner)));
  const AllocationWatch watch;
  {
    ShapeProto shape = decode<ShapeProto>(input + input).value();
    shape.unknown_fields.clear();
    const ShapeProto expected = *shape.layout->physical_shape;
    shape = *shape.layout->physical_shape;
    EXPECT_TRUE(shape == expected);
  }
  EXPECT_EQ(watch.live_bytes(), 0);
}

TEST(SelfAssignment, FromAReferenceTakenBeforeMut) {
  const std::string member = field(5, field(10, field(3, "\7") + field(6, "\1")));
  const std::string input = padded(repeat(field(4, member), 5000));
  ShapeProto shape = std::move(decode<ShapeProto>(input).value().tuple_shapes[5]);
  const ShapeProto& part = *shape.layout->physical_shape;
  const ShapeProto expected = copy(part, Memory::heap()).value();
  shape.layout.mut().memory_space = 1;
  shape = part;
  EXPECT_TRUE(shape == expected);
}

TEST(SelfAssignment, ThatRunsOutOfMemoryLeavesAValidMessageAndNoLeak) {
  EveryKind part{.one_bytes = std::string(1000, 'b'), .strings = {std::string(1000, 's')}};
  fill_kinds(part, 1);
  std::size_t failures = 0;
  for (bool done = false; !done;) {
    const AllocationWatch watch;
    {
      EveryKind whole{.children = {part}};
      try {
        const FailingAllocations failing(failures, SIZE_MAX);
        whole = whole.children[0];
        done = true;
      } catch (const std::bad_alloc&) {
        ++failures;
      }
      EXPECT_TRUE(decode<EveryKind>(encode(whole).value()) == (done ? part : EveryKind(whole)));
      whole = part;
      EXPECT_TRUE(whole == part);
    }
    EXPECT_EQ(watch.live_bytes(), 0) << failures;
  }
  EXPECT_GE(failures, 4U);
}

TEST(SelfAssignment, ByMoveAllocatesNothing) {
  ShapeProto shape{.tuple_shapes = {{.dimensions = {1, 2}}}};
  const FailingAllocations failing(0, SIZE_MAX);
  shape = std::move(shape.tuple_shapes[0]);
  EXPECT_FALSE(failing.has_struck());
  EXPECT_EQ(shape.dimensions.size(), 2U);
}

}  // namespace
}  // namespace xlawire::testing
