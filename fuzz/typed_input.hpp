// The input of the fuzzers that compare with libprotobuf: a message type, two bytes that vary the
// checks, and a payload.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/mutator.hpp"
#include "reference/samples.hpp"
#include "support/registry.hpp"

namespace xlawire::fuzz {

struct TypedInput {
  static constexpr std::size_t kHeaderSize = 3;

  /// A missing header reads as zeros.
  explicit TypedInput(std::string_view input)
      : payload(input.substr(std::min(input.size(), kHeaderSize))) {
    std::copy_n(input.begin(), input.size() - payload.size(), header.begin());
  }

  [[nodiscard]] const testing::RegisteredType& type() const {
    const auto types = testing::message_types();
    return types[std::min<std::size_t>(header[0], types.size() - 1)];
  }
  [[nodiscard]] std::size_t variation() const { return header[1] + 256U * header[2]; }

  std::array<unsigned char, kHeaderSize> header{};
  std::string_view payload;
};

/// A copy in a heap block of exactly its size, so that a read past either end is caught.
class ExactCopy {
 public:
  explicit ExactCopy(std::string_view bytes) : bytes_(bytes.begin(), bytes.end()) {}
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::vector<char> bytes_;
};

/// One input for each sample, and a few for each type, with the payload `make_payload(message)`.
std::vector<std::string> typed_seeds(auto make_payload) {
  const auto types = testing::message_types();
  Random random;
  std::vector<Sample> all = samples();
  for (const testing::RegisteredType& type : types) {
    // The fuzzer favours what it has many seeds of.
    for (int i = type.name == "EveryKind" ? 40 : 1; i != 0; --i) {
      all.push_back({type.full_name, full_message(type.full_name, random)});
    }
  }
  std::vector<std::string> inputs;
  for (const Sample& sample : all) {
    const auto index =
        std::ranges::find(types, sample.type, &testing::RegisteredType::full_name) - types.begin();
    const std::string header{static_cast<char>(index), static_cast<char>(random()),
                             static_cast<char>(random())};
    inputs.push_back(header + make_payload(sample.bytes));
  }
  return inputs;
}

/// The body of a custom mutator. Mostly it makes the payload `change(input, random)`.
std::size_t mutate_typed(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed,
                         auto change) {
  Random random(seed);
  if (random() % 10 == 0) return LLVMFuzzerMutate(data, size, max_size);
  TypedInput input({reinterpret_cast<const char*>(data), size});
  if (random() % 4 == 0) input.header[1 + random() % 2] = static_cast<unsigned char>(random());
  const std::string bytes =
      std::string(input.header.begin(), input.header.end()) + change(input, random);
  if (bytes.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(bytes, data);
  return bytes.size();
}

}  // namespace xlawire::fuzz
