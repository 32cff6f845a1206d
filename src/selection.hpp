// The part of a message that `--field` names.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "encoded.hpp"

namespace xlawire::tool {

struct PathStep {
  std::string name;
  std::size_t index = FieldRef::kAll;
};

/// Splits `computations[0].name`. Throws `Misuse` if that is not its form.
std::vector<PathStep> parse_path(std::string_view path);

struct Selection {
  /// The message that is selected; with `field`, one that has only the part.
  Encoded message;
  /// Null unless the part is a number, a string, a whole repeated field or a map's entry.
  const FieldSchema* field = nullptr;
  /// Counts in `message`, which may lack the elements before it.
  std::size_t index = FieldRef::kAll;
  /// What `message` borrows from, if not from the input.
  std::unique_ptr<const std::string> storage{};

  /// Gives `message` other bytes.
  void replace(std::string bytes);
};

/// Throws `Failure` if there is no such part. Calls `edit` once: on the part, or before that on a
/// module with `payloads` that the path leads into, since the part may refer to those.
Selection select(Encoded root, const std::vector<PathStep>& path,
                 const std::function<void(Selection&)>& edit);

/// Throws `Failure` unless `index` is `kAll` or below `count`.
void check_index(std::string_view field, std::size_t index, std::size_t count);

}  // namespace xlawire::tool
