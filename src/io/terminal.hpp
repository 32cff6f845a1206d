// What the command tells its user: failures, notes and progress.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace xlawire::tool {

/// A job cannot be done. `what()` says why, for the user.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
  /// Lines to show below the message, which are safe on a terminal.
  std::string excerpt{};
};

/// The command line is wrong, whatever the files hold.
struct Misuse : std::runtime_error {
  using runtime_error::runtime_error;
};

std::string concat(std::initializer_list<std::string_view> pieces);

/// `subject`, and what `errno` says.
Failure system_failure(std::string_view subject);

/// As in `3.7 MiB`.
std::string size_text(std::size_t bytes);

/// Writes one line to standard error.
void say(std::string_view message);
void say(const Failure& failure);

/// Runs `work` on each file, and reports a failure instead of ending. Returns whether all went
/// well.
bool for_each_file(const std::vector<std::string>& paths,
                   const std::function<bool(const std::string&)>& work);

/// Counts bytes on standard error, if that is a terminal and the work takes long.
class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void add(std::size_t bytes);

 private:
  std::string activity_;
  std::size_t done_ = 0;
  std::int64_t next_update_ms_;
  bool on_terminal_;
  bool shown_ = false;
};

}  // namespace xlawire::tool
