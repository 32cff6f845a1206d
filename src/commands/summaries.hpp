// What `info` says about the content of each type.
#pragma once

#include "io/report.hpp"
#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/tensor/framed.hpp"

namespace xlawire::tool {

/// Adds nothing for a type that it does not know. The literals need no elements.
void summarise(MessageRef message, Report& report);
void summarise(const FramedSnapshot& snapshot, Report& report);

}  // namespace xlawire::tool
