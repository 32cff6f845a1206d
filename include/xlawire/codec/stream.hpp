// Messages to a sink and from a source. Included on request.
#pragma once

#include "xlawire/codec/stream_reader.hpp"
#include "xlawire/codec/stream_writer.hpp"
