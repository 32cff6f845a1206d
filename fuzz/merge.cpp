// The payload is a run of length-delimited messages. Merging them, whole or cut at any byte, gives
// what libprotobuf makes of their encodings in a row, and a call that fails changes nothing.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzzer.hpp"
#include "reference/oracle.hpp"
#include "support/compiled_codecs.hpp"
#include "typed_input.hpp"
#include "wire.hpp"

namespace xlawire::fuzz {
namespace {

using testing::RegisteredType;

constexpr std::size_t kMostMessages = 6;

/// The messages of a stream, and the error that reading past them gives.
struct Frames {
  explicit Frames(std::string_view stream) {
    while (!stream.empty()) {
      const std::size_t before = stream.size();
      const std::optional<std::uint64_t> size = take_varint(stream, 10);
      // More than five bytes are allowed only to a length that needs them.
      const std::size_t used = before - stream.size();
      const bool is_overlong = size ? used > 5 && varint(*size).size() != used : before >= 10;
      if (is_overlong || !size || *size > stream.size()) {
        end = is_overlong ? ErrorCode::kBadVarint : ErrorCode::kCutOff;
        return;
      }
      messages.push_back(stream.substr(0, *size));
      stream.remove_prefix(*size);
    }
  }

  std::vector<std::string_view> messages;
  ErrorCode end = ErrorCode::kEndOfInput;
};

/// The encoding that libprotobuf gives after a run of merges.
struct Expected {
  /// Returns whether libprotobuf accepts `input`.
  bool merge(std::string_view input) {
    if (!reencode(type.full_name, input)) return false;
    bytes = reencode(type.full_name, bytes.append(input)).value();
    return true;
  }

  const RegisteredType& type;
  std::string bytes{};
};

void check_merges(const RegisteredType& type, std::span<const std::string_view> inputs) {
  Expected expected{type};
  const auto message = type.make();
  for (const std::string_view input : inputs) {
    const bool merged = message->merge(ExactCopy(input).view(), {}).has_value();
    require(merged == expected.merge(input), "merge accepts what libprotobuf accepts");
    require_equal(message->bytes(), expected.bytes, "merge follows protobuf, or changes nothing");
  }
}

/// Into a decoded message, whose parts are shared, and at last into itself.
void check_message_merges(const RegisteredType& type, std::span<const std::string_view> inputs) {
  Expected expected{type};
  auto message = type.make();
  for (const std::string_view input : inputs) {
    auto other = type.make();
    if (!other->decode(input, {})) continue;
    const bool is_first = expected.bytes.empty();
    expected.merge(other->bytes());
    if (is_first) {
      message = std::move(other);
    } else {
      require(message->merge_from(*other).has_value(), "merge_from succeeds");
    }
  }
  expected.merge(std::string(expected.bytes));
  require(message->merge_from(*message) && message->bytes() == expected.bytes,
          "merge_from merges the other's encoding");
}

template <class M>
void check_outputs(const M& message, const std::string& encoding, std::size_t choice) {
  const std::string framed = with_length(encoding);
  std::vector<char> growing{'k'};
  require(encode_length_delimited(message, growing) == framed.size() &&
              std::ranges::equal(growing, 'k' + framed),
          "encode_length_delimited appends the size and the message");

  std::vector<char> exact(encoding.size());
  require(encode_raw(message, exact.data()) && std::ranges::equal(exact, encoding),
          "encode_raw needs no more than encoded_len");

  std::string expected(choice % (framed.size() + 20), '#');
  std::vector<char> fixed(expected.begin(), expected.end());
  const auto written = encode_length_delimited(message, std::span(fixed));
  if (fixed.size() >= framed.size()) expected.replace(0, framed.size(), framed);
  require(std::ranges::equal(fixed, expected), "no byte past the result changes");
  require(written ? *written == framed.size()
                  : written.error().required == framed.size() &&
                        written.error().available == fixed.size(),
          "a span that is too small gives both sizes");
}

template <class M>
void check_field_by_field(const RegisteredType& type, std::string_view input) {
  const ExactCopy copy(input);
  Reader reader(copy.view());
  M message;
  std::size_t done = 0;
  while (const auto tag = reader.read_tag()) {
    const std::size_t position = reader.position();
    require(!merge_field(message, 0, tag->wire_type, reader) &&
                !reader.skip({tag->number, WireType{6}}),
            "a tag from the caller is checked too");
    if (!merge_field(message, tag->number, tag->wire_type, reader)) {
      require(reader.position() == position, "only success advances the reader");
      break;
    }
    done = reader.position();
  }
  require((done == input.size()) == reencode(type.full_name, input).has_value(),
          "merge_field accepts what libprotobuf accepts");
  require(reencode(type.full_name, input.substr(0, done)) == encode(message).value(),
          "merging each field equals decoding them all");
}

template <class M>
void check_stream(const RegisteredType& type, std::string_view stream, std::size_t choice) {
  const ExactCopy copy(stream);
  const Frames frames(copy.view());
  Reader decoding(copy.view());
  Reader merging(copy.view());
  Expected expected{type};
  M merged;
  for (std::size_t i = 0; i <= std::min(frames.messages.size(), kMostMessages); ++i) {
    const std::size_t start = decoding.position();
    const auto message = decode_length_delimited<M>(decoding);
    const auto result = merge_length_delimited(merged, merging);
    require(message.has_value() == result.has_value() && decoding.position() == merging.position(),
            "decoding and merging a stream agree");
    if (!message) {
      const ErrorCode code = message.error().code;
      require(decoding.position() == start && message.error().offset >= start &&
                  message.error().offset <= stream.size(),
              "a failure leaves the reader, and counts from the stream's start");
      require(i == frames.messages.size()
                  ? code == frames.end
                  : !expected.merge(frames.messages[i]) && code != ErrorCode::kEndOfInput &&
                        code != ErrorCode::kCutOff,
              "a clean end, a cut-off message and a bad one are told apart");
      break;
    }
    require(i < frames.messages.size() && expected.merge(frames.messages[i]) &&
                reencode(type.full_name, frames.messages[i]) == encode(*message).value(),
            "each message of a stream is read on its own");
  }
  check_outputs(merged, expected.bytes, choice);
  if (!frames.messages.empty()) check_field_by_field<M>(type, frames.messages.back());
}

/// Null for most types: the code for streams is the same for all.
auto stream_check_for(std::string_view name) {
  return name == "EveryKind"        ? check_stream<kinds::EveryKind>
         : name == "HloModuleProto" ? check_stream<HloModuleProto>
         : name == "ShapeProto"     ? check_stream<ShapeProto>
                                    : nullptr;
}

std::string mutate_stream(const TypedInput& input, Random& random) {
  const Frames frames(input.payload);
  std::vector<std::string> messages(frames.messages.begin(), frames.messages.end());
  messages.resize(std::clamp<std::size_t>(messages.size(), 1, kMostMessages));
  const std::size_t index = random() % messages.size();
  const std::string mutant = mutate(input.type().full_name, messages[index], random);
  if (random() % 8 == 0) {
    messages.push_back(mutant);
  } else {
    messages[index] = mutant;
  }
  if (random() % 16 == 0) messages.erase(messages.begin());
  std::string stream;
  for (const std::string& message : messages) stream += with_length(message);
  return stream;
}

}  // namespace

std::vector<std::string> seeds() {
  return typed_seeds([](const std::string& message) {
    return with_length(message) + with_length(message.size() < 2000 ? message : "");
  });
}

void check_input(std::string_view input) {
  const TypedInput typed(input);
  const RegisteredType& type = typed.type();
  std::vector<std::string_view> messages = Frames(typed.payload).messages;
  messages.resize(std::min(messages.size(), kMostMessages));
  const std::size_t choice = typed.variation() / 4;

  const auto check_typed = stream_check_for(type.name);
  if (typed.variation() % 2 == 1 && check_typed != nullptr) {
    const bool is_cut = typed.variation() % 4 == 3;
    const std::size_t size = is_cut ? choice % (typed.payload.size() + 1) : typed.payload.size();
    check_typed(type, typed.payload.substr(0, size), choice);
  } else if (typed.variation() % 4 == 2) {
    check_message_merges(type, messages);
  } else {
    if (!messages.empty()) {
      const std::string_view last = messages.back();
      const std::size_t cut = choice % (last.size() + 1);
      messages.insert(messages.end(), {last.substr(0, cut), last.substr(cut)});
    }
    check_merges(type, messages);
  }
}

}  // namespace xlawire::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  return xlawire::fuzz::mutate_typed(data, size, max_size, seed, xlawire::fuzz::mutate_stream);
}
