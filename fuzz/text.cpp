// Text format and JSON against libprotobuf. The input is tried as text, as JSON and as an encoding,
// of a message with every kind of field.
#include "xlawire/text/text.hpp"

#include <every_kind.pb.h>
#include <google/protobuf/io/tokenizer.h>

#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzer.hpp"
#include "support/every_kind.hpp"
#include "text/oracle.hpp"
#include "text/spellings.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/text/json.hpp"

namespace xlawire::fuzz {
namespace {

using kinds::EveryKind;
using Reference = kinds_reference::EveryKind;

/// Where we refuse on purpose what libprotobuf takes; docs/text.md lists these.
bool is_stricter(const TextError& error) {
  using enum TextErrorCode;
  return error.code == kDuplicate || error.code == kEncoding || error.code == kTooDeep ||
         error.reason.starts_with("an escape past") || error.reason == "no such character" ||
         error.reason.starts_with("a lone carriage return");
}

/// Notes whether libprotobuf has met a number in the place of a field's name.
struct NumberedFieldFinder : google::protobuf::io::ErrorCollector {
  void AddError(int /*line*/, int /*column*/, const std::string& message) override {
    constexpr std::string_view kComplaint = "Expected identifier, got: ";
    found =
        found || (message.starts_with(kComplaint) && detail::is_digit(message[kComplaint.size()]));
  }
  bool found = false;
};

/// What only we take: a byte-order mark, `\X` as later versions have it, and numbered fields.
bool is_laxer(std::string_view text) {
  NumberedFieldFinder numbered;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&numbered);
  Reference ignored;
  parser.ParseFromString(std::string(text), &ignored);
  return numbered.found || text.starts_with("\xef\xbb\xbf") ||
         text.find("goo.gle/") != std::string_view::npos ||
         text.find("\\X") != std::string_view::npos;
}

/// libprotobuf reads `-0` as an integer, and a long integer with a point or an exponent as a
/// double.
bool has_number_that_they_change(std::string_view json) {
  static const std::regex kNumber(R"(-0[^.\d]|\d{16}[.eE]|\d[eE]\+?0*[1-9])");
  return std::regex_search(json.begin(), json.end(), kNumber);
}

void check_printing(const EveryKind& message, const Reference& reference) {
  const std::string text = to_text(message);
  require(testing::is_plain_ascii(text), "text is printable");
  require(encode(from_text<EveryKind>(text).value()).value() == encode(message).value(),
          "text gives back every bit");

  const bool has_unknown = testing::has_unknown_fields(reference);
  Reference read;
  require(has_unknown || (testing::parse_text(text, read) && testing::are_alike(read, reference)),
          "libprotobuf reads our text");

  const auto strict = to_json(message, {.drop_nan_payloads = true});
  require(strict.has_value() != has_unknown, "JSON refuses unknown fields, and nothing else");
  require(has_unknown || testing::is_plain_ascii(*strict), "JSON is printable");
  require(has_unknown || testing::json_matches(*strict, reference), "JSON is libprotobuf's");
  require(has_unknown || to_json(from_json<EveryKind>(*strict).value()).value() == *strict,
          "JSON reads back");
}

/// libprotobuf 3.21 takes much that is no JSON, so only what both accept is compared.
void check_json(std::string_view json) {
  const auto ours = from_json<EveryKind>(json);
  if (!ours) {
    const TextError& error = ours.error();
    require(error.code != TextErrorCode::kMemory, "the decoder takes what the parser emits");
    require(error.offset <= json.size() && testing::is_plain_ascii(error.message()),
            "a sound error");
    return;
  }
  Reference converted;
  require(converted.ParseFromString(encode(*ours).value()), "libprotobuf decodes what we parse");
  Reference theirs;
  const bool they_accept =
      google::protobuf::util::JsonStringToMessage(std::string(json), &theirs).ok();
  require(
      !they_accept || has_number_that_they_change(json) || testing::are_alike(converted, theirs),
      "we parse JSON as libprotobuf does");
  check_printing(*ours, converted);
}

void check_text(std::string_view text) {
  const auto ours = from_text<EveryKind>(text);
  Reference theirs;
  const bool they_accept = testing::parse_text(text, theirs);
  if (!ours) {
    const TextError& error = ours.error();
    require(error.code != TextErrorCode::kMemory, "the decoder takes what the parser emits");
    require(error.offset <= text.size() && testing::is_plain_ascii(error.reason), "a sound error");
    require(!they_accept || is_stricter(error), "we accept what libprotobuf does");
    return;
  }
  Reference converted;
  require(converted.ParseFromString(encode(*ours).value()), "libprotobuf decodes what we parse");
  require(they_accept ? testing::are_alike(converted, theirs) : is_laxer(text),
          "we parse as libprotobuf does");
  check_printing(*ours, converted);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const testing::Spelling& spelling : testing::kSpellings) {
    all.emplace_back(spelling.typed);
    const EveryKind message = from_text<EveryKind>(spelling.typed).value();
    all.push_back(encode(message).value());
    all.push_back(
        to_json(message, {.drop_unknown_fields = true, .drop_nan_payloads = true}).value());
  }
  for (const FieldSchema& field : schema_of<EveryKind>().fields) {
    const char* value = field.child != nullptr ? " {}" : is_text(field.type()) ? ": 'a'" : ": 1";
    const auto message = from_text<EveryKind>(all.emplace_back(std::string(field.name) + value));
    if (message) all.push_back(to_json(*message).value());
  }
  all.emplace_back("200: 1 201: 0x00000001 202 { # group\n 1 { # message\n 2: 'a' } }");
  all.emplace_back("one_float: -nan # payload 0x1");
  return all;
}

void check_input(std::string_view input) {
  const google::protobuf::LogSilencer quiet;
  check_text(input);
  check_json(input);
  if (const auto message = decode<EveryKind>(input)) {
    Reference reference;
    require(reference.ParseFromString(encode(*message).value()), "libprotobuf decodes it too");
    check_printing(*message, reference);
  }
}

}  // namespace xlawire::fuzz
