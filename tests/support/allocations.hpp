// Counts and fails the program's allocations. Linking allocations.cpp replaces `operator new` and
// wraps `mmap`, for programs with one thread.
#pragma once

#include <cstddef>

namespace xlawire::testing {

/// Watches from its construction on, which empties the library's caches. One at a time.
class AllocationWatch {
 public:
  AllocationWatch();
  AllocationWatch(const AllocationWatch&) = delete;
  AllocationWatch& operator=(const AllocationWatch&) = delete;

  /// Of requests, failed ones too.
  [[nodiscard]] std::size_t count() const;
  /// All that was ever allocated.
  [[nodiscard]] std::size_t total_bytes() const;
  [[nodiscard]] std::size_t peak_bytes() const;
  /// Allocated less freed.
  [[nodiscard]] std::ptrdiff_t live_and_cached_bytes() const;
  /// The same after emptying the caches.
  [[nodiscard]] std::ptrdiff_t live_bytes() const;

 private:
  std::size_t count_;
  std::size_t total_;
  std::size_t live_;
};

/// While it lives, `length` allocations fail after `successes` have succeeded.
class FailingAllocations {
 public:
  FailingAllocations(std::size_t successes, std::size_t length);
  FailingAllocations(const FailingAllocations&) = delete;
  FailingAllocations& operator=(const FailingAllocations&) = delete;
  ~FailingAllocations();

  [[nodiscard]] bool has_struck() const;

 private:
  std::size_t first_;
};

}  // namespace xlawire::testing
