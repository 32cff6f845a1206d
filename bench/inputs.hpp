// Inputs for cases that the corpus lacks.
#pragma once

#include <vector>

#include "job.hpp"

namespace bench {

/// The input changed so that no two shapes and no two metadata are equal.
Input with_distinct_parts(const Input& input);

/// The same message with the fields of each sub-message in a seeded random order.
Input with_shuffled_fields(const Input& input);

/// A snapshot of one 4 MiB tensor in a `bytes` field, with no module to hide its cost.
Input large_byte_tensor();

std::vector<ComputationOutline> outline_of(const Input& graph);

}  // namespace bench
