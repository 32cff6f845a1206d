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
// A small-code build saves stack: by keeping a function's locals out of its callers' frames, or by
// giving it no frame of its own.
#if defined(XLAWIRE_NO_HEAP) || defined(XLAWIRE_SMALL)
#define XLAWIRE_INLINE_UNLESS_SMALL [[gnu::noinline]] inline
#define XLAWIRE_INLINE_IF_SMALL [[gnu::always_inline]] inline
#else
#define XLAWIRE_INLINE_UNLESS_SMALL XLAWIRE_INLINE
#define XLAWIRE_INLINE_IF_SMALL [[gnu::noinline]]
#endif
// Unlike `[[likely]]`, these cover each part of a condition.
#define XLAWIRE_LIKELY(...) __builtin_expect(static_cast<bool>(__VA_ARGS__), true)
#define XLAWIRE_UNLIKELY(...) __builtin_expect(static_cast<bool>(__VA_ARGS__), false)
// Marks where a shortcut, or the general code, is taken. A test defines it to count them.
#if !defined(XLAWIRE_TAKEN)
#define XLAWIRE_TAKEN(path) static_cast<void>(0)
#endif
#define XLAWIRE_NOINLINE [[gnu::noinline]]
#define XLAWIRE_COLD [[gnu::noinline, gnu::cold]]
// The result refers into this object or argument, so Clang warns if that is a temporary.
#if __has_cpp_attribute(clang::lifetimebound)
#define XLAWIRE_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define XLAWIRE_LIFETIMEBOUND
#endif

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

// The namespace shows neither in a return type nor in a user's struct that holds our types. The
// linker keeps one copy of this function for each setting, and refuses two copies of its label.
#if defined(__ELF__)
namespace detail {
[[gnu::used]] inline void check_settings_at_link_time() noexcept {
  asm(".globl XLAWIRE_NO_HEAP_or_XLAWIRE_SMALL_differs_between_files\n"
      ".hidden XLAWIRE_NO_HEAP_or_XLAWIRE_SMALL_differs_between_files\n"
      "XLAWIRE_NO_HEAP_or_XLAWIRE_SMALL_differs_between_files:");
}
}  // namespace detail
#endif

}  // namespace xlawire::inline XLAWIRE_ABI
