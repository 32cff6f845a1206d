// The shapes of operations that exchange data between devices, or with the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/calls.hpp"
#include "xlawire/hlo/infer/movement.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// How many devices exchange data; 0 where that depends on the options that it is compiled with.
inline std::int64_t group_size(const HloInstructionProto& collective) {
  // The groups then name replicas, and every partition of each takes part.
  if (collective.channel_id > 0 && !collective.use_global_device_ids) return 0;
  if (has_compact_groups(collective)) {
    const auto order = compact_groups(collective);
    return order ? order->group_size : 0;
  }
  const Repeated<ReplicaGroup>& groups = listed_groups(collective);
  return groups.empty() ? 0 : std::ssize(groups[0].replica_ids);
}

/// Serves `all-gather`, which multiplies one dimension by the size of a group, and
/// `reduce-scatter`, which divides it. Without that size, `declared` tells.
inline bool infer_regrouped(Inference& in, const ShapeProto& declared, bool gathers) {
  if (!in.require_arrays() || !in.require_one_dimension(in.operand(0))) return false;
  const std::int64_t d = in.proto->dimensions[0];
  std::int64_t devices = group_size(*in.proto);
  if (devices <= 1) {
    const std::span<const ShapeProto> results = results_in(declared);
    if (results.empty() || rank_of(results[0]) <= d) {
      return in.fail({"it needs replica groups, or a result that has a dimension ", d});
    }
    const std::int64_t before = at(in.operand(0).dimensions, d);
    const std::int64_t after = at(results[0].dimensions, d);
    const std::int64_t ratio = std::min(before, after) <= 0 ? 1
                               : gathers                    ? after / before
                                                            : before / after;
    devices = std::max<std::int64_t>(ratio, 1);
  }
  in.is_one_or_tuple_of(in.operands.size());
  for (const ShapeProto* operand : in.operands) {
    if (!in.require_dimension("the dimension", d, *operand)) return false;
    in.is_array_like(*operand, operand->element_type);
    Extent& extent = in.extent(d);
    if (!extent.has_bound()) continue;
    if (!gathers && extent.size % devices != 0) {
      return in.fail(
          {"dimension ", d, " of ", *operand, " cannot be cut into ", devices, " parts"});
    }
    extent.size = gathers ? in.multiply(extent.size, devices) : extent.size / devices;
  }
  return true;
}

inline bool infer_all_gather_start(Inference& in) {
  const Repeated<ShapeProto>& members = in.declared().tuple_shapes;
  return in.is_tuple_of(2) && in.is_one_or_tuple_of(in.operands) &&
         infer_regrouped(in, members.size() == 2 ? members[1] : in.declared(), /*gathers=*/true);
}

inline bool require_collective_reducer(Inference& in) {
  return require_parameter_count(in, "the reducer", in.callees[0], 2);
}

/// One array is cut along a dimension. Without a dimension, each operand goes to one device.
inline bool infer_all_to_all(Inference& in) {
  if (!in.require_arrays()) return false;
  if (in.proto->dimensions.empty()) {
    for (std::size_t i = 1; i != in.operands.size(); ++i) {
      if (!in.require_same_sizes(i, 0) || !in.require_same_type(i, 0)) return false;
    }
    return is_tuple_of_operands(in);
  }
  if (!in.require(in.operands.size() == 1, {"with a dimension it takes one operand"}) ||
      !in.require_one_dimension(in.operand(0))) {
    return false;
  }
  const std::int64_t devices = std::max<std::int64_t>(group_size(*in.proto), 1);
  const Extent cut = extent_of(in.operand(0), in.proto->dimensions[0]);
  return in.require(!cut.has_bound() || cut.size % devices == 0,
                    {in.operand(0), " cannot be cut into ", devices, " parts there"}) &&
         in.is_same_as(in.operand(0));
}

/// The input, the output to write into, and four lists of offsets and sizes.
inline bool infer_ragged_all_to_all(Inference& in) {
  constexpr std::size_t kFirstList = 2;
  for (std::size_t i = kFirstList; i != in.operands.size(); ++i) {
    if (!in.require_array(i, kIntegers) || !in.require_same_sizes(i, kFirstList)) return false;
  }
  return in.require_array(1) && in.require_same_type(0, 1) && in.is_same_as(in.operand(1));
}

/// In place, it takes the input, the output to write into, and the offsets in each.
inline bool infer_collective_permute(Inference& in) {
  const bool is_in_place = !in.proto->dynamic_slice_sizes.empty();
  if (is_in_place ? !in.require(in.operands.size() == 4, {"with slice sizes it takes 4 operands"})
                  : !in.require_arrays()) {
    return false;
  }
  for (std::size_t i = 2; is_in_place && i != in.operands.size(); ++i) {
    if (!in.require_operand(i, is_tuple(in.operand(i)), "a tuple of offsets")) return false;
  }
  const Shapes input = Shapes(in.operands).first(is_in_place ? 1 : in.operands.size());
  const Shapes output = is_in_place ? Shapes(in.operands).subspan(1, 1) : input;
  if (in.opcode == Opcode::kCollectivePermute) return in.is_one_or_tuple_of(output);
  // A backend may add members of its own.
  const std::span<const ShapeProto> declared = in.declared().tuple_shapes;
  in.is_tuple_of(std::max<std::size_t>(declared.size(), 2));
  in.is_one_or_tuple_of(input);
  in.is_one_or_tuple_of(output);
  for (std::size_t i = 2; i < declared.size(); ++i) in.is_same_as(declared[i]);
  return true;
}

/// The second half of a transfer gives one member of the state that the first half made.
inline bool is_member_of_state(Inference& in, std::size_t index) {
  const ShapeProto& state = in.operand(0);
  return in.require_operand(0, is_tuple(state) && state.tuple_shapes.size() >= 2,
                            "the state of a transfer") &&
         in.is_same_as(state.tuple_shapes[index]);
}

/// What `recv` and `infeed` will receive is the first member of the declared result.
inline bool is_received_value(Inference& in) {
  const ShapeProto& result = in.declared();
  return in.require_token(0) &&
         in.require(
             is_tuple(result) && !result.tuple_shapes.empty(),
             {"the result is ", result, ", but must be a tuple that starts with the data"}) &&
         in.is_same_as(result.tuple_shapes[0]);
}

inline bool infer_outfeed(Inference& in) {
  return in.require_token(1) &&
         in.require_same({"operand 0"}, in.operand(0), {"outfeed_shape"},
                         *in.proto->outfeed_shape) &&
         in.is_array_of(PrimitiveType::kToken);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
