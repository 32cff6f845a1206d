// From a parser's encoding to a message.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "xlawire/codec/decode.hpp"
#include "xlawire/reflect/schema.hpp"
#include "xlawire/text/errors.hpp"

#if !defined(XLAWIRE_NO_HEAP)
namespace xlawire::inline XLAWIRE_ABI::detail {

/// `Limits::max_memory_per_byte` counts the bytes of the text.
template <Message M, class Parser>
Result<M, TextError> parse_message(std::string_view text, Limits limits) {
  const Result<std::string, TextError> wire = Parser(text).parse(schema_of<M>(), limits.max_depth);
  if (!wire) return wire.error();
  limits.max_memory = saturating_add(
      limits.max_memory,
      saturating_multiply(std::exchange(limits.max_memory_per_byte, 0), text.size()));
  Result<M> message = decode<M>(*wire, limits);
  if (message) return *std::move(message);
  return Parser(text).locate(schema_of<M>(), limits.max_depth, message.error());
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
#endif
