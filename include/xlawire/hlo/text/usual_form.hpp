// XLA prints each sharding in one form, however a module spells it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "xlawire/hlo/graph/device_order.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Rewrites an iota without dimensions of size 1, and with those joined that stay side by side.
template <std::integral T>
void spell_iota(const std::vector<Axis>& axes, Repeated<std::int64_t>& reshape,
                Repeated<T>& transpose) {
  std::vector<Axis> joined;
  for (const Axis& axis : axes) {
    if (axis.size == 1) continue;
    if (joined.empty() || joined.back().stride != axis.size * axis.stride) joined.push_back({1, 1});
    joined.back() = {joined.back().size * axis.size, axis.stride};
  }
  if (joined.empty()) joined.push_back({1, 1});
  reshape.resize(joined.size());
  transpose.clear();
  for (const Axis& axis : joined) {
    const auto slower =
        std::ranges::count_if(joined, [&](Axis other) { return other.stride > axis.stride; });
    reshape[static_cast<std::size_t>(slower)] = axis.size;
    transpose.push_back(static_cast<T>(slower));
  }
}

/// Leaves a malformed iota as it is.
template <std::integral T>
void simplify_iota(Repeated<std::int64_t>& reshape, Repeated<T>& transpose) {
  if (const auto order = iota_order(reshape, reshape, transpose))
    spell_iota(order->axes, reshape, transpose);
}

/// Puts each group of copies in rising order, if the axes can say that.
inline bool sort_groups(std::vector<Axis>& axes, std::int64_t group_size) {
  std::size_t first = axes.size();
  for (std::int64_t left = group_size; left != 1;) {
    const Axis axis = axes[--first];
    if (std::max(left, axis.size) % std::min(left, axis.size) != 0) return false;
    if (axis.size > left) {
      axes[first].size = left;
      axes.insert(axes.begin() + static_cast<std::ptrdiff_t>(first++),
                  {axis.size / left, axis.stride * left});
    }
    left /= axes[first].size;
  }
  std::ranges::sort(std::span(axes).subspan(first), std::greater(), &Axis::stride);
  return true;
}

/// Devices that hold copies of one tile stand in rising order.
inline void sort_copies(OpSharding& sharding) {
  constexpr std::int64_t kMostWorthListing = 4096;
  const std::int64_t copies = sharding.tile_assignment_dimensions.back();
  Repeated<std::int64_t>& devices = sharding.tile_assignment_devices;
  if (Repeated<std::int64_t>& reshape = sharding.iota_reshape_dims; !reshape.empty()) {
    DeviceOrder order = iota_order(reshape, reshape, sharding.iota_transpose_perm).value();
    if (std::vector<Axis> axes = order.axes; sort_groups(axes, copies))
      return spell_iota(axes, reshape, sharding.iota_transpose_perm);
    if (order.count > kMostWorthListing) return;
    devices = order.devices().value();
    reshape.clear();
  }
  for (std::int64_t* first = devices.begin(); first != devices.end(); first += copies)
    std::sort(first, first + copies);
}

/// For a sharding of the type `kOther`. Leaves a malformed one as it is.
inline OpSharding in_usual_form(OpSharding sharding) {
  using enum OpSharding::Type;
  Repeated<std::int64_t>& grid = sharding.tile_assignment_dimensions;
  Repeated<OpSharding::Type>& last = sharding.last_tile_dims;
  if (!tile_grid(sharding)) return sharding;
  simplify_iota(sharding.iota_reshape_dims, sharding.iota_transpose_perm);
  if (std::exchange(sharding.replicate_on_last_tile_dim, false)) last = {kReplicated};

  // Dimensions of size 1 go, and neighbours of one kind are joined.
  const std::size_t first = grid.size() - last.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i != last.size(); ++i) {
    const std::int64_t size = grid[first + i];
    if (kept != 0 && last[kept - 1] == last[i]) {
      grid[first + kept - 1] *= size;
    } else if (size != 1) {
      grid[first + kept] = size;
      last[kept++] = last[i];
    }
  }
  last.resize(kept);
  grid.resize(first + kept);

  const bool has_one_tile = product_of(Numbers(grid).first(first)) == 1;
  if (has_one_tile &&
      (last.empty() || (last.size() == 1 &&
                        (last[0] == kReplicated || last[0] == kManual || last[0] == kUnreduced)))) {
    sharding.type = last.empty() ? kReplicated : last[0];
  } else if (!last.empty() && last.back() == kReplicated) {
    sort_copies(sharding);
    sharding.replicate_on_last_tile_dim = last.size() == 1;
    if (last.size() == 1) last.clear();
  }
  return sharding;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
