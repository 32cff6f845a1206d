// Protobuf's field types, and how a number of each goes between memory and the wire.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Enums count as `kInt32`. The functions below rely on the order.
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

// Each of these tables holds four bits for each type, the first type lowest.
constexpr unsigned look_up(std::uint64_t table, FieldType type) noexcept {
  return static_cast<unsigned>(table >> (4 * static_cast<unsigned>(type))) & 15;
}
constexpr WireType wire_type_of(FieldType type) noexcept {
  return WireType(look_up(0x222'111'555'0000000, type));
}
/// The bytes that a number takes in memory.
constexpr std::size_t width_of(FieldType type) noexcept {
  return look_up(0x888'444'888'4441, type);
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
