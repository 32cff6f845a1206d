// A short walk through the whole library, for .ci/long/compilers to build in many ways.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "support/corpus.hpp"
#include "xlawire/codec/memory_needed.hpp"
#include "xlawire/codec/stream.hpp"
#include "xlawire/hlo/hlo.hpp"
#include "xlawire/tensor/tensor.hpp"
#include "xlawire/text/json.hpp"
#include "xlawire/text/text.hpp"
#include "xlawire/xlawire.hpp"

namespace user {

enum class Mode : std::int32_t { kSlow, kFast };
XLAWIRE_ENUM(Mode, {kSlow, "SLOW"}, {kFast, "FAST"});

struct Job {
  [[no_unique_address]] xlawire::SelfAssignment<Job> self_assignment{};
  xlawire::String name{};
  Mode mode{};
  xlawire::Repeated<std::int64_t> offsets{};
  xlawire::Map<xlawire::String, std::uint32_t> sums{};
  xlawire::Optional<double> budget{};
  xlawire::Oneof<xlawire::Case<"path", xlawire::String>,
                 xlawire::Case<"shape", xlawire::Box<xlawire::ShapeProto>>>
      input{};
  xlawire::Repeated<Job> steps{};
  xlawire::UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Job, XLAWIRE_FIELD(1, name, kHot), XLAWIRE_FIELD(2, mode),
                XLAWIRE_FIELD(3, offsets, kZigzag), XLAWIRE_FIELD(4, sums, kFixed),
                XLAWIRE_FIELD(5, budget), XLAWIRE_CASE(6, input, path),
                XLAWIRE_CASE(7, input, shape), XLAWIRE_FIELD(8, steps));

}  // namespace user

namespace {

using namespace xlawire;

void check(bool is_right, const char* what) {
  if (is_right) return;
  std::cerr << "wrong: " << what << '\n';
  std::exit(1);
}

void use_real_file(const std::string& bytes) {
  const HloSnapshot snapshot = decode<HloSnapshot>(bytes).value();
  check(encode(snapshot).value() == bytes && encoded_len(snapshot) == bytes.size(), "encode");
  check(encode(from_text<HloSnapshot>(to_text(snapshot)).value()).value() == bytes, "text");
  check(to_json(*snapshot.hlo).value().starts_with("{"), "JSON");
  const auto arguments = view<HloSnapshot>(bytes).get<&HloSnapshot::arguments>();
  check(arguments.at(1).value().decode() == snapshot.arguments.at(1), "view");
  check(!decode<HloSnapshot>(bytes.substr(0, 100)), "a cut-off file");

  HloSnapshot twice = snapshot;
  check(merge(twice, bytes) && twice.arguments.size() == 2 * snapshot.arguments.size(), "merge");
  twice.hlo.mut().hlo_module.mut().computations.front().instructions.back().shape.mut() = {};
  check(twice.hlo != snapshot.hlo, "edit");

  check(to_npy(snapshot.arguments.at(0)).value().size() == 163, "NumPy file");
  const auto literal = make_literal(make_shape(PrimitiveType::kBf16, {2}), {0.5, 1.5}).value();
  check(to_array<float>(literal).value().at(1) == 1.5F, "tensor");
  check(to_string(*literal.shape) == "bf16[2]{0}", "shape");
}

void use_streams(const user::Job& job) {
  std::vector<Byte> run;
  std::array<Byte, 16> buffer{};
  const auto sink = [&](std::span<const Byte> chunk) {
    for (const Byte byte : chunk) run.push_back(byte);
    return true;
  };
  StreamWriter writer{sink, buffer};
  check(encode_length_delimited(job, writer).has_value(), "encode to a sink");

  std::size_t next = 0;
  const auto source = [&](std::span<Byte> room) {
    if (next == run.size()) return 0;
    room.front() = run[next++];
    return 1;
  };
  StreamReader reader(source, run.size());
  check(memory_needed<user::Job>(reader.peek().value()).value() > run.size(), "memory_needed");
  check(decode_length_delimited<user::Job>(reader) == job, "decode from a source");
}

void use_own_struct() {
  user::Job job{.name = "train",
                .mode = user::Mode::kFast,
                .offsets = std::vector<std::int64_t>{-1, 300},
                .sums = {{"b", 2}, {"a", 1}, {"b", 9}},
                .budget = 0.0,
                .input = alternative<"path">("data"),
                .steps = {{.name = "warm up"}}};
  job.name.insert(0, "pre").append("ing").erase(0, 1);
  job.offsets.insert(job.offsets.begin(), {5, 4});
  std::ranges::sort(job.offsets);
  erase_if(job.offsets, [](std::int64_t offset) { return offset == 4; });
  job.sums["c"] = 3;
  check(job.sums.erase("a") == 1 && job.sums.at("b") == 2 && job.sums.size() == 2, "map");
  job.input.mut<"shape">().dimensions.push_back(8);
  merge_from(job.steps.emplace_back(), job.steps.front());
  check(job.name == "retraining" && job.offsets == std::vector{-1, 5, 300}, "containers");

  std::vector<std::byte> run;
  check(encode_length_delimited(job, run).has_value(), "delimited encode");
  std::array<char, 4096> memory{};
  Buffer buffer(memory);
  Reader reader(run);
  check(decode_length_delimited<user::Job>(reader, buffer) == job, "delimited decode");
  use_streams(job);

  std::array<char, 4> small{};
  std::ostringstream out;
  out << job.mode << ' ' << encode(job, small).error();
  check(out.str().starts_with("FAST ") && out.str().ends_with("has 4"), "error");
}

void use_hlo() {
  hlo::Builder b("twice");
  const hlo::Value x = b.parameter("x", make_shape(PrimitiveType::kF32, {2}));
  const HloModuleProto module = b.build(b.reduce(x * 2, 0, {0}, hlo::Opcode::kAdd)).value();
  const std::string text = hlo::to_text(module);
  check(hlo::verify(module).empty() && hlo::to_text(hlo::from_text(text).value()) == text, "HLO");
  check(from_json<ShapeProto>(to_json(make_shape(PrimitiveType::kF32, {2})).value())
                .value()
                .dimensions.size() == 1,
        "JSON");
}

}  // namespace

int main() {
  use_hlo();
  use_real_file(testing::read_file(testing::data_path("corpus/element_types.HloSnapshot.pb")));
  use_own_struct();
}
