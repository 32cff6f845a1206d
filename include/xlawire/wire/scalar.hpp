// Protobuf's field types, and how a number of each goes between memory and the wire.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Enums count as `kInt32`. The functions below rely on the order. A new type of number goes in
/// each of them, and in `type_of`, which maps a member's C++ type to it.
enum class FieldType : std::uint8_t {
  kBool,
  kInt32,
  kUint32,
  kSint32,
  kInt64,
  kUint64,
  kSint64,
  kFixed32,
  kSfixed32,
  kFloat,
  kFixed64,
  kSfixed64,
  kDouble,
  kString,
  kBytes,
  kMessage,
};

constexpr bool is_number(FieldType type) noexcept { return type < FieldType::kString; }
constexpr bool is_varint(FieldType type) noexcept { return type < FieldType::kFixed32; }
constexpr bool is_text(FieldType type) noexcept {
  return type == FieldType::kString || type == FieldType::kBytes;
}

/// For each `FieldType`, in order.
inline constexpr std::array<std::uint8_t, 16> kWireTypes{0, 0, 0, 0, 0, 0, 0, 5,
                                                         5, 5, 1, 1, 1, 2, 2, 2};
inline constexpr std::array<std::uint8_t, 16> kWidths{1, 4, 4, 4, 8, 8, 8, 4,
                                                      4, 4, 8, 8, 8, 0, 0, 0};

constexpr WireType wire_type_of(FieldType type) noexcept {
  return WireType(kWireTypes[static_cast<std::size_t>(type)]);
}
/// The bytes that a number takes in memory.
constexpr std::size_t width_of(FieldType type) noexcept {
  return kWidths[static_cast<std::size_t>(type)];
}

/// Calls `visit` with a zero of the C++ type that holds a number of this type.
template <class Visit>
XLAWIRE_INLINE auto with_number_type(FieldType type, Visit visit) {
  switch (type) {
    using enum FieldType;
    case kBool:
      return visit(false);
    case kInt32:
    case kSint32:
    case kSfixed32:
      return visit(std::int32_t{});
    case kUint32:
    case kFixed32:
      return visit(std::uint32_t{});
    case kUint64:
    case kFixed64:
      return visit(std::uint64_t{});
    case kFloat:
      return visit(0.0F);
    case kDouble:
      return visit(0.0);
    default:
      return visit(std::int64_t{});
  }
}

/// Stores the number that a value read from the wire stands for.
XLAWIRE_INLINE void store_number(FieldType type, Byte* to, std::uint64_t value) noexcept {
  const auto low = static_cast<std::uint32_t>(value);
  if (type == FieldType::kBool) {
    store(to, value != 0);
  } else if (width_of(type) == 4) {
    store(to, type == FieldType::kSint32 ? zigzag_decode(low) : low);
  } else {
    store(to, type == FieldType::kSint64 ? zigzag_decode(value) : value);
  }
}

/// The value to write to the wire for a number in memory.
XLAWIRE_INLINE std::uint64_t load_number(FieldType type, const Byte* from) noexcept {
  if (type == FieldType::kBool) return *from;
  if (width_of(type) == 8) {
    return type == FieldType::kSint64 ? zigzag_encode(load<std::int64_t>(from))
                                      : load<std::uint64_t>(from);
  }
  if (type == FieldType::kInt32) return static_cast<std::uint64_t>(load<std::int32_t>(from));
  return type == FieldType::kSint32 ? zigzag_encode(load<std::int32_t>(from))
                                    : load<std::uint32_t>(from);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
