// Reads bytes as a given type without decoding them, to see how well they fit and where they go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "types.hpp"
#include "xlawire/base/error.hpp"

namespace xlawire::tool {

/// All values of the field at one path, such as `computations.instructions.shape`.
struct Tally {
  std::size_t count = 0;
  std::size_t bytes = 0;
  /// Empty, or one for each field of the message.
  std::vector<Tally> fields{};
};

/// A field that is not repeated, and yet occurs several times in one message.
struct Doubled {
  const Schema* message;
  const FieldSchema* field;
  std::size_t count;
};

struct Survey {
  const Schema* type;
  /// The first fault. What precedes it, and what follows the message that it is in, still counts.
  std::optional<Error> error{};
  Tally root{};
  std::size_t known = 0;
  std::size_t unknown = 0;
  /// Unknown fields near the root whose number the type has, for another kind of value. New
  /// releases of XLA add numbers and do not change them, so these speak for another type.
  std::size_t contradictions = 0;
  /// The outermost such field near the root. No serialiser writes one, but a list of messages reads
  /// that way, and so do joined files. Decoding would merge its values.
  std::optional<Doubled> doubled{};
  /// The known fields below the outermost message.
  std::size_t nested = 0;
  /// Whether packed numbers or bytes near the root have the form of a message, and so may be one.
  /// Only a sample looks for this.
  bool hides_message = false;
  /// By the message that they are in, and their number.
  std::map<std::pair<const Schema*, std::uint32_t>, Tally> unknown_fields{};

  /// Whether a path such as `instructions.opcode` has a value.
  [[nodiscard]] bool has(std::string_view path) const;
  /// How many of the outermost message's fields are set.
  [[nodiscard]] std::size_t fields_set() const;
};

/// Reads every field, but not the elements of tensors.
Survey survey(const Schema& type, ByteSpan bytes);

/// Reads only the first few messages at each path, in a time that hardly depends on the input.
Survey sample(const Schema& type, ByteSpan bytes);

}  // namespace xlawire::tool
