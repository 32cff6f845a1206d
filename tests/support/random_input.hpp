// Seeded random encodings of any message type. A seed gives the same bytes on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "support/registry.hpp"

namespace xlawire::testing {

/// Valid input that depends only on its arguments.
///
/// For an even seed the fields come in order, as from an encoder. For an odd one they come in any
/// order and several times, packed or not, with padded varints, wrong wire types and unknown
/// fields. Every seed gives explicit zeros, oneofs that switch, equal map keys and equal
/// sub-messages.
std::string random_input(const RegisteredType& type, std::uint64_t seed);

}  // namespace xlawire::testing
