// The repeated fields and maps of a view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>

#include "xlawire/base/result.hpp"
#include "xlawire/schema/field_walk.hpp"
#include "xlawire/view/field.hpp"
#include "xlawire/wire/packed.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

// A walk has `advance()`, which returns false at the end and on failure, `value()`, and `at`.

/// Strings, messages or map entries.
template <class Field>
struct ElementWalk {
  using Value = typename Field::Value;

  ViewCursor at;
  ViewToken token{};

  XLAWIRE_INLINE bool advance() noexcept {
    while (at.next(token)) {
      if (token.tag == Field::kTag) return true;
    }
    return false;
  }
  [[nodiscard]] XLAWIRE_INLINE Result<Value> value() const noexcept {
    return Field::value(at, token);
  }
};

/// The runs of a numeric field. A number with a tag of its own is a run of one.
template <class Field>
struct RunWalk {
  using Value = ByteSpan;
  static constexpr FieldType kType = Field::F::kType;

  ViewCursor at;
  const Byte* run = nullptr;  ///< It ends at the cursor.

  bool advance() noexcept {
    for (ViewToken token; at.next(token);) {
      if (number_of(token.tag) != Field::F::kNumber) continue;
      const Role role = role_of(Field::F::kLabel, kType, token.tag);
      if (role == Role::kValue) {
        run = token.start;
        while (*run++ >= 0x80) continue;  // Passes the tag.
        return true;
      }
      if (role == Role::kPacked && token.size() != 0) {
        run = at.p - token.size();
        if (!ends_inside_element(kType, run, at.p)) return true;
        return fail(ErrorCode::kBadPackedField, at.p - 1);
      }
    }
    return false;
  }
  [[nodiscard]] Result<Value> value() const noexcept { return Value(run, at.p); }

  bool fail(ErrorCode code, const Byte* where) noexcept {
    at.code = code;
    at.p = where;
    return false;
  }
};

template <class Field>
struct NumberWalk : RunWalk<Field> {
  using Value = typename Field::Value;

  std::uint64_t number = 0;

  XLAWIRE_INLINE bool advance() noexcept {
    const bool has_more = this->run != nullptr && this->run != this->at.p;
    if (!has_more && !RunWalk<Field>::advance()) return false;
    const ErrorCode code = read_value(this->run, this->at.p, wire_type_of(Field::F::kType), number);
    return !failed(code) || this->fail(code, this->run);
  }
  [[nodiscard]] XLAWIRE_INLINE Result<Value> value() const noexcept {
    return Field::number(number);
  }
};

template <class Walk>
class WalkIterator {
 public:
  using value_type = Result<typename Walk::Value>;
  using difference_type = std::ptrdiff_t;

  XLAWIRE_INLINE explicit WalkIterator(const ViewCursor& at) noexcept {
    walk_.at = at;
    if (!failed(at.code)) ++*this;
  }

  XLAWIRE_INLINE_UNLESS_SMALL value_type operator*() const noexcept {
    if (failed(walk_.at.code)) [[unlikely]] {
      return walk_.at.error();
    }
    return walk_.value();
  }
  XLAWIRE_INLINE WalkIterator& operator++() noexcept {
    at_end_ = failed(walk_.at.code) || (!walk_.advance() && !failed(walk_.at.code));
    return *this;
  }
  void operator++(int) noexcept { ++*this; }
  XLAWIRE_INLINE bool operator==(std::default_sentinel_t /*end*/) const noexcept { return at_end_; }

 private:
  Walk walk_{};
  bool at_end_ = false;
};

/// A range of `Result`s, read as it goes. If the bytes between the elements are malformed, that
/// error is the last element.
template <class Walk>
class WalkRange {
 public:
  /// For the codec.
  explicit WalkRange(const ViewCursor& at) noexcept : at_(at) {}

  [[nodiscard]] XLAWIRE_INLINE WalkIterator<Walk> begin() const noexcept {
    return WalkIterator<Walk>(at_);
  }
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

 protected:
  /// Calls `visit(walk)` at each step until it returns false, and returns the walk.
  template <class AnyWalk>
  XLAWIRE_INLINE AnyWalk walk_while(auto visit) const noexcept {
    AnyWalk walk{};
    walk.at = at_;
    if (failed(at_.code)) return walk;
    while (walk.advance() && visit(walk)) {
    }
    return walk;
  }

  ViewCursor at_;
};

template <class Field>
using WalkOf =
    std::conditional_t<is_number(Field::F::kType), NumberWalk<Field>, ElementWalk<Field>>;

}  // namespace detail

/// A repeated field: a range of `Result`s. It borrows the input, not the view.
template <class Field>
class RepeatedView : public detail::WalkRange<detail::WalkOf<Field>> {
  using Walk = detail::WalkOf<Field>;
  using Runs = detail::RunWalk<Field>;
  static constexpr detail::FieldType kType = Field::F::kType;

 public:
  using detail::WalkRange<Walk>::WalkRange;

  /// Hops over the elements; of packed numbers it reads only varints.
  [[nodiscard]] Result<std::size_t> count() const noexcept {
    std::size_t total = 0;
    using Hops = std::conditional_t<is_number(kType), Runs, Walk>;
    const Hops last = this->template walk_while<Hops>([&](const Hops& walk) {
      if constexpr (is_number(kType)) {
        total += detail::count_packed(kType, walk.run, walk.at.p);
      } else {
        ++total;
      }
      return true;
    });
    if (detail::failed(last.at.code)) return last.at.error();
    return total;
  }

  /// Hops over the elements before `index`, and reads nothing after it. Fails with `kNotFound`.
  [[nodiscard]] Result<typename Field::Value> at(std::size_t index) const noexcept {
    bool found = false;
    const Walk last = this->template walk_while<Walk>([&](Walk& walk) {
      found = index-- == 0;
      if constexpr (is_number(kType) && !is_varint(kType)) {
        const std::size_t left = detail::distance(walk.run, walk.at.p) / width_of(kType);
        const std::size_t skipped = found ? 0 : std::min(index, left);
        walk.run += skipped * width_of(kType);
        index -= skipped;
      }
      return !found;
    });
    if (detail::failed(last.at.code)) return last.at.error();
    if (!found) return Field::error(last.at, ErrorCode::kNotFound, last.at.p);
    return last.value();
  }

  /// The numbers as they are encoded, without tags: a range of `Result<std::span<const Byte>>`,
  /// each of whole numbers. Encoders write one run. Those of fixed width are little-endian.
  [[nodiscard]] detail::WalkRange<Runs> runs() const noexcept
    requires(is_number(kType))
  {
    return detail::WalkRange<Runs>(this->at_);
  }
};

/// A map: a range of `Result<std::pair<key, value>>` in the order of the input. A key that is
/// written twice comes twice, and the later entry is the one that counts.
template <class Field>
class MapView : public detail::WalkRange<detail::ElementWalk<Field>> {
  using Key = typename Field::Value::first_type;
  using Value = typename Field::Value::second_type;

 public:
  using detail::WalkRange<detail::ElementWalk<Field>>::WalkRange;

  /// Reads all entries. Fails with `kNotFound`.
  [[nodiscard]] Result<Value> at(Key key) const noexcept {
    Result<Value> found = Field::error(this->at_, ErrorCode::kNotFound, this->at_.p);
    for (const auto& entry : *this) {
      if (!entry) return entry.error();
      if (entry->first == key) found = entry->second;
    }
    return found;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI
