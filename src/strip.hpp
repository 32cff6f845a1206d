// `--strip-metadata`: drops what tells where, and in which process, a module was made.
#pragma once

#include <string>

#include "encoded.hpp"

namespace xlawire::tool {

/// A copy without metadata. Each module must be in one piece. Throws `Failure` if a module's
/// `payloads` cannot be renumbered safely.
std::string without_metadata(const Encoded& message);

}  // namespace xlawire::tool
