// A stable order without moving the elements.
#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <vector>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// The addresses of the elements by rising key, and of equal ones as they stand. Clang warns inside
/// the `stable_sort` of libstdc++ 12.
template <std::ranges::contiguous_range Range>
auto sorted_by(Range& elements, const auto& key) {
  std::vector<decltype(std::ranges::data(elements))> sorted;
  sorted.reserve(std::ranges::size(elements));
  for (auto& element : elements) sorted.push_back(&element);
  std::ranges::sort(sorted, [&](const auto* a, const auto* b) {
    const auto& first = std::invoke(key, *a);
    const auto& second = std::invoke(key, *b);
    return first < second || (!(second < first) && a < b);
  });
  return sorted;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
