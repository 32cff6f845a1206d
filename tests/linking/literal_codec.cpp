#include "linking/literal_codec.hpp"

XLAWIRE_INSTANTIATE_CODEC(xlawire::LiteralProto);
