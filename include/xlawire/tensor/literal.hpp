// Reading a `LiteralProto` as typed arrays, and building one from them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlawire/tensor/array.hpp"
#include "xlawire/tensor/loadable.hpp"
#include "xlawire/tensor/shape.hpp"
#include "xlawire/xla/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The way through nested tuples to one of their arrays; empty for a value that is no tuple.
using TupleIndex = std::span<const std::size_t>;

namespace detail {

/// Calls `use` with the field that holds the elements. Needs a type that arrays have.
template <class Literal>
auto with_elements(Literal& literal, PrimitiveType type, const auto& use) {
  using enum PrimitiveType;
  // clang-format off
  switch (type) {
    case kPred: return use(literal.preds);
    case kS1: return use(literal.s1s);
    case kS2: return use(literal.s2s);
    case kS4: return use(literal.s4s);
    case kS8: return use(literal.s8s);
    case kS16: return use(literal.s16s);
    case kS32: return use(literal.s32s);
    case kS64: return use(literal.s64s);
    case kU1: return use(literal.u1s);
    case kU2: return use(literal.u2s);
    case kU4: return use(literal.u4s);
    case kU16: return use(literal.u16s);
    case kU32: return use(literal.u32s);
    case kU64: return use(literal.u64s);
    case kF32: return use(literal.f32s);
    case kF64: return use(literal.f64s);
    case kC64: return use(literal.c64s);
    case kC128: return use(literal.c128s);
    case kF16: return use(literal.f16s);
    case kBf16: return use(literal.bf16s);
    case kF8e5m2: return use(literal.f8e5m2s);
    case kF8e4m3: return use(literal.f8e4m3s);
    case kF8e3m4: return use(literal.f8e3m4s);
    case kF8e4m3fn: return use(literal.f8e4m3fns);
    case kF8e5m2fnuz: return use(literal.f8e5m2fnuzs);
    case kF8e4m3fnuz: return use(literal.f8e4m3fnuzs);
    case kF8e4m3b11fnuz: return use(literal.f8e4m3b11fnuzs);
    case kF8e8m0fnu: return use(literal.f8e8m0fnus);
    case kF6e3m2fn: return use(literal.f6e3m2fns);
    case kF6e2m3fn: return use(literal.f6e2m3fns);
    case kF4e2m1fn: return use(literal.f4e2m1fns);
    default: return use(literal.u8s);
  }
  // clang-format on
}

/// Where that field lies in a `LiteralProto`, by which reflection finds its name and number.
inline std::size_t elements_offset(PrimitiveType type) {
  const LiteralProto literal;
  return with_elements(literal, type, [&](const auto& field) {
    return distance(reinterpret_cast<const Byte*>(&literal), reinterpret_cast<const Byte*>(&field));
  });
}

/// Only the 16-bit types are numbers of several bytes in a `Bytes` field.
constexpr Packing packing_in_literal(const ElementFormat& format) noexcept {
  return format.bits == 16 ? Packing::kLittleEndian : Packing::kNative;
}

/// Fills the elements' field with `size` zero bytes and returns them; empty without memory.
inline std::optional<std::span<Byte>> allocate_elements(LiteralProto& literal, PrimitiveType type,
                                                        std::size_t size) {
  return with_elements(literal, type, [size](auto& field) -> std::optional<std::span<Byte>> {
    if (!field.resize(Memory::heap(), size / sizeof(field[0]))) return std::nullopt;
    return std::span(reinterpret_cast<Byte*>(field.data()), size);
  });
}

inline std::string tuple_place(TupleIndex index) {
  const auto step = [&](std::size_t i) { return std::to_string(index[i]); };
  return std::string("tuple member ").append(joined(index.size(), ".", step));
}

/// Walks nested tuples. `member(value, i)` gives a member of a tuple, and
/// `leaf(value, shape, index)` handles all that is neither tuple nor token.
template <class Value>
TensorResult<void> walk_tuples(Value& value, const ShapeProto& shape,
                               std::vector<std::size_t>& index, const auto& member,
                               const auto& leaf) {
  if (shape.element_type == PrimitiveType::kToken) return {};
  if (shape.element_type != PrimitiveType::kTuple) {
    TensorResult<void> visited = leaf(value, shape, TupleIndex(index));
    return visited || index.empty() ? visited : visited.error().at(tuple_place(index));
  }
  index.push_back(0);
  for (const ShapeProto& member_shape : shape.tuple_shapes) {
    auto walked = walk_tuples(member(value, index.back()), member_shape, index, member, leaf);
    if (!walked) return walked;
    ++index.back();
  }
  index.pop_back();
  return {};
}

/// The `member` for a walk over a `LiteralProto`.
inline constexpr auto kLiteralMember = [](auto& tuple, std::size_t i) -> auto& {
  return tuple.tuple_literals[i];
};

/// Checks that a literal's members are those that its shape lists.
inline TensorResult<void> check_members(const LiteralProto& literal) {
  const Repeated<ShapeProto>& shapes = literal.shape->tuple_shapes;
  if (literal.tuple_literals.size() != shapes.size()) {
    return count_error(*literal.shape, shapes.size(), literal.tuple_literals.size(), "members");
  }
  for (std::size_t i = 0; const LiteralProto& member : literal.tuple_literals) {
    const ShapeProto& listed = shapes[i++];
    if (member.shape->element_type != listed.element_type ||
        member.shape->dimensions != listed.dimensions ||
        member.shape->tuple_shapes.size() != listed.tuple_shapes.size()) {
      return shape_error(TensorErrorCode::kBadShape, *member.shape,
                         "stands where its tuple lists " + to_string(listed));
    }
    if (auto checked = check_members(member); !checked) return checked;
  }
  return {};
}

}  // namespace detail

/// Checks an array literal against its shape. The view borrows the literal's elements.
inline TensorResult<ArrayView> view_array(const LiteralProto& literal) {
  if (!literal.shape) return TensorError{TensorErrorCode::kBadShape, "the literal has no shape"};
  const auto format = detail::array_format(*literal.shape);
  if (!format) return format.error();
  const auto bytes =
      detail::with_elements(literal, literal.shape->element_type, [](const auto& field) {
        return std::span(reinterpret_cast<const Byte*>(field.data()),
                         field.size() * sizeof(field[0]));
      });
  return ArrayView::make(*literal.shape, bytes, detail::packing_in_literal(*format),
                         literal.dynamic_sizes);
}
TensorResult<ArrayView> view_array(const LiteralProto&& literal) = delete;

/// Copies the values of an array literal, in row-major order. Nothing is rounded: `T` must hold
/// every value of the element type.
template <Element T>
TensorResult<Array<T>> to_array(const LiteralProto& literal) {
  return view_array(literal).and_then([](const ArrayView& view) { return to_array<T>(view); });
}

/// Calls `visit(index, array)` for each array in a literal, in order and through nested tuples.
/// Tokens are passed over. Stops at the first array that is malformed.
TensorResult<void> for_each_array(const LiteralProto& literal,
                                  const std::invocable<TupleIndex, const ArrayView&> auto& visit) {
  if (auto checked = detail::check_members(literal); !checked) return checked;
  std::vector<std::size_t> path;
  return detail::walk_tuples(
      literal, *literal.shape, path, detail::kLiteralMember,
      [&](const LiteralProto& leaf, const ShapeProto& /*shape*/, TupleIndex index) {
        return view_array(leaf).transform([&](const ArrayView& array) { visit(index, array); });
      });
}

/// An array literal from values in row-major order, whatever the shape's layout. Floating-point
/// types round to nearest; a value that an integer type lacks is an error. A dynamic shape takes
/// the real size of every dimension, and that many values; without sizes it fills its bounds.
///
/// XLA can load the result: the shape is completed as XLA needs it, or refused.
template <std::ranges::input_range R>
  requires Element<std::ranges::range_value_t<R>>
TensorResult<LiteralProto> make_literal(const ShapeProto& shape, R&& values,
                                        Repeated<std::int32_t> dynamic_sizes = {},
                                        AllowUnloadable allow = AllowUnloadable::kNo) {
  using T = std::ranges::range_value_t<R>;
  const auto geometry = detail::geometry_of(shape, dynamic_sizes);
  if (!geometry) return geometry.error();
  LiteralProto literal{.shape = shape, .dynamic_sizes = std::move(dynamic_sizes)};
  detail::complete_literal(literal);
  if (auto checked = detail::check_loadable(literal, allow); !checked) return checked.error();
  if constexpr (std::ranges::sized_range<R>) {
    const auto given = static_cast<std::size_t>(std::ranges::size(values));
    if (given != geometry->count) return detail::count_error(shape, geometry->count, given);
  }
  const detail::ElementFormat& format = geometry->format;
  const auto bytes = detail::allocate_elements(literal, shape.element_type,
                                               geometry->stored_count * format.size());
  if (!bytes) return detail::out_of_memory();

  auto next = std::ranges::begin(values);
  std::size_t taken = 0;
  bool fits = true;
  geometry->for_each_run([&](std::size_t first, detail::Run run) {
    for (; fits && run.count != 0 && next != std::ranges::end(values); --run.count, ++next) {
      Byte* to = bytes->data() + first * format.size();
      fits = detail::store_element<T>(to, format, *next);
      first += run.stride;
      ++taken;
    }
  });
  if (!fits) {
    return detail::shape_error(TensorErrorCode::kBadValue, shape,
                               "cannot hold the value at index " + std::to_string(taken - 1));
  }
  if (taken != geometry->count) return detail::count_error(shape, geometry->count, taken);
  if (next != std::ranges::end(values)) {
    return detail::shape_error(TensorErrorCode::kWrongCount, shape, "was given too many elements");
  }
  if (detail::packing_in_literal(format) != Packing::kNative) {
    detail::swap_if_big_endian(*bytes, format.size());
  }
  return literal;
}

/// The same from a list: `make_literal(make_shape(PrimitiveType::kBf16, {2}), {0.5, 1.5})`.
template <Element T>
TensorResult<LiteralProto> make_literal(const ShapeProto& shape, std::initializer_list<T> values,
                                        Repeated<std::int32_t> dynamic_sizes = {},
                                        AllowUnloadable allow = AllowUnloadable::kNo) {
  return make_literal(shape, std::span(values), std::move(dynamic_sizes), allow);
}

/// Joins literals, and completes their shapes as `make_literal` does. It checks nothing.
inline LiteralProto make_tuple_literal(Repeated<LiteralProto> members) {
  Repeated<ShapeProto> shapes;
  for (LiteralProto& member : members) {
    detail::complete_literal(member);
    shapes.push_back(*member.shape);
  }
  return {.shape = make_tuple_shape(std::move(shapes)), .tuple_literals = std::move(members)};
}

}  // namespace xlawire::inline XLAWIRE_ABI
