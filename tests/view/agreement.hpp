// Compares views with `decode`, for the tests and the fuzzer.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "xlawire/codec/limits.hpp"

namespace xlawire::testing {

/// Reads all of an encoded `kinds::EveryKind` through views. Returns how they differ from `decode`,
/// or nothing if they agree.
std::string view_disagreement(std::string_view input, const Limits& limits = {});

/// A valid `kinds::EveryKind` whose fields come in any order, and often more than once.
std::string scrambled_message(std::mt19937& random, int depth);

std::string varint_field(std::uint32_t number, std::uint64_t value);
std::string delimited_field(std::uint32_t number, std::string_view payload);

}  // namespace xlawire::testing
