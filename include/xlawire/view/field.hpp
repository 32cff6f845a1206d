// How a view finds one member of a message in the encoding, and what it makes of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "xlawire/base/result.hpp"
#include "xlawire/schema/described.hpp"
#include "xlawire/view/cursor.hpp"
#include "xlawire/wire/scalar.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI {

template <class M>
class View;

namespace detail {

template <class M>
inline constexpr const char* kTypeName = kSmallCode ? nullptr : Described<M>::kList.name;

/// What a view gives for a value that a struct holds as a `T`.
template <class T>
struct Viewed {
  using Type = std::conditional_t<std::is_scalar_v<T>, T, View<T>>;
};
template <bool IsUtf8>
struct Viewed<BasicString<IsUtf8>> {
  using Type = std::string_view;
};
template <class Key, class Value, FieldOption Options>
struct Viewed<MapEntry<Key, Value, Options>> {
  using Type = std::pair<typename Viewed<Key>::Type, typename Viewed<Value>::Type>;
};

/// The occurrence that decides a field's value: the last, or the first piece of a message.
struct Occurrence {
  ViewCursor after;  ///< Just past the token.
  ViewToken token{};
  bool is_split = false;

  XLAWIRE_INLINE void note(const ViewCursor& at, const ViewToken& found, bool merges) noexcept {
    is_split = merges && found.tag == token.tag;
    if (is_split) return;
    after = at;
    token = found;
  }
};

/// Field `Index` of the list of `M`.
template <class M, std::size_t Index>
struct ViewField {
  using F = FieldAt<M, Index>;
  using Value = typename Viewed<typename F::Value>::Type;
  static constexpr std::uint32_t kTag = make_tag(F::kNumber, wire_type_of(F::kType));
  static constexpr const char* kName = kSmallCode ? nullptr : Described<M>::kList.names[Index];

  XLAWIRE_INLINE static void note(Occurrence& found, const ViewCursor& at,
                                  const ViewToken& token) noexcept {
    if (token.tag == kTag) found.note(at, token, F::kType == FieldType::kMessage);
  }

  XLAWIRE_INLINE static Result<Value> value(const Occurrence& found) noexcept {
    return value(found.after, found.token, found.is_split);
  }

  /// `at` stands after `token`. An absent field gives the default.
  XLAWIRE_INLINE static Result<Value> value(const ViewCursor& at, const ViewToken& token,
                                            bool is_split = false) noexcept {
    if constexpr (is_number(F::kType)) {
      return number(token.value);
    } else if constexpr (is_text(F::kType)) {
      const Byte* text = at.p - token.size();
      if constexpr (F::kType == FieldType::kString) {
        const Byte* invalid = find_invalid_utf8(text, at.p);
        if (invalid != at.p) return error(at, ErrorCode::kInvalidUtf8, invalid);
      }
      return Value(reinterpret_cast<const char*>(text), token.size());
    } else {
      if (at.depth == 0 && token.tag != 0) [[unlikely]] {
        return error(at, ErrorCode::kTooDeep, token.start);
      }
      const ViewCursor inner = at.enter(token, kTypeName<typename F::Value>, is_split);
      if (inner.split.levels > 2 && !PieceFinder::can_walk(inner.end, inner.split)) [[unlikely]] {
        return error(at, ErrorCode::kTooSplit, token.start);
      }
      if constexpr (F::kLabel == Label::kMap) {
        return entry(inner);
      } else {
        return Value(inner);
      }
    }
  }

  /// Whether `encode` would write the field.
  static bool is_set(const Occurrence& found) noexcept {
    if constexpr (F::kLabel != Label::kPlain || F::kType == FieldType::kMessage) {
      return found.token.tag != 0;
    } else if constexpr (is_number(F::kType) && sizeof(Value) == 4) {
      return static_cast<std::uint32_t>(found.token.value) != 0;
    } else {
      return found.token.value != 0;
    }
  }

  XLAWIRE_INLINE static Value number(std::uint64_t wire_value) noexcept {
    std::array<Byte, sizeof wire_value> stored{};
    store_number(F::kType, stored.data(), wire_value);
    return load<Value>(stored.data());
  }

  XLAWIRE_INLINE static ViewFault error(const ViewCursor& at, ErrorCode code,
                                        const Byte* where) noexcept {
    return at.error(code, where, kName, F::kNumber);
  }

 private:
  static Result<Value> entry(ViewCursor at) noexcept {
    using Key = ViewField<typename F::Value, 0>;
    using Mapped = ViewField<typename F::Value, 1>;
    Occurrence key{at};
    Occurrence mapped{at};
    for (ViewToken token; at.next(token);) {
      Key::note(key, at, token);
      Mapped::note(mapped, at, token);
    }
    if (failed(at.code)) return at.error();
    const auto first = Key::value(key);
    if (!first) return first.error();
    const auto second = Mapped::value(mapped);
    if (!second) return second.error();
    return Value(*first, *second);
  }
};

template <class M, auto Member>
struct ViewMember;

template <auto Member>
struct MemberTag {};

/// The index in the list of `Member`, or of case `Case` of that oneof; the list's size if none.
template <auto Member, std::size_t Case, class... Fields>
consteval std::size_t index_in(TypeList<Fields...> /*fields*/) {
  const std::array<bool, sizeof...(Fields)> matches{
      (std::is_same_v<MemberTag<Member>, MemberTag<Fields::kMember>> &&
       Fields::kCaseIndex == Case)...};
  std::size_t index = 0;
  while (index != matches.size() && !matches[index]) ++index;
  return index;
}

template <class M, auto Member, std::size_t Case = 0>
struct FindMember {
  static constexpr std::size_t kIndex = index_in<Member, Case>(FieldsOf<M>());
  static_assert(kIndex != FieldsOf<M>::kSize,
                "xlawire: this member is not in the field list of the viewed message");
  using Type = ViewField<M, kIndex>;
};

template <class M, auto Member, std::size_t Case = 0>
using ViewFieldOf = typename FindMember<M, Member, Case>::Type;

}  // namespace detail

/// The oneof `Member` of a viewed `M`, with the reading interface of `Oneof`.
template <class M, auto Member>
class OneofView {
  using Stored = typename detail::MemberOf<decltype(Member)>::Type;
  template <std::size_t Case>
  using CaseField = detail::ViewFieldOf<M, Member, Case>;

 public:
  /// For the codec.
  explicit OneofView(const detail::Occurrence& found) noexcept : found_(found) {}

  [[nodiscard]] bool has_value() const noexcept { return found_.token.tag != 0; }
  /// 0 when empty, else the position of the held case, from 1.
  [[nodiscard]] std::uint8_t index() const noexcept {
    std::uint8_t held = 0;
    for_each_case([&]<class Field>(Field /*field*/) {
      if (found_.token.tag == Field::kTag) held = Field::F::kCaseIndex;
    });
    return held;
  }
  /// The name of the held case; empty when there is none.
  [[nodiscard]] std::string_view name() const noexcept {
    return []<class... Cases>(const Oneof<Cases...>* /*oneof*/) {
      return std::array{std::string_view(), Cases::kName...};
    }(static_cast<const Stored*>(nullptr))[index()];
  }

  template <CaseName Name>
  [[nodiscard]] bool holds() const noexcept {
    return found_.token.tag == CaseField<Stored::template kIndex<Name>>::kTag;
  }

  /// The value as `View::get` would give it, or its default if another case is held.
  template <CaseName Name>
  [[nodiscard]] auto get() const noexcept {
    return get<Stored::template kIndex<Name>>();
  }
  /// The same by position, from 1.
  template <std::size_t Case>
  [[nodiscard]] auto get() const noexcept {
    using Field = CaseField<Case>;
    return Field::value(found_.token.tag == Field::kTag ? found_
                                                        : detail::Occurrence{found_.after});
  }

 private:
  friend struct detail::ViewMember<M, Member>;

  static void note(detail::Occurrence& found, const detail::ViewCursor& at,
                   const detail::ViewToken& token) noexcept {
    for_each_case([&]<class Field>(Field /*field*/) { Field::note(found, at, token); });
  }

  static void for_each_case(auto visit) noexcept {
    [&]<std::size_t... Case>(std::index_sequence<Case...> /*cases*/) {
      (visit(CaseField<Case + 1>()), ...);
    }(std::make_index_sequence<detail::kCaseCount<Stored>>());
  }

  detail::Occurrence found_;
};

}  // namespace xlawire::inline XLAWIRE_ABI
