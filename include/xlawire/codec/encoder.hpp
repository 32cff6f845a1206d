// The encoder's walk: which fields of a message are written, and as what.
//
// It hands each piece to an `Out`, which counts it or writes it. Most go from the last field to the
// first, since a length is then known by the time that it is due. An `Out` has:
//
// - `Cursor`: its position, passed along by value so that it stays in a register.
// - `kBackward`: the order in which it wants the pieces.
// - `Operation`: its tables; `Encoding<Out>`, or `PlainTables` for no hot code.
// - `number(at, tag, value)`: a varint or fixed-size field, or an empty payload.
// - `text(at, tag, data, size, is_utf8)` and `packed(at, tag, type, data, count)`.
// - `raw(at, data, size)`: unknown fields.
// - `nested(at, tag, child, body)`: a sub-message, whose fields `body(at)` writes.
// - `fail(code)`.
//
// Throughout, `depth` is the number of levels still allowed below the message at hand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/table.hpp"
#include "xlawire/wire/chunk.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

template <class Out>
struct Encoder;

/// The tables of an encode carry a function for each message with hot fields.
template <class Out>
struct Encoding {
  using Extra = typename Out::Cursor (*)(Out&, typename Out::Cursor, const Byte* message,
                                         std::uint32_t depth) noexcept;
  template <class M>
  static consteval Extra extra() {
    if constexpr (Layout<M>::kHotCount == 0) {
      return nullptr;
    } else {
      return &Encoder<Out>::template put_hot<M>;
    }
  }
};

/// The sub-message that an `Out` is about to be given.
struct Child {
  const Table& table;
  const Byte* message;
  std::uint32_t depth;
  bool is_shared;  ///< Then it may come again, at the same address.
};

/// Whether unknown fields hold groups nested past `depth`.
XLAWIRE_NOINLINE inline bool nests_too_deep(Handle unknown, std::uint32_t depth) noexcept {
  if (unknown.size() / 2 <= depth) return false;
  const Byte* p = unknown.data();
  const Byte* end = p + unknown.size();
  for (WireField field; p != end;) {
    if (failed(read_field(p, end, field, depth))) return true;
  }
  return false;
}

template <class Out>
struct Encoder {
  using Cursor = typename Out::Cursor;

  XLAWIRE_INLINE static Cursor put_message(Out& out, Cursor at, const Table& table,
                                           const Byte* message, std::uint32_t depth) noexcept {
    if constexpr (!std::same_as<typename Out::Operation, PlainTables>) {
      if (const auto hot = extra_of<typename Out::Operation>(table))
        return hot(out, at, message, depth);
    }
    return put_by_table(out, at, table, message, depth);
  }

  /// Inlines the hot fields, and tests all the others at once.
  template <class M>
  static Cursor put_hot(Out& out, Cursor at, const Byte* message, std::uint32_t depth) noexcept {
    static_assert(Out::kBackward);
    constexpr auto& kHot = Layout<M>::kHot;
    const Table& table = table_of<M, typename Out::Operation>();
    std::array<std::uint64_t, Layout<M>::kWords> cold{};
    if (has_cold_fields<M>(message)) [[unlikely]] {
      at = put_unknown(out, at, table, message, depth);
      if constexpr (kHot.size() != Layout<M>::kCount) {
        for (std::size_t i = 0; i != cold.size(); ++i) cold[i] = Layout<M>::kSetFields[i](message);
      }
    }
    at = put_cold<M, kHot.back() + 1, Layout<M>::kCount>(out, at, message, depth, cold);
    [&]<std::size_t... Step>(std::index_sequence<Step...> /*steps*/) XLAWIRE_INLINE_LAMBDA {
      ((at = put_hot_field<M, kHot.size() - 1 - Step>(out, at, message, depth, cold)), ...);
    }(std::make_index_sequence<kHot.size()>());
    return at;
  }

 private:
  /// Marks the bytes of the struct that are not zero when a field that is not hot is set.
  template <class M>
  static constexpr auto kColdBytes = [] {
    std::array<Byte, std::max(sizeof(M), kChunkSize)> mask{};
    for (std::size_t i = 0; i != Layout<M>::kCount; ++i) {
      const Probe probe = Layout<M>::kProbes[i];
      if (!Layout<M>::kIsHot[i]) std::fill_n(mask.begin() + probe.offset, probe.size, 0xff);
    }
    std::fill_n(mask.begin() + Described<M>::kList.unknown_offset, sizeof(Handle), 0xff);
    return mask;
  }();

  template <class M, std::size_t Offset>
  XLAWIRE_INLINE static Chunk cold_chunk(const Byte* message) noexcept {
    constexpr auto kMask = kColdBytes<M>.begin() + Offset;
    constexpr auto kCold = std::count(kMask, kMask + kChunkSize, 0xff);
    if constexpr (kCold == 0) return Chunk{};
    const auto chunk = load<Chunk>(message + Offset);
    return kCold == kChunkSize ? chunk : chunk & load<Chunk>(&*kMask);
  }

  template <class M>
  XLAWIRE_INLINE static bool has_cold_fields(const Byte* message) noexcept {
    if constexpr (Layout<M>::kHotCount == Layout<M>::kCount) {
      return static_cast<bool>(handle_at(message + Described<M>::kList.unknown_offset));
    } else if constexpr (sizeof(M) < kChunkSize) {
      return true;
    } else {
      return
          [&]<std::size_t... Index>(std::index_sequence<Index...> /*chunks*/)
              XLAWIRE_INLINE_LAMBDA {
                std::array<Chunk, 2> any{};  // Two chains, as one would wait on itself.
                ((any[Index % 2] =
                      any[Index % 2] |
                      cold_chunk<M, std::min(Index * kChunkSize, sizeof(M) - kChunkSize)>(message)),
                 ...);
                return !is_zero(any[0] | any[1]);
              }(std::make_index_sequence<(sizeof(M) + kChunkSize - 1) / kChunkSize>());
    }
  }

  /// Writes a hot field, and the other fields between it and the hot one before.
  template <class M, std::size_t Hot>
  XLAWIRE_INLINE static Cursor put_hot_field(Out& out, Cursor at, const Byte* message,
                                             std::uint32_t depth, const auto& cold) noexcept {
    constexpr std::size_t kIndex = Layout<M>::kHot[Hot];
    constexpr std::size_t kFirstCold = Hot == 0 ? 0 : Layout<M>::kHot[Hot - 1] + 1;
    using F = FieldAt<M, kIndex>;
    constexpr Entry kField = Layout<M>::kEntries[kIndex];
    const Table& table = table_of<M, typename Out::Operation>();
    if (may_be_set(message, Layout<M>::kProbes[kIndex])) {
      using Known = std::conditional_t<F::kType == FieldType::kMessage, typename F::Value, void>;
      at = put_field<Known>(out, at, table, kField, message, depth);
    }
    return put_cold<M, kFirstCold, kIndex>(out, at, message, depth, cold);
  }

  /// Writes those fields from `First` to before `End` that have their bit in `cold`.
  template <class M, std::size_t First, std::size_t End>
  XLAWIRE_INLINE static Cursor put_cold(Out& out, Cursor at, const Byte* message,
                                        std::uint32_t depth, const auto& cold) noexcept {
    if constexpr (First == End) {
      return at;
    } else {
      constexpr std::size_t kBase = (End - 1) / 64 * 64;
      constexpr std::size_t kFrom = std::max(First, kBase);
      constexpr std::uint64_t kBits = (~std::uint64_t{0} >> (64 - (End - kFrom)))
                                      << (kFrom - kBase);
      if (const std::uint64_t mask = cold[kBase / 64] & kBits; mask != 0) [[unlikely]] {
        const Table& table = table_of<M, typename Out::Operation>();
        at = put_bits(out, at, table, message, depth, table.entries + kBase, mask);
      }
      return put_cold<M, First, kFrom>(out, at, message, depth, cold);
    }
  }

  XLAWIRE_NOINLINE static Cursor put_bits(Out& out, Cursor at, const Table& table,
                                          const Byte* message, std::uint32_t depth,
                                          const Entry* entries, std::uint64_t mask) noexcept {
    for_each_bit<true>(entries, mask, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
      return at = put_any(out, at, table, field, message, depth), true;
    });
    return at;
  }

  XLAWIRE_NOINLINE static Cursor put_by_table(Out& out, Cursor at, const Table& table,
                                              const Byte* message, std::uint32_t depth) noexcept {
    if (Out::kBackward) at = put_unknown(out, at, table, message, depth);
    for_each_set_field<Out::kBackward>(
        table, message, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
          return at = put_any(out, at, table, field, message, depth), true;
        });
    return Out::kBackward ? at : put_unknown(out, at, table, message, depth);
  }

  /// Options are mostly single flags and integers, which need no call.
  XLAWIRE_INLINE static Cursor put_any(Out& out, Cursor at, const Table& table, const Entry& field,
                                       const Byte* message, std::uint32_t depth) noexcept {
    const auto put = [&](FieldType type) XLAWIRE_INLINE_LAMBDA {
      return out.number(at, make_tag(table.number(field), WireType::kVarint),
                        load_number(type, message + field.offset));
    };
    if (!kSmallCode && field.label() < Label::kCase) {
      if (field.type() == FieldType::kBool) return put(FieldType::kBool);
      if (field.type() == FieldType::kInt64) return put(FieldType::kInt64);
      if (field.type() == FieldType::kInt32) return put(FieldType::kInt32);
    }
    return put_other(out, at, table, field, message, depth);
  }

  XLAWIRE_NOINLINE static Cursor put_other(Out& out, Cursor at, const Table& table,
                                           const Entry& field, const Byte* message,
                                           std::uint32_t depth) noexcept {
    return put_field<void>(out, at, table, field, message, depth);
  }

  XLAWIRE_INLINE static Cursor put_unknown(Out& out, Cursor at, const Table& table,
                                           const Byte* message, std::uint32_t depth) noexcept {
    if (!table.keeps_unknown_fields()) return at;
    const Handle unknown = handle_at(message + table.unknown_offset);
    return unknown ? put_unknown(out, at, unknown, depth) : at;
  }
  XLAWIRE_NOINLINE static Cursor put_unknown(Out& out, Cursor at, Handle unknown,
                                             std::uint32_t depth) noexcept {
    if (nests_too_deep(unknown, depth)) out.fail(ErrorCode::kTooDeep);
    return out.raw(at, unknown.data(), unknown.size());
  }

  /// Needs a field that may be set. `Known` is the sub-message's type, or `void`.
  template <class Known>
  XLAWIRE_INLINE static Cursor put_field(Out& out, Cursor at, const Table& table,
                                         const Entry& field, const Byte* message,
                                         std::uint32_t depth) noexcept {
    if (field.label() == Label::kCase && message[field.presence_offset()] != field.present_as)
      return at;
    const Byte* values = message + field.offset;
    if (!is_array(field.label())) return put_value<Known>(out, at, table, field, values, depth);

    values = handle_at(values).data();
    const std::size_t count = size_of(values);
    if (field.label() == Label::kPacked) {
      const std::uint32_t tag = make_tag(table.number(field), WireType::kLengthDelimited);
      return count == 0 ? at : out.packed(at, tag, field.type(), values, count);
    }
    std::size_t width = 0;
    if constexpr (std::is_void_v<Known>) {
      width = table.element_size(field);
    } else {
      width =
          field.label() == Label::kMap ? sizeof(Handle) : sizeof(typename Described<Known>::Struct);
    }
    for (std::size_t step = 0; step != count; ++step) {
      at = put_value<Known>(out, at, table, field,
                            values + (Out::kBackward ? count - 1 - step : step) * width, depth);
    }
    return at;
  }

  template <class Known>
  XLAWIRE_INLINE static Cursor put_value(Out& out, Cursor at, const Table& table,
                                         const Entry& field, const Byte* value,
                                         std::uint32_t depth) noexcept {
    const FieldType type = field.type();
    const std::uint32_t tag = make_tag(table.number(field), wire_type_of(type));
    if (is_number(type)) return out.number(at, tag, load_number(type, value));
    if (is_text(type)) {
      const Handle text = handle_at(value);
      if (text.size() == 0) return field.label() == Label::kPlain ? at : out.number(at, tag, 0);
      return out.text(at, tag, text.data(), text.size(), type == FieldType::kString);
    }

    if (depth == 0) [[unlikely]] {
      return out.fail(ErrorCode::kTooDeep), at;
    }
    bool is_shared = false;
    if (!field.holds_message_in_place()) {
      is_shared = handle_at(value).has(Handle::kShared);
      value = handle_at(value).data();
      if (value == nullptr) return out.number(at, tag, 0);
    }
    const Child child{child_table<Known>(table, field), value, depth - 1, is_shared};
    return out.nested(at, tag, child, [&](Cursor inner) XLAWIRE_INLINE_LAMBDA {
      if constexpr (!std::is_void_v<Known>) {
        if constexpr (Layout<Known>::kHotCount != 0)
          return put_hot<Known>(out, inner, value, depth - 1);
      }
      return put_message(out, inner, child.table, value, depth - 1);
    });
  }

  template <class Known>
  XLAWIRE_INLINE static const Table& child_table(const Table& table, const Entry& field) noexcept {
    if constexpr (std::is_void_v<Known>) {
      return table.child(field);
    } else {
      return table_of<Known, typename Out::Operation>();
    }
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
