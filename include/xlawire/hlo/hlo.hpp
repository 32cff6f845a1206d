// All of the HLO layer: graphs, checks, building, editing and text.
#pragma once

#include "xlawire/hlo/builder.hpp"
#include "xlawire/hlo/dead_code.hpp"
#include "xlawire/hlo/editor.hpp"
#include "xlawire/hlo/elided.hpp"
#include "xlawire/hlo/exact_text.hpp"
#include "xlawire/hlo/extract.hpp"
#include "xlawire/hlo/facts.hpp"
#include "xlawire/hlo/graph.hpp"
#include "xlawire/hlo/infer.hpp"
#include "xlawire/hlo/parse.hpp"
#include "xlawire/hlo/print.hpp"
#include "xlawire/hlo/renumber.hpp"
#include "xlawire/hlo/verify.hpp"
