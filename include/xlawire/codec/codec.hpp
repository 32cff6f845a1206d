// The binary codec without XLA's messages: all that your own structs need.
#pragma once

#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/codec/fields.hpp"
#include "xlawire/codec/merge.hpp"
#include "xlawire/view/view.hpp"

/// Compiles the codec for `Struct` once for a whole program. Put `XLAWIRE_EXTERN_CODEC` in a header
/// and `XLAWIRE_INSTANTIATE_CODEC` in one source file, both outside any namespace.
#define XLAWIRE_EXTERN_CODEC(Struct) XLAWIRE_DETAIL_CODEC(extern template, Struct)
#define XLAWIRE_INSTANTIATE_CODEC(Struct) XLAWIRE_DETAIL_CODEC(template, Struct)

#define XLAWIRE_DETAIL_CODEC(kind, Struct)             \
  kind struct xlawire::detail::MessageDecoder<Struct>; \
  kind struct xlawire::detail::MessageEncoder<Struct>; \
  kind struct xlawire::detail::MessageMerger<Struct>
