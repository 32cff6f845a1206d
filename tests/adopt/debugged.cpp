// The values that .ci/suites/gdb prints; debugged.txt has what it must see.
#include <string>

#include "xlawire/codec/codec.hpp"
#include "xlawire/xla/shape.hpp"

namespace {

using namespace xlawire;

struct Sample {
  String text{};
  Bytes bytes{};
  Repeated<String> labels{};
  Box<ShapeProto> shape{};
  Map<String, TileProto> tiles{};
  Map<bool, std::int64_t> counts{};
  Optional<std::int32_t> limit{};
  Oneof<Case<"number", double>, Case<"tile", Box<TileProto>>> choice{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Sample, XLAWIRE_FIELD(1, text), XLAWIRE_FIELD(2, bytes), XLAWIRE_FIELD(3, labels),
                XLAWIRE_FIELD(4, shape), XLAWIRE_FIELD(5, tiles), XLAWIRE_FIELD(6, counts),
                XLAWIRE_FIELD(7, limit), XLAWIRE_CASE(8, choice, number),
                XLAWIRE_CASE(9, choice, tile));

void stop_here() {}

}  // namespace

int main() {
  const Sample empty;
  const Sample built{.text = "naïve",
                     .bytes = std::string("a\0\xff", 3),
                     .labels = {"x", ""},
                     .shape = {{.element_type = PrimitiveType::kF32,
                                .dimensions = {8, 128},
                                .layout = LayoutProto{}}},
                     .tiles = {{"b", {.dimensions = {2}}}, {"a", {}}},
                     .counts = {{true, -1}},
                     .limit = 0,
                     .choice = alternative<"tile">(TileProto{.dimensions = {4}})};
  const Sample number{.choice = alternative<"number">(0.5)};
  const Result<Sample> decoded = decode<Sample>(encode(built).value() + "\x78\x01");
  const Result<Sample> failed = decode<Sample>(std::string("\x1a\x01x\x1a\x01\xff"));
  stop_here();
}
