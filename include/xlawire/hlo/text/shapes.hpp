// Reads shapes. tensor/shape_text.hpp prints them.
#pragma once

#include <cstdint>
#include <numeric>
#include <string_view>

#include "xlawire/hlo/infer/shapes.hpp"
#include "xlawire/hlo/text/reader.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Roughly what one array or tuple takes in memory, without its members.
inline constexpr std::size_t kBytesPerShape = sizeof(ShapeProto) + sizeof(LayoutProto) + 96;

inline bool is_at_shape(const Cursor& in) {
  if (in.peek() == '(') return true;
  const std::string_view word = in.word();
  return in.after(word) == (word == "b" ? '(' : '[') && !word.empty();
}

inline bool read_type(Reader& in, PrimitiveType& type) {
  const std::string_view word = in.word();
  const auto known = type_named(word);
  if (!known) return in.expected("a shape, such as f32[2,3]");
  type = *known;
  in.skip(word);
  return true;
}

/// What follows the colon in `{1,0:T(8,128)S(1)}`.
XLAWIRE_NOINLINE inline bool read_layout_details(Reader& in, LayoutProto& layout) {
  const auto in_brackets = [&](auto& value) {
    return in.expect('(') && in.value(value) && in.expect(')');
  };
  const auto type = [&](PrimitiveType& value) {
    return in.expect('(') && read_type(in, value) && in.expect(')');
  };
  const auto number = [&](std::int64_t& value) { return in.value(value); };
  const auto tile_size = [&](std::int64_t& size) {
    size = kUnboundedSize;
    return in.accept('*') || in.value(size);
  };
  const auto each_bracket = [&]<class T>(Repeated<T>& items, const auto& read) {
    do {
      if (!in.charge(sizeof(T)) || !read(items.emplace_back())) return false;
    } while (in.peek() == '(');
    return true;
  };
  // XLA once marked how each dimension of a sparse array is stored, and now passes over that.
  const auto level = [&] {
    in.skip(in.word());
    in.accept('+');
    in.accept('~');
    return true;
  };
  return (!in.accept_word("D") || in.sequence("(", ',', ")", level)) &&
         (!in.accept_word("T") || each_bracket(layout.tiles,
                                               [&](TileProto& tile) {
                                                 return in.list("(", ",", ")", tile.dimensions,
                                                                tile_size);
                                               })) &&
         (!in.accept_word("L") || in_brackets(layout.tail_padding_alignment_in_elements)) &&
         (!in.accept('#') || type(layout.index_primitive_type)) &&
         (!in.accept('*') || type(layout.pointer_primitive_type)) &&
         (!in.accept_word("E") || in_brackets(layout.element_size_in_bits)) &&
         (!in.accept_word("S") || in_brackets(layout.memory_space)) &&
         (!in.accept_word("SC") ||
          each_bracket(layout.split_configs,
                       [&](SplitConfigProto& split) {
                         return in.expect('(') && in.value(split.dimension) &&
                                in.list(":", ",", ")", split.split_indices, number);
                       })) &&
         (!in.accept_word("P") ||
          in.nested([&] { return in_brackets(layout.physical_shape.mut()); }, 2)) &&
         (!in.accept_word("M") || in_brackets(layout.dynamic_shape_metadata_prefix_bytes));
}

/// A brace after a shape may also open a computation or a literal.
inline bool is_at_layout(const Cursor& in) {
  if (in.peek() != '{') return false;
  const char next = in.at(in.token_from(in.position() + 1));
  return is_digit(next) || next == ':' || (next == '}' && in.position()[-1] == ']');
}

inline bool read_layout(Reader& in, LayoutProto& layout) {
  in.accept('{');
  if (is_digit(in.peek()) &&
      !in.list("", ",", "", layout.minor_to_major, [&](std::int64_t& d) { return in.value(d); })) {
    return false;
  }
  return (!in.accept(':') || read_layout_details(in, layout)) && in.expect('}');
}

/// Without a layout an array is row-major. With `values_follow`, braces that stand apart from the
/// shape hold a literal's values.
inline bool read_array_shape(Reader& in, ShapeProto& shape, bool values_follow = false) {
  const char* start = in.position();
  const auto dimension = [&](std::int64_t& size) {
    const bool is_unbounded = in.accept('?');
    const bool is_bounded = !is_unbounded && in.accept('<');
    shape.is_dynamic_dimension.push_back(is_unbounded || is_bounded);
    size = kUnboundedSize;
    return is_unbounded || ((!is_bounded || in.expect('=')) && in.value(size));
  };
  if (!read_type(in, shape.element_type) || !in.list("[", ",", "]", shape.dimensions, dimension))
    return false;
  if (!is_array(shape))
    return shape.dimensions.empty() || in.fail(start, {"only an array has dimensions"});
  if (rank_of(shape) > kMaxRank)
    return in.fail(TextErrorCode::kOutOfRange, start,
                   {"a shape has at most ", kMaxRank, " dimensions"});
  LayoutProto& layout = shape.layout.mut();
  layout.tail_padding_alignment_in_elements = 1;
  if (is_at_layout(in) && (!values_follow || in.position()[-1] == ']')) {
    if (!read_layout(in, layout)) return false;
  } else {
    layout.minor_to_major.resize(shape.dimensions.size());
    std::iota(layout.minor_to_major.rbegin(), layout.minor_to_major.rend(), 0);
  }
  const char* flaw = array_flaw(shape);
  return flaw == nullptr || in.fail(start, {to_string(shape), " ", flaw});
}

inline bool read_shape(Reader& in, ShapeProto& shape) {
  if (!in.charge(kBytesPerShape)) return false;
  const bool is_buffer = in.peek() == 'b' && in.accept_word("b");
  if (!is_buffer && in.peek() != '(') return read_array_shape(in, shape);
  const char* start = in.position();
  shape.element_type = is_buffer ? PrimitiveType::kBuffer : PrimitiveType::kTuple;
  return in.nested([&] {
    return in.list("(", ",", ")", shape.tuple_shapes,
                   [&](ShapeProto& member) { return read_shape(in, member); });
  }) && (!is_buffer || (shape.tuple_shapes.size() == 1 && is_array(shape.tuple_shapes[0])) ||
         in.fail(start, {"a buffer holds one array"}));
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
