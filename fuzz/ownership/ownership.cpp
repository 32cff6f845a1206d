// The input is a program that decodes, copies, moves, swaps, edits, merges and destroys messages
// and their parts. After each step every message must equal its model.
#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../fuzzer.hpp"
#include "../wire.hpp"
#include "forest.hpp"
#include "xlawire/codec/codec.hpp"

namespace {

/// While this is above zero, each allocation of the library counts it down, and the last one fails.
std::size_t allocations_until_failure = 0;

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  const bool fails = allocations_until_failure == 1;
  if (allocations_until_failure != 0) --allocations_until_failure;
  return fails ? nullptr : ::operator new(size);
}

namespace xlawire::fuzz {
namespace {

/// Calls `use` with one member, as a function that picks it out of a tree or a model.
void with_member(Forest& forest, auto use) {
  forest.one_of([&] { use([](auto& message) -> auto& { return message.name; }); },
                [&] { use([](auto& message) -> auto& { return message.numbers; }); },
                [&] { use([](auto& message) -> auto& { return message.names; }); },
                [&] { use([](auto& message) -> auto& { return message.children; }); },
                [&] { use([](auto& message) -> auto& { return message.box; }); },
                [&] { use([](auto& message) -> auto& { return message.cold_box; }); },
                [&] { use([](auto& message) -> auto& { return message.named; }); },
                [&] { use([](auto& message) -> auto& { return message.labels; }); },
                [&] { use([](auto& message) -> auto& { return message.choice; }); });
}

/// What a move of the whole struct does: numbers and presence stay behind.
Model take(Model& model) {
  Model left{.number = model.number};
  if (model.note) left.note = "";
  return std::exchange(model, left);
}

/// Runs a call of the codec, at times with an allocation that fails. Returns whether it succeeded.
bool attempt(Forest& forest, auto call) {
  const Memory memory = forest.memory();
  const bool sabotaged = forest.below(4) == 3;
  allocations_until_failure = sabotaged ? 1 + forest.below(12) : 0;
  const auto result = call(memory);
  const bool may_fail = !memory.is_heap() || (sabotaged && allocations_until_failure == 0);
  allocations_until_failure = 0;
  require(result || (may_fail && result.error().code == ErrorCode::kOutOfMemory),
          "only a failed allocation makes a call fail");
  return result.has_value();
}

/// Up to three encodings in a row, which `model` is merged with.
std::string make_input(Forest& forest, Model& model) {
  // Empty runs of `numbers` add nothing, but let the inlined code and the sharing begin.
  std::string padding;
  for (int i = forest.below(4) == 3 ? 0 : 13; i != 0; --i) {
    padding += varint(3 << 3 | 2, 5) + varint(0, 5);
  }
  std::string bytes = padding;
  for (std::size_t count = 1 + forest.below(3); count != 0; --count) {
    Model part = forest.source().model;
    forest.one_of(
        [] {}, [&] { part.unknown_fields += varint_field(99, forest.below(256)); },
        [&] { part = {.children = {{.name = "hot", .numbers = part.numbers}}}; },
        [&] { part = {.children = {{.box = {part}}}, .box = {part}, .cold_box = {part}}; });
    merge_models(model, part);
    bytes += encoding_of(part);
  }
  return bytes + padding;
}

void decode_root(Forest& forest) {
  Model model;
  const std::string bytes = make_input(forest, model);
  Result<Tree> tree;
  if (attempt(forest, [&](Memory memory) {
        return (tree = decode<Tree>(bytes, memory)).transform([](const Tree&) {});
      })) {
    forest.plant(forest.root_index(), *std::move(tree), std::move(model));
  }
}

// A merge that runs out of memory may stop half way. The message need only stay valid.

void merge_bytes(Forest& forest) {
  const Place to = forest.place();
  Model merged = to.model;
  const std::string bytes = make_input(forest, merged);
  const bool done = attempt(forest, [&](Memory memory) { return merge(to.tree, bytes, memory); });
  to.model = done ? std::move(merged) : model_of(to.tree);
}

void merge_message(Forest& forest) {
  const Source from = forest.source();
  const Place to = forest.place();
  if (attempt(forest, [&](Memory memory) { return merge_from(to.tree, from.tree, memory); })) {
    merge_models(to.model, from.model);
  } else {
    to.model = model_of(to.tree);
  }
}

void encode_and_compare(Forest& forest) {
  const Source from = forest.source();
  const Source other = forest.source();
  require((from.tree == other.tree) == (from.model == other.model), "== agrees with the model");
  const std::string expected = encoding_of(from.model);
  require(encoded_len(from.tree) == expected.size(), "encoded_len agrees with the model");

  // The output may be a field of the message itself.
  const Place to = forest.place();
  if (attempt(forest, [&](Memory /*unused*/) { return encode(from.tree, to.tree.data); })) {
    to.model.data += expected;
  }
}

void refuse_invalid_text(Forest& forest) {
  const Place root = forest.root(forest.root_index());
  String& name = forest.part_of(root).tree.name;
  name += '\xff';
  std::string out = "kept";
  const auto written = encode(root.tree, out);
  require(!written && written.error().code == ErrorCode::kInvalidUtf8 && out == "kept" &&
              written.error().path.steps().back().number == 1,
          "encode refuses invalid UTF-8, and names its field");
  name.pop_back();
}

void copy_something(Forest& forest) {
  const Source from = forest.source();
  const Place to = forest.place();
  forest.one_of(
      [&] {
        with_member(forest, [&](auto member) {
          member(to.tree) = member(from.tree);
          member(to.model) = member(from.model);
        });
      },
      [&] { to.tree = from.tree, to.model = from.model; },
      [&] { to.tree.note = from.tree.note, to.model.note = from.model.note; },
      [&] {
        if (attempt(forest, [&](Memory memory) {
              return copy(from.tree, memory).transform([&](Tree&& tree) {
                to.tree = std::move(tree);
              });
            })) {
          to.model = from.model;
        }
      });
}

/// Moves from another root, or from a part of the target itself.
void move_something(Forest& forest) {
  const std::size_t index = forest.root_index();
  const Place to = forest.part_of(forest.root(index));
  const Place from =
      forest.part_of(forest.flip() ? to : forest.root(forest.other_root_index(index)));
  forest.one_of(
      [&] {
        with_member(forest, [&](auto member) {
          member(to.tree) = std::move(member(from.tree));
          member(to.model) = std::exchange(member(from.model), {});
        });
      },
      [&] { to.tree = Tree(std::move(from.tree)), to.model = take(from.model); },
      [&] {
        if (&to.tree == &from.tree) return;
        to.tree = std::move(from.tree);
        to.model = take(from.model);
      },
      [&] { to.tree.box = std::move(from.tree), to.model.box = {take(from.model)}; },
      [&] {
        if (&to.tree == &from.tree) return;
        to.tree.children.push_back(std::move(from.tree));
        to.model.children.push_back(take(from.model));
      },
      [&] { forest.plant(forest.root_index(), std::move(from.tree), take(from.model)); });
}

/// Between two roots, or of a message with itself.
void swap_or_assign(Forest& forest) {
  const std::size_t index = forest.root_index();
  const Place a = forest.part_of(forest.root(index));
  const Place b = forest.flip() ? a : forest.part_of(forest.root(forest.other_root_index(index)));
  forest.one_of(
      [&] {
        with_member(forest, [&](auto member) {
          std::ranges::swap(member(a.tree), member(b.tree));
          if (&a.model != &b.model) std::swap(member(a.model), member(b.model));
        });
      },
      [&] {
        a.tree.name.swap(b.tree.name), a.model.name.swap(b.model.name);
        a.tree.box.swap(b.tree.box), a.model.box.swap(b.model.box);
        a.tree.children.swap(b.tree.children), a.model.children.swap(b.model.children);
        a.tree.named.swap(b.tree.named), a.model.named.swap(b.model.named);
      },
      [&] { a.tree = b.tree, a.model = b.model; });
}

void destroy_something(Forest& forest) {
  if (forest.flip()) return forest.plant(forest.root_index(), {}, {});
  const Place place = forest.place();
  clear(place.tree);
  place.model = {};
}

}  // namespace

std::vector<std::string> seeds() {
  std::mt19937 random(1);
  std::vector<std::string> programs(100, std::string(600, '\0'));
  for (std::string& program : programs) {
    std::ranges::generate(program, [&] { return static_cast<char>(random()); });
  }
  return programs;
}

void check_input(std::string_view input) {
  constexpr std::array kSteps{
      decode_root,    decode_root,        merge_bytes,       merge_message,
      copy_something, move_something,     move_something,    swap_or_assign,
      edit_string,    edit_repeated,      edit_map,          edit_singular,
      edit_singular,  encode_and_compare, destroy_something, refuse_invalid_text};
  release_free_memory();
  Forest forest(input);
  for (; forest.has_choices(); forest.check()) kSteps[forest.below(kSteps.size())](forest);
  for (std::size_t i = 0; i < Forest::kRoots; ++i) {
    const Place root = forest.root(i);
    require_equal(encode(root.tree).value(), encoding_of(root.model),
                  "a message encodes as its model");
  }
}

}  // namespace xlawire::fuzz
