// Mutations that know the schema. Changing bytes blindly breaks the lengths around them, and so
// seldom gets deep into a message. A `type` is a message's full name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

/// libFuzzer's own mutation of bytes.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace xlawire::fuzz {

using Random = std::minstd_rand;

/// Adds, drops, repeats, moves, pads, cuts or garbles one field at any depth, and mends the lengths
/// around it. Only libFuzzer's custom mutator may call this.
std::string mutate(const std::string& type, std::string_view message, Random& random);

/// A message that has each field of its type once.
std::string full_message(const std::string& type, Random& random);

}  // namespace xlawire::fuzz
