// `encoded_len`, `encode` and their relatives.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/encode/error_path.hpp"
#include "xlawire/codec/encode/exact_writer.hpp"
#include "xlawire/codec/encode/scratch_writer.hpp"
#include "xlawire/codec/encode/size_counter.hpp"
#include "xlawire/codec/flat.hpp"
#include "xlawire/codec/limits.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Writable bytes of a fixed size: a `std::span`, `std::array` or C array.
template <class R>
concept FixedOutput = ByteRange<std::remove_cvref_t<R>> && !requires(R& out) { out.reserve(0); } &&
                      requires(R& out) { *std::data(out) = {}; };

/// A `std::string`, a vector of bytes, or `Bytes`.
template <class R>
concept GrowingOutput = ByteRange<R> && requires(R& out) {
  out.reserve(out.capacity());
  out.resize(0);
};

namespace detail {

/// Where an encode goes, with the container's type erased.
struct Output {
  /// Makes room for `size` bytes, which are more than `available`, or says why not.
  ErrorCode (*reserve)(Output& self, std::size_t size) noexcept;
  /// Adds bytes that there is room for, and returns where they went. With no `data`, leaves them to
  /// be written.
  Byte* (*append)(Output& self, const Byte* data, std::size_t size) noexcept;
  void* target;
  std::size_t available = 0;

  ErrorCode make_room(std::size_t size) noexcept {
    return size <= available ? ErrorCode::kNone : reserve(*this, size);
  }
};

inline Output fixed_output(void* start, std::size_t available) noexcept {
  return {
      [](Output& /*self*/, std::size_t /*size*/) noexcept { return ErrorCode::kOutputTooSmall; },
      [](Output& self, const Byte* data, std::size_t size) noexcept {
        auto* to = static_cast<Byte*>(self.target);
        if (!kSmallCode) std::memcpy(to, data, size);
        self.target = to + size;
        return to;
      },
      start, available};
}

template <GrowingOutput R>
ErrorCode reserve_more(Output& self, std::size_t size) noexcept {
  R& out = *static_cast<R*>(self.target);
#if defined(__cpp_exceptions)
  try {
    out.reserve(grown_capacity(out.size(), size));
  } catch (const std::exception&) {
    return ErrorCode::kOutOfMemory;
  }
#else
  out.reserve(grown_capacity(out.size(), size));
#endif
  return ErrorCode::kNone;
}

template <GrowingOutput R>
Byte* append_to(Output& self, [[maybe_unused]] const Byte* data, std::size_t size) noexcept {
  R& out = *static_cast<R*>(self.target);
  [[maybe_unused]] const auto* first = reinterpret_cast<const typename R::value_type*>(data);
  if constexpr (kSmallCode) {
    out.resize(out.size() + size);
  } else if constexpr (requires { out.append(first, size); }) {
    out.append(first, size);
  } else {
    out.insert(out.end(), first, first + size);
  }
  return reinterpret_cast<Byte*>(out.data()) + (out.size() - size);
}

template <class R>
Output output_for(R& out) noexcept {
  if constexpr (GrowingOutput<R>) {
    return {reserve_more<R>, append_to<R>, &out, out.capacity() - out.size()};
  } else {
    return fixed_output(std::data(out), std::size(out));
  }
}

enum class Prefix : bool { kNone, kLength };

XLAWIRE_COLD inline Error encode_error(ErrorCode code, const Table& table, const Byte* message,
                                       const Limits& limits, std::size_t size,
                                       const Output& out) noexcept {
  Error error{.code = code};
  error.path.root = name_of(table);
  if (code == ErrorCode::kOutputTooSmall) {
    error.required = size;
    error.available = out.available;
  } else {
    trace_message(error, table, message, limits.max_depth);
  }
  return error;
}

/// A template only so that files which never encode do not compile it.
template <std::same_as<ScratchWriter> Writer>
Result<std::size_t> encode_with(const Table& table, const Byte* message, Output& out, Prefix prefix,
                                const Limits& limits) noexcept {
  Writer writer(Memory::heap(), limits.max_encoded_size);
  Byte* at = Encoder<Writer>::put_message(writer, writer.start(), table, message, limits.max_depth);
  if (writer.position(at) > limits.max_encoded_size) writer.fail(ErrorCode::kTooLarge);
  if (prefix == Prefix::kLength) at = writer.length(at, writer.position(at));

  const std::size_t size = writer.position(at);
  const ErrorCode code = failed(writer.error()) ? writer.error() : out.make_room(size);
  if (failed(code)) return encode_error(code, table, message, limits, size, out);
  writer.for_each_piece(at,
                        [&](const Byte* data, std::size_t count) { out.append(out, data, count); });
  return size;
}

template <std::same_as<ExactWriter> Writer>
Result<std::size_t> encode_with(const Table& table, const Byte* message, Output& out, Prefix prefix,
                                const Limits& limits) noexcept {
  constexpr std::size_t kShortMessage = 64;
  std::array<Byte, kShortMessage> draft;
  Writer measurer(draft.data() + draft.size(), draft.size(), limits.max_encoded_size);
  const std::size_t body =
      Encoder<Writer>::put_message(measurer, 0, table, message, limits.max_depth);
  const std::size_t size = body + (prefix == Prefix::kLength ? varint_size(body) : 0);
  const ErrorCode code = failed(measurer.error()) ? measurer.error() : out.make_room(size);
  if (failed(code)) return encode_error(code, table, message, limits, size, out);

  Byte* start = out.append(out, nullptr, size);
  if (prefix == Prefix::kLength) write_varint(start, body);
  if (body > draft.size()) {
    Writer writer(start + size, kSizeMax);
    Encoder<Writer>::put_message(writer, 0, table, message, limits.max_depth);
  } else if (body != 0) {
    std::memcpy(start + size - body, draft.data() + draft.size() - body, body);
  }
  return size;
}

template <class M>
const Byte* bytes_of(const M& message) noexcept {
  return reinterpret_cast<const Byte*>(&message);
}

/// Not inline, so that `extern template` keeps a file from compiling the encoder.
template <Message M>
struct MessageEncoder {
  static std::size_t size(const M& message) noexcept;
  static Result<std::size_t> write(const M& message, Output&& out, Prefix prefix,
                                   const Limits& limits) noexcept;
};

template <Message M>
std::size_t MessageEncoder<M>::size(const M& message) noexcept {
  constexpr std::uint32_t kAnyDepth = 0xffffffff;
  if constexpr (kSmallCode) {
    ExactWriter measurer(nullptr, kSizeMax);
    return Encoder<ExactWriter>::put_message(measurer, 0, table_of<M>(), bytes_of(message),
                                             kAnyDepth);
  } else {
    SizeCounter counter;
    return Encoder<SizeCounter>::put_message(counter, 0, table_of<M, SizeCounter::Operation>(),
                                             bytes_of(message), kAnyDepth);
  }
}

template <Message M>
Result<std::size_t> MessageEncoder<M>::write(const M& message, Output&& out, Prefix prefix,
                                             const Limits& limits) noexcept {
  if constexpr (Flat<M>::is_flat()) {
    std::array<Byte, Flat<M>::kMaxEncoding> draft;
    const Byte* const start = draft.data();
    const Byte* const end =
        prefix == Prefix::kNone ? Flat<M>::write(message, draft.data()) : nullptr;
    if (end != nullptr) {
      const std::size_t size = distance(start, end);
      if (limits.max_depth != 0 && is_from_one_to(size, limits.max_encoded_size) &&
          !failed(out.make_room(size))) {
        XLAWIRE_TAKEN("flat encode");
        out.append(out, start, size);
        return size;
      }
    }
  }
  using Writer = std::conditional_t<kSmallCode, ExactWriter, ScratchWriter>;
  return encode_with<Writer>(table_of<M, typename Writer::Operation>(), bytes_of(message), out,
                             prefix, limits);
}

template <class M, class R>
Result<std::size_t> encode_to(const M& message, R& out, Prefix prefix,
                              const Limits& limits) noexcept {
  if constexpr (std::same_as<R, Bytes> || std::same_as<R, String>) {
    // It may be a field of the message, which must not change while it is read.
    R encoded;
    Result<std::size_t> size =
        MessageEncoder<M>::write(message, output_for(encoded), prefix, limits);
    if (!size) return size;
    if (out.empty()) {
      out = std::move(encoded);
    } else if (!out.append(heap_for<M>(), encoded)) {
      return Error{.code = ErrorCode::kOutOfMemory};
    }
    return size;
  } else {
    return MessageEncoder<M>::write(message, output_for(out), prefix, limits);
  }
}

}  // namespace detail

/// The size of the encoding, without a length prefix.
template <Message M>
[[nodiscard]] std::size_t encoded_len(const M& message) noexcept {
  return detail::MessageEncoder<M>::size(message);
}

/// Appends libprotobuf's deterministic encoding to a string or vector, or fills a span from its
/// start. Returns the bytes written. On failure `out` is as it was.
template <Message M, class R>
  requires GrowingOutput<std::remove_reference_t<R>> || FixedOutput<R>
Result<std::size_t> encode(const M& message, R&& out, const Limits& limits = {}) noexcept {
  return detail::encode_to(message, out, detail::Prefix::kNone, limits);
}

/// Like `encode`, after a varint with the size.
template <Message M, class R>
  requires GrowingOutput<std::remove_reference_t<R>> || FixedOutput<R>
Result<std::size_t> encode_length_delimited(const M& message, R&& out,
                                            const Limits& limits = {}) noexcept {
  return detail::encode_to(message, out, detail::Prefix::kLength, limits);
}

/// Like `encode`, to memory with room for `encoded_len(message)` bytes.
template <Message M, ByteLike T>
Result<std::size_t> encode_raw(const M& message, T* out, const Limits& limits = {}) noexcept {
  return detail::MessageEncoder<M>::write(message, detail::fixed_output(out, detail::kSizeMax),
                                          detail::Prefix::kNone, limits);
}

/// Like `encode`, to a new string.
template <Message M>
Result<std::string> encode(const M& message, const Limits& limits = {}) noexcept {
  static_assert(kHasHeap || sizeof(M) == 0, "xlawire: XLAWIRE_NO_HEAP is set, so pass an output");
  std::string out;
  if (const auto written = encode(message, out, limits); !written) return written.error();
  return out;
}

}  // namespace xlawire::inline XLAWIRE_ABI
