// A value on the heap whose C++ type is not known.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "xlawire/codec/untyped/edit.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail::untyped {

/// Owns one number, text or box outside any message.
class Owned {
 public:
  explicit Owned(const ValueType& type) noexcept : type_(type) {}
  Owned(Owned&& other) noexcept : type_(other.type_), value_(std::exchange(other.value_, {})) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() { destroy(type_, data()); }

  [[nodiscard]] Byte* data() noexcept { return value_.data(); }
  [[nodiscard]] const Byte* data() const noexcept { return value_.data(); }

  // These two need a box.
  [[nodiscard]] Byte* try_mut() noexcept {
    return mut_box(Memory::heap(), *type_.table, handle_at(data()));
  }
  [[nodiscard]] Owned copy() const {
    Owned box(type_);
    or_throw(copy_box(extra_of<Copying>(*type_.table), handle_at(box.data()), handle_at(data()),
                      Memory::heap()));
    return box;
  }

 private:
  ValueType type_;
  alignas(std::uint64_t) std::array<Byte, sizeof(std::uint64_t)> value_{};
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail::untyped
