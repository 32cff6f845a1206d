// The shapes of operations that call computations.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/hlo/infer/inference.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline bool require_parameter_count(Inference& in, const char* callee_name, const Signature& callee,
                                    std::size_t count) {
  return in.require(
      callee.parameters.size() == count,
      {callee_name, " takes ", callee.parameters.size(), " parameters, but gets ", count});
}

/// The callee takes the operands from `first` on.
inline bool require_arguments(Inference& in, const char* callee_name, const Signature& callee,
                              std::size_t first, std::size_t count) {
  if (!require_parameter_count(in, callee_name, callee, count)) return false;
  for (std::size_t i = 0; i != count; ++i) {
    if (!in.require_same({"operand ", first + i}, in.operand(first + i),
                         {"parameter ", i, " of ", callee_name}, *callee.parameters[i])) {
      return false;
    }
  }
  return true;
}

/// A parameter that takes single elements of an operand.
inline bool require_element_parameter(Inference& in, const char* callee_name,
                                      const Signature& callee, std::size_t index,
                                      std::size_t operand) {
  return in.require(in.is_scalar_of(*callee.parameters[index], in.operand(operand).element_type),
                    {"parameter ", index, " of ", callee_name, " is ", *callee.parameters[index],
                     ", but gets elements of ", in.operand(operand)});
}

inline bool require_predicate(Inference& in, const char* callee_name, const Signature& callee) {
  return in.require(in.is_scalar_of(*callee.result, PrimitiveType::kPred),
                    {callee_name, " gives ", *callee.result, ", but must give pred[]"});
}

/// A result's members, or the result itself if it is no tuple.
inline std::span<const ShapeProto> results_in(const ShapeProto& result) {
  return is_tuple(result) ? std::span<const ShapeProto>(result.tuple_shapes)
                          : std::span(&result, 1);
}

/// A reducer takes `count` values so far and then `count` new ones, and gives the next so far.
/// `starts` and `inputs` are the first operands that these come from.
inline bool require_reducer(Inference& in, const Signature& reducer, std::size_t count,
                            std::size_t starts, std::size_t inputs) {
  if (!require_parameter_count(in, "the reducer", reducer, 2 * count)) return false;
  const std::span<const ShapeProto> results = results_in(*reducer.result);
  if (results.size() != count) {
    return in.fail({"the reducer gives ", *reducer.result, ", but must give ", count, " values"});
  }
  for (std::size_t i = 0; i != count; ++i) {
    if (!require_element_parameter(in, "the reducer", reducer, i, starts + i) ||
        !require_element_parameter(in, "the reducer", reducer, count + i, inputs + i) ||
        !in.require_same_type(starts + i, inputs + i) ||
        !in.require_same({"result ", i, " of the reducer"}, results[i], {"its parameter ", i},
                         *reducer.parameters[i])) {
      return false;
    }
  }
  return true;
}

/// The operands are arrays of one size, and then a scalar for each to start from. States a tuple if
/// the reducer gives one, whose members are still to come.
inline bool begin_reduction(Inference& in) {
  const std::size_t count = in.operands.size() / 2;
  if (in.operands.size() % 2 != 0) {
    return in.fail({"it has ", in.operands.size(), " operands, but needs a start for each array"});
  }
  for (std::size_t i = 0; i != count; ++i) {
    if (!in.require_array(i) || !in.require_same_sizes(i, 0) ||
        !in.require_operand(count + i, is_scalar(in.operand(count + i)), "a scalar")) {
      return false;
    }
  }
  return require_reducer(in, in.callees[0], count, count, 0) &&
         (!is_tuple(*in.callees[0].result) || in.is_tuple_of(count));
}

inline bool infer_reduce(Inference& in) {
  const ShapeProto& input = in.operand(0);
  DimensionSet reduced;
  if (!begin_reduction(in) ||
      !in.take("dimensions", in.proto->dimensions, rank_of(input), reduced)) {
    return false;
  }
  for (const ShapeProto& result : results_in(*in.callees[0].result)) {
    in.is_array_of(result.element_type);
    for (std::int64_t d = 0; d != rank_of(input); ++d) {
      if (!reduced.has(d)) in.append(extent_of(input, d));
    }
  }
  return true;
}

inline bool infer_map(Inference& in) {
  const Signature& callee = in.callees[0];
  if (!in.require_arrays() ||
      !require_parameter_count(in, "the callee", callee, in.operands.size())) {
    return false;
  }
  std::size_t model = 0;  // A scalar goes with any other operand.
  for (std::size_t i = 0; i != in.operands.size(); ++i) {
    if (is_scalar(in.operand(model))) model = i;
    if (!require_element_parameter(in, "the callee", callee, i, i) ||
        !(is_scalar(in.operand(i)) || in.require_same_sizes(i, model))) {
      return false;
    }
  }
  return in.require(is_scalar(*callee.result),
                    {"the callee gives ", *callee.result, ", but must give a scalar"}) &&
         in.is_array_like(in.operand(model), callee.result->element_type, /*keeps_layout=*/false);
}

/// The comparator takes two elements of each operand.
inline bool infer_sort(Inference& in) {
  const Signature& comparator = in.callees[0];
  if (!in.require_arrays() || !in.require_one_dimension(in.operand(0)) ||
      !require_parameter_count(in, "the comparator", comparator, 2 * in.operands.size())) {
    return false;
  }
  for (std::size_t i = 0; i != comparator.parameters.size(); ++i) {
    if (!in.require_same_sizes(i / 2, 0) ||
        !require_element_parameter(in, "the comparator", comparator, i, i / 2)) {
      return false;
    }
  }
  return require_predicate(in, "the comparator", comparator) && in.is_one_or_tuple_of(in.operands);
}

inline bool infer_call(Inference& in) {
  const Signature& callee = in.callees[0];
  // A fusion may have further operands, which only keep their values alive.
  const std::size_t count = in.opcode == Opcode::kFusion
                                ? std::min(callee.parameters.size(), in.operands.size())
                                : in.operands.size();
  return require_arguments(in, "the callee", callee, 0, count) && in.is_same_as(*callee.result);
}

inline bool infer_while(Inference& in) {
  const Signature& body = in.callees[0];
  const Signature& condition = in.callees[1];
  return require_arguments(in, "the body", body, 0, 1) &&
         require_arguments(in, "the condition", condition, 0, 1) &&
         require_predicate(in, "the condition", condition) &&
         in.require_same({"the result of the body"}, *body.result, {"operand 0"}, in.operand(0)) &&
         in.is_same_as(in.operand(0));
}

/// The first operand chooses, and each further one goes to its branch.
inline bool infer_conditional(Inference& in) {
  const std::size_t branches = in.callees.size();
  const bool is_either = branches == 2 && in.is_scalar_of(in.operand(0), PrimitiveType::kPred);
  if (!in.require_operand(0, is_either || in.is_scalar_of(in.operand(0), PrimitiveType::kS32),
                          "s32[], or pred[] for two branches") ||
      !in.require(in.operands.size() == branches + 1,
                  {"it has ", in.operands.size(), " operands, but ", branches, " branches need ",
                   branches + 1})) {
    return false;
  }
  for (std::size_t i = 0; i != branches; ++i) {
    if (!require_arguments(in, "its branch", in.callees[i], i + 1, 1) ||
        !in.require_same({"the result of branch ", i}, *in.callees[i].result, {"branch 0"},
                         *in.callees[0].result)) {
      return false;
    }
  }
  return in.is_same_as(*in.callees[0].result);
}

/// The callee takes a slice of each input and then the carried values, and gives a slice of each
/// output and then the next carried values.
inline bool infer_scan(Inference& in) {
  const Signature& step = in.callees[0];
  const std::span<const ShapeProto> results = results_in(*step.result);
  if (!require_parameter_count(in, "the callee", step, in.operands.size())) return false;
  if (in.proto->num_carries < 0 ||
      std::cmp_greater(in.proto->num_carries, std::min(in.operands.size(), results.size()))) {
    return in.fail({"it cannot carry ", in.proto->num_carries, " of its ", in.operands.size(),
                    " operands in the result ", *step.result});
  }
  const auto carried = static_cast<std::size_t>(in.proto->num_carries);
  const std::size_t inputs = in.operands.size() - carried;
  const std::size_t outputs = results.size() - carried;
  const std::span<const ShapeProto> declared = results_in(in.declared());
  if (inputs == 0 && declared.empty()) return in.fail({"it has neither inputs nor outputs"});
  const ShapeProto& scanned = inputs != 0 ? in.operand(0) : declared[0];
  if (!in.require_one_dimension(scanned)) return false;
  const std::int64_t along = in.proto->dimensions[0];
  const Extent steps = extent_of(scanned, along);

  for (std::size_t i = 0; i != in.operands.size(); ++i) {
    const ShapeProto& slice = *step.parameters[i];
    const ShapeProto& operand = in.operand(i);
    bool fits = in.types_agree(slice.element_type, operand.element_type);
    if (i < inputs) {
      fits = fits && is_array(slice) && rank_of(operand) == rank_of(slice) + 1 &&
             along < rank_of(operand);
      for (std::int64_t d = 0; fits && d != rank_of(operand); ++d) {
        fits = sizes_agree(at(operand.dimensions, d),
                           d == along ? steps.size : at(slice.dimensions, d < along ? d : d - 1));
      }
    } else {
      fits = fits && sizes_agree(slice, operand) &&
             sizes_agree(slice, results[outputs + i - inputs]) &&
             in.types_agree(slice.element_type, results[outputs + i - inputs].element_type);
    }
    if (!fits) {
      return in.fail({"operand ", i, " is ", operand, ", but the callee takes ", slice,
                      " and gives ", *step.result});
    }
  }
  if (results.size() != 1 || is_tuple(in.proto->shape ? in.declared() : *step.result)) {
    in.is_tuple_of(results.size());
  }
  for (const ShapeProto& slice : results.first(outputs)) {
    if (!is_array(slice) || along > rank_of(slice)) {
      return in.fail({"the callee's result ", slice, " cannot be stacked along dimension ", along});
    }
    in.is_array_of(slice.element_type);
    for (std::int64_t d = 0; d <= rank_of(slice); ++d) {
      in.append(d == along ? steps : extent_of(slice, d < along ? d : d - 1));
    }
  }
  for (const ShapeProto& carry : results.last(carried)) in.is_same_as(carry);
  return true;
}

/// The state of a call under way: its arguments, its result, and whatever the backend adds.
inline bool is_async_state(const ShapeProto& shape) {
  return is_tuple(shape) && shape.tuple_shapes.size() >= 2 && is_tuple(shape.tuple_shapes[0]);
}

/// An update may bind further arguments, and the result, later.
inline bool infer_async_start(Inference& in) {
  const Signature& callee = in.callees[0];
  const ShapeProto& state = in.declared();
  const Shapes bound =
      callee.parameters.first(std::min(callee.parameters.size(), in.operands.size()));
  if (!require_arguments(in, "the callee", {bound, callee.result}, 0, in.operands.size()))
    return false;
  const bool is_declared = is_async_state(state);
  in.is_tuple_of(is_declared ? state.tuple_shapes.size() : 2);
  in.is_tuple_of(bound.size());
  for (const ShapeProto* operand : in.operands) in.is_same_as(*operand);
  if (!is_declared) return in.is_same_as(*callee.result);
  const ShapeProto& result = state.tuple_shapes[1];
  const bool is_late =
      is_tuple(result) && (result.tuple_shapes.empty() ||
                           result.tuple_shapes.size() < callee.result->tuple_shapes.size());
  in.is_same_as(is_late ? result : *callee.result);
  for (const ShapeProto& more : std::span(state.tuple_shapes).subspan(2)) in.is_same_as(more);
  return true;
}

inline bool infer_async_step(Inference& in) {
  if (!in.require_operand(0, is_async_state(in.operand(0)), "the state of a call")) return false;
  if (in.opcode == Opcode::kAsyncUpdate) {
    return in.is_same_as(is_async_state(in.declared()) ? in.declared() : in.operand(0));
  }
  const ShapeProto& result = in.operand(0).tuple_shapes[1];
  const bool is_late = is_tuple(result) && in.proto->shape &&
                       (result.tuple_shapes.empty() ||
                        result.tuple_shapes.size() < in.declared().tuple_shapes.size());
  return in.is_same_as(is_late ? in.declared() : result);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
