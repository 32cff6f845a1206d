#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/terminal.hpp"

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

namespace fs = std::filesystem;

/// Without symbolic links; empty if there is no such folder.
fs::path real_folder_of(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path.has_parent_path() ? path.parent_path() : ".", error);
}

/// Whether a path stands for a file that some process has open, as `/dev/fd/3` does.
bool is_descriptor(const fs::path& path) {
  const fs::path folder = real_folder_of(path);
  return folder == "/dev/fd" ||
         (folder.native().starts_with("/proc/") && folder.filename() == "fd");
}

/// Where symbolic links lead, whether or not a file is there. Stops at a descriptor, because
/// whoever holds that would not see a new file under the old name.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links != kMostLinks && !is_descriptor(path); ++links) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / target;
  }
  return path;
}

/// A copy of our own descriptor shares its position, so later writers go on where we stop.
/// Another process's can only be opened anew.
int open_descriptor(const fs::path& path) {
  const std::string name = path.filename().native();
  int number = -1;
  const char* end = name.data() + name.size();
  const bool is_ours = real_folder_of(path) == real_folder_of("/dev/fd/0") &&
                       std::from_chars(name.data(), end, number).ptr == end;
  return is_ours ? dup(number) : open(path.c_str(), O_WRONLY | O_APPEND);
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
  const fs::path target = follow_links(path);
  struct stat old = {};
  replaces_ = path != "-" && stat(path.c_str(), &old) == 0;
  const bool is_new = !replaces_ && errno == ENOENT && !path.empty();
  if (path == "-") {
    file_ = dup(STDOUT_FILENO);
  } else if (is_descriptor(target)) {
    file_ = open_descriptor(target);
  } else if (!is_new && !S_ISREG(old.st_mode)) {
    file_ = open(path.c_str(), O_WRONLY);
  } else if (is_new || access(path.c_str(), W_OK) == 0) {
    open_beside(target.native());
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
  std::string temporary = fs::path(path).replace_filename(".xlawire-XXXXXX").native();
  file_ = mkstemp(temporary.data());
  if (file_ < 0) throw system_failure(name_);
  temporary_ = temporaries.insert(temporaries.end(), std::move(temporary));
  target_ = path;
}

void Output::start_gzip() {
  // zlib closes the descriptor that it is given, and ours must stay open for `fsync`.
  zipper_ = gzdopen(dup(file_), "wb");
  if (zipper_ == nullptr) throw system_failure(name_);
}

Output::~Output() {
  if (zipper_ != nullptr) gzclose(zipper_);
  if (file_ >= 0) ::close(file_);
  if (!is_file()) return;
  const SignalGuard guard;
  unlink(temporary_->c_str());
  temporaries.erase(temporary_);
}

bool Output::is_terminal() const { return isatty(file_) != 0; }

void Output::write(std::string_view bytes) {
  if (zipper_ == nullptr) return write_all(file_, bytes, name_);
  if (gzfwrite(bytes.data(), 1, bytes.size(), zipper_) != bytes.size()) throw system_failure(name_);
}

void Output::close() {
  if (file_ < 0) return;
  if (zipper_ != nullptr && gzclose(std::exchange(zipper_, nullptr)) != Z_OK) {
    throw system_failure(name_);
  }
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
