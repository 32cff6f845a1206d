// Tells from a file's content what it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types.hpp"

namespace xlawire::tool {

/// Throws `Failure` for a format that is known and is not ours, such as HLO text.
void refuse_other_formats(std::string_view content);

bool looks_like_text(std::string_view content);

/// Whether content that no type claims is the `topology.pb` which JAX dumps beside each module.
bool is_topology(std::string_view content);

/// The header of a framed snapshot, or as much of it as there is; empty for other content.
std::optional<ByteSpan> framed_header(ByteSpan bytes);

struct Readings {
  /// Null unless the content leaves no doubt.
  const Schema* sure = nullptr;
  /// The types that fit best.
  std::vector<const Schema*> likely{};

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
