// What other commands take from `xlawire check`, so that only it compiles the verifier.
#pragma once

#include <optional>
#include <string>

#include "xlawire/xla/module.hpp"

namespace xlawire::tool {

/// It does not look at the elements of constants.
std::optional<std::string> first_fault(const HloModuleProto& module);

}  // namespace xlawire::tool
