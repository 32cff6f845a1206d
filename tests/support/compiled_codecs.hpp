// The library, with the codecs that tests call by type taken from xlawire_registry.
#pragma once

#include "support/every_kind.hpp"
#include "xlawire/xlawire.hpp"

#define XLAWIRE_FOR_COMPILED_CODECS(apply) \
  apply(kinds::EveryKind);                 \
  apply(kinds::Leaf);                      \
  apply(xlawire::ExecuteGraphRequest);     \
  apply(xlawire::ExecuteResponse);         \
  apply(xlawire::HloComputationProto);     \
  apply(xlawire::HloInstructionProto);     \
  apply(xlawire::HloModuleProto);          \
  apply(xlawire::HloProfilePrinterData);   \
  apply(xlawire::HloProto);                \
  apply(xlawire::HloSnapshot);             \
  apply(xlawire::LiteralProto);            \
  apply(xlawire::ShapeProto)

XLAWIRE_FOR_COMPILED_CODECS(XLAWIRE_EXTERN_CODEC);
