// The shapes of operations that work on each element alone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/inference.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// The dimensions that the operands share. One is dynamic if it is so in any of them.
inline bool is_array_like_operands(Inference& in, std::size_t model, PrimitiveType type) {
  const std::int64_t rank = rank_of(in.operand(model));
  in.is_array_like(in.operand(model), type);
  for (const ShapeProto* operand : in.operands) {
    if (rank_of(*operand) != rank) continue;
    for (std::int64_t d = 0; d != rank; ++d) {
      const Extent other = extent_of(*operand, d);
      Extent& extent = in.extent(d);
      if (!extent.has_bound()) {
        extent = other;
      } else if (other.has_bound()) {
        extent.is_dynamic = extent.is_dynamic || other.is_dynamic;
      }
    }
  }
  return true;
}

inline bool infer_elementwise(Inference& in) {
  using enum Opcode;
  if (!in.require_array(0, row_of(in.opcode).elementwise)) return false;
  PrimitiveType type = in.operand(0).element_type;
  if (in.operands.size() == 2) {
    if (!in.require_same_type(1, 0) || !in.require_same_sizes(1, 0)) return false;
    type = wider_of(type, in.operand(1).element_type);
  }
  if (in.opcode == kCompare || in.opcode == kIsFinite || !retired_direction(in.opcode).empty()) {
    type = PrimitiveType::kPred;
  } else if (in.opcode == kAbs || in.opcode == kReal || in.opcode == kImag) {
    type = part_type(type);
  } else if (in.opcode == kComplex) {
    const bool has_complex = type == PrimitiveType::kF32 || type == PrimitiveType::kF64;
    if (!in.require_operand(0, has_complex, "f32 or f64") ||
        !in.require_pair(1, 0, in.operand(1).element_type == in.operand(0).element_type)) {
      return false;
    }
    type = type == PrimitiveType::kF32 ? PrimitiveType::kC64 : PrimitiveType::kC128;
  }
  return is_array_like_operands(in, 0, type);
}

/// One predicate may choose for all elements.
inline bool infer_select(Inference& in) {
  const bool is_one_choice = is_scalar(in.operand(0));
  return in.require_array(0, kPreds) && in.require_array(1) && in.require_same_type(2, 1) &&
         in.require_same_sizes(2, 1) && (is_one_choice || in.require_same_sizes(0, 1)) &&
         is_array_like_operands(in, is_one_choice ? 1 : 0,
                                wider_of(in.operand(1).element_type, in.operand(2).element_type));
}

inline bool infer_clamp(Inference& in) {
  const auto is_bound = [&](std::size_t i) {
    return in.require_same_type(i, 1) && (is_scalar(in.operand(i)) || in.require_same_sizes(i, 1));
  };
  return in.require_array(1) && is_bound(0) && is_bound(2) && in.is_same_as(in.operand(1));
}

inline bool infer_convert(Inference& in) {
  return in.require_array(0) && in.require_declared_array() &&
         in.is_array_like(in.operand(0), in.declared().element_type);
}

/// The second operand has random bits for the rounding.
inline bool infer_stochastic_convert(Inference& in) {
  const auto bits = [&](std::size_t i) { return format_for(in.operand(i).element_type).bits; };
  return in.require_array(0, kFloats) && in.require_array(1, kUnsigned) &&
         in.require_pair(1, 0, bits(0) == bits(1)) && in.require_same_sizes(1, 0) &&
         infer_convert(in);
}

/// A wider type takes up the last dimension, and a narrower one adds it.
inline bool infer_bitcast_convert(Inference& in) {
  if (!in.require_array(0) || !in.require_declared_array()) return false;
  const ShapeProto& operand = in.operand(0);
  const PrimitiveType type = in.declared().element_type;
  const auto bits = [](PrimitiveType of) {
    return of == PrimitiveType::kPred ? 8 : format_for(of).bits;
  };
  const int from = bits(operand.element_type);
  const int to = bits(type);
  const std::int64_t rank = rank_of(operand);
  if (is_in(kComplexes, type) != is_in(kComplexes, operand.element_type) ||
      std::max(from, to) % std::min(from, to) != 0 ||
      (from < to && (rank == 0 || operand.dimensions.back() != to / from))) {
    return in.fail({"the bits of ", operand, " cannot be read as ", type});
  }
  if (from == to) return in.is_array_like(operand, type);
  in.is_array_of(type);
  for (std::int64_t d = 0; d != (from < to ? rank - 1 : rank); ++d)
    in.append(extent_of(operand, d));
  return from < to || in.append({from / to});
}

inline bool infer_reduce_precision(Inference& in) {
  const HloInstructionProto& op = *in.proto;
  return in.require_array(0, kFloats) &&
         in.require(op.exponent_bits >= 1 && op.mantissa_bits >= 0,
                    {"no float has ", op.exponent_bits, " exponent bits and ", op.mantissa_bits,
                     " mantissa bits"}) &&
         in.is_same_as(in.operand(0));
}

/// All operands after the first have one value for each feature, except the gradient.
inline bool infer_batch_norm(Inference& in) {
  const ShapeProto& operand = in.operand(0);
  if (!in.require_array(0, kFloats) ||
      !in.require_dimension("feature_index", in.proto->feature_index, operand)) {
    return false;
  }
  const Extent features = extent_of(operand, in.proto->feature_index);
  for (std::size_t i = 1; i != in.operands.size(); ++i) {
    const Repeated<std::int64_t>& sizes = in.operand(i).dimensions;
    const bool is_gradient = in.opcode == Opcode::kBatchNormGrad && i == 4;
    const bool fits = is_gradient ? sizes_agree(in.operand(i), operand)
                                  : sizes.size() == 1 && sizes_agree(sizes[0], features.size);
    if (!in.require_same_type(i, 0) || !in.require_pair(i, 0, fits)) return false;
  }
  if (in.opcode == Opcode::kBatchNormInference) return in.is_same_as(operand);
  const auto per_feature = [&] {
    return in.is_array_of(operand.element_type) && in.append(features);
  };
  return in.is_tuple_of(3) && in.is_same_as(operand) && per_feature() && per_feature();
}

inline bool infer_rng(Inference& in) {
  const bool is_normal = in.proto->distribution == RandomDistribution::kRngNormal;
  const PrimitiveType type = in.operand(0).element_type;
  return in.require(is_normal || in.proto->distribution == RandomDistribution::kRngUniform,
                    {"the distribution must be uniform or normal"}) &&
         in.require_array(0, is_normal ? kFloats : static_cast<TypeSet>(kFloats | kBits)) &&
         in.require_operand(0, is_scalar(in.operand(0)), "a scalar") &&
         in.require_pair(1, 0, in.is_scalar_of(in.operand(1), type)) &&
         in.require_declared_array() && in.is_array_like(in.declared(), type);
}

/// The result is the bits alone, or the next state and the bits.
inline bool infer_rng_bit_generator(Inference& in) {
  const Repeated<ShapeProto>& members = in.declared().tuple_shapes;
  if (!is_tuple(in.declared())) return in.require_declared_array() && in.is_same_as(in.declared());
  return in.require(members.size() == 2,
                    {"the result is ", in.declared(), ", but must be a pair"}) &&
         in.is_tuple_of(2) && in.is_same_as(in.operand(0)) && in.is_same_as(members[1]);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
