// Inputs for cases that the corpus lacks.
#pragma once

#include <vector>

#include "job.hpp"

namespace bench {

/// The input changed so that no two shapes and no two metadata are equal.
Input with_distinct_parts(const Input& input);

/// The same message with the fields of each sub-message in a seeded random order.
Input with_shuffled_fields(const Input& input);

// Snapshots of one 4 MiB tensor, with no module.
Input large_byte_tensor();
Input large_pred_tensor();
/// All take two bytes, so that the peers' branches are never mispredicted.
Input even_integers();

/// From the middle of the graph's last computation.
Input one_instruction(const Input& graph);

std::vector<ComputationOutline> outline_of(const Input& graph);

}  // namespace bench
