// `xlawire convert` and `xlawire print`.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "commands.hpp"
#include "document.hpp"
#include "framed_decoders.hpp"
#include "output.hpp"
#include "selection.hpp"
#include "strip.hpp"
#include "unframe.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"

namespace xlawire::tool {
namespace {

constexpr std::size_t kMostForXla = Limits().max_encoded_size;

constexpr std::string_view kGzipSuffix = ".gz";

Syntax syntax_for_name(std::string_view path) {
  if (path.ends_with(kGzipSuffix)) path.remove_suffix(kGzipSuffix.size());
  for (const std::string_view suffix : {".txt", ".pbtxt", ".textproto", ".txtpb"}) {
    if (path.ends_with(suffix)) return Syntax::kText;
  }
  return path.ends_with(".json") ? Syntax::kJson : Syntax::kBinary;
}

class Converter {
 public:
  explicit Converter(const ConvertOptions& options)
      : options_(options),
        syntax_(options.syntax.value_or(syntax_for_name(options.output))),
        path_(parse_path(options.field)),
        document_(options.source),
        output_(options.output) {}

  void run() {
    if (syntax_ == Syntax::kBinary && output_.is_terminal()) {
      throw Misuse("binary does not go to a terminal; use -o FILE or --to text");
    }
    if (!options_.drop_unknown) document_.refuse_unknown_names("--drop-unknown to drop it");
    Encoded message = document_.message();
    if (document_.form() == Form::kFramed) add_arguments(message);
    const Selection part = document_.naming_failures(
        [&] { return select(message, path_, [this](Selection& selected) { clean(selected); }); });

    std::string storage;
    const ByteSpan bytes = part.message.joined(storage);
    const Schema& type = *part.message.type;
    const Survey found = check_losses(type, bytes);
    const Decoded decoded = document_.naming_failures([&] { return Decoded(type, bytes); });
    if (options_.output.ends_with(kGzipSuffix)) output_.start_gzip();
    part.field == nullptr ? write_message(decoded.ref()) : write_field(decoded.ref(), part);
    output_.commit();
    progress_.reset();

    if (found.unknown != 0 && syntax_ == Syntax::kText && is_saved_) {
      document_.note("the text has unknown fields, which xlawire reads back and XLA does not");
    }
    if (!note_.empty()) document_.note(note_);
  }

 private:
  // Puts the arguments into the message if they are wanted, unless XLA could then not read it.
  void add_arguments(Encoded& message) {
    const ByteSpan file = document_.input().bytes();
    // A file that is cut off is refused, whichever part is wanted.
    document_.value_of(view_framed(file));
    if (!path_.empty() && path_[0].name != "partitions") return;

    const ByteSpan header = message.pieces[0];
    const bool may_stay_framed = path_.empty() && syntax_ == Syntax::kBinary;
    if (!may_stay_framed || file.size() <= kMostForXla) {
      unframed_ = document_.naming_failures([&] { return unframe(file, path_); });
      if (!may_stay_framed || unframed_.size() <= kMostForXla) {
        message.pieces = {detail::byte_span(unframed_)};
        return;
      }
    }
    framed_arguments_ = ByteSpan(header.data() + header.size(), file.data() + file.size());
    note_ = "the output is framed too, since XLA reads no bare message of 2 GiB";
  }

  void clean(Selection& part) const {
    if (options_.drop_unknown) {
      part.replace(part.message.filtered(
          [](const Schema& /*parent*/, const FieldSchema* field) { return field != nullptr; }));
    }
    if (!options_.strip_metadata) return;
    if (document_.survey().doubled) part.replace(part.message.normalised());
    part.replace(without_metadata(part.message));
  }

  [[nodiscard]] Survey check_losses(const Schema& type, ByteSpan bytes) const {
    if (document_.survey().unknown == 0) return {&type};
    Survey found = survey(type, bytes);
    for (const auto& [place, tally] : found.unknown_fields) {
      if (!place.first->is_map_entry()) continue;
      throw document_.failure(
          "a map's entry has unknown fields, which no output can carry; --drop-unknown drops them");
    }
    return found;
  }

  void write(std::string_view bytes) {
    constexpr std::size_t kStep = std::size_t{16} << 20;
    for (std::size_t at = 0; at < bytes.size(); at += kStep) {
      output_.write(bytes.substr(at, kStep));
      // A pager at the other end of a pipe has the terminal.
      if (is_saved_) progress_->add(bytes.substr(at, kStep).size());
    }
  }

  void write_binary(MessageRef message) {
    const std::string bytes = encoding_of(message);
    if (framed_arguments_) {
      std::array<Byte, detail::kMaxVarintSize> length{};
      write(chars({length.data(), detail::write_varint(length.data(), bytes.size())}));
    } else if (bytes.size() > kMostForXla) {
      note_ = "the output has 2 GiB or more, which xlawire reads and XLA does not";
    }
    write(bytes);
    write(chars(framed_arguments_.value_or(ByteSpan())));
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

  void write_message(MessageRef message) {
    syntax_ == Syntax::kBinary ? write_binary(message) : write_readable(message);
  }

  void write_field(MessageRef parent, const Selection& part) {
    const FieldSchema& field = *part.field;
    document_.naming_failures([&] { check_index(field.name, part.index, parent.count(field)); });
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
  std::optional<Progress> progress_{std::in_place, "writing"};
  std::string unframed_;
  std::optional<ByteSpan> framed_arguments_;
  std::string_view note_;
};

}  // namespace

void convert(const ConvertOptions& options) { Converter(options).run(); }

}  // namespace xlawire::tool
