// Makes each kind of call that a build without a heap has. It runs on the board, and its symbols
// show what the library needs from the C library. Sends the line of the first check that fails.
#include <array>

#include "../../docs/examples/firmware/board.hpp"
#include "xlawire/codec/codec.hpp"
#include "xlawire/codec/memory_needed.hpp"
#include "xlawire/codec/stream.hpp"

namespace {

using namespace xlawire;

struct Job {
  [[no_unique_address]] xlawire::SelfAssignment<Job> self_assignment{};
  String name{};
  Repeated<std::int64_t> sizes{};
  Repeated<Job> steps{};
  Box<Job> next{};
  Map<String, Bytes> files{};
  Optional<double> budget{};
  Oneof<Case<"retries", std::int32_t>, Case<"fallback", Box<Job>>> plan{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Job, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, sizes), XLAWIRE_FIELD(3, steps),
                XLAWIRE_FIELD(4, next), XLAWIRE_FIELD(5, files), XLAWIRE_FIELD(6, budget),
                XLAWIRE_CASE(7, plan, retries), XLAWIRE_CASE(70000, plan, fallback));

std::array<Byte, 65536> memory;
std::array<Byte, 1024> encoding;
std::array<Byte, 1024> run;
bool has_failed = false;

template <class T>
void check(const T& holds, std::size_t line = __builtin_LINE()) {
  if (!holds && !std::exchange(has_failed, true)) send_number(line);
}

void build(Job& job, Buffer& buffer) {
  check(job.name.assign(buffer, "-train") && job.name.append(buffer, "ing"));
  check(job.name.erase(0, 1) == "training" && job.name.at(1) == 'r');
  check(job.sizes.push_back(buffer, -1) && job.sizes.resize(buffer, 300) && job.sizes.at(0) == -1);
  check(job.steps.resize(buffer, 3) && job.steps[1].name.resize(buffer, 2, 'x'));
  job.steps.erase(job.steps.begin());
  check(job.next.mut(buffer)->name.assign(buffer, "next"));
  for (const char* key : {"b", "c", "a"}) check(job.files.mut(buffer, key)->assign(buffer, key));
  check(job.files.erase("c") == 1 && job.files.at("a") == "a");
  job.budget = 0.5;
  job.plan.set<"retries">(3);
  job.plan.mut<"fallback">(buffer)->budget.mut() = job.budget.value();
}

void decode_and_merge(const Job& job, std::span<const Byte> bytes, Buffer& buffer) {
  const std::size_t before = buffer.used();
  Job decoded = decode<Job>(bytes, buffer).value();
  check(decoded == job && memory_needed<Job>(bytes) == buffer.used() - before + 7);
  check(decoded.next.mut(buffer)->name.append(buffer, "!") && decoded != job);
  check(merge(decoded, bytes, buffer) && decoded.steps.size() == 4 && decoded.next == job.next);
  clear(decoded);
  check(merge_from(decoded, job, buffer) && copy(decoded, buffer) == job);
  Reader reader(bytes);
  const Tag tag = reader.read_tag().value();
  check(merge_field(decoded, tag.number, tag.wire_type, reader, buffer));

  std::size_t printed = 0;
  decode<Job>(bytes.first(3), buffer).error().print([&](auto piece) { printed += piece.size(); });
  check(printed == std::string_view("1: field runs past the end of its message at byte 1").size());
}

void read_views(const Job& job, std::span<const Byte> bytes, Buffer& buffer) {
  const View<Job> viewed = view<Job>(bytes);
  check(viewed.get<&Job::next, &Job::name>() == "next" && viewed.has<&Job::budget>() == true);
  check(viewed.get<&Job::sizes>().at(0) == -1 && viewed.get<&Job::steps>().count() == 2);
  check(viewed.get<&Job::files>().at("b") == "b");
  check(viewed.get<&Job::plan>()->get<"fallback">()->decode(buffer) == job.plan.get<"fallback">());
}

void stream(const Job& job, Buffer& buffer) {
  std::size_t written = 0;
  std::array<Byte, 16> chunk{};
  StreamWriter writer{[&](std::span<const Byte> bytes) {
                        for (const Byte byte : bytes) run[written++] = byte;
                        return true;
                      },
                      chunk};
  check(encode_length_delimited(job, writer) && scratch_needed(job) == 6);
  std::size_t read = 0;
  StreamReader reader(
      [&](std::span<Byte> room) { return read == written ? 0 : (room[0] = run[read++], 1); },
      encoding);
  check(decode_length_delimited<Job>(reader, buffer) == job);
  check(reader.skip().error_or({}).code == ErrorCode::kEndOfInput);
}

}  // namespace

bool serve() {
  Buffer lasting{std::span(memory).first(4096)};
  Buffer buffer{std::span(memory).subspan(4096)};
  Job job;
  build(job, lasting);
  const auto bytes = std::span(encoding).first(encode(job, encoding).value());
  check(bytes.size() == encoded_len(job));
  read_views(job, bytes, buffer);
  decode_and_merge(job, bytes, buffer);
  stream(job, buffer);
  return !has_failed;
}
