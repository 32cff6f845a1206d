// Reads and writes all that a field path matches. The rules of access.hpp hold here too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/reflect/access.hpp"
#include "xlawire/reflect/path.hpp"
#include "xlawire/reflect/untyped/path_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A path as text or as steps. One that is kept is parsed only once.
class Path {
 public:
  template <StringLike Text>
  Path(const Text& text) : steps_(parse_path(text)) {}
  Path(std::vector<PathStep> steps) : steps_(std::move(steps)) {}

  [[nodiscard]] const ReflectResult<std::vector<PathStep>>& steps() const noexcept
      XLAWIRE_LIFETIMEBOUND {
    return steps_;
  }

 private:
  ReflectResult<std::vector<PathStep>> steps_;
};

struct PathMatch {
  /// With the actual indices and keys, such as `computations[3].name`.
  std::string path;
  FieldRef part;
};

namespace detail::untyped {

/// What the last step of a path must give.
enum class Wanted : std::uint8_t { kAnything, kValues, kMessages };

/// Checks the whole path against the message while it calls `use`, as `PathReader` does.
template <class Use>
ReflectResult<std::vector<Step>> read_path(MessageRef message, const Path& path, Wanted wanted,
                                           bool allows_new_keys, Use use) {
  if (!path.steps()) return path.steps().error();
  ReflectResult<std::vector<Step>> steps = resolve_steps(message.schema(), *path.steps());
  if (!steps) return steps;
  const Step& last = steps->back();
  ReflectResult<void> done;
  if (wanted == Wanted::kMessages) done = check_message(*last.field);
  if (done && wanted != Wanted::kAnything) done = check_single(*last.field, last.has_brackets());
  if (done) done = PathReader(allows_new_keys, use).read(message, *steps);
  if (!done) return done.error();
  return steps;
}

inline constexpr auto kOnlyCheck = [](const FieldRef& /*part*/, const auto& /*reader*/) {};

/// Calls `use(editor, place)` on each value that the steps lead to, and adds what is missing.
template <class Use>
void edit_values(MutableRef message, Steps steps, Use use) {
  for_each_parent(message, steps, true,
                  [&](MutableRef parent) { for_each_place(parent, steps.back(), use); });
}

}  // namespace detail::untyped

/// The fields or elements that a path matches, in order. It may end at a whole repeated field.
inline ReflectResult<std::vector<PathMatch>> select_path(MessageRef message, const Path& path) {
  using namespace detail::untyped;
  std::vector<PathMatch> matches;
  const auto add = [&](const FieldRef& part, const auto& reader) {
    matches.push_back({reader.path(), part});
  };
  const auto steps = read_path(message, path, Wanted::kAnything, false, add);
  if (!steps) return steps.error();
  return matches;
}

/// The values that a path matches, in order.
inline ReflectResult<std::vector<FieldValue>> get_path(MessageRef message, const Path& path) {
  using namespace detail::untyped;
  std::vector<FieldValue> values;
  const auto add = [&](const FieldRef& part, const auto& /*reader*/) {
    values.push_back(read_value(part));
  };
  const auto steps = read_path(message, path, Wanted::kValues, false, add);
  if (!steps) return steps.error();
  return values;
}

/// Copies `value` to each match, and returns how many there are. Absent sub-messages and keys on
/// the way are added.
inline ReflectResult<std::size_t> set_path(MutableRef message, const Path& path,
                                           const FieldValue& value) {
  using namespace detail::untyped;
  const auto steps = read_path(message, path, Wanted::kValues, true, kOnlyCheck);
  if (!steps) return steps.error();
  const ReflectResult<Owned> staged = stage_value(*steps->back().field, value);
  if (!staged) return staged.error();
  std::size_t count = 0;
  edit_values(message, *steps, [&](const FieldEditor& editor, Byte* place) {
    editor.put_copy(place, *staged);
    ++count;
  });
  return count;
}

/// Write access to the messages that a path matches. Absent ones are added, as by `set_path`.
inline ReflectResult<std::vector<MutableRef>> mut_path(MutableRef message, const Path& path) {
  using namespace detail::untyped;
  const auto steps = read_path(message, path, Wanted::kMessages, true, kOnlyCheck);
  if (!steps) return steps.error();
  std::vector<MutableRef> matches;
  edit_values(message, *steps, [&](const FieldEditor& editor, Byte* place) {
    matches.push_back(editor.enter(place));
  });
  return matches;
}

/// Clears the fields, or erases the elements, that a path matches. It adds nothing on the way.
inline ReflectResult<void> clear_path(MutableRef message, const Path& path) {
  using namespace detail::untyped;
  const auto steps = read_path(message, path, Wanted::kAnything, false, kOnlyCheck);
  if (!steps) return steps.error();
  const Step& last = steps->back();
  for_each_parent(message, *steps, false, [&](MutableRef parent) {
    const FieldEditor editor(parent, *last.field);
    if (!last.subscript) return editor.clear();
    editor.erase(*find_element(parent, *last.field, *last.subscript));
  });
  return {};
}

}  // namespace xlawire::inline XLAWIRE_ABI
