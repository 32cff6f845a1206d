// Whole files for the examples. Both functions throw on failure.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

inline std::string read_file(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(bytes.data(), std::ssize(bytes));
  return bytes;
}

inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << bytes << std::flush;
}
