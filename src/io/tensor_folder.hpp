// The folder that `tensors` writes to, which never mixes the tensors of two runs.
#pragma once

#include <filesystem>
#include <list>
#include <set>
#include <string>

#include "io/output.hpp"

namespace xlawire::tool {

class TensorFolder {
 public:
  /// Throws `Failure` if the folder has tensors already, unless they are to be replaced.
  TensorFolder(const std::string& path, bool replace);

  [[nodiscard]] bool has_new_files() const { return !files_.empty(); }

  /// Begins the file for a tensor such as `arg0` or `result.1`.
  Output& add(const std::string& tensor);
  /// Makes the new files appear, and removes the earlier tensors that are left.
  void commit();

 private:
  std::filesystem::path path_;
  std::set<std::filesystem::path> stale_;
  std::list<Output> files_;
};

}  // namespace xlawire::tool
