// Walks the fields of an encoded message that may be split.
//
// A sub-message that occurs several times is one message in several pieces, and so may its parents
// be. A cursor has no room for the tags that lead to its pieces, and needs none: they stand in the
// input, on the way from the nearest unsplit ancestor to the piece at hand.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/result.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// A field whose tag and value have been read.
struct ViewToken {
  std::uint64_t value = 0;  ///< As `read_value` gives it.
  const Byte* start = nullptr;
  std::uint32_t tag = 0;  ///< Zero for a field that is absent.

  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(value); }
};

/// Where the further pieces of a message are. Making the view has checked the fields around them.
struct Split {
  std::uint32_t levels = 0;  ///< Below the unsplit ancestor; zero for a message in one piece.
  std::uint32_t tag = 0;
  const Byte* parent_end = nullptr;  ///< Of the parent's piece around the one at hand.
  /// The fields of the unsplit ancestor that are still to be searched. The piece at hand lies in
  /// one of them.
  const Byte* ancestor = nullptr;
  const Byte* ancestor_end = nullptr;
};

/// Finds the piece that follows another.
class PieceFinder {
 public:
  /// `start` is null after the last piece.
  struct Piece {
    const Byte* start;
    const Byte* end;
    Split split;
    std::size_t retraced = 0;  ///< The fields that were read again to find it.
  };

  XLAWIRE_NOINLINE static Piece after(const Byte* end, Split split) noexcept {
    Piece piece{nullptr, end, split};
    Level parent{.p = end, .end = split.parent_end, .tag = split.tag};
    if (parent.seek()) return {parent.payload, parent.p, split};
    if (split.levels > 1) {
      Level ancestor{.p = split.ancestor, .end = split.ancestor_end};
      retrace(piece, ancestor, split.levels);
    }
    return piece;
  }

  /// Retracing is quadratic if a parent has many pieces within one piece of a split grandparent.
  /// This tries it once, and gives up where it stops being linear.
  XLAWIRE_COLD static bool can_walk(const Byte* end, const Split& split) noexcept {
    constexpr std::size_t kAlwaysAllowed = std::size_t{1} << 22;
    std::size_t left = saturating_add(
        kAlwaysAllowed, saturating_multiply(distance(split.ancestor, split.ancestor_end), 16));
    for (Piece piece = after(end, split); piece.start != nullptr;
         piece = after(piece.end, piece.split)) {
      if (piece.retraced > left) return false;
      left -= piece.retraced;
    }
    return true;
  }

 private:
  /// One piece of one of the messages on the way.
  struct Level {
    const Byte* p;
    const Byte* end;
    std::uint32_t tag = 0;  ///< Of the field that leads inwards.
    const Byte* field = nullptr;
    const Byte* payload = nullptr;
    Level* outer = nullptr;
    Level* inner = nullptr;

    /// Returns the field's tag, or zero at the end.
    std::uint32_t step() noexcept {
      WireField read;
      field = p;
      if (p == end || failed(read_field(p, end, read, FieldWalk::kAnyDepth))) return 0;
      if (wire_type_of(read.tag) == WireType::kLengthDelimited) payload = p - read.value;
      return read.tag;
    }

    bool seek() noexcept {
      for (;;) {
        const std::uint32_t found = step();
        if (found == 0 || found == tag) return found != 0;
      }
    }
  };

  /// Rebuilds the levels around `piece` on the stack, and searches on from there.
  static void retrace(Piece& piece, Level& level, std::uint32_t levels) noexcept {
    do {
      level.tag = level.step();
      ++piece.retraced;
    } while (level.tag != 0 && level.p < piece.end);
    if (wire_type_of(level.tag) != WireType::kLengthDelimited) return;
    if (levels == 1) return search(piece, level);
    Level inner{.p = level.payload, .end = level.p, .outer = &level};
    level.inner = &inner;
    retrace(piece, inner, levels - 1);
    level.inner = nullptr;
  }

  static void search(Piece& piece, Level& innermost) noexcept {
    for (Level* level = &innermost; level != nullptr;) {
      if (!level->seek()) {
        level = level->outer;
      } else if (level == &innermost) {
        piece.start = level->payload;
        piece.end = level->p;
        piece.split.parent_end = level->end;
        return;
      } else {
        if (level->outer == nullptr) piece.split.ancestor = level->field;
        level->inner->p = level->payload;
        level->inner->end = level->p;
        level = level->inner;
      }
    }
  }
};

/// An `Error` is large, so views pass this around, and make the `Error` only for their caller.
struct ViewFault {
  ErrorCode code;
  std::size_t offset;
  const char* type;
  const char* name = nullptr;
  std::uint32_t number = 0;

  template <class T>
  XLAWIRE_INLINE_UNLESS_SMALL operator Result<T>() const noexcept {
    return expand(*this);
  }

 private:
  XLAWIRE_COLD static Error expand(ViewFault fault) noexcept {
    Error error{.code = fault.code, .offset = fault.offset};
    error.path.root = fault.type;
    if (fault.number != 0) error.path.push_back({fault.name, fault.number, FieldPath::kNoIndex});
    return error;
  }
};

/// A place in a viewed message. It passes copies of its members to calls, never their addresses, so
/// that the compiler can keep them in registers.
struct ViewCursor {
  const Byte* input = nullptr;  ///< Offsets count from here.
  const Byte* p = nullptr;      ///< After a failure, at the fault.
  const Byte* end = nullptr;    ///< Of the piece at hand.
  const char* type = nullptr;   ///< The message's name.
  std::uint32_t depth = 0;      ///< The levels still allowed below the message.
  ErrorCode code = ErrorCode::kNone;
  Split split{};

  /// Reads a field, and moves past it. False at the end and on failure.
  XLAWIRE_INLINE bool next(ViewToken& token) noexcept {
    while (p == end) {
      if (!next_piece()) return false;
    }
    token.start = p;
    if constexpr (!kSmallCode) {
      if (try_short_field(token)) [[likely]] {
        return true;
      }
    }
    XLAWIRE_TAKEN("general view");
    const Byte* next_field = p;
    WireField field;
    code = read_field(next_field, end, field, depth);
    p = next_field;
    token.tag = field.tag;
    token.value = field.value;
    return !failed(code);
  }

  XLAWIRE_INLINE_UNLESS_SMALL bool next_piece() noexcept {
    if (split.levels == 0) [[likely]] {
      return false;
    }
    const PieceFinder::Piece piece = PieceFinder::after(end, split);
    if (piece.start == nullptr) return false;
    p = piece.start;
    end = piece.end;
    split = piece.split;
    return true;
  }

  /// A cursor in the sub-message that has just been read, or with `is_split` in it and all later
  /// ones of its tag.
  [[nodiscard]] XLAWIRE_INLINE ViewCursor enter(const ViewToken& token, const char* name,
                                                bool is_split) const noexcept {
    ViewCursor inner{input, p - token.size(), p, name, depth - 1};
    if (is_split) [[unlikely]] {
      inner.split = split.levels == 0 ? Split{.ancestor = token.start, .ancestor_end = end} : split;
      ++inner.split.levels;
      inner.split.tag = token.tag;
      inner.split.parent_end = end;
    }
    return inner;
  }

  [[nodiscard]] XLAWIRE_INLINE ViewFault error() const noexcept {
    return {code, distance(input, p), type};
  }

  /// A fault in the value of a field.
  [[nodiscard]] XLAWIRE_INLINE ViewFault error(ErrorCode fault, const Byte* where, const char* name,
                                               std::uint32_t number) const noexcept {
    return {fault, distance(input, where), type, name, number};
  }

 private:
  /// The shortcut of `next`: takes a well-formed varint or payload whose tag and length are short,
  /// and leaves all else, and every error, to `read_field`.
  XLAWIRE_INLINE bool try_short_field(ViewToken& token) noexcept {
    // A short tag and length stay in bounds if four bytes are left, or if the last byte ends any
    // varint.
    constexpr std::ptrdiff_t kLongestHead = 4;
    if (XLAWIRE_UNLIKELY(end - p < kLongestHead) && (end - p < 2 || end[-1] >= 0x80)) return false;
    const Varint tag = read_short_varint(p);
    const Byte* next = p + tag.size;
    token.tag = static_cast<std::uint32_t>(tag.value);
    // A tag that is not short reads as zero.
    if (XLAWIRE_UNLIKELY(number_of(token.tag) == 0 || next == end)) return false;
    if (XLAWIRE_LIKELY(wire_type_of(token.tag) == WireType::kLengthDelimited)) {
      const Varint length = read_short_varint(next);
      next += length.size;
      if (XLAWIRE_UNLIKELY(length.size == 0 || length.value > distance(next, end))) return false;
      token.value = length.value;
      p = next + length.value;
      return true;
    }
    if (wire_type_of(token.tag) != WireType::kVarint) return false;
    if (failed(read_varint(next, end, token.value))) return false;
    p = next;
    return true;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
