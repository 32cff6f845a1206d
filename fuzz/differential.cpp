// Over all message types: we accept what libprotobuf accepts, encode it to the same bytes, and name
// the field that it refuses.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzer.hpp"
#include "reference/oracle.hpp"
#include "typed_input.hpp"
#include "wire.hpp"

namespace xlawire::fuzz {
namespace {

using testing::RegisteredMessage;
using testing::RegisteredType;

/// The decoder treats inputs by their size: it shares sub-messages in all but the smallest, pads a
/// copy of small ones, and keeps its inlined code away from both ends of large ones. So unknown
/// fields may go around the payload. A few payloads repeat, to fill several blocks of memory.
std::string enlarge(std::string_view payload, std::size_t choice) {
  constexpr std::array<std::array<std::size_t, 2>, 4> kPaddings{
      {{0, 0}, {128, 128}, {2100, 0}, {0, 2100}}};
  const auto padding = [&](std::size_t side) {
    const std::size_t size = kPaddings[choice % kPaddings.size()][side];
    return size == 0 ? "" : delimited_field(99999, std::string(size, '.'));
  };
  std::string bytes = padding(0);
  for (int i = choice % 64 == 61 ? 12 : 1; i != 0; --i) bytes += payload;
  return bytes + padding(1);
}

void check_error(const Error& error, const RegisteredType& type, std::string_view input) {
  require(error.offset <= input.size(), "the error has an offset");
  // A field that is too deep is fine on its own.
  if (error.code == ErrorCode::kTooDeep || error.path.is_shortened()) return;
  const Fault fault = find_fault(type.full_name, input);
  const auto start = static_cast<std::size_t>(fault.field.data() - input.data());
  require(error.offset >= start && error.offset <= start + fault.field.size(),
          "the offset lies in the bad field at " + std::to_string(start) + ": " + error.message());
  require(std::ranges::equal(error.path.steps(), fault.path,
                             [](const FieldPath::Step& ours, const Fault::Step& theirs) {
                               return ours.number == theirs.number &&
                                      (ours.index == FieldPath::kNoIndex ||
                                       ours.index == theirs.earlier);
                             }),
          "the path leads to the first bad field: " + error.message());
}

void check_encode_limit(const RegisteredMessage& message, const Limits& limits, ErrorCode code,
                        const std::optional<std::string>& expected) {
  std::string out = "kept";
  const auto written = message.encode(out, limits);
  require(written.has_value() == expected.has_value(), "encode refuses just what is past a limit");
  require(written ? written == expected->size() : written.error().code == code,
          "encode gives the size, or names the limit");
  require(out == "kept" + expected.value_or(""), "encode appends all or nothing");
}

void check_depth_limit(const RegisteredType& type, std::string_view input,
                       const RegisteredMessage& message, const std::string& encoding,
                       std::uint32_t depth) {
  const Limits limits{.max_depth = depth};
  const auto decoded = type.make()->decode(input, limits);
  require(decoded.has_value() == reencode(type.full_name, input, depth).has_value(),
          "we count levels as libprotobuf does");
  require(decoded || decoded.error().code == ErrorCode::kTooDeep, "decode names the limit");
  check_encode_limit(message, limits, ErrorCode::kTooDeep,
                     reencode(type.full_name, encoding, depth));
}

void check_memory_limit(const RegisteredType& type, std::string_view input,
                        const std::string& encoding, std::size_t memory) {
  const auto message = type.make();
  const auto decoded = message->decode(input, {.max_memory = memory, .max_memory_per_byte = 0});
  require(decoded ? message->bytes() == encoding : decoded.error().code == ErrorCode::kMemoryLimit,
          "a memory limit gives the whole message or its error");
}

}  // namespace

std::vector<std::string> seeds() {
  return typed_seeds([](const std::string& message) { return message; });
}

void check_input(std::string_view input) {
  const TypedInput typed(input);
  const RegisteredType& type = typed.type();
  const ExactCopy copy(enlarge(typed.payload, typed.variation()));
  const std::string_view bytes = copy.view();

  const std::optional<std::string> expected = reencode(type.full_name, bytes);
  auto message = type.make();
  const auto decoded = message->decode(bytes, {});
  require(decoded.has_value() == expected.has_value(), "we accept what libprotobuf accepts");
  if (!decoded) return check_error(decoded.error(), type, bytes);
  require_equal(message->bytes(), *expected, "we encode as libprotobuf does");
  require(message->encoded_len() == expected->size(), "encoded_len is the encoding's size");

  const std::size_t amount = typed.variation() >> 8;
  switch ((typed.variation() >> 6) % 4) {
    case 0:
      message = message->copy();
      return require_equal(message->bytes(), *expected, "a copy outlives its original");
    case 1:
      return check_depth_limit(type, bytes, *message, *expected, amount % 8);
    case 2:
      return check_memory_limit(type, bytes, *expected, amount * amount);
    default:
      const std::size_t limit =
          amount % 2 == 0 ? expected->size() : expected->size() * amount / 256;
      return check_encode_limit(*message, {.max_encoded_size = limit}, ErrorCode::kTooLarge,
                                limit == expected->size() ? expected : std::nullopt);
  }
}

}  // namespace xlawire::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  using namespace xlawire::fuzz;
  return mutate_typed(data, size, max_size, seed, [](const TypedInput& input, Random& random) {
    return mutate(input.type().full_name, input.payload, random);
  });
}
