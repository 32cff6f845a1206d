// A decoded message cannot tell which fields came as explicit zeros, nor that a oneof held another
// case on the way. So a merge first reads the input and clears what it overwrites. Merging the
// decoded message in then equals decoding both in a row.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Keeps the oneofs and large strings that a merge clears until it has read its input, which may
/// lie in one of them.
class OldValues {
 public:
  explicit OldValues(Memory memory) noexcept : memory_(memory) {}
  OldValues(const OldValues&) = delete;
  OldValues& operator=(const OldValues&) = delete;
  ~OldValues() {
    while (kHasHeap && last_ != nullptr) {
      Link* link = std::exchange(last_, last_->previous);
      link->destroy(link + 1);
      own(reinterpret_cast<Byte*>(link)).release();
    }
  }

  [[nodiscard]] Memory memory() const noexcept { return memory_; }

  /// Leaves the value empty. False if memory runs out.
  template <class T>
  bool take(T& value) noexcept {
    Byte* node = allocate_growable(memory_, 1, sizeof(Link) + sizeof(T));
    if (node == nullptr) return false;
    last_ = ::new (node) Link{last_, [](void* old) { static_cast<T*>(old)->~T(); }};
    ::new (last_ + 1) T(std::move(value));
    return true;
  }

 private:
  /// Stands before each value.
  struct Link {
    Link* previous;
    void (*destroy)(void* value);
  };

  Memory memory_;
  Link* last_ = nullptr;
};

/// Each returns false if memory runs out. `payload` is that of a sub-message.
using ClearMember = bool (*)(Byte* member, ByteSpan payload, OldValues& old) noexcept;

/// Needs valid input. If `first_tag` is not zero, it stands in for a tag before the input.
template <Message M>
bool clear_overwritten(M& message, ByteSpan input, OldValues& old,
                       std::uint32_t first_tag = 0) noexcept;

template <class T>
bool clear_plain(Byte* member, [[maybe_unused]] ByteSpan payload,
                 [[maybe_unused]] OldValues& old) noexcept {
  T& value = *reinterpret_cast<T*>(member);
  if constexpr (kIsBox<T>) {
    if (handle_at(member).data() == nullptr) return true;
    auto* child = value.mut(old.memory());
    return child != nullptr && clear_overwritten(*child, payload, old);
  } else if constexpr (std::is_scalar_v<T>) {
    value = T{};
  } else if (!value.empty() && is_payload(handle_at(member).data())) {
    return old.take(value);
  } else {
    value.clear();
  }
  return true;
}

template <class AnyOneof, class Stored, std::uint8_t Index>
bool clear_case(Byte* member, ByteSpan payload, OldValues& old) noexcept {
  auto& oneof = *reinterpret_cast<AnyOneof*>(member);
  if (oneof.index() == Index) return clear_plain<Stored>(member, payload, old);
  if (kHasHeap && oneof.has_value()) return old.take(oneof);
  oneof.reset();
  return true;
}

template <class F>
consteval ClearMember clearer_of() {
  if constexpr (F::kLabel == Label::kPlain) {
    return &clear_plain<typename F::Stored>;
  } else if constexpr (F::kLabel == Label::kCase) {
    return &clear_case<typename F::MemberType, typename F::Stored, F::kCaseIndex>;
  } else {
    return nullptr;
  }
}

template <class... Fields>
consteval std::array<ClearMember, sizeof...(Fields)> clearers_of(TypeList<Fields...> /*fields*/) {
  return {clearer_of<Fields>()...};
}

XLAWIRE_NOINLINE inline bool clear_fields(const Table& table, const ClearMember* clearers,
                                          Byte* message, ByteSpan input, OldValues& old,
                                          std::uint32_t first_tag) noexcept {
  FieldWalk walk(table, input, FieldWalk::kAnyDepth, first_tag);
  for (WalkedField field; walk.next(field);) {
    if (field.role != Role::kValue) continue;
    const ClearMember clear = clearers[table.index_of(*field.entry)];
    if (clear == nullptr) {
      walk.skip_more(field.tag);
    } else if (!clear(message + field.entry->offset,
                      field.is_message() ? field.payload() : ByteSpan(), old)) {
      return false;
    }
  }
  return true;
}

template <Message M>
bool clear_overwritten(M& message, ByteSpan input, OldValues& old,
                       std::uint32_t first_tag) noexcept {
  static constexpr auto kClearers = clearers_of(FieldsOf<M>());
  return clear_fields(table_of<M>(), kClearers.data(), reinterpret_cast<Byte*>(&message), input,
                      old, first_tag);
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
