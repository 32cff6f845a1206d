// Tells from a file's content what it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types.hpp"

namespace xlawire::tool {

/// The header of a framed snapshot, or as much of it as there is; empty for other content.
std::optional<ByteSpan> framed_header(ByteSpan bytes);

struct Readings {
  /// Null unless the content leaves no doubt.
  const Schema* sure = nullptr;
  /// The types that fit best.
  std::vector<const Schema*> likely{};
  /// If neither is set, a type that would fit but for a single field that occurs several times.
  const Schema* merging = nullptr;

  /// As in `HloProto, ExecuteGraphRequest or CompileRequest`.
  [[nodiscard]] std::string list() const;
};

/// Also recognises a file that is cut off or damaged.
Readings binary_readings(ByteSpan bytes);

struct ParsedText : Readings {
  /// The encoding, if the type is sure.
  std::string bytes{};
  /// From the type that got furthest, if none fits whole.
  std::string error{};
  /// The few unknown names that the encoding lacks. `error` is about the first.
  std::vector<std::string> skipped{};
};

/// Parses text as `type`; with none, as whatever fits.
ParsedText parse_text(std::string_view text, const Schema* type);

}  // namespace xlawire::tool
