// All message types, chosen at run time. They cost the program tables, and no code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xlawire/reflect/message_ref.hpp"

namespace xlawire::tool {

using detail::ByteSpan;

inline std::string_view chars(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::span<const Schema* const> all_types();

/// Takes `A.B`, `A::B` or `xla.A.B`. Throws `Misuse` if there is no such type.
const Schema& type_named(std::string_view name);

/// As in the schema: `HloInstructionProto.SliceDimensions`.
std::string name_of(const Schema& type);

/// Owns a decoded message.
class Decoded {
 public:
  /// `type` is one of `all_types()`. Throws `Failure` if the bytes are malformed.
  Decoded(const Schema& type, ByteSpan bytes);
  Decoded(const Decoded&) = delete;
  Decoded& operator=(const Decoded&) = delete;
  ~Decoded();

  [[nodiscard]] MessageRef ref() const { return {type_, struct_.data()}; }

 private:
  const Schema& type_;
  std::vector<std::uint64_t> struct_;
};

/// The deterministic encoding, of any size.
std::string encoding_of(MessageRef message);

/// The struct, or null if the message is absent or of another type.
template <Message M>
const M* as(MessageRef message) {
  const bool matches = message.schema().name == detail::Described<M>::kList.name;
  return matches ? reinterpret_cast<const M*>(message.data()) : nullptr;
}

}  // namespace xlawire::tool
