// Fields that hold one message.
#pragma once

#include <new>
#include <optional>
#include <utility>

#include "xlawire/base/bytes.hpp"
#include "xlawire/storage/heap/handle.hpp"
#include "xlawire/storage/memory.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// An optional message in one word; `T` may be incomplete. Reading an absent one gives the default
/// message, so a chain of `->` never crashes. A box can be assigned from its own parts.
template <class T>
class Box {
  using Handle = detail::Handle;

 public:
  using value_type = T;

  constexpr Box() = default;
  constexpr Box(std::nullopt_t /*absent*/) noexcept {}
  Box(Box&& other) noexcept : handle_(other.handle_.take()) {}
  Box& operator=(Box&& other) noexcept {
    drop(std::exchange(handle_, other.handle_.take()));
    return *this;
  }
  constexpr ~Box() { drop(handle_); }

  [[nodiscard]] constexpr bool has_value() const noexcept { return static_cast<bool>(handle_); }
  explicit operator bool() const noexcept { return has_value(); }
  /// Other boxes may share the struct, so a write through a cast would change them too.
  const T& operator*() const noexcept XLAWIRE_LIFETIMEBOUND {
    return handle_.data() != nullptr ? *object(handle_) : detail::default_value<T>();
  }
  const T* operator->() const noexcept XLAWIRE_LIFETIMEBOUND { return &**this; }

  void reset() noexcept { *this = Box(); }
  void swap(Box& other) noexcept { std::swap(*this, other); }

  /// Makes the message present and gives write access; null if `memory` is full. References taken
  /// before stay readable, but may go on showing the old value. Only the first call changes the
  /// box.
  [[nodiscard]] T* mut(Memory memory) noexcept XLAWIRE_LIFETIMEBOUND {
    if (handle_.data() == nullptr) return create(memory);
    if (handle_.has(Handle::kShared) && !detail::Copier<T>::unshare(handle_, memory))
      return nullptr;
    if (kHasHeap && !handle_.has(Handle::kUnshared)) handle_.set(Handle::kUnshared);
    return object(handle_);
  }

#if !defined(XLAWIRE_NO_HEAP)
  Box(const Box& other) {
    detail::or_throw(!other || detail::Copier<T>::box(handle_, other.handle_));
  }
  Box(const T& value) : Box(T(value)) {}
  Box(T&& value) { detail::or_throw(create(Memory::heap(), std::move(value)) != nullptr); }
  Box& operator=(const Box& other) {
    if (this != &other) *this = Box(other);
    return *this;
  }

  T& mut() XLAWIRE_LIFETIMEBOUND {
    T* message = mut(Memory::heap());
    detail::or_throw(message != nullptr);
    return *message;
  }
#endif

  /// An absent message differs from a present, empty one.
  friend bool operator==(const Box& a, const Box& b) {
    return a.has_value() == b.has_value() && (!a || *a == *b);
  }

 private:
  static T* object(Handle handle) noexcept { return reinterpret_cast<T*>(handle.data()); }

  static constexpr void drop(Handle handle) noexcept {
    if (kHasHeap && handle.has(Handle::kUnshared | Handle::kOwner)) destroy_and_release(handle);
  }

  XLAWIRE_NOINLINE static void destroy_and_release(Handle handle) noexcept {
    if (handle.has(Handle::kUnshared)) object(handle)->~T();
    handle.release();
  }

  template <class... Value>
  T* create(Memory memory, Value&&... value) noexcept {
    Byte* node = detail::allocate_growable(memory, 1, sizeof(T));
    if (node == nullptr) return nullptr;
    handle_ = detail::own(node, Handle::kUnshared);
    return detail::construct<T>(node, std::forward<Value>(value)...);
  }

  Handle handle_;
};

}  // namespace xlawire::inline XLAWIRE_ABI
