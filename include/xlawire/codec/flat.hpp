// Shortcuts for flat messages, such as the replies of XLA's service: numbers, and boxes of numbers.
// They take a few dozen bytes, so an arena or a scratch writer would cost more than their fields.
// On anything unusual each shortcut gives up, and the general code starts over.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/schema/table.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class M, bool MayHaveBoxes = true, class List = FieldsOf<M>>
struct Flat;

template <class M, bool MayHaveBoxes, class... Fields>
struct Flat<M, MayHaveBoxes, TypeList<Fields...>> {
  /// Few enough for the length of a box to take one byte.
  static constexpr std::size_t kMaxFields = 11;

  static constexpr std::size_t kMaxEncoding = kMaxFields * (2 + 0x7f);
  /// What the boxes may take. Under a lower limit the general decoder must count.
  static constexpr std::size_t kMaxMemory =
      kMaxFields * (kWithPrefix + 8 * kMaxFields + sizeof(Handle));

  static consteval bool is_flat() {
    if constexpr (kSmallCode || sizeof...(Fields) > kMaxFields) {
      return false;
    } else {
      return (is_flat<Fields>() && ...);
    }
  }

  /// Fills a default message, and leaves a valid one if it gives up.
  XLAWIRE_INLINE static bool read(M& message, const Byte* p, const Byte* end,
                                  [[maybe_unused]] Memory memory) noexcept {
    if (p != end && end[-1] >= 0x80) return false;  // So that no varint runs past the end.
    return (read_field<Fields>(message.*Fields::kMember, p, end, memory) && ...) && p == end;
  }

  /// Returns the end, or null.
  XLAWIRE_INLINE static Byte* write(const M& message, Byte* out) noexcept {
    if (XLAWIRE_UNLIKELY(handle_at(&message.unknown_fields))) return nullptr;
    return (write_field<Fields>(message.*Fields::kMember, out) && ...) ? out : nullptr;
  }

 private:
  template <class F>
  static consteval bool is_flat() {
    if constexpr (F::kLabel != Label::kPlain || F::kNumber > 15) {
      return false;
    } else if constexpr (F::kType == FieldType::kMessage && MayHaveBoxes) {
      return Flat<typename F::Value, false>::is_flat();
    } else {
      return is_varint(F::kType);
    }
  }

  template <class F>
  static constexpr Byte kTag = make_tag(F::kNumber, wire_type_of(F::kType)) & 0x7f;

  template <class F, class Member>
  XLAWIRE_INLINE static bool read_field(Member& member, const Byte*& p, const Byte* end,
                                        [[maybe_unused]] Memory memory) noexcept {
    if (end - p < 2 || *p != kTag<F>) return true;
    ++p;
    if constexpr (F::kType == FieldType::kMessage) {
      const std::size_t size = *p++;
      if (size >= 0x80 || size > distance(p, end)) return false;
      auto* child = member.mut(memory);
      p += size;
      return child != nullptr && Flat<typename F::Value, false>::read(*child, p - size, p, memory);
    } else {
      std::uint64_t value = 0;
      if (!read_closed_varint(p, value)) return false;
      store_number(F::kType, reinterpret_cast<Byte*>(&member), value);
      return true;
    }
  }

  template <class F, class Member>
  XLAWIRE_INLINE static bool write_field(const Member& member, Byte*& out) noexcept {
    if constexpr (F::kType == FieldType::kMessage) {
      if (!member) return true;
      Byte* const start = out + 2;
      out = Flat<typename F::Value, false>::write(*member, start);
      if (out == nullptr) return false;
      start[-2] = kTag<F>;
      start[-1] = static_cast<Byte>(out - start);
    } else if (const std::uint64_t value =
                   load_number(F::kType, reinterpret_cast<const Byte*>(&member));
               value != 0) {
      *out = kTag<F>;
      out = write_varint(out + 1, value);
    }
    return true;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
