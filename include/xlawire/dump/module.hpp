// Finds the module in the many messages that wrap one.
#pragma once

#include <optional>
#include <vector>

#include "xlawire/dump/encoded.hpp"
#include "xlawire/reflect/access.hpp"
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

/// For editing: the message that holds that module directly, such as the `HloProto` of a snapshot,
/// or `message` itself if it is the module or has none.
inline MutableRef holder_of_module(MutableRef message) {
  for (const FieldSchema& field : message.schema().fields) {
    if (message.as<HloModuleProto>() != nullptr) break;
    if (field.child == nullptr || field.is_repeated() || message.ref().count(field) == 0 ||
        module_of(message.ref().child(field)) == nullptr) {
      continue;
    }
    return field.child->is<HloModuleProto>()
               ? message
               : holder_of_module(mut_field(message, field.name).value());
  }
  return message;
}

/// `module_of`, for editing.
inline HloModuleProto* mut_module_of(MutableRef message) {
  const MutableRef holder = holder_of_module(message);
  if (auto* module = holder.as<HloModuleProto>()) return module;
  for (const FieldSchema& field : holder.schema().fields) {
    if (field.child == nullptr || field.is_repeated() || holder.ref().count(field) == 0 ||
        !field.child->is<HloModuleProto>())
      continue;
    return mut_field(holder, field.name).value().as<HloModuleProto>();
  }
  return nullptr;
}

/// `module_of` before decoding, which spares the memory for a snapshot's arguments.
inline std::optional<EncodedMessage> module_of(const EncodedMessage& message) {
  if (message.type->is<HloModuleProto>()) return message;
  for (const FieldSchema& field : message.type->fields) {
    if (field.child == nullptr || field.is_repeated()) continue;
    for (const EncodedMessage& child : message.children(field)) {
      if (auto module = module_of(child)) return module;
    }
  }
  return std::nullopt;
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
