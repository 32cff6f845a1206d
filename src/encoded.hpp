// Finds and drops fields in a message's bytes, so that a huge file need not be decoded whole.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "types.hpp"

namespace xlawire::tool {

/// Whether a field is to stay. `field` is null for an unknown one.
using FieldFilter = std::function<bool(const Schema& parent, const FieldSchema* field)>;

/// The field that a tag sets, or null if `decode` would keep it as unknown.
const FieldSchema* field_of(const Schema& type, std::uint32_t tag);

/// Borrows the bytes of a message, which `survey` has found well formed.
struct Encoded {
  const Schema* type;
  /// Several if the message's field was written several times; protobuf merges those.
  std::vector<ByteSpan> pieces;

  /// The payloads of a field. Empty if one of its values is a single number.
  [[nodiscard]] std::vector<ByteSpan> payloads(const FieldSchema& field) const;

  /// The elements of a repeated message field; of a single one, the message if it is set.
  [[nodiscard]] std::vector<Encoded> children(const FieldSchema& field) const;

  /// A copy with only the fields, at any depth, that `keep` accepts.
  [[nodiscard]] std::string filtered(const FieldFilter& keep) const;

  /// A copy whose literals have shapes and no elements.
  [[nodiscard]] std::string without_elements() const;

  /// The bytes in one piece, which `storage` holds if there were several.
  [[nodiscard]] ByteSpan joined(std::string& storage) const;
};

}  // namespace xlawire::tool
