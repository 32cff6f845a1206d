// Small encoded messages of every type, to seed the fuzzers with.
#pragma once

#include <string>
#include <vector>

namespace xlawire::fuzz {

struct Sample {
  std::string type;  ///< The full name.
  std::string bytes;
};

/// The wire cases, and messages cut out of the corpus files: one for each set of fields in use,
/// both alone and inside its parents.
std::vector<Sample> samples();

}  // namespace xlawire::fuzz
