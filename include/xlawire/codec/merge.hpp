// `merge` and its relatives, `copy` and `clear`.
//
// Merging follows protobuf: numbers and strings overwrite, repeated fields append, a map's entries
// replace those with equal keys, and sub-messages merge. A call that fails on its input or on a
// limit changes nothing. One that runs out of memory may leave the message half merged, but valid.
#pragma once

#include <cstddef>
#include <cstdint>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/copy/cloner.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/merge/merger.hpp"
#include "xlawire/codec/merge/overwrite.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

inline Error out_of_memory(const Table& table) noexcept {
  Error error{.code = ErrorCode::kOutOfMemory};
  error.path.root = name_of(table);
  return error;
}

// Typed calls and `AnyMessage` share these two. `temporary` is a struct of the same type, which the
// caller destroys.

/// `call` has decoded its input into `temporary`.
inline Result<void> merge_decoded(const Table& table, Byte* message, Byte* temporary,
                                  const DecodeCall& call) noexcept {
  if (!untyped::Overwriter(call.memory).clear(table, message, call.input, call.tag) ||
      !untyped::Merger(call.memory, call.footprint).merge(table, message, temporary)) {
    return out_of_memory(table);
  }
  return {};
}

/// Copies `other` into the empty `temporary` first, since one message may be a part of the other.
inline Result<void> merge_copy(const Table& table, Byte* message, Byte* temporary,
                               const Byte* other, Memory memory) noexcept {
  std::size_t footprint = 0;
  if (!copy_messages(table, temporary, other, 1, memory, kSizeMax, &footprint) ||
      !untyped::Merger(memory, footprint).merge(table, message, temporary)) {
    return out_of_memory(table);
  }
  return {};
}

/// Not inline, so that `extern template` keeps a file from compiling the merger.
template <Message M>
struct MessageMerger {
  static Result<void> merge(M& message, DecodeCall call) noexcept;
  static Result<void> merge(M& message, const M& other, Memory memory) noexcept;
};

template <Message M>
Result<void> MessageMerger<M>::merge(M& message, DecodeCall call) noexcept {
  M temporary{};
  if (!MessageDecoder<M>::read(temporary, call)) return call.error();
  return merge_decoded(table_of<M, Copying>(), reinterpret_cast<Byte*>(&message),
                       reinterpret_cast<Byte*>(&temporary), call);
}

template <Message M>
Result<void> MessageMerger<M>::merge(M& message, const M& other, Memory memory) noexcept {
  M temporary{};
  return merge_copy(table_of<M, Copying>(), reinterpret_cast<Byte*>(&message),
                    reinterpret_cast<Byte*>(&temporary), reinterpret_cast<const Byte*>(&other),
                    memory);
}

}  // namespace detail

/// Has the effect of decoding the message's encoding followed by `input`, which may lie in the
/// message.
template <Message M, ByteRange R>
Result<void> merge(M& message, R&& input, Memory memory, const Limits& limits = {}) noexcept {
  return detail::MessageMerger<M>::merge(message, {detail::byte_span(input), memory, limits});
}

/// Merges the next message of a run; see `decode_length_delimited`.
template <Message M>
Result<void> merge_length_delimited(M& message, Reader& reader, Memory memory,
                                    const Limits& limits = {}) noexcept {
  return detail::with_delimited(reader, memory, limits, [&](const detail::DecodeCall& call) {
    return detail::MessageMerger<M>::merge(message, call);
  });
}

/// Merges one field whose tag has been read. Only success advances the reader.
template <Message M>
Result<void> merge_field(M& message, std::uint32_t number, WireType wire_type, Reader& reader,
                         Memory memory, const Limits& limits = {}) noexcept {
  if (!detail::is_valid_tag(number, wire_type)) {
    return Error{.code = ErrorCode::kBadTag, .offset = reader.position()};
  }
  // If the field cannot be skipped, the decoder finds the same fault, and gives it a path.
  Reader next = reader;
  const bool is_whole = next.skip({number, wire_type}, limits.max_depth).has_value();
  const detail::ByteSpan rest = reader.remaining();
  Result<void> merged = detail::MessageMerger<M>::merge(
      message, {is_whole ? rest.first(next.position() - reader.position()) : rest, memory, limits,
                reader.position(), detail::make_tag(number, wire_type)});
  if (merged) reader = next;
  return merged;
}

/// Has the effect of merging the encoding of `other`, which may be `message` or a part of it.
template <Message M>
Result<void> merge_from(M& message, const M& other, Memory memory) noexcept {
  return detail::MessageMerger<M>::merge(message, other, memory);
}

/// A deep copy that reports a failed allocation by its result.
template <Message M>
Result<M> copy(const M& message, Memory memory) noexcept {
  Result<M> result;
  const detail::Table& table = detail::table_of<M, detail::Copying>();
  if (!detail::copy_messages(table, reinterpret_cast<Byte*>(&*result),
                             reinterpret_cast<const Byte*>(&message), 1, memory)) {
    result = detail::out_of_memory(table);
  }
  return result;
}

template <Message M>
void clear(M& message) noexcept {
  message = M{};
}

// The same on the heap.

template <Message M, ByteRange R>
Result<void> merge(M& message, R&& input, const Limits& limits = {}) noexcept {
  return merge(message, input, detail::heap_for<M>(), limits);
}

template <Message M>
Result<void> merge_length_delimited(M& message, Reader& reader,
                                    const Limits& limits = {}) noexcept {
  return merge_length_delimited(message, reader, detail::heap_for<M>(), limits);
}

template <Message M>
Result<void> merge_field(M& message, std::uint32_t number, WireType wire_type, Reader& reader,
                         const Limits& limits = {}) noexcept {
  return merge_field(message, number, wire_type, reader, detail::heap_for<M>(), limits);
}

/// Reports a failed allocation as a copy does.
template <Message M>
void merge_from(M& message, const M& other) {
  detail::or_throw(merge_from(message, other, detail::heap_for<M>()).has_value());
}

}  // namespace xlawire::inline XLAWIRE_ABI
