// The one include: the binary codec and every XLA message.
#pragma once

#include "xlawire/codec/codec.hpp"
#include "xlawire/xla/messages.hpp"
