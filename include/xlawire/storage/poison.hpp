// AddressSanitizer sees inside an arena only if we mark what is not in use.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif
#endif

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

#if defined(ASAN_POISON_MEMORY_REGION)
inline constexpr std::size_t kRedZone = 16;
inline void poison(const void* p, std::size_t size) noexcept { ASAN_POISON_MEMORY_REGION(p, size); }
inline void unpoison(const void* p, std::size_t size) noexcept {
  ASAN_UNPOISON_MEMORY_REGION(p, size);
}
#else
inline constexpr std::size_t kRedZone = 0;
inline void poison(const void* /*p*/, std::size_t /*size*/) noexcept {}
inline void unpoison(const void* /*p*/, std::size_t /*size*/) noexcept {}
#endif

}  // namespace xlawire::inline XLAWIRE_ABI::detail
