// Which outputs may reuse the memory of which inputs.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// How firmly an output is tied to a parameter's buffer.
enum class Kind : std::int32_t {
  kUndefinedAlias = 0,
  kMayAlias = 1,   ///< A run is free not to share the buffer.
  kMustAlias = 2,  ///< Every run shares it.
};
XLAWIRE_ENUM(Kind,
             {kUndefinedAlias, "UNDEFINED_ALIAS"},
             {kMayAlias, "MAY_ALIAS"},
             {kMustAlias, "MUST_ALIAS"});

/// The outputs of a module that are written over its parameters.
struct HloInputOutputAliasProto {
  /// One such pair. A shape index is a path through nested tuples, and empty for the whole value.
  struct AliasEntryProto {
    Repeated<std::int64_t> output_shape_index{};
    std::int64_t parameter_number{};
    Repeated<std::int64_t> parameter_shape_index{};
    Kind kind{};
    UnknownFields unknown_fields{};
  };

  Repeated<AliasEntryProto> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloInputOutputAliasProto::AliasEntryProto,
                XLAWIRE_FIELD(1, output_shape_index, kHot),
                XLAWIRE_FIELD(2, parameter_number, kHot),
                XLAWIRE_FIELD(3, parameter_shape_index, kHot),
                XLAWIRE_FIELD(4, kind, kHot));
XLAWIRE_MESSAGE(HloInputOutputAliasProto, XLAWIRE_FIELD(1, entries));

/// The parameters of a module whose memory the compiler may use for any output.
struct HloBufferDonorProto {
  /// One such parameter, or the part of it at a path through nested tuples.
  struct BufferDonorEntryProto {
    std::int64_t parameter_number{};
    Repeated<std::int64_t> parameter_shape_index{};
    UnknownFields unknown_fields{};
  };

  Repeated<BufferDonorEntryProto> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloBufferDonorProto::BufferDonorEntryProto,
                XLAWIRE_FIELD(1, parameter_number),
                XLAWIRE_FIELD(2, parameter_shape_index));
XLAWIRE_MESSAGE(HloBufferDonorProto, XLAWIRE_FIELD(1, entries));

/// Part of the result of a custom call or fusion that shares its buffer with part of an operand.
struct OutputOperandAliasing {
  Repeated<std::int64_t> output_shape_index{};
  std::int64_t operand_index{};  ///< Index into the instruction's `operand_ids`.
  Repeated<std::int64_t> operand_shape_index{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OutputOperandAliasing,
                XLAWIRE_FIELD(1, output_shape_index),
                XLAWIRE_FIELD(2, operand_index),
                XLAWIRE_FIELD(3, operand_shape_index));

}  // namespace xlawire::inline XLAWIRE_ABI
