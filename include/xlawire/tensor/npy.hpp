// Arrays as NumPy's .npy files.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xlawire/tensor/array.hpp"
#include "xlawire/tensor/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// What NumPy gets: its own type where it has one, else `float32` or `int8`.
constexpr ElementFormat numpy_format(PrimitiveType type) noexcept {
  const ElementFormat format = *format_of(type);
  if (type == PrimitiveType::kF16 || type == PrimitiveType::kPred) return format;
  if (format.kind == ElementKind::kNarrow) return kFormatOf<float>;
  return format.bits < 8 ? kFormatOf<std::int8_t> : format;
}

inline constexpr std::size_t kMostNumpyDimensions = 64;

/// As in `f4`.
inline std::string numpy_code(const ElementFormat& format) {
  constexpr std::string_view kLetterOfKind = "biuffc";
  return std::string(1, kLetterOfKind[static_cast<std::size_t>(format.kind)])
      .append(std::to_string(format.size()));
}

inline std::string npy_header(const ElementFormat& format, std::span<const std::int64_t> sizes) {
  using namespace std::string_view_literals;
  constexpr std::string_view kMagicAndVersion = "\x93NUMPY\x01\x00"sv;
  constexpr std::size_t kPrefixSize = kMagicAndVersion.size() + 2;
  constexpr std::size_t kAlignment = 64;

  std::string header(kMagicAndVersion);
  header += "..{'descr': '";
  header += format.size() == 1 ? '|' : '<';
  header += numpy_code(format) + "', 'fortran_order': False, 'shape': (";
  header += joined(sizes.size(), ", ", [&](std::size_t i) { return std::to_string(sizes[i]); });
  header += sizes.size() == 1 ? ",), }" : "), }";
  header.append(kAlignment - 1 - header.size() % kAlignment, ' ').push_back('\n');
  store_little(&header[kMagicAndVersion.size()],
               static_cast<std::uint16_t>(header.size() - kPrefixSize));
  return header;
}

/// Writes numbers of `width` bytes each in little-endian order.
void write_little(ByteSpan numbers, std::size_t width, const auto& write) {
  std::vector<Byte> swapped;
  if constexpr (std::endian::native != std::endian::little) {
    swapped.assign(numbers.begin(), numbers.end());
    swap_if_big_endian(swapped, width);
    numbers = swapped;
  }
  write(std::string_view(reinterpret_cast<const char*>(numbers.data()), numbers.size()));
}

template <Element T>
void write_as(const ArrayView& array, const auto& write) {
  const ElementFormat format = *format_of(array.element_type());
  std::vector<T> values;
  array.for_each_chunk([&](ByteSpan chunk) {
    values.resize(chunk.size() / format.size());
    load_elements(chunk, format, values.data());
    write_little(byte_span(std::as_bytes(std::span(values))), sizeof(T), write);
  });
}

}  // namespace detail

/// Hands `write` a .npy file piece by piece, with a megabyte or so of memory however large the
/// array. Types that NumPy lacks are widened without loss: floats to `float32`, integers to `int8`.
/// Fails, before it writes, only for more dimensions than NumPy's 64.
TensorResult<void> write_npy(const ArrayView& array,
                             const std::invocable<std::string_view> auto& write) {
  if (array.dimensions().size() > detail::kMostNumpyDimensions) {
    return TensorError{TensorErrorCode::kUnsupported, "NumPy allows at most 64 dimensions"};
  }
  const detail::ElementFormat format = detail::numpy_format(array.element_type());
  write(std::string_view(detail::npy_header(format, array.dimensions())));
  if (detail::is_stored_as<float>(format)) {
    detail::write_as<float>(array, write);
  } else if (detail::is_stored_as<std::int8_t>(format)) {
    detail::write_as<std::int8_t>(array, write);
  } else {
    array.for_each_chunk([&](std::span<const Byte> chunk) {
      detail::write_little(chunk, format.part_size(), write);
    });
  }
  return {};
}

/// An array literal as the content of a .npy file.
inline TensorResult<std::string> to_npy(const LiteralProto& literal) {
  std::string file;
  const auto written = view_array(literal).and_then([&](const ArrayView& array) {
    return write_npy(array, [&](std::string_view piece) { file += piece; });
  });
  if (!written) return written.error();
  return file;
}

}  // namespace xlawire::inline XLAWIRE_ABI
