// Merges a temporary message into a live one, by protobuf's rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Moving a part is quick, but keeps the temporary's whole arena alive. So a part moves only if it
/// is a good share of a large arena, and is copied otherwise: however many merges a message takes,
/// its memory stays in proportion to its content. Each function returns false if memory runs out.
class Merger {
 public:
  /// `footprint` is the size of the temporary's arena.
  Merger(Memory memory, std::size_t footprint) noexcept
      : memory_(memory),
        most_to_copy_(footprint < kSmallArena ? kSizeMax : footprint / kLeastShare),
        always_moves_(!memory.is_heap()) {}

  template <Message M>
  bool merge(M& to, M& from) noexcept {
    return [&]<class... Fields>(TypeList<Fields...> /*fields*/) {
      bool done = to.unknown_fields.bytes_.append(memory_, from.unknown_fields.bytes_);
      (void)std::array<bool, sizeof...(Fields)>{
          (done = done && member<typename Fields::Stored, Fields::kCaseIndex>(
                              to.*Fields::kMember, from.*Fields::kMember))...};
      return done;
    }(FieldsOf<M>());
  }

 private:
  static constexpr std::size_t kSmallArena = std::size_t{8} << 10;
  /// A part moves if it is more than one in so many bytes of the arena.
  static constexpr std::size_t kLeastShare = 8;

  template <class Stored, std::uint8_t CaseIndex, class T>
  bool member(T& to, T& from) noexcept {
    if constexpr (CaseIndex != 0) {
      return from.index() != CaseIndex || overwrite(to.template select<Stored>(CaseIndex),
                                                    from.template select<Stored>(CaseIndex));
    } else {
      return merge(to, from);
    }
  }

  /// Each part is judged alone: a small one may outlive the large one beside it.
  [[nodiscard]] bool should_move(std::size_t bytes) const noexcept {
    return !in_shared_ && (always_moves_ || bytes > most_to_copy_);
  }

  template <class T>
  static bool move(T& to, T& from) noexcept {
    to = std::move(from);
    return true;
  }

  /// For a part whose size is not known: tries `copy(limit)`, which gives up at that many bytes.
  template <class Copy, class Move>
  bool copy_or_move(Copy copy, Move move_part) noexcept {
    if (in_shared_) return copy(kSizeMax);
    if (always_moves_ || !copy(most_to_copy_)) move_part();
    return true;
  }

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
    const Handle source = handle_at(&from);
    if (!to) {
      return copy_or_move(
          [&](std::size_t limit) { return Copier<T>::box(source, handle_at(&to), memory_, limit); },
          [&] { to = std::move(from); });
    }
    if (source.data() == nullptr) return true;
    T* target = to.mut(memory_);
    const bool was_in_shared = std::exchange(in_shared_, in_shared_ || source.has(Handle::kShared));
    const bool done = target != nullptr &&
                      merge(*target, in_shared_ ? const_cast<T&>(*from) : *from.mut(memory_));
    in_shared_ = was_in_shared;
    return done;
  }

  template <class T>
  XLAWIRE_NOINLINE bool merge(Repeated<T>& to, Repeated<T>& from) noexcept {
    const std::size_t count = from.size();
    if (count == 0) return true;
    if (to.empty() && should_move(count * sizeof(T))) return move(to, from);
    if (!to.make_room(memory_, count)) return false;

    const std::size_t size = to.size();
    // Not by `data()`, which would make the temporary destroy each of its elements.
    const std::span source(reinterpret_cast<const T*>(handle_at(&from).data()), count);
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(to.end(), source.data(), count * sizeof(T));
    } else if constexpr (Message<T>) {
      const bool done = copy_or_move(
          [&](std::size_t limit) { return clone_messages(to.end(), source, memory_, limit); },
          [&] {
            for (T* slot = to.end(); T & element : from) ::new (slot++) T(std::move(element));
          });
      if (!done) return false;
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
    if (to.empty() && should_move(from.size() * sizeof(*from.begin()))) return move(to, from);
    // Each entry gets memory of its own, which is freed when its key comes again. Many entries that
    // would each shift the later ones are merged in one pass.
    Map<Key, Value> batch;
    for (auto& [key, value] : from) {
      const auto next = to.lower_bound(key);
      const bool in_place = from.size() <= kFewEntries || next == to.end() || next->first == key;
      Value* target = (in_place ? to : batch).mut(memory_, key);
      if (target == nullptr || !overwrite(*target, value)) return false;
    }
    return batch.empty() || to.absorb(memory_, std::move(batch));
  }

  template <class T>
  bool overwrite(T& to, T& from) noexcept {
    if constexpr (std::is_scalar_v<T>) {
      to = from;
    } else if constexpr (kIsBox<T>) {
      // A oneof's box is never absent, though it may have just been selected.
      return merge(to, from);
    } else if constexpr (Message<T>) {
      to = T{};
      return copy_or_move(
          [&](std::size_t limit) { return clone_messages<T>(&to, {&from, 1}, memory_, limit); },
          [&] { to = std::move(from); });
    } else if (should_move(from.size())) {
      to = std::move(from);
    } else {
      return to.assign(memory_, from);
    }
    return true;
  }

  Memory memory_;
  std::size_t most_to_copy_;
  bool always_moves_;  // A buffer frees nothing, so a copy would gain nothing.
  // Other boxes may hold the struct being read, so nothing moves out of it.
  bool in_shared_ = false;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
