// Every message type behind one interface, so that code which visits them all compiles once. Link
// xlawire_registry.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::testing {

/// A message of any type. Each function calls the library's function of the same name. An `other`
/// must have the same type.
class RegisteredMessage {
 public:
  virtual ~RegisteredMessage() = default;

  /// On success, move-assigns the decoded message to this one.
  virtual Result<void> decode(std::string_view input, const Limits& limits) = 0;
  virtual Result<void> merge(std::string_view input, const Limits& limits) = 0;
  virtual Result<void> merge_from(const RegisteredMessage& other) = 0;
  virtual Result<std::size_t> encode(std::string& out, const Limits& limits) const = 0;
  [[nodiscard]] virtual std::size_t encoded_len() const = 0;
  [[nodiscard]] virtual bool equals(const RegisteredMessage& other) const = 0;
  /// By the copy constructor.
  [[nodiscard]] virtual std::unique_ptr<RegisteredMessage> copy() const = 0;
  /// Of the struct.
  [[nodiscard]] virtual const void* address() const = 0;

  /// The encoding. Throws `BadResultAccess` if there is none.
  [[nodiscard]] std::string bytes() const;
};

struct RegisteredType {
  /// As in the schema: `HloInstructionProto.SliceDimensions`.
  std::string name;
  /// Of libprotobuf's class: `xla.HloInstructionProto.SliceDimensions`.
  std::string full_name;
  /// The default message.
  std::unique_ptr<RegisteredMessage> (*make)();
  const detail::Table* table;

  /// Throws `BadResultAccess` if the input is refused.
  [[nodiscard]] std::unique_ptr<RegisteredMessage> decode(std::string_view input) const;
};

/// XLA's messages, then `Leaf` and `EveryKind` of every_kind.hpp.
std::span<const RegisteredType> message_types();

/// Throws `std::out_of_range` if no type has this `name`.
const RegisteredType& message_type(std::string_view name);

}  // namespace xlawire::testing
