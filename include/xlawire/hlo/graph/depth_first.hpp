// Puts things after what they depend on.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/hash_index.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// A post-order of the positions from `first` on. It keeps its own stack, since a chain of
/// instructions can be millions long.
class DepthFirst {
 public:
  DepthFirst(Position first, std::size_t count) : first_(first), states_(count) {
    order.reserve(count);
  }

  /// Appends to `order` what `start` needs and is not there yet, and then `start`.
  /// `dependency(position, k)` is empty past the last one, and `kNowhere` for one to pass over.
  void visit(Position start, const std::invocable<Position, std::size_t> auto& dependency) {
    enter(start);
    while (!stack_.empty()) {
      Step& step = stack_.back();
      if (const std::optional<Position> next = dependency(step.position, step.taken++)) {
        if (*next != kNowhere) enter(*next);
      } else {
        states_[step.position - first_] = State::kDone;
        order.push_back(step.position);
        stack_.pop_back();
      }
    }
  }

  [[nodiscard]] bool has_reached(Position position) const {
    return states_[position - first_] != State::kNew;
  }

  std::vector<Position> order;
  /// A position that depends on itself, if any was met. The order leaves out that dependency.
  Position on_cycle = kNowhere;

 private:
  enum class State : std::uint8_t { kNew, kOpen, kDone };
  struct Step {
    Position position;
    std::size_t taken;
  };

  void enter(Position position) {
    State& state = states_[position - first_];
    if (state == State::kOpen && on_cycle == kNowhere) on_cycle = position;
    if (state != State::kNew) return;
    state = State::kOpen;
    stack_.push_back({position, 0});
  }

  Position first_;
  std::vector<State> states_;
  std::vector<Step> stack_;
};

/// A list of positions for each position, in one array.
class Lists {
 public:
  Lists() = default;
  /// `for_each_pair(add)` calls `add(owner, member)`, and is run twice. A member that is added to
  /// one owner twice in a row is listed once.
  Lists(std::size_t owners, const auto& for_each_pair) : starts_(owners + 1) {
    std::vector<Position> last(owners, kNowhere);
    for_each_pair([&](Position owner, Position member) {
      if (std::exchange(last[owner], member) != member) ++starts_[owner + 1];
    });
    std::size_t total = 0;
    // Each start is one place late, and the second pass moves it to where it belongs.
    for (std::size_t& start : starts_) total += std::exchange(start, total);
    members_.resize(total);
    std::ranges::fill(last, kNowhere);
    for_each_pair([&](Position owner, Position member) {
      if (std::exchange(last[owner], member) != member) members_[starts_[owner + 1]++] = member;
    });
  }

  std::span<const Position> operator[](Position owner) const {
    return std::span(members_).subspan(starts_[owner], starts_[owner + 1] - starts_[owner]);
  }

  /// As a `dependency` for `DepthFirst`.
  std::optional<Position> operator()(Position owner, std::size_t k) const {
    const std::span<const Position> list = (*this)[owner];
    return k < list.size() ? std::optional(list[k]) : std::nullopt;
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<Position> members_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
