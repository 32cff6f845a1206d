// Memory straight from the system, for large blocks. `malloc` may keep those in the program's heap
// for good once they are freed, whereas a mapping leaves no trace.
//
// No mapping asks for huge pages: on a virtual machine a new one can take longer than decoding all
// that it holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "xlawire/base/config.hpp"
#include "xlawire/storage/heap/poison.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

#if defined(MAP_ANONYMOUS)

/// Null if there is no memory.
inline void* map_memory(std::size_t size) noexcept {
  void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  // Or LeakSanitizer would take for lost all that only this memory points at.
  call_if_linked(lsan_add_root, memory, size);
  return memory;
}

inline void unmap_memory(void* memory, std::size_t size) noexcept {
  call_if_linked(lsan_remove_root, memory, size);
  ::munmap(memory, size);
}

/// Returns the whole pages in a range to the system, before the range goes back to `malloc`.
inline void discard_pages(void* memory, std::size_t size) noexcept {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t lead = (0 - reinterpret_cast<std::uintptr_t>(memory)) % page;
  if (size < lead + page) return;
  ::madvise(static_cast<char*>(memory) + lead, (size - lead) / page * page, MADV_DONTNEED);
}

#else

inline void* map_memory(std::size_t size) noexcept { return ::operator new(size, std::nothrow); }
inline void unmap_memory(void* memory, std::size_t /*size*/) noexcept { ::operator delete(memory); }
inline void discard_pages(void* /*memory*/, std::size_t /*size*/) noexcept {}

#endif

/// Gets the pages of a mapped range in one call, which is cheaper than a fault for each. `start`
/// begins a page. If the call fails, the faults still come.
inline void prefault([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) noexcept {
#if defined(MADV_POPULATE_WRITE)
  ::madvise(start, size, MADV_POPULATE_WRITE);
#endif
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
