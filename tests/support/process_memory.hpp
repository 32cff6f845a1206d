// What Linux says about the memory of this process.
#pragma once

#include <cstddef>
#include <fstream>
#include <stdexcept>
#include <string>

namespace xlawire::testing {

/// A line of /proc/self/status, such as `RssAnon`.
inline std::size_t process_bytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name + ":") continue;
  std::size_t kibibytes = 0;
  if (!(status >> kibibytes)) throw std::runtime_error("cannot read " + name);
  return kibibytes * 1024;
}

}  // namespace xlawire::testing
