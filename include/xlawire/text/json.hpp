// Protobuf's JSON mapping: `to_json` and `from_json`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "xlawire/base/result.hpp"
#include "xlawire/text/json_parser.hpp"
#include "xlawire/text/json_printer.hpp"
#include "xlawire/text/parse_message.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Hands `sink` the message as one JSON object, in printable ASCII and with no final line break.
/// Fails on what JSON cannot carry, and then the sink may have had a part of the text.
inline Result<void, JsonError> write_json(MessageRef message, TextSink sink,
                                          const JsonOptions& options = {}) {
  detail::JsonPrinter printer(sink, options);
  return printer.finish(message.schema(), printer.put_message(message));
}

/// The same for the value of a field or element; `null` for one that has presence and is absent.
inline Result<void, JsonError> write_json(const FieldRef& part, TextSink sink,
                                          const JsonOptions& options = {}) {
  detail::JsonPrinter printer(sink, options);
  return printer.finish(part.message.schema(), printer.put_part(part));
}

/// Like `write_json`, to a new string.
inline Result<std::string, JsonError> to_json(MessageRef message, const JsonOptions& options = {}) {
  std::string json;
  const auto written = write_json(
      message, [&json](std::string_view chunk) { detail::append_chunk(json, chunk); }, options);
  if (!written) return written.error();
  return json;
}

/// The first half of `from_json`, for a type known only at run time; see `text_to_wire`.
inline Result<std::string, TextError> json_to_wire(const Schema& schema, std::string_view json,
                                                   const Limits& limits = {}) {
  return detail::JsonParser(json).parse(schema, limits.max_depth);
}

/// The same for JSON from a newer schema: leaves out the fields and enum values whose names are
/// unknown, and adds those to `skipped`.
inline Result<std::string, TextError> json_to_wire(const Schema& schema, std::string_view json,
                                                   std::vector<std::string>& skipped,
                                                   const Limits& limits = {}) {
  return detail::JsonParser(json, &skipped).parse(schema, limits.max_depth);
}

#if !defined(XLAWIRE_NO_HEAP)
/// Parses one JSON object. `Limits::max_memory_per_byte` counts the bytes of the text.
template <Message M>
Result<M, TextError> from_json(std::string_view json, const Limits& limits = {}) {
  return detail::parse_message<M, detail::JsonParser>(json, limits);
}
#endif

}  // namespace xlawire::inline XLAWIRE_ABI
