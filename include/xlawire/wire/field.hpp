// Tags and the values after them, read with no knowledge of a schema.
//
// Each reader takes a cursor and the end of the enclosing message. It advances the cursor on
// success; on failure the cursor stands at the fault.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/error.hpp"
#include "xlawire/wire/varint.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class WireType : std::uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kLengthDelimited = 2,
  kStartGroup = 3,
  kEndGroup = 4,
  kFixed32 = 5,
};

inline constexpr std::uint32_t kMaxFieldNumber = (1U << 29) - 1;

namespace detail {

inline constexpr std::size_t kMaxTagSize = 5;

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) noexcept {
  return (number << 3) | static_cast<std::uint32_t>(type);
}
constexpr std::uint32_t number_of(std::uint32_t tag) noexcept { return tag >> 3; }
constexpr WireType wire_type_of(std::uint32_t tag) noexcept { return WireType(tag & 7); }
constexpr bool is_valid_tag(std::uint32_t number, WireType type) noexcept {
  return number != 0 && number <= kMaxFieldNumber && type <= WireType::kFixed32;
}

constexpr bool failed(ErrorCode code) noexcept { return code != ErrorCode::kNone; }

/// Refuses bits past the 32nd, as protobuf's conformance tests demand. libprotobuf drops them, and
/// so reads another field.
XLAWIRE_INLINE ErrorCode read_tag(const Byte*& p, const Byte* end, std::uint32_t& tag) noexcept {
  const Byte* next = p;
  std::uint64_t value = 0;
  if (const ErrorCode code = read_varint(next, end, value, kMaxTagSize); failed(code)) return code;
  tag = static_cast<std::uint32_t>(value);
  if (tag != value || !is_valid_tag(number_of(tag), wire_type_of(tag))) return ErrorCode::kBadTag;
  p = next;
  return ErrorCode::kNone;
}

/// Reads a length whose bytes need not have arrived.
XLAWIRE_INLINE ErrorCode read_unchecked_length(const Byte*& p, const Byte* end,
                                               std::uint64_t& length) noexcept {
  const Byte* next = p;
  if (const ErrorCode code = read_varint(next, end, length); failed(code)) return code;
  // libprotobuf allows five bytes. We allow more only where the length needs them.
  if (distance(p, next) > kMaxTagSize && varint_size(length) != distance(p, next))
    return ErrorCode::kBadVarint;
  p = next;
  return ErrorCode::kNone;
}

/// Reads a length, and checks that so many bytes follow.
XLAWIRE_INLINE ErrorCode read_length(const Byte*& p, const Byte* end,
                                     std::uint64_t& length) noexcept {
  const Byte* next = p;
  if (const ErrorCode code = read_unchecked_length(next, end, length); failed(code)) return code;
  if (length > distance(next, end)) return ErrorCode::kTruncated;
  p = next;
  return ErrorCode::kNone;
}

/// Reads what follows a tag: a number, or the length of a payload, in which case the cursor moves
/// past the payload too. The start and the end of a group have no value.
XLAWIRE_INLINE ErrorCode read_value(const Byte*& p, const Byte* end, WireType type,
                                    std::uint64_t& value) noexcept {
  if (type == WireType::kVarint) return read_varint(p, end, value);
  if (type == WireType::kLengthDelimited) {
    if (const ErrorCode code = read_length(p, end, value); failed(code)) return code;
    p += value;
  } else if (type == WireType::kFixed32) {
    if (end - p < 4) return ErrorCode::kTruncated;
    value = load_little<std::uint32_t>(p);
    p += 4;
  } else if (type == WireType::kFixed64) {
    if (end - p < 8) return ErrorCode::kTruncated;
    value = load_little<std::uint64_t>(p);
    p += 8;
  }
  return ErrorCode::kNone;
}

struct WireField {
  std::uint32_t tag = 0;
  std::uint64_t value = 0;  ///< As `read_value` gives it.
};

/// A field whose tag and value have been read, and where it lies.
struct Token : WireField {
  const Byte* start = nullptr;
  const Byte* end = nullptr;

  [[nodiscard]] bool is_delimited() const noexcept {
    return wire_type_of(tag) == WireType::kLengthDelimited;
  }
  /// These two need `is_delimited()`.
  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(value); }
  [[nodiscard]] ByteSpan payload() const noexcept { return {end - size(), size()}; }
};

/// Reads a tag and its value. Does not enter groups.
XLAWIRE_NOINLINE inline ErrorCode read_token(const Byte*& p, const Byte* end,
                                             WireField& field) noexcept {
  if (const ErrorCode code = read_tag(p, end, field.tag); failed(code)) return code;
  return read_value(p, end, wire_type_of(field.tag), field.value);
}

/// If `tag` starts a group, skips to its end through at most `depth` levels.
inline ErrorCode skip_group(const Byte*& p, const Byte* end, std::uint32_t tag,
                            std::uint32_t depth) noexcept {
  if (wire_type_of(tag) == WireType::kEndGroup) return ErrorCode::kBadGroup;
  if (wire_type_of(tag) != WireType::kStartGroup) return ErrorCode::kNone;
  if (depth == 0) return ErrorCode::kTooDeep;
  for (WireField inner;;) {
    if (const ErrorCode code = read_token(p, end, inner); failed(code)) return code;
    if (inner.tag == make_tag(number_of(tag), WireType::kEndGroup)) return ErrorCode::kNone;
    if (const ErrorCode code = skip_group(p, end, inner.tag, depth - 1); failed(code)) return code;
  }
}

/// Reads a whole field; a group counts as one.
inline ErrorCode read_field(const Byte*& p, const Byte* end, WireField& field,
                            std::uint32_t depth) noexcept {
  if (const ErrorCode code = read_token(p, end, field); failed(code)) return code;
  return skip_group(p, end, field.tag, depth);
}

/// Writes a tag and what follows it, short of a payload. Returns the end.
inline Byte* write_token(Byte* out, std::uint32_t tag, std::uint64_t value) noexcept {
  out = write_varint(out, tag);
  const WireType type = wire_type_of(tag);
  if (type == WireType::kFixed32) {
    store_little(out, static_cast<std::uint32_t>(value));
    return out + 4;
  }
  if (type == WireType::kFixed64) {
    store_little(out, value);
    return out + 8;
  }
  const bool has_varint = type == WireType::kVarint || type == WireType::kLengthDelimited;
  return has_varint ? write_varint(out, value) : out;
}

inline constexpr std::size_t kMaxTokenSize = kMaxTagSize + kMaxVarintSize;

/// Whether the field's bytes are those that an encoder would write for it. Never true of a group.
inline bool is_in_shortest_form(const Token& field) noexcept {
  std::array<Byte, kMaxTokenSize> shortest{};
  const ByteSpan head(field.start, field.is_delimited() ? field.payload().data() : field.end);
  return std::ranges::equal(
      head, ByteSpan(shortest.data(), write_token(shortest.data(), field.tag, field.value)));
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
