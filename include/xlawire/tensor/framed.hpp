// Framed snapshots: an `HloUnoptimizedSnapshot` whose arguments follow it as raw bytes, which is
// how XLA gets past protobuf's limit of 2 GiB.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/codec/decode.hpp"
#include "xlawire/tensor/array.hpp"
#include "xlawire/tensor/literal.hpp"
#include "xlawire/xla/snapshot.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// One argument, whose elements are still in the input.
struct FramedArgument {
  ShapeProto shape{};
  std::span<const Byte> bytes{};
};

struct FramedSnapshot {
  /// The module, and for each partition the sizes of its arguments.
  HloUnoptimizedSnapshot header{};
  std::vector<std::vector<FramedArgument>> partitions{};
};

namespace detail {

struct FramedLeaf {
  ArrayView array;
  Repeated<std::int32_t> dynamic_sizes;
};

/// Takes the next array from the front of `rest`.
inline TensorResult<FramedLeaf> take_leaf(ByteSpan& rest, const ShapeProto& shape) {
  const auto count = element_count(shape);
  if (!count) return count.error();
  const auto format = array_format(shape);
  if (!format) return format.error();
  const std::size_t sizes_size = is_dynamic(shape) ? 4 * shape.dimensions.size() : 0;
  const std::size_t size = sizes_size + stored_size(*count, *format, Packing::kDense);
  if (size > rest.size()) return count_error(shape, size, rest.size(), "bytes");

  Repeated<std::int32_t> sizes;
  for (std::size_t at = 0; at != sizes_size; at += 4) {
    sizes.push_back(static_cast<std::int32_t>(load_little<std::uint32_t>(&rest[at])));
  }
  auto array = ArrayView::make(shape, rest.first(size).subspan(sizes_size), Packing::kDense, sizes);
  if (!array) return array.error();
  rest = rest.subspan(size);
  return FramedLeaf{std::move(*array), std::move(sizes)};
}

/// Like `walk_tuples`, with `use(value, index, leaf)` for each array.
template <class Value>
TensorResult<void> walk_framed(const FramedArgument& argument, Value& root, const auto& member,
                               const auto& use) {
  ByteSpan rest = argument.bytes;
  std::vector<std::size_t> path;
  const auto leaf = [&](Value& value, const ShapeProto& shape, TupleIndex index) {
    return take_leaf(rest, shape).and_then([&](const FramedLeaf& taken) {
      return use(value, index, taken);
    });
  };
  auto walked = walk_tuples(root, argument.shape, path, member, leaf);
  if (!walked || rest.empty()) return walked;
  return count_error(argument.shape, argument.bytes.size() - rest.size(), argument.bytes.size(),
                     "bytes");
}

/// A literal with its shape and members, and no elements.
inline LiteralProto empty_literal(const ShapeProto& shape) {
  LiteralProto literal{.shape = shape};
  for (const ShapeProto& member : shape.tuple_shapes) {
    literal.tuple_literals.push_back(empty_literal(member));
  }
  return literal;
}

inline TensorResult<void> copy_leaf(LiteralProto& literal, const FramedLeaf& leaf) {
  const ElementFormat format = *format_of(leaf.array.element_type());
  const std::size_t count = *element_count(*literal.shape);
  // Seen as one row, the elements keep their stored order and a dynamic array its padding.
  const auto row =
      ArrayView::make(make_shape(leaf.array.element_type(), {static_cast<std::int64_t>(count)}),
                      leaf.array.stored_bytes(), Packing::kDense);
  const auto bytes = allocate_elements(literal, row->element_type(), count * format.size());
  if (!bytes) return out_of_memory();
  auto next = bytes->begin();
  row->for_each_chunk([&](ByteSpan chunk) { next = std::copy(chunk.begin(), chunk.end(), next); });
  if (packing_in_literal(format) != Packing::kNative) swap_if_big_endian(*bytes, format.size());
  literal.dynamic_sizes = leaf.dynamic_sizes;
  return {};
}

inline TensorError frame_error(const Error& error) {
  using enum TensorErrorCode;
  if (error.code == ErrorCode::kOutOfMemory) return out_of_memory();
  const bool ends_early = error.code == ErrorCode::kCutOff || error.code == ErrorCode::kEndOfInput;
  return ends_early ? TensorError{kCutOff, "cut off inside the snapshot's header"}
                    : TensorError{kBadFrame, error.message()};
}

inline TensorError version_error(std::int32_t version) {
  return {TensorErrorCode::kUnsupported,
          "has format version " + std::to_string(version) + ", and xlawire reads only 0"};
}

}  // namespace detail

/// Calls `visit(index, array)` for each array in an argument, in order and through nested tuples.
TensorResult<void> for_each_array(const FramedArgument& argument,
                                  const std::invocable<TupleIndex, const ArrayView&> auto& visit) {
  return detail::walk_framed(
      argument, argument, [](auto& same, std::size_t /*member*/) -> auto& { return same; },
      [&](auto& /*same*/, TupleIndex index, const detail::FramedLeaf& leaf) {
        visit(index, leaf.array);
        return TensorResult<void>();
      });
}

/// Copies an argument, bit for bit, and completes its shape as `make_literal` does. It refuses
/// nothing that XLA can write, even if XLA could not load the result.
inline TensorResult<LiteralProto> to_literal(const FramedArgument& argument) {
  LiteralProto literal = detail::empty_literal(argument.shape);
  const auto copied = detail::walk_framed(
      argument, literal, detail::kLiteralMember,
      [](LiteralProto& member, TupleIndex /*index*/, const detail::FramedLeaf& leaf) {
        return detail::copy_leaf(member, leaf);
      });
  if (!copied) return copied.error();
  detail::complete_literal(literal);
  return literal;
}

namespace detail {

/// A template only so that files which never call it do not compile a decoder.
template <std::same_as<ShapeProto> Shape>
TensorResult<FramedArgument> take_argument(Reader& reader,
                                           const HloInputs::LiteralDescriptor& descriptor,
                                           const Limits& limits) {
  using enum TensorErrorCode;
  constexpr std::size_t kLengthSize = 8;
  if (descriptor.version != 0) return version_error(descriptor.version);
  if (descriptor.argument_size_bytes > reader.remaining().size()) {
    return TensorError{kCutOff, "cut off after " + std::to_string(reader.remaining().size()) +
                                    " of its " + std::to_string(descriptor.argument_size_bytes) +
                                    " bytes"};
  }
  const ByteSpan frame =
      reader.remaining().first(static_cast<std::size_t>(descriptor.argument_size_bytes));
  reader.advance(frame.size());
  if (frame.size() < kLengthSize ||
      load_little<std::uint64_t>(frame.data()) > frame.size() - kLengthSize) {
    return TensorError{kBadFrame, "its shape is longer than the argument"};
  }
  const auto shape_size = static_cast<std::size_t>(load_little<std::uint64_t>(frame.data()));
  auto shape = decode<Shape>(frame.subspan(kLengthSize, shape_size), limits);
  if (!shape) return frame_error(shape.error());

  FramedArgument argument{std::move(*shape), frame.subspan(kLengthSize + shape_size)};
  const auto checked = for_each_array(argument, [](TupleIndex, const ArrayView&) {});
  if (!checked) return checked.error();
  return argument;
}

}  // namespace detail

/// Decodes a framed snapshot's header and shapes, and checks every size. The elements are neither
/// copied nor read: the result borrows them from `input`, which may be a mapped file.
template <ByteRange R>
  requires std::ranges::borrowed_range<R>
TensorResult<FramedSnapshot> view_framed(R&& input, const Limits& limits = {}) {
  Reader reader(input);
  auto header = decode_length_delimited<HloUnoptimizedSnapshot>(reader, limits);
  if (!header) return detail::frame_error(header.error());
  if (header->version != 0) return detail::version_error(header->version).at("the snapshot");

  FramedSnapshot snapshot{std::move(*header)};
  for (const HloInputs& partition : std::as_const(snapshot.header.partitions)) {
    std::vector<FramedArgument>& arguments = snapshot.partitions.emplace_back();
    for (const auto& descriptor : partition.arguments_descriptors) {
      auto argument = detail::take_argument<ShapeProto>(reader, descriptor, limits);
      if (!argument) {
        return argument.error().at("argument " + std::to_string(arguments.size()) +
                                   " of partition " +
                                   std::to_string(snapshot.partitions.size() - 1));
      }
      arguments.push_back(std::move(*argument));
    }
  }
  if (reader.at_end()) return snapshot;
  return TensorError{TensorErrorCode::kBadFrame,
                     std::to_string(reader.remaining().size()) + " bytes follow the last argument"};
}

/// The ordinary message, with copies of the arguments in place of their descriptors. Descriptors
/// stay only where they have unknown fields.
inline TensorResult<HloUnoptimizedSnapshot> to_snapshot(FramedSnapshot framed) {
  for (std::size_t i = 0; HloInputs & partition : framed.header.partitions) {
    for (const FramedArgument& argument : framed.partitions.at(i++)) {
      auto literal = to_literal(argument);
      if (!literal) return literal.error();
      partition.arguments.push_back(std::move(*literal));
    }
    const auto is_plain = [](const auto& descriptor) { return descriptor.unknown_fields.empty(); };
    if (std::ranges::all_of(partition.arguments_descriptors, is_plain)) {
      partition.arguments_descriptors = {};
    }
  }
  return std::move(framed.header);
}

/// Decodes a whole framed snapshot. The message does not refer to the input.
template <ByteRange R>
TensorResult<HloUnoptimizedSnapshot> decode_framed(R&& input, const Limits& limits = {}) {
  return view_framed(input, limits).and_then(to_snapshot);
}

}  // namespace xlawire::inline XLAWIRE_ABI
