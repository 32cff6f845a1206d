#include "io/terminal.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>

#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

constexpr std::int64_t kQuietMs = 500;
constexpr std::int64_t kUpdateMs = 100;
constexpr const char* kClearLine = "\r\x1b[K";

std::int64_t now_ms() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace

std::string concat(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

Failure system_failure(std::string_view subject) {
  return Failure(concat({subject, ": ", std::strerror(errno)}));
}

std::string size_text(std::size_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  auto size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; size >= 1024; size /= 1024) ++prefix;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %ciB", size, *prefix);
  return text.data();
}

void say(std::string_view message) {
  std::fprintf(stderr, "xlawire: %s\n", printable(message).c_str());
}

void say(const Failure& failure) {
  say(failure.what());
  if (!failure.excerpt.empty()) std::fprintf(stderr, "%s\n", failure.excerpt.c_str());
}

bool for_each_file(const std::vector<std::string>& paths,
                   const std::function<bool(const std::string&)>& work) {
  std::size_t done = 0;
  for (const std::string& path : paths) {
    try {
      if (work(path)) ++done;
    } catch (const Failure& failure) {
      say(failure);
    } catch (const std::bad_alloc&) {
      say(concat({path, ": out of memory"}));
    }
  }
  return done == paths.size();
}

Progress::Progress(std::string activity)
    : activity_(std::move(activity)),
      next_update_ms_(now_ms() + kQuietMs),
      on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_) std::fputs(kClearLine, stderr);
}

void Progress::add(std::size_t bytes) {
  done_ += bytes;
  if (!on_terminal_ || now_ms() < next_update_ms_) return;
  next_update_ms_ = now_ms() + kUpdateMs;
  shown_ = true;
  std::fprintf(stderr, "%s%s: %s", kClearLine, activity_.c_str(), size_text(done_).c_str());
}

}  // namespace xlawire::tool
