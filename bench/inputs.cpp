#include "inputs.hpp"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include "codecs/libprotobuf.hpp"

namespace bench {
namespace {

namespace pb = google::protobuf;

std::unique_ptr<pb::Message> parse(const Input& input) {
  std::unique_ptr<pb::Message> message(prototype_of(input.type).New());
  require(message->ParseFromString(input.bytes), "decode");
  return message;
}

void make_distinct(pb::Message& message, std::int32_t& serial) {
  if (auto* shape = dynamic_cast<xla::ShapeProto*>(&message)) {
    if (!shape->dimensions().empty()) shape->mutable_dimensions()->RemoveLast();
    shape->add_dimensions(++serial);
  } else if (auto* metadata = dynamic_cast<xla::OpMetadata*>(&message)) {
    metadata->set_source_line(++serial);
  }
  const pb::Reflection& reflection = *message.GetReflection();
  std::vector<const pb::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      make_distinct(*reflection.MutableMessage(&message, field), serial);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      make_distinct(*reflection.MutableRepeatedMessage(&message, field, i), serial);
    }
  }
}

/// Other fields may come between the elements of a repeated one, which keep their order.
std::string shuffle(const std::string& bytes, const pb::Descriptor& type, std::mt19937& random) {
  pb::UnknownFieldSet fields;
  require(fields.ParseFromString(bytes), "decode");
  std::vector<int> numbers;
  std::map<int, std::queue<const pb::UnknownField*>> waiting;
  for (int i = 0; i < fields.field_count(); ++i) {
    numbers.push_back(static_cast<int>(fields.field(i).number()));
    waiting[numbers.back()].push(&fields.field(i));
  }
  std::ranges::shuffle(numbers, random);

  pb::UnknownFieldSet shuffled;
  for (const int number : numbers) {
    const pb::UnknownField& field = *waiting[number].front();
    waiting[number].pop();
    const pb::FieldDescriptor* known = type.FindFieldByNumber(number);
    if (known != nullptr && known->message_type() != nullptr) {
      const std::string inner =
          shuffle(std::string(field.length_delimited()), *known->message_type(), random);
      shuffled.AddLengthDelimited(number, inner);
    } else {
      shuffled.AddField(field);
    }
  }
  std::string out;
  require(shuffled.SerializeToString(&out), "encode");
  return out;
}

/// A snapshot of one tensor, with no module to hide its cost.
Input tensor_of(xla::PrimitiveType type, int size,
                void (*add)(xla::LiteralProto&, std::uint32_t random)) {
  xla::HloSnapshot snapshot;
  xla::LiteralProto& tensor = *snapshot.add_arguments();
  tensor.mutable_shape()->set_element_type(type);
  tensor.mutable_shape()->add_dimensions(size);
  std::mt19937 random(1);
  for (int i = 0; i < size; ++i) add(tensor, static_cast<std::uint32_t>(random()));
  return {"HloSnapshot", snapshot.SerializeAsString()};
}

}  // namespace

Input with_distinct_parts(const Input& input) {
  const auto message = parse(input);
  std::int32_t serial = 0;
  make_distinct(*message, serial);
  return {input.type, message->SerializeAsString()};
}

Input with_shuffled_fields(const Input& input) {
  std::mt19937 random(1);
  return {input.type, shuffle(input.bytes, *prototype_of(input.type).GetDescriptor(), random)};
}

Input large_byte_tensor() {
  return tensor_of(xla::U8, 4 << 20, [](xla::LiteralProto& tensor, std::uint32_t random) {
    tensor.mutable_u8s()->push_back(static_cast<char>(random));
  });
}

Input large_pred_tensor() {
  return tensor_of(xla::PRED, 4 << 20, [](xla::LiteralProto& tensor, std::uint32_t random) {
    tensor.add_preds(random % 2 == 0);
  });
}

Input even_integers() {
  return tensor_of(xla::S32, 1 << 20, [](xla::LiteralProto& tensor, std::uint32_t random) {
    tensor.add_s32s(static_cast<std::int32_t>(128 + random % 16'000));
  });
}

Input one_instruction(const Input& graph) {
  const auto message = parse(graph);
  const auto& instructions =
      module_of(*message, graph.type).computations().rbegin()->instructions();
  return {"HloInstructionProto", instructions[instructions.size() / 2].SerializeAsString()};
}

std::vector<ComputationOutline> outline_of(const Input& graph) {
  const auto copy = [](const auto& field) { return std::vector(field.begin(), field.end()); };
  const auto message = parse(graph);
  std::vector<ComputationOutline> outline;
  for (const auto& computation : module_of(*message, graph.type).computations()) {
    outline.push_back({computation.name(), computation.id(), computation.root_id(), {}});
    for (const auto& from : computation.instructions()) {
      outline.back().instructions.push_back({
          .name = from.name(),
          .opcode = from.opcode(),
          .op_name = from.metadata().op_name(),
          .element_type = from.shape().element_type(),
          .id = from.id(),
          .dimensions = copy(from.shape().dimensions()),
          .minor_to_major = copy(from.shape().layout().minor_to_major()),
          .operand_ids = copy(from.operand_ids()),
      });
    }
  }
  return outline;
}

}  // namespace bench
