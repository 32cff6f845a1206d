// Any framed snapshot is refused or read in full, and in place as it is after a copy.
#include "xlawire/tensor/framed.hpp"

#include "fuzzer.hpp"
#include "support/corpus.hpp"
#include "xlawire/codec/encode.hpp"

namespace xlawire::fuzz {
namespace {

std::string content_of(const auto& value) {
  std::string content;
  const auto visited = for_each_array(value, [&](TupleIndex index, const ArrayView& array) {
    for (const std::size_t member : index) content += std::to_string(member);
    for (const std::int64_t size : array.dimensions()) content += std::to_string(size);
    array.for_each_chunk([&](auto chunk) { content.append(chunk.begin(), chunk.end()); });
  });
  require(visited.has_value(), "what has been accepted can be read");
  return content;
}

// Short messages only: each length takes one byte.
std::string frame(const ShapeProto& shape, std::size_t size) {
  const auto sized = [](const std::string& body) { return static_cast<char>(body.size()) + body; };
  const std::string argument = sized(encode(shape).value()).insert(1, 7, '\0').append(size, '\0');
  return sized('\x12' + sized('\x12' + sized('\x10' + sized(argument).substr(0, 1)))) + argument;
}

}  // namespace

std::vector<std::string> seeds() {
  using enum PrimitiveType;
  ShapeProto dynamic = make_shape(kBf16, {2, 3}, {0, 1});
  dynamic.is_dynamic_dimension = {true, true};
  return {testing::read_file(
              testing::data_path("corpus/softmax_inputs.framed.HloUnoptimizedSnapshot.pb")),
          frame(make_shape(kPred, {3, 5}, {0, 1}), 2), frame(make_shape(kC64), 8),
          frame(make_tuple_shape({make_shape(kS4, {3}), make_tuple_shape({dynamic})}), 22)};
}

void check_input(std::string_view input) {
  const auto snapshot = view_framed(input);
  if (!snapshot) return;
  for (const auto& partition : snapshot->partitions) {
    for (const FramedArgument& argument : partition) {
      const auto literal = to_literal(argument);
      require(literal && content_of(*literal) == content_of(argument), "a copy is equal");
    }
  }
  require(!view_framed(input.substr(0, input.size() - 1)), "a snapshot that is cut off is refused");
}

}  // namespace xlawire::fuzz
