// What each fuzzer defines, and how it reports a finding.
#pragma once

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

}  // namespace xlawire::fuzz
