// Works out the shape of an instruction's result.
#pragma once

#include <span>
#include <vector>

#include "xlawire/hlo/graph.hpp"
#include "xlawire/hlo/infer/rules.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {
namespace detail {

inline bool require_sound(Inference& in, const ShapeProto& shape) {
  const auto flaw = flaw_of(shape);
  return !flaw || in.fail({*flaw->part, " ", flaw->text});
}

/// `infer` for shapes that nobody has checked yet.
inline bool infer_checked(Inference& in) {
  const auto is_sound = [&](const ShapeProto* shape) { return require_sound(in, *shape); };
  const auto has_sound_shapes = [&](const Signature& callee) {
    return std::ranges::all_of(callee.parameters, is_sound) && is_sound(callee.result);
  };
  return (!in.proto->shape || is_sound(&in.declared())) &&
         std::ranges::all_of(in.operands, is_sound) &&
         std::ranges::all_of(in.callees, has_sound_shapes) && infer(in);
}

inline HloResult<ShapeProto> infer_shape(const HloInstructionProto& instruction, Shapes operands,
                                         std::span<const std::vector<const ShapeProto*>> callees) {
  Inference in;
  in.start(instruction, opcode_from_name(instruction.opcode));
  in.operands.assign(operands.begin(), operands.end());
  // Each list has the parameters, and then the result.
  for (const Shapes shapes : callees)
    in.callees.push_back({shapes.first(shapes.size() - 1), shapes.back()});
  if (infer_checked(in)) return in.result();
  return Problem{in.error, {}, instruction.name};
}

}  // namespace detail

/// The result of an instruction with these operands and callees. Where they leave a choice, the
/// instruction's own `shape` decides: the sizes of a `reshape`, `broadcast` or `iota`, the type of
/// a `convert` or `dot`, and all of a `parameter`, `bitcast` or `custom-call`.
inline HloResult<ShapeProto> infer_shape(const HloInstructionProto& instruction,
                                         const std::vector<ShapeProto>& operands,
                                         const std::vector<ProgramShapeProto>& callees = {}) {
  const auto addresses = [](std::span<const ShapeProto> shapes) {
    std::vector<const ShapeProto*> list;
    for (const ShapeProto& shape : shapes) list.push_back(&shape);
    return list;
  };
  std::vector<std::vector<const ShapeProto*>> signatures;
  for (const ProgramShapeProto& callee : callees) {
    signatures.emplace_back(addresses(callee.parameters)).push_back(&*callee.result);
  }
  return detail::infer_shape(instruction, addresses(operands), signatures);
}

/// The same for an instruction in a graph.
inline HloResult<ShapeProto> infer_shape(Node node) {
  const auto shapes_of = [](List<Node> nodes) {
    std::vector<const ShapeProto*> list;
    for (const Node listed : nodes) list.push_back(&listed.shape());
    return list;
  };
  std::vector<std::vector<const ShapeProto*>> signatures;
  for (const Computation callee : node.callees()) {
    signatures.emplace_back(shapes_of(callee.parameters())).push_back(&callee.root().shape());
  }
  return detail::infer_shape(*node, shapes_of(node.operands()), signatures)
      .transform_error([&](Problem problem) {
        problem.computation = node.computation()->name;
        return problem;
      });
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
