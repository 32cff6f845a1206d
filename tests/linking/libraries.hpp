// Two shared libraries with hidden visibility, so each has its own copy of xlawire and its caches.
#pragma once

#include <string_view>

#include "xlawire/xla/literal.hpp"

extern "C" {

/// Decodes a tuple, and adds a member that is built on the heap. Its library is loaded at run time.
[[gnu::visibility("default")]] void make_tuple(std::string_view bytes,
                                               xlawire::LiteralProto& tuple);

/// Edits the tuple's first and last members, moves the first to `first`, and drops the others.
[[gnu::visibility("default")]] void edit_and_drop(xlawire::LiteralProto& tuple,
                                                  xlawire::LiteralProto& first);
}
