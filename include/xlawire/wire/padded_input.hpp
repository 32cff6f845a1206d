// The hot paths need readable bytes around a message. Most of a large input has them; a small one
// is quicker to copy than to read without them.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/short_runs.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class PaddedInput {
 public:
  explicit PaddedInput(ByteSpan input) noexcept : input_(input), begin_(input.data()) {
    if (kSmallCode || input.empty() || input.size() > kLargest) return;
    Byte* to = copy_.data() + kVectorSize;
    store(copy_.data(), Vector{});
    store(to + input.size(), Vector{});
    std::memcpy(to, input.data(), input.size());
    begin_ = to;
  }

  [[nodiscard]] ByteSpan readable() const noexcept {
    return begin_ == input_.data() ? input_
                                   : ByteSpan(copy_.data(), input_.size() + 2 * kVectorSize);
  }

  /// These convert between places in the input and in `readable()`.
  [[nodiscard]] const Byte* from_input(const Byte* p) const noexcept {
    return begin_ + (p - input_.data());
  }
  [[nodiscard]] const Byte* to_input(const Byte* p) const noexcept {
    return input_.data() + (p - begin_);
  }

 private:
  static constexpr std::size_t kLargest = 2048;

  ByteSpan input_;
  const Byte* begin_;
  std::array<Byte, kSmallCode ? 1 : kLargest + 2 * kVectorSize> copy_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
