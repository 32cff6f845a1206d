// Reads a run of length-delimited messages from a source, in bounded memory.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/storage/string.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Like POSIX `read`: fills the start of `room`, and returns how many bytes; 0 at the end, and less
/// on an error. It may throw.
template <class S>
concept Source = requires(S& source, std::span<Byte> room) {
  { source(room) } -> std::signed_integral;
};

/// Calls its source only while the next message is incomplete. A call that fails loses nothing, and
/// can be repeated:
///
/// - `kEndOfInput`: the source has ended between messages.
/// - `kCutOff`: it has ended inside one.
/// - `kSourceFailed`: it has reported an error.
/// - `kInputTooLarge`: the message exceeds the buffer or the limit. `skip` gets past it.
template <Source S>
class StreamReader {
 public:
  /// Each message must fit `buffer`, which needs at least ten bytes.
  StreamReader(S source, std::span<Byte> buffer)
      : source_(std::move(source)), given_(buffer), limit_(buffer.size()) {}

  /// With a buffer on the heap, which grows as bytes arrive, not by what a length claims.
  StreamReader(S source, std::size_t max_message_size)
    requires kHasHeap
      : source_(std::move(source)), limit_(max_message_size) {}

  /// The bytes of the next message, without its length. They last until the next call.
  Result<std::span<const Byte>> peek() {
    if (const ErrorCode code = read_length(); detail::failed(code)) return error(code);
    if (*length_ > limit_) return too_large(*length_);
    const auto size = static_cast<std::size_t>(*length_);
    while (held() < size) {
      if (const ErrorCode code = read_more(size); detail::failed(code)) return error(code);
    }
    return std::span<const Byte>(buffer().subspan(begin_, size));
  }

  /// Like `peek`, and goes on to the next message.
  Result<std::span<const Byte>> read() {
    Result<std::span<const Byte>> message = peek();
    if (message) consume(static_cast<std::size_t>(*std::exchange(length_, std::nullopt)));
    return message;
  }

  /// Goes on to the next message. The call after this reads past the bytes, whatever their size.
  Result<void> skip() {
    if (const ErrorCode code = read_length(); detail::failed(code)) return error(code);
    unwanted_ = *std::exchange(length_, std::nullopt);
    return {};
  }

  /// The bytes of the stream that have been passed; after `peek`, where its message starts.
  [[nodiscard]] std::uint64_t position() const noexcept { return position_; }

 private:
  static constexpr std::size_t kSmallestOwnBuffer = std::size_t{16} << 10;

  [[nodiscard]] std::size_t held() const noexcept { return end_ - begin_; }
  [[nodiscard]] std::span<Byte> buffer() noexcept {
    return given_ ? *given_ : std::span(reinterpret_cast<Byte*>(own_.data()), own_.size());
  }
  void consume(std::size_t count) noexcept {
    begin_ += count;
    position_ += count;
  }

  [[nodiscard]] Error too_large(std::uint64_t size) const noexcept {
    return {.code = ErrorCode::kInputTooLarge,
            .offset = static_cast<std::size_t>(position_),
            .required = static_cast<std::size_t>(std::min<std::uint64_t>(size, detail::kSizeMax)),
            .available = limit_};
  }
  [[nodiscard]] Error error(ErrorCode code) const noexcept {
    if (code == ErrorCode::kInputTooLarge) return too_large(detail::kMaxVarintSize);
    const std::size_t passed = code == ErrorCode::kBadVarint ? 0 : held();
    return {.code = code, .offset = static_cast<std::size_t>(position_) + passed};
  }

  ErrorCode read_length() {
    while (!length_) {
      const auto dropped = static_cast<std::size_t>(std::min<std::uint64_t>(unwanted_, held()));
      consume(dropped);
      unwanted_ -= dropped;

      const Byte* start = buffer().data() + begin_;
      const Byte* p = start;
      std::uint64_t length = 0;
      ErrorCode code = detail::read_unchecked_length(p, start + held(), length);
      if (!detail::failed(code)) {
        consume(detail::distance(start, p));
        length_ = length;
      } else if (code == ErrorCode::kTruncated) {
        code = read_more(held() + 1);
      }
      if (code == ErrorCode::kCutOff && held() == 0 && unwanted_ == 0)
        return ErrorCode::kEndOfInput;
      if (detail::failed(code)) return code;
    }
    return ErrorCode::kNone;
  }

  /// Calls the source once, on the way to holding `wanted` bytes.
  ErrorCode read_more(std::size_t wanted) {
    if (begin_ != 0) {
      std::memmove(buffer().data(), buffer().data() + begin_, held());
      end_ -= std::exchange(begin_, 0);
    }
    if (end_ == buffer().size()) {
      if (given_) return ErrorCode::kInputTooLarge;
      if (!grow(wanted)) return ErrorCode::kOutOfMemory;
    }
    const std::span<Byte> room = buffer().subspan(end_);
    const std::ptrdiff_t count = source_(room);
    if (count == 0) return ErrorCode::kCutOff;
    if (count < 0 || std::cmp_greater(count, room.size())) return ErrorCode::kSourceFailed;
    end_ += static_cast<std::size_t>(count);
    return ErrorCode::kNone;
  }

  bool grow([[maybe_unused]] std::size_t wanted) noexcept {
    if constexpr (kHasHeap) {
      const std::size_t size =
          std::max(kSmallestOwnBuffer, std::min(wanted, detail::saturating_multiply(end_, 2)));
      return own_.reserve(Memory::heap(), size) && own_.resize(Memory::heap(), size);
    }
    return false;
  }

  S source_;
  std::optional<std::span<Byte>> given_;
  Bytes own_;
  std::size_t limit_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t unwanted_ = 0;           ///< What is left of a skipped message.
  std::optional<std::uint64_t> length_;  ///< Of the next message, once it has been read.
};

/// Decodes the next message. Only success goes on; `skip` gets past a bad one.
template <Message M, class S>
Result<M> decode_length_delimited(StreamReader<S>& reader, Memory memory,
                                  const Limits& limits = {}) {
  const Result<std::span<const Byte>> bytes = reader.peek();
  if (!bytes) return bytes.error();
  Result<M> message =
      detail::decode_call<M>({*bytes, memory, limits, static_cast<std::size_t>(reader.position())});
  if (message) (void)reader.read();
  return message;
}

template <Message M, class S>
Result<M> decode_length_delimited(StreamReader<S>& reader, const Limits& limits = {}) {
  return decode_length_delimited<M>(reader, detail::heap_for<M>(), limits);
}

}  // namespace xlawire::inline XLAWIRE_ABI
