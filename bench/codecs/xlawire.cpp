// Each work through xlawire's default API.
#include <xlawire/xlawire.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "../job.hpp"

namespace bench {
namespace {

using xlawire::ExecuteGraphRequest;
using xlawire::HloModuleProto;
using xlawire::HloProto;

const HloModuleProto* module_of(const HloModuleProto& graph) { return &graph; }
const HloModuleProto* module_of(const HloProto& graph) { return &*graph.hlo_module; }
const HloModuleProto* module_of(const ExecuteGraphRequest& graph) { return &*graph.computation; }
HloModuleProto& mutable_module_of(HloModuleProto& graph) { return graph; }
HloModuleProto& mutable_module_of(HloProto& graph) { return graph.hlo_module.mut(); }
HloModuleProto& mutable_module_of(ExecuteGraphRequest& graph) { return graph.computation.mut(); }

template <class T>
xlawire::Result<T> decode(const Input& input) {
  auto message = xlawire::decode<T>(input.bytes);
  require(message.has_value(), "decode");
  return message;
}

std::uint64_t encode(const auto& message, std::string& out) {
  out.clear();
  require(xlawire::encode(message, out).has_value(), "encode");
  return out.size();
}

std::uint64_t check(const Run& run, const auto& message) {
  return run.checked ? xlawire::encoded_len(message) : 0;
}

void edit(HloModuleProto& module) {
  for (auto& computation : module.computations) {
    for (auto& instruction : computation.instructions) {
      auto& metadata = instruction.metadata.mut();
      metadata.source_file = kEditedFile;
      ++metadata.source_line;
    }
  }
}

std::uint64_t read(const HloModuleProto& module) {
  std::uint64_t sum = 0;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation.instructions) {
      sum += instruction.name.size() + instruction.opcode.size();
      sum += instruction.metadata->op_name.size();
      sum += static_cast<std::uint64_t>(instruction.id);
      sum += static_cast<std::uint64_t>(instruction.shape->element_type);
      for (auto size : instruction.shape->dimensions) sum += static_cast<std::uint64_t>(size);
      for (auto id : instruction.operand_ids) sum += static_cast<std::uint64_t>(id);
    }
  }
  return sum;
}

HloModuleProto build(const std::vector<ComputationOutline>& outline) {
  HloModuleProto module;
  for (const auto& from_computation : outline) {
    auto& computation = module.computations.emplace_back();
    computation.name = from_computation.name;
    computation.id = from_computation.id;
    computation.root_id = from_computation.root_id;
    for (const auto& from : from_computation.instructions) {
      auto& instruction = computation.instructions.emplace_back();
      instruction.name = from.name;
      instruction.opcode = from.opcode;
      instruction.id = from.id;
      instruction.operand_ids = from.operand_ids;
      instruction.metadata.mut().op_name = from.op_name;
      auto& shape = instruction.shape.mut();
      shape.element_type = static_cast<xlawire::PrimitiveType>(from.element_type);
      shape.dimensions = from.dimensions;
      shape.layout.mut().minor_to_major = from.minor_to_major;
    }
  }
  return module;
}

template <class T>
Job graph_job(Work work, const Input& input) {
  switch (work) {
    case Work::kEdit:
      return [&input, out = std::string()](Run&) mutable {
        auto message = decode<T>(input);
        edit(mutable_module_of(*message));
        return encode(*message, out);
      };
    case Work::kCopy:
      return [message = *decode<T>(input)](Run& run) { return check(run, T(message)); };
    case Work::kMerge:
      return [&input](Run& run) {
        auto message = decode<T>(input);
        run.time([&] { require(xlawire::merge(*message, input.bytes).has_value(), "merge"); });
        return check(run, *message);
      };
    case Work::kRead:
      return [message = *decode<T>(input)](Run&) { return read(*module_of(message)); };
    case Work::kBuild:
      return
          [&input, out = std::string()](Run&) mutable { return encode(build(input.outline), out); };
    default:
      throw std::logic_error("not a work on graphs");
  }
}

template <class T>
Job job(Work work, const Input& input) {
  switch (work) {
    case Work::kDecode:
      return [&input](Run& run) { return check(run, *decode<T>(input)); };
    case Work::kEncode:
      return [message = *decode<T>(input), out = std::string()](Run&) mutable {
        return encode(message, out);
      };
    case Work::kEncodedLen:
      return [message = *decode<T>(input)](Run&) { return xlawire::encoded_len(message); };
    case Work::kMemory:
      return [&input](Run& run) {
        const auto message = decode<T>(input);
        return run.gauge();
      };
    default:
      if constexpr (requires(T& graph) { mutable_module_of(graph); }) {
        return graph_job<T>(work, input);
      }
      throw std::logic_error(input.type + " is not a graph");
  }
}

}  // namespace

Job xlawire_job(Work work, const Input& input) {
#define XLAWIRE_BENCH_CASE(Type) \
  if (input.type == #Type) return job<xlawire::Type>(work, input);
  XLAWIRE_BENCH_TYPES(XLAWIRE_BENCH_CASE)
  throw std::runtime_error("no benchmark for the type " + input.type);
}

}  // namespace bench
