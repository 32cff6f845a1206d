// libFuzzer's entry points. `--seeds=FOLDER` writes the fuzzer's seeds there before it starts.
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

#include "fuzzer.hpp"

namespace {

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (int index = 0; const std::string& seed : xlawire::fuzz::seeds()) {
    std::ofstream file(folder / std::to_string(index++), std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << seed;
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view kOption = "--seeds=";
  for (const std::string_view argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
    if (argument.starts_with(kOption)) write_seeds(argument.substr(kOption.size()));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  xlawire::fuzz::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
