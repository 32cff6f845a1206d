// A path, checked against the type that it starts from.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "xlawire/dump/error.hpp"
#include "xlawire/reflect/path.hpp"
#include "xlawire/text/errors.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump::detail {

struct RouteStep {
  const FieldSchema* field;
  /// Counts from the end if it is negative.
  std::optional<std::int64_t> index{};

  [[nodiscard]] bool is_one_message() const {
    return field->child != nullptr && index.has_value() == field->is_repeated();
  }
};

/// Each step but the last is one message.
using Route = std::vector<RouteStep>;

inline DumpError no_such_part(std::initializer_list<std::string_view> text) {
  return {DumpErrorCode::kNoSuchPart, concatenate(text)};
}

inline DumpResult<Route> route_of(const Schema* type, std::span<const PathStep> path) {
  Route route;
  for (const auto& [name, subscript] : path) {
    const auto field = resolve_field(*type, name);
    if (!field) return no_such_part({field.error().reason});
    RouteStep& step = route.emplace_back(RouteStep{*field});
    if (const auto* index = std::get_if<std::int64_t>(&subscript)) {
      if (!step.field->is_repeated()) return no_such_part({name, " is not a repeated field"});
      step.index = *index;
    } else if (std::holds_alternative<AllElements>(subscript)) {
      return no_such_part({name, "[*] stands for several parts; give an index, or end at ", name});
    } else if (!std::holds_alternative<std::monostate>(subscript)) {
      return no_such_part({name, " takes no key; a map counts as a list in the order of its keys"});
    }
    if (!step.is_one_message() && route.size() != path.size()) {
      if (step.field->child == nullptr) return no_such_part({name, " is not a message"});
      return no_such_part({name, " is repeated; write ", name, "[0] for the first"});
    }
    if (!step.is_one_message() && type->is_map_entry()) {
      return no_such_part({"leave out '.", name, "' to see the map's entry"});
    }
    type = step.field->child;
  }
  return route;
}

/// The element that a step with an index names, among `count`.
inline DumpResult<std::size_t> position_in(const RouteStep& step, std::size_t count) {
  const auto position = resolve_index(*step.field, *step.index, count);
  if (!position) return no_such_part({position.error().reason});
  return *position;
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump::detail
