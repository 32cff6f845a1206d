// Protobuf's JSON mapping, for writing.
#pragma once

#include <string>
#include <string_view>

#include "xlawire/base/result.hpp"
#include "xlawire/text/json_printer.hpp"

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

}  // namespace xlawire::inline XLAWIRE_ABI
