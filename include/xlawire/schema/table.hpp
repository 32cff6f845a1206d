// A message's field list as constant data, so that one piece of code serves every message.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>

#include "xlawire/schema/described.hpp"
#include "xlawire/schema/field_list.hpp"
#include "xlawire/schema/recursion.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// As encoders write such a field.
constexpr WireType wire_type_of(Label label, FieldType type) noexcept {
  return label == Label::kPacked ? WireType::kLengthDelimited : wire_type_of(type);
}

/// Whether each value is a struct, not a handle to one.
constexpr bool holds_message_in_place(Label label, FieldType type) noexcept {
  return type == FieldType::kMessage && (label == Label::kAlways || label == Label::kRepeated);
}

/// One field. A small-code build packs it into six bytes, as entries are half of its flash.
struct [[gnu::packed]] alignas(kSmallCode ? 2 : 4) Entry {
  /// A small-code build has no room here for a field number this large. It puts the number in a
  /// spare entry after the fields, and `number_bits` is `kLongNumber` plus that entry's index.
  static constexpr std::uint32_t kLongNumber = kSmallCode ? 1 << 12 : kMaxFieldNumber + 1;

  /// See `Table::number`.
  std::uint32_t number_bits : kSmallCode ? 13 : 32;
  std::uint32_t label_bits : kSmallCode ? 3 : 8;
  std::uint32_t type_bits : kSmallCode ? 4 : 8;
  std::uint32_t offset : kSmallCode ? 14 : 16;
  /// For a message: its index in `Table::children`.
  std::uint32_t child : kSmallCode ? 8 : 16;
  /// What the presence byte holds while this field is set; 0 if there is no such byte.
  std::uint32_t present_as : kSmallCode ? 6 : 8;

  [[nodiscard]] constexpr Label label() const noexcept { return Label(label_bits); }
  [[nodiscard]] constexpr FieldType type() const noexcept { return FieldType(type_bits); }

  /// The bytes of one number or handle.
  [[nodiscard]] constexpr std::size_t value_size() const noexcept {
    return is_number(type()) ? width_of(type()) : sizeof(Handle);
  }
  [[nodiscard]] constexpr std::size_t presence_offset() const noexcept {
    return offset + (label() == Label::kCase ? kOneofPayloadSize : value_size());
  }

  [[nodiscard]] constexpr bool holds_message_in_place() const noexcept {
    return detail::holds_message_in_place(label(), type());
  }

  /// False if a presence byte says that the field is absent, or that its oneof holds another case.
  [[nodiscard]] bool is_present_in(const Byte* message) const noexcept {
    return present_as == 0 || message[presence_offset()] == present_as;
  }

  [[nodiscard]] bool has_handle() const noexcept { return is_array(label()) || !is_number(type()); }
  /// The field's handle in `message`, or null if it has none or another case is held.
  [[nodiscard]] Handle* handle_in(Byte* message) const noexcept {
    return has_handle() && is_present_in(message) ? &handle_at(message + offset) : nullptr;
  }
};

constexpr Entry make_spare(std::uint32_t number) noexcept {
  return {
      number & 0x1fff, 0, 0, (number >> 13) & 0x3fff, static_cast<std::uint8_t>(number >> 27), 0};
}
constexpr std::uint32_t load_spare(const Entry& spare) noexcept {
  return spare.number_bits | std::uint32_t{spare.offset} << 13 | std::uint32_t{spare.child} << 27;
}

/// The bytes of a struct that are all zero when a field is unset; none if it is always set.
struct Probe {
  std::uint16_t offset;
  std::uint16_t size;
};

constexpr Probe probe_of(const Entry& field) noexcept {
  if (field.label() == Label::kAlways) return {0, 0};
  if (field.present_as != 0) return {static_cast<std::uint16_t>(field.presence_offset()), 1};
  return {
      static_cast<std::uint16_t>(field.offset),
      static_cast<std::uint16_t>(is_array(field.label()) ? sizeof(Handle) : field.value_size())};
}

using SetFields = std::uint64_t (*)(const Byte* message) noexcept;

/// The parts of a table that a small-code build leaves out.
struct TableExtras {
  const char* name;
  const char* const* field_names;
  /// Each gives one bit for each of 64 fields, from the last: clear only if the field is unset.
  const SetFields* set_fields;
  const bool* hot;
  /// For each field number below `indexed`, one more than the field's index; 0 if there is none.
  const std::uint16_t* index;
  std::uint32_t indexed;
};
struct NoTableExtras {};

struct Table : std::conditional_t<kSmallCode, NoTableExtras, TableExtras> {
  const Entry* entries;
  const Table* const* children;
  std::uint16_t count;
  std::uint16_t size;            ///< Of the struct.
  std::uint16_t unknown_offset;  ///< `kNoUnknownFields` in a map entry.

  [[nodiscard]] std::span<const Entry> fields() const noexcept { return {entries, count}; }
  [[nodiscard]] XLAWIRE_INLINE std::uint32_t number(const Entry& field) const noexcept {
    if (!kSmallCode || field.number_bits < Entry::kLongNumber) return field.number_bits;
    return load_spare(entries[field.number_bits - Entry::kLongNumber]);
  }
  [[nodiscard]] std::size_t index_of(const Entry& field) const noexcept {
    return static_cast<std::size_t>(&field - entries);
  }
  [[nodiscard]] const Table& child(const Entry& field) const noexcept {
    return *children[field.child];
  }
  [[nodiscard]] bool keeps_unknown_fields() const noexcept {
    return unknown_offset != kNoUnknownFields;
  }

  /// The bytes of one element of a repeated field or map.
  [[nodiscard]] std::size_t element_size(const Entry& field) const noexcept {
    return field.holds_message_in_place() ? child(field).size : field.value_size();
  }
};

/// One more than the index of the field with this number; zero if there is none.
template <std::derived_from<Table> T>
XLAWIRE_INLINE std::size_t position_of(const T& table, std::uint32_t number) noexcept {
  if constexpr (!kSmallCode) {
    if (number < table.indexed) [[likely]] {
      return table.index[number];
    }
  }
  const Entry* end = table.entries + table.count;
  const Entry* found = std::partition_point(
      table.entries, end, [&](const Entry& field) { return table.number(field) < number; });
  return found != end && table.number(*found) == number ? table.index_of(*found) + 1 : 0;
}

XLAWIRE_INLINE const Entry* find_field(const Table& table, std::uint32_t number) noexcept {
  const std::size_t position = position_of(table, number);
  return position == 0 ? nullptr : table.entries + (position - 1);
}

// Both are null in a small-code build.
template <std::derived_from<Table> T>
const char* name_of([[maybe_unused]] const T& table) noexcept {
  if constexpr (kSmallCode) {
    return nullptr;
  } else {
    return table.name;
  }
}
template <std::derived_from<Table> T>
const char* name_of([[maybe_unused]] const T& table, [[maybe_unused]] const Entry& field) noexcept {
  if constexpr (kSmallCode) {
    return nullptr;
  } else {
    return table.field_names[table.index_of(field)];
  }
}

template <std::derived_from<Table> T>
XLAWIRE_INLINE bool is_hot([[maybe_unused]] const T& table,
                           [[maybe_unused]] std::size_t index) noexcept {
  if constexpr (kSmallCode) {
    return false;
  } else {
    return table.hot[index];
  }
}

XLAWIRE_INLINE bool may_be_set(const Byte* message, Probe probe) noexcept {
  const Byte* p = message + probe.offset;
  if (probe.size <= 1) return probe.size == 0 || *p != 0;
  return probe.size == 4 ? load<std::uint32_t>(p) != 0 : load<std::uint64_t>(p) != 0;
}

/// Calls `visit(entry)` on the entries whose bits are set in `mask`, until it returns false. Bit 0
/// stands for `last` and bit 1 for the entry before: the encoder goes backwards, and finding the
/// lowest bit is the quickest.
template <bool Backward, class Visit>
XLAWIRE_INLINE bool for_each_bit(const Entry* last, std::uint64_t mask, Visit visit) {
  while (mask != 0) {
    const int bit = Backward ? std::countr_zero(mask) : 63 ^ std::countl_zero(mask);
    mask = Backward ? mask & (mask - 1) : mask ^ (std::uint64_t{1} << bit);
    if (!visit(*(last - bit))) return false;
  }
  return true;
}

/// Calls `visit(entry)` on each field that may be set in `message` or in one of the `others`, until
/// it returns false. That includes all cases of a oneof that holds one, and both fields of a map
/// entry.
template <bool Backward, std::derived_from<Table> T, class Visit>
XLAWIRE_INLINE bool for_each_set_field(const T& table, const Byte* message, Visit visit,
                                       auto... others) {
  const std::size_t steps = kSmallCode ? table.count : (table.count + 63U) / 64;
  for (std::size_t step = 0; step != steps; ++step) {
    const std::size_t i = Backward ? step : steps - 1 - step;  // From the last.
    if constexpr (kSmallCode) {
      const Entry& field = table.entries[steps - 1 - i];
      const Probe probe = probe_of(field);
      if ((may_be_set(message, probe) || ... || may_be_set(others, probe)) && !visit(field))
        return false;
    } else {
      const std::uint64_t mask = (table.set_fields[i](message) | ... | table.set_fields[i](others));
      if (!for_each_bit<Backward>(table.entries + (table.count - 1 - 64 * i), mask, visit))
        return false;
    }
  }
  return true;
}

/// Straight code with no branch, for each message: a loop over the table is three times slower.
template <auto Probes, std::size_t... Bit>
XLAWIRE_NOINLINE std::uint64_t test_probes(const Byte* message) noexcept {
  std::uint64_t even = 0;  // Two chains, as one would wait on itself.
  std::uint64_t odd = 0;
  (((Bit % 2 == 0 ? even : odd) |= std::uint64_t{may_be_set(message, Probes[Bit])} << Bit), ...);
  return even | odd;
}

/// The parts of a table that are the same for every operation.
template <class M, class List = FieldsOf<M>>
struct Layout;

template <class M, class... Fields>
struct Layout<M, TypeList<Fields...>> {
  using Struct = typename Described<M>::Struct;
  static constexpr std::size_t kCount = sizeof...(Fields);
  static constexpr std::size_t kChildCount = kChildFields<M>.size();

  static constexpr std::size_t kOptionalCount = sum({(Fields::kLabel == Label::kOptional)...});

  static_assert(alignof(Struct) <= kNodeAlignment, "xlawire: a message cannot be over-aligned");
  static_assert(!kSmallCode || (kChildCount <= 256 && sum({(Fields::kCaseIndex >= 64)...}) == 0),
                "xlawire: a small-code build allows 256 message fields, and 63 cases in a oneof");

  static constexpr std::array<Entry, kCount> kEntries = [] {
    std::array<Entry, kCount> entries{
        Entry{std::min(Fields::kNumber, Entry::kLongNumber), std::uint32_t(Fields::kLabel),
              std::uint32_t(Fields::kType), 0, 0,
              Fields::kLabel == Label::kOptional ? 1 : Fields::kCaseIndex}...};
    std::size_t children = 0;
    for (std::size_t i = 0; Entry & entry : entries) {
      entry.offset = Described<M>::kList.offsets[i++] & (kSmallCode ? 0x3fff : 0xffff);
      if (entry.type() == FieldType::kMessage)
        entry.child = children++ & (kSmallCode ? 0xff : 0xffff);
    }
    return entries;
  }();

  static constexpr std::size_t kSpareCount = sum({(Fields::kNumber >= Entry::kLongNumber)...});
  static_assert(kSpareCount == 0 || kCount + kSpareCount <= Entry::kLongNumber,
                "xlawire: too many fields for a small-code build");

  /// `kEntries`, then the spare entries of the last fields.
  static constexpr auto kTableEntries = [] {
    constexpr std::array<std::uint32_t, kCount> kNumbers{Fields::kNumber...};
    std::array<Entry, kCount + kSpareCount> entries{};
    for (std::size_t i = 0; i != kCount; ++i) entries[i] = kEntries[i];
    for (std::size_t spare = kCount; spare != entries.size(); ++spare) {
      entries[spare] = make_spare(kNumbers[spare - kSpareCount]);
      entries[spare - kSpareCount].number_bits = (Entry::kLongNumber + spare) & 0x1fff;
    }
    return entries;
  }();

  static constexpr std::array<bool, kCount> kIsHot{Fields::kIsHot...};
  static constexpr auto kHot = indices_of<sum({Fields::kIsHot...})>({Fields::kIsHot...});

  static constexpr auto kNames = Described<M>::kList.names;

  static constexpr auto kProbes = [] {
    std::array<Probe, kCount> probes{};
    for (std::size_t i = 0; i != kCount; ++i) probes[i] = probe_of(kEntries[i]);
    return probes;
  }();

  static constexpr std::size_t kWords = (kCount + 63) / 64;

  template <std::size_t Word>
  static consteval SetFields tester() {
    return []<std::size_t... Bit>(std::index_sequence<Bit...> /*bits*/) {
      return &test_probes<
          std::array<Probe, sizeof...(Bit)>{kProbes[kCount - 1 - 64 * Word - Bit]...}, Bit...>;
    }(std::make_index_sequence<std::min<std::size_t>(64, kCount - 64 * Word)>());
  }
  template <std::size_t... Word>
  static consteval std::array<SetFields, kWords> testers(std::index_sequence<Word...> /*words*/) {
    return {tester<Word>()...};
  }
  static constexpr auto kSetFields = testers(std::make_index_sequence<kSmallCode ? 0 : kWords>());

  static constexpr auto kIndex = [] {
    constexpr std::uint32_t kMostIndexed = 1024;
    constexpr std::uint32_t kLast = std::max({std::uint32_t{0}, Fields::kNumber...});
    std::array<std::uint16_t, std::min(kLast + 1, kMostIndexed)> index{};
    for (std::uint16_t position = 0; const Entry& entry : kEntries) {
      ++position;
      if (entry.number_bits < index.size()) index[entry.number_bits] = position;
    }
    return index;
  }();

  static consteval Table table(const Table* const* children) {
    const auto extras = []<class Self>(Self /*layout*/) {
      if constexpr (kSmallCode) {
        return NoTableExtras();
      } else {
        return TableExtras{Described<M>::kList.name, Self::kNames.data(), Self::kSetFields.data(),
                           Self::kIsHot.data(),      Self::kIndex.data(), Self::kIndex.size()};
      }
    };
    return {extras(Layout()), kTableEntries.data(), children,
            kCount,           sizeof(Struct),       Described<M>::kList.unknown_offset};
  }
};

/// An operation may put its own data beside each table, such as a function for the hot fields: it
/// names the type `Extra` and gives `extra<M>()`. Tables are per operation so that a program holds
/// only the code that it uses. This operation adds nothing.
struct PlainTables {};

template <class Operation>
struct TableFor : Table {
  typename Operation::Extra extra;
};
template <>
struct TableFor<PlainTables> : Table {};

// The fields are no template arguments here, as they would fill every symbol and compiler error.
template <class M, class Operation>
struct Tables {
  using Children = std::array<const Table*, Layout<M>::kChildCount>;

  // Defined below, since messages refer to each other in cycles.
  static const TableFor<Operation> kTable;
  static const Children kChildren;

  template <std::size_t... Child>
  static consteval Children children(std::index_sequence<Child...> /*all*/) {
    return {&Tables<typename FieldAt<M, kChildFields<M>[Child]>::Value, Operation>::kTable...};
  }

  static consteval TableFor<Operation> table() {
    check_recursion<M>();
    const Table* const* children = nullptr;
    if constexpr (Layout<M>::kChildCount != 0) children = kChildren.data();
    if constexpr (std::same_as<Operation, PlainTables>) {
      return {Layout<M>::table(children)};
    } else {
      return {Layout<M>::table(children), Operation::template extra<M>()};
    }
  }
};

template <class M, class Operation>
constinit const TableFor<Operation> Tables<M, Operation>::kTable = table();

template <class M, class Operation>
constinit const typename Tables<M, Operation>::Children Tables<M, Operation>::kChildren =
    children(std::make_index_sequence<Layout<M>::kChildCount>());

template <class M, class Operation = PlainTables>
const Table& table_of() noexcept {
  return Tables<M, Operation>::kTable;
}

/// The operation whose tables a build uses: a small-code build has one set for all.
template <class Operation>
using UnlessSmall = std::conditional_t<kSmallCode, PlainTables, Operation>;

/// Needs a table made for this operation.
template <class Operation>
const auto& extra_of(const Table& table) noexcept {
  return static_cast<const TableFor<Operation>&>(table).extra;
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
