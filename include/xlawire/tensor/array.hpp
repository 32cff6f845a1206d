// Arrays in row-major order, whatever order they are stored in.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/tensor/element.hpp"
#include "xlawire/tensor/error.hpp"
#include "xlawire/tensor/geometry.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// How the elements of an array are spelled in bytes.
enum class Packing : std::uint8_t {
  kNative,        ///< In the CPU's byte order; an element takes at least a byte.
  kLittleEndian,  ///< An element takes at least a byte.
  kDense,         ///< Little-endian; elements under eight bits share a byte, the first lowest.
};

namespace detail {

/// Converts numbers of `width` bytes between little-endian and the CPU's order, either way.
inline void swap_if_big_endian(std::span<Byte> bytes, std::size_t width) noexcept {
  if constexpr (std::endian::native != std::endian::little) {
    for (auto number = bytes.begin(); number != bytes.end(); number += std::ptrdiff_t(width)) {
      std::reverse(number, number + std::ptrdiff_t(width));
    }
  }
}

inline std::size_t stored_size(std::size_t count, const ElementFormat& format,
                               Packing packing) noexcept {
  if (packing != Packing::kDense || format.bits >= 8) return count * format.size();
  return (count * static_cast<std::size_t>(format.bits) + 7) / 8;
}

}  // namespace detail

/// An array whose bytes have been checked against its shape. It borrows the bytes.
class ArrayView {
 public:
  /// `bytes` holds the elements in the order of the shape's layout, up to the bounds of a dynamic
  /// shape. `dynamic_sizes` is empty or has the real size of every dimension.
  static TensorResult<ArrayView> make(const ShapeProto& shape, std::span<const Byte> bytes,
                                      Packing packing,
                                      std::span<const std::int32_t> dynamic_sizes = {}) {
    auto geometry = detail::geometry_of(shape, dynamic_sizes);
    if (!geometry) return geometry.error();
    const detail::ElementFormat& format = geometry->format;
    if (packing == Packing::kDense && format.bits == 6) {
      return detail::shape_error(TensorErrorCode::kUnsupported, shape, "has no known packing");
    }
    const std::size_t count = geometry->stored_count;
    const std::size_t needed = detail::stored_size(count, format, packing);
    if (bytes.size() == needed) {
      return ArrayView(shape.element_type, std::move(*geometry), bytes, packing);
    }
    if (packing == Packing::kDense || bytes.size() % format.size() != 0) {
      return detail::count_error(shape, needed, bytes.size(), "bytes");
    }
    return detail::count_error(shape, count, bytes.size() / format.size());
  }

  [[nodiscard]] PrimitiveType element_type() const noexcept { return type_; }

  /// The real sizes, which for a dynamic array may be under its bounds.
  [[nodiscard]] const std::vector<std::int64_t>& dimensions() const noexcept {
    return geometry_.dimensions;
  }

  /// The product of `dimensions()`.
  [[nodiscard]] std::size_t size() const noexcept { return geometry_.count; }

  /// The bytes that it borrows.
  [[nodiscard]] std::span<const Byte> stored_bytes() const noexcept { return bytes_; }

  /// Calls `visit` with the elements in row-major order, at most `kChunkSize` bytes at a time and
  /// spelled as `Packing::kNative` says.
  void for_each_chunk(const std::invocable<std::span<const Byte>> auto& visit) const {
    const std::size_t width = geometry_.format.size();
    std::vector<Byte> buffer(std::min(kChunkSize, size() * width));
    std::size_t used = 0;
    const auto flush = [&] {
      const std::span chunk(buffer.data(), std::exchange(used, 0));
      if (packing_ != Packing::kNative) {
        detail::swap_if_big_endian(chunk, geometry_.format.part_size());
      }
      visit(std::span<const Byte>(chunk));
    };
    geometry_.for_each_run([&](std::size_t first, detail::Run run) {
      while (run.count != 0) {
        const std::size_t count = std::min(run.count, (buffer.size() - used) / width);
        gather(buffer.data() + used, first, {count, run.stride});
        first += count * run.stride;
        run.count -= count;
        used += count * width;
        if (used == buffer.size()) flush();
      }
    });
    if (used != 0) flush();
  }

  static constexpr std::size_t kChunkSize = std::size_t{256} << 10;

 private:
  ArrayView(PrimitiveType type, detail::Geometry geometry, std::span<const Byte> bytes,
            Packing packing)
      : type_(type), geometry_(std::move(geometry)), bytes_(bytes), packing_(packing) {}

  void gather(Byte* to, std::size_t first, detail::Run run) const noexcept {
    const std::size_t width = geometry_.format.size();
    if (const auto bits = static_cast<std::size_t>(geometry_.format.bits); bits < 8) {
      const std::size_t step = packing_ == Packing::kDense ? bits : 8;
      for (std::size_t i = 0; i != run.count; ++i) {
        const std::size_t bit = (first + i * run.stride) * step;
        to[i] = static_cast<Byte>(unsigned{bytes_[bit / 8]} >> bit % 8 & ((1U << bits) - 1));
      }
      return;
    }
    const Byte* from = bytes_.data() + first * width;
    if (run.stride == 1) {
      std::memcpy(to, from, run.count * width);
      return;
    }
    // A constant size makes each copy one move.
    const auto copy = [&](auto size) {
      for (std::size_t i = 0; i != run.count; ++i) {
        std::memcpy(to + i * size, from + i * run.stride * size, size);
      }
    };
    if (width == 2) return copy(std::integral_constant<std::size_t, 2>());
    if (width == 4) return copy(std::integral_constant<std::size_t, 4>());
    copy(width);
  }

  PrimitiveType type_;
  detail::Geometry geometry_;
  std::span<const Byte> bytes_;
  Packing packing_;
};

/// Typed values in row-major order, which it owns.
template <Element T>
struct Array {
  std::vector<std::int64_t> dimensions{};
  Repeated<T> values{};

  /// The element at one index for each dimension. Throws `std::out_of_range` if there is none.
  [[nodiscard]] const T& at(std::integral auto... indices) const {
    std::size_t offset = 0;
    auto size = dimensions.begin();
    [[maybe_unused]] const auto step = [&](std::int64_t index) {
      if (index < 0 || index >= *size) return false;
      offset = offset * static_cast<std::size_t>(*size++) + static_cast<std::size_t>(index);
      return true;
    };
    if (sizeof...(indices) != dimensions.size() ||
        !(step(static_cast<std::int64_t>(indices)) && ...)) {
      detail::throw_or_trap<std::out_of_range>("xlawire::Array::at");
    }
    return values.at(offset);
  }

  friend bool operator==(const Array&, const Array&) = default;
};

namespace detail {

/// Converts a chunk of an `ArrayView`, and returns the end of what it wrote.
template <Element T>
T* load_elements(std::span<const Byte> chunk, const ElementFormat& format, T* to) noexcept {
  if (is_stored_as<T>(format)) {
    std::memcpy(static_cast<void*>(to), chunk.data(), chunk.size());
    return to + chunk.size() / sizeof(T);
  }
  for (std::size_t i = 0; i != chunk.size(); i += format.size()) {
    load_element(to++, &chunk[i], format);
  }
  return to;
}

inline TensorError out_of_memory() { return {TensorErrorCode::kOutOfMemory, "out of memory"}; }

}  // namespace detail

/// Copies an array's values. Nothing is rounded: `T` must hold every value of the element type, as
/// `float` does for `bf16` and `double` for `s32`.
template <Element T>
TensorResult<Array<T>> to_array(const ArrayView& view) {
  if (!can_read_as<T>(view.element_type())) {
    return TensorError{TensorErrorCode::kWrongType,
                       to_string(view.element_type()) + " elements need a wider C++ type"};
  }
  const detail::ElementFormat format = *detail::format_of(view.element_type());
  Array<T> array{view.dimensions()};
  if (!array.values.resize(Memory::heap(), view.size())) return detail::out_of_memory();
  T* next = array.values.data();
  view.for_each_chunk(
      [&](std::span<const Byte> chunk) { next = detail::load_elements(chunk, format, next); });
  return array;
}

}  // namespace xlawire::inline XLAWIRE_ABI
