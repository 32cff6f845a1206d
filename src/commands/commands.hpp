// The commands and their arguments. Each throws `Failure` if it cannot do its job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/input.hpp"

namespace xlawire::tool {

struct ReadOptions {
  /// With none, the content decides.
  std::string type;
  std::uint64_t max_unzipped = kDefaultMaxUnzipped;
};

/// A file, or `-` for standard input.
struct Source {
  std::string path;
  ReadOptions options;
};

struct InfoOptions {
  std::vector<std::string> paths;
  ReadOptions reading;
  bool json = false;
};

/// Goes on after a bad file, and then returns false.
bool info(const InfoOptions& options);

enum class Syntax { kBinary, kText, kJson };

struct ConvertOptions {
  Source source;
  std::string output = "-";
  /// With none, the name of the output decides.
  std::optional<Syntax> syntax;
  std::string field;
  bool strip_metadata = false;
  bool drop_unknown = false;
  bool drop_nan_payloads = false;
};

/// Also serves `print`, which converts to standard output.
void convert(const ConvertOptions& options);

struct TensorsOptions {
  Source source;
  std::string folder;
  /// Whether the tensors of an earlier run may go.
  bool replace = false;
};

void tensors(const TensorsOptions& options);

/// Prints what the structs lack of the `FileDescriptorSet` in a file.
void schema_diff(const std::string& path);

}  // namespace xlawire::tool
