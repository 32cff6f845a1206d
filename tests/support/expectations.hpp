// Short ways to say what a call should give.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <string_view>

#include "support/wire_bytes.hpp"
#include "xlawire/base/result.hpp"

namespace xlawire::inline XLAWIRE_ABI {

inline void PrintTo(ErrorCode code, std::ostream* out) { *out << describe(code); }

}  // namespace xlawire::inline XLAWIRE_ABI

namespace xlawire::testing {

template <class T>
ErrorCode code_of(const Result<T>& result) {
  return result ? ErrorCode::kNone : result.error().code;
}

/// Shows where two encodings part, not the whole of both.
inline ::testing::AssertionResult same_bytes(std::string_view actual, std::string_view expected) {
  if (actual == expected) return ::testing::AssertionSuccess();
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  return ::testing::AssertionFailure()
         << actual.size() << " bytes for " << expected.size() << "; from byte " << at << " on "
         << to_hex(actual.substr(at, 24)) << " for " << to_hex(expected.substr(at, 24));
}

}  // namespace xlawire::testing
