// One answer for each thing that HLO can encode in several ways.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "xlawire/hlo/graph.hpp"
#include "xlawire/hlo/graph/device_order.hpp"
#include "xlawire/tensor/element.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

using DeviceGroups = std::vector<std::vector<std::int64_t>>;

namespace detail {

inline HloResult<DeviceGroups> groups_in(const DeviceOrder& order) {
  const auto devices = order.devices();
  if (!devices) return devices.error();
  DeviceGroups groups;
  const auto size = static_cast<std::ptrdiff_t>(order.group_size);
  for (auto first = devices->begin(); first != devices->end(); first += size) {
    groups.emplace_back(first, first + size);
  }
  return groups;
}

/// The element that an id names, in a table that counts from `first`. Null if there is none.
template <class T>
const T* table_entry(const Repeated<T>& table, std::int64_t id, std::int64_t first) noexcept {
  if (id < first || std::cmp_greater_equal(id - first, table.size())) return nullptr;
  return &table[static_cast<std::size_t>(id - first)];
}

/// Null if its id is not in the module's table.
inline const Bytes* payload_bytes(const HloModuleProto& module, const Payload& payload) noexcept {
  const auto& source = payload.payload_source;
  if (!source.holds<"id">()) return &source.get<"value">();
  return table_entry(module.payloads, source.get<"id">(), 0);
}

/// The elements that an array takes room for. Empty on overflow.
inline std::optional<std::int64_t> padded_count(const ShapeProto& shape) {
  const LayoutProto& layout = *shape.layout;
  const std::size_t rank = shape.dimensions.size();
  const Numbers tile = layout.tiles.empty() ? Numbers() : Numbers(layout.tiles[0].dimensions);
  const bool has_order = is_permutation(layout.minor_to_major, rank);
  bool overflows = false;
  const auto times = [&](std::int64_t a, std::int64_t b) {
    overflows |= __builtin_mul_overflow(a, b, &a);
    return a;
  };
  const auto round_up = [&](std::int64_t size, std::int64_t step) {
    return step <= 1 ? size : times(size / step + (size % step != 0 ? 1 : 0), step);
  };
  std::int64_t count = 1;
  std::int64_t run = 1;  // Dimensions that the tile combines are padded as one.
  for (std::size_t i = std::max(rank, tile.size()); i-- != 0;) {
    if (i < rank) {
      const auto dimension =
          has_order ? static_cast<std::size_t>(layout.minor_to_major[i]) : rank - 1 - i;
      run = times(run, shape.dimensions[dimension]);
    }
    const std::int64_t step = i < tile.size() ? tile[tile.size() - 1 - i] : 1;
    if (step != kUnboundedSize || i == 0)
      count = times(count, round_up(std::exchange(run, 1), step));
  }
  count = round_up(count, layout.tail_padding_alignment_in_elements);
  return overflows ? std::nullopt : std::optional(count);
}

}  // namespace detail

/// The groups of a collective, from any of the four encodings. None means that all take part in
/// one.
inline HloResult<DeviceGroups> replica_groups(const HloInstructionProto& instruction) {
  if (detail::has_compact_groups(instruction)) {
    return detail::compact_groups(instruction).and_then(detail::groups_in);
  }
  DeviceGroups groups;
  for (const ReplicaGroup& group : detail::listed_groups(instruction)) {
    groups.emplace_back(group.replica_ids.begin(), group.replica_ids.end());
  }
  return groups;
}

/// How a sharding cuts an array. Both lists are empty if every device has all of it.
struct Tiling {
  /// Into how many parts each dimension is cut. Empty if one device has the whole array.
  std::vector<std::int64_t> tile_counts{};
  /// For each tile in row-major order, the devices that hold it, lowest first.
  DeviceGroups devices{};
  friend bool operator==(const Tiling&, const Tiling&) = default;
};

/// From any of the three encodings. For a tuple, pass each of its `tuple_shardings`.
inline HloResult<Tiling> tiling_of(const OpSharding& sharding) {
  auto grid = detail::tile_grid(sharding);
  if (!grid) return grid.error();
  if (!grid->order) return Tiling();
  auto devices = detail::groups_in(*grid->order);
  if (!devices) return devices.error();
  for (std::vector<std::int64_t>& holders : *devices) std::ranges::sort(holders);
  return Tiling{std::move(grid->tile_counts), *std::move(devices)};
}

/// Whether it stands in the instruction or in the module's `payloads`. Empty if there is none.
inline std::string_view backend_config(const HloModuleProto& module,
                                       const HloInstructionProto& instruction) noexcept {
  if (!instruction.backend_config_payload) return instruction.backend_config;
  const Bytes* bytes = detail::payload_bytes(module, *instruction.backend_config_payload);
  return bytes != nullptr ? bytes->view() : std::string_view();
}
inline std::string_view backend_config(Node node) noexcept {
  return backend_config(node.module(), *node);
}

/// One call in a stack. It borrows from the module.
struct StackFrame {
  std::string_view file{};
  std::string_view function{};
  std::int32_t line = 0;
  std::int32_t column = 0;
  friend bool operator==(const StackFrame&, const StackFrame&) = default;
};

/// The Python calls that made an instruction, innermost first. Older modules give only the file and
/// line of the innermost.
inline std::vector<StackFrame> stack_of(Node node) {
  using detail::table_entry;
  const StackFrameIndexProto& index = *node.module().stack_frame_index;
  const OpMetadata& metadata = *node->metadata;
  std::vector<StackFrame> stack;
  const auto* frame = table_entry(index.stack_frames, metadata.stack_frame_id, 1);
  // The size ends a chain that runs in a circle.
  for (; frame != nullptr && stack.size() != index.stack_frames.size();
       frame = table_entry(index.stack_frames, frame->parent_frame_id, 1)) {
    const auto* place = table_entry(index.file_locations, frame->file_location_id, 1);
    if (place == nullptr) break;
    const String* file = table_entry(index.file_names, place->file_name_id, 1);
    const String* function = table_entry(index.function_names, place->function_name_id, 1);
    if (file == nullptr || function == nullptr) break;
    stack.push_back({*file, *function, place->line, place->column});
  }
  if (stack.empty() && !metadata.source_file.empty()) {
    stack.push_back({metadata.source_file, {}, metadata.source_line, metadata.source_column});
  }
  return stack;
}

/// The bytes of all arrays in a shape. An array counts up to its bounds, with the padding and the
/// element size of its layout; without one, an element of under eight bits takes a byte.
inline HloResult<std::int64_t> byte_size(const ShapeProto& shape) {
  using enum PrimitiveType;
  const auto too_large = [&] { return detail::problem({shape, " has too many bytes to count"}); };
  std::int64_t bytes = 0;
  if (shape.element_type == kTuple || shape.element_type == kBuffer ||
      shape.element_type == kToken) {
    for (const ShapeProto& member : shape.tuple_shapes) {
      auto more = byte_size(member);
      if (!more) return more;
      if (__builtin_add_overflow(bytes, *more, &bytes)) return too_large();
    }
    return bytes;
  }
  const auto format = detail::format_of(shape.element_type);
  if (!format || std::ranges::any_of(shape.dimensions, [](auto size) { return size < 0; })) {
    return detail::problem({shape, " has no known size"});
  }
  const auto count = detail::padded_count(shape);
  const std::int64_t packed = shape.layout->element_size_in_bits;
  const std::int64_t each = packed > 0 ? packed : static_cast<std::int64_t>(format->size());
  if (!count || __builtin_mul_overflow(*count, each, &bytes)) return too_large();
  return packed > 0 ? bytes / 8 + (bytes % 8 != 0 ? 1 : 0) : bytes;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
