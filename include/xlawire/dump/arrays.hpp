// Reads the arrays of a literal that is still encoded, one at a time.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <vector>

#include "xlawire/codec/decode.hpp"
#include "xlawire/dump/encoded.hpp"
#include "xlawire/tensor/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {
namespace detail {

inline const FieldSchema& elements_field(PrimitiveType type) {
  return *std::ranges::find(
      schema_of<LiteralProto>().fields, elements_offset(type),
      [](const FieldSchema& field) { return std::size_t{field.entry.offset}; });
}

inline TensorResult<LiteralProto> decode_literal(const EncodedMessage& literal) {
  return xlawire::decode<LiteralProto>(literal.joined().pieces[0])
      .transform_error([](const Error& cause) {
        const DumpError error = dump_error(cause);
        const bool is_memory = error.code == DumpErrorCode::kOutOfMemory;
        return TensorError{is_memory ? TensorErrorCode::kOutOfMemory : TensorErrorCode::kBadValue,
                           error.text};
      });
}

/// Calls `use(array)`. `outline` is `literal` without its elements.
TensorResult<void> with_array(const EncodedMessage& literal, const LiteralProto& outline,
                              const auto& use) {
  const FieldSchema& elements = elements_field(outline.shape->element_type);
  // Elements of a fixed size that come in one payload can be read where they lie.
  if (!is_varint(elements.type())) {
    if (const auto payloads = literal.payloads(elements); payloads.size() == 1) {
      return ArrayView::make(*outline.shape, payloads[0], Packing::kLittleEndian,
                             outline.dynamic_sizes)
          .transform(use);
    }
  }
  const TensorResult<LiteralProto> whole = decode_literal(literal);
  if (!whole) return whole.error();
  return view_array(*whole).transform(use);
}

/// A literal in both forms, for `walk_tuples`.
struct LiteralNode {
  EncodedMessage encoded;
  const LiteralProto* outline;
  std::vector<LiteralNode> members{};

  LiteralNode(const EncodedMessage& literal, const LiteralProto& its_outline)
      : encoded(literal), outline(&its_outline) {
    for (const EncodedMessage& member : literal.children(*literal.type->find("tuple_literals"))) {
      members.emplace_back(member, outline->tuple_literals[members.size()]);
    }
  }
};

}  // namespace detail

/// Calls `visit(index, array, leaf)` for each array of an encoded `LiteralProto`, in order and
/// through nested tuples. `leaf` is the array's own literal without its elements. It holds one
/// array in memory at a time, and none if its elements can be read where they lie.
TensorResult<void> for_each_array(
    const EncodedMessage& literal,
    const std::invocable<TupleIndex, const ArrayView&, const LiteralProto&> auto& visit) {
  using detail::LiteralNode;
  detail::expect(literal.type->is<LiteralProto>(), "for_each_array needs a LiteralProto");
  const TensorResult<LiteralProto> outline = detail::decode_literal(literal.without_elements());
  if (!outline) return outline.error();
  if (auto checked = detail::check_members(*outline); !checked) return checked;
  LiteralNode root(literal, *outline);
  std::vector<std::size_t> path;
  return detail::walk_tuples(
      root, *outline->shape, path,
      [](LiteralNode& tuple, std::size_t i) -> auto& { return tuple.members[i]; },
      [&](const LiteralNode& leaf, const ShapeProto& /*shape*/, TupleIndex index) {
        return detail::with_array(leaf.encoded, *leaf.outline, [&](const ArrayView& array) {
          visit(index, array, *leaf.outline);
        });
      });
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
