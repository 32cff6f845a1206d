// The generated classes by name, without the descriptor pool that a fresh process must not pay for.
#pragma once

#include <xla_reference.pb.h>

#include <string>

namespace bench {

/// The default message of one of XLAWIRE_BENCH_TYPES.
const google::protobuf::Message& prototype_of(const std::string& type);

/// The module of a graph of the given type.
xla::HloModuleProto& module_of(google::protobuf::Message& graph, const std::string& type);

}  // namespace bench
