// What went wrong, at which byte and in which field.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class ErrorCode : std::uint8_t {
  kNone,
  kTruncated,       ///< A field runs past the end of its message.
  kBadVarint,       ///< A varint, tag or length has too many bytes.
  kBadTag,          ///< Field number 0 or above 536870911, or wire type 6 or 7.
  kBadGroup,        ///< A group's end has no matching start.
  kBadPackedField,  ///< A packed field ends inside an element.
  kInvalidUtf8,
  kTooDeep,         ///< Past `Limits::max_depth`.
  kMemoryLimit,     ///< Past `Limits::max_memory`.
  kTooLarge,        ///< Past `Limits::max_encoded_size`.
  kOutOfMemory,     ///< The heap or the caller's `Buffer` is full.
  kOutputTooSmall,  ///< See `Error::required` and `Error::available`.
  kEndOfInput,      ///< A run of messages has ended cleanly.
  kCutOff,          ///< A run of messages ends inside a message.
  kNotFound,        ///< A view has no element of that index or key.
  kTooSplit,        ///< A message is in too many nested pieces for a view.
  kSinkFailed,      ///< The caller's sink refused bytes.
  kSourceFailed,    ///< The caller's source reported an error.
  kInputTooLarge,   ///< For a `StreamReader`; see `Error::required` and `Error::available`.
};

constexpr std::string_view describe(ErrorCode code) noexcept {
  switch (code) {
    using enum ErrorCode;
    case kNone:
      break;
    case kTruncated:
      return "field runs past the end of its message";
    case kBadVarint:
      return "varint has too many bytes";
    case kBadTag:
      return "invalid tag";
    case kBadGroup:
      return "end of a group that is not open";
    case kBadPackedField:
      return "packed field ends inside an element";
    case kInvalidUtf8:
      return "invalid UTF-8";
    case kTooDeep:
      return "nested too deeply (raise Limits::max_depth)";
    case kMemoryLimit:
      return "needs too much memory (raise Limits::max_memory)";
    case kTooLarge:
      return "too large to encode (raise Limits::max_encoded_size)";
    case kOutOfMemory:
      return "out of memory";
    case kOutputTooSmall:
      return "output too small";
    case kEndOfInput:
      return "no more messages";
    case kCutOff:
      return "input ends inside a message";
    case kNotFound:
      return "no such element";
    case kTooSplit:
      return "in too many pieces for a view (decode its parent)";
    case kSinkFailed:
      return "cannot write to the sink";
    case kSourceFailed:
      return "cannot read from the source";
    case kInputTooLarge:
      return "message too large for the stream's buffer";
  }
  return "no error";
}

/// The fields that lead from a message to a fault. It allocates nothing, so a very long path keeps
/// its two ends.
class FieldPath {
 public:
  static constexpr std::uint32_t kNoIndex = 0xffffffff;
  static constexpr std::size_t kCapacity = kSmallCode ? 6 : 16;

  /// A null pointer that takes no room: each `Result` on firmware's stack has a path.
  struct NoName {
    constexpr NoName(const char* /*dropped*/ = nullptr) noexcept {}
    constexpr operator const char*() const noexcept { return nullptr; }
  };

  struct Step {
    /// Null for an unknown field, and in a small-code build.
    [[no_unique_address]] std::conditional_t<kHasHeap, const char*, NoName> name;
    std::uint32_t number;
    std::uint32_t index;  ///< Of the element in a repeated field, else `kNoIndex`.
  };

  /// The outermost message's type; null where it is not known.
  const char* root = nullptr;

  [[nodiscard]] std::span<const Step> steps() const noexcept XLAWIRE_LIFETIMEBOUND {
    return {steps_.data(), size_};
  }

  /// Whether steps are missing from the middle of `steps()`.
  [[nodiscard]] bool is_shortened() const noexcept { return shortened_; }

  void push_back(const Step& step) noexcept {
    make_room(kCapacity / 2);
    steps_[size_++] = step;
  }
  void push_front(const Step& step) noexcept {
    make_room(kCapacity / 2 - 1);
    Step moved = step;
    for (std::size_t i = 0; i <= size_; ++i) std::swap(moved, steps_[i]);
    ++size_;
  }

 private:
  void make_room(std::size_t dropped) noexcept {
    if (size_ != kCapacity) return;
    // Swaps, since a copy would link `memmove` into firmware for this alone.
    for (std::size_t i = dropped + 1; i != kCapacity; ++i) std::swap(steps_[i - 1], steps_[i]);
    shortened_ = true;
    --size_;
  }

  std::array<Step, kCapacity> steps_{};
  std::uint8_t size_ = 0;
  bool shortened_ = false;
};

struct Error {
  static constexpr std::size_t kNoOffset = ~std::size_t{0};

  ErrorCode code = ErrorCode::kNone;
  std::size_t offset = kNoOffset;  ///< Into the input; encoding has none.
  FieldPath path{};
  std::size_t required = 0;   ///< For `kOutputTooSmall` and `kInputTooLarge`.
  std::size_t available = 0;  ///< For `kOutputTooSmall` and `kInputTooLarge`.

  /// Hands `sink` the message piece by piece, and allocates nothing.
  void print(std::invocable<std::string_view> auto&& sink) const {
    const auto write = [&](std::string_view piece) { sink(piece); };
    const auto write_number = [&](std::string_view before, std::size_t number) {
      std::array<char, 20> digits{};
      write(before);
      write(std::string_view(digits.data(),
                             std::to_chars(digits.data(), digits.data() + 20, number).ptr));
    };
    std::string_view dot = path.root != nullptr ? "." : "";
    if (path.root != nullptr) write(path.root);
    for (std::size_t i = 0; const FieldPath::Step& step : path.steps()) {
      if (i++ == FieldPath::kCapacity / 2 && path.is_shortened()) write("..");
      if (const char* name = step.name) {
        write(dot);
        write(name);
      } else {
        write_number(dot, step.number);
      }
      if (step.index != FieldPath::kNoIndex) {
        write_number("[", step.index);
        write("]");
      }
      dot = ".";
    }
    if (!dot.empty()) write(": ");
    write(describe(code));
    if (offset != kNoOffset) write_number(" at byte ", offset);
    if (code == ErrorCode::kOutputTooSmall || code == ErrorCode::kInputTooLarge) {
      write_number(": needs ", required);
      write_number(" bytes, has ", available);
    }
  }

  /// As in `HloModuleProto.computations[3].name: invalid UTF-8 at byte 1042`.
#if defined(XLAWIRE_NO_HEAP)
  [[gnu::error("xlawire: XLAWIRE_NO_HEAP is set, so use print()")]] std::string message() const;
#else
  [[nodiscard]] std::string message() const {
    std::string text;
    print([&](std::string_view piece) { text += piece; });
    return text;
  }
#endif

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const Error& error) {
    error.print([&](std::string_view piece) { out << piece; });
    return out;
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI
