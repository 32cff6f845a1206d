// A message type together with its decoder and encoder, and lists of such types.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/reflect/error.hpp"
#include "xlawire/reflect/schema.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

/// The typed calls, on the address of a struct. A null one is the default message.
struct ErasedCodec {
  bool (*read)(Byte* message, DecodeCall& call) noexcept;
  std::size_t (*size)(const Byte* message) noexcept;
  Result<std::size_t> (*write)(const Byte* message, Output&& out, const Limits& limits) noexcept;
};

template <Message M>
struct Erased {
  static bool read(Byte* message, DecodeCall& call) noexcept {
    return MessageDecoder<M>::read(*reinterpret_cast<M*>(message), call);
  }
  static std::size_t size(const Byte* message) noexcept {
    return MessageEncoder<M>::size(struct_at<M>(message));
  }
  static Result<std::size_t> write(const Byte* message, Output&& out,
                                   const Limits& limits) noexcept {
    return MessageEncoder<M>::write(struct_at<M>(message), std::move(out), Prefix::kNone, limits);
  }
};

}  // namespace detail

/// What an `AnyMessage` needs. It is apart from `Schema` so that a program which only reads, edits
/// or prints messages compiles no decoder or encoder.
struct MessageType {
  const Schema& schema;
  detail::ErasedCodec codec;
};

/// Constant data, so it takes no time to get.
template <Message M>
inline constexpr MessageType kMessageType{
    schema_of<M>(), {detail::Erased<M>::read, detail::Erased<M>::size, detail::Erased<M>::write}};

using MessageTypes = std::span<const MessageType* const>;

/// The types that a program chooses among: `TypesOf<Point, Line>::kAll`.
template <class... Messages>
struct TypesOf {
  static constexpr std::array<const MessageType*, sizeof...(Messages)> kAll{
      &kMessageType<Messages>...};
};

/// Null if none of `types` has this schema.
inline const MessageType* find_type(MessageTypes types, const Schema& schema) noexcept {
  for (const MessageType* type : types) {
    if (type->schema == schema) return type;
  }
  return nullptr;
}

/// Takes `A.B`, `A::B` or `package.A.B`. A full name wins; else the first type with that name in
/// any package. The error lists similar names.
inline ReflectResult<const MessageType*> find_type(MessageTypes types, std::string_view name) {
  const std::string wanted = detail::dotted(name);
  for (const MessageType* type : types) {
    if (type->schema.full_name() == wanted) return type;
  }
  std::string similar;
  for (const MessageType* type : types) {
    const std::string known = type->schema.short_name();
    if (known == wanted) return type;
    if (!detail::is_similar(type->schema.full_name(), wanted)) continue;
    similar.append(similar.empty() ? "; similar: " : ", ").append(known);
  }
  return detail::reflect_error(ReflectErrorCode::kUnknownName,
                               {"there is no message type '", name, "'", similar});
}

}  // namespace xlawire::inline XLAWIRE_ABI
