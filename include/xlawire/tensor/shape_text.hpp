// Shapes in the notation of HLO text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "xlawire/xla/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class ShowLayout : bool { kNo, kYes };

/// The size of a dynamic dimension that has no bound.
inline constexpr std::int64_t kUnboundedSize = std::numeric_limits<std::int64_t>::min();

/// As in `bf16`. A type that is newer than this library reads `type37`.
inline std::string to_string(PrimitiveType type) {
  if (type == PrimitiveType::kOpaqueType) return "opaque";
  if (!is_known(type)) return "type" + std::to_string(static_cast<std::int32_t>(type));
  std::string name(enum_name(type));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

/// As XLA shows it: `f32[8,128]{1,0}`, `(s32[], pred[<=4]{0})`.
inline std::string to_string(const ShapeProto& shape, ShowLayout show = ShowLayout::kYes);

namespace detail {

inline bool is_dynamic_dimension(const ShapeProto& shape, std::size_t dimension) noexcept {
  return dimension < shape.is_dynamic_dimension.size() && shape.is_dynamic_dimension[dimension];
}

/// `item(0)` to `item(count - 1)`, with `separator` between them.
std::string joined(std::size_t count, std::string_view separator, const auto& item) {
  std::string text;
  for (std::size_t i = 0; i != count; ++i) text.append(i == 0 ? "" : separator).append(item(i));
  return text;
}

inline std::string number_list(const Repeated<std::int64_t>& numbers) {
  return joined(numbers.size(), ",", [&](std::size_t i) { return std::to_string(numbers[i]); });
}

inline std::string layout_text(const LayoutProto& layout) {
  std::string extras = layout.tiles.empty() ? "" : "T";
  const auto add = [&](std::string_view mark, const std::string& value) {
    extras.append(mark).append("(").append(value).append(")");
  };
  for (const TileProto& tile : layout.tiles) {
    add("", joined(tile.dimensions.size(), ",", [&](std::size_t i) {
          // In a tile, that number means that the dimension is combined with the next.
          return tile.dimensions[i] == kUnboundedSize ? "*" : std::to_string(tile.dimensions[i]);
        }));
  }
  if (layout.tail_padding_alignment_in_elements > 1) {
    add("L", std::to_string(layout.tail_padding_alignment_in_elements));
  }
  if (layout.index_primitive_type != PrimitiveType()) {
    add("#", to_string(layout.index_primitive_type));
  }
  if (layout.pointer_primitive_type != PrimitiveType()) {
    add("*", to_string(layout.pointer_primitive_type));
  }
  if (layout.element_size_in_bits != 0) add("E", std::to_string(layout.element_size_in_bits));
  if (layout.memory_space != 0) add("S", std::to_string(layout.memory_space));
  if (!layout.split_configs.empty()) extras += "SC";
  for (const SplitConfigProto& split : layout.split_configs) {
    add("", std::to_string(split.dimension) + ":" + number_list(split.split_indices));
  }
  if (layout.physical_shape) add("P", to_string(*layout.physical_shape));
  if (layout.dynamic_shape_metadata_prefix_bytes > 0) {
    add("M", std::to_string(layout.dynamic_shape_metadata_prefix_bytes));
  }
  std::string text = "{";
  return text.append(number_list(layout.minor_to_major))
      .append(extras.empty() ? "" : ":")
      .append(extras)
      .append("}");
}

}  // namespace detail

inline std::string to_string(const ShapeProto& shape, ShowLayout show) {
  const PrimitiveType type = shape.element_type;
  if (type == PrimitiveType::kTuple || type == PrimitiveType::kBuffer) {
    const auto member = [&](std::size_t i) {
      std::string text;
      if (i != 0 && i % 5 == 0) text.append("/*index=").append(std::to_string(i)).append("*/");
      return text.append(to_string(shape.tuple_shapes[i], show));
    };
    std::string text = type == PrimitiveType::kTuple ? "(" : "b(";
    return text.append(detail::joined(shape.tuple_shapes.size(), ", ", member)).append(")");
  }
  const auto dimension = [&](std::size_t i) {
    const std::int64_t size = shape.dimensions[i];
    if (!detail::is_dynamic_dimension(shape, i)) return std::to_string(size);
    return size == kUnboundedSize ? "?" : std::string("<=").append(std::to_string(size));
  };
  std::string text =
      to_string(type) + "[" + detail::joined(shape.dimensions.size(), ",", dimension);
  text += "]";
  if (show == ShowLayout::kYes && shape.layout) {
    const std::string layout = detail::layout_text(*shape.layout);
    if (layout != "{}") text += layout;
  }
  return text;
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
