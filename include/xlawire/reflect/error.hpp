// Why a name, a path or a value does not fit a message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>

#include "xlawire/base/result.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class ReflectErrorCode : std::uint8_t {
  kBadPath,      ///< The text is not a path.
  kUnknownName,  ///< Of a type, a field or an enum value.
  kWrongKind,    ///< Such as a string for a number, or an index on a field that is not repeated.
  kOutOfRange,   ///< The type cannot hold the value exactly.
  kNotFound,     ///< No element has the index or key.
};

struct ReflectError {
  ReflectErrorCode code = ReflectErrorCode::kBadPath;
  std::string reason{};

  /// As in `computations[7] is out of range: there are 2`.
  [[nodiscard]] std::string message() const { return reason; }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const ReflectError& error) {
    return out << error.reason;
  }
};

template <class T>
using ReflectResult = Result<T, ReflectError>;

namespace detail {

XLAWIRE_COLD inline ReflectError reflect_error(ReflectErrorCode code,
                                               std::initializer_list<std::string_view> pieces) {
  ReflectError error{code};
  for (const std::string_view piece : pieces) error.reason += piece;
  return error;
}

/// Whether `known` holds `wanted`, but for case and punctuation.
inline bool is_similar(std::string_view known, std::string_view wanted) {
  const auto simplified = [](std::string_view name) {
    std::string kept;
    for (const char c : name) {
      if (c >= 'A' && c <= 'Z') kept += static_cast<char>(c - 'A' + 'a');
      if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) kept += c;
    }
    return kept;
  };
  const std::string part = simplified(wanted);
  return !part.empty() && simplified(known).find(part) != std::string::npos;
}

/// The end of an error about an unknown name: the names of all `known`, or of the similar ones if
/// there are many.
std::string names_to_suggest(const auto& known, std::string_view wanted) {
  constexpr std::size_t kMostToList = 25;
  std::string names;
  for (const auto& item : known) {
    if (known.size() > kMostToList && !is_similar(item.name, wanted)) continue;
    names.append(names.empty() ? "; it has " : ", ").append(item.name);
  }
  return names;
}

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
