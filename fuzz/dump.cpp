// Any bytes give a message or an error, and what opens re-encodes and opens again as that type.
#include "xlawire/dump/dump.hpp"

#include "fuzzer.hpp"
#include "support/corpus.hpp"

namespace xlawire::fuzz {
namespace {

/// Some encodings are also the start of a text or of another format, and are then taken for that.
bool is_plainly_binary(const std::string& bytes) {
  return !dump::detail::looks_like_text(bytes) && dump::detail::other_format(bytes).empty() &&
         !dump::detail::framed_header(detail::byte_span(bytes));
}

void check_opened(const AnyMessage& message) {
  const Schema& type = message.schema();
  const auto bytes = encode(message);
  require(bytes.has_value(), "what opens can be encoded");
  const dump::Survey found = dump::survey(type, detail::byte_span(*bytes));
  require(!found.error, "its encoding is well formed");
  if (!is_plainly_binary(*bytes)) return;
  const auto again = dump::open(*bytes, {&type});
  if (again) return require_equal(encode(*again).value(), *bytes, "it opens as the same message");
  require(found.unknown != 0 && again.error().code == DumpErrorCode::kWrongType,
          "only unknown fields can speak for another type");
}

/// Selects the last value of each field that is set, and strips it.
void check_parts(const dump::Outline& file) {
  for (const FieldSchema& field : file.message.type->fields) {
    if (!file.survey.has(field.name)) continue;
    const auto path = parse_path(std::string(field.name) + (field.is_repeated() ? "[-1]" : ""));
    if (const auto part = dump::select(file, path.value(), {.strip_metadata = true})) {
      require(!dump::survey(*part->message.type, part->message.pieces[0]).error,
              "a part is well formed");
    }
  }
}

}  // namespace

std::vector<std::string> seeds() {
  constexpr std::size_t kLargestSeed = 16 << 10;
  std::vector<std::string> all{"shape { element_type: F32 dimensions: 1 } f32s: 2 novel: 3"};
  for (const char* folder : {"corpus", "dumps", "odd"}) {
    for (const auto& file : std::filesystem::directory_iterator(testing::data_path(folder))) {
      if (file.is_regular_file() && file.file_size() <= kLargestSeed) {
        all.push_back(testing::read_file(file));
      }
    }
  }
  return all;
}

void check_input(std::string_view input) {
  auto file = dump::inspect(input);
  if (!file) {
    require(!file.error().message().empty(), "an error has a message");
    if (file.error().candidates.empty()) return;
    file = dump::inspect(input, file.error().candidates[0]);
    if (!file) return;
  }
  check_parts(*file);
  if (const auto message = dump::open(input, {file->message.type, /*drop_unknown_names=*/true})) {
    check_opened(*message);
  }
}

}  // namespace xlawire::fuzz
