// Build settings, and the compiler attributes that C++20 has no words for.
#pragma once

// Each setting has its own inline namespace, so that files built with different ones share no
// symbol.
#if defined(XLAWIRE_NO_HEAP)
#define XLAWIRE_ABI no_heap
#elif defined(XLAWIRE_SMALL)
#define XLAWIRE_ABI small_code
#else
#define XLAWIRE_ABI hosted
#endif

#if defined(XLAWIRE_NO_HEAP) || defined(XLAWIRE_SMALL) || !defined(__OPTIMIZE__)
#define XLAWIRE_INLINE inline
#define XLAWIRE_INLINE_LAMBDA
#else
#define XLAWIRE_INLINE [[gnu::always_inline]] inline
#define XLAWIRE_INLINE_LAMBDA __attribute__((always_inline))
#endif
// A small-code build keeps the function's locals out of its callers' frames.
#if defined(XLAWIRE_NO_HEAP) || defined(XLAWIRE_SMALL)
#define XLAWIRE_INLINE_IF_FAST [[gnu::noinline]] inline
#else
#define XLAWIRE_INLINE_IF_FAST XLAWIRE_INLINE
#endif
#define XLAWIRE_NOINLINE [[gnu::noinline]]
#define XLAWIRE_COLD [[gnu::noinline, gnu::cold]]

namespace xlawire::inline XLAWIRE_ABI {

/// False under `XLAWIRE_NO_HEAP`: all memory then comes from a `Buffer`.
#if defined(XLAWIRE_NO_HEAP)
inline constexpr bool kHasHeap = false;
#else
inline constexpr bool kHasHeap = true;
#endif

/// True under `XLAWIRE_SMALL` and `XLAWIRE_NO_HEAP`: tables only, with no inlined fields, vector
/// kernels or names.
#if defined(XLAWIRE_NO_HEAP) || defined(XLAWIRE_SMALL)
inline constexpr bool kSmallCode = true;
#else
inline constexpr bool kSmallCode = false;
#endif

}  // namespace xlawire::inline XLAWIRE_ABI

// A user's struct has one name under all settings, but owns memory only with a heap. The linker
// keeps one copy of this function for each of the two kinds, and refuses two copies of its label.
#if defined(__ELF__)
namespace xlawire::link_check {
#if defined(XLAWIRE_NO_HEAP)
[[gnu::used]] inline void without_heap() noexcept {
#else
[[gnu::used]] inline void with_heap() noexcept {
#endif
  asm(".globl set_XLAWIRE_NO_HEAP_in_all_files_or_none\n"
      ".hidden set_XLAWIRE_NO_HEAP_in_all_files_or_none\n"
      "set_XLAWIRE_NO_HEAP_in_all_files_or_none:");
}
}  // namespace xlawire::link_check
#endif
