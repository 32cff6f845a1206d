#include "support/allocations.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "xlawire/storage/heap/heap_node.hpp"

namespace xlawire::testing {
namespace {

struct Heap {
  std::size_t count = 0;
  std::size_t total = 0;
  std::size_t live = 0;
  std::size_t peak = 0;
  std::size_t first_failure = 0;
  std::size_t failures = 0;
};
constinit Heap heap;

/// Counts a request, and says whether it is to fail.
bool next_fails() noexcept {
  const std::size_t index = heap.count++;
  return index >= heap.first_failure && index - heap.first_failure < heap.failures;
}

void note_taken(std::size_t size) noexcept {
  heap.total += size;
  heap.live += size;
  heap.peak = std::max(heap.peak, heap.live);
}

void* try_allocate(std::size_t size) noexcept {
  void* memory = next_fails() ? nullptr : std::malloc(size);
  if (memory != nullptr) note_taken(malloc_usable_size(memory));
  return memory;
}

void deallocate(void* memory) noexcept {
  if (memory == nullptr) return;
  heap.live -= malloc_usable_size(memory);
  std::free(memory);
}

}  // namespace

AllocationWatch::AllocationWatch() : count_(heap.count), total_(heap.total) {
  release_free_memory();
  heap.peak = live_ = heap.live;
}

std::size_t AllocationWatch::count() const { return heap.count - count_; }
std::size_t AllocationWatch::total_bytes() const { return heap.total - total_; }
std::size_t AllocationWatch::peak_bytes() const { return heap.peak - live_; }

std::ptrdiff_t AllocationWatch::live_and_cached_bytes() const {
  return static_cast<std::ptrdiff_t>(heap.live - live_);
}

std::ptrdiff_t AllocationWatch::live_bytes() const {
  release_free_memory();
  return live_and_cached_bytes();
}

FailingAllocations::FailingAllocations(std::size_t successes, std::size_t length)
    : first_(heap.count + successes) {
  release_free_memory();
  heap.first_failure = first_;
  heap.failures = length;
}

FailingAllocations::~FailingAllocations() { heap.failures = 0; }

bool FailingAllocations::has_struck() const { return heap.count > first_; }

}  // namespace xlawire::testing

using namespace xlawire::testing;

void* operator new(std::size_t size) {
  void* memory = try_allocate(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(size);
}
void operator delete(void* memory) noexcept { deallocate(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { deallocate(memory); }

// The linker's `--wrap` sends the program's own calls here.
decltype(mmap) real_mmap asm("__real_mmap"), counted_mmap asm("__wrap_mmap");
decltype(munmap) real_munmap asm("__real_munmap"), counted_munmap asm("__wrap_munmap");

void* counted_mmap(void* hint, std::size_t size, int access, int flags, int file,
                   off_t offset) noexcept {
  void* memory = next_fails() ? MAP_FAILED : real_mmap(hint, size, access, flags, file, offset);
  if (memory != MAP_FAILED) note_taken(size);
  return memory;
}

int counted_munmap(void* memory, std::size_t size) noexcept {
  heap.live -= size;
  return real_munmap(memory, size);
}
