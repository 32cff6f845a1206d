// The parts of `xlawire convert` and `print` that know HLO.
#pragma once

#include <string_view>

#include "commands/commands.hpp"
#include "document.hpp"
#include "xlawire/text/sink.hpp"

namespace xlawire::tool {

/// Writes the module that `part` is or holds. `can_undo` says that a failure leaves no output.
/// Returns a note on what the text leaves out, if anything.
std::string write_hlo(const Document& document, const EncodedMessage& part,
                      const ConvertOptions& options, TextSink sink, bool can_undo);

/// Applies `--zero-elided` and `--renumber` to a part, or refuses an elided constant in it.
void edit_module(const Document& document, AnyMessage& part, const ConvertOptions& options);

}  // namespace xlawire::tool
