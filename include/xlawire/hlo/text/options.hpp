// The settings of the printer and the parser, and why a text could not be parsed.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/text/errors.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

struct PrintOptions {
  /// Op metadata and the tables of stack frames.
  bool metadata = true;
  /// Without this, a tuple or a constant of over ten elements prints as `{...}`.
  bool large_constants = false;
};

struct ParseError : TextError {
  /// The line, or the part of it around the error, and below it a caret. Safe on a terminal.
  std::string excerpt{};

  /// Writes the message, and below it the excerpt.
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const ParseError& error) {
    return out << error.message() << '\n' << error.excerpt;
  }
};

template <class T>
using ParseResult = Result<T, ParseError>;

/// The attributes that a parser has left out because it does not know them.
struct SkippedAttributes {
  /// As in `topk.order`, once for each time that it occurs.
  std::vector<std::string> names{};
  /// The error that the first would have been.
  ParseError first{};
};

struct ParseOptions {
  Limits limits{};
  /// With this, an attribute of a newer XLA is left out and listed there, instead of failing.
  SkippedAttributes* skipped = nullptr;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
