// Many boxes for one struct, for code that builds a message with many equal parts.
#pragma once

#include "xlawire/storage/box.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Its boxes behave as those that a decode shares: `mut()` first gives a box its own copy.
template <class T>
class SharedBox {
 public:
  SharedBox() = default;
  /// A copy lies in one arena, so a count on that keeps all of it.
  explicit SharedBox(const Box<T>& value) : first_(value) {
    Handle& handle = handle_at(&first_);
    if (handle.has_node()) handle = Handle(handle.data(), Handle::kShared | Handle::kOwner);
  }

  explicit operator bool() const noexcept { return first_.has_value(); }

  [[nodiscard]] Box<T> another() const noexcept {
    Box<T> box;
    const Handle handle = handle_at(&box) = handle_at(&first_);
    if (handle.has_node()) retain_arena(arena_of(handle.data()));
    return box;
  }

 private:
  Box<T> first_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
