#include "output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "terminal.hpp"

namespace xlawire::tool {
namespace {

/// The unfinished files. Signal handlers read it, so it changes only under a `SignalGuard`.
std::list<std::string> temporaries;

class SignalGuard {
 public:
  SignalGuard() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

void clean_up_and_die(int number) {
  for (const std::string& path : temporaries) unlink(path.c_str());
  if (number == SIGBUS) {
    constexpr std::string_view kMessage = "xlawire: the input shrank or failed while it was read\n";
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(1);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void write_all(int file, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count < 0) throw system_failure(name);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// Where symbolic links lead, whether or not a file is there.
std::string follow_links(std::string path) {
  std::array<char, PATH_MAX> link{};
  for (ssize_t size = 0; (size = readlink(path.c_str(), link.data(), link.size())) > 0;) {
    path = (link[0] == '/' ? "" : folder_of(path)).append(link.data(), std::size_t(size));
  }
  return path;
}

bool is_standard_output(const struct stat& file) {
  struct stat out = {};
  return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file.st_dev && out.st_ino == file.st_ino;
}

}  // namespace

void handle_signals() {
  // The write then fails, and is reported like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGPIPE, SIGBUS}) std::signal(number, clean_up_and_die);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (std::signal(number, clean_up_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void print(std::string_view text) { write_all(STDOUT_FILENO, text, "standard output"); }

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat old = {};
  replaces_ = path != "-" && stat(path.c_str(), &old) == 0;
  if (path == "-" || (replaces_ && path.starts_with("/dev/") && is_standard_output(old))) {
    file_ = dup(STDOUT_FILENO);
  } else if (replaces_ && !S_ISREG(old.st_mode)) {
    file_ = open(path.c_str(), O_WRONLY);
  } else if (replaces_ ? access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty()) {
    open_beside(follow_links(path));
  }
  if (file_ < 0) throw system_failure(name_);
  if (!is_file()) return;

  const mode_t mask = umask(0);
  umask(mask);
  // Some file systems have no owners or modes, and only root may give a file away.
  [[maybe_unused]] const bool owned = replaces_ && fchown(file_, old.st_uid, old.st_gid) == 0;
  fchmod(file_, replaces_ ? old.st_mode & 0777 : 0666 & ~mask);
}

void Output::open_beside(const std::string& path) {
  const SignalGuard guard;
  std::string temporary = folder_of(path) + ".xlawire-XXXXXX";
  file_ = mkstemp(temporary.data());
  if (file_ < 0) throw system_failure(name_);
  temporary_ = temporaries.insert(temporaries.end(), std::move(temporary));
  target_ = path;
}

Output::~Output() {
  if (file_ >= 0) ::close(file_);
  if (!is_file()) return;
  const SignalGuard guard;
  unlink(temporary_->c_str());
  temporaries.erase(temporary_);
}

bool Output::is_terminal() const { return isatty(file_) != 0; }

void Output::write(std::string_view bytes) { write_all(file_, bytes, name_); }

void Output::close() {
  if (file_ < 0) return;
  // The old file must outlast a crash until the new one is on the disk.
  if (is_file() && replaces_ && fsync(file_) != 0) throw system_failure(name_);
  if (::close(std::exchange(file_, -1)) != 0) throw system_failure(name_);
}

void Output::commit() {
  close();
  if (!is_file()) return;
  const SignalGuard guard;
  if (std::rename(temporary_->c_str(), target_.c_str()) != 0) throw system_failure(name_);
  temporaries.erase(temporary_);
  target_.clear();
}

}  // namespace xlawire::tool
