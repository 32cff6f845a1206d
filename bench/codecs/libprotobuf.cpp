// Each work through libprotobuf's generated code, by its fastest calls.
#include "libprotobuf.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "../job.hpp"

namespace bench {
namespace {

using google::protobuf::Arena;
using google::protobuf::Message;

/// Lends an empty message, kept as `storage` says, to one function at a time.
class Lender {
 public:
  Lender(Storage storage, const Message& prototype)
      : storage_(storage), prototype_(&prototype), block_(arena_block(Block::kScratch)) {
    if (storage == Storage::kReused) reused_.reset(prototype.New());
  }

  std::uint64_t lend(const auto& use) const {
    if (storage_ == Storage::kHeap) return use(*std::unique_ptr<Message>(prototype_->New()));
    if (storage_ == Storage::kArena) {
      Arena arena(block_.data(), block_.size());
      return use(*prototype_->New(&arena));
    }
    reused_->Clear();
    return use(*reused_);
  }

 private:
  Storage storage_;
  const Message* prototype_;
  std::span<char> block_;
  std::shared_ptr<Message> reused_;
};

Message& merge(Message& message, const Input& input) {
  require(message.MergeFromString(input.bytes), "decode");
  return message;
}

/// The decoded input, for a job to keep. Without a block, an arena grows by its default steps.
std::shared_ptr<Message> keep(Storage storage, const Input& input,
                              std::span<char> block = arena_block(Block::kLasting)) {
  const Message& prototype = prototype_of(input.type);
  if (storage != Storage::kArena) return std::shared_ptr<Message>(&merge(*prototype.New(), input));
  const auto arena = std::make_shared<Arena>(block.data(), block.size());
  return {arena, &merge(*prototype.New(arena.get()), input)};
}

/// Writes over the old content of `out`, which spares the zero fill of SerializeToString.
std::uint64_t encode(const Message& message, std::vector<std::uint8_t>& out) {
  const std::size_t size = message.ByteSizeLong();
  out.resize(size);
  require(message.SerializeWithCachedSizesToArray(out.data()) == out.data() + size, "encode");
  return size;
}

std::uint64_t check(const Run& run, const Message& message) {
  return run.checked ? message.ByteSizeLong() : 0;
}

void edit(xla::HloModuleProto& module) {
  for (auto& computation : *module.mutable_computations()) {
    for (auto& instruction : *computation.mutable_instructions()) {
      auto& metadata = *instruction.mutable_metadata();
      metadata.set_source_file(kEditedFile.data(), kEditedFile.size());
      metadata.set_source_line(metadata.source_line() + 1);
    }
  }
}

std::uint64_t read(const xla::HloModuleProto& module) {
  std::uint64_t sum = 0;
  for (const auto& computation : module.computations()) {
    for (const auto& instruction : computation.instructions()) {
      sum += instruction.name().size() + instruction.opcode().size();
      sum += instruction.metadata().op_name().size();
      sum += static_cast<std::uint64_t>(instruction.id());
      sum += static_cast<std::uint64_t>(instruction.shape().element_type());
      for (auto size : instruction.shape().dimensions()) sum += static_cast<std::uint64_t>(size);
      for (auto id : instruction.operand_ids()) sum += static_cast<std::uint64_t>(id);
    }
  }
  return sum;
}

void build(xla::HloModuleProto& module, const std::vector<ComputationOutline>& outline) {
  const auto fill = [](auto* field, const auto& from) { field->Add(from.begin(), from.end()); };
  for (const auto& from_computation : outline) {
    auto& computation = *module.add_computations();
    computation.set_name(from_computation.name);
    computation.set_id(from_computation.id);
    computation.set_root_id(from_computation.root_id);
    for (const auto& from : from_computation.instructions) {
      auto& instruction = *computation.add_instructions();
      instruction.set_name(from.name);
      instruction.set_opcode(from.opcode);
      instruction.set_id(from.id);
      fill(instruction.mutable_operand_ids(), from.operand_ids);
      instruction.mutable_metadata()->set_op_name(from.op_name);
      auto& shape = *instruction.mutable_shape();
      shape.set_element_type(static_cast<xla::PrimitiveType>(from.element_type));
      fill(shape.mutable_dimensions(), from.dimensions);
      fill(shape.mutable_layout()->mutable_minor_to_major(), from.minor_to_major);
    }
  }
}

}  // namespace

const Message& prototype_of(const std::string& type) {
#define XLAWIRE_BENCH_CASE(Type) \
  if (type == #Type) return xla::Type::default_instance();
  XLAWIRE_BENCH_TYPES(XLAWIRE_BENCH_CASE)
  throw std::runtime_error("no benchmark for the type " + type);
}

xla::HloModuleProto& module_of(Message& graph, const std::string& type) {
  if (type == "HloModuleProto") return static_cast<xla::HloModuleProto&>(graph);
  if (type == "HloProto") return *static_cast<xla::HloProto&>(graph).mutable_hlo_module();
  return *dynamic_cast<xla::ExecuteGraphRequest&>(graph).mutable_computation();
}

Job libprotobuf_job(Storage storage, Work work, const Input& input) {
  const Lender lender(storage, prototype_of(work == Work::kBuild ? "HloModuleProto" : input.type));
  std::vector<std::uint8_t> out;
  switch (work) {
    case Work::kDecode:
      return [lender, &input](Run& run) {
        return lender.lend([&](Message& message) { return check(run, merge(message, input)); });
      };
    case Work::kEncode:
      return [message = keep(storage, input), out](Run&) mutable { return encode(*message, out); };
    case Work::kEncodedLen:
      return [message = keep(storage, input)](Run&) { return message->ByteSizeLong(); };
    case Work::kEdit:
      return [lender, &input, out](Run&) mutable {
        return lender.lend([&](Message& message) {
          edit(module_of(merge(message, input), input.type));
          return encode(message, out);
        });
      };
    case Work::kCopy:
      return [lender, original = keep(Storage::kArena, input)](Run& run) {
        return lender.lend([&](Message& message) {
          message.MergeFrom(*original);
          return check(run, message);
        });
      };
    case Work::kMerge:
      return [lender, &input](Run& run) {
        return lender.lend([&](Message& message) {
          merge(message, input);
          run.time([&] { merge(message, input); });
          return check(run, message);
        });
      };
    case Work::kRead: {
      const auto message = keep(storage, input);
      return [message, &module = module_of(*message, input.type)](Run&) { return read(module); };
    }
    case Work::kBuild:
      return [lender, &input, out](Run&) mutable {
        return lender.lend([&](Message& message) {
          build(static_cast<xla::HloModuleProto&>(message), input.outline);
          return encode(message, out);
        });
      };
    case Work::kMemory:
      return [storage, &input](Run& run) {
        const auto message = keep(storage, input, {});
        return run.gauge();
      };
  }
  throw std::logic_error("unknown work");
}

}  // namespace bench
