// `xlawire convert` and `xlawire print`.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <utility>

#include "commands/commands.hpp"
#include "commands/modules.hpp"
#include "document.hpp"
#include "io/output.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::tool {
namespace {

constexpr std::size_t kMostForXla = Limits().max_encoded_size;

constexpr std::string_view kGzipSuffix = ".gz";

std::string in_lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

Syntax syntax_for_name(const std::string& name) {
  std::string path = in_lower_case(name);
  if (path.ends_with(kGzipSuffix)) path.resize(path.size() - kGzipSuffix.size());
  for (const char* suffix : {".txt", ".pbtxt", ".txtpb", ".textproto", ".textpb", ".prototxt"}) {
    if (path.ends_with(suffix)) return Syntax::kText;
  }
  if (path.ends_with(".hlo")) return Syntax::kHlo;
  return path.ends_with(".json") ? Syntax::kJson : Syntax::kBinary;
}

std::vector<PathStep> path_of(std::string_view text) {
  auto path = parse_path(text);
  if (!path) throw Misuse(path.error().message());
  return *std::move(path);
}

class Converter {
 public:
  /// Needs `options.syntax`.
  explicit Converter(const ConvertOptions& options)
      : options_(options),
        syntax_(*options.syntax),
        path_(path_of(options.field)),
        document_(options.source, syntax_ == Syntax::kHlo ? has_module : nullptr),
        output_(options.output) {}

  void run() {
    if (syntax_ == Syntax::kBinary && output_.is_terminal()) {
      throw Misuse("binary does not go to a terminal; use -o FILE or --to text");
    }
    if (!options_.drop_unknown) document_.refuse_unknown_names("--drop-unknown to drop it");
    syntax_ == Syntax::kHlo ? convert_to_hlo() : convert_message();
    output_.commit();
    progress_.reset();
    if (!note_.empty()) document_.note(note_);
  }

 private:
  void start_output() {
    if (in_lower_case(options_.output).ends_with(kGzipSuffix)) output_.start_gzip();
  }

  void convert_to_hlo() {
    const dump::Selection part =
        path_.empty() ? dump::Selection{document_.outline().message} : document_.select(path_, {});
    if (part.field != nullptr)
      throw document_.failure(concat({part.field->name, " holds no module"}));
    start_output();
    note_ = write_hlo(
        document_, part.message, options_, [this](std::string_view chunk) { write(chunk); },
        is_saved_);
  }

  void convert_message() {
    const dump::Selection part = select();
    if (check_unknown_fields(part.message) && syntax_ == Syntax::kText && is_saved_) {
      note_ = "the text has unknown fields, which xlawire reads back and XLA does not";
    }
    AnyMessage decoded = document_.decode(part.message);
    if (part.field != nullptr && (options_.renumber || options_.zero_elided)) {
      throw document_.failure(concat({part.field->name, " holds no whole module"}));
    }
    edit_module(document_, decoded, options_);
    start_output();
    part.field == nullptr ? write_message(decoded) : write_field(decoded, part);
  }

  // The arguments of a framed snapshot move into the message, unless XLA could then not read it.
  dump::Selection select() {
    const dump::SelectOptions cleaning{options_.drop_unknown, options_.strip_metadata};
    const bool may_stay_framed =
        document_.outline().framed && options_.field.empty() && syntax_ == Syntax::kBinary;
    if (!may_stay_framed || document_.input().bytes().size() <= kMostForXla) {
      dump::Selection part = document_.select(path_, cleaning);
      if (!may_stay_framed || part.message.pieces[0].size() <= kMostForXla) return part;
    }
    stays_framed_ = true;
    note_ = "the output is framed too, since XLA reads no bare message of 2 GiB";
    return document_.select_header(cleaning);
  }

  // Returns whether the part has any.
  [[nodiscard]] bool check_unknown_fields(const EncodedMessage& part) const {
    if (document_.outline().survey.unknown == 0) return false;
    const dump::Survey found = dump::survey(*part.type, part.pieces[0]);
    for (const auto& [place, tally] : found.unknown_fields) {
      if (!place.first->is_map_entry()) continue;
      throw document_.failure(
          "a map's entry has unknown fields, which no output can carry; --drop-unknown drops them");
    }
    return found.unknown != 0;
  }

  void write(std::string_view bytes) {
    constexpr std::size_t kPiece = std::size_t{16} << 20;
    for (std::size_t at = 0; at < bytes.size(); at += kPiece) {
      output_.write(bytes.substr(at, kPiece));
      // A pager at the other end of a pipe has the terminal.
      if (is_saved_) progress_->add(bytes.substr(at, kPiece).size());
    }
  }

  void write_binary(const AnyMessage& message) {
    auto bytes = encode(message, {.max_encoded_size = SIZE_MAX});
    if (!bytes) throw document_.failure(bytes.error().message());
    if (stays_framed_) {
      const std::span<const Byte> arguments = document_.outline().framed_bytes;
      write(dump::frame_header(*std::move(bytes)));
      write({reinterpret_cast<const char*>(arguments.data()), arguments.size()});
      return;
    }
    if (bytes->size() > kMostForXla) {
      note_ = "the output has 2 GiB or more, which xlawire reads and XLA does not";
    }
    write(*bytes);
  }

  void write_as_json(const auto& part) {
    const JsonOptions options{.indent = 2, .drop_nan_payloads = options_.drop_nan_payloads};
    const auto check = [&](const Result<void, JsonError>& written) {
      if (written) return;
      const bool is_nan = written.error().code == JsonErrorCode::kNanPayload;
      JsonError error = written.error();
      // A selected element has lost its neighbours, and with them its index.
      if (is_element_) error.path = options_.field;
      throw document_.failure(
          concat({error.message(), "; ", is_nan ? "--drop-nan-payloads" : "--drop-unknown",
                  " allows the loss, and text format has none"}));
    };
    // What has gone down a pipe cannot be taken back, so a first pass looks for faults.
    if (!is_saved_) check(write_json(part, [](std::string_view /*chunk*/) {}, options));
    check(write_json(part, [this](std::string_view chunk) { write(chunk); }, options));
    write("\n");
  }

  void write_readable(const auto& part) {
    if (syntax_ == Syntax::kJson) return write_as_json(part);
    write_text(part, [this](std::string_view chunk) { write(chunk); });
  }

  void write_message(const AnyMessage& message) {
    syntax_ == Syntax::kBinary ? write_binary(message) : write_readable(message.ref());
  }

  void write_field(MessageRef parent, const dump::Selection& part) {
    const FieldSchema& field = *part.field;
    if (syntax_ == Syntax::kBinary) {
      throw document_.failure(
          concat({field.name, " is not a single message, so it goes only to text or JSON"}));
    }
    is_element_ = part.index != FieldRef::kAll && !field.is_map();
    write_readable(FieldRef{parent, field, part.index});
  }

  const ConvertOptions& options_;
  Syntax syntax_;
  std::vector<PathStep> path_;
  Document document_;
  Output output_;
  bool is_saved_ = output_.is_file();
  bool is_element_ = false;
  bool stays_framed_ = false;
  std::optional<Progress> progress_{std::in_place, "writing"};
  std::string note_;
};

}  // namespace

void convert(ConvertOptions options) {
  options.syntax = options.syntax.value_or(syntax_for_name(options.output));
  Converter(options).run();
}

}  // namespace xlawire::tool
