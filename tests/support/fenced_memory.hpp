// Memory between two pages that cannot be touched, so that a stray access ends the program.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <span>
#include <string_view>

namespace xlawire::testing {

enum class Edge : bool { kStart, kEnd };
inline constexpr std::array kEdges{Edge::kStart, Edge::kEnd};

class FencedMemory {
 public:
  explicit FencedMemory(std::size_t capacity)
      : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        size_((capacity / page_ + 1) * page_),
        mapping_(mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED || mprotect(all().data(), size_, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
  }
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory() { munmap(mapping_, size_ + 2 * page_); }

  /// `size` bytes that touch one fence.
  std::span<char> at(Edge edge, std::size_t size) {
    if (size > size_) throw std::bad_alloc();
    return edge == Edge::kStart ? all().first(size) : all().last(size);
  }

  /// A copy that touches one fence.
  std::string_view place(Edge edge, std::string_view bytes) {
    const std::span<char> room = at(edge, bytes.size());
    std::ranges::copy(bytes, room.begin());
    return {room.data(), room.size()};
  }

 private:
  std::span<char> all() { return {static_cast<char*>(mapping_) + page_, size_}; }

  std::size_t page_;
  std::size_t size_;
  void* mapping_;
};

}  // namespace xlawire::testing
