// Each set of kernels that this CPU can run, the portable one too, against one plain reference.
#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include "support/expectations.hpp"
#include "support/fenced_memory.hpp"
#include "wire/references.hpp"
#include "xlawire/wire/simd/kernels.hpp"

namespace xlawire::testing {
namespace {

using namespace detail;
using enum FieldType;

struct KernelSet {
  const char* name;
  const Kernels* kernels;
};

void PrintTo(const KernelSet& set, std::ostream* out) { *out << set.name; }

std::vector<KernelSet> supported_sets() {
  std::vector<KernelSet> sets{{"portable", &kKernels<PortableLanes>}};
  if (!std::same_as<BaselineLanes, PortableLanes>) {
    sets.push_back({"baseline", &kKernels<BaselineLanes>});
  }
  if (!WideLanes::is_supported()) {
    std::cerr << "NOT TESTED: this CPU cannot run the wide kernels\n";
  } else if (!std::same_as<WideLanes, BaselineLanes>) {
    sets.push_back({"wide", &kKernels<WideLanes>});
  }
  return sets;
}

class Kernel : public ::testing::TestWithParam<KernelSet> {
 protected:
  static const Kernels& kernels() { return *GetParam().kernels; }

  /// Values of one byte, of ten, or of sizes mixed up to a bound: any, that of short varints, or
  /// just above.
  std::vector<std::uint64_t> random_values(std::size_t count) {
    const auto style = static_cast<std::size_t>(random_() % 7);
    const std::array<std::uint64_t, 7> dropped{57, random_() % 64, 0, 0, 0, 36, 35};
    const std::uint64_t fewest_dropped = dropped.at(style);
    std::vector<std::uint64_t> values(count);
    for (std::uint64_t& value : values) {
      const std::uint64_t bits = random_() | std::uint64_t{1} << 63;
      value = style == 2 ? bits : bits >> (fewest_dropped + random_() % (64 - fewest_dropped));
      if (style == 3 && random_() % 100 != 0) value %= 128;
    }
    return values;
  }

  std::mt19937_64 random_{1};
  FencedMemory input_{10'000};
  FencedMemory output_{10'000};
};
INSTANTIATE_TEST_SUITE_P(Each, Kernel, ::testing::ValuesIn(supported_sets()),
                         ::testing::PrintToStringParamName());

constexpr FieldType kVarintTypes[] = {kBool, kInt32, kUint32, kSint32, kInt64, kUint64, kSint64};

/// What a value on the wire means as a number of `type`, and its shortest form.
struct Number {
  std::string in_memory;
  std::string on_wire;
};

Number number(FieldType type, std::uint64_t wire) {
  const auto image = [](auto value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const auto low = static_cast<std::uint32_t>(wire);
  if (type == kBool) return {image(wire != 0), varint(wire != 0 ? 1 : 0)};
  if (type == kInt32) return {image(low), varint(low >> 31 != 0 ? low | 0xffffffff00000000 : low)};
  if (type == kUint32) return {image(low), varint(low)};
  if (type == kSint32) return {image(low % 2 == 0 ? low / 2 : ~(low / 2)), varint(low)};
  return {image(type != kSint64 ? wire : wire % 2 == 0 ? wire / 2 : ~(wire / 2)), varint(wire)};
}

TEST_P(Kernel, CountsVarints) {
  for (std::size_t count = 0; count < 300; ++count) {
    std::string bytes;
    for (const std::uint64_t value : random_values(count)) bytes += varint(value);
    const auto [begin, end] = bounds(input_.place(kEdges[count % 2], bytes));
    ASSERT_EQ(kernels().count_varints(begin, end), count);
  }
}

TEST_P(Kernel, ReadsVarintsUpToNearTheEnd) {
  for (const FieldType type : kVarintTypes) {
    for (std::size_t count = 0; count < 700; count += 7) {
      std::string bytes;
      std::string expected;
      std::vector<std::size_t> starts{0};
      for (const std::uint64_t value : random_values(count)) {
        bytes += varint(value);
        // Bits past the 64th are dropped.
        if (value >> 63 != 0) bytes.back() = static_cast<char>(random_() % 128 | 1);
        expected += number(type, value).in_memory;
        starts.push_back(bytes.size());
      }
      const auto [begin, end] = bounds(input_.place(kEdges[count % 2], bytes));
      auto* const first = reinterpret_cast<Byte*>(output_.at(Edge::kEnd, expected.size()).data());
      Byte* out = first;
      const Byte* stop = kernels().read_varints(type, begin, end, out);
      ASSERT_LT(distance(stop, end), 2 * kKernelBlock);
      ASSERT_EQ(distance(begin, stop), starts.at(distance(first, out) / width_of(type)));
      ASSERT_TRUE(same_bytes(std::string(first, out), expected.substr(0, distance(first, out))));
    }
  }
}

TEST_P(Kernel, StopsBeforeAVarintThatIsTooLong) {
  for (std::size_t at = 0; at < 300; ++at) {
    const std::string bytes =
        std::string(at, '\x01') + std::string(10, '\x80') + repeat("\x01", 200);
    const auto [begin, end] = bounds(bytes);
    std::vector<Byte> numbers(8 * bytes.size());
    Byte* out = numbers.data();
    const std::size_t stop = distance(begin, kernels().read_varints(kInt64, begin, end, out));
    ASSERT_LE(stop, at);
    ASSERT_EQ(distance(numbers.data(), out), 8 * stop);
  }
}

TEST_P(Kernel, WritesAndSizesVarints) {
  for (const FieldType type : kVarintTypes) {
    for (std::size_t count = 1; count <= kVarintBatch; ++count) {
      std::string numbers;
      std::string expected;
      for (const std::uint64_t value : random_values(count)) {
        const Number both = number(type, value);
        numbers += both.in_memory;
        expected += both.on_wire;
      }
      const Byte* from = bounds(input_.place(kEdges[count % 2], numbers)).first;
      auto* out = reinterpret_cast<Byte*>(output_.at(Edge::kEnd, count * kMaxVarintSize).data());
      ASSERT_TRUE(
          same_bytes(std::string(out, kernels().write_varints(type, from, count, out)), expected));
      ASSERT_EQ(kernels().size_varints(type, from, count), expected.size());
    }
  }
}

/// The kernel must stop at the start of a character, before the first fault and close to it.
void expect_skips_well(const Kernels& kernels, std::string_view text) {
  const auto [begin, end] = bounds(text);
  const std::size_t stop = distance(begin, kernels.skip_utf8(begin, end));
  const std::size_t valid = valid_utf8_prefix(text);
  if (stop > valid || valid - stop > 2 * kKernelBlock || (stop < valid && begin[stop] >> 6 == 2)) {
    ADD_FAILURE() << "stops at " << stop << " in " << to_hex(text);
  }
}

TEST_P(Kernel, SkipsValidTextAndNoFault) {
  for_each_text_with_a_fault([&](const std::string& text) {
    if (!HasFailure()) expect_skips_well(kernels(), input_.place(kEdges[text.size() % 2], text));
  });
}

TEST_P(Kernel, JudgesEveryPairOfBytes) {
  std::string text(kKernelBlock, 'a');
  for (std::size_t pair = 0x8000; pair < 0x10000 && !HasFailure(); ++pair) {
    const std::size_t tails = pair >= 0xf000 ? 2 : pair >= 0xe000 ? 1 : 0;
    text.replace(
        0, 4,
        std::string{char(pair >> 8), char(pair)}.append(tails, '\x80').append(2 - tails, 'a'));
    const auto [begin, end] = bounds(text);
    EXPECT_EQ(kernels().skip_utf8(begin, end) != begin, valid_utf8_prefix(text) == text.size())
        << pair;
  }
}

}  // namespace
}  // namespace xlawire::testing
