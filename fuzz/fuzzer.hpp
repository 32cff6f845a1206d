// What each fuzzer defines, and how it reports a finding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

namespace xlawire::fuzz {

/// The inputs to start from, made from tests/data.
std::vector<std::string> seeds();

/// Runs one input, which fills a heap block of exactly its size.
void check_input(std::string_view input);

/// Stops the program unless `holds`, so that libFuzzer saves the input.
inline void require(bool holds, std::string_view claim,
                    std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::cerr << where.file_name() << ':' << where.line() << ": does not hold: " << claim << '\n';
  std::abort();
}

/// The same for two encodings, which it shows from just before their first difference.
inline void require_equal(std::string_view ours, std::string_view expected, std::string_view claim,
                          std::source_location where = std::source_location::current()) {
  if (ours == expected) return;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(ours, expected).in1 - ours.begin());
  for (const std::string_view bytes : {ours, expected}) {
    for (const char byte : bytes.substr(same - std::min<std::size_t>(same, 8), 48)) {
      std::fprintf(stderr, "%02x", static_cast<unsigned char>(byte));
    }
    std::cerr << " of " << bytes.size() << " bytes\n";
  }
  require(false, claim, where);
}

}  // namespace xlawire::fuzz
