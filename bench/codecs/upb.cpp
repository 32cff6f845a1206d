// Each work through upb. Its strings point into the input and its output stays in its arena, so it
// copies less than the other codecs do.
#include <upb/message/copy.h>
#include <upb/wire/byte_size.h>
#include <xla_reference.upb.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../job.hpp"

namespace bench {
namespace {

using Arena = std::unique_ptr<upb_Arena, decltype(&upb_Arena_Free)>;

/// Without a block, an arena grows by its default steps.
Arena make_arena(std::span<char> block) {
  return {upb_Arena_Init(block.data(), block.size(), &upb_alloc_global), upb_Arena_Free};
}

const upb_MiniTable* table_of(const std::string& type) {
#define XLAWIRE_BENCH_CASE(Type) \
  if (type == #Type) return &xla__##Type##_msg_init;
  XLAWIRE_BENCH_TYPES(XLAWIRE_BENCH_CASE)
  throw std::runtime_error("no benchmark for the type " + type);
}

struct Message {
  const upb_MiniTable* table;
  upb_Arena* arena;
  upb_Message* data = upb_Message_New(table, arena);

  const Message& merge(const Input& input) const {
    require(upb_Decode(input.bytes.data(), input.bytes.size(), data, table, nullptr,
                       kUpb_DecodeOption_AliasString, arena) == kUpb_DecodeStatus_Ok,
            "decode");
    return *this;
  }

  std::uint64_t encode(upb_Arena* output) const {
    char* bytes = nullptr;
    std::size_t size = 0;
    require(upb_Encode(data, table, 0, output, &bytes, &size) == kUpb_EncodeStatus_Ok, "encode");
    return size;
  }

  std::uint64_t check(const Run& run) const { return run.checked ? upb_ByteSize(data, table) : 0; }

  /// The module of a graph, which is the graph itself or its field 1.
  xla_HloModuleProto* module() const {
    if (table == &xla__HloModuleProto_msg_init) return reinterpret_cast<xla_HloModuleProto*>(data);
    return reinterpret_cast<xla_HloModuleProto*>(
        upb_Message_GetMutableMessage(data, upb_MiniTable_FindFieldByNumber(table, 1)));
  }
};

/// The elements of a repeated field, from its accessor.
auto elements(auto accessor, auto* message) {
  std::size_t size = 0;
  auto* data = accessor(message, &size);
  return std::span(data, size);
}

upb_StringView view(std::string_view text) { return {text.data(), text.size()}; }

void edit(xla_HloModuleProto* module, upb_Arena* arena) {
  for (auto* computation : elements(xla_HloModuleProto_mutable_computations, module)) {
    for (auto* instruction : elements(xla_HloComputationProto_mutable_instructions, computation)) {
      auto* metadata = xla_HloInstructionProto_mutable_metadata(instruction, arena);
      xla_OpMetadata_set_source_file(metadata, view(kEditedFile));
      xla_OpMetadata_set_source_line(metadata, xla_OpMetadata_source_line(metadata) + 1);
    }
  }
}

std::uint64_t read(const xla_HloModuleProto* module) {
  std::uint64_t sum = 0;
  const auto add = [&](std::int64_t value) { sum += static_cast<std::uint64_t>(value); };
  for (const auto* computation : elements(xla_HloModuleProto_computations, module)) {
    for (const auto* instruction : elements(xla_HloComputationProto_instructions, computation)) {
      sum += xla_HloInstructionProto_name(instruction).size;
      sum += xla_HloInstructionProto_opcode(instruction).size;
      if (const auto* metadata = xla_HloInstructionProto_metadata(instruction)) {
        sum += xla_OpMetadata_op_name(metadata).size;
      }
      add(xla_HloInstructionProto_id(instruction));
      if (const auto* shape = xla_HloInstructionProto_shape(instruction)) {
        add(xla_ShapeProto_element_type(shape));
        for (auto size : elements(xla_ShapeProto_dimensions, shape)) add(size);
      }
      for (auto id : elements(xla_HloInstructionProto_operand_ids, instruction)) add(id);
    }
  }
  return sum;
}

void build(xla_HloModuleProto* module, const std::vector<ComputationOutline>& outline,
           upb_Arena* arena) {
  const auto fill = [arena](auto resize, auto* message, const auto& from) {
    if (!from.empty()) std::ranges::copy(from, resize(message, from.size(), arena));
  };
  for (const auto& from_computation : outline) {
    auto* computation = xla_HloModuleProto_add_computations(module, arena);
    xla_HloComputationProto_set_name(computation, view(from_computation.name));
    xla_HloComputationProto_set_id(computation, from_computation.id);
    xla_HloComputationProto_set_root_id(computation, from_computation.root_id);
    for (const auto& from : from_computation.instructions) {
      auto* instruction = xla_HloComputationProto_add_instructions(computation, arena);
      xla_HloInstructionProto_set_name(instruction, view(from.name));
      xla_HloInstructionProto_set_opcode(instruction, view(from.opcode));
      xla_HloInstructionProto_set_id(instruction, from.id);
      fill(xla_HloInstructionProto_resize_operand_ids, instruction, from.operand_ids);
      xla_OpMetadata_set_op_name(xla_HloInstructionProto_mutable_metadata(instruction, arena),
                                 view(from.op_name));
      auto* shape = xla_HloInstructionProto_mutable_shape(instruction, arena);
      xla_ShapeProto_set_element_type(shape, from.element_type);
      fill(xla_ShapeProto_resize_dimensions, shape, from.dimensions);
      fill(xla_LayoutProto_resize_minor_to_major, xla_ShapeProto_mutable_layout(shape, arena),
           from.minor_to_major);
    }
  }
}

}  // namespace

Job upb_job(Work work, const Input& input) {
  const upb_MiniTable* table = table_of(input.type);
  // A job that gets a new arena on each run.
  const auto with_arena = [block = arena_block(Block::kScratch)](const auto& job) -> Job {
    return [=](Run& run) { return job(run, make_arena(block).get()); };
  };
  // The decoded input, with the arena that it lives in.
  const auto keep = [table, &input](std::span<char> block = arena_block(Block::kLasting)) {
    const std::shared_ptr<upb_Arena> arena = make_arena(block);
    return std::pair(Message{table, arena.get()}.merge(input), arena);
  };
  switch (work) {
    case Work::kDecode:
      return with_arena([table, &input](Run& run, upb_Arena* arena) {
        return Message{table, arena}.merge(input).check(run);
      });
    case Work::kEncode:
      return with_arena(
          [kept = keep()](Run&, upb_Arena* arena) { return kept.first.encode(arena); });
    case Work::kEncodedLen:
      return [kept = keep()](Run&) { return upb_ByteSize(kept.first.data, kept.first.table); };
    case Work::kEdit:
      return with_arena([table, &input](Run&, upb_Arena* arena) {
        const Message message{table, arena};
        edit(message.merge(input).module(), arena);
        return message.encode(arena);
      });
    case Work::kCopy:
      return with_arena([table, kept = keep()](Run& run, upb_Arena* arena) {
        upb_Message* copy = upb_Message_DeepClone(kept.first.data, table, arena);
        require(copy != nullptr, "copy");
        return Message{table, arena, copy}.check(run);
      });
    case Work::kMerge:
      return with_arena([table, &input](Run& run, upb_Arena* arena) {
        const Message message{table, arena};
        message.merge(input);
        run.time([&] { message.merge(input); });
        return message.check(run);
      });
    case Work::kRead:
      return [kept = keep()](Run&) { return read(kept.first.module()); };
    case Work::kBuild:
      return with_arena([&input](Run&, upb_Arena* arena) {
        const Message message{&xla__HloModuleProto_msg_init, arena};
        build(message.module(), input.outline, arena);
        return message.encode(arena);
      });
    case Work::kMemory:
      return [keep](Run& run) {
        const auto kept = keep({});
        return run.gauge();
      };
  }
  throw std::logic_error("unknown work");
}

}  // namespace bench
