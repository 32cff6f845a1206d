// Protobuf's text format: `to_text`, `from_text` and `operator<<`.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/fields.hpp"
#include "xlawire/text/parse_message.hpp"
#include "xlawire/text/text_parser.hpp"
#include "xlawire/text/text_printer.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Hands `sink` the message as lines of printable ASCII, from which `from_text` gets back every
/// bit. Returns false if the sink refused a chunk.
inline bool write_text(MessageRef message, TextSink sink) {
  detail::ChunkWriter out(sink);
  detail::TextPrinter(out).put_message(message);
  return out.flush();
}

/// The same for the lines of a field or element; none for one that has presence and is absent.
inline bool write_text(const FieldRef& part, TextSink sink) {
  detail::ChunkWriter out(sink);
  detail::TextPrinter(out).put_field(part.field, detail::values_of(part));
  return out.flush();
}

/// Like `write_text`, to a new string.
[[nodiscard]] inline std::string to_text(MessageRef message) {
  std::string text;
  write_text(message, [&text](std::string_view chunk) { detail::append_chunk(text, chunk); });
  return text;
}

/// The first half of `from_text`, for a type known only at run time: an encoding, though not the
/// shortest, that `decode` accepts with the same limits unless it needs too much memory.
inline Result<std::string, TextError> text_to_wire(const Schema& schema, std::string_view text,
                                                   const Limits& limits = {}) {
  return detail::TextParser(text).parse(schema, limits.max_depth);
}

/// The same for text from a newer schema: leaves out the fields and enum values whose names are
/// unknown, and adds those to `skipped` as `Message.field` and `field: VALUE`. Likewise a block
/// that stands for a `bytes` field, as `field {...}`.
inline Result<std::string, TextError> text_to_wire(const Schema& schema, std::string_view text,
                                                   std::vector<std::string>& skipped,
                                                   const Limits& limits = {}) {
  return detail::TextParser(text, &skipped).parse(schema, limits.max_depth);
}

#if !defined(XLAWIRE_NO_HEAP)
/// Parses a whole text. `Limits::max_memory_per_byte` counts the bytes of the text.
template <Message M>
Result<M, TextError> from_text(std::string_view text, const Limits& limits = {}) {
  return detail::parse_message<M, detail::TextParser>(text, limits);
}
#endif

/// Writes the text of the message.
inline std::ostream& operator<<(std::ostream& out, const std::same_as<MessageRef> auto& message) {
  write_text(message, [&out](std::string_view chunk) { return static_cast<bool>(out << chunk); });
  return out;
}

/// These write what they hold, or `(absent)`.
template <Message M>
std::ostream& operator<<(std::ostream& out, const Box<M>& box) {
  return box ? out << MessageRef(*box) : out << "(absent)";
}
template <class T>
std::ostream& operator<<(std::ostream& out, const Optional<T>& optional) {
  return optional ? out << *optional : out << "(absent)";
}

// What the `operator<<` that stands beside each field list and enum list does.

template <Message M>
struct detail::Streamer<M> {
  static std::ostream& write(std::ostream& out, const M& message) {
    return out << MessageRef(message);
  }
};

template <NamedEnum E>
struct detail::Streamer<E> {
  static std::ostream& write(std::ostream& out, E value) {
    return is_known(value) ? out << enum_name(value) : out << static_cast<std::int32_t>(value);
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI
