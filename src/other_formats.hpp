// Tells text from binary, and names the files that lie among XLA's dumps and are not ours.
#pragma once

#include <string_view>

#include "types.hpp"

namespace xlawire::tool {

bool looks_like_text(std::string_view content);

/// What follows a byte-order mark, white space, comments and the marker of `DebugString`.
std::string_view from_first_word(std::string_view text);

/// Throws `Failure` for a known format that is not protobuf's, such as HLO text.
void refuse_other_formats(std::string_view content);

/// Throws `Failure` for a known message that the schema lacks, such as a profiler trace.
void refuse_other_messages(ByteSpan bytes);

}  // namespace xlawire::tool
