// Messages to a sink and from a source. Included on request.
#pragma once

#include "xlawire/codec/decode/stream_reader.hpp"
#include "xlawire/codec/encode/stream_writer.hpp"
