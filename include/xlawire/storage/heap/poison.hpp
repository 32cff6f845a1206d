// Tells AddressSanitizer which parts of our blocks and pages are in use.
//
// A program may mix files built with the sanitizer and without, and the linker takes each inline
// function from any of them. So these ask whether the process has the sanitizer, not the file.
#pragma once

#include <cstddef>

#include "xlawire/base/config.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define XLAWIRE_SANITIZED_FILE true
#elif defined(__has_feature)
#define XLAWIRE_SANITIZED_FILE __has_feature(address_sanitizer)
#else
#define XLAWIRE_SANITIZED_FILE false
#endif

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The poisoned bytes after an allocation, which catch a write past its end.
inline constexpr std::size_t kRedZone = 16;

using SanitizerCall = void(const volatile void* start, std::size_t size);

// A weak function has a null address unless some part of the process defines it.
#if defined(__ELF__) && !defined(XLAWIRE_NO_HEAP)
#pragma GCC visibility push(default)
[[gnu::weak]] SanitizerCall asan_poison asm("__asan_poison_memory_region");
[[gnu::weak]] SanitizerCall asan_unpoison asm("__asan_unpoison_memory_region");
[[gnu::weak]] SanitizerCall lsan_add_root asm("__lsan_register_root_region");
[[gnu::weak]] SanitizerCall lsan_remove_root asm("__lsan_unregister_root_region");
#pragma GCC visibility pop
#else
// NOLINTBEGIN(readability-identifier-naming): they stand in for the functions.
inline constexpr SanitizerCall* asan_poison = nullptr;
inline constexpr SanitizerCall* asan_unpoison = nullptr;
inline constexpr SanitizerCall* lsan_add_root = nullptr;
inline constexpr SanitizerCall* lsan_remove_root = nullptr;
// NOLINTEND(readability-identifier-naming)
#endif

XLAWIRE_INLINE bool is_linked(SanitizerCall* call) noexcept {
  return XLAWIRE_UNLIKELY(call != nullptr);
}
XLAWIRE_INLINE void call_if_linked(SanitizerCall* call, const void* start,
                                   std::size_t size) noexcept {
  if (is_linked(call)) call(start, size);
}

XLAWIRE_INLINE void poison(const void* start, std::size_t size) noexcept {
  call_if_linked(asan_poison, start, size);
}
XLAWIRE_INLINE void unpoison(const void* start, std::size_t size) noexcept {
  call_if_linked(asan_unpoison, start, size);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
