#include "unframe.hpp"

#include <algorithm>
#include <utility>

#include "framed_decoders.hpp"
#include "terminal.hpp"

namespace xlawire::tool {
namespace {

using Path = std::vector<PathStep>;

template <class T>
void check(const TensorResult<T>& result) {
  if (!result) throw Failure(result.error().message());
}

/// Whether `path` leads to `place`, or to something that holds it.
bool covers(const Path& path, const Path& place) {
  const auto agree = [](const PathStep& asked, const PathStep& step) {
    return asked.name == step.name && (asked.index == FieldRef::kAll ||
                                       step.index == FieldRef::kAll || asked.index == step.index);
  };
  return std::ranges::mismatch(path, place, agree).in1 == path.end();
}

/// Copies the few elements around the one that `step` names, and makes it count from the first.
TensorResult<void> copy_around(LiteralProto& literal, const ArrayView& array, PathStep& step) {
  // So many elements fill whole bytes, however narrow they are.
  constexpr std::size_t kGroup = 8;
  const detail::ElementFormat format = *detail::format_of(array.element_type());
  // A complex element is two numbers of its field.
  const std::size_t parts = format.size() / format.part_size();
  const std::size_t total = *element_count(*literal.shape);
  check_index(step.name, step.index, total * parts);
  const std::size_t first = step.index / parts / kGroup * kGroup;
  const std::size_t count = std::min(kGroup, total - first);
  step.index -= first * parts;

  const ByteSpan bytes =
      array.stored_bytes().subspan(detail::stored_size(first, format, Packing::kDense),
                                   detail::stored_size(count, format, Packing::kDense));
  const ShapeProto row = make_shape(array.element_type(), {static_cast<std::int64_t>(count)});
  literal.shape = row;
  return ArrayView::make(row, bytes, Packing::kDense).and_then([&](const ArrayView& group) {
    return detail::copy_leaf(literal, {group, {}});
  });
}

/// Like `to_literal`, with only the elements on `path`. `place` is the path of the argument.
LiteralProto literal_for(const FramedArgument& argument, const Path& place, Path& path) {
  const auto member = [](LiteralProto& tuple, std::size_t i) -> auto& {
    return tuple.tuple_literals[i];
  };
  const auto fill = [&](LiteralProto& literal, TupleIndex members, const detail::FramedLeaf& leaf) {
    literal.dynamic_sizes = leaf.dynamic_sizes;
    Path elements = place;
    for (const std::size_t i : members) elements.push_back({"tuple_literals", i});
    elements.push_back({to_string(leaf.array.element_type()) + "s"});
    if (!covers(path, elements)) return TensorResult<void>();
    if (path.size() != elements.size() || path.back().index == FieldRef::kAll) {
      return detail::copy_leaf(literal, leaf);
    }
    // Narrow types are stored as `bytes`, in which `select` refuses an index.
    const FieldSchema* field = type_named("LiteralProto").find(path.back().name);
    if (field == nullptr || !field->is_repeated()) return TensorResult<void>();
    return copy_around(literal, leaf.array, path.back());
  };
  LiteralProto literal = detail::empty_literal(argument.shape);
  check(detail::walk_framed(argument, literal, member, fill));
  return literal;
}

}  // namespace

std::string unframe(ByteSpan file, Path& path) {
  auto framed = view_framed(file);
  check(framed);
  for (std::size_t i = 0; i != framed->partitions.size(); ++i) {
    Repeated<LiteralProto>& literals = framed->header.partitions[i].arguments;
    for (const FramedArgument& argument : std::exchange(framed->partitions[i], {})) {
      literals.push_back(
          literal_for(argument, {{"partitions", i}, {"arguments", literals.size()}}, path));
    }
  }
  // With no arguments left to copy, this only drops their descriptors.
  const auto snapshot = to_snapshot(*std::move(framed));
  check(snapshot);
  return encoding_of({type_named("HloUnoptimizedSnapshot"), &*snapshot});
}

}  // namespace xlawire::tool
