// Ends the program at a call that would otherwise corrupt memory or read garbage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "xlawire/base/bytes.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

#if defined(XLAWIRE_UNCHECKED)
inline constexpr bool kChecks = false;
#else
inline constexpr bool kChecks = true;
#endif

#if defined(XLAWIRE_NO_HEAP)
/// Firmware has no standard error, and no flash to spare for the words.
[[noreturn, gnu::always_inline]] inline void stop(const char* /*mistake*/) noexcept {
  __builtin_trap();
}
#else
[[noreturn]] XLAWIRE_COLD inline void stop(const char* mistake, const char* more = "") noexcept {
  std::fprintf(stderr, "xlawire: %s%s\n", mistake, more);
  std::abort();
}
#endif

[[gnu::always_inline]] inline void expect(bool holds, const char* mistake) noexcept {
  if (kChecks && XLAWIRE_UNLIKELY(!holds)) stop(mistake);
}

// The indices for `[]`, `front()` and `back()`.
inline std::size_t index_below(std::size_t index, std::size_t bound) noexcept {
  expect(index < bound, "an index past the end of a string or Repeated");
  return index;
}
inline std::size_t first_index(std::size_t size) noexcept {
  expect(size != 0, "front() of an empty string or Repeated");
  return 0;
}
inline std::size_t last_index(std::size_t size) noexcept {
  expect(size != 0, "back() or pop_back() of an empty string or Repeated");
  return size - 1;
}

/// The index for `at()`, which throws. `std::string_view::at` would do, but the library function
/// that it throws with needs a heap.
inline std::size_t checked_index(std::size_t index, std::size_t bound) {
  if (index >= bound) throw_or_trap<std::out_of_range>("xlawire: an index past the end");
  return index;
}

inline constexpr const char* kForeignIterator =
    "an iterator is not of this container; take it after mut(), which may copy the container, and "
    "after any edit that grows it";

/// Where an iterator stands among `size` elements, whose end counts too.
template <class T>
std::size_t index_of(const T* position, const T* first, std::size_t size) noexcept {
  // As numbers, since pointers into different arrays have no order.
  const std::size_t index =
      (reinterpret_cast<std::uintptr_t>(position) - reinterpret_cast<std::uintptr_t>(first)) /
      sizeof(T);
  expect(index <= size, kForeignIterator);
  return index;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
