// Takes a dumped run apart, so that it can be run again. Writes module.pb and arg0.npy, ... from
// the unoptimised snapshot, and the recorded result, recorded0.npy, ..., from the HloSnapshot.
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <xlawire/tensor/tensor.hpp>
#include <xlawire/xlawire.hpp>

#include "files.hpp"

namespace {

// XLA writes a framed snapshot or a bare message under the same file name. The framed form goes
// first, because all its lengths must add up, whereas many byte strings decode as a message.
xlawire::HloUnoptimizedSnapshot read_unoptimized(const std::string& path) {
  const std::string bytes = read_file(path);
  auto framed = xlawire::decode_framed(bytes);
  if (framed) return *std::move(framed);
  auto bare = xlawire::decode<xlawire::HloUnoptimizedSnapshot>(bytes);
  if (bare && bare->hlo_module) return *std::move(bare);
  throw std::runtime_error(path + " is neither a framed snapshot (" + framed.error().message() +
                           ") nor a bare one (" +
                           (bare ? "it lacks a module" : bare.error().message()) + ")");
}

void write_arrays(const std::string& stem, std::span<const xlawire::LiteralProto> arrays) {
  for (int index = 0; const auto& array : arrays) {
    write_file(stem + std::to_string(index++) + ".npy", xlawire::to_npy(array).value());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: replay_snapshot UNOPTIMIZED.pb SNAPSHOT.pb");

  const auto before = read_unoptimized(argv[1]);
  write_file("module.pb", xlawire::encode(*before.hlo_module).value());
  if (!before.partitions.empty()) write_arrays("arg", before.partitions.at(0).arguments);

  const auto after = xlawire::decode<xlawire::HloSnapshot>(read_file(argv[2])).value();
  const xlawire::LiteralProto& result = *after.result;
  const bool is_tuple = result.shape->element_type == xlawire::PrimitiveType::kTuple;
  write_arrays("recorded", is_tuple ? std::span(result.tuple_literals) : std::span(&result, 1));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
