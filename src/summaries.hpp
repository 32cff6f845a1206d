// What `info` says about the content of each type.
#pragma once

#include "report.hpp"
#include "types.hpp"

namespace xlawire::tool {

/// Adds nothing for a type that it does not know. The literals need no elements.
void summarise(MessageRef message, Report& report);

/// The same for the arguments of a framed snapshot. Throws `Failure` if the file is malformed.
void summarise_framed(ByteSpan file, Report& report);

}  // namespace xlawire::tool
