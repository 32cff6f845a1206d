// Literals from NumPy's .npy files.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "xlawire/tensor/npy.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// The header is a Python dictionary. This gives its text from the value of `key` on.
inline std::string_view npy_entry(std::string_view header, std::string_view key) {
  header.remove_prefix(std::min(header.find(key), header.size()));
  header.remove_prefix(std::min(header.find(':'), header.size()));
  return header.substr(std::min(header.find_first_not_of(": "), header.size()));
}

/// From a code such as `f4`.
inline std::optional<PrimitiveType> type_of_numpy(std::string_view code) {
  using enum PrimitiveType;
  for (const PrimitiveType type :
       {kPred, kS8, kS16, kS32, kS64, kU8, kU16, kU32, kU64, kF16, kF32, kF64, kC64, kC128}) {
    if (numpy_code(numpy_format(type)) == code) return type;
  }
  return std::nullopt;
}

/// From a tuple such as `(2, 3)` or `(5,)`.
inline std::optional<Repeated<std::int64_t>> npy_sizes(std::string_view text) {
  if (!text.starts_with('(')) return std::nullopt;
  Repeated<std::int64_t> sizes;
  for (text.remove_prefix(1); sizes.size() <= kMostNumpyDimensions;) {
    // Python 2 wrote an `L` after a long integer.
    text.remove_prefix(std::min(text.find_first_not_of("L, "), text.size()));
    if (text.starts_with(')')) return sizes;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), sizes.emplace_back());
    if (read.ec != std::errc()) break;
    text = {read.ptr, text.data() + text.size()};
  }
  return std::nullopt;
}

struct NpyFile {
  /// With the file's order of elements as its layout.
  ShapeProto shape;
  std::endian order;
  std::string_view elements;
};

inline TensorResult<NpyFile> parse_npy(std::string_view file) {
  using enum TensorErrorCode;
  constexpr std::string_view kMagic = "\x93NUMPY";
  constexpr std::size_t kLengthAt = kMagic.size() + 2;
  if (!file.starts_with(kMagic)) {
    return TensorError{kUnsupported, file.starts_with("PK")
                                         ? "this is a .npz archive; unzip it first"
                                         : "this is not a .npy file"};
  }
  const TensorError cut_off{kCutOff, "the .npy file ends in its header"};
  if (file.size() < kLengthAt + sizeof(std::uint32_t)) return cut_off;
  const char version = file[kMagic.size()];
  if (version < 1 || version > 3)
    return TensorError{kUnsupported, "the .npy file is of an unknown version"};
  const std::size_t length = version == 1 ? load_little<std::uint16_t>(&file[kLengthAt])
                                          : load_little<std::uint32_t>(&file[kLengthAt]);
  file.remove_prefix(kLengthAt + (version == 1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t)));
  if (file.size() < length) return cut_off;

  const std::string_view header = file.substr(0, length);
  const std::string_view descr = npy_entry(header, "descr");
  const std::string_view by_columns = npy_entry(header, "fortran_order");
  auto sizes = npy_sizes(npy_entry(header, "shape"));
  if (descr.size() < 2 || !sizes ||
      !(by_columns.starts_with("True") || by_columns.starts_with("False"))) {
    return TensorError{kBadShape, "the header of the .npy file is malformed"};
  }
  // A quote, the byte order, the code, and the quote again.
  const auto type = type_of_numpy(descr.substr(2, descr.find(descr[0], 2) - 2));
  if (!type) {
    return TensorError{
        kUnsupported,
        "the .npy file holds no numbers of a type that XLA has; NumPy saves bfloat16 and "
        "8-bit floats without their type, so save those as float32"};
  }
  ShapeProto shape = make_shape(*type, *std::move(sizes));
  if (by_columns.starts_with("True")) std::ranges::reverse(shape.layout.mut().minor_to_major);
  const std::endian order = descr[1] == '<'   ? std::endian::little
                            : descr[1] == '>' ? std::endian::big
                                              : std::endian::native;
  return NpyFile{std::move(shape), order, file.substr(length)};
}

}  // namespace detail

/// A row-major literal from the content of a .npy file, in either order and either byte order.
inline TensorResult<LiteralProto> from_npy(std::string_view content) {
  const auto file = detail::parse_npy(content);
  if (!file) return file.error();
  const auto array =
      ArrayView::make(file->shape, detail::byte_span(file->elements), Packing::kNative);
  if (!array) return array.error();
  const PrimitiveType type = array->element_type();
  LiteralProto literal{.shape = make_shape(type, file->shape.dimensions)};
  detail::complete_literal(literal);
  const auto bytes = detail::allocate_elements(literal, type, file->elements.size());
  if (!bytes) return detail::out_of_memory();
  Byte* next = bytes->data();
  array->for_each_chunk(
      [&](std::span<const Byte> chunk) { next = std::ranges::copy(chunk, next).out; });

  const detail::ElementFormat format = detail::numpy_format(type);
  const bool is_kept_little = detail::packing_in_literal(format) == Packing::kLittleEndian;
  if (file->order != (is_kept_little ? std::endian::little : std::endian::native)) {
    for (Byte* part = bytes->data(); part != next; part += format.part_size())
      std::reverse(part, part + format.part_size());
  }
  if (type == PrimitiveType::kPred) {
    for (Byte& truth : *bytes) truth = truth != 0 ? 1 : 0;
  }
  return literal;
}

}  // namespace xlawire::inline XLAWIRE_ABI
