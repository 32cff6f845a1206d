// Shapes in the notation of HLO text.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class ShowLayout : bool { kNo, kYes };

/// The size of a dynamic dimension that has no bound.
inline constexpr std::int64_t kUnboundedSize = std::numeric_limits<std::int64_t>::min();

namespace detail {

/// Empty for a type that is newer than this library.
inline std::string_view type_name(PrimitiveType type) noexcept {
  static constexpr auto kNames = [] {
    std::array<std::array<char, 24>, kNamedValues<PrimitiveType>.size()> names{};
    for (const auto& [value, name] : kNamedValues<PrimitiveType>) {
      const std::string_view upper = value == PrimitiveType::kOpaqueType ? "OPAQUE" : name;
      std::ranges::transform(upper, names[static_cast<std::size_t>(value)].begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      });
    }
    return names;
  }();
  const auto index = static_cast<std::size_t>(type);
  return index < kNames.size() ? kNames[index].data() : "";
}

inline bool is_dynamic_dimension(const ShapeProto& shape, std::size_t dimension) noexcept {
  return dimension < shape.is_dynamic_dimension.size() && shape.is_dynamic_dimension[dimension];
}

/// `item(0)` to `item(count - 1)`, with `separator` between them.
std::string joined(std::size_t count, std::string_view separator, const auto& item) {
  std::string text;
  for (std::size_t i = 0; i != count; ++i) text.append(i == 0 ? "" : separator).append(item(i));
  return text;
}

/// Where the functions below write.
template <class Out>
concept ShapeOutput = requires(Out& out) {
  out.put('[');
  out.put(std::string_view());
  out.put_integer(std::int64_t{});
};

struct StringOutput {
  std::string text{};
  void put(char c) { text += c; }
  void put(std::string_view more) { text += more; }
  void put_integer(std::int64_t number) { text += std::to_string(number); }
};

void put_type(ShapeOutput auto& out, PrimitiveType type) {
  const std::string_view name = type_name(type);
  if (!name.empty()) return out.put(name);
  out.put("type");
  out.put_integer(static_cast<std::int64_t>(type));
}

void put_numbers(ShapeOutput auto& out, std::span<const std::int64_t> numbers) {
  for (const std::int64_t& number : numbers) {
    if (&number != numbers.data()) out.put(',');
    out.put_integer(number);
  }
}

/// What precedes a member of a long list. XLA marks every fifth with its index.
void put_separator(ShapeOutput auto& out, std::size_t index) {
  constexpr std::size_t kMarkEvery = 5;
  if (index == 0) return;
  out.put(", ");
  if (index % kMarkEvery != 0) return;
  out.put("/*index=");
  out.put_integer(static_cast<std::int64_t>(index));
  out.put("*/");
}

template <ShapeOutput Out>
void put_shape(Out& out, const ShapeProto& shape, ShowLayout show);

inline bool has_layout_details(const LayoutProto& layout) noexcept {
  return !layout.tiles.empty() || layout.tail_padding_alignment_in_elements > 1 ||
         layout.index_primitive_type != PrimitiveType() ||
         layout.pointer_primitive_type != PrimitiveType() || layout.element_size_in_bits != 0 ||
         layout.memory_space != 0 || !layout.split_configs.empty() || layout.physical_shape ||
         layout.dynamic_shape_metadata_prefix_bytes > 0;
}

/// What follows the colon in `{1,0:T(8,128)S(1)}`.
XLAWIRE_NOINLINE void put_layout_details(ShapeOutput auto& out, const LayoutProto& layout) {
  const auto put = [&](bool is_set, std::string_view opening, auto value) {
    if (!is_set) return;
    out.put(opening);
    if constexpr (std::integral<decltype(value)>) {
      out.put_integer(value);
    } else {
      put_type(out, value);
    }
    out.put(')');
  };
  if (!layout.tiles.empty()) out.put('T');
  for (const TileProto& tile : layout.tiles) {
    out.put('(');
    for (const std::int64_t& size : tile.dimensions) {
      if (&size != tile.dimensions.data()) out.put(',');
      // In a tile, that number means that the dimension is combined with the next.
      size == kUnboundedSize ? out.put('*') : out.put_integer(size);
    }
    out.put(')');
  }
  const std::int64_t alignment = layout.tail_padding_alignment_in_elements;
  put(alignment > 1, "L(", alignment);
  put(layout.index_primitive_type != PrimitiveType(), "#(", layout.index_primitive_type);
  put(layout.pointer_primitive_type != PrimitiveType(), "*(", layout.pointer_primitive_type);
  put(layout.element_size_in_bits != 0, "E(", layout.element_size_in_bits);
  put(layout.memory_space != 0, "S(", layout.memory_space);
  if (!layout.split_configs.empty()) out.put("SC");
  for (const SplitConfigProto& split : layout.split_configs) {
    out.put('(');
    out.put_integer(split.dimension);
    out.put(':');
    put_numbers(out, split.split_indices);
    out.put(')');
  }
  if (layout.physical_shape) {
    out.put("P(");
    put_shape(out, *layout.physical_shape, ShowLayout::kYes);
    out.put(')');
  }
  const std::int64_t prefix = layout.dynamic_shape_metadata_prefix_bytes;
  put(prefix > 0, "M(", prefix);
}

template <ShapeOutput Out>
void put_shape(Out& out, const ShapeProto& shape, ShowLayout show) {
  const PrimitiveType type = shape.element_type;
  if (type == PrimitiveType::kTuple || type == PrimitiveType::kBuffer) {
    out.put(type == PrimitiveType::kTuple ? "(" : "b(");
    for (std::size_t i = 0; const ShapeProto& member : shape.tuple_shapes) {
      put_separator(out, i++);
      put_shape(out, member, show);
    }
    return out.put(')');
  }
  put_type(out, type);
  out.put('[');
  for (std::size_t i = 0; const std::int64_t size : shape.dimensions) {
    if (i != 0) out.put(',');
    const bool is_dynamic = is_dynamic_dimension(shape, i++);
    if (is_dynamic) out.put(size == kUnboundedSize ? "?" : "<=");
    if (!is_dynamic || size != kUnboundedSize) out.put_integer(size);
  }
  out.put(']');
  if (show == ShowLayout::kNo) return;
  const LayoutProto& layout = *shape.layout;
  const bool has_details = has_layout_details(layout);
  if (!has_details && layout.minor_to_major.empty()) return;
  out.put('{');
  put_numbers(out, layout.minor_to_major);
  if (has_details) {
    out.put(':');
    put_layout_details(out, layout);
  }
  out.put('}');
}

}  // namespace detail

/// As in `bf16`. A type that is newer than this library reads `type37`.
inline std::string to_string(PrimitiveType type) {
  detail::StringOutput out;
  detail::put_type(out, type);
  return std::move(out.text);
}

/// As XLA shows it: `f32[8,128]{1,0}`, `(s32[], pred[<=4]{0})`.
inline std::string to_string(const ShapeProto& shape, ShowLayout show = ShowLayout::kYes) {
  detail::StringOutput out;
  detail::put_shape(out, shape, show);
  return std::move(out.text);
}

/// As in `(f32[4]{0}, s32[]) -> f32[4]{0}`.
inline std::string to_string(const ProgramShapeProto& program, ShowLayout show = ShowLayout::kYes) {
  const auto parameter = [&](std::size_t i) { return to_string(program.parameters[i], show); };
  std::string text = "(";
  return text.append(detail::joined(program.parameters.size(), ", ", parameter))
      .append(") -> ")
      .append(to_string(*program.result, show));
}

}  // namespace xlawire::inline XLAWIRE_ABI
