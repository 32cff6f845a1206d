// Why a text could not be parsed, or JSON written.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

XLAWIRE_COLD inline std::string concatenate(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

}  // namespace detail

enum class TextErrorCode : std::uint8_t {
  kSyntax,
  kEncoding,     ///< The text is UTF-16, or a `string` is not UTF-8.
  kUnknownName,  ///< Of a field or an enum value.
  kOutOfRange,   ///< A number or an escape is too large for its place.
  kDuplicate,    ///< A second value for a single field or a oneof.
  kAmbiguous,    ///< A numbered field that cannot be taken for sure.
  kTooDeep,      ///< Past `Limits::max_depth`.
  kMemory,       ///< Past `Limits::max_memory`, or out of memory.
};

struct TextError {
  TextErrorCode code = TextErrorCode::kSyntax;
  std::size_t line = 1;    ///< From 1.
  std::size_t column = 1;  ///< From 1, in characters.
  std::size_t offset = 0;  ///< In bytes.
  std::string reason{};    ///< Printable ASCII, whatever the text holds.
  std::string path{};  ///< In JSON, the field at fault, as in `HloModuleProto.computations[0].id`.

  /// As in `line 3, column 5: HloModuleProto has no field 'nmae'`.
  [[nodiscard]] std::string message() const {
    return detail::concatenate({"line ", std::to_string(line), ", column ", std::to_string(column),
                                ": ", path, path.empty() ? "" : ": ", reason});
  }
};

enum class JsonErrorCode : std::uint8_t {
  kUnknownFields,  ///< See `JsonOptions::drop_unknown_fields`.
  kNanPayload,     ///< See `JsonOptions::drop_nan_payloads`.
  kInvalidUtf8,
  kStopped,  ///< The sink refused a chunk.
};

constexpr std::string_view describe(JsonErrorCode code) noexcept {
  switch (code) {
    using enum JsonErrorCode;
    case kUnknownFields:
      return "JSON cannot carry unknown fields";
    case kNanPayload:
      return "JSON cannot carry a NaN's payload";
    case kInvalidUtf8:
      return "invalid UTF-8";
    case kStopped:
      break;
  }
  return "the output was closed";
}

struct JsonError {
  JsonErrorCode code = JsonErrorCode::kStopped;
  /// A map's entries count in the order of their keys.
  std::string path{};

  /// As in `HloModuleProto.computations[3]: JSON cannot carry unknown fields`.
  [[nodiscard]] std::string message() const {
    return detail::concatenate({path, ": ", describe(code)});
  }
};

template <class Traits, class E>
  requires std::same_as<E, TextError> || std::same_as<E, JsonError>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const E& error) {
  return out << error.message();
}

}  // namespace xlawire::inline XLAWIRE_ABI
