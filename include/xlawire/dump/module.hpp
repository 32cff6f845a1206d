// Finds the module in the many messages that wrap one.
#pragma once

#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/xla/module.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {

/// The message itself if it is a module, else the first module that its single message fields lead
/// to, as `hlo.hlo_module` does in a snapshot. Null if there is none. It points into `message`.
inline const HloModuleProto* module_of(MessageRef message) {
  if (const auto* module = message.as<HloModuleProto>()) return module;
  for (const FieldSchema& field : message.schema().fields) {
    if (field.child == nullptr || field.is_repeated() || message.count(field) == 0) continue;
    if (const HloModuleProto* module = module_of(message.child(field))) return module;
  }
  return nullptr;
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
