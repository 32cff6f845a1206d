#include "support/allocations.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "xlawire/storage/heap_node.hpp"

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

constexpr std::align_val_t kPlain{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

/// The usable size of a block aligned to a huge page may be megabytes more than was asked for, so
/// such a block ends with its true size.
std::size_t* size_note(void* memory) noexcept {
  return static_cast<std::size_t*>(memory) + (malloc_usable_size(memory) / sizeof(std::size_t) - 1);
}

void* try_allocate(std::size_t size, std::align_val_t alignment) noexcept {
  const std::size_t index = heap.count++;
  if (index >= heap.first_failure && index - heap.first_failure < heap.failures) return nullptr;
  void* memory = nullptr;
  const bool has_note = alignment > kPlain;
  const std::size_t room = size + (has_note ? 2 * sizeof size : 0);
  if (posix_memalign(&memory, static_cast<std::size_t>(std::max(alignment, kPlain)), room) != 0)
    return nullptr;
  const std::size_t taken = has_note ? *size_note(memory) = size : malloc_usable_size(memory);
  heap.total += taken;
  heap.live += taken;
  heap.peak = std::max(heap.peak, heap.live);
  return memory;
}

void* allocate(std::size_t size, std::align_val_t alignment) {
  void* memory = try_allocate(size, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void deallocate(void* memory, std::align_val_t alignment = kPlain) noexcept {
  if (memory == nullptr) return;
  heap.live -= alignment > kPlain ? *size_note(memory) : malloc_usable_size(memory);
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

using xlawire::testing::allocate, xlawire::testing::deallocate, xlawire::testing::kPlain,
    xlawire::testing::try_allocate;

void* operator new(std::size_t size) { return allocate(size, kPlain); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, to); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(size, kPlain);
}
void* operator new(std::size_t size, std::align_val_t to, const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(size, to);
}
void operator delete(void* memory) noexcept { deallocate(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { deallocate(memory); }
void operator delete(void* memory, std::align_val_t to) noexcept { deallocate(memory, to); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t to) noexcept {
  deallocate(memory, to);
}
