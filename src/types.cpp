#include "types.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "terminal.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/xla/message_list.hpp"

// For framed snapshots; see framed_decoders.hpp.
template struct xlawire::detail::MessageDecoder<xlawire::HloUnoptimizedSnapshot>;
template struct xlawire::detail::MessageDecoder<xlawire::ShapeProto>;

namespace xlawire::tool {
namespace {

template <class... Messages>
struct Registry {
  static constexpr std::array kSchemas{&schema_of<Messages>()...};
  static constexpr std::array kDecoderTables{
      &detail::table_of<Messages, detail::UnlessSmall<detail::Decoding>>...};
};
using Types = WithAllMessages<Registry>;

const detail::Table& decoder_table(const Schema& type) {
  const auto index = std::ranges::find(Types::kSchemas, &type) - Types::kSchemas.begin();
  return Types::kDecoderTables.at(static_cast<std::size_t>(index))();
}

std::string dotted(std::string_view name) {
  std::string text(name);
  for (std::size_t at = 0; (at = text.find("::")) != std::string::npos;)
    text.erase(at, 1)[at] = '.';
  return text;
}

std::string lower_letters(std::string_view text) {
  std::string letters;
  for (const unsigned char c : detail::byte_span(text)) {
    if (std::isalpha(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

}  // namespace

std::span<const Schema* const> all_types() { return Types::kSchemas; }

std::string name_of(const Schema& type) { return dotted(type.name); }

const Schema& type_named(std::string_view name) {
  std::string wanted = dotted(name);
  if (wanted.starts_with("xla.")) wanted.erase(0, 4);
  std::string similar;
  for (const Schema* type : all_types()) {
    const std::string known = name_of(*type);
    if (known == wanted) return *type;
    if (lower_letters(known).find(lower_letters(wanted)) == std::string::npos) continue;
    similar += concat({similar.empty() ? "; similar: " : ", ", known});
  }
  throw Misuse(concat({"XLA has no message type '", name, "'",
                       similar.empty() ? "; examples are HloProto and HloSnapshot" : similar}));
}

Decoded::Decoded(const Schema& type, ByteSpan bytes)
    : type_(type), struct_((type.table->size + 7U) / 8) {
  const Limits limits;
  detail::DecodeCall call{bytes, Memory::heap(), limits};
  auto* message = reinterpret_cast<Byte*>(struct_.data());
  if (detail::decode_with<detail::Decoder>(decoder_table(type), message, call)) return;
  Error error = call.error();
  // The bytes are seldom those of the file.
  error.offset = Error::kNoOffset;
  throw Failure(error.message());
}

// Nothing has been edited, so the outermost handles own all there is.
Decoded::~Decoded() {
  auto* message = reinterpret_cast<Byte*>(struct_.data());
  for (const FieldSchema& field : type_.fields) {
    if (detail::Handle* handle = field.entry.handle_in(message)) handle->release();
  }
  detail::handle_at(message + type_.table->unknown_offset).release();
}

// The writer of small builds: it needs no scratch memory, and no further tables.
std::string encoding_of(MessageRef message) {
  const auto pass = [&](Byte* end) {
    detail::ExactWriter writer(end, detail::kSizeMax);
    const std::size_t size = detail::Encoder<detail::ExactWriter>::put_message(
        writer, 0, *message.schema().table, message.data(), Limits().max_depth);
    if (detail::failed(writer.error())) throw Failure(std::string(describe(writer.error())));
    return size;
  };
  std::string bytes(pass(nullptr), '\0');
  pass(reinterpret_cast<Byte*>(bytes.data() + bytes.size()));
  return bytes;
}

}  // namespace xlawire::tool
