// A module as a graph: operands and users, callees and callers, orders, and lookup.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/links.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

class Computation;

namespace detail {

/// Finds instructions and computations anywhere in a module.
struct Directory {
  explicit Directory(const Links& links)
      : node_names(links.nodes.size()),
        computation_names(links.computations.size()),
        node_ids(links.nodes.size()) {
    for (Position node = 0; node != links.nodes.size(); ++node) {
      node_names.add(links.nodes[node].name);
      const std::int64_t id = links.nodes[node].proto->id;
      node_ids.insert(hash_of(static_cast<std::uint64_t>(id)), node,
                      [&](Position other) { return links.nodes[other].proto->id == id; });
    }
    for (const ComputationRow& row : links.computations) computation_names.add(row.proto->name);
  }

  NameIndex node_names;
  NameIndex computation_names;
  HashIndex node_ids;
};

/// What a `Graph` adds to the links, which must have no problems.
class GraphData : public Links {
 public:
  explicit GraphData(Links&& links)
      : Links(std::move(links)),
        users(reversed(nodes.size(), [&](Position node) { return operands(node); })),
        callers(reversed(computations.size(), [&](Position node) { return callees(node); })) {}

  Lists users;
  Lists callers;

  /// Made on first use, since most programs only walk.
  const Directory& directory() const {
    std::call_once(is_made_, [&] { directory_.emplace(*this); });
    return *directory_;
  }

  // What is handed to a program goes through `Repeated`, in case the program casts and edits it.
  const HloComputationProto& computation(Position c) const noexcept {
    return module->computations[c];
  }
  const HloInstructionProto& instruction(Position node) const noexcept {
    const Position c = nodes[node].computation;
    return computation(c).instructions[node - computations[c].first];
  }

 private:
  [[nodiscard]] Lists reversed(std::size_t targets,
                               const std::invocable<Position> auto& edges) const {
    return {targets, [&](const auto& add) {
              for (Position node = 0; node != nodes.size(); ++node) {
                for (const Position target : edges(node)) add(target, node);
              }
            }};
  }

  mutable std::once_flag is_made_;
  mutable std::optional<Directory> directory_;
};

/// What `Node` and `Computation` are made of.
struct Place {
  const GraphData* graph;
  Position position;
  friend bool operator==(const Place&, const Place&) = default;
};

}  // namespace detail

/// A list of nodes or computations. Like them, it is valid as long as the graph is.
template <class Handle>
class List {
 public:
  class Iterator;

  /// Without `positions`, it counts on from `first`.
  List(detail::Place first, const detail::Position* positions, std::size_t size) noexcept
      : first_(first), positions_(positions), size_(size) {}
  List(const detail::GraphData* graph, detail::Positions positions) noexcept
      : List({graph, 0}, positions.data(), positions.size()) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] Iterator end() const noexcept { return {*this, size_}; }
  Handle operator[](std::size_t i) const noexcept {
    detail::expect(i < size_, "an index past the end of a list of nodes or computations");
    const auto counted = first_.position + static_cast<detail::Position>(i);
    return Handle({first_.graph, positions_ != nullptr ? positions_[i] : counted});
  }

 private:
  detail::Place first_;
  const detail::Position* positions_;
  std::size_t size_;
};

template <class Handle>
class List<Handle>::Iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = Handle;
  using reference = Handle;
  using pointer = void;
  using difference_type = std::ptrdiff_t;

  Iterator() = default;
  Iterator(List list, std::size_t index) noexcept : list_(list), index_(index) {}
  Handle operator*() const noexcept { return list_[index_]; }
  Iterator& operator++() noexcept { return *this = {list_, index_ + 1}; }
  Iterator operator++(int) noexcept { return std::exchange(*this, {list_, index_ + 1}); }
  friend bool operator==(const Iterator& a, const Iterator& b) noexcept {
    return a.index_ == b.index_;
  }

 private:
  List list_{nullptr, {}};
  std::size_t index_ = 0;
};

/// An instruction in a graph; pass it by value. `->` gives its fields.
class Node {
 public:
  explicit Node(detail::Place place) noexcept : place_(place) {}

  const HloInstructionProto& operator*() const noexcept {
    return place_.graph->instruction(place_.position);
  }
  const HloInstructionProto* operator->() const noexcept { return &**this; }
  [[nodiscard]] Opcode opcode() const noexcept { return row().opcode; }
  [[nodiscard]] const ShapeProto& shape() const noexcept { return *(*this)->shape; }

  [[nodiscard]] List<Node> operands() const noexcept {
    return {place_.graph, place_.graph->operands(place_.position)};
  }
  [[nodiscard]] Node operand(std::size_t index) const noexcept { return operands()[index]; }
  /// Each once, even if it uses this node twice.
  [[nodiscard]] List<Node> users() const noexcept {
    return {place_.graph, place_.graph->users[place_.position]};
  }
  [[nodiscard]] List<Node> control_predecessors() const noexcept {
    return {place_.graph, place_.graph->predecessors(place_.position)};
  }
  /// In XLA's order: a `while` has its body first, and a `conditional` its true branch.
  [[nodiscard]] List<Computation> callees() const noexcept {
    return {place_.graph, place_.graph->callees(place_.position)};
  }
  [[nodiscard]] Computation computation() const noexcept;
  [[nodiscard]] bool is_root() const noexcept {
    return place_.graph->computations[row().computation].root == place_.position;
  }
  [[nodiscard]] const HloModuleProto& module() const noexcept { return *place_.graph->module; }

  /// Its place in `Graph::nodes()`, for keeping a value for each node in a vector.
  [[nodiscard]] std::size_t index() const noexcept { return place_.position; }
  [[nodiscard]] detail::Place place() const noexcept { return place_; }
  friend bool operator==(const Node&, const Node&) = default;

 private:
  [[nodiscard]] const detail::NodeRow& row() const noexcept {
    return place_.graph->nodes[place_.position];
  }

  detail::Place place_;
};

/// A computation in a graph; pass it by value. `->` gives its fields.
class Computation {
 public:
  explicit Computation(detail::Place place) noexcept : place_(place) {}

  const HloComputationProto& operator*() const noexcept {
    return place_.graph->computation(place_.position);
  }
  const HloComputationProto* operator->() const noexcept { return &**this; }

  [[nodiscard]] Node root() const noexcept { return Node({place_.graph, row().root}); }
  /// In the order of their numbers.
  [[nodiscard]] List<Node> parameters() const noexcept {
    return {place_.graph, place_.graph->parameters(place_.position)};
  }
  /// In the order of the computation's list.
  [[nodiscard]] List<Node> nodes() const noexcept {
    return {{place_.graph, row().first}, nullptr, row().count};
  }
  /// All nodes, each after its operands and control predecessors, in the order that XLA uses.
  [[nodiscard]] std::vector<Node> post_order() const {
    return to_nodes(place_.graph->post_order(place_.position).order);
  }
  [[nodiscard]] bool is_scheduled() const noexcept { return row().sequence != nullptr; }
  /// The schedule's order, or `post_order()` if it has none for this computation.
  [[nodiscard]] std::vector<Node> schedule_order() const {
    return is_scheduled() ? to_nodes(place_.graph->scheduled(place_.position)) : post_order();
  }
  [[nodiscard]] List<Node> callers() const noexcept {
    return {place_.graph, place_.graph->callers[place_.position]};
  }
  [[nodiscard]] bool is_entry() const noexcept { return place_.graph->entry == place_.position; }

  /// As in XLA, the low 32 bits of the id are enough.
  [[nodiscard]] std::optional<Node> find(std::int64_t id) const noexcept {
    const detail::Position found = place_.graph->find_node(place_.position, id);
    if (found == detail::kNowhere) return std::nullopt;
    return Node({place_.graph, found});
  }

  /// Its place in the module's list.
  [[nodiscard]] std::size_t index() const noexcept { return place_.position; }
  [[nodiscard]] detail::Place place() const noexcept { return place_; }
  friend bool operator==(const Computation&, const Computation&) = default;

 private:
  [[nodiscard]] const detail::ComputationRow& row() const noexcept {
    return place_.graph->computations[place_.position];
  }
  [[nodiscard]] std::vector<Node> to_nodes(detail::Positions positions) const {
    const List<Node> list(place_.graph, positions);
    return {list.begin(), list.end()};
  }

  detail::Place place_;
};

inline Computation Node::computation() const noexcept {
  return Computation({place_.graph, row().computation});
}

/// An index over a module, which must outlive it. Editing an instruction's attributes keeps it
/// valid, and editing ids, names, opcodes or lists does not. A move keeps its nodes valid.
class Graph {
 public:
  /// Fails on an id that leads nowhere or is used twice, a cycle, or a gap in the numbers of
  /// parameters. `verify` checks the rest.
  static HloResult<Graph> of(const HloModuleProto& module XLAWIRE_LIFETIMEBOUND) {
    detail::Links links(module);
    if (!links.problems.empty()) return links.problems[0];
    return Graph(std::move(links));
  }
  static HloResult<Graph> of(const HloModuleProto&& module) = delete;

  [[nodiscard]] const HloModuleProto& module() const noexcept { return *data_->module; }
  [[nodiscard]] Computation entry() const noexcept {
    return Computation({data_.get(), data_->entry});
  }
  /// In the order of the module's list.
  [[nodiscard]] List<Computation> computations() const noexcept {
    return {{data_.get(), 0}, nullptr, data_->computations.size()};
  }
  /// Those of all computations.
  [[nodiscard]] List<Node> nodes() const noexcept {
    return {{data_.get(), 0}, nullptr, data_->nodes.size()};
  }

  /// Where several have the name or the id, each of these gives the first.
  [[nodiscard]] std::optional<Node> find(std::string_view name) const {
    return at<Node>(data_->directory().node_names.find(name));
  }
  [[nodiscard]] std::optional<Node> find(std::integral auto id) const {
    const auto matches = [&](detail::Position node) {
      return std::cmp_equal(data_->nodes[node].proto->id, id);
    };
    return at<Node>(
        data_->directory().node_ids.find(detail::hash_of(static_cast<std::uint64_t>(id)), matches));
  }
  [[nodiscard]] std::optional<Computation> find_computation(std::string_view name) const {
    return at<Computation>(data_->directory().computation_names.find(name));
  }
  [[nodiscard]] std::optional<Computation> find_computation(std::integral auto id) const {
    return at<Computation>(data_->find_computation(static_cast<std::int64_t>(id)));
  }

 private:
  explicit Graph(detail::Links&& links)
      : data_(std::make_shared<const detail::GraphData>(std::move(links))) {}

  template <class Handle>
  [[nodiscard]] std::optional<Handle> at(detail::Position position) const noexcept {
    if (position == detail::kNowhere) return std::nullopt;
    return Handle({data_.get(), position});
  }

  std::shared_ptr<const detail::GraphData> data_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo

template <class Handle>
inline constexpr bool std::ranges::enable_borrowed_range<xlawire::hlo::List<Handle>> = true;
