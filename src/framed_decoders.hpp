// The reader of framed snapshots, without a second copy of the decoder that types.cpp compiles.
#pragma once

#include "xlawire/tensor/framed.hpp"

extern template struct xlawire::detail::MessageDecoder<xlawire::HloUnoptimizedSnapshot>;
extern template struct xlawire::detail::MessageDecoder<xlawire::ShapeProto>;
