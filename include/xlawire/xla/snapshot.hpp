// What XLA dumps: a module with its buffers, or with the values of one run.
#pragma once

#include <cstdint>

#include "xlawire/xla/buffer_assignment.hpp"
#include "xlawire/xla/literal.hpp"
#include "xlawire/xla/module.hpp"
#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A module and, once it is compiled, its memory plan: the content of `*.hlo.pb`.
struct HloProto {
  Box<HloModuleProto> hlo_module{};
  Box<BufferAssignmentProto> buffer_assignment{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloProto, XLAWIRE_FIELD(1, hlo_module), XLAWIRE_FIELD(3, buffer_assignment));

/// One run of a module, with what went in and what came out. XLA dumps the optimised module here.
struct HloSnapshot {
  Box<HloProto> hlo{};
  Repeated<LiteralProto> arguments{};  ///< One for each parameter of the entry computation.
  Box<LiteralProto> result{};
  String execution_platform{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloSnapshot,
                XLAWIRE_FIELD(1, hlo),
                XLAWIRE_FIELD(2, arguments),
                XLAWIRE_FIELD(3, result),
                XLAWIRE_FIELD(4, execution_platform));

/// The arguments of one partition: either the values, or notes on values that follow the message.
struct HloInputs {
  /// Stands for an argument that is stored after the message, beyond protobuf's limit of 2 GiB.
  struct LiteralDescriptor {
    std::int32_t version{};
    std::uint64_t argument_size_bytes{};
    UnknownFields unknown_fields{};
  };

  Repeated<LiteralProto> arguments{};
  Repeated<LiteralDescriptor> arguments_descriptors{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloInputs::LiteralDescriptor,
                XLAWIRE_FIELD(1, version),
                XLAWIRE_FIELD(2, argument_size_bytes));
XLAWIRE_MESSAGE(HloInputs, XLAWIRE_FIELD(1, arguments), XLAWIRE_FIELD(2, arguments_descriptors));

/// A module as it was given to the compiler, with the arguments of one run.
struct HloUnoptimizedSnapshot {
  Box<HloModuleProto> hlo_module{};
  Repeated<HloInputs> partitions{};
  std::int32_t version{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloUnoptimizedSnapshot,
                XLAWIRE_FIELD(1, hlo_module),
                XLAWIRE_FIELD(2, partitions),
                XLAWIRE_FIELD(3, version));

}  // namespace xlawire::inline XLAWIRE_ABI
