// Follows a path through a message: to read, and then, if that found no fault, to edit.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "xlawire/reflect/untyped/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// A `PathStep` whose name has been looked up.
struct Step {
  const FieldSchema* field;
  bool takes_all = false;
  std::optional<FieldValue> subscript{};  ///< Borrows from the `PathStep`.

  [[nodiscard]] bool has_brackets() const noexcept { return takes_all || subscript.has_value(); }
};
using Steps = std::span<const Step>;

/// Finds the faults that the type alone shows, so they do not depend on what a message holds.
inline ReflectResult<std::vector<Step>> resolve_steps(const Schema& root,
                                                      std::span<const PathStep> path) {
  if (path.empty()) return reflect_error(ReflectErrorCode::kBadPath, {"the path is empty"});
  std::vector<Step> steps;
  steps.reserve(path.size());
  for (const Schema* type = &root; const PathStep& written : path) {
    const ReflectResult<const FieldSchema*> field = resolve_field(*type, written.name);
    if (!field) return field.error();
    Step step{*field, std::holds_alternative<AllElements>(written.subscript)};
    const auto keep = [&]<class T>(const T& subscript) {
      if constexpr (std::constructible_from<FieldValue, const T&>) step.subscript = subscript;
    };
    std::visit(keep, written.subscript);

    const bool is_last = &written == &path.back();
    ReflectResult<void> fits;
    if (!is_last) fits = check_message(**field);
    if (fits && (!is_last || step.has_brackets()))
      fits = check_single(**field, step.has_brackets());
    if (!fits) return fits.error();
    if (step.subscript) {
      const auto found = find_element({*type, nullptr}, **field, *step.subscript);
      if (found.error().code != ReflectErrorCode::kNotFound) return found.error();
    }
    steps.push_back(step);
    type = value_field(**field).child;
  }
  return steps;
}

/// Calls `use(part, reader)` on each field or element that the steps lead to. An absent sub-message
/// reads as the default one.
template <class Use>
class PathReader {
 public:
  /// With `allows_new_keys`, a key that a map lacks is no fault, and leads to a default value. At
  /// the last step `use` then gets the whole map.
  PathReader(bool allows_new_keys, Use use) : allows_new_keys_(allows_new_keys), use_(use) {}

  ReflectResult<void> read(MessageRef message, Steps steps) {
    const Step& step = steps.front();
    const FieldSchema& field = *step.field;
    if (!step.has_brackets()) return follow({message, field}, steps);
    if (step.takes_all) {
      for (std::size_t i = 0, count = message.count(field); i != count; ++i) {
        if (auto done = follow({message, field, i}, steps); !done) return done;
      }
      return {};
    }
    const ReflectResult<std::size_t> position = find_element(message, field, *step.subscript);
    if (position) return follow({message, field, *position}, steps);
    if (allows_new_keys_ && field.is_map()) return follow({message, field}, steps, &step);
    const std::string before = path();
    return reflect_error(position.error().code,
                         {before, before.empty() ? "" : ".", position.error().reason});
  }

  /// The path to the part at hand, with its actual indices and keys.
  [[nodiscard]] std::string path() const {
    std::string text;
    for (const auto& [part, new_key] : trail_) {
      text.append(text.empty() ? "" : ".").append(part.field.name);
      if (new_key != nullptr) text += spell_subscript(*new_key->subscript);
      if (part.index == FieldRef::kAll) continue;
      text += spell_subscript(
          part.field.is_map()
              ? read_value({part.message.child(part.field, part.index), key_field(part.field)})
              : FieldValue(part.index));
    }
    return text;
  }

 private:
  struct Passed {
    FieldRef part;
    const Step* new_key;
  };

  ReflectResult<void> follow(const FieldRef& part, Steps steps, const Step* new_key = nullptr) {
    trail_.push_back({part, new_key});
    ReflectResult<void> done;
    if (steps.size() == 1) {
      use_(part, *this);
    } else {
      done = read(*read_value(part).template as<MessageRef>(), steps.subspan(1));
    }
    trail_.pop_back();
    return done;
  }

  bool allows_new_keys_;
  Use use_;
  std::vector<Passed> trail_;
};

/// Calls `use(editor, place)` on each single value that a step stands for, and makes it present.
template <class Use>
void for_each_place(MutableRef message, const Step& step, Use use) {
  const FieldEditor editor(message, *step.field);
  if (!step.has_brackets()) return use(editor, editor.member());
  if (step.subscript) return use(editor, *editor.element(*step.subscript));
  const std::size_t count = message.ref().count(*step.field);
  for (std::size_t i = 0; i != count; ++i) use(editor, editor.element(i));
}

/// Calls `use(message)` on each message that the last step applies to. With `creates` it adds the
/// sub-messages and keys that lead to a match. Needs steps that a `PathReader` has accepted.
template <class Use>
void for_each_parent(MutableRef message, Steps steps, bool creates, const Use& use) {
  if (steps.size() == 1) return use(message);
  const Step& step = steps.front();
  // Below a new message, `[*]` would match nothing.
  if (!step.takes_all && (!creates || std::ranges::any_of(steps, &Step::takes_all))) {
    const bool is_there = step.subscript
                              ? find_element(message, *step.field, *step.subscript).has_value()
                              : message.ref().count(*step.field) != 0;
    if (!is_there) return;
  }
  for_each_place(message, step, [&](const FieldEditor& editor, Byte* place) {
    for_each_parent(editor.enter(place), steps.subspan(1), creates, use);
  });
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
