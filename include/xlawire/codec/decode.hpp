// `decode` and `decode_length_delimited`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/decode/decoder.hpp"
#include "xlawire/codec/decode/error_path.hpp"
#include "xlawire/codec/decode/hot_decoder.hpp"
#include "xlawire/codec/flat.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/wire/padded_input.hpp"
#include "xlawire/wire/reader.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

inline std::size_t memory_limit(const Limits& limits, std::size_t input_size) noexcept {
  return saturating_add(limits.max_memory,
                        saturating_multiply(limits.max_memory_per_byte, input_size));
}

/// A guess to size the arena's blocks by. Real graphs take five to eight times their encoding, and
/// the smallest ten.
inline std::size_t expected_memory(std::size_t input_size) noexcept {
  constexpr std::size_t kSmallInput = 4096;
  constexpr std::size_t kLeast = 64;
  if (!kHasHeap) return 0;
  return saturating_add(saturating_multiply(input_size, input_size < kSmallInput ? 10 : 6), kLeast);
}

/// One decode: its arguments, and what it has to report.
struct DecodeCall {
  ByteSpan input;
  Memory memory;
  const Limits& limits;
  /// Where `input` starts in what the caller gave.
  std::size_t offset = 0;
  /// If not zero, `input` is the value of one field with this tag.
  std::uint32_t tag = 0;
  /// For a message in pieces: moves `input` and `offset` to the next, or returns false.
  bool (*next_piece)(DecodeCall&) noexcept = nullptr;
  /// The readable bytes from the end of the first piece to that of the last.
  std::size_t further = 0;

  ErrorCode code = ErrorCode::kNone;
  const Byte* fault = nullptr;
  const Table* table = nullptr;
  std::size_t footprint = 0;

  [[nodiscard]] XLAWIRE_COLD Error error() const noexcept {
    Error error{.code = code, .offset = offset + distance(input.data(), fault)};
    error.path.root = name_of(*table);
    trace_input(error.path, table, input, fault, limits.max_depth, tag);
    return error;
  }
};

/// Makes a message's handles the owners of the arena that its nodes are in.
inline void adopt_members(Arena& arena, const Table& table, Byte* message) noexcept {
  for_each_set_field<true>(table, message, [&](const Entry& field) XLAWIRE_INLINE_LAMBDA {
    if (Handle* handle = field.handle_in(message)) arena.adopt(*handle);
    return true;
  });
  arena.adopt(handle_at(message + table.unknown_offset));
}

/// Fills a default message, which stays the default on failure. A template only so that files which
/// never decode do not compile it.
template <std::same_as<Decoder> D>
bool decode_with(const Table& table, Byte* message, DecodeCall& call) noexcept {
  const std::size_t size = call.input.size() + call.further;
  const PaddedInput padded({call.input.data(), size});
  const std::uint32_t depth = call.limits.max_depth;
  D decoder(call.memory, memory_limit(call.limits, size), expected_memory(size), padded.readable(),
            depth);
  Arena& arena = decoder.arena();
  bool done = false;
  do {
    const Byte* p = padded.from_input(call.input.data());
    const Byte* end = p + call.input.size();
    if (call.tag != 0) {
      done = decoder.read_one(table, message, p, end, depth, call.tag) != nullptr;
    } else if (kSmallCode || done) {
      done = decoder.read_fields(table, message, p, end, depth);
    } else {
      done = decoder.read_message(table, message, p, end, depth);
    }
  } while (done && call.next_piece != nullptr && call.next_piece(call));
  if (done) {
    decoder.finish();
    adopt_members(arena, table, message);
    call.footprint = arena.footprint();
    return true;
  }
  std::memset(message, 0, table.size);
  call.code = decoder.error();
  call.fault = padded.to_input(decoder.fault());
  call.table = &table;
  return false;
}

/// Not inline, so that `extern template` keeps a file from compiling the decoder.
template <Message M>
struct MessageDecoder {
  static bool read(M& message, DecodeCall& call) noexcept;
};

template <Message M>
bool MessageDecoder<M>::read(M& message, DecodeCall& call) noexcept {
  if constexpr (Flat<M>::is_flat()) {
    const Byte* p = call.input.data();
    if (call.memory.is_heap() && call.tag == 0 && call.next_piece == nullptr &&
        call.limits.max_depth != 0 && call.limits.max_memory >= Flat<M>::kMaxMemory) {
      if (Flat<M>::read(message, p, p + call.input.size(), call.memory)) return true;
      message = M{};
    }
  }
  return decode_with<Decoder>(table_of<M, UnlessSmall<Decoding>>(),
                              reinterpret_cast<Byte*>(&message), call);
}

template <class M>
Result<M> decode_call(DecodeCall call) noexcept {
  Result<M> result;
  if (!MessageDecoder<M>::read(*result, call)) result = call.error();
  return result;
}

/// Calls `use(call)` on the next message of `reader`, which advances only if that succeeds.
template <class Use>
auto with_delimited(Reader& reader, Memory memory, const Limits& limits, Use use) noexcept {
  Reader next = reader;
  const Result<ByteSpan> body = next.read_length_delimited();
  using Returned = std::invoke_result_t<Use, DecodeCall>;
  Returned result = body ? use(DecodeCall{*body, memory, limits, next.position() - body->size()})
                         : Returned(body.error());
  if (result) reader = next;
  return result;
}

}  // namespace detail

/// Decodes a whole input into `memory`, such as a `Buffer`, which is left as it was on failure. The
/// message does not refer to the input.
template <Message M, ByteRange R>
Result<M> decode(R&& input, Memory memory, const Limits& limits = {}) noexcept {
  return detail::decode_call<M>({detail::byte_span(input), memory, limits});
}

/// Decodes the next of a run of messages, each after a varint with its size. Fails with
/// `kEndOfInput` after the last and with `kCutOff` inside one. Only success advances the reader.
template <Message M>
Result<M> decode_length_delimited(Reader& reader, Memory memory,
                                  const Limits& limits = {}) noexcept {
  return detail::with_delimited(reader, memory, limits, detail::decode_call<M>);
}

/// Decodes a whole input. The message, and every part of it, has no lifetime rules.
template <Message M, ByteRange R>
Result<M> decode(R&& input, const Limits& limits = {}) noexcept {
  return decode<M>(input, detail::heap_for<M>(), limits);
}

template <Message M>
Result<M> decode_length_delimited(Reader& reader, const Limits& limits = {}) noexcept {
  return decode_length_delimited<M>(reader, detail::heap_for<M>(), limits);
}

}  // namespace xlawire::inline XLAWIRE_ABI
