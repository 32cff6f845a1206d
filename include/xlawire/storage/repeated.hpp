// `repeated` fields.
#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/check.hpp"
#include "xlawire/storage/conversions.hpp"
#include "xlawire/storage/heap/handle.hpp"
#include "xlawire/storage/memory.hpp"
#include "xlawire/storage/string.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The everyday interface of `std::vector` in one word; `T` may be incomplete. Every edit accepts
/// elements of the array itself. The edits that take a `Memory` return false, and change nothing,
/// if it is full.
template <class T>
class Repeated {
  static constexpr bool kHoldsNumbers = std::is_scalar_v<T>;
  using Handle = detail::Handle;

 public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;

  constexpr Repeated() = default;
  Repeated(Repeated&& other) noexcept : handle_(other.handle_.take()) {}
  Repeated& operator=(Repeated&& other) noexcept {
    drop(std::exchange(handle_, other.handle_.take()));
    return *this;
  }
  constexpr ~Repeated() { drop(handle_); }

  [[nodiscard]] size_type size() const noexcept { return handle_.size(); }
  [[nodiscard]] size_type capacity() const noexcept { return handle_.capacity(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Even const access marks the array as one whose elements need destroying: programs cast the
  /// result of a const search to edit it.
  [[nodiscard]] const T* data() const noexcept XLAWIRE_LIFETIMEBOUND {
    if (kHasHeap && !kHoldsNumbers && handle_) detail::mark(handle_.data());
    return elements(handle_);
  }
  [[nodiscard]] T* data() noexcept XLAWIRE_LIFETIMEBOUND { return const_cast<T*>(cbegin()); }
  [[nodiscard]] const T* begin() const noexcept XLAWIRE_LIFETIMEBOUND { return data(); }
  [[nodiscard]] const T* end() const noexcept XLAWIRE_LIFETIMEBOUND { return data() + size(); }
  [[nodiscard]] T* begin() noexcept XLAWIRE_LIFETIMEBOUND { return data(); }
  [[nodiscard]] T* end() noexcept XLAWIRE_LIFETIMEBOUND { return data() + size(); }
  [[nodiscard]] const T* cbegin() const noexcept XLAWIRE_LIFETIMEBOUND { return begin(); }
  [[nodiscard]] const T* cend() const noexcept XLAWIRE_LIFETIMEBOUND { return end(); }
  [[nodiscard]] auto rbegin() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(end());
  }
  [[nodiscard]] auto rend() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(begin());
  }
  [[nodiscard]] auto rbegin() noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(end());
  }
  [[nodiscard]] auto rend() noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(begin());
  }
  [[nodiscard]] auto crbegin() const noexcept XLAWIRE_LIFETIMEBOUND { return rbegin(); }
  [[nodiscard]] auto crend() const noexcept XLAWIRE_LIFETIMEBOUND { return rend(); }
  const T& operator[](size_type index) const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::index_below(index, size())];
  }
  T& operator[](size_type index) noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::index_below(index, size())];
  }
  [[nodiscard]] const T& at(size_type index) const XLAWIRE_LIFETIMEBOUND {
    return data()[detail::checked_index(index, size())];
  }
  [[nodiscard]] T& at(size_type index) XLAWIRE_LIFETIMEBOUND {
    return data()[detail::checked_index(index, size())];
  }
  [[nodiscard]] const T& front() const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::first_index(size())];
  }
  [[nodiscard]] const T& back() const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::last_index(size())];
  }
  [[nodiscard]] T& front() noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::first_index(size())];
  }
  [[nodiscard]] T& back() noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::last_index(size())];
  }

  void clear() noexcept { truncate(0); }
  void pop_back() noexcept { truncate(detail::last_index(size())); }
  T* erase(const T* position) noexcept {
    detail::expect(index_of(position) != size(), "erase() of a Repeated's end()");
    return erase(position, position + 1);
  }
  T* erase(const T* first, const T* last) noexcept {
    const size_type from = index_of(first);
    const size_type to = index_of(last);
    detail::expect(from <= to, "erase() of a range that ends before it begins");
    if (from != to) {
      std::move(begin() + to, end(), begin() + from);
      truncate(size() - (to - from));
    }
    return begin() + from;
  }
  void swap(Repeated& other) noexcept { std::swap(*this, other); }

  [[nodiscard]] bool reserve(Memory memory, size_type count) noexcept {
    return count <= capacity() || reallocate(memory, count);
  }
  [[nodiscard]] bool push_back(Memory memory, T value) noexcept {
    if (!make_room(memory, 1)) return false;
    place_back(std::move(value));
    return true;
  }
  [[nodiscard]] bool resize(Memory memory, size_type count) noexcept {
    if (count > size() && !make_room(memory, count - size())) return false;
    while (size() < count) place_back();
    truncate(count);
    return true;
  }

#if !defined(XLAWIRE_NO_HEAP)
  Repeated(const Repeated& other) : Repeated() {
    if constexpr (std::is_aggregate_v<T>) {
      detail::or_throw(other.empty() || detail::Copier<Repeated>::array(handle_, other.handle_));
    } else {
      fill_from(other);
    }
  }
  Repeated(std::initializer_list<T> values) : Repeated() { fill_from(values); }
  template <class R>
    requires(!std::same_as<std::remove_cvref_t<R>, Repeated> && !StringLike<R> &&
             RangeWithoutNarrowing<R, T>)
  Repeated(R&& values) : Repeated() {
    fill_from(values);
  }
  template <std::input_iterator Iterator>
  Repeated(Iterator first, Iterator last) : Repeated() {
    for (; first != last; ++first) emplace_back(*first);
  }
  explicit Repeated(size_type count) : Repeated() { resize(count); }
  Repeated(size_type count, const T& value) : Repeated() {
    reserve(count);
    while (size() < count) place_back(value);
  }

  Repeated& operator=(const Repeated& other) {
    if (this != &other) *this = Repeated(other);
    return *this;
  }
  void assign(size_type count, const T& value) { *this = Repeated(count, value); }
  template <std::input_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    *this = Repeated(first, last);
  }
  void assign(std::initializer_list<T> values) { *this = values; }

  void reserve(size_type count) { detail::or_throw(reserve(Memory::heap(), count)); }
  void shrink_to_fit() { *this = Repeated(*this); }
  void resize(size_type count) { detail::or_throw(resize(Memory::heap(), count)); }
  void resize(size_type count, const T& value) {
    if constexpr (kHoldsNumbers) {
      const T number = value;  // It may be an element.
      if (count > size()) detail::or_throw(make_room(Memory::heap(), count - size()));
      while (size() < count) place_back(number);
    } else if (count > size()) {
      insert(cend(), count - size(), value);  // Copies first, so a failure changes nothing.
    }
    truncate(count);
  }

  void push_back(const T& value) { emplace_back(value); }
  void push_back(T&& value) { emplace_back(std::move(value)); }
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      make_room_to_append();
    } else if (size() == capacity() || (lies_in(arguments) || ...)) {
      // Made first, since the arguments may refer to the elements that are about to move, or hold
      // the array.
      T value(std::forward<Arguments>(arguments)...);
      make_room_to_append();
      return place_back(std::move(value));
    }
    return place_back(std::forward<Arguments>(arguments)...);
  }

  template <class... Arguments>
  T* emplace(const T* position, Arguments&&... arguments) {
    return insert(position, T(std::forward<Arguments>(arguments)...));
  }
  T* insert(const T* position, T value) { return splice(position, std::span(&value, 1)); }
  T* insert(const T* position, size_type count, const T& value) {
    return splice(position, Repeated(count, value));
  }
  T* insert(const T* position, std::initializer_list<T> values) {
    return splice(position, Repeated(values));
  }
  template <std::input_iterator Iterator>
  T* insert(const T* position, Iterator first, Iterator last) {
    return splice(position, Repeated(first, last));
  }
#endif

  friend bool operator==(const Repeated& a, const Repeated& b) {
    // Not by `begin()`, which would mark both.
    const T* const left = elements(a.handle_);
    return a.size() == b.size() && std::equal(left, left + a.size(), elements(b.handle_));
  }
  template <class R>
    requires(!std::same_as<R, Repeated> && RangeOf<const R&, T>)
  friend bool operator==(const Repeated& a, const R& b) {
    return std::equal(a.begin(), a.end(), std::begin(b), std::end(b));
  }
  template <std::three_way_comparable U>
  friend auto operator<=>(const Repeated& a, const Repeated<U>& b) {
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  /// Ensures room for `extra` more elements, and grows by at least a factor of two if it must.
  [[nodiscard]] bool make_room(Memory memory, size_type extra) noexcept {
    return extra <= capacity() - size() ||
           reallocate(memory, detail::grown_capacity(size(), extra));
  }

  static T* elements(Handle handle) noexcept { return reinterpret_cast<T*>(handle.data()); }

  static constexpr void drop(Handle handle) noexcept {
    if constexpr (kHoldsNumbers || !kHasHeap) {
      handle.release();
    } else if (handle) {
      destroy_and_release(handle);
    }
  }

  static void destroy(T* first, size_type count) noexcept {
    for (size_type i = 0; i != count; ++i) first[i].~T();
  }

  XLAWIRE_NOINLINE static void destroy_and_release(Handle handle) noexcept {
    if (detail::is_marked(handle.data())) destroy(elements(handle), handle.size());
    handle.release();
  }

  [[nodiscard]] size_type index_of(const T* position) const noexcept {
    return detail::index_of(position, elements(handle_), size());
  }

  void truncate(size_type count) noexcept {
    if (count >= size()) return;
    if (kHoldsNumbers && count == 0 && detail::is_payload(handle_.data()))
      return handle_.replace({});
    destroy(data() + count, size() - count);
    detail::set_size(handle_.data(), count);
  }

  // Needs spare capacity, which only a growable node has.
  template <class... Arguments>
  T& place_back(Arguments&&... arguments) {
    Byte* const node = handle_.data();
    if (node == nullptr) __builtin_unreachable();  // Or GCC warns at -O3.
    const size_type count = detail::size_of(node);
    T* element =
        detail::construct<T>(elements(handle_) + count, std::forward<Arguments>(arguments)...);
    detail::set_size(node, count + 1);
    return *element;
  }

  XLAWIRE_NOINLINE bool reallocate(Memory memory, size_type count) noexcept {
    static_assert(
        std::is_trivially_copyable_v<T> || std::is_aggregate_v<T> || sizeof(T) == sizeof(Handle),
        "xlawire: a container holds only numbers, String, Bytes and listed messages");
    Byte* node =
        detail::allocate_growable(memory, count, detail::saturating_multiply(count, sizeof(T)));
    if (node == nullptr) return false;
    if (handle_ && (kHoldsNumbers || !kHasHeap || detail::is_on_heap(handle_.data()))) {
      // Only the elements of an arena's array have borrowed handles, which a move must make owners.
      // All others can move as bytes.
      std::memcpy(node, handle_.data(), size() * sizeof(T));
    } else if constexpr (!kHoldsNumbers && kHasHeap) {
      // A moved-from element needs no destructor.
      for (T* to = reinterpret_cast<T*>(node); T & element : *this)
        ::new (to++) T(std::move(element));
    }
    detail::set_size(node, size());
    handle_.replace(detail::own(node));
    return true;
  }

  template <class R>
  void fill_from(R& values) {
    if constexpr (kHoldsNumbers && std::constructible_from<std::span<const T>, R&>) {
      copy_numbers(std::span<const T>(values));
    } else {
      if constexpr (std::ranges::sized_range<R>) reserve(std::ranges::size(values));
      for (auto&& value : values) emplace_back(value);
    }
  }

  void make_room_to_append() {
    constexpr size_type kFirstCapacity = 4;
    detail::or_throw(make_room(detail::heap_for<T>(), handle_ ? 1 : kFirstCapacity));
  }

  /// Whether this array is a member of `value`.
  template <class Value>
  [[nodiscard]] bool lies_in([[maybe_unused]] const Value& value) const noexcept {
    if constexpr (std::is_aggregate_v<Value>) {
      return reinterpret_cast<std::uintptr_t>(this) - reinterpret_cast<std::uintptr_t>(&value) <
             sizeof(Value);
    }
    return false;
  }

  void copy_numbers(std::span<const T> numbers) {
    if (numbers.empty()) return;
    Byte* node = detail::allocate_growable(detail::heap_for<T>(), numbers.size(),
                                           numbers.size_bytes(), numbers.size());
    detail::or_throw(node != nullptr);
    handle_ = detail::own(node);
    detail::make_payload_if_large(node);
    std::memcpy(node, numbers.data(), numbers.size_bytes());
  }

  // Moves `values`, which are not part of this array, to before `position`.
  T* splice(const T* position, auto&& values) {
    const size_type index = index_of(position);
    const size_type old_size = size();
    detail::or_throw(make_room(Memory::heap(), values.size()));
    for (T& value : values) place_back(std::move(value));
    std::rotate(begin() + index, begin() + old_size, end());
    return begin() + index;
  }

  Handle handle_;
};

/// Removes the elements that `predicate` accepts, and returns how many.
template <class T, std::predicate<const T&> Predicate>
std::size_t erase_if(Repeated<T>& values, Predicate predicate) {
  const std::size_t before = values.size();
  values.erase(std::remove_if(values.begin(), values.end(), std::move(predicate)), values.end());
  return before - values.size();
}

/// Removes the elements that equal `value`, which must not be one of them, and returns how many.
template <class T, class Value>
std::size_t erase(Repeated<T>& values, const Value& value) {
  return erase_if(values, [&](const T& element) { return element == value; });
}

}  // namespace xlawire::inline XLAWIRE_ABI
