// `view`: reads fields straight from encoded bytes, with no allocation and no copy.
//
//   const auto snapshot = xlawire::view<HloSnapshot>(bytes);
//   Result<std::string_view> name =
//       snapshot.get<&HloSnapshot::hlo, &HloProto::hlo_module, &HloModuleProto::name>();
//   for (const Result<View<LiteralProto>>& argument : snapshot.get<&HloSnapshot::arguments>()) ...
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/view/range.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

template <auto Member>
inline constexpr bool kIsOneofMember = kCaseCount<typename MemberOf<decltype(Member)>::Type> != 0;

/// What reading `Member` takes: `note` for each field of the message, then `value` or `is_set`.
template <class M, auto Member>
struct ViewMember {
  using Field = ViewFieldOf<M, Member>;
  static constexpr bool kIsRange = is_array(Field::F::kLabel);
  using Range =
      std::conditional_t<Field::F::kLabel == Label::kMap, MapView<Field>, RepeatedView<Field>>;
  using Value = std::conditional_t<kIsRange, Range, typename Field::Value>;

  XLAWIRE_INLINE static void note(Occurrence& found, const ViewCursor& at,
                                  const ViewToken& token) noexcept {
    if constexpr (!kIsRange) Field::note(found, at, token);
  }
  XLAWIRE_INLINE static Result<Value> value(const Occurrence& found) noexcept {
    if constexpr (kIsRange) {
      return Range(found.after);
    } else {
      return Field::value(found);
    }
  }
  static bool is_set(const Occurrence& found) noexcept { return Field::is_set(found); }
};

template <class M, auto Member>
  requires kIsOneofMember<Member>
struct ViewMember<M, Member> {
  static constexpr bool kIsRange = false;
  using Value = OneofView<M, Member>;

  static void note(Occurrence& found, const ViewCursor& at, const ViewToken& token) noexcept {
    Value::note(found, at, token);
  }
  static Result<Value> value(const Occurrence& found) noexcept { return Value(found); }
  static bool is_set(const Occurrence& found) noexcept { return found.token.tag != 0; }
};

/// Decodes the message at `at` piece by piece.
struct ViewDecodeCall : DecodeCall {
  ViewCursor at;

  ViewDecodeCall(const ViewCursor& first, Memory from, const Limits& allowed) noexcept
      : DecodeCall{{first.p, first.end}, from, allowed, distance(first.input, first.p)}, at(first) {
    if (at.split.levels == 0) return;
    ViewCursor last = at;
    while (last.next_piece()) {
    }
    further = distance(at.end, last.end);
    next_piece = [](DecodeCall& call) noexcept {
      ViewCursor& piece = static_cast<ViewDecodeCall&>(call).at;
      if (!piece.next_piece()) return false;
      call.input = {piece.p, piece.end};
      call.offset = distance(piece.input, piece.p);
      return true;
    };
  }
};

}  // namespace detail

/// An encoded `M`. It borrows the input, as does all that it gives; none of that borrows the view.
/// Values are those of `decode`. A call checks the bytes that it reads, and no others.
template <class M>
class View {
  template <auto Member>
  using Reading = detail::ViewMember<M, Member>;

 public:
  /// The default message.
  View() = default;
  /// For the codec.
  explicit View(const detail::ViewCursor& at) noexcept : at_(at) {}

  /// A `Result` of a number, a `std::string_view`, a `View` or a `OneofView`, found by hopping over
  /// all fields of the message; an absent field gives its default. For a repeated field or map, a
  /// `RepeatedView` or `MapView`, which has read nothing yet.
  template <auto Member>
  [[nodiscard]] XLAWIRE_INLINE auto get() const noexcept {
    if constexpr (Reading<Member>::kIsRange) {
      return typename Reading<Member>::Value(at_);
    } else {
      return find<Member, false>();
    }
  }

  /// Follows a path of sub-messages to the last member. A range takes on an error on the way.
  template <auto Member, auto Next, auto... Rest>
  [[nodiscard]] XLAWIRE_INLINE_UNLESS_SMALL auto get() const noexcept {
    const auto child = get<Member>();
    using Got = decltype(child->template get<Next, Rest...>());
    if (child) return child->template get<Next, Rest...>();
    if constexpr (std::constructible_from<Got, Error>) {
      return Got(child.error());
    } else {
      return Got({.input = at_.input,
                  .p = at_.input + child.error().offset,
                  .type = child.error().path.root,
                  .code = child.error().code});
    }
  }

  /// Several members in one pass: a `Result` of a `std::tuple` of their values.
  template <auto... Members>
  [[nodiscard]] XLAWIRE_INLINE auto get_each() const noexcept {
    return find_each<Reading<Members>...>(std::make_index_sequence<sizeof...(Members)>());
  }

  /// Like `get`, but stops at the field's first occurrence. That is the only one unless encodings
  /// have been joined, in which case `get` and `decode` would see the later ones.
  template <auto Member>
    requires(!Reading<Member>::kIsRange)
  [[nodiscard]] XLAWIRE_INLINE auto get_first() const noexcept {
    return find<Member, true>();
  }

  /// Whether a message, optional or oneof is present, or any other field is not zero or empty.
  template <auto Member>
  [[nodiscard]] Result<bool> has() const noexcept {
    if constexpr (Reading<Member>::kIsRange) {
      const auto first = get<Member>().begin();
      if (first == std::default_sentinel) return false;
      return (*first).transform([](const auto& /*element*/) { return true; });
    } else {
      detail::ViewCursor at = at_;
      detail::Occurrence found{at};
      scan<Member, false>(at, found);
      if (detail::failed(at.code)) return at.error();
      return Reading<Member>::is_set(found);
    }
  }

  /// The encoding, unless the message is split into pieces.
  [[nodiscard]] std::optional<std::span<const Byte>> bytes() const noexcept {
    if (at_.split.levels != 0) return std::nullopt;
    return std::span(at_.p, at_.end);
  }

  /// Hands `visit` each piece. Joined, they are an encoding of the message.
  void for_each_piece(std::invocable<std::span<const Byte>> auto&& visit) const {
    detail::ViewCursor piece = at_;
    do {
      visit(std::span(piece.p, piece.end));
    } while (piece.next_piece());
  }

  /// Decodes this message alone. Errors count bytes from the start of the whole input.
  [[nodiscard]] Result<M> decode(Memory memory, const Limits& limits = {}) const noexcept {
    detail::ViewDecodeCall call(at_, memory, limits);
    Result<M> result;
    if (!detail::MessageDecoder<M>::read(*result, call)) result = call.error();
    return result;
  }
  [[nodiscard]] Result<M> decode(const Limits& limits = {}) const noexcept {
    return decode(detail::heap_for<M>(), limits);
  }

 private:
  template <auto Member, bool StopsAtFirst>
  XLAWIRE_INLINE static void scan(detail::ViewCursor& at, detail::Occurrence& found) noexcept {
    for (detail::ViewToken token; at.next(token);) {
      Reading<Member>::note(found, at, token);
      if (StopsAtFirst && found.token.tag != 0) return;
    }
  }

  template <auto Member, bool StopsAtFirst>
  [[nodiscard]] XLAWIRE_INLINE_UNLESS_SMALL Result<typename Reading<Member>::Value> find()
      const noexcept {
    detail::ViewCursor at = at_;
    detail::Occurrence found{at};
    scan<Member, StopsAtFirst>(at, found);
    if (detail::failed(at.code)) [[unlikely]] {
      return at.error();
    }
    return Reading<Member>::value(found);
  }

  template <class... Readings, std::size_t... Index>
  [[nodiscard]] XLAWIRE_INLINE Result<std::tuple<typename Readings::Value...>> find_each(
      std::index_sequence<Index...> /*indices*/) const noexcept {
    detail::ViewCursor at = at_;
    std::array found{((void)Index, detail::Occurrence{at})...};
    for (detail::ViewToken token; at.next(token);) (Readings::note(found[Index], at, token), ...);
    if (detail::failed(at.code)) return at.error();
    return [](const auto&... values) -> Result<std::tuple<typename Readings::Value...>> {
      for (const Error* error : {(values ? nullptr : &values.error())...}) {
        if (error != nullptr) return *error;
      }
      return std::tuple<typename Readings::Value...>(*values...);
    }(Readings::value(found[Index])...);
  }

  detail::ViewCursor at_;
};

/// Reads nothing yet. Of `limits`, only `max_depth` counts.
template <Message M, ByteRange R>
  requires std::ranges::borrowed_range<R>
[[nodiscard]] View<M> view(R&& input, const Limits& limits = {}) noexcept {
  const detail::ByteSpan bytes = detail::byte_span(input);
  return View<M>({bytes.data(), bytes.data(), bytes.data() + bytes.size(), detail::kTypeName<M>,
                  limits.max_depth});
}

}  // namespace xlawire::inline XLAWIRE_ABI
