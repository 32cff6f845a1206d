// Failed allocations, cut-off input, and buffers that end where memory does.
#include <cstdint>
#include <functional>
#include <new>
#include <string>

#include "support/allocations.hpp"
#include "support/compiled_codecs.hpp"
#include "support/corpus.hpp"
#include "support/expectations.hpp"
#include "support/fenced_memory.hpp"
#include "support/random_input.hpp"

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

std::string random_kinds(std::uint64_t seed) {
  return padded(random_input(message_type("EveryKind"), seed));
}

/// Calls `work` on a fresh decode of `start` with each allocation failing in turn, first alone and
/// then with all after it. It must fail for lack of memory, or give what it gives undisturbed. It
/// must leak nothing and leave a valid message. Returns how often it failed.
std::size_t fail_each_allocation(const std::string& start,
                                 const std::function<ErrorCode(EveryKind&)>& work,
                                 bool failure_changes_nothing = false) {
  EveryKind undisturbed = decode<EveryKind>(start).value();
  const std::string before = encode(undisturbed).value();
  EXPECT_EQ(work(undisturbed), ErrorCode::kNone);
  const std::string after = encode(undisturbed).value();

  std::size_t failures = 0;
  for (const std::size_t length : {std::size_t{1}, SIZE_MAX}) {
    bool has_struck = true;
    for (std::size_t successes = 0; has_struck && !::testing::Test::HasFailure(); ++successes) {
      const AllocationWatch watch;
      {
        EveryKind message = decode<EveryKind>(start).value();
        ErrorCode code = ErrorCode::kNone;
        {
          const FailingAllocations failing(successes, length);
          code = work(message);
          has_struck = failing.has_struck();
        }
        const std::string bytes = encode(message).value();
        if (code == ErrorCode::kNone) {
          EXPECT_TRUE(same_bytes(bytes, after)) << successes;
        } else {
          ++failures;
          EXPECT_EQ(code, ErrorCode::kOutOfMemory) << successes;
          EXPECT_TRUE(same_bytes(encode(decode<EveryKind>(bytes).value()).value(),
                                 failure_changes_nothing ? before : bytes))
              << successes;
        }
      }
      EXPECT_EQ(watch.live_bytes(), 0) << successes;
    }
  }
  return failures;
}

/// Needs several blocks, one of them for the bytes alone.
std::string large_input() {
  return repeat(field(58, field(15, "child") + field(17, field(2, "leaf"))), 200) +
         field(16, std::string(100'000, 'x')) + field(3000, std::string(50'000, 'u'));
}

TEST(FailedAllocations, InDecode) {
  for (const std::string& input : {random_kinds(2), random_kinds(3), large_input()}) {
    const auto work = [&](EveryKind& message) {
      Result<EveryKind> result = decode<EveryKind>(input);
      if (result) message = std::move(*result);
      return code_of(result);
    };
    EXPECT_GE(fail_each_allocation(field(3, 1), work, true), 2U);
  }
}

TEST(FailedAllocations, InMerge) {
  for (std::size_t seed = 0; seed < 6; ++seed) {
    const std::string start = random_kinds(seed) + field(58, "");
    const std::string input = start + (seed == 0 ? large_input() : random_kinds(seed + 10));
    const EveryKind other = decode<EveryKind>(input).value();
    const auto from_bytes = [&](EveryKind& message) { return code_of(merge(message, input)); };
    const auto from_message = [&](EveryKind& message) {
      return code_of(merge_from(message, other, Memory::heap()));
    };
    EXPECT_GE(fail_each_allocation(start, from_bytes), 4U) << seed;
    EXPECT_GE(fail_each_allocation(start, from_message), 4U) << seed;
  }
}

TEST(FailedAllocations, InEncode) {
  const std::string input = large_input() + field(23, std::string(200'000, '\x01'));
  const EveryKind large = decode<EveryKind>(input).value();
  const auto to_string = [&](EveryKind& message) {
    std::string out = "kept";
    const ErrorCode code = code_of(encode(large, out));
    if (code != ErrorCode::kNone && out != "kept") return ErrorCode::kTooLarge;
    if (code == ErrorCode::kNone) message.one_uint64 = checksum(out);
    return code;
  };
  const auto to_field = [&](EveryKind& message) {
    return code_of(encode(large, message.one_bytes));
  };
  EXPECT_GE(fail_each_allocation("", to_string, true), 2U);
  EXPECT_GE(fail_each_allocation(field(16, "kept"), to_field, true), 2U);
}

ErrorCode code_thrown(const std::function<void()>& edit) {
  try {
    edit();
  } catch (const std::bad_alloc&) {
    return ErrorCode::kOutOfMemory;
  }
  return ErrorCode::kNone;
}

TEST(FailedAllocations, InCopies) {
  const EveryKind source = decode<EveryKind>(random_kinds(4) + large_input()).value();
  const auto by_result = [&](EveryKind& message) {
    Result<EveryKind> result = copy(source, Memory::heap());
    if (result) message = std::move(*result);
    return code_of(result);
  };
  const auto by_exception = [&](EveryKind& message) {
    return code_thrown([&] { message = source; });
  };
  EXPECT_GE(fail_each_allocation(random_kinds(5), by_result, true), 4U);
  EXPECT_GE(fail_each_allocation(random_kinds(5), by_exception), 4U);
}

TEST(FailedAllocations, InAnEditChangeNothing) {
  using Edit = void (*)(EveryKind&);
  const std::string leaf = field(2, "label") + field(5, "note") + field(6, field(2, "shared"));
  const std::string start = padded(field(15, "text") + field(17, leaf) + field(55, "a") +
                                   field(57, leaf) + field(81, field(1, "m")) + field(101, 1));
  int index = 0;
  for (const Edit edit : std::initializer_list<Edit>{
           [](EveryKind& m) { m.one_string += " and more"; },
           [](EveryKind& m) { m.one_string.insert(1, "more than fits in place"); },
           [](EveryKind& m) { m.leaves[0].next.mut().id = 1; },
           [](EveryKind& m) { m.child = m; },
           [](EveryKind& m) { m.strings.push_back("b"); },
           [](EveryKind& m) { m.strings.insert(m.strings.begin(), {"b", "c"}); },
           [](EveryKind& m) { m.strings.resize(4, "b"); },
           [](EveryKind& m) { m.leaves.push_back(m.leaves[0]); },
           [](EveryKind& m) { m.leaves = Repeated<Leaf>(3, *m.leaf); },
           [](EveryKind& m) { m.string_to_string.insert_or_assign("a", "b"); },
           [](EveryKind& m) { m.string_to_string = {{"b", "1"}, {"a", "2"}}; },
           [](EveryKind& m) { m.choice = alternative<"leaf_case">(*m.leaf); },
           [](EveryKind& m) { m.choice.mut<"leaf_case">().id = 1; },
       }) {
    const auto work = [&](EveryKind& message) { return code_thrown([&] { edit(message); }); };
    ASSERT_GE(fail_each_allocation(start, work, true), 2U) << index;
    ASSERT_FALSE(HasFailure()) << index;
    ++index;
  }
}

TEST(Bounds, APrefixOfARealFileIsAcceptedOnlyIfItEndsWithAField) {
  const std::string file = read_file(data_path("corpus/tiny_affine.HloModuleProto.pb"));
  FencedMemory memory(file.size());
  Reader fields(file);
  for (std::size_t size = 0; size <= file.size(); ++size) {
    if (fields.position() < size) fields.skip(fields.read_tag().value()).value();
    const std::string_view prefix = memory.place(Edge::kEnd, file.substr(0, size));
    const Result<HloModuleProto> module = decode<HloModuleProto>(prefix);
    if (size == fields.position()) {
      ASSERT_TRUE(same_bytes(encode(module.value()).value(), prefix)) << size;
    } else {
      ASSERT_EQ(code_of(module), ErrorCode::kTruncated) << size;
      ASSERT_LE(module.error().offset, size);
    }
  }
}

// A sub-message is read by the inlined code only if enough bytes follow it.
TEST(Bounds, ASubMessageIsCutAtEveryByteAndEndsAtEveryDistanceFromTheFence) {
  const std::string body = tag(1, 1) + "12345678" + field(4, SIZE_MAX) + field(15, "some text") +
                           field(17, field(2, "leaf")) + field(23, "\x01\x81\x01") +
                           repeat(field(55, "ab"), 2) + field(58, field(3, 1)) + field(2047, 300);
  FencedMemory memory(1000);
  for (std::size_t size = 0; size <= body.size(); ++size) {
    const Result<EveryKind> alone = decode<EveryKind>(body.substr(0, size));
    for (std::size_t after = 0; after < 20; ++after) {
      const std::string tail = after < 2 ? "" : field(15, std::string(after - 2, 't'));
      const std::string input = padded("") + field(18, body.substr(0, size)) + tail;
      const Result<EveryKind> outer = decode<EveryKind>(memory.place(Edge::kEnd, input));
      ASSERT_EQ(code_of(outer), code_of(alone)) << size << ", " << after;
      ASSERT_TRUE(!alone || *outer->child == *alone) << size << ", " << after;
    }
  }
}

void expect_stays_in_bounds(const std::string& input) {
  const std::string expected = encode(decode<EveryKind>(input).value()).value();
  FencedMemory memory(input.size() + expected.size());
  for (const Edge edge : kEdges) {
    const EveryKind message = decode<EveryKind>(memory.place(edge, input)).value();
    const std::span<char> out = memory.at(edge, expected.size());
    ASSERT_TRUE(encode(message, out));
    ASSERT_TRUE(same_bytes({out.data(), out.size()}, expected));
    ASSERT_TRUE(encode_raw(message, out.data()));
  }
}

TEST(Bounds, InputAndOutputMayTouchAnUnreadablePage) {
  for (std::size_t seed = 0; seed < 60; ++seed) {
    expect_stays_in_bounds(nest(18, seed % 3, random_input(message_type("EveryKind"), seed)));
  }
  for (std::size_t size = 0; size < 300; ++size) {
    expect_stays_in_bounds(field(15, repeat("\u00e9", size / 2) + std::string(size % 2, 'a')));
    expect_stays_in_bounds(field(24, std::string(size, '\x01')));
    expect_stays_in_bounds(field(17, field(2, std::string(size, 'a'))));
  }
}

TEST(Bounds, NoByteAroundTheResultChangesAtAnyAlignment) {
  for (std::size_t seed = 0; seed < 32; ++seed) {
    const std::string shifted = std::string(seed, '.') + random_kinds(seed);
    const EveryKind message = decode<EveryKind>(std::span(shifted).subspan(seed)).value();
    const std::string expected = std::string(seed, '.') + encode(message).value() + repeat(".", 64);
    std::string memory(expected.size(), '.');
    ASSERT_TRUE(encode(message, std::span(memory).subspan(seed)));
    ASSERT_TRUE(same_bytes(memory, expected));
  }
}

}  // namespace
}  // namespace xlawire::testing
