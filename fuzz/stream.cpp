// A `StreamReader` gives what `decode_length_delimited` gives on the whole input, however its
// source cuts the bytes and however often it fails. A sink gets the bytes of `encode`.
//
// The first four bytes of an input choose buffers, limits and faults. The rest is the stream.
#include "xlawire/codec/stream.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <span>

#include "fuzzer.hpp"
#include "view/scramble.hpp"

namespace xlawire::fuzz {
namespace {

using kinds::EveryKind;
using Random = std::minstd_rand;

constexpr std::size_t kHeaderSize = 4;

/// What a source or a sink throws.
struct Thrown {};

std::string_view chars(std::span<const Byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// From 0 to `most`, and often small.
std::size_t pick(Random& random, std::size_t most) {
  const std::size_t bound = random() % 2 == 0 ? most : std::min<std::size_t>(most, 16);
  return random() % (bound + 1);
}

void check_writing(const EveryKind& message, Random& random) {
  Limits limits;
  if (random() % 8 == 0) limits.max_depth = static_cast<std::uint32_t>(random() % 4);
  if (random() % 8 == 0) limits.max_encoded_size = pick(random, 500);
  const bool has_length = random() % 2 == 0;
  const auto encode_to = [&](auto& out) {
    return has_length ? encode_length_delimited(message, out, limits)
                      : encode(message, out, limits);
  };
  std::string bytes;
  const Result<std::size_t> expected = encode_to(bytes);

  std::vector<Byte> buffer(1 + pick(random, 300));
  std::vector<std::size_t> scratch(pick(random, scratch_needed(message)));
  const std::size_t room = random() % 4 == 0 ? pick(random, 500) : SIZE_MAX;
  const bool throws = random() % 2 == 0;
  std::string taken;
  bool has_failed = false;
  const auto sink = [&](std::span<const Byte> chunk) {
    require(!has_failed, "a sink that has failed is not called again");
    require(!chunk.empty() && chunk.size() <= buffer.size(), "a chunk fits the buffer");
    has_failed = taken.size() + chunk.size() > room;
    if (has_failed && throws) throw Thrown();
    if (!has_failed) taken += chars(chunk);
    return !has_failed;
  };

  StreamWriter out{sink, buffer, scratch};
  std::optional<Result<std::size_t>> written;
  try {
    written = encode_to(out);
  } catch (const Thrown&) {
    written.reset();
  }
  require(written.has_value() != (has_failed && throws), "a sink's exception reaches the caller");
  if (!expected) {
    require(taken.empty() && !has_failed, "the sink gets nothing of a refused message");
    // A message that is both too deep and too large may be refused for either.
    const bool has_two_limits = limits.max_depth != Limits().max_depth &&
                                limits.max_encoded_size != Limits().max_encoded_size;
    require(!*written && (has_two_limits || written->error().code == expected.error().code),
            "a message is refused as by `encode`");
  } else if (has_failed) {
    require(bytes.starts_with(taken), "the sink has the start of the encoding");
    require(throws || (!*written && written->error().code == ErrorCode::kSinkFailed &&
                       written->error().offset == taken.size()),
            "the error says how much the sink took");
  } else {
    require_equal(taken, bytes, "the sink gets the bytes of `encode`");
    require(written->value_or(SIZE_MAX) == taken.size(), "the count is right");
  }
}

/// Hands out a stream in pieces of any size, and fails in each way now and then.
struct FlakySource {
  std::ptrdiff_t operator()(std::span<Byte> room) {
    require(!room.empty(), "a source is given room");
    require(!fault, "a fault ends the call");
    require(delivered < needed, "the source is called only while the message is incomplete");
    switch (random() % 32) {
      case 0:
        fault = ErrorCode::kSourceFailed;
        return -1;
      case 1:
        fault = ErrorCode::kSourceFailed;
        return std::ssize(room) + 1;
      case 2:
        fault = ErrorCode::kCutOff;
        return 0;
      case 3:
        throw Thrown();
      default:
        break;
    }
    const std::string_view piece = stream.substr(delivered, 1 + pick(random, room.size() - 1));
    std::ranges::copy(piece, room.begin());
    delivered += piece.size();
    return std::ssize(piece);
  }

  /// The first result of `call` in which the source has had no fault.
  auto retry(const auto& call) {
    for (;;) {
      fault.reset();
      try {
        auto result = call();
        if (!fault) return result;
        const ErrorCode code = result.error_or({}).code;
        const bool ends_between = fault == ErrorCode::kCutOff && delivered == start;
        require(code == (ends_between ? ErrorCode::kEndOfInput : *fault), "a fault is named");
      } catch (const Thrown&) {
        continue;
      }
    }
  }

  std::string_view stream;
  Random& random;
  std::size_t delivered = 0;
  /// Where the next message's length starts and where its bytes end, as far as the stream tells.
  std::size_t start = 0;
  std::size_t needed = SIZE_MAX;
  std::optional<ErrorCode> fault{};
};

/// The length that `rest` starts with, whether or not so many bytes follow.
std::optional<std::uint64_t> claimed_length(std::span<const Byte> rest) {
  const Byte* p = rest.data();
  std::uint64_t length = 0;
  if (detail::failed(detail::read_unchecked_length(p, p + rest.size(), length)))
    return std::nullopt;
  return length;
}

void check_reading(std::string_view stream, Random& random) {
  constexpr std::size_t kLeastBuffer = 10;
  const bool has_buffer = random() % 2 == 0;
  const std::size_t max_size = (has_buffer ? kLeastBuffer : 0) + pick(random, 2 * stream.size());
  const Limits limits{.max_depth = random() % 8 == 0 ? 2U : 100U};
  std::vector<Byte> buffer(has_buffer ? max_size : 0);
  FlakySource source{stream, random};
  auto in = has_buffer ? StreamReader(std::ref(source), buffer)
                       : StreamReader(std::ref(source), max_size);
  const auto decode_next = [&] { return decode_length_delimited<EveryKind>(in, limits); };
  const auto skip = [&] { return in.skip(); };

  for (Reader whole(stream);;) {
    Reader copy = whole;
    const auto expected = decode_length_delimited<EveryKind>(copy, limits);
    source.start = whole.position();
    const auto claimed = claimed_length(whole.remaining());
    const auto body = whole.read_length_delimited();
    source.needed = body ? whole.position() : SIZE_MAX;

    if (body && random() % 8 == 0) {
      require(source.retry(skip).has_value(), "any message can be skipped unread");
      continue;
    }
    const auto message = source.retry(decode_next);
    const Error error = message.error_or({});
    const Error expected_error = expected.error_or({});
    if (claimed && *claimed > max_size) {
      require(error.code == ErrorCode::kInputTooLarge && error.available == max_size &&
                  error.required == std::min<std::uint64_t>(*claimed, SIZE_MAX),
              "a message over the limit is refused with both sizes");
    } else {
      require(error.code == expected_error.code, "both readers find the same fault");
      require(!body || error.offset == expected_error.offset, "and at the same place");
    }

    if (message) {
      require_equal(encode(*message).value(), encode(*expected).value(), "both read the same");
      require(in.position() == whole.position(), "both have come as far");
      check_writing(*message, random);
      continue;
    }
    require(source.retry(decode_next).error_or({}).code == error.code, "a failure repeats");
    if (!claimed) return;
    if (body && body->size() <= max_size) {
      require_equal(chars(source.retry([&] { return in.peek(); }).value()), chars(*body),
                    "a message that fails to decode is still there");
    }
    require(source.retry(skip).has_value(), "a bad message can be skipped");
    if (!body) {
      source.start = SIZE_MAX;
      require(source.retry(decode_next).error_or({}).code == ErrorCode::kCutOff,
              "a stream that ends inside a skipped message is cut off");
      return;
    }
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::mt19937 random(1);
  std::vector<std::string> inputs(200);
  for (std::string& input : inputs) {
    while (input.size() != kHeaderSize) input += static_cast<char>(random());
    for (auto count = 1 + random() % 4; count != 0; --count) {
      // A field without its one-byte tag is a length and a payload.
      input += testing::field(1, testing::scrambled_message(random, 3)).substr(1);
    }
  }
  return inputs;
}

void check_input(std::string_view input) {
  if (input.size() < kHeaderSize) return;
  Random random(detail::load_little<std::uint32_t>(input.data()));
  std::string stream;
  // The reader's own buffer grows only for messages that are longer than a fuzzer's inputs.
  if (random() % 32 == 0) {
    const EveryKind large{.one_bytes = std::string(16'000 + random() % 20'000, 'x')};
    require(encode_length_delimited(large, stream).has_value(), "a long message encodes");
  }
  stream += input.substr(kHeaderSize);
  check_reading(stream, random);
}

}  // namespace xlawire::fuzz
