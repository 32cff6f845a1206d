// Opens a file of XLA's, whatever its form and type: `open` and `module_of`, and the steps that
// `open` is made of. A source file that includes this compiles the codecs of all XLA's messages.
#pragma once

#include <utility>

#include "xlawire/dump/arrays.hpp"
#include "xlawire/dump/inspect.hpp"
#include "xlawire/dump/module.hpp"
#include "xlawire/dump/select.hpp"
#include "xlawire/dump/types.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {

struct OpenOptions {
  /// That of one of `kTypes`. With none, the content decides.
  const Schema* type = nullptr;
  /// Leaves out the names in a text that the schema lacks, instead of failing.
  bool drop_unknown_names = false;
};

/// Decodes a binary message, a framed snapshot, protobuf text or HLO text. The message does not
/// refer to the input.
template <ByteRange R>
DumpResult<AnyMessage> open(R&& input, const OpenOptions& options = {}) {
  DumpResult<Outline> file = inspect(input, options.type);
  if (!file) return file.error();
  if (file->unknown_name_error && !options.drop_unknown_names) return *file->unknown_name_error;
  if (!file->framed) return decode(file->message);
  auto snapshot = to_snapshot(*std::move(file->framed));
  if (!snapshot) return detail::dump_error(snapshot.error());
  return AnyMessage(*std::move(snapshot));
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
