// Comments that say what text format has no syntax for. The printer ends a line with one, the
// parser heeds it, and other parsers skip it.
#pragma once

#include <cstdint>
#include <string_view>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// After `nan`, and before the bits of its fraction in hexadecimal.
inline constexpr std::string_view kPayloadMark = "# payload ";

/// After the opening brace of an unknown field: its wire type.
inline constexpr std::string_view kMessageMark = "# message";
inline constexpr std::string_view kGroupMark = "# group";

/// The levels of an unknown field that are shown as messages. They are just bytes to `decode`, so
/// they do not count towards `Limits::max_depth`.
inline constexpr std::uint32_t kMaxGuessedDepth = 10;

}  // namespace xlawire::inline XLAWIRE_ABI::detail
