// From a field's type at run time to the C++ type of its numbers or text.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "xlawire/schema/values.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// Calls `use(Type<T>())`, where `T` is `std::string_view` for text. Not for messages.
template <class Use>
XLAWIRE_INLINE auto with_scalar_type(FieldType type, Use use) {
  switch (type) {
    using enum FieldType;
    case kBool:
      return use(Type<bool>());
    case kInt32:
    case kSint32:
    case kSfixed32:
      return use(Type<std::int32_t>());
    case kInt64:
    case kSint64:
    case kSfixed64:
      return use(Type<std::int64_t>());
    case kUint32:
    case kFixed32:
      return use(Type<std::uint32_t>());
    case kUint64:
    case kFixed64:
      return use(Type<std::uint64_t>());
    case kFloat:
      return use(Type<float>());
    case kDouble:
      return use(Type<double>());
    default:
      return use(Type<std::string_view>());
  }
}

/// Reads one value of such a type.
template <class T>
XLAWIRE_INLINE T scalar_at(const Byte* value) noexcept {
  if constexpr (std::same_as<T, std::string_view>) {
    const ByteSpan text = text_at(value);
    return {reinterpret_cast<const char*>(text.data()), text.size()};
  } else {
    return load<T>(value);
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
