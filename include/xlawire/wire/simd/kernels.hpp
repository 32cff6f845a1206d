// Bulk work on varints and UTF-8, in one version for each instruction set, chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/simd/lanes.hpp"
#include "xlawire/wire/simd/utf8_kernel.hpp"
#include "xlawire/wire/simd/varint_kernel.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// See the functions of the same names for the contracts.
struct Kernels {
  std::size_t (*count_varints)(const Byte* p, const Byte* end) noexcept;
  const Byte* (*read_varints)(FieldType type, const Byte* p, const Byte* end, Byte*& out) noexcept;
  Byte* (*write_varints)(FieldType type, const Byte* numbers, std::size_t count,
                         Byte* out) noexcept;
  std::size_t (*size_varints)(FieldType type, const Byte* numbers, std::size_t count) noexcept;
  const Byte* (*skip_utf8)(const Byte* p, const Byte* end) noexcept;
};

template <class Lanes>
inline constexpr Kernels kKernels{
    &Lanes::template run<count_varints<Lanes>>, &Lanes::template run<read_varints<Lanes>>,
    &Lanes::template run<write_varints<Lanes>>, &Lanes::template run<size_varints<Lanes>>,
    &Lanes::template run<skip_utf8<Lanes>>};

/// A template only so that files which never call it do not compile the kernels.
template <class Baseline = BaselineLanes, class Wide = WideLanes>
const Kernels& best_kernels() noexcept {
  XLAWIRE_TAKEN("kernel");
  return Wide::is_supported() ? kKernels<Wide> : kKernels<Baseline>;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
