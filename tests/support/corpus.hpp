// The real XLA files that tests, fuzzers and benchmarks read.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ios>
#include <map>
#include <string>
#include <vector>

namespace xlawire::testing {

/// The path of a file under tests/data.
inline std::filesystem::path data_path(const std::filesystem::path& relative) {
  return XLAWIRE_DATA_DIR / relative;
}

/// The whole file. Throws if it cannot be read.
inline std::string read_file(const std::filesystem::path& path) {
  std::string bytes(static_cast<std::size_t>(std::filesystem::file_size(path)), '\0');
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

/// A file `<name>.<type>.pb` that holds one bare message.
struct CorpusFile {
  std::string name;
  std::string type;
  std::filesystem::path path;
};

/// The bare messages in `folders`, in order of file name. Of equal names the first counts.
inline std::vector<CorpusFile> corpus_files(const std::vector<std::filesystem::path>& folders) {
  std::map<std::filesystem::path, std::filesystem::path> paths;
  for (const auto& folder : folders) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".pb") paths.emplace(entry.path().stem(), entry.path());
    }
  }
  std::vector<CorpusFile> files;
  for (const auto& [stem, path] : paths) {
    if (!stem.has_extension() || stem.stem().extension() == ".framed") continue;
    files.push_back({stem.stem().string(), stem.extension().string().substr(1), path});
  }
  return files;
}

/// tests/data/corpus, and the folder that the environment variable XLAWIRE_CORPUS names.
inline std::vector<std::filesystem::path> corpus_folders() {
  std::vector folders{data_path("corpus")};
  const char* further = std::getenv("XLAWIRE_CORPUS");
  if (further != nullptr && *further != '\0') folders.emplace_back(further);
  return folders;
}

/// The bare messages in corpus_folders().
inline std::vector<CorpusFile> corpus_files() { return corpus_files(corpus_folders()); }

}  // namespace xlawire::testing
