// Tells a misspelt opcode from one that a newer XLA may have.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "xlawire/hlo/opcode.hpp"
#include "xlawire/hlo/problem.hpp"
#include "xlawire/text/scanner.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// Whether one letter more, fewer or changed, or two swapped, turn one word into the other.
inline bool is_one_slip_apart(std::string_view a, std::string_view b) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto after = [same](std::string_view word, std::size_t skipped) {
    return word.substr(std::min(word.size(), same + skipped));
  };
  const bool is_swap = a.size() == b.size() && same + 1 < a.size() && a[same] == b[same + 1] &&
                       a[same + 1] == b[same] && after(a, 2) == after(b, 2);
  return is_swap || after(a, 1) == after(b, 1) || after(a, 0) == after(b, 1) ||
         after(a, 1) == after(b, 0);
}

/// The opcode that an unknown name stands for, if any.
inline Opcode opcode_meant_by(std::string_view name) {
  using enum Opcode;
  // From XLA's C++ names, and from NumPy and StableHLO.
  constexpr auto kOtherNames =
      std::to_array<std::pair<std::string_view, Opcode>>({{"broadcast-in-dim", kBroadcast},
                                                          {"clz", kCountLeadingZeros},
                                                          {"concat", kConcatenate},
                                                          {"conv", kConvolution},
                                                          {"cos", kCosine},
                                                          {"div", kDivide},
                                                          {"dot-general", kDot},
                                                          {"exp", kExponential},
                                                          {"expm1", kExponentialMinusOne},
                                                          {"gte", kGetTupleElement},
                                                          {"log1p", kLogPlusOne},
                                                          {"matmul", kDot},
                                                          {"max", kMaximum},
                                                          {"min", kMinimum},
                                                          {"mul", kMultiply},
                                                          {"neg", kNegate},
                                                          {"optimization-barrier", kOptBarrier},
                                                          {"param", kParameter},
                                                          {"population-count", kPopcnt},
                                                          {"pow", kPower},
                                                          {"rem", kRemainder},
                                                          {"sigmoid", kLogistic},
                                                          {"sin", kSine},
                                                          {"sub", kSubtract},
                                                          {"top-k", kTopk}});
  std::string plain(name);
  for (char& c : plain) c = c == '_' ? '-' : to_lower(c);
  for (const auto& [other, opcode] : kOtherNames) {
    if (plain == other) return opcode;
  }
  // Short names lie close together by design, as `acos` and `acosh` do.
  constexpr std::size_t kShortestWithSlip = 6;
  for (const OpcodeRow& row : kOpcodeRows) {
    if (row.name == plain ||
        (row.name.size() >= kShortestWithSlip && is_one_slip_apart(row.name, plain))) {
      return row.opcode;
    }
  }
  return kUnknown;
}

/// Whether an opcode of a newer XLA could be spelled so.
inline bool could_be_opcode(std::string_view name) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  return !name.empty() && is_letter(name[0]) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
