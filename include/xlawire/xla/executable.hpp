// Compiled programs in serialised form.
#pragma once

#include <cstdint>

#include "xlawire/xla/compile_options.hpp"
#include "xlawire/xla/module.hpp"
#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A PJRT executable and the options that it was compiled with.
struct ExecutableAndOptionsProto {
  Bytes serialized_executable{};  ///< In the backend's own format.
  Box<CompileOptionsProto> compile_options{};
  String pjrt_client_name{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecutableAndOptionsProto,
                XLAWIRE_FIELD(1, serialized_executable),
                XLAWIRE_FIELD(2, compile_options),
                XLAWIRE_FIELD(3, pjrt_client_name));

/// A module compiled for the MLIR-based XLA runtime. Retired after jaxlib 0.4.12.
struct XlaRuntimeExecutableProto {
  Box<HloModuleProto> hlo_module_proto{};
  Bytes obj_file{};
  String mlir_module{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(XlaRuntimeExecutableProto,
                XLAWIRE_FIELD(1, hlo_module_proto),
                XLAWIRE_FIELD(3, obj_file),
                XLAWIRE_FIELD(4, mlir_module));

/// The attributes of a GPU program's entry function in MLIR's LMHLO dialect. Retired after jaxlib
/// 0.4.12.
struct EntryFunctionAttributes {
  /// A path through nested tuples.
  struct ShapeIndex {
    Repeated<std::int64_t> indices{};
    UnknownFields unknown_fields{};
  };

  /// The `lmhlo.*` attributes of one argument.
  struct BufferParameterAttributes {
    std::int64_t lmhlo_params{};  ///< A parameter number; valid if `lmhlo_params_present`.
    Box<ShapeIndex> lmhlo_param_shape_index{};
    String lmhlo_constant_name{};
    bool lmhlo_must_alias{};
    Box<ShapeIndex> lmhlo_output_index{};
    bool lmhlo_params_present{};
    UnknownFields unknown_fields{};
  };

  Repeated<BufferParameterAttributes> buffers{};  ///< One for each argument of the function.
  String result_xla_shape{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(EntryFunctionAttributes::ShapeIndex, XLAWIRE_FIELD(1, indices));
XLAWIRE_MESSAGE(EntryFunctionAttributes::BufferParameterAttributes,
                XLAWIRE_FIELD(1, lmhlo_params),
                XLAWIRE_FIELD(2, lmhlo_param_shape_index),
                XLAWIRE_FIELD(3, lmhlo_constant_name),
                XLAWIRE_FIELD(4, lmhlo_must_alias),
                XLAWIRE_FIELD(5, lmhlo_output_index),
                XLAWIRE_FIELD(6, lmhlo_params_present));
XLAWIRE_MESSAGE(EntryFunctionAttributes,
                XLAWIRE_FIELD(1, buffers),
                XLAWIRE_FIELD(2, result_xla_shape));

}  // namespace xlawire::inline XLAWIRE_ABI
