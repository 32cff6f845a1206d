// Varints, UTF-8, chunks and `Reader`, each against the plainest way to do the same.
#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "support/expectations.hpp"
#include "support/fenced_memory.hpp"
#include "wire/references.hpp"
#include "xlawire/base/short_runs.hpp"
#include "xlawire/wire/reader.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::testing {
namespace {

using namespace detail;

/// Both sides of each power of two, and a value of that size with mixed bits.
std::vector<std::uint64_t> edge_values() {
  std::vector<std::uint64_t> values;
  for (int bit = 0; bit < 64; ++bit) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    values.insert(values.end(), {power - 1, power, ~power, 0x9e3779b97f4a7c15U >> bit});
  }
  return values;
}

TEST(Varints, AreWrittenShortest) {
  for (const std::uint64_t value : edge_values()) {
    std::array<Byte, 2 * kMaxVarintSize> memory{};
    Byte* const middle = memory.data() + kMaxVarintSize;
    EXPECT_EQ(varint_size(value), varint(value).size());
    EXPECT_EQ(std::string(middle, write_varint(middle, value)), varint(value));
    EXPECT_EQ(std::string(prepend_padded_varint(middle, value), middle), varint(value));
  }
}

TEST(Varints, AreReadToTheirEndAndNoFurther) {
  FencedMemory memory(32);
  for (const std::uint64_t value : edge_values()) {
    const std::string bytes = varint(value);
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
      const auto [begin, end] = bounds(memory.place(Edge::kEnd, bytes.substr(0, size)));
      const Byte* p = begin;
      std::uint64_t read = 0;
      const ErrorCode code = read_varint(p, end, read);
      EXPECT_TRUE(size == bytes.size() ? code == ErrorCode::kNone && p == end && read == value
                                       : code == ErrorCode::kTruncated && p == begin)
          << value;
    }
    const std::string eight = (bytes + std::string(8, '\xff')).substr(0, 8);
    const auto [read, size] = read_padded_varint(bounds(memory.place(Edge::kEnd, eight)).first);
    EXPECT_TRUE(bytes.size() > 8 ? size == 0 : size == bytes.size() && read == value) << value;
  }
}

TEST(Varints, ThatAreKnownToEndNeedNoBound) {
  FencedMemory memory(32);
  for (const std::uint64_t value : edge_values()) {
    auto [p, end] = bounds(memory.place(Edge::kEnd, varint(value)));
    std::uint64_t read = 0;
    EXPECT_TRUE(read_closed_varint(p, read) && p == end && read == value) << value;
  }
  const Byte* eleven = bounds(memory.place(Edge::kEnd, std::string(10, '\x80') + '\1')).first;
  std::uint64_t read = 0;
  EXPECT_FALSE(read_closed_varint(eleven, read));
}

// Every pair of first bytes, followed by tails and by bytes that are none.
TEST(Utf8, AgreesWithUnicode) {
  for (int pair = 0; pair < 0x10000; ++pair) {
    for (const char* rest : {"\x80\xbf", "\xbf\x7f", "\xc0\x80"}) {
      const std::string text = std::string{char(pair >> 8), char(pair)} + rest;
      const auto [begin, end] = bounds(text);
      if (distance(begin, find_invalid_utf8(begin, end)) != valid_utf8_prefix(text)) {
        FAIL() << to_hex(text);
      }
    }
  }
}

TEST(Utf8, FindsTheFirstFaultAtAnyPlace) {
  FencedMemory memory(1000);
  for_each_text_with_a_fault([&](const std::string& text) {
    const auto [begin, end] = bounds(memory.place(Edge::kEnd, text));
    ASSERT_EQ(distance(begin, find_invalid_utf8(begin, end)), valid_utf8_prefix(text));
  });
}

// Each run has as much padding before its end as the contract asks for, and no more.
TEST(Chunks, CopyAndCompareExactlyTheRun) {
  FencedMemory first(200);
  FencedMemory second(200);
  for (std::size_t size = 1; size < 100; ++size) {
    const std::size_t padding = kVectorSize - std::min(size, kVectorSize);
    std::string text;
    while (text.size() < size) text += static_cast<char>(text.size() + 1);
    for (const Edge edge : kEdges) {
      const auto place = [&](FencedMemory& memory, char fill, const std::string& run) {
        return const_cast<Byte*>(
                   bounds(memory.place(edge, std::string(padding, fill) + run)).first) +
               padding;
      };
      const Byte* a = place(first, '\xff', text);
      Byte* b = place(second, '\x80', text);
      ASSERT_TRUE(equal_padded(a, b, size));
      ASSERT_EQ(sample_padded(a, size), sample_padded(b, size));
      for (std::size_t i = 0; i <= size; ++i) {
        std::string changed = text;
        if (i < size) changed[i] = static_cast<char>(changed[i] | 0x80);
        ASSERT_EQ(equal_padded(place(first, '\xff', changed), place(second, 0, text), size),
                  i == size);
        std::fill_n(b, size, 0);
        ASSERT_EQ(copy_padded(b, a, size), i == size) << size << ", " << i;
        ASSERT_EQ(std::string(b, b + size), changed);
      }
    }
  }
}

TEST(Reader, WalksOverFieldsOfEveryWireType) {
  const std::string input = field(1, 300) + tag(2, 1) + "12345678" + field(3, "abc") + tag(4, 3) +
                            field(1, 1) + tag(4, 4) + tag(kMaxFieldNumber, 5) + "1234";
  Reader reader(input);
  std::string seen;
  while (!reader.at_end()) {
    const Tag next = reader.read_tag().value();
    reader.skip(next).value();
    seen += std::to_string(next.number) + ":" + std::to_string(static_cast<int>(next.wire_type)) +
            ":" + std::to_string(reader.position()) + " ";
  }
  EXPECT_EQ(seen, "1:0:3 2:1:12 3:2:17 4:3:21 536870911:5:30 ");
  EXPECT_TRUE(reader.remaining().empty());
}

TEST(Reader, StaysWhereItWasOnFailure) {
  const std::string input = from_hex("0161 0b 0b 0c");
  Reader reader(input);
  EXPECT_EQ(code_of(reader.read_tag()), ErrorCode::kBadTag);
  EXPECT_EQ(reader.read_length_delimited().value()[0], 'a');
  EXPECT_EQ(code_of(reader.read_length_delimited()), ErrorCode::kCutOff);
  EXPECT_EQ(code_of(reader.skip({1, WireType::kFixed32})), ErrorCode::kTruncated);
  EXPECT_EQ(code_of(reader.skip({1, WireType::kStartGroup})), ErrorCode::kTruncated);
  EXPECT_EQ(code_of(reader.skip({1, WireType::kStartGroup}, 2)), ErrorCode::kTooDeep);
  EXPECT_EQ(code_of(reader.skip({1, WireType::kEndGroup})), ErrorCode::kBadGroup);
  EXPECT_EQ(code_of(reader.skip({0, WireType::kVarint})), ErrorCode::kBadTag);
  EXPECT_EQ(reader.position(), 2U);
  reader.advance(3);
  EXPECT_EQ(code_of(reader.read_length_delimited()), ErrorCode::kEndOfInput);
}

TEST(Reader, RefusesATemporaryInput) {
  EXPECT_FALSE((std::constructible_from<Reader, std::string>));
  EXPECT_TRUE((std::constructible_from<Reader, std::string_view>));
}

}  // namespace
}  // namespace xlawire::testing
