// The messages that stand directly in namespace `xlawire` are those of the package `xla`.
#pragma once

#include "xlawire/codec/fields.hpp"  // IWYU pragma: export

namespace xlawire::inline XLAWIRE_ABI {

XLAWIRE_PACKAGE("xla");

}  // namespace xlawire::inline XLAWIRE_ABI
