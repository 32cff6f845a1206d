// Edits of single containers. Where ours have the interface of std's, one generic lambda edits
// both. An argument may be any part of any message, also of the container itself.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "../fuzzer.hpp"
#include "forest.hpp"

namespace xlawire::fuzz {
namespace {

/// One edit's target, and the source of its arguments.
struct Edit {
  explicit Edit(Forest& forest) : from(forest.source()), to(forest.place()) {}

  void both(auto edit) const {
    edit(to.tree, from.tree);
    edit(to.model, from.model);
  }
  void same(auto read) const {
    require(read(to.tree, from.tree) == read(to.model, from.model), "both give the same result");
  }

  Source from;  // Taken first, so that reaching `to` can unshare the struct that it lies in.
  Place to;
};

auto at(auto& container, std::size_t index) {
  return std::next(container.begin(), static_cast<std::ptrdiff_t>(index));
}

std::string_view tail(std::string_view text) { return text.substr(text.size() / 2); }

/// `member` picks the array out of a tree or a model, and `element` a value for it.
void edit_array(Forest& forest, auto member, auto element) {
  const Edit edit(forest);
  const std::size_t size = member(edit.to.model).size();
  const std::size_t first = forest.below(size + 1);
  const std::size_t last = first + forest.below(size - first + 1);
  const std::size_t count = forest.below(4);
  const auto both = [&](auto change) {
    return [&, change] {
      edit.both([&](auto& to, auto& from) { change(member(to), member(from), element(from)); });
    };
  };
  forest.one_of(
      both([](auto& to, auto&, auto& value) { to.push_back(value); }),
      both([](auto& to, auto&, auto&) { to.emplace_back(); }),
      both([&](auto& to, auto&, auto& value) { to.emplace(at(to, first), value); }),
      both([](auto& to, auto& from, auto&) { to.assign(from.begin(), from.end()); }),
      both([&](auto& to, auto&, auto& value) { to.insert(at(to, first), value); }),
      both([&](auto& to, auto&, auto& value) { to.insert(at(to, first), count, value); }),
      both([&](auto& to, auto&, auto& value) { to.insert(at(to, first), {value, value}); }),
      both(
          [&](auto& to, auto& from, auto&) { to.insert(at(to, first), from.begin(), from.end()); }),
      both([&](auto& to, auto&, auto& value) { to.resize(last + count, value); }),
      both([&](auto& to, auto&, auto&) { to.resize(last + count); }),
      both([&](auto& to, auto&, auto& value) { to.assign(count, value); }),
      both([](auto& to, auto&, auto& value) { to.assign({value}); }),
      both([&](auto& to, auto&, auto&) { to.erase(at(to, first), at(to, last)); }),
      both([&](auto& to, auto&, auto&) { to.reserve(size + count); }),
      both([](auto& to, auto&, auto&) { to.shrink_to_fit(); }),
      both([](auto& to, auto&, auto&) { to.clear(); }),
      both([](auto& to, auto&, auto&) { std::reverse(to.rbegin(), to.rend()); }),
      both([&](auto& to, auto&, auto&) {
        if (first == size) return;
        to.push_back(to.at(first));
        to.erase(at(to, first));
        std::swap(to.front(), to.back());
        if (count == 0) to.pop_back();
      }),
      both([](auto& to, auto&, const auto& value) {
        erase_if(to, [unwanted = value](const auto& found) { return found == unwanted; });
      }),
      [&] {
        auto value = element(edit.from.tree);
        if (!member(edit.to.tree).push_back(forest.memory(), std::move(value))) return;
        member(edit.to.model).push_back(element(edit.from.model));
      },
      [&] {
        if (!member(edit.to.tree).resize(forest.memory(), last + count)) return;
        member(edit.to.model).resize(last + count);
      });
}

}  // namespace

void edit_string(Forest& forest) {
  const Edit edit(forest);
  const std::string text = forest.text();
  const std::size_t position = forest.below(edit.to.model.name.size() + 1);
  const std::size_t count = forest.below(8);
  const auto both = [&](auto change) {
    return [&, change] { edit.both([&](auto& to, auto& from) { change(to.name, from.name); }); };
  };
  forest.one_of(
      both([&](auto& to, auto&) { to = text; }),
      both([](auto& to, auto& from) { to = tail(from); }),
      both([](auto& to, auto& from) { to += tail(from); }),
      both([](auto& to, auto& from) { to = "<" + from + '>'; }),
      both([&](auto& to, auto& from) { to.insert(position, tail(from)); }),
      both([&](auto& to, auto& from) { to.replace(position, count, tail(from)); }),
      both([&](auto& to, auto&) { to.erase(position, count); }),
      both([&](auto& to, auto&) { to.erase(at(to, position), to.end()); }),
      both([&](auto& to, auto& from) { to.insert(at(to, position), from.begin(), from.end()); }),
      both([&](auto& to, auto&) { to.append(count, 'c').shrink_to_fit(); }),
      both([&](auto& to, auto&) { to.resize(position + count, 'r'); }),
      both([&](auto& to, auto&) { to.reserve(text.size()); }),
      both([](auto& to, auto&) { to.push_back('p'); }), both([](auto& to, auto&) { to.clear(); }),
      both([&](auto& to, auto&) {
        if (position == to.size()) return;
        to.at(position) = 'x', to.front() = 'y', to.back() = 'z';
        if (count == 0) to.pop_back();
      }),
      [&] { edit.both([&](auto& to, auto&) { to.data = text; }); },
      [&] {
        if (edit.to.tree.name.append(forest.memory(), text)) edit.to.model.name += text;
      },
      [&] {
        if (!edit.to.tree.name.resize(forest.memory(), text.size())) return;
        edit.to.model.name.resize(text.size());
      },
      [&] {
        edit.same([](const auto& to, const auto& from) {
          const std::string_view part = tail(from.name).substr(0, 4);
          return std::tuple(to.name.find(part), to.name.rfind(part), to.name.starts_with(part),
                            to.name.ends_with(part), to.name.find_first_of(part),
                            to.name.find_last_of(part), to.name < from.name, to.name.substr(0, 4));
        });
      });
}

void edit_repeated(Forest& forest) {
  const auto children = [](auto& message) -> auto& { return message.children; };
  forest.one_of(
      [&] { edit_array(forest, children, [](auto& message) -> auto& { return message; }); },
      [&] {
        edit_array(
            forest, [](auto& message) -> auto& { return message.names; },
            [](auto& message) -> auto& { return message.name; });
      },
      [&] {
        edit_array(
            forest, [](auto& message) -> auto& { return message.numbers; },
            [](auto& message) -> auto& { return message.number; });
      },
      [&] {
        const Place to = forest.place();
        const std::size_t count = forest.size() / 8;
        to.model.numbers.assign(count, forest.number());
        to.tree.numbers = to.model.numbers;
      });
}

void edit_map(Forest& forest) {
  const Edit edit(forest);
  const std::string key(forest.below(4), 'k');
  const std::int64_t number = forest.number();
  const auto both = [&](auto change) { return [&, change] { edit.both(change); }; };
  const auto same = [&](auto change) { return [&, change] { edit.same(change); }; };
  forest.one_of(
      same([&](auto& to, auto& from) { return to.named.insert_or_assign(key, from).second; }),
      same([](auto& to, auto& from) { return to.named.insert_or_assign(from.name, from).second; }),
      same([&](auto& to, auto& from) { return to.named.try_emplace(key, from).second; }),
      same([](auto& to, auto& from) { return to.named.erase(from.name); }),
      same([&](auto& to, auto& from) { return to.labels.emplace(number, from.name).second; }),
      same([&](auto& to, auto& from) { return to.labels.insert({number, from.name}).second; }),
      same([](auto& to, auto& from) { return to.labels.erase(from.number); }),
      same([&](auto& to, auto&) { return to.named.count(key); }),
      both([&](auto& to, auto& from) { to.labels[number] = from.name; }),
      both([&](auto& to, auto&) { to.named[key].number = number; }),
      both([&](auto& to, auto& from) { to.labels = {{number, from.name}, {0, "a"}, {0, "b"}}; }),
      both([&](auto& to, auto&) {
        for (std::int64_t i = 0; i < 9; ++i) to.labels[number - i] = key;
      }),
      both([](auto& to, auto&) {
        if (!to.named.empty()) to.named.erase(std::prev(to.named.end()));
      }),
      both([](auto& to, auto&) { to.named.clear(); }),
      both([](auto& to, auto& from) { to.named.insert(from.named.begin(), from.named.end()); }),
      both([&](auto& to, auto&) {
        to.labels.erase(to.labels.lower_bound(number), to.labels.upper_bound(number + 3));
      }),
      same([&](auto& to, auto&) {
        return erase_if(to.named, [&](const auto& entry) { return entry.first < key; });
      }),
      [&] {
        edit.to.tree.labels = edit.from.model.labels;
        edit.to.model.labels = edit.from.model.labels;
      },
      [&] {
        if (edit.to.tree.named.mut(forest.memory(), key) != nullptr) edit.to.model.named[key];
      });
}

void edit_singular(Forest& forest) {
  const Edit edit(forest);
  Tree& tree = edit.to.tree;
  Model& model = edit.to.model;
  const Source& from = edit.from;
  forest.one_of([&] { tree.number = model.number = forest.number(); },
                [&] { tree.box = from.tree, model.box = {from.model}; },
                [&] { tree.cold_box = from.tree, model.cold_box = {from.model}; },
                [&] { tree.box.reset(), model.box.clear(); },
                [&] {
                  // The source stays readable even if it is in the struct that `mut` copies.
                  tree.box.mut().names = from.tree.names;
                  model.box.resize(1);
                  model.box[0].names = from.model.names;
                },
                [&] {
                  if (tree.cold_box.mut(forest.memory()) != nullptr) model.cold_box.resize(1);
                },
                [&] { tree.note = from.tree.name, model.note = from.model.name; },
                [&] { tree.note.mut() += 'n', model.note = model.note.value_or("") + 'n'; },
                [&] { tree.note.reset(), model.note.reset(); },
                [&] { tree.choice.set<"name">(from.tree.name), model.choice = from.model.name; },
                [&] { tree.choice.set<"tree">(from.tree), model.choice = Model::Box{from.model}; },
                [&] {
                  tree.choice = alternative<"number">(from.tree.number);
                  model.choice = from.model.number;
                },
                [&] {
                  if (tree.choice.mut<"tree">(forest.memory()) == nullptr) return;
                  if (model.choice.index() != 3) model.choice = Model::Box(1);
                },
                [&] { tree.choice.reset(), model.choice = {}; },
                [&] { tree.unknown_fields.clear(), model.unknown_fields.clear(); });
}

}  // namespace xlawire::fuzz
