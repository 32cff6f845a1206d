// Moves the arguments of a framed snapshot into its message, as far as a path needs them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/dump/arrays.hpp"
#include "xlawire/dump/route.hpp"
#include "xlawire/reflect/any_message.hpp"
#include "xlawire/tensor/framed.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

/// A step on the way to an array: element `index` of the `count` in a repeated field.
struct Place {
  std::string_view field;
  std::size_t index;
  std::size_t count;

  [[nodiscard]] bool is_named_by(const RouteStep& step) const {
    return step.field->name == field && (!step.index || position_in(step, count) == index);
  }
};

/// Copies the few elements around the one that `step` names, and makes it count from the first.
inline DumpResult<void> copy_around(LiteralProto& literal, const ArrayView& array,
                                    RouteStep& step) {
  // So many elements fill whole bytes, however narrow they are.
  constexpr std::size_t kGroup = 8;
  const ElementFormat format = *format_of(array.element_type());
  // A complex element is two numbers of its field.
  const std::size_t parts = format.size() / format.part_size();
  const std::size_t total = *element_count(*literal.shape);
  const auto position = position_in(step, total * parts);
  if (!position) return position.error();
  const std::size_t first = *position / parts / kGroup * kGroup;
  const std::size_t count = std::min(kGroup, total - first);
  step.index = static_cast<std::int64_t>(*position - first * parts);

  const ByteSpan bytes = array.stored_bytes().subspan(stored_size(first, format, Packing::kDense),
                                                      stored_size(count, format, Packing::kDense));
  const ShapeProto row = make_shape(array.element_type(), {static_cast<std::int64_t>(count)});
  literal.shape = row;
  const auto copied = copy_leaf(literal, {*ArrayView::make(row, bytes, Packing::kDense), {}});
  return copied ? DumpResult<void>() : dump_error(copied.error());
}

/// Copies the elements of the array at `places` if `route` leads to them, or to what holds them.
inline DumpResult<void> copy_if_wanted(LiteralProto& literal, const FramedLeaf& leaf,
                                       const std::vector<Place>& places, Route& route) {
  literal.dynamic_sizes = leaf.dynamic_sizes;
  for (std::size_t i = 0; i != std::min(route.size(), places.size()); ++i) {
    if (!places[i].is_named_by(route[i])) return {};
  }
  if (route.size() > places.size()) {
    RouteStep& step = route[places.size()];
    if (step.field != &elements_field(leaf.array.element_type())) return {};
    if (step.index) return copy_around(literal, leaf.array, step);
  }
  const auto copied = copy_leaf(literal, leaf);
  return copied ? DumpResult<void>() : dump_error(copied.error());
}

/// Like `to_literal`, with only the elements on `route`. `place` leads to the argument.
inline DumpResult<LiteralProto> literal_for(const FramedArgument& argument,
                                            const std::vector<Place>& place, Route& route) {
  DumpResult<void> copied;
  const auto fill = [&](LiteralProto& literal, TupleIndex members, const FramedLeaf& leaf) {
    std::vector<Place> places = place;
    for (const ShapeProto* tuple = &argument.shape; const std::size_t member : members) {
      places.push_back({"tuple_literals", member, tuple->tuple_shapes.size()});
      tuple = &tuple->tuple_shapes[member];
    }
    if (copied) copied = copy_if_wanted(literal, leaf, places, route);
    return TensorResult<void>();
  };
  LiteralProto literal = empty_literal(argument.shape);
  // The walk cannot fail, since `view_framed` has made the same one.
  (void)walk_framed(argument, literal, kLiteralMember, fill);
  if (!copied) return copied.error();
  return literal;
}

/// A bare snapshot in which only the tensors on `route` have elements. If the route ends at one
/// element, most others are left out too, and its last index changes to match.
inline DumpResult<AnyMessage> unframe(FramedSnapshot framed, Route& route) {
  for (std::size_t i = 0; i != framed.partitions.size(); ++i) {
    Repeated<LiteralProto>& literals = framed.header.partitions[i].arguments;
    const std::size_t count = literals.size() + framed.partitions[i].size();
    for (const FramedArgument& argument : std::exchange(framed.partitions[i], {})) {
      auto literal = literal_for(
          argument,
          {{"partitions", i, framed.partitions.size()}, {"arguments", literals.size(), count}},
          route);
      if (!literal) return literal.error();
      literals.push_back(*std::move(literal));
    }
  }
  // With no arguments left to copy, this only drops their descriptors.
  return AnyMessage(*to_snapshot(std::move(framed)));
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
