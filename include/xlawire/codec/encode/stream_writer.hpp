// Encodes to a sink, through a small buffer.
#pragma once

#include <concepts>
#include <cstddef>
#include <exception>
#include <span>
#include <type_traits>
#include <utility>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/codec/encode/sink_writer.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Takes all of a chunk and returns true, or returns false or throws.
template <class S>
concept Sink = requires(S& sink, std::span<const Byte> chunk) {
  { sink(chunk) } -> std::same_as<bool>;
};

/// Where `encode` can write more than memory holds. Each call ends with the buffer empty.
template <Sink S>
struct StreamWriter {
  S sink;
  /// No chunk is larger. 256 bytes are enough, and one works.
  std::span<Byte> buffer;
  /// With `scratch_needed(message)` elements, time is linear. With none, it is size times depth.
  std::span<std::size_t> scratch{};
};

template <class S, class... Memories>
StreamWriter(S, Memories&&...) -> StreamWriter<S>;

namespace detail {

/// A template only so that files which never stream do not compile it.
template <std::same_as<SinkWriter> Writer>
Result<std::size_t> encode_to_sink(const Table& table, const Byte* message, AnySink sink,
                                   std::span<Byte> buffer, std::span<std::size_t> scratch,
                                   Prefix prefix, const Limits& limits) noexcept {
  if (buffer.empty()) return Error{.code = ErrorCode::kOutputTooSmall, .required = 1};
  Writer writer(scratch, limits.max_encoded_size);
  const std::size_t size =
      Encoder<Writer>::put_message(writer, 0, table, message, limits.max_depth);
  if (failed(writer.error())) return encode_error(writer.error(), table, message, limits, size, {});

  writer.start_writing(sink, buffer);
  if (prefix == Prefix::kLength) writer.varint(0, size);
  Encoder<Writer>::put_message(writer, 0, table, message, limits.max_depth);
  writer.flush();
  if (failed(writer.error())) return Error{.code = writer.error(), .offset = writer.delivered()};
  return writer.delivered();
}

/// Carries a sink's exception around the encoder, which lets none through.
template <class S>
struct SinkCall {
  S& sink;
#if defined(__cpp_exceptions) && !defined(XLAWIRE_NO_HEAP)
  std::exception_ptr thrown{};

  bool write(ByteSpan chunk) noexcept {
    try {
      return sink(chunk);
    } catch (...) {
      thrown = std::current_exception();
      return false;
    }
  }
  void finish() const {
    if (thrown) std::rethrow_exception(thrown);
  }
#else
  bool write(ByteSpan chunk) noexcept { return sink(chunk); }
  void finish() const noexcept {}
#endif
};

template <class M, class S>
Result<std::size_t> encode_to_stream(const M& message, StreamWriter<S>& out, Prefix prefix,
                                     const Limits& limits) {
  SinkCall<S> call{out.sink};
  const AnySink sink{[](void* state, ByteSpan chunk) noexcept {
                       return static_cast<SinkCall<S>*>(state)->write(chunk);
                     },
                     &call};
  Result<std::size_t> written = encode_to_sink<SinkWriter>(table_of<M>(), bytes_of(message), sink,
                                                           out.buffer, out.scratch, prefix, limits);
  call.finish();
  return written;
}

}  // namespace detail

/// Hands the sink the bytes of `encode`, and returns how many; none if the message is refused.
/// After `kSinkFailed`, the error's offset is how many the sink took. The sink must not edit the
/// message.
template <Message M, class S>
Result<std::size_t> encode(const M& message, StreamWriter<S>& out, const Limits& limits = {}) {
  return detail::encode_to_stream(message, out, detail::Prefix::kNone, limits);
}

/// The same after a varint with the size.
template <Message M, class S>
Result<std::size_t> encode_length_delimited(const M& message, StreamWriter<S>& out,
                                            const Limits& limits = {}) {
  return detail::encode_to_stream(message, out, detail::Prefix::kLength, limits);
}

/// The most of `StreamWriter::scratch` that a valid message uses: one element for each sub-message.
template <Message M, std::same_as<detail::SinkWriter> Writer = detail::SinkWriter>
[[nodiscard]] std::size_t scratch_needed(const M& message, const Limits& limits = {}) noexcept {
  Writer writer({}, detail::kSizeMax);
  detail::Encoder<Writer>::put_message(writer, 0, detail::table_of<M>(), detail::bytes_of(message),
                                       limits.max_depth);
  return writer.sub_messages();
}

}  // namespace xlawire::inline XLAWIRE_ABI
