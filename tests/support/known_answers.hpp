// What libprotobuf answers, for programs that cannot link it. oracle_test checks all of it.
#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "support/corpus.hpp"
#include "support/random_input.hpp"
#include "support/wire_bytes.hpp"

namespace xlawire::testing {

/// A line of wire-cases.tsv.
struct WireCase {
  std::string type;
  std::string input;
  std::optional<std::string> reencoded;  ///< Absent if the input is refused.
  std::string what;
};

inline std::vector<WireCase> wire_cases() {
  const auto bytes = [](const std::string& hex) { return hex == "-" ? "" : from_hex(hex); };
  std::istringstream lines(read_file(data_path("wire-cases.tsv")));
  std::vector<WireCase> cases;
  std::string what;
  std::getline(lines, what);
  for (std::string type, in, out; std::getline(lines >> type >> in >> out, what);) {
    cases.push_back(
        {type, bytes(in), out == "reject" ? std::nullopt : std::optional(bytes(out)), what});
  }
  return cases;
}

/// The checksum of many random `EveryKind` inputs, each passed through `reencode`.
inline std::uint64_t checksum_of_random_inputs(auto reencode) {
  std::string all;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    all += reencode(padded(random_input(message_type("EveryKind"), seed)));
  }
  return checksum(all);
}
inline constexpr std::uint64_t kChecksumOfRandomInputs = 12011369096721334524U;

}  // namespace xlawire::testing
