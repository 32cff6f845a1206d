// Finds things by a name or an id, without owning them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/problem.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// The place of an instruction or a computation in a list.
using Position = std::uint32_t;
inline constexpr Position kNowhere = UINT32_MAX;

/// The seed is an address, which differs from run to run, so a file cannot be made to collide.
inline std::uint64_t hash_of(std::uint64_t number, std::uint64_t so_far = 0) noexcept {
  static constexpr char kSeed = 0;
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::uint64_t hash = (number ^ reinterpret_cast<std::uintptr_t>(&kSeed)) * kOdd;
  hash = (hash ^ (hash >> 32) ^ so_far) * kOdd;
  return hash ^ (hash >> 32);
}

inline std::uint64_t hash_of(std::string_view text) noexcept {
  std::uint64_t hash = text.size();
  std::uint64_t last = 0;
  if (text.size() < sizeof last) {
    for (const char c : text) last = last << 8 | static_cast<Byte>(c);
  } else {
    last = load<std::uint64_t>(text.data() + text.size() - sizeof last);
    // Two chains, which the CPU works on side by side.
    std::uint64_t other = 0;
    for (; text.size() > sizeof last; text.remove_prefix(sizeof last)) {
      hash = std::exchange(other, hash_of(load<std::uint64_t>(text.data()), hash));
    }
    hash += other;
  }
  return hash_of(last, hash);
}

/// As `==`, but without a call for the short names that most are.
XLAWIRE_INLINE bool is_same_name(std::string_view a, std::string_view b) noexcept {
  if (a.size() != b.size()) return false;
  const auto are_ends_same = [&]<class Word>(Word /*type*/) XLAWIRE_INLINE_LAMBDA {
    const std::size_t last = a.size() - sizeof(Word);
    return load<Word>(a.data()) == load<Word>(b.data()) &&
           load<Word>(a.data() + last) == load<Word>(b.data() + last);
  };
  if (a.size() > 2 * sizeof(std::uint64_t) || a.size() < sizeof(std::uint32_t)) return a == b;
  return a.size() >= sizeof(std::uint64_t) ? are_ends_same(std::uint64_t{})
                                           : are_ends_same(std::uint32_t{});
}

/// A set of positions. The caller hashes the key, and `matches(position)` says whether that
/// position has it.
class HashIndex {
 public:
  explicit HashIndex(std::size_t expected = 0) : slots_(std::bit_ceil(2 * expected + 16)) {}

  [[nodiscard]] Position find(std::uint64_t hash, const auto& matches) const {
    return slots_[slot_for(hash, matches)].position;
  }

  /// Returns the position that has the key already, or else adds this one and returns `kNowhere`.
  Position insert(std::uint64_t hash, Position position, const auto& matches) {
    Slot& slot = slots_[slot_for(hash, matches)];
    if (slot.position != kNowhere) return slot.position;
    slot = {static_cast<std::uint32_t>(hash), position};
    if (2 * ++count_ > slots_.size()) grow();
    return kNowhere;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Position position = kNowhere;
  };

  [[nodiscard]] std::size_t slot_for(std::uint64_t hash, const auto& matches) const {
    const auto kept = static_cast<std::uint32_t>(hash);
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = kept & mask;; i = (i + 1) & mask) {
      const Slot slot = slots_[i];
      if (slot.position == kNowhere || (slot.hash == kept && matches(slot.position))) return i;
    }
  }

  XLAWIRE_NOINLINE void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.position == kNowhere) continue;
      slots_[slot_for(slot.hash, [](Position /*other*/) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

/// Gives names the positions 0, 1, 2 and so on. It borrows them.
class NameIndex {
 public:
  explicit NameIndex(std::size_t expected = 0) : index_(expected) { names_.reserve(expected); }

  [[nodiscard]] Position find(std::string_view name) const {
    return index_.find(hash_of(name),
                       [&](Position other) { return is_same_name(names_[other], name); });
  }

  /// A name takes the next position even if it is not new; `find` then gives the first. Returns
  /// whether it is new.
  bool add(std::string_view name) {
    const bool is_new = find_or_add(name) == kNowhere;
    if (!is_new) names_.push_back(name);
    return is_new;
  }

  /// Returns the name's position if it has one, and else adds it and returns `kNowhere`.
  Position find_or_add(std::string_view name) {
    const auto matches = [&](Position other) { return is_same_name(names_[other], name); };
    const Position known = index_.insert(hash_of(name), static_cast<Position>(size()), matches);
    if (known == kNowhere) names_.push_back(name);
    return known;
  }

  [[nodiscard]] std::size_t size() const noexcept { return names_.size(); }
  [[nodiscard]] std::string_view operator[](Position position) const { return names_[position]; }

 private:
  HashIndex index_;
  std::vector<std::string_view> names_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
