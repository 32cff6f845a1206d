// How fields and enums are declared, for comparing the structs with another release's schema.
#pragma once

#include <span>

#include "xlawire/reflect/schema.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// `kPlain`, `kOptional`, `kCase` of a oneof, `kPacked`, `kRepeated` without packing, `kMap`, or
/// `kAlways` in a map's entry.
using FieldLabel = detail::Label;

inline FieldLabel label_of(const FieldSchema& field) noexcept { return field.entry.label(); }

/// The very array that `FieldSchema::enum_values` shows, so its address tells a field's enum.
template <NamedEnum E>
constexpr std::span<const EnumValue> enum_values_of() noexcept {
  return detail::kEnumValues<E>;
}

}  // namespace xlawire::inline XLAWIRE_ABI
