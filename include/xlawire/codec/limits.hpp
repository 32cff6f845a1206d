// What one call may use.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI {

namespace detail {
/// Fits a microcontroller's stack of 8 KB. Real files nest less than half as deep.
inline constexpr std::uint32_t kDepthWithoutHeap = 16;
}  // namespace detail

struct Limits {
  /// Levels of messages, map entries and groups below the outermost message. Each level takes
  /// stack. With a heap the default is libprotobuf's.
  std::uint32_t max_depth = kHasHeap ? 100 : detail::kDepthWithoutHeap;
  /// A decode may allocate `max_memory` bytes, plus `max_memory_per_byte` for each byte of input.
  std::size_t max_memory = std::size_t{64} << 20;
  std::size_t max_memory_per_byte = 100;
  /// The default is the most that libprotobuf, and so XLA, can read.
  std::size_t max_encoded_size = 0x7fffffff;
};

}  // namespace xlawire::inline XLAWIRE_ABI
