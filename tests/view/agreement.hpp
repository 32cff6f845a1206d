// Compares views with `decode`, for the tests and the fuzzer.
#pragma once

#include <string>
#include <string_view>

#include "xlawire/codec/limits.hpp"

namespace xlawire::testing {

/// Reads all of an encoded `kinds::EveryKind` through views. Returns how they differ from `decode`,
/// or nothing if they agree.
std::string view_disagreement(std::string_view input, const Limits& limits = {});

}  // namespace xlawire::testing
