#include "xlawire/codec/stream.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "view/scramble.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

template <class M>
std::string streamed(const M& message, std::size_t buffer_size, std::size_t scratch_size) {
  std::string out;
  std::vector<Byte> buffer(buffer_size);
  std::vector<std::size_t> scratch(scratch_size);
  StreamWriter writer{[&](std::span<const Byte> chunk) {
                        EXPECT_TRUE(!chunk.empty() && chunk.size() <= buffer_size);
                        out.append(chunk.begin(), chunk.end());
                        return true;
                      },
                      buffer, scratch};
  const std::size_t written = encode(message, writer).value();
  EXPECT_EQ(written, out.size());
  return out;
}

TEST(StreamWriter, GivesTheBytesOfEncode) {
  std::mt19937 random(3);
  for (int round = 0; round < 500; ++round) {
    const EveryKind message = decode<EveryKind>(scrambled_message(random, round % 6)).value();
    ASSERT_EQ(streamed(message, 1 + random() % 40, random() % 8), encode(message).value());
  }
  const auto snapshot =
      decode<HloSnapshot>(read_file(data_path("corpus/element_types.HloSnapshot.pb"))).value();
  for (const std::size_t scratch : {std::size_t{0}, std::size_t{16}, scratch_needed(snapshot)}) {
    EXPECT_TRUE(streamed(snapshot, 256, scratch) == encode(snapshot).value());
  }
}

TEST(StreamWriter, MeasuresOnceWithEnoughScratch) {
  const Leaf message{.next = Leaf{.next = Leaf{.next = Leaf{.id = 1}}}};
  ASSERT_EQ(scratch_needed(message), 3U);
  std::array<Byte, 1> buffer{};
  std::array<std::size_t, 3> scratch{};
  StreamWriter writer{[](std::span<const Byte> /*chunk*/) { return true; }, buffer, scratch};
  ASSERT_TRUE(encode(message, writer));
  // Measuring again would have noted an inner size in the first place.
  EXPECT_EQ(scratch, (std::array<std::size_t, 3>{6, 4, 2}));
}

TEST(StreamWriter, SendsNothingOfARefusedMessage) {
  std::array<Byte, 4> buffer{};
  StreamWriter writer{[](std::span<const Byte> /*chunk*/) { return ADD_FAILURE(), true; }, buffer};
  const Leaf message{.label = "long enough", .next = Leaf{.notes = {"a", "\xff"}}};
  EXPECT_EQ(encode(message, writer).error().message(), encode(message).error().message());
  const Leaf valid{.next = Leaf{.id = 1}};
  EXPECT_EQ(encode(valid, writer, {.max_depth = 0}).error().code, ErrorCode::kTooDeep);
  EXPECT_EQ(encode(valid, writer, {.max_encoded_size = 3}).error().code, ErrorCode::kTooLarge);
  writer.buffer = {};
  EXPECT_EQ(encode(valid, writer).error().code, ErrorCode::kOutputTooSmall);
}

TEST(StreamWriter, StopsAtTheSinksError) {
  const Leaf message{.label = "0123456789", .numbers = {1, 2, 3}, .next = Leaf{.weights = {1, 2}}};
  std::array<Byte, 4> buffer{};
  for (std::size_t taken = 0; taken * 4 < encoded_len(message); ++taken) {
    std::size_t calls = 0;
    StreamWriter writer{[&](std::span<const Byte> /*chunk*/) { return calls++ < taken; }, buffer};
    const Error error = encode(message, writer).error_or({});
    EXPECT_EQ(error.code, ErrorCode::kSinkFailed);
    EXPECT_EQ(error.offset, 4 * taken);
    EXPECT_EQ(calls, taken + 1);
  }
  StreamWriter thrower{[](std::span<const Byte> /*chunk*/) -> bool { throw std::range_error(""); },
                       buffer};
  EXPECT_THROW((void)encode(message, thrower), std::range_error);
}

/// Delivers `*rest` in chunks, and then returns `at_end`.
auto source_of(std::string_view* rest, std::size_t chunk, std::ptrdiff_t at_end = 0) {
  return [=](std::span<Byte> room) {
    const std::size_t count =
        rest->copy(reinterpret_cast<char*>(room.data()), std::min(chunk, room.size()));
    rest->remove_prefix(count);
    return count == 0 ? at_end : static_cast<std::ptrdiff_t>(count);
  };
}

ErrorCode next_error(auto& reader) {
  return decode_length_delimited<Leaf>(reader).error_or({}).code;
}

TEST(StreamReader, ReadsWhatTheWriterWroteInChunksOfAnySize) {
  const std::vector<Leaf> messages{{.id = 1}, {}, {.label = String(40'000, 'x')}, {.id = -1}, {}};
  std::string run;
  std::vector<Byte> buffer(encoded_len(messages[2]));
  StreamWriter writer{
      [&](std::span<const Byte> chunk) { return run.append(chunk.begin(), chunk.end()), true; },
      buffer};
  for (const Leaf& message : messages) ASSERT_TRUE(encode_length_delimited(message, writer));

  for (const std::size_t chunk : {1U, 2U, 3U, 4096U, 100'000U}) {
    for (const bool on_heap : {false, true}) {
      std::string_view rest = run;
      auto reader = on_heap ? StreamReader(source_of(&rest, chunk), buffer.size())
                            : StreamReader(source_of(&rest, chunk), buffer);
      for (const Leaf& message : messages) {
        EXPECT_TRUE(decode_length_delimited<Leaf>(reader) == message);
      }
      EXPECT_EQ(next_error(reader), ErrorCode::kEndOfInput);
      EXPECT_EQ(reader.position(), run.size());
    }
  }
}

TEST(StreamReader, TellsEndsAndErrorsApartAndResumes) {
  const Leaf message{.label = String(200, 'x')};
  std::string run;
  ASSERT_TRUE(encode_length_delimited(message, run));
  for (std::size_t cut = 0; cut < run.size(); ++cut) {
    for (const int at_end : {0, -1}) {
      std::string_view rest = std::string_view(run).substr(0, cut);
      StreamReader reader(source_of(&rest, 7, at_end), 1000);
      const Error error = reader.peek().error_or({});
      const ErrorCode ended = cut == 0 ? ErrorCode::kEndOfInput : ErrorCode::kCutOff;
      EXPECT_EQ(error.code, at_end < 0 ? ErrorCode::kSourceFailed : ended);
      EXPECT_EQ(error.offset, cut);
      rest = std::string_view(run).substr(cut);
      EXPECT_TRUE(decode_length_delimited<Leaf>(reader) == message);
    }
  }
}

TEST(StreamReader, GetsPastBadAndLargeMessages) {
  const std::string run = "\x03\x12\x01\xff\x20" + std::string(32, '\x08') + "\x02\x08\x07\x05.";
  std::string_view rest = run;
  std::array<Byte, 10> buffer{};
  StreamReader reader(source_of(&rest, 3), buffer);
  EXPECT_TRUE(decode_length_delimited<Leaf>(reader).error().message().ends_with("UTF-8 at byte 3"));
  ASSERT_TRUE(reader.skip());
  EXPECT_EQ(reader.read().error().message(),
            "message too large for the stream's buffer at byte 5: needs 32 bytes, has 10");
  ASSERT_TRUE(reader.skip());
  EXPECT_EQ(view<Leaf>(std::span(reader.read().value())).get<&Leaf::id>().value(), 7);
  ASSERT_TRUE(reader.skip());
  EXPECT_EQ(next_error(reader), ErrorCode::kCutOff);
}

TEST(StreamReader, TrustsNoLength) {
  std::string_view rest = "\xff\xff\xff\xff\xff\xff\xff\x7f and no more";
  StreamReader unlimited(source_of(&rest, 5), std::numeric_limits<std::size_t>::max());
  EXPECT_EQ(next_error(unlimited),
            sizeof(std::size_t) == 8 ? ErrorCode::kCutOff : ErrorCode::kInputTooLarge);
  rest = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
  StreamReader overlong(source_of(&rest, 5), 100);
  EXPECT_EQ(next_error(overlong), ErrorCode::kBadVarint);
}

}  // namespace
}  // namespace xlawire::testing
