// Answers the requests of protobuf's conformance runner, which starts this program and talks to it
// over stdin and stdout. Usage: conformance_testee LOG. LOG gets one line for each request, naming
// the kind of test that it belongs to.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "test_message.hpp"
#include "xlawire/codec/codec.hpp"

namespace conformance {

enum class WireFormat : std::int32_t { kProtobuf = 1, kJson = 2, kJspb = 3, kText = 4 };

struct Request {
  Oneof<Case<"protobuf_payload", Bytes>, Case<"json_payload", String>> payload{};
  WireFormat requested_output_format{};
  String message_type{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Request,
                XLAWIRE_CASE(1, payload, protobuf_payload),
                XLAWIRE_CASE(2, payload, json_payload),
                XLAWIRE_FIELD(3, requested_output_format),
                XLAWIRE_FIELD(4, message_type));

struct Response {
  Oneof<Case<"parse_error", String>,
        Case<"protobuf_payload", Bytes>,
        Case<"skipped", String>,
        Case<"serialize_error", String>>
      result{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Response,
                XLAWIRE_CASE(1, result, parse_error),
                XLAWIRE_CASE(3, result, protobuf_payload),
                XLAWIRE_CASE(5, result, skipped),
                XLAWIRE_CASE(6, result, serialize_error));

namespace {

using xlawire::alternative;

constexpr std::string_view kOffered = "proto3 binary";

std::string_view kind_of(const Request& request) {
  if (request.message_type.contains("edition")) return "editions";
  if (!request.message_type.ends_with(".TestAllTypesProto3")) return "proto2";
  const WireFormat output = request.requested_output_format;
  if (request.payload.holds<"json_payload">() || output == WireFormat::kJson) return "proto3 JSON";
  const bool is_binary =
      request.payload.holds<"protobuf_payload">() && output == WireFormat::kProtobuf;
  return is_binary ? kOffered : "proto3 text";
}

Response round_trip(const Bytes& input) {
  const auto message = xlawire::decode<TestAllTypesProto3>(input);
  if (!message) return {alternative<"parse_error">(String(message.error().message()))};
  const auto output = xlawire::encode(*message);
  if (!output) return {alternative<"serialize_error">(String(output.error().message()))};
  return {alternative<"protobuf_payload">(Bytes(*output))};
}

Response answer(const Request& request, std::ostream& log) {
  // The tests that are expected to fail: none.
  if (request.message_type == "conformance.FailureSet")
    return {alternative<"protobuf_payload">("")};
  const std::string_view kind = kind_of(request);
  log << kind << '\n' << std::flush;
  if (kind != kOffered) return {alternative<"skipped">(kind)};
  return round_trip(request.payload.get<"protobuf_payload">());
}

// Each message follows its size, in four bytes with the lowest first.

std::optional<std::string> receive() {
  std::uint32_t size = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    size |= static_cast<std::uint32_t>(std::cin.get()) << shift;
  }
  if (!std::cin) return std::nullopt;
  std::string bytes(size, '\0');
  return std::cin.read(bytes.data(), size) ? std::optional(bytes) : std::nullopt;
}

void send(std::string_view bytes) {
  for (int shift = 0; shift < 32; shift += 8) {
    std::cout.put(static_cast<char>(bytes.size() >> shift));
  }
  std::cout << bytes << std::flush;
}

}  // namespace
}  // namespace conformance

int main(int argc, char** argv) {
  using namespace conformance;
  if (argc != 2) {
    std::cerr << "usage: conformance_testee LOG\n";
    return 2;
  }
  std::ofstream log(argv[1], std::ios::app);
  while (const auto request = receive()) {
    send(xlawire::encode(answer(xlawire::decode<Request>(*request).value(), log)).value());
  }
}
