// Reads encoded fields against a message's table, without storing them. All code that looks at an
// encoding by its table goes through here, but for the decoder's own loops.
#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "xlawire/schema/table.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/packed.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// What a tag means to a message.
enum class Role : std::uint8_t {
  kUnknown,  ///< No field has its number, or the one that has cannot take its wire type.
  kValue,    ///< One value or element of the field.
  kPacked,   ///< Several numbers. Any array of numbers takes these, however it is written itself.
};

/// For a field that has the tag's number.
XLAWIRE_INLINE Role role_of(Label label, FieldType type, std::uint32_t tag) noexcept {
  if (wire_type_of(tag) == wire_type_of(type)) return Role::kValue;
  const bool is_packed = is_array(label) && wire_type_of(tag) == WireType::kLengthDelimited;
  return is_packed ? Role::kPacked : Role::kUnknown;
}
XLAWIRE_INLINE Role role_of(const Entry* field, std::uint32_t tag) noexcept {
  return field == nullptr ? Role::kUnknown : role_of(field->label(), field->type(), tag);
}

/// One field of an encoding. A group is one field, from its start to its end.
struct WalkedField : Token {
  const Entry* entry = nullptr;  ///< The field with the tag's number, whatever the role.
  Role role = Role::kUnknown;

  [[nodiscard]] bool is_message() const noexcept {
    return role == Role::kValue && entry->type() == FieldType::kMessage;
  }
};

/// Goes through the fields of one message, and does not enter sub-messages.
class FieldWalk {
 public:
  /// For input that is known to be well formed.
  static constexpr std::uint32_t kAnyDepth = std::numeric_limits<std::uint32_t>::max();

  /// Groups may nest `depth` deep. A `first_tag` other than zero stands in for a tag before the
  /// input, for a caller that has read that tag itself.
  FieldWalk(const Table& table, ByteSpan message, std::uint32_t depth,
            std::uint32_t first_tag = 0) noexcept
      : table_(table),
        p_(message.data()),
        end_(p_ + message.size()),
        depth_(depth),
        first_tag_(first_tag) {}

  /// False at the end and at a fault. The field's tag is then zero, unless the fault lies after it.
  XLAWIRE_INLINE_UNLESS_SMALL bool next(WalkedField& field) noexcept {
    std::uint32_t tag = std::exchange(first_tag_, 0);
    field.tag = 0;
    field.start = p_;
    if (tag == 0) {
      if (p_ == end_) return false;
      error_ = read_tag(p_, end_, tag);
      if (failed(error_)) return false;
    }
    field.tag = tag;
    field.entry = find_field(table_, number_of(tag));
    field.role = role_of(field.entry, tag);
    error_ = read_value(p_, end_, wire_type_of(tag), field.value);
    if (!failed(error_)) error_ = skip_group(p_, end_, tag, depth_);
    field.end = p_;
    return !failed(error_);
  }

  /// Passes over some or all of the next fields with this tag, faster than `next` would.
  void skip_more(std::uint32_t tag) noexcept { p_ = skip_short_fields(p_, end_, tag).first; }

  [[nodiscard]] ErrorCode error() const noexcept { return error_; }
  /// What has not been read. After an error it starts at the fault.
  [[nodiscard]] ByteSpan rest() const noexcept { return {p_, end_}; }

 private:
  const Table& table_;
  const Byte* p_;
  const Byte* end_;
  std::uint32_t depth_;
  std::uint32_t first_tag_;
  ErrorCode error_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
