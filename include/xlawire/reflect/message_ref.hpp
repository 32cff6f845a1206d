// Reads a message whose type is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "xlawire/reflect/schema.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// The values of one field: none if it is unset, else one, or the elements of an array.
struct Values {
  const Byte* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  const Byte* operator[](std::size_t index) const noexcept { return first + index * stride; }
};

/// A null `message` is the default one.
XLAWIRE_INLINE Values values_of(const Schema& schema, const FieldSchema& field,
                                const Byte* message) noexcept {
  if (message == nullptr) return {};
  const Entry& entry = field.entry;
  const Byte* member = message + entry.offset;
  if (field.is_repeated()) {
    const Handle array = handle_at(member);
    return {array.data(), array.size(), schema.table->element_size(entry)};
  }
  bool is_set = true;
  if (entry.present_as != 0) {
    is_set = message[entry.presence_offset()] == entry.present_as;
  } else if (entry.label() == Label::kPlain) {
    is_set = is_text(entry.type()) ? handle_at(member).size() != 0
                                   : may_be_set(message, probe_of(entry));
  }
  return {member, is_set ? 1U : 0U};
}

/// Calls `visit(field, values)` on each field that `encode` would write, until it returns false.
template <class Visit>
XLAWIRE_INLINE bool for_each_written_field(const Schema& schema, const Byte* message, Visit visit) {
  const Table& table = *schema.table;
  return message == nullptr ||
         for_each_set_field<false>(table, message, [&](const Entry& entry) XLAWIRE_INLINE_LAMBDA {
           const FieldSchema& field = schema.fields.data()[table.index_of(entry)];
           const Values values = values_of(schema, field, message);
           return values.count == 0 || visit(field, values);
         });
}

/// The struct behind one value of a message field; null for a default message.
inline const Byte* message_at(const FieldSchema& field, const Byte* value) noexcept {
  return field.entry.holds_message_in_place() ? value : handle_at(value).data();
}

/// The characters of one value of a string or bytes field.
inline ByteSpan text_at(const Byte* value) noexcept {
  const Handle text = handle_at(value);
  return {text.data(), text.size()};
}

/// Empty unless the field is an enum and the value has a name.
XLAWIRE_INLINE std::string_view enum_name_at(const FieldSchema& field, const Byte* value) noexcept {
  return field.enum_values.empty() ? std::string_view()
                                   : field.enum_name(load<std::int32_t>(value));
}

}  // namespace detail

/// Borrows a message of any type. Each `field` below must be one of `schema().fields`.
class MessageRef {
 public:
  template <Message M>
  MessageRef(const M& message XLAWIRE_LIFETIMEBOUND) noexcept
      : MessageRef(schema_of<M>(), &message) {}
  /// `message` is a struct of the schema's type, or null for the default one.
  MessageRef(const Schema& schema, const void* message) noexcept
      : schema_(&schema), message_(static_cast<const Byte*>(message)) {}

  [[nodiscard]] const Schema& schema() const noexcept { return *schema_; }
  /// The struct; may be null if it is the default message.
  [[nodiscard]] const Byte* data() const noexcept { return message_; }

  /// The elements of a repeated field or map. Of any other, 1 if `encode` would write it, else 0.
  [[nodiscard]] std::size_t count(const FieldSchema& field) const noexcept {
    return detail::values_of(*schema_, field, message_).count;
  }

  /// A sub-message or map entry; the default one if `index` is not below `count(field)`.
  [[nodiscard]] MessageRef child(const FieldSchema& field, std::size_t index = 0) const noexcept {
    const detail::Values values = detail::values_of(*schema_, field, message_);
    return {*field.child,
            index < values.count ? detail::message_at(field, values[index]) : nullptr};
  }

  /// The encoded unknown fields of this message alone.
  [[nodiscard]] std::span<const Byte> unknown_fields() const noexcept {
    if (message_ == nullptr || schema_->is_map_entry()) return {};
    return detail::text_at(message_ + schema_->table->unknown_offset);
  }

 private:
  const Schema* schema_;
  const Byte* message_;
};

/// One field of a message, or one element of a repeated field.
struct FieldRef {
  static constexpr std::size_t kAll = detail::kSizeMax;

  MessageRef message;
  const FieldSchema& field;
  /// Below `message.count(field)`, or `kAll`.
  std::size_t index = kAll;
};

namespace detail {

/// A number or string with no presence always has a value, if only the default.
inline Values values_of(const FieldRef& part) noexcept {
  const Values all = values_of(part.message.schema(), part.field, part.message.data());
  if (all.count == 0 && part.field.entry.label() == Label::kPlain && part.field.child == nullptr) {
    return {kZeros<sizeof(std::uint64_t)>.data(), 1};
  }
  if (part.index == FieldRef::kAll) return all;
  return part.index < all.count ? Values{all[part.index], 1} : Values();
}

}  // namespace detail

}  // namespace xlawire::inline XLAWIRE_ABI
