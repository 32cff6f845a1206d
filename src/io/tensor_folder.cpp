#include "io/tensor_folder.hpp"

#include <regex>
#include <system_error>

#include "io/terminal.hpp"

namespace xlawire::tool {
namespace {

namespace fs = std::filesystem;

/// Matches every name that `tensors` gives to a file.
bool is_tensor_name(const fs::path& name) {
  static const std::regex pattern(R"(((partition\d+\.)?arg\d+|result|literal)(\.\d+)*\.npy)");
  return std::regex_match(name.native(), pattern);
}

void check(const std::error_code& error, const fs::path& path) {
  if (error) throw Failure(concat({path.native(), ": ", error.message()}));
}

}  // namespace

TensorFolder::TensorFolder(const std::string& path, bool replace) : path_(path) {
  std::error_code error;
  const fs::directory_iterator entries(path_, error);
  if (error != std::errc::no_such_file_or_directory) check(error, path_);
  for (const fs::directory_entry& entry : entries) {
    if (!is_tensor_name(entry.path().filename())) continue;
    // Replacing these would touch files that are not ours.
    if (entry.is_symlink() || entry.is_directory()) {
      throw Failure(entry.path().native() + ": a link or folder has the name of a tensor; move it");
    }
    stale_.insert(entry.path());
  }
  if (replace || stale_.empty()) return;
  throw Failure(concat({path, ": the folder has tensors already, such as ",
                        stale_.begin()->filename().native(),
                        "; choose another, or use --replace to remove them"}));
}

Output& TensorFolder::add(const std::string& tensor) {
  std::error_code error;
  if (files_.empty()) fs::create_directories(path_, error);
  check(error, path_);
  const fs::path file = path_ / (tensor + ".npy");
  stale_.erase(file);
  return files_.emplace_back(file.native());
}

void TensorFolder::commit() {
  for (Output& file : files_) file.commit();
  for (const fs::path& file : stale_) {
    std::error_code error;
    fs::remove(file, error);
    check(error, file);
  }
}

}  // namespace xlawire::tool
