// The encoder's walk again, with the answers of a message's table as constants, so that the
// compiler makes straight code of it. For `Out`s that go backwards.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/codec/encode/encoder.hpp"
#include "xlawire/codec/encode/rare_fields.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The tables of an encode carry a function that writes a run of their message, each with its tag
/// and length, and leaves the `Out` ready.
template <class Out>
struct Encoding {
  using Extra = typename Out::Cursor (*)(Out&, typename Out::Cursor, Elements, Place,
                                         const Table&) noexcept;
  template <class M>
  static consteval Extra extra();
};

/// Writes one field of a `RareFields`.
template <class Out>
XLAWIRE_NOINLINE typename Out::Cursor put_rare(Out& out, typename Out::Cursor at,
                                               const Table& table, std::size_t index,
                                               const Byte* message, std::uint32_t depth) noexcept {
  if (index == table.count) return Encoder<Out>::put_unknown(out, at, table, message, depth);
  return Encoder<Out>::template put_entry<true>(out, at, table, table.entries[index], message,
                                                depth);
}

/// For a message with hot fields: inlines those, and tests all the others at once.
template <class Out, class M, class Steps = std::make_index_sequence<Layout<M>::kHot.size()>>
class HotEncoder;

template <class Out, class M, std::size_t... Step>
class HotEncoder<Out, M, std::index_sequence<Step...>> {
  using Cursor = typename Out::Cursor;
  using General = Encoder<Out>;

 public:
  static Cursor put_run(Out& out, Cursor at, Elements run, Place place,
                        const Table& /*table*/) noexcept {
    if (Layout<M>::kChildCount != 0 && place.depth == 0) [[unlikely]] {
      return General::put_run(out, at, run, place, table());
    }
    at = out.ready(at);
    for (const Byte* message = run.first + run.count * kSize; message != run.first;) {
      message -= kSize;

      if constexpr (kSize > kMaxUnrolled) look_ahead(message);
      RareFields rare = rare_fields_of<M>(table(), message);
      if (!rare.is_usable()) [[unlikely]] {
        at = General::put_run(out, at, {message, 1}, place, table());
        continue;
      }
      XLAWIRE_TAKEN("hot encode");
      const std::size_t before = out.position(at);
      at = put_rare_from<kHot.back()>(out, at, message, place.depth, rare);
      ((at = put_hot<kHot.size() - 1 - Step>(out, at, message, place.depth, rare)), ...);
      at = out.close(at, place.tag, before);
    }
    return at;
  }

 private:
  static constexpr auto& kHot = Layout<M>::kHot;
  static constexpr std::size_t kSize = sizeof(typename Layout<M>::Struct);

  static const Table& table() noexcept { return table_of<M, Encoding<Out>>(); }

  template <std::size_t Index>
  struct KnownField {
    using F = FieldAt<M, Index>;
    const Entry& entry = Layout<M>::kEntries[Index];

    static constexpr Label label() noexcept { return F::kLabel; }
    static constexpr FieldType type() noexcept { return F::kType; }
    static constexpr std::uint32_t number() noexcept { return F::kNumber; }
    static constexpr std::size_t element_size() noexcept {
      if constexpr (F::kLabel == Label::kRepeated) return sizeof(typename F::Value);
      return sizeof(Handle);
    }
    XLAWIRE_INLINE static const Table& child() noexcept {
      if constexpr (F::kType == FieldType::kMessage)
        return table_of<typename F::Value, Encoding<Out>>();
      return table();
    }
  };

  /// The CPU does not foresee a walk that goes backwards in long steps. Before an array's start
  /// lies, as a rule, the array that comes next.
  XLAWIRE_INLINE static void look_ahead(const Byte* message) noexcept {
    constexpr std::ptrdiff_t kAhead = 6 * kSize;
#pragma GCC unroll 16
    for (std::size_t line = 0; line < kSize; line += kCacheLine) prefetch(message + line, -kAhead);
  }

  /// Writes a hot field, and the rare ones between it and the hot one before.
  template <std::size_t Hot>
  XLAWIRE_INLINE static Cursor put_hot(Out& out, Cursor at, const Byte* message,
                                       std::uint32_t depth, RareFields& rare) noexcept {
    constexpr std::size_t kIndex = kHot[Hot];
    constexpr Probe kProbe = Layout<M>::kProbes[kIndex];
    if (XLAWIRE_LIKELY(may_be_set(message, kProbe))) {
      at = General::put_field(out, at, KnownField<kIndex>(), message, depth);
    }
    if constexpr ((Hot + 1) % kWritesWhenReady == 0) at = out.ready(at);
    constexpr std::size_t kFirstRare = Hot == 0 ? 0 : kHot[Hot - 1] + 1;
    if constexpr (kFirstRare != kIndex)
      at = put_rare_from<kFirstRare>(out, at, message, depth, rare);
    return at;
  }

  template <std::size_t First>
  XLAWIRE_INLINE static Cursor put_rare_from(Out& out, Cursor at, const Byte* message,
                                             std::uint32_t depth, RareFields& rare) noexcept {
    while (XLAWIRE_UNLIKELY(rare.has_any_from(First)))
      at = put_rare(out, at, table(), rare.pop(), message, depth);
    return at;
  }
};

/// For a struct of many options, most of them set: a few instructions for each beat the table.
template <class Out, class M>
class OptionsEncoder {
  using Cursor = typename Out::Cursor;

 public:
  static Cursor put_run(Out& out, Cursor at, Elements run, Place place,
                        const Table& table) noexcept {
    if (run.count != 1) return Encoder<Out>::put_run(out, at, run, place, table);
    XLAWIRE_TAKEN("options encode");
    const std::size_t before = out.position(at);
    at = Encoder<Out>::put_unknown(out, at, table, run.first, place.depth);
    at = put_before<Layout<M>::kCount>(out, at, run.first, place.depth, Group<Layout<M>::kCount>());
    return out.close(at, place.tag, before);
  }

 private:
  /// Compilers take minutes over one function for hundreds of fields.
  static constexpr std::size_t kGroupSize = 48;
  static_assert(kGroupSize * kMaxTokenSize <= kWritesWhenReady * kShortPayload,
                "one `ready` serves a group");
  template <std::size_t Left>
  using Group = std::make_index_sequence<std::min(Left, kGroupSize)>;

  template <std::size_t End, std::size_t... Step>
  XLAWIRE_NOINLINE static Cursor put_before(Out& out, Cursor at, const Byte* message,
                                            std::uint32_t depth,
                                            std::index_sequence<Step...> /*steps*/) noexcept {
    at = out.ready(at);
    ((at = put_option<End - 1 - Step>(out, at, message, depth)), ...);
    constexpr std::size_t kLeft = End - sizeof...(Step);
    if constexpr (kLeft != 0) at = put_before<kLeft>(out, at, message, depth, Group<kLeft>());
    return at;
  }

  template <std::size_t Index>
  XLAWIRE_INLINE static Cursor put_option(Out& out, Cursor at, const Byte* message,
                                          [[maybe_unused]] std::uint32_t depth) noexcept {
    constexpr Entry kEntry = Layout<M>::kEntries[Index];
    constexpr Probe kProbe = probe_of(kEntry);
    constexpr FieldType kType = kEntry.type();
    constexpr std::uint32_t kTag = make_tag(kEntry.number_bits, wire_type_of(kType));
    if (!may_be_set(message, kProbe)) return at;
    if constexpr (is_array(kEntry.label()) || kEntry.label() == Label::kCase || !is_number(kType)) {
      const Table& table = table_of<M, Encoding<Out>>();
      return Encoder<Out>::put_any(out, at, table, table.entries[Index], message, depth);
    } else if constexpr (kType == FieldType::kBool) {
      return out.template flag<kTag>(at, message[kEntry.offset]);
    } else {
      const std::uint64_t value = load_number(kType, message + kEntry.offset);
      if (is_varint(kType) && value < 0x80)
        return out.template flag<kTag>(at, static_cast<Byte>(value));
      return put_number(at, kTag, value);
    }
  }

  XLAWIRE_NOINLINE static Cursor put_number(Cursor at, std::uint32_t tag,
                                            std::uint64_t value) noexcept {
    return Out::number(at, tag, value);
  }
};

template <class Out>
template <class M>
consteval typename Encoding<Out>::Extra Encoding<Out>::extra() {
  static_assert(Out::kBackward);
  constexpr std::size_t kManyOptions = 32;
  if constexpr (!Layout<M>::kHot.empty()) {
    return &HotEncoder<Out, M>::put_run;
  } else if constexpr (Layout<M>::kOptionalCount >= kManyOptions) {
    return &OptionsEncoder<Out, M>::put_run;
  } else {
    return &Encoder<Out>::put_run;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
