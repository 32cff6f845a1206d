// Why a tensor could not be read or built.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "xlawire/base/result.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class TensorErrorCode : std::uint8_t {
  kBadShape,     ///< A negative size, a count that overflows, or a layout that does not fit.
  kWrongCount,   ///< More or fewer elements than the shape has.
  kWrongType,    ///< Not an array, or elements that the C++ type cannot hold exactly.
  kBadValue,     ///< A value that the element type cannot hold.
  kUnsupported,  ///< A sparse array, or a format newer than this library.
  kCutOff,       ///< A framed snapshot or a .npy header ends early.
  kBadFrame,     ///< A framed snapshot is malformed in another way.
  kOutOfMemory,
  kUnloadable,  ///< A literal that XLA could not load; see `AllowUnloadable`.
};

struct TensorError {
  TensorErrorCode code{};
  std::string text{};

  /// As in `f32[2,3]{1,0} needs 6 elements, but has 5`.
  [[nodiscard]] const std::string& message() const noexcept { return text; }

  /// The same error, said to have happened at `place`.
  [[nodiscard]] TensorError at(const std::string& place) const {
    return {code, place + ": " + text};
  }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const TensorError& error) {
    return out << error.text;
  }
};

template <class T>
using TensorResult = Result<T, TensorError>;

}  // namespace xlawire::inline XLAWIRE_ABI
