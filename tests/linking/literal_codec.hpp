// A codec that is compiled once, in literal_codec.cpp.
#pragma once

#include "xlawire/codec/codec.hpp"
#include "xlawire/xla/literal.hpp"

XLAWIRE_EXTERN_CODEC(xlawire::LiteralProto);
