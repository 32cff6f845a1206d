// Merges a temporary message into a live one, by protobuf's rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "xlawire/codec/clone.hpp"
#include "xlawire/codec/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Moving a part is quick, but keeps the temporary's whole arena alive. So a part moves only if it
/// is a good share of a large arena, and is copied otherwise: however many merges a message takes,
/// its memory stays in proportion to its content. Each function returns false if memory runs out.
class Merger {
 public:
  /// `footprint` is the size of the temporary's arena.
  Merger(Memory memory, std::size_t footprint) noexcept
      : memory_(memory),
        most_to_copy_(footprint < kSmallArena ? kSizeMax : footprint / 8),
        moves_(!memory.is_heap()) {}

  template <Message M>
  bool merge(M& to, M& from) noexcept {
    return [&]<class... Fields>(TypeList<Fields...> /*fields*/) {
      bool done = to.unknown_fields.append(memory_, from.unknown_fields);
      (void)std::array<bool, sizeof...(Fields)>{
          (done = done && member<typename Fields::Stored, Fields::kCaseIndex>(
                              to.*Fields::kMember, from.*Fields::kMember))...};
      return done;
    }(FieldsOf<M>());
  }

 private:
  static constexpr std::size_t kSmallArena = std::size_t{8} << 10;

  template <class Stored, std::uint8_t CaseIndex, class T>
  bool member(T& to, T& from) noexcept {
    if constexpr (CaseIndex != 0) {
      return from.index() != CaseIndex || overwrite(to.template select<Stored>(CaseIndex),
                                                    from.template select<Stored>(CaseIndex));
    } else {
      return merge(to, from);
    }
  }

  /// Once one part has moved, the others move for free.
  bool should_move(std::size_t bytes) noexcept { return moves_ = moves_ || bytes > most_to_copy_; }

  template <class T>
    requires std::is_scalar_v<T>
  static bool merge(T& to, T from) noexcept {
    // By bits, since -0.0 is not the default.
    if (may_be_set(reinterpret_cast<const Byte*>(&from), {0, sizeof from})) to = from;
    return true;
  }
  template <bool IsUtf8>
  bool merge(BasicString<IsUtf8>& to, BasicString<IsUtf8>& from) noexcept {
    return from.empty() || overwrite(to, from);
  }
  template <class T>
  bool merge(Optional<T>& to, Optional<T>& from) noexcept {
    return !from || overwrite(to.mut(), from.mut());
  }

  template <class T>
  XLAWIRE_NOINLINE bool merge(Box<T>& to, Box<T>& from) noexcept {
    if (!from) return true;
    if (!to) return take_box(to, from);
    if (handle_at(&from).data() == nullptr) return true;
    T* target = to.mut(memory_);
    T* source = from.mut(memory_);
    return target != nullptr && source != nullptr && merge(*target, *source);
  }

  template <class T>
  XLAWIRE_NOINLINE bool merge(Repeated<T>& to, Repeated<T>& from) noexcept {
    const std::size_t count = from.size();
    if (count == 0) return true;
    if (to.empty() && should_move(count * sizeof(T))) return to = std::move(from), true;
    if (!to.make_room(memory_, count)) return false;

    const std::size_t size = to.size();
    const std::span<const T> source = std::as_const(from);
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(to.end(), source.data(), count * sizeof(T));
    } else if constexpr (Message<T>) {
      if (moves_ || !clone_messages(to.end(), source, memory_, most_to_copy_)) {
        moves_ = true;
        for (T* slot = to.end(); T & element : from) ::new (slot++) T(std::move(element));
      }
    } else {
      for (T& element : from) {
        if (!to.push_back(memory_, T()) || !overwrite(to.back(), element)) return false;
      }
    }
    set_size(handle_at(&to).data(), size + count);
    return true;
  }

  template <class Key, class Value>
  XLAWIRE_NOINLINE bool merge(Map<Key, Value>& to, Map<Key, Value>& from) noexcept {
    constexpr std::size_t kFewEntries = 8;
    if (from.empty()) return true;
    if (moves_) return to.absorb(memory_, std::move(from));
    if (from.size() <= kFewEntries) {
      // Each in memory of its own, which is freed when the key comes again.
      for (auto& [key, value] : from) {
        Value* target = to.mut(memory_, key);
        if (target == nullptr || !overwrite(*target, value)) return false;
      }
      return true;
    }
    Map<Key, Value> fresh;
    for (auto& [key, value] : from) {
      Value* target = fresh.mut(memory_, key);
      if (target == nullptr || !overwrite(*target, value)) return false;
    }
    return to.absorb(memory_, std::move(fresh));
  }

  template <class T>
  bool overwrite(T& to, T& from) noexcept {
    if constexpr (std::is_scalar_v<T>) {
      to = from;
    } else if constexpr (kIsBox<T>) {
      // A oneof's box is never absent, though it may have just been selected.
      return merge(to, from);
    } else if constexpr (Message<T>) {
      T copy{};
      moves_ = moves_ || !clone_messages<T>(&copy, {&from, 1}, memory_, most_to_copy_);
      to = std::move(moves_ ? from : copy);
    } else if (should_move(from.size())) {
      to = std::move(from);
    } else {
      return to.assign(memory_, from);
    }
    return true;
  }

  template <class T>
  bool take_box(Box<T>& to, Box<T>& from) noexcept {
    moves_ = moves_ || !Copier<T>::box(handle_at(&from), handle_at(&to), memory_, most_to_copy_);
    if (moves_) to = std::move(from);
    return true;
  }

  Memory memory_;
  std::size_t most_to_copy_;
  bool moves_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
