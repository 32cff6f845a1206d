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

struct FilesOptions {
  std::vector<std::string> paths;
  ReadOptions reading;
};

// These go on after a bad file, and then return false.
bool info(const FilesOptions& options, bool as_json);
bool check(const FilesOptions& options);

enum class Syntax { kBinary, kText, kJson, kHlo };
enum class Ids { kDense, kInt };

struct ConvertOptions {
  Source source;
  std::string output = "-";
  /// With none, the name of the output decides.
  std::optional<Syntax> syntax;
  std::string field;
  bool strip_metadata = false;
  bool drop_unknown = false;
  bool drop_nan_payloads = false;
  /// Set by `print`, which shows HLO as XLA does, and need not keep everything.
  bool is_for_reading = false;
  bool large_constants = false;
  bool zero_elided = false;
  std::optional<Ids> renumber;
};

/// Also serves `print`, which converts to standard output.
void convert(ConvertOptions options);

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
