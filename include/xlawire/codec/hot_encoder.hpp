// The encoder's walk again, with the answers of a message's table as constants, so that the
// compiler makes straight code of it. For `Out`s that go backwards.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xlawire/codec/cold_fields.hpp"
#include "xlawire/codec/encoder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// The tables of an encode carry a function for each message that has straight code.
template <class Out>
struct Encoding {
  using Extra = typename Out::Cursor (*)(Out&, typename Out::Cursor, const Byte* message,
                                         std::uint32_t depth, bool is_untouched) noexcept;
  template <class M>
  static consteval Extra extra();
};

/// For a message with hot fields: inlines those, and tests all the others at once.
template <class Out, class M>
class HotEncoder {
  using Cursor = typename Out::Cursor;
  using General = Encoder<Out>;

 public:
  /// `is_untouched` is for an element of an array that is as the decoder left it.
  static Cursor put(Out& out, Cursor at, const Byte* message, std::uint32_t depth,
                    bool is_untouched) noexcept {
    return put(out, at, message, depth, is_untouched, std::make_index_sequence<kHot.size()>());
  }

 private:
  static constexpr auto& kHot = Layout<M>::kHot;
  static constexpr std::size_t kCount = Layout<M>::kCount;
  using ColdBits = std::array<std::uint64_t, Layout<M>::kWords>;

  static const Table& table() noexcept { return table_of<M, Encoding<Out>>(); }

  template <std::size_t Index>
  struct KnownField {
    using F = FieldAt<M, Index>;
    static constexpr bool kIsMessage = F::kType == FieldType::kMessage;
    const Entry& entry = Layout<M>::kEntries[Index];

    static constexpr Label label() noexcept { return F::kLabel; }
    static constexpr FieldType type() noexcept { return F::kType; }
    static constexpr std::uint32_t number() noexcept { return F::kNumber; }
    static constexpr std::size_t element_size() noexcept {
      if constexpr (F::kLabel == Label::kRepeated) return sizeof(typename F::Value);
      return sizeof(Handle);
    }
    XLAWIRE_INLINE static const Table& child() noexcept {
      if constexpr (kIsMessage) return table_of<typename F::Value, Encoding<Out>>();
      return table();
    }
    XLAWIRE_INLINE static bool is_untouched(const Byte* array) noexcept {
      return kIsMessage && !is_touched(array);
    }
    XLAWIRE_INLINE static Cursor put_child(Out& out, Cursor at, const Child& child,
                                           [[maybe_unused]] bool is_untouched) noexcept {
      if constexpr (kIsMessage) {
        if constexpr (!Layout<typename F::Value>::kHot.empty()) {
          return HotEncoder<Out, typename F::Value>::put(out, at, child.message, child.depth,
                                                         is_untouched);
        }
      }
      return General::put_message(out, at, child.table, child.message, child.depth);
    }
  };

  template <std::size_t... Step>
  XLAWIRE_INLINE static Cursor put(Out& out, Cursor at, const Byte* message, std::uint32_t depth,
                                   bool is_untouched,
                                   std::index_sequence<Step...> /*steps*/) noexcept {
    ColdBits cold{};
    if (has_cold_fields<M>(message, is_untouched)) [[unlikely]] {
      at = General::put_unknown(out, at, table(), message, depth);
      if constexpr (kHot.size() != kCount) {
        for (std::size_t i = 0; i != cold.size(); ++i) cold[i] = Layout<M>::kSetFields[i](message);
      }
    }
    at = put_cold<kHot.back() + 1, kCount>(out, at, message, depth, cold);
    ((at = put_hot<kHot.size() - 1 - Step>(out, at, message, depth, cold)), ...);
    return at;
  }

  /// Writes a hot field, and the cold ones between it and the hot one before.
  template <std::size_t Hot>
  XLAWIRE_INLINE static Cursor put_hot(Out& out, Cursor at, const Byte* message,
                                       std::uint32_t depth, const ColdBits& cold) noexcept {
    constexpr std::size_t kIndex = kHot[Hot];
    constexpr Probe kProbe = Layout<M>::kProbes[kIndex];
    if (may_be_set(message, kProbe))
      at = General::put_field(out, at, KnownField<kIndex>(), message, depth);
    constexpr std::size_t kFirstCold = Hot == 0 ? 0 : kHot[Hot - 1] + 1;
    return put_cold<kFirstCold, kIndex>(out, at, message, depth, cold);
  }

  /// Writes those fields from `First` to before `End` that have their bit in `cold`.
  template <std::size_t First, std::size_t End>
  XLAWIRE_INLINE static Cursor put_cold(Out& out, Cursor at, const Byte* message,
                                        std::uint32_t depth, const ColdBits& cold) noexcept {
    if constexpr (First == End) {
      return at;
    } else {
      constexpr std::size_t kWord = (kCount - End) / 64;
      constexpr std::size_t kLowest = (kCount - End) % 64;
      constexpr std::size_t kTaken = std::min(End - First, 64 - kLowest);
      const std::uint64_t mask = cold[kWord] & ((~std::uint64_t{0} >> (64 - kTaken)) << kLowest);
      if (mask != 0) [[unlikely]] {
        at = put_bits(out, at, message, depth, kWord, mask);
      }
      return put_cold<First, End - kTaken>(out, at, message, depth, cold);
    }
  }

  XLAWIRE_NOINLINE static Cursor put_bits(Out& out, Cursor at, const Byte* message,
                                          std::uint32_t depth, std::size_t word,
                                          std::uint64_t mask) noexcept {
    for_each_bit<true>(table().entries + (kCount - 1 - 64 * word), mask, [&](const Entry& entry) {
      at = General::put_any(out, at, table(), entry, message, depth);
      return true;
    });
    return at;
  }
};

/// For a struct of many options, most of them set: a few instructions for each beat the table.
template <class Out, class M>
class OptionsEncoder {
  using Cursor = typename Out::Cursor;

 public:
  static Cursor put(Out& out, Cursor at, const Byte* message, std::uint32_t depth,
                    bool /*is_untouched*/) noexcept {
    at = Encoder<Out>::put_unknown(out, at, table_of<M, Encoding<Out>>(), message, depth);
    return put_before<Layout<M>::kCount>(out, at, message, depth, Group<Layout<M>::kCount>());
  }

 private:
  /// Compilers take minutes over one function for hundreds of fields.
  template <std::size_t Left>
  using Group = std::make_index_sequence<std::min<std::size_t>(Left, 48)>;

  template <std::size_t End, std::size_t... Step>
  XLAWIRE_NOINLINE static Cursor put_before(Out& out, Cursor at, const Byte* message,
                                            std::uint32_t depth,
                                            std::index_sequence<Step...> /*steps*/) noexcept {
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
    if constexpr (kEntry.label() > Label::kOptional || !is_number(kType)) {
      const Table& table = table_of<M, Encoding<Out>>();
      return Encoder<Out>::put_any(out, at, table, table.entries[Index], message, depth);
    } else if constexpr (kType == FieldType::kBool) {
      return out.template flag<kTag>(at, message[kEntry.offset]);
    } else {
      return put_number(out, at, kTag, load_number(kType, message + kEntry.offset));
    }
  }

  XLAWIRE_NOINLINE static Cursor put_number(Out& out, Cursor at, std::uint32_t tag,
                                            std::uint64_t value) noexcept {
    return out.number(at, tag, value);
  }
};

template <class Out>
template <class M>
consteval typename Encoding<Out>::Extra Encoding<Out>::extra() {
  static_assert(Out::kBackward);
  if constexpr (!Layout<M>::kHot.empty()) {
    return &HotEncoder<Out, M>::put;
  } else if constexpr (Layout<M>::kOptionalCount >= 32) {
    return &OptionsEncoder<Out, M>::put;
  } else {
    return nullptr;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
