// The ways in which HLO lists devices without naming each: iotas and the axes of a mesh.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/hash_index.hpp"
#include "xlawire/xla/instruction.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// A few bytes can describe any number of devices, so a list has a limit.
inline constexpr std::int64_t kMostDevices = std::int64_t{1} << 22;

/// Empty if a size is below 1, or the product overflows.
inline std::optional<std::int64_t> product_of(Numbers sizes) noexcept {
  std::int64_t product = 1;
  for (const std::int64_t size : sizes) {
    if (size < 1 || __builtin_mul_overflow(product, size, &product)) return std::nullopt;
  }
  return product;
}

template <std::integral T>
bool is_permutation(const Repeated<T>& order, std::size_t size) {
  constexpr std::size_t kBits = 64;
  std::uint64_t first_seen = 0;  // Nearly every permutation fits here, with no allocation.
  std::vector<bool> later_seen(size > kBits ? size : 0);
  for (const T number : order) {
    if (number < 0 || std::cmp_greater_equal(number, size)) return false;
    const auto i = static_cast<std::size_t>(number);
    if (i < kBits ? (first_seen >> i & 1) != 0 : bool{later_seen[i]}) return false;
    if (i < kBits) {
      first_seen |= std::uint64_t{1} << i;
    } else {
      later_seen[i] = true;
    }
  }
  return order.size() == size;
}

/// `size` numbers, `stride` apart.
struct Axis {
  std::int64_t size;
  std::int64_t stride;
};

/// Devices in a row. `axes`, the slowest first, count through places, and a place stands for the
/// device that `listed` has there, or that `iota` counts there, or else for itself.
struct DeviceOrder {
  std::vector<Axis> axes{};
  Numbers listed{};
  std::vector<Axis> iota{};
  std::int64_t count = 1;
  /// How many in a row make a replica group, or hold the same tile.
  std::int64_t group_size = 1;

  [[nodiscard]] HloResult<std::vector<std::int64_t>> devices() const {
    if (count > kMostDevices) return problem({count, " devices are too many to list"});
    std::vector<std::int64_t> places = count_through(axes);
    const std::vector<std::int64_t> counted = count_through(iota);
    const Numbers named = iota.empty() ? listed : counted;
    if (named.empty()) return places;
    for (std::int64_t& place : places) place = named[static_cast<std::size_t>(place)];
    return places;
  }

 private:
  static std::vector<std::int64_t> count_through(const std::vector<Axis>& axes) {
    std::vector<std::int64_t> numbers{0};
    for (std::size_t left = axes.size(); left != 0; --left) {
      const Axis* axis = &axes[left - 1];
      const std::size_t inner = numbers.size();
      numbers.resize(inner * static_cast<std::size_t>(axis->size));
      for (std::size_t i = inner; i != numbers.size(); ++i) {
        numbers[i] = numbers[i - inner] + axis->stride;
      }
    }
    return numbers;
  }
};

/// The axes of a row-major array. Needs sizes that `product_of` accepts.
inline std::vector<Axis> row_major_axes(Numbers sizes) {
  std::vector<Axis> axes(sizes.size());
  std::int64_t stride = 1;
  for (std::size_t i = sizes.size(); i-- != 0; stride *= sizes[i]) axes[i] = {sizes[i], stride};
  return axes;
}

/// 0, 1, 2 and so on, reshaped and then transposed, to fill a grid.
template <std::integral T>
HloResult<DeviceOrder> iota_order(Numbers grid, Numbers reshape, const Repeated<T>& transpose) {
  const auto count = product_of(grid);
  if (!count || count != product_of(reshape) || reshape.empty()) {
    return problem({"devices in the shape ", reshape, " do not fill the grid ", grid});
  }
  if (!is_permutation(transpose, reshape.size())) {
    return problem({"the transpose of the devices ", reshape, " must name each dimension once"});
  }
  const std::vector<Axis> before = row_major_axes(reshape);
  DeviceOrder order{.count = *count};
  for (const T from : transpose) order.axes.push_back(before[static_cast<std::size_t>(from)]);
  return order;
}

inline HloResult<DeviceOrder> listed_order(Numbers grid, Numbers devices) {
  const auto count = product_of(grid);
  if (count != std::ssize(devices)) {
    return problem({devices.size(), " devices do not fill the grid ", grid});
  }
  std::vector<std::int64_t> sorted(devices.begin(), devices.end());
  std::ranges::sort(sorted);
  if (sorted[0] < 0) return problem({"the device ", sorted[0], " is negative"});
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    return problem({"the device ", *twice, " is listed twice"});
  }
  return DeviceOrder{.axes = {{*count, 1}}, .listed = devices, .count = *count};
}

/// Takes axes of a mesh, or factors of them, and then what is left over.
class MeshAxes {
 public:
  static HloResult<MeshAxes> of(const MeshProto& mesh) {
    std::vector<std::int64_t> sizes;
    sizes.reserve(mesh.axes.size());
    NameIndex names(mesh.axes.size());
    for (const MeshProto::MeshAxis& axis : mesh.axes) {
      if (!names.add(axis.name)) return problem({"a mesh has two axes named '", axis.name, "'"});
      sizes.push_back(axis.size);
    }
    const auto count = product_of(sizes);
    if (!count) return problem({"a mesh cannot have the sizes ", Numbers(sizes)});
    HloResult<DeviceOrder> order = DeviceOrder{.count = *count};
    if (!mesh.device_ids.empty()) {
      if (mesh.iota_transform) return problem({"a mesh has two orders of its devices"});
      order = listed_order(sizes, mesh.device_ids);
    } else if (const auto& iota = mesh.iota_transform) {
      order = iota_order(sizes, iota->reshape_dims, iota->transpose_perm);
      if (order) order->iota = order->axes;
    }
    if (!order) return order.error();
    order->axes.clear();
    return MeshAxes(*std::move(order), row_major_axes(sizes));
  }

  /// Returns how many places the axes have together.
  HloResult<std::int64_t> take(std::span<const AxisRefProto> references) {
    std::int64_t places = 1;
    for (const AxisRefProto& reference : references) {
      const std::int64_t index = reference.mesh_axis_index;
      if (index < 0 || index >= std::ssize(whole_)) {
        return problem({"the mesh has ", whole_.size(), " axes, and so no axis ", index});
      }
      Axis axis = whole_[static_cast<std::size_t>(index)];
      if (const auto& part = reference.sub_axis_info) {
        const auto upto = product_of(std::array{part->pre_size, part->size});
        if (!upto || axis.size % *upto != 0) {
          return problem(
              {"(", part->pre_size, ")", part->size, " is no part of an axis of size ", axis.size});
        }
        axis = {part->size, axis.stride * (axis.size / *upto)};
      }
      if (__builtin_mul_overflow(places, axis.size, &places)) return overlap();
      if (axis.size != 1) order_.axes.push_back(axis);
    }
    return places;
  }

  /// With `taken_are_groups`, the axes that were taken change fastest and span a group. Otherwise
  /// the others do.
  HloResult<DeviceOrder> finish(bool taken_are_groups) && {
    std::vector<Axis> taken = order_.axes;
    std::ranges::sort(taken, std::greater(), &Axis::stride);
    taken.push_back({1, 1});
    std::vector<Axis> rest;
    std::int64_t span = order_.count;
    std::int64_t rest_places = 1;
    for (const Axis& axis : taken) {
      const std::int64_t covered = axis.size * axis.stride;
      if (span % covered != 0) return overlap();
      rest.push_back({span / covered, covered});
      rest_places *= span / covered;
      span = axis.stride;
    }
    std::vector<Axis>& axes = order_.axes;
    axes.insert(taken_are_groups ? axes.begin() : axes.end(), rest.begin(), rest.end());
    order_.group_size = taken_are_groups ? order_.count / rest_places : rest_places;
    return std::move(order_);
  }

 private:
  MeshAxes(DeviceOrder order, std::vector<Axis> whole)
      : order_(std::move(order)), whole_(std::move(whole)) {}
  static Problem overlap() { return problem({"it names overlapping axes of the mesh"}); }

  DeviceOrder order_;
  std::vector<Axis> whole_;
};

/// Older releases kept the iota inside `collective_device_list`. Null if there is none.
inline const IotaReplicaGroupListProto* iota_groups(const HloInstructionProto& instruction) {
  const auto& form = instruction.replica_group_list;
  if (form.holds<"iota_collective_device_list">())
    return &form.get<"iota_collective_device_list">();
  const auto& older = form.get<"collective_device_list">().iota_replica_group_list;
  return older && instruction.replica_groups.empty() ? &*older : nullptr;
}

inline bool has_compact_groups(const HloInstructionProto& instruction) {
  return iota_groups(instruction) != nullptr ||
         instruction.replica_group_list.holds<"mesh_axes_replica_group_list">();
}

/// Needs `has_compact_groups`.
inline HloResult<DeviceOrder> compact_groups(const HloInstructionProto& instruction) {
  if (const IotaReplicaGroupListProto* iota = iota_groups(instruction)) {
    auto order = iota_order(std::array{iota->num_replica_groups, iota->num_devices_per_group},
                            iota->iota_reshape_dims, iota->iota_transpose_perm);
    if (order) order->group_size = iota->num_devices_per_group;
    return order;
  }
  const auto& groups = instruction.replica_group_list.get<"mesh_axes_replica_group_list">();
  auto mesh = MeshAxes::of(*groups.mesh);
  if (!mesh) return mesh.error();
  if (const auto taken = mesh->take(groups.axes); !taken) return taken.error();
  return std::move(*mesh).finish(/*taken_are_groups=*/true);
}

/// Needs `!has_compact_groups`.
inline const Repeated<ReplicaGroup>& listed_groups(const HloInstructionProto& instruction) {
  if (!instruction.replica_groups.empty()) return instruction.replica_groups;
  return instruction.replica_group_list.get<"collective_device_list">().replica_groups;
}

/// A sharding that is no tuple, with its devices not yet listed.
struct TileGrid {
  std::vector<std::int64_t> tile_counts{};
  /// Empty if all devices hold the one tile.
  std::optional<DeviceOrder> order{};
};

inline HloResult<TileGrid> named_tile_grid(const NamedShardingProto& sharding) {
  if (sharding.mesh->axes.empty() && sharding.mesh->device_ids.empty()) return TileGrid();
  auto mesh = MeshAxes::of(*sharding.mesh);
  if (!mesh) return mesh.error();
  TileGrid grid;
  for (const auto& dimension : sharding.dim_shardings) {
    const auto count = mesh->take(dimension.axes);
    if (!count) return count.error();
    grid.tile_counts.push_back(*count);
  }
  MeshAxes all_named = *mesh;
  for (const auto* axes :
       {&sharding.replicated_axes, &sharding.unreduced_axes, &sharding.manual_axes}) {
    if (const auto count = all_named.take(*axes); !count) return count.error();
  }
  if (const auto apart = std::move(all_named).finish(false); !apart) return apart.error();
  auto order = std::move(*mesh).finish(/*taken_are_groups=*/false);
  if (!order) return order.error();
  if (order->group_size == order->count && !sharding.mesh->axes.empty()) return TileGrid();
  grid.order = *std::move(order);
  return grid;
}

inline HloResult<TileGrid> tile_grid(const OpSharding& sharding) {
  using enum OpSharding::Type;
  if (sharding.named_sharding) return named_tile_grid(*sharding.named_sharding);
  if (sharding.type == kTuple) return problem({"a tuple's sharding has tiles only in its members"});
  if (!is_known(sharding.type)) {
    return problem({"there is no type of sharding ", static_cast<int>(sharding.type)});
  }
  const Numbers devices = sharding.tile_assignment_devices;
  if (sharding.type == kMaximal) {
    if (devices.size() != 1) return problem({"a maximal sharding has one device, not ", devices});
    return TileGrid{{}, DeviceOrder{.listed = devices}};
  }
  if (sharding.type != kOther) return TileGrid();
  const Numbers grid = sharding.tile_assignment_dimensions;
  const bool is_iota = !sharding.iota_reshape_dims.empty();
  if (is_iota && !devices.empty()) return problem({"a sharding has two orders of its devices"});
  auto order = is_iota ? iota_order(grid, sharding.iota_reshape_dims, sharding.iota_transpose_perm)
                       : listed_order(grid, devices);
  if (!order) return order.error();
  const std::size_t extra =
      sharding.replicate_on_last_tile_dim ? 1 : sharding.last_tile_dims.size();
  if (sharding.replicate_on_last_tile_dim && !sharding.last_tile_dims.empty()) {
    return problem({"a sharding has both replicate_on_last_tile_dim and last_tile_dims"});
  }
  if (extra > grid.size() ||
      !std::ranges::all_of(sharding.last_tile_dims, is_known<OpSharding::Type>)) {
    return problem({"the last tile dimensions of a sharding do not fit its grid ", grid});
  }
  order->group_size = *product_of(grid.last(extra));
  if (order->group_size == order->count) return TileGrid();
  const Numbers counts = grid.first(grid.size() - extra);
  return TileGrid{{counts.begin(), counts.end()}, *std::move(order)};
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
