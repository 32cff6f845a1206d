// Moves the arguments of a framed snapshot into its message, as far as `--field` needs them.
#pragma once

#include <string>
#include <vector>

#include "selection.hpp"

namespace xlawire::tool {

/// The encoding of a bare snapshot in which only the tensors on `path` have elements. If the path
/// ends at one element, most others are left out too, and its last index changes to match.
/// Throws `Failure` if the file is malformed.
std::string unframe(ByteSpan file, std::vector<PathStep>& path);

}  // namespace xlawire::tool
