// The types that a dump can hold, and decoding as one of them.
#pragma once

#include <string>
#include <utility>

#include "xlawire/dump/encoded.hpp"
#include "xlawire/reflect/any_message.hpp"
#include "xlawire/xla/message_list.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {

inline constexpr MessageTypes kTypes = WithAllMessages<TypesOf>::kAll;

/// The result does not refer to the bytes. Fails with `kOtherMessage` unless the type is one of
/// `kTypes`.
inline DumpResult<AnyMessage> decode(const EncodedMessage& message) {
  const MessageType* type = find_type(kTypes, *message.type);
  if (type == nullptr) {
    return DumpError{DumpErrorCode::kOtherMessage,
                     message.type->full_name() + " is no type of XLA's"};
  }
  Result<AnyMessage> decoded = xlawire::decode(*type, message.joined().pieces[0]);
  if (decoded) return *std::move(decoded);
  return detail::dump_error(decoded.error());
}

namespace detail {

/// The deterministic encoding, of any size.
inline DumpResult<EncodedMessage> encoded(const AnyMessage& message) {
  Result<std::string> bytes = encode(message, {.max_encoded_size = kSizeMax});
  if (!bytes) return dump_error(bytes.error());
  return EncodedMessage::owning(message.schema(), *std::move(bytes));
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI::dump
