// Files that appear whole or not at all.
#pragma once

#include <list>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace xlawire::tool {

/// Makes signals remove unfinished files, and a closed pipe end the program quietly.
void handle_signals();

/// Writes to standard output at once.
void print(std::string_view text);

/// Writes beside `path`, and takes its place on `commit()`. A device, a pipe, a descriptor such
/// as `/dev/fd/3`, and `-`, which is standard output, are written directly.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Removes what has not been committed.
  ~Output();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] bool is_file() const { return !target_.empty(); }

  /// Compresses all that is written from here on.
  void start_gzip();
  void write(std::string_view bytes);
  /// Ends the writing, so that many outputs can wait for their `commit()`.
  void close();
  void commit();

 private:
  void open_beside(const std::string& path);

  std::string name_;
  std::string target_;
  std::list<std::string>::iterator temporary_;
  int file_ = -1;
  gzFile_s* zipper_ = nullptr;
  bool replaces_ = false;
};

}  // namespace xlawire::tool
