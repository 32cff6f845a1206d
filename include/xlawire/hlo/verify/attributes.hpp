// Checks what an instruction says besides its operands and shape.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "xlawire/hlo/infer/inference.hpp"
#include "xlawire/tensor/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// What a comparison's `type` is if none is given.
inline std::string_view usual_comparison(PrimitiveType type) {
  if (is_in(kInexact, type)) return "FLOAT";
  return is_in(kSigned, type) ? "SIGNED" : "UNSIGNED";
}

inline bool check_comparison(Inference& in) {
  const String& direction = in.proto->comparison_direction;
  const String& kind = in.proto->comparison_type;
  const PrimitiveType type = in.operand(0).element_type;
  return in.require(is_one_of(direction, {"EQ", "NE", "LT", "LE", "GT", "GE"}),
                    {"the direction is '", direction, "', but must be EQ, NE, LT, LE, GT or GE"}) &&
         in.require(kind.empty() || kind == usual_comparison(type) ||
                        (kind == "TOTALORDER" && is_in(kFloats, type)),
                    {"a comparison of the type '", kind, "' cannot take ", type});
}

/// The groups must have each of the ids from 0 once.
inline bool check_groups(Inference& in) {
  const HloInstructionProto& op = *in.proto;
  if (op.channel_id > 0 && op.all_reduce_id > 0)
    return in.fail({"it has both channel_id and all_reduce_id"});
  if (has_compact_groups(op)) {
    const auto order = compact_groups(op);
    return order || in.fail({"replica groups: ", order.error().text});
  }
  const Repeated<ReplicaGroup>& groups = listed_groups(op);
  const bool may_be_uneven =
      in.opcode == Opcode::kAllReduce || in.opcode == Opcode::kAllReduceStart;
  Repeated<std::int64_t> ids;
  for (const ReplicaGroup& group : groups) {
    if (group.replica_ids.empty()) return in.fail({"a replica group is empty"});
    if (!may_be_uneven && group.replica_ids.size() != groups[0].replica_ids.size()) {
      return in.fail({"the replica groups ", groups[0].replica_ids, " and ", group.replica_ids,
                      " differ in size"});
    }
    for (const std::int64_t id : group.replica_ids) ids.push_back(id);
  }
  return in.require(is_permutation(ids, ids.size()),
                    {"the replica groups hold ", ids, ", but must hold each id from 0 once"});
}

inline bool check_source_target_pairs(Inference& in) {
  for (const auto side : {&SourceTarget::source, &SourceTarget::target}) {
    std::vector<std::int64_t> ids;
    for (const SourceTarget& pair : in.proto->source_target_pairs) ids.push_back(pair.*side);
    std::ranges::sort(ids);
    // In place, one device may send several slices.
    const auto twice =
        in.proto->dynamic_slice_sizes.empty() ? std::ranges::adjacent_find(ids) : ids.end();
    if (twice != ids.end()) return in.fail({"the device ", *twice, " sends or receives twice"});
    if (!ids.empty() && ids[0] < 0) return in.fail({"the device ", ids[0], " is negative"});
  }
  return true;
}

inline bool check_composite(Inference& in) {
  const auto& attributes = in.proto->frontend_attributes->map;
  const auto value = [&](std::string_view key, std::string_view absent) {
    const auto found = attributes.find(key);
    return found == attributes.end() ? absent : found->second.view();
  };
  const std::string_view version = value("composite.version", "0");
  std::int64_t number = -1;
  const char* end = std::from_chars(version.data(), version.data() + version.size(), number).ptr;
  return in.require(
      !value("composite.name", "").empty() && !value("composite.attributes", "{}").empty() &&
          number >= 0 && end == version.data() + version.size(),
      {"a composite needs the frontend attribute composite.name, and its attributes and "
       "version must not be malformed"});
}

inline bool check_layout_constraints(Inference& in) {
  const Repeated<ShapeProto>& shapes = in.proto->operand_shapes_with_layout;
  for (const ShapeProto& shape : shapes) {
    const auto flaw = flaw_of(shape);
    if (flaw && flaw->severity == Severity::kFault)
      return in.fail({"the layout constraint ", shape, " ", flaw->text});
  }
  // These two use the list for something else.
  if (is_one_of(in.proto->custom_call_target, {"LayoutConstraint", "control_dep"})) return true;
  if (shapes.size() != in.operands.size()) {
    return in.fail({"it has ", in.operands.size(), " operands, but layouts for ", shapes.size()});
  }
  for (std::size_t i = 0; i != shapes.size(); ++i) {
    if (!in.require_same({"operand ", i}, in.operand(i), {"its layout constraint"}, shapes[i]))
      return false;
  }
  return true;
}

inline bool check_operand_aliasing(Inference& in, const OutputOperandAliasing& alias) {
  const std::int64_t index = alias.operand_index;
  // Its further operands may come with an update.
  if (in.opcode == Opcode::kAsyncStart) return true;
  const bool has_operand = index >= 0 && index < std::ssize(in.operands);
  const ShapeProto* input =
      has_operand ? part_at(in.operand(static_cast<std::size_t>(index)), alias.operand_shape_index)
                  : nullptr;
  const ShapeProto* output = part_at(in.declared(), alias.output_shape_index);
  if (input == nullptr || output == nullptr) {
    return in.fail({"it aliases part ", alias.output_shape_index, " of its result with part ",
                    alias.operand_shape_index, " of operand ", index, ", but has no such ",
                    input == nullptr ? "operand" : "result"});
  }
  const auto is_buffer = [](const ShapeProto* shape) {
    return shape->element_type == PrimitiveType::kBuffer;
  };
  return is_buffer(input) || is_buffer(output) ||
         in.proto->frontend_attributes->map.contains("xla_skip_custom_call_alias_shape_check") ||
         in.require_same({"the aliased result"}, *output, {"operand ", index}, *input);
}

/// Without a `shape`, only the sharding itself is checked.
inline bool check_sharding(Inference& in, const OpSharding& sharding, const ShapeProto* shape) {
  if (shape != nullptr && shape->element_type == PrimitiveType::kToken) shape = nullptr;
  if (sharding.type != OpSharding::Type::kTuple || sharding.named_sharding) {
    const auto grid = tile_grid(sharding);
    if (!grid) return in.fail({"sharding: ", grid.error().text});
    if (shape == nullptr || grid->tile_counts.empty()) return true;
    bool fits = true;
    for_each_leaf(*shape, [&](const ShapeProto& leaf) {
      fits = fits && (!is_array(leaf) ||
                      in.require(grid->tile_counts.size() == leaf.dimensions.size(),
                                 {"its sharding has the tiles ", Numbers(grid->tile_counts),
                                  ", but the value is ", leaf}));
    });
    return fits;
  }
  std::vector<const ShapeProto*> leaves;
  if (shape != nullptr)
    for_each_leaf(*shape, [&](const ShapeProto& leaf) { leaves.push_back(&leaf); });
  const std::size_t count = sharding.tuple_shardings.size();
  // An empty tuple may have one.
  if (shape != nullptr &&
      (!is_tuple(*shape) || (count != leaves.size() && !(leaves.empty() && count == 1)))) {
    return in.fail({"its sharding is a tuple of ", count, ", but the value is ", *shape});
  }
  leaves.resize(count);
  for (std::size_t i = 0; i != count; ++i) {
    if (!check_sharding(in, sharding.tuple_shardings[i], leaves[i])) return false;
  }
  return in.require(sharding.metadata.empty(), {"a tuple's sharding cannot have metadata"});
}

/// Whether the shape of each array has a layout, which XLA needs in a literal.
inline bool has_layouts(const ShapeProto& shape) {
  bool has_all = true;
  for_each_leaf(shape, [&](const ShapeProto& leaf) {
    has_all = has_all && (!is_array(leaf) || leaf.layout);
  });
  return has_all;
}

/// XLA compares each member's own shape with that in the tuple, layout and all. For a scalar it
/// takes one without tail padding.
inline bool check_members(Inference& in, Words subject, const LiteralProto& literal,
                          const ShapeProto& wanted) {
  const ShapeProto& own = *literal.shape;
  const LayoutProto& layout = *own.layout;
  if (is_scalar(own) && layout.tail_padding_alignment_in_elements > 1 && layout.tiles.empty() &&
      layout.memory_space == 0 && layout.element_size_in_bits == 0) {
    return in.fail({sentence(subject), " is a scalar with tail padding"});
  }
  if (&own != &wanted && is_array(wanted) &&
      (flaw_of(own) || to_string(own) != to_string(wanted))) {
    return in.fail({sentence(subject), " has a member ", to_string(own),
                    " that is malformed or no ", to_string(wanted)});
  }
  for (std::size_t i = 0; i < std::min(wanted.tuple_shapes.size(), literal.tuple_literals.size());
       ++i) {
    if (!check_members(in, subject, literal.tuple_literals[i], wanted.tuple_shapes[i]))
      return false;
  }
  return true;
}

/// Whether the values fit the literal's own shape.
inline bool check_literal(Inference& in, Words subject, const LiteralProto& literal) {
  const auto flaw = flaw_of(*literal.shape);
  if (flaw && flaw->severity == Severity::kCaution) return true;
  if (flaw) return in.fail({sentence(subject), ": ", *flaw->part, " ", flaw->text});
  if (!has_layouts(*literal.shape)) return in.fail({sentence(subject), " has no layout"});
  if (!check_members(in, subject, literal, *literal.shape)) return false;
  if (!in.checks_values) return true;
  const auto checked =
      for_each_array(literal, [](TupleIndex /*index*/, const ArrayView& /*array*/) {});
  return checked || in.fail({sentence(subject), ": ", checked.error().text});
}

/// Whether two shapes that are `same` also order their elements alike, and are dynamic alike.
inline bool is_laid_out_alike(const ShapeProto& a, const ShapeProto& b) {
  if (!is_array(a)) return std::ranges::equal(a.tuple_shapes, b.tuple_shapes, is_laid_out_alike);
  for (std::int64_t d = 0; d != rank_of(a); ++d) {
    if (extent_of(a, d).is_dynamic != extent_of(b, d).is_dynamic) return false;
  }
  return a.layout.has_value() == b.layout.has_value() &&
         a.layout->minor_to_major == b.layout->minor_to_major;
}

/// False for a constant from a text that left out all or some of its values.
inline bool has_values(const LiteralProto& literal) {
  return literal.shape && std::ranges::all_of(literal.tuple_literals, has_values);
}

inline bool check_constant(Inference& in) {
  const LiteralProto& literal = *in.proto->literal;
  if (!in.proto->literal || (literal.shape && !has_values(literal))) return true;
  return check_literal(in, {"its value"}, literal) &&
         in.require_same({"its value"}, *literal.shape, {"its shape"}, in.declared()) &&
         (is_laid_out_alike(*literal.shape, in.declared()) ||
          in.fail({"its value is ", to_string(*literal.shape), ", but its shape is ",
                   to_string(in.declared())}));
}

inline bool check_precision(Inference& in) {
  using enum Opcode;
  const HloInstructionProto& op = *in.proto;
  const bool is_dot = in.opcode == kDot || in.opcode == kScaledDot || in.opcode == kRaggedDot;
  const bool takes_it = is_dot || in.opcode == kConvolution || in.opcode == kCustomCall;
  return in.require(takes_it,
                    {op.opcode, " takes neither precision_config nor dot_dimension_numbers"}) &&
         in.require(std::ranges::all_of(op.precision_config->operand_precision,
                                        is_known<PrecisionConfig::Precision>),
                    {"it has an operand_precision that XLA does not know"});
}

inline bool check_accuracy(Inference& in) {
  const auto& specs = in.proto->result_accuracy->specs;
  const ResultAccuracy::Tolerance& bounds = specs.get<"tolerance">();
  return in.require(
      is_known(specs.get<"mode">()) && bounds.atol >= 0 && bounds.rtol >= 0 && bounds.ulps >= 0,
      {"its result_accuracy has an unknown mode or a negative tolerance"});
}

inline bool check_attributes_of_opcode(Inference& in) {
  using enum Opcode;
  const HloInstructionProto& op = *in.proto;
  const auto check_side = [&](const Box<OpSharding>& side) {
    return !side || check_sharding(in, *side, nullptr);
  };
  switch (in.opcode) {
    case kCompare:
      return check_comparison(in);
    case kConstant:
      return check_constant(in);
    case kParameter: {
      const std::size_t flags = op.parameter_replication->replicated_at_leaf_buffers.size();
      return flags == 0 || flags == leaf_count(in.declared()) ||
             in.fail({"parameter_replication has ", flags, " entries, but the value is ",
                      in.declared()});
    }
    case kFusion:
      return in.require(
          is_one_of(op.fusion_kind, {"kLoop", "kInput", "kOutput", "kCustom"}),
          {"fusion_kind is '", op.fusion_kind, "', but must be kLoop, kInput, kOutput or kCustom"});
    case kCall:
      return !op.is_composite || check_composite(in);
    case kCustomCall:
      return (!op.constrain_layout || check_layout_constraints(in)) &&
             in.require(!op.constrain_layout || in.callees.size() <= 1,
                        {"with layout constraints, it can call only one computation"}) &&
             (!op.literal || check_literal(in, {"its literal"}, *op.literal));
    case kCollectivePermute:
    case kCollectivePermuteStart:
      return check_source_target_pairs(in);
    case kDomain:
      return check_side(op.domain_entry_sharding) && check_side(op.domain_exit_sharding);
    case kOutfeed: {
      const auto flaw = flaw_of(*op.outfeed_shape);
      return !flaw || flaw->severity != Severity::kFault || in.fail({"outfeed_shape ", flaw->text});
    }
    default:
      return !row_of(in.opcode).has(kHasGroups) || check_groups(in);
  }
}

/// Needs an instruction with a shape, for which `infer` has succeeded.
inline bool check_attributes(Inference& in) {
  const HloInstructionProto& op = *in.proto;
  if (in.opcode == Opcode::kUnknown) return true;
  return check_attributes_of_opcode(in) &&
         ((!op.precision_config && !op.dot_dimension_numbers) || check_precision(in)) &&
         (!op.result_accuracy || check_accuracy(in)) &&
         (!op.sharding || check_sharding(in, *op.sharding, &in.declared())) &&
         std::ranges::all_of(op.output_operand_aliasing,
                             [&](const auto& alias) { return check_operand_aliasing(in, alias); });
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
