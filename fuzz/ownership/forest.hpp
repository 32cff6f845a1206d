// A few live messages beside their models, and the fuzzer's choices of where to work on them.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../fuzzer.hpp"
#include "model.hpp"

namespace xlawire::fuzz {

/// A message, with write access, and its model.
struct Place {
  Tree& tree;
  Model& model;
};

/// A message to read, which may be in the middle of an edit, and a copy of its model, which is not.
struct Source {
  const Tree& tree;
  Model model;
};

class Forest {
 public:
  static constexpr std::size_t kRoots = 3;

  explicit Forest(std::string_view program)
      : choices_(reinterpret_cast<const std::uint8_t*>(program.data()), program.size()) {
    for (auto& tree : trees_) tree = std::make_unique<Tree>();
  }

  [[nodiscard]] bool has_choices() { return choices_.remaining_bytes() != 0; }

  /// From 0 to `count - 1`.
  std::size_t below(std::size_t count) {
    return choices_.ConsumeIntegralInRange<std::size_t>(0, count - 1);
  }
  bool flip() { return choices_.ConsumeBool(); }

  /// Calls one of the functions.
  void one_of(auto&&... functions) {
    std::size_t index = below(sizeof...(functions));
    ((index-- == 0 ? void(functions()) : void()), ...);
  }

  std::int64_t number() { return (static_cast<std::int64_t>(below(32)) - 2) * (1LL << below(57)); }

  /// Mostly small. Large enough, at times, for a mapped block or for a merge to move it.
  std::size_t size() {
    constexpr std::array<std::size_t, 6> kLarge{130, 520, 1100, 2100, 33000, 270000};
    return below(8) == 7 ? kLarge[below(kLarge.size())] : below(20);
  }
  std::string text() {
    const std::size_t count = size();
    return std::string(count, static_cast<char>('a' + below(4)));
  }

  /// The heap, or a buffer that outlives every message and soon fills up.
  Memory memory() { return below(4) == 3 ? Memory(buffer_) : Memory::heap(); }

  std::size_t root_index() { return below(kRoots); }
  std::size_t other_root_index(std::size_t index) {
    return (index + 1 + below(kRoots - 1)) % kRoots;
  }
  Place root(std::size_t index) { return {*trees_[index], models_[index]}; }

  /// Puts a message in the place of a root, whose old message is then destroyed.
  void plant(std::size_t index, Tree&& tree, Model model) {
    trees_[index] = std::make_unique<Tree>(std::move(tree));
    models_[index] = std::move(model);
  }

  Place part_of(Place place) {
    const auto [tree, model] = descend(&place.tree, &place.model);
    return {*tree, *model};
  }
  Place place() { return part_of(root(root_index())); }

  /// Leaves no mark on the messages, and may lead into a shared one.
  Source source() {
    const Place start = root(root_index());
    const auto [tree, model] = descend(&std::as_const(start.tree), &start.model);
    return {*tree, *model};
  }

  /// Compares every message with its model, and drops those that have grown too large.
  void check() {
    constexpr std::size_t kMaxWeight = 190;  // Also keeps the nesting within the limit.
    for (std::size_t i = 0; i < kRoots; ++i) {
      require(model_of(*trees_[i]) == models_[i], "a message equals its model");
      if (weight_of(models_[i]) > kMaxWeight) plant(i, {}, {});
    }
  }

 private:
  static const Tree& open(const Box<Tree>& box) { return *box; }
  static Tree& open(Box<Tree>& box) { return box.mut(); }
  static const Tree& chosen(const Tree& tree) { return tree.choice.get<"tree">(); }
  static Tree& chosen(Tree& tree) { return tree.choice.mut<"tree">(); }

  /// Follows only sub-messages that are present, and so changes no value.
  template <class T>
  std::pair<T*, Model*> descend(T* tree, Model* model) {
    while (below(3) != 0) {
      one_of(
          [&] {
            if (model->box.empty()) return;
            tree = &open(tree->box), model = model->box.data();
          },
          [&] {
            if (model->cold_box.empty()) return;
            tree = &open(tree->cold_box), model = model->cold_box.data();
          },
          [&] {
            if (model->choice.index() != 3) return;
            tree = &chosen(*tree), model = std::get<3>(model->choice).data();
          },
          [&] {
            if (model->children.empty()) return;
            const std::size_t index = below(model->children.size());
            tree = &tree->children[index], model = &model->children[index];
          },
          [&] {
            if (model->named.empty()) return;
            const auto steps = static_cast<std::ptrdiff_t>(below(model->named.size()));
            auto& [key, value] = *std::next(model->named.begin(), steps);
            tree = &tree->named.at(key), model = &value;
          });
    }
    return {tree, model};
  }

  FuzzedDataProvider choices_;
  std::vector<char> buffer_bytes_ = std::vector<char>(std::size_t{64} << below(10));
  Buffer buffer_{buffer_bytes_};
  std::array<std::unique_ptr<Tree>, kRoots> trees_;
  std::array<Model, kRoots> models_;
};

// The steps of a program. Each does the same to a message and to its model.

void edit_string(Forest& forest);
void edit_repeated(Forest& forest);
void edit_map(Forest& forest);
void edit_singular(Forest& forest);

}  // namespace xlawire::fuzz
