// The instruction sets that the kernels are compiled for. Each gives:
//
//   Words          64-bit lanes, with C++'s arithmetic operators
//   Halves         the same bits as signed 32-bit lanes
//   Octets         the same bits as signed bytes
//   top_bits(p)    one bit for the top bit of each of `kKernelBlock` bytes
//   run<kernel>    the kernel, compiled for the instruction set
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/short_runs.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

inline constexpr std::size_t kKernelBlock = 64;

/// Plain integers, on any CPU: the twin that the tests compare the others with.
struct PortableLanes {
  using Words = std::uint64_t;
  using Halves = std::int32_t;
  using Octets = std::int8_t;

  static constexpr bool is_supported() noexcept { return true; }

  static std::uint64_t top_bits(const Byte* p) noexcept {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < kKernelBlock; i += 8) {
      // The product has the eight top bits side by side in its top byte.
      bits |= (((load_little<std::uint64_t>(p + i) & kTopBits) * 0x0002040810204081) >> 56) << i;
    }
    return bits;
  }

  template <auto Kernel, class... Arguments>
  static auto run(Arguments... arguments) noexcept {
    return Kernel(arguments...);
  }
};

#if defined(__SSE2__)

struct Sse2Lanes : PortableLanes {
  using Words = Vector;
  using Halves [[gnu::vector_size(16)]] = std::int32_t;
  using Octets [[gnu::vector_size(16)]] = std::int8_t;

  static std::uint64_t top_bits(const Byte* p) noexcept {
    const auto part = [p](unsigned i) {
      return std::uint64_t{detail::top_bits(load<VectorBytes>(p + i))} << i;
    };
    return part(0) | part(16) | part(32) | part(48);
  }
};

struct Avx2Lanes {
  using Words [[gnu::vector_size(32)]] = std::uint64_t;
  using Halves [[gnu::vector_size(32)]] = std::int32_t;
  using Octets [[gnu::vector_size(32)]] = std::int8_t;

  static bool is_supported() noexcept {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("popcnt");
  }

  [[gnu::target("avx2")]] static std::uint64_t top_bits(const Byte* p) noexcept {
    using Chars [[gnu::vector_size(32)]] = char;
    Chars low;
    Chars high;
    std::memcpy(&low, p, sizeof low);
    std::memcpy(&high, p + sizeof low, sizeof high);
    return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(low)) |
           (std::uint64_t{static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(high))} << 32);
  }

  template <auto Kernel, class... Arguments>
  [[gnu::target("avx2,bmi,popcnt"), gnu::flatten]] static auto run(
      Arguments... arguments) noexcept {
    return Kernel(arguments...);
  }
};

using BaselineLanes = Sse2Lanes;
#if defined(_WIN32)
using WideLanes = Sse2Lanes;  // GCC does not align the stack for 32-byte vectors there.
#else
using WideLanes = Avx2Lanes;
#endif

#elif defined(__ARM_NEON)

/// NEON has no instruction that gathers top bits; the portable product serves.
struct NeonLanes : PortableLanes {
  using Words = Vector;
  using Halves [[gnu::vector_size(16)]] = std::int32_t;
  using Octets [[gnu::vector_size(16)]] = std::int8_t;
};

using BaselineLanes = NeonLanes;
using WideLanes = NeonLanes;

#else

using BaselineLanes = PortableLanes;
using WideLanes = PortableLanes;

#endif

}  // namespace xlawire::inline XLAWIRE_ABI::detail
