// The names that XLA allows, and making them unique as it does.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xlawire/hlo/graph/hash_index.hpp"
#include "xlawire/text/scanner.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline bool is_in_name(char c) noexcept {
  static constexpr auto kInName = [] {
    std::array<bool, 256> in_name{};
    for (const char known :
         std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")) {
      in_name[static_cast<Byte>(known)] = true;
    }
    return in_name;
  }();
  return kInName[static_cast<Byte>(c)];
}

XLAWIRE_INLINE bool starts_name(char c) noexcept {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_';
}

/// The type that a word such as `f32` or `token` stands for in HLO text.
inline std::optional<PrimitiveType> type_named(std::string_view word) noexcept {
  using enum PrimitiveType;
  if (word == "f32") return kF32;
  // All but three have a digit among their first three characters.
  const bool has_digit = word.size() > 1 && (is_digit(word[1]) || word.starts_with("bf1"));
  if (!has_digit && word != "pred" && word != "token" && word != "opaque") return std::nullopt;
  for (const auto& named : kNamedValues<PrimitiveType>) {
    if (type_name(named.value) == word) return named.value;
  }
  return std::nullopt;
}

/// XLA keeps names with two underscores in front for its backends.
inline bool has_reserved_start(std::string_view name) noexcept {
  return name.starts_with("__") && !name.starts_with("__xla_");
}

inline bool is_legal_name(std::string_view name) noexcept {
  bool is_legal = !name.empty() && starts_name(name[0]);
  bool has_dot = false;
  for (const char c : name) {
    is_legal &= is_in_name(c);
    has_dot |= c == '.';
  }
  return is_legal && !has_reserved_start(name) && (has_dot || !type_named(name));
}

/// What XLA makes of a name when it loads a module.
inline std::string legal_name(std::string_view name) {
  std::string legal(name.empty() ? "_" : name);
  for (char& c : legal) c = is_in_name(c) ? c : '_';
  if (!starts_name(legal[0])) legal[0] = '_';
  if (type_named(legal)) legal += '_';
  if (has_reserved_start(legal)) legal[0] = 'a';
  return legal;
}

/// Tells names apart by a number after the last dot. No number counts as 0, so `x` and `x.0` clash.
class UniqueNames {
 public:
  explicit UniqueNames(std::size_t expected = 0) : index_(expected) { taken_.reserve(expected); }

  /// Returns `name` if it is free, and else its stem with the lowest free number. `name` must
  /// outlive this object, unless it comes from `keep`.
  std::string_view claim(std::string_view name) {
    Taken wanted{name, 0};
    const std::size_t dot = name.rfind('.');
    if (dot != std::string_view::npos && dot != 0) {
      const char* end = name.data() + name.size();
      const auto read = std::from_chars(name.data() + dot + 1, end, wanted.number);
      wanted = read.ec == std::errc() && read.ptr == end ? Taken{name.substr(0, dot), wanted.number}
                                                         : Taken{name, 0};
    }
    const bool has_number = wanted.stem.size() != name.size();
    const bool is_padded = has_number && name[dot + 1] == '0' && dot + 2 != name.size();
    if (take(wanted) == kNowhere) {
      if (!is_padded) return name;
    } else if (const Position zero = take({wanted.stem, 0}); zero == kNowhere) {
      wanted.number = 0;
    } else {
      do {
        wanted.number = ++taken_[zero].last_tried;
      } while (take(wanted) != kNowhere);
    }
    return keep(concatenate({wanted.stem, ".", std::to_string(wanted.number)}));
  }

  /// A view that lasts as long as this object.
  std::string_view keep(std::string name) { return kept_.emplace_back(std::move(name)); }

 private:
  struct Taken {
    std::string_view stem;
    std::int64_t number;
    /// Kept with number 0: where the search for a free number goes on.
    std::int64_t last_tried = 0;
  };

  /// Returns the position of an equal name, or takes this one.
  Position take(const Taken& name) {
    const auto matches = [&](Position other) {
      return taken_[other].number == name.number && taken_[other].stem == name.stem;
    };
    const std::uint64_t hash = hash_of(static_cast<std::uint64_t>(name.number), hash_of(name.stem));
    const Position found = index_.insert(hash, static_cast<Position>(taken_.size()), matches);
    if (found == kNowhere) taken_.push_back(name);
    return found;
  }

  HashIndex index_;
  std::vector<Taken> taken_;
  std::deque<std::string> kept_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
