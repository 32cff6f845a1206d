// A message type described at run time, so that one piece of code can work on any message.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/schema/enum.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Protobuf's field types. An enum is a `kInt32` with `FieldSchema::enum_values`.
using FieldType = detail::FieldType;

struct Schema;

struct EnumValue {
  std::int32_t number;
  std::string_view name;
};

struct FieldSchema {
  std::string_view name;
  std::string_view json_name;
  /// Null unless the field holds messages. A map holds entries with the fields `key` and `value`.
  const Schema* child;
  /// Empty unless the field is an enum. An alias follows the value's first name.
  std::span<const EnumValue> enum_values;
  detail::Entry entry;
  /// The index of the first field that is stored in the same member: of a oneof, its first case.
  std::uint16_t member;
  std::uint32_t field_number;

  [[nodiscard]] std::uint32_t number() const noexcept { return field_number; }
  [[nodiscard]] FieldType type() const noexcept { return entry.type(); }
  /// True for maps too.
  [[nodiscard]] bool is_repeated() const noexcept { return detail::is_array(entry.label()); }
  [[nodiscard]] bool is_map() const noexcept { return entry.label() == detail::Label::kMap; }

  /// Empty for a value with no name.
  [[nodiscard]] std::string_view enum_name(std::int32_t value) const noexcept {
    const auto found = std::ranges::find(enum_values, value, &EnumValue::number);
    return found == enum_values.end() ? std::string_view() : found->name;
  }
};

namespace detail {

/// So many bytes can be read from the start of a field's name or JSON name, however short it is.
inline constexpr std::size_t kNamePadding = 32;

/// Needs a name that is not empty.
constexpr std::size_t hash_name(std::string_view name) noexcept {
  const auto at = [name](std::size_t index) { return std::size_t{static_cast<Byte>(name[index])}; };
  return name.size() * 37 + at(0) * 11 + at(name.size() / 2) * 5 + at(name.size() - 1);
}

/// Turns `A::B` into `A.B`.
inline std::string dotted(std::string_view name) {
  std::string text(name);
  for (std::size_t at = 0; (at = text.find("::", at)) != std::string::npos;)
    text.replace(at, 2, ".");
  return text;
}

/// Hides the package of namespace `xlawire` from the lookup below.
void xlawire_package() = delete;

template <class M>
consteval std::string_view package_of() {
  if constexpr (requires { xlawire_package(decltype(xlawire_namespace(Type<M>()))()); }) {
    return xlawire_package(decltype(xlawire_namespace(Type<M>()))());
  } else {
    return {};
  }
}

/// Its address tells types apart without compiling their tables. Not const, or a linker could merge
/// those of two types.
template <class M>
inline constinit char type_tag = 0;

/// The struct at an address; the default one for null.
template <Message M>
const M& struct_at(const Byte* message) noexcept {
  return message != nullptr ? *reinterpret_cast<const M*>(message) : default_value<M>();
}

}  // namespace detail

struct Schema {
  /// As in C++, such as `HloInstructionProto::SliceDimensions`.
  std::string_view name;
  /// In the order of their numbers.
  std::span<const FieldSchema> fields;
  /// The one for `Copying`, since an edit may have to copy a shared struct.
  const detail::Table* table;
  /// A hash table of the fields' indices plus one, whose size is a power of two.
  std::span<const std::uint16_t> by_name;
  /// Such as `xla`; empty unless the type's namespace has an `XLAWIRE_PACKAGE`.
  std::string_view package;
  const char* tag;

  /// As in the schema: `HloInstructionProto.SliceDimensions`.
  [[nodiscard]] std::string short_name() const { return detail::dotted(name); }
  /// With the package: `xla.HloInstructionProto.SliceDimensions`.
  [[nodiscard]] std::string full_name() const {
    return std::string(package).append(package.empty() ? "" : ".").append(short_name());
  }

  /// Whether it describes `M`.
  template <Message M>
  [[nodiscard]] bool is() const noexcept {
    return is(&detail::type_tag<M>, detail::package_of<M>(), detail::Described<M>::kList.name);
  }
  friend bool operator==(const Schema& a, const Schema& b) noexcept {
    return a.is(b.tag, b.package, b.name);
  }

  /// Null if there is no such field.
  [[nodiscard]] const FieldSchema* find(std::string_view field_name) const noexcept {
    if (field_name.empty()) return nullptr;
    for (std::size_t slot = detail::hash_name(field_name);; ++slot) {
      const std::size_t position = by_name[slot & (by_name.size() - 1)];
      if (position == 0) return nullptr;
      if (fields[position - 1].name == field_name) return &fields[position - 1];
    }
  }
  [[nodiscard]] const FieldSchema* find(std::uint32_t number) const noexcept {
    const detail::Entry* entry = detail::find_field(*table, number);
    return entry == nullptr ? nullptr : fields.data() + table->index_of(*entry);
  }

  [[nodiscard]] bool is_map_entry() const noexcept { return !table->keeps_unknown_fields(); }

 private:
  /// Each shared library may have tags of its own, so a name with a package counts too.
  [[nodiscard]] bool is(const char* other_tag, std::string_view other_package,
                        std::string_view other_name) const noexcept {
    return tag == other_tag || (!package.empty() && name == other_name && package == other_package);
  }
};

namespace detail {

/// By either spelling of its name; null if there is no such field.
inline const FieldSchema* find_by_json_name(const Schema& schema, std::string_view name) noexcept {
  // Most JSON names turn back into the field's own, which the schema has a hash table for.
  std::array<char, 256> snake;
  std::size_t size = 0;
  for (const char c : name.substr(0, snake.size() / 2)) {
    const bool is_capital = c >= 'A' && c <= 'Z';
    if (is_capital) snake[size++] = '_';
    snake[size++] = is_capital ? static_cast<char>(c - 'A' + 'a') : c;
  }
  const auto has_name = [&](const FieldSchema& field) {
    return field.json_name == name || field.name == name;
  };
  const FieldSchema* guess = schema.find(std::string_view(snake.data(), size));
  if (guess != nullptr && has_name(*guess)) return guess;
  const auto found = std::ranges::find_if(schema.fields, has_name);
  return found != schema.fields.end() ? &*found : nullptr;
}

template <class T>
inline constexpr std::array<EnumValue, 0> kEnumValues{};
template <NamedEnum E>
inline constexpr auto kEnumValues<E> = [] {
  std::array<EnumValue, kNamedValues<E>.size()> values{};
  for (std::size_t i = 0; const NamedValue<E>& named : kNamedValues<E>) {
    values[i++] = {static_cast<std::int32_t>(named.value), named.name};
  }
  return values;
}();

/// Each name and then its JSON name, both ended by a zero.
constexpr void spell_names(std::span<const char* const> names, char* out) noexcept {
  for (const char* name : names) {
    for (const char* c = name; *c != 0; ++c) *out++ = *c;
    ++out;
    for (const char* c = name; *c != 0; ++c) {
      const bool is_capital = c != name && c[-1] == '_' && *c >= 'a' && *c <= 'z';
      if (*c != '_') *out++ = is_capital ? static_cast<char>(*c - 'a' + 'A') : *c;
    }
    ++out;
  }
}

constexpr std::size_t room_for_names(std::span<const char* const> names) noexcept {
  std::size_t room = kNamePadding;
  for (const std::string_view name : names) room += 2 * (name.size() + 1);
  return room;
}

/// Fills in all but `child` and `enum_values`.
constexpr void describe_fields(std::span<FieldSchema> fields, const Entry* entries,
                               const char* names) noexcept {
  for (std::uint16_t i = 0; FieldSchema & field : fields) {
    field.name = names;
    field.json_name = names + field.name.size() + 1;
    names += field.name.size() + field.json_name.size() + 2;
    field.entry = entries[i];
    field.member = field.entry.label() == Label::kCase ? 0 : i;
    while (entries[field.member].offset != field.entry.offset) ++field.member;
    ++i;
  }
}

constexpr void index_names(std::span<const char* const> names,
                           std::span<std::uint16_t> slots) noexcept {
  for (std::uint16_t position = 0; const char* name : names) {
    std::size_t slot = hash_name(name);
    while (slots[slot % slots.size()] != 0) ++slot;
    slots[slot % slots.size()] = ++position;
  }
}

template <class M, class List = FieldsOf<M>>
struct Schemas;

template <class M, class... Fields>
struct Schemas<M, TypeList<Fields...>> {
  using FieldArray = std::array<FieldSchema, sizeof...(Fields)>;

  // Defined below, since messages refer to each other in cycles.
  static const Schema kSchema;
  static const FieldArray kFields;

  static constexpr auto kNames = [] {
    std::array<char, room_for_names(Layout<M>::kNames)> names{};
    spell_names(Layout<M>::kNames, names.data());
    return names;
  }();

  static constexpr auto kByName = [] {
    std::array<std::uint16_t, std::bit_ceil(3 * sizeof...(Fields))> slots{};
    index_names(Layout<M>::kNames, slots);
    return slots;
  }();

  template <class F>
  static consteval FieldSchema field() {
    FieldSchema described{};
    if constexpr (F::kType == FieldType::kMessage) {
      described.child = &Schemas<typename F::Value>::kSchema;
    }
    described.field_number = F::kNumber;
    described.enum_values = kEnumValues<typename F::Value>;
    return described;
  }

  static consteval FieldArray fields() {
    FieldArray all{field<Fields>()...};
    describe_fields(all, Layout<M>::kEntries.data(), kNames.data());
    return all;
  }
};

template <class M, class... Fields>
constinit const Schema Schemas<M, TypeList<Fields...>>::kSchema{
    Described<M>::kList.name, kFields,     &Tables<M, Copying>::kTable, kByName,
    package_of<M>(),          &type_tag<M>};

template <class M, class... Fields>
constinit const std::array<FieldSchema, sizeof...(Fields)>
    Schemas<M, TypeList<Fields...>>::kFields = fields();

}  // namespace detail

/// Constant data, so it takes no time to get.
template <Message M>
constexpr const Schema& schema_of() noexcept {
  return detail::Schemas<M>::kSchema;
}

}  // namespace xlawire::inline XLAWIRE_ABI
