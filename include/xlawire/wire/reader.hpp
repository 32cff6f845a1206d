// A position in encoded bytes, for reading them one message or one field at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/result.hpp"
#include "xlawire/wire/field.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct Tag {
  std::uint32_t number = 0;
  WireType wire_type = WireType::kVarint;
};

/// Borrows its input. A call that fails leaves the reader where it was.
class Reader {
 public:
  template <ByteRange R>
    requires std::ranges::borrowed_range<R>
  explicit Reader(R&& input) noexcept : input_(detail::byte_span(input)) {}

  [[nodiscard]] bool at_end() const noexcept { return position_ == input_.size(); }
  [[nodiscard]] std::size_t position() const noexcept { return position_; }
  [[nodiscard]] std::span<const Byte> remaining() const noexcept {
    return input_.subspan(position_);
  }

  /// Needs `count <= remaining().size()`.
  void advance(std::size_t count) noexcept { position_ += count; }

  Result<Tag> read_tag() noexcept {
    const Byte* p = cursor();
    std::uint32_t tag = 0;
    const ErrorCode code = detail::read_tag(p, end(), tag);
    if (detail::failed(code)) return error_at(code, p);
    move_to(p);
    return Tag{detail::number_of(tag), detail::wire_type_of(tag)};
  }

  /// Skips the value of a field whose tag has been read.
  Result<void> skip(Tag tag, std::uint32_t max_depth = 100) noexcept {
    const Byte* p = cursor();
    const std::uint32_t packed = detail::make_tag(tag.number, tag.wire_type);
    if (!detail::is_valid_tag(tag.number, tag.wire_type)) {
      return error_at(ErrorCode::kBadTag, p);
    }
    std::uint64_t value = 0;
    ErrorCode code = detail::read_value(p, end(), tag.wire_type, value);
    if (!detail::failed(code)) code = detail::skip_group(p, end(), packed, max_depth);
    if (detail::failed(code)) return error_at(code, p);
    move_to(p);
    return {};
  }

  /// Reads a length and that many bytes. Fails with `kEndOfInput` at the end, and with `kCutOff` if
  /// the input ends early.
  Result<std::span<const Byte>> read_length_delimited() noexcept {
    const Byte* p = cursor();
    if (at_end()) return error_at(ErrorCode::kEndOfInput, p);
    std::uint64_t length = 0;
    const ErrorCode code = detail::read_length(p, end(), length);
    if (code == ErrorCode::kTruncated) return error_at(ErrorCode::kCutOff, p);
    if (detail::failed(code)) return error_at(code, p);
    move_to(p + length);
    return std::span(p, cursor());
  }

 private:
  [[nodiscard]] const Byte* cursor() const noexcept { return input_.data() + position_; }
  [[nodiscard]] const Byte* end() const noexcept { return input_.data() + input_.size(); }
  void move_to(const Byte* p) noexcept { position_ = detail::distance(input_.data(), p); }
  Error error_at(ErrorCode code, const Byte* p) const noexcept {
    return {.code = code, .offset = detail::distance(input_.data(), p)};
  }

  detail::ByteSpan input_;
  std::size_t position_ = 0;
};

}  // namespace xlawire::inline XLAWIRE_ABI
