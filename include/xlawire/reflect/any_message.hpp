// Owns a message whose type is chosen at run time.
#pragma once

#include <concepts>
#include <cstddef>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "xlawire/codec/merge.hpp"
#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/reflect/message_type.hpp"
#include "xlawire/reflect/untyped/equal.hpp"
#include "xlawire/reflect/untyped/owned.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// As `==` on the structs. Messages of different types are not equal.
inline bool equal_messages(MessageRef a, MessageRef b) noexcept {
  return a.schema() == b.schema() &&
         detail::untyped::Comparer().structs(*a.schema().table, a.data(), b.data());
}

/// Holds the same struct as a typed call would make, and has the same guarantees. A move keeps
/// references into it valid, and leaves the default message of the type.
class AnyMessage {
 public:
  /// The default message.
  explicit AnyMessage(const MessageType& type) noexcept
      : type_(&type), box_(detail::untyped::box_type(*type.schema.table)) {}
  template <Message M>
  explicit AnyMessage(M message) : AnyMessage(kMessageType<M>) {
    ::new (mut().data()) M(std::move(message));
  }

  AnyMessage(const AnyMessage& other) : type_(other.type_), box_(other.box_.copy()) {}
  AnyMessage(AnyMessage&&) noexcept = default;
  AnyMessage& operator=(AnyMessage other) noexcept {
    std::swap(type_, other.type_);
    std::swap(box_, other.box_);
    return *this;
  }
  ~AnyMessage() = default;

  [[nodiscard]] const MessageType& type() const noexcept { return *type_; }
  [[nodiscard]] const Schema& schema() const noexcept { return type_->schema; }

  [[nodiscard]] MessageRef ref() const noexcept XLAWIRE_LIFETIMEBOUND {
    return {schema(), detail::handle_at(box_.data()).data()};
  }
  operator MessageRef() const noexcept XLAWIRE_LIFETIMEBOUND { return ref(); }

  /// Write access. A default message gets its struct here, so this may throw `std::bad_alloc`.
  MutableRef mut() XLAWIRE_LIFETIMEBOUND {
    Byte* message = box_.try_mut();
    detail::or_throw(message != nullptr);
    return {schema(), message};
  }
  operator MutableRef() & XLAWIRE_LIFETIMEBOUND { return mut(); }

  /// The struct, or null if the message has another type.
  template <Message M>
  [[nodiscard]] const M* as() const noexcept XLAWIRE_LIFETIMEBOUND {
    return ref().as<M>();
  }
  template <Message M>
  [[nodiscard]] M* as() XLAWIRE_LIFETIMEBOUND {
    return schema().is<M>() ? mut().as<M>() : nullptr;
  }

  friend bool operator==(const AnyMessage& a, const AnyMessage& b) noexcept {
    return equal_messages(a, b);
  }

 private:
  template <ByteRange R>
  friend Result<AnyMessage> decode(const MessageType& type, R&& input,
                                   const Limits& limits) noexcept;
  template <ByteRange R>
  friend Result<void> merge(AnyMessage& message, R&& input, const Limits& limits) noexcept;

  const MessageType* type_;
  detail::untyped::Owned box_;
};

/// Decodes a whole input.
template <ByteRange R>
Result<AnyMessage> decode(const MessageType& type, R&& input, const Limits& limits) noexcept {
  AnyMessage message(type);
  Byte* target = message.box_.try_mut();
  if (target == nullptr) return detail::out_of_memory(*type.schema.table);
  detail::DecodeCall call{detail::byte_span(input), Memory::heap(), limits};
  if (!type.codec.read(target, call)) return call.error();
  return message;
}
template <ByteRange R>
Result<AnyMessage> decode(const MessageType& type, R&& input) noexcept {
  return decode(type, input, Limits());
}

/// Has the effect of decoding the message's encoding followed by `input`, which may lie in the
/// message.
template <ByteRange R>
Result<void> merge(AnyMessage& message, R&& input, const Limits& limits) noexcept {
  const detail::Table& table = *message.schema().table;
  AnyMessage temporary(message.type());
  Byte* to = message.box_.try_mut();
  Byte* from = temporary.box_.try_mut();
  if (to == nullptr || from == nullptr) return detail::out_of_memory(table);
  detail::DecodeCall call{detail::byte_span(input), Memory::heap(), limits};
  if (!message.type().codec.read(from, call)) return call.error();
  return detail::merge_decoded(table, to, from, call);
}
template <ByteRange R>
Result<void> merge(AnyMessage& message, R&& input) noexcept {
  return merge(message, input, Limits());
}

/// Has the effect of merging the encoding of `other`, which may be `message` or a part of it. Fails
/// if `other` has another type, and reports a failed allocation as a copy does.
inline ReflectResult<void> merge_from(AnyMessage& message, MessageRef other) {
  if (other.schema() != message.schema()) {
    return detail::reflect_error(
        ReflectErrorCode::kWrongKind,
        {"cannot merge ", other.schema().full_name(), " into ", message.schema().full_name()});
  }
  if (other.data() == nullptr) return {};
  AnyMessage temporary(message.type());
  const Result<void> merged =
      detail::merge_copy(*message.schema().table, message.mut().data(), temporary.mut().data(),
                         other.data(), Memory::heap());
  detail::or_throw(merged.has_value());
  return {};
}

[[nodiscard]] inline std::size_t encoded_len(const AnyMessage& message) noexcept {
  return message.type().codec.size(message.ref().data());
}

/// Appends to a `std::string` or vector, or fills a span from its start. Returns the bytes written.
/// `Bytes` and `String` are left out, since they could be fields of the message.
template <class R, class Output = std::remove_reference_t<R>>
  requires(GrowingOutput<Output> || FixedOutput<R>) &&
          (!std::same_as<Output, Bytes> && !std::same_as<Output, String>)
Result<std::size_t> encode(const AnyMessage& message, R&& out, const Limits& limits = {}) noexcept {
  return message.type().codec.write(message.ref().data(), detail::output_for(out), limits);
}

/// Encodes any message or part of one without a copy. It must be of this `type`.
inline Result<std::string> encode(const MessageType& type, MessageRef message,
                                  const Limits& limits = {}) noexcept {
  detail::expect(type.schema == message.schema(), "encode() of a message of another type");
  std::string out;
  const Result<std::size_t> size =
      type.codec.write(message.data(), detail::output_for(out), limits);
  if (!size) return size.error();
  return out;
}

/// Encodes to a new string.
inline Result<std::string> encode(const AnyMessage& message, const Limits& limits = {}) noexcept {
  return encode(message.type(), message, limits);
}

}  // namespace xlawire::inline XLAWIRE_ABI
