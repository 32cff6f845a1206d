// References to a message whose type is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "xlawire/reflect/schema.hpp"
#include "xlawire/schema/values.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// Calls `visit(field, values)` on each field that `encode` would write, until it returns false.
template <class Visit>
XLAWIRE_INLINE bool for_each_written_field(const Schema& schema, const Byte* message, Visit visit) {
  const Table& table = *schema.table;
  return message == nullptr ||
         for_each_set_field<false>(table, message, [&](const Entry& entry) XLAWIRE_INLINE_LAMBDA {
           const FieldSchema& field = schema.fields.data()[table.index_of(entry)];
           const Values values = values_of(table, entry, message);
           return values.count == 0 || visit(field, values);
         });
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

  /// The struct, or null if the message has another type.
  template <Message M>
  [[nodiscard]] const M* as() const noexcept {
    return schema_->is<M>() ? &detail::struct_at<M>(message_) : nullptr;
  }

  /// The elements of a repeated field or map. Of any other, 1 if `encode` would write it, else 0.
  [[nodiscard]] std::size_t count(const FieldSchema& field) const noexcept {
    return detail::values_of(*schema_->table, field.entry, message_).count;
  }

  /// A sub-message or map entry; the default one if `index` is not below `count(field)`.
  [[nodiscard]] MessageRef child(const FieldSchema& field, std::size_t index = 0) const noexcept {
    const detail::Values values = detail::values_of(*schema_->table, field.entry, message_);
    return {*field.child,
            index < values.count ? detail::message_at(field.entry, values[index]) : nullptr};
  }

  /// The encoded unknown fields of this message alone.
  [[nodiscard]] std::span<const Byte> unknown_fields() const noexcept {
    return detail::byte_span(detail::unknown_fields_of(*schema_->table, message_));
  }

 private:
  const Schema* schema_;
  const Byte* message_;
};

/// Borrows a message of any type for the edits of access.hpp and select.hpp. It is valid as long as
/// a plain reference to the struct would be.
class MutableRef {
 public:
  template <Message M>
    requires(!std::is_const_v<M>)
  MutableRef(M& message XLAWIRE_LIFETIMEBOUND) noexcept : MutableRef(schema_of<M>(), &message) {}
  /// `message` is a struct of the schema's type that may be edited.
  MutableRef(const Schema& schema, void* message) noexcept
      : schema_(&schema), message_(static_cast<Byte*>(message)) {}

  [[nodiscard]] const Schema& schema() const noexcept { return *schema_; }
  [[nodiscard]] Byte* data() const noexcept { return message_; }
  [[nodiscard]] MessageRef ref() const noexcept { return {*schema_, message_}; }
  operator MessageRef() const noexcept { return ref(); }

  /// The struct, or null if the message has another type.
  template <Message M>
  [[nodiscard]] M* as() const noexcept {
    return schema_->is<M>() ? reinterpret_cast<M*>(message_) : nullptr;
  }

 private:
  const Schema* schema_;
  Byte* message_;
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
  const Values all = values_of(*part.message.schema().table, part.field.entry, part.message.data());
  if (all.count == 0 && part.field.entry.label() == Label::kPlain && part.field.child == nullptr) {
    return {kZeros<sizeof(std::uint64_t)>.data(), 1};
  }
  if (part.index == FieldRef::kAll) return all;
  return part.index < all.count ? Values{all[part.index], 1} : Values();
}

}  // namespace detail

}  // namespace xlawire::inline XLAWIRE_ABI
