// What a container can be made from.
#pragma once

#include <concepts>
#include <iterator>
#include <type_traits>
#include <utility>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A container or view whose elements make a `T`.
template <class R, class T>
concept RangeOf =
    std::ranges::input_range<R> && std::convertible_to<std::ranges::range_reference_t<R>, T>;

/// Among numbers, only the conversions that braces allow: not `int64_t` to `int32_t` or `uint64_t`.
template <class From, class T>
concept ConvertsWithoutNarrowing =
    std::convertible_to<From, T> &&
    (!std::is_arithmetic_v<T> || requires(From&& from) { T{std::forward<From>(from)}; });

template <class R, class T>
concept RangeWithoutNarrowing =
    RangeOf<R, T> && ConvertsWithoutNarrowing<std::ranges::range_reference_t<R>, T>;

template <class Pair, class Key, class Value>
concept PairWithoutNarrowing =
    ConvertsWithoutNarrowing<const std::tuple_element_t<0, Pair>&, Key> &&
    ConvertsWithoutNarrowing<const std::tuple_element_t<1, Pair>&, Value>;

}  // namespace xlawire::inline XLAWIRE_ABI
