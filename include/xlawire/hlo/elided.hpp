// Constants whose values a text has left out as `{...}`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "xlawire/codec/limits.hpp"
#include "xlawire/hlo/facts.hpp"
#include "xlawire/hlo/verify/attributes.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {
namespace detail {

inline bool is_elided(const HloInstructionProto& op) {
  return op.opcode == "constant" && !has_values(*op.literal);
}

inline bool fill_with_zeros(const ShapeProto& shape, LiteralProto& literal,
                            std::size_t& bytes_left) {
  if (has_values(literal)) return true;
  if (!is_array(shape)) {
    literal.tuple_literals.resize(shape.tuple_shapes.size());
    for (std::size_t i = 0; i != shape.tuple_shapes.size(); ++i) {
      if (!fill_with_zeros(shape.tuple_shapes[i], literal.tuple_literals[i], bytes_left))
        return false;
    }
    literal = is_tuple(shape) ? make_tuple_literal(std::move(literal.tuple_literals))
                              : LiteralProto{.shape = shape};
    return true;
  }
  const std::size_t bytes = saturating_multiply(element_count(shape).value_or(kSizeMax),
                                                format_for(shape.element_type).size());
  if (bytes > bytes_left) return false;
  bytes_left -= bytes;
  literal.shape = shape;
  complete_literal(literal);
  return allocate_elements(literal, shape.element_type, bytes).has_value();
}

}  // namespace detail

/// Names the first such constant, if there is one.
inline std::optional<Problem> find_elided_constant(const HloModuleProto& module) {
  for (const HloComputationProto& computation : module.computations) {
    for (const HloInstructionProto& op : computation.instructions) {
      if (detail::is_elided(op))
        return detail::problem({"the value of this constant is left out"}, computation.name,
                               op.name);
    }
  }
  return std::nullopt;
}

/// Gives each such constant zeros, so that XLA can run the module, if with other results. Fails
/// once they would take more than `max_bytes`.
inline HloResult<void> fill_elided_constants(HloModuleProto& module,
                                             std::size_t max_bytes = Limits().max_encoded_size) {
  for (HloComputationProto& computation : module.computations) {
    for (HloInstructionProto& op : computation.instructions) {
      if (!detail::is_elided(op) || detail::fill_with_zeros(*op.shape, op.literal.mut(), max_bytes))
        continue;
      return detail::problem({"the zeros for ", *op.shape, " would make the module too large"},
                             computation.name, op.name);
    }
  }
  return {};
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
