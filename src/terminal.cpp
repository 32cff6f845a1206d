#include "terminal.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <utility>

#include "xlawire/wire/utf8.hpp"

namespace xlawire::tool {
namespace {

constexpr std::int64_t kQuietMs = 500;
constexpr std::int64_t kUpdateMs = 100;
constexpr const char* kClearLine = "\r\x1b[K";

std::int64_t now_ms() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

bool steers_terminal(unsigned code) {
  const auto within = [code](unsigned first, unsigned last) {
    return code >= first && code <= last;
  };
  // After the control codes: line separators, and the marks of right-to-left text.
  return code < 0x20 || within(0x7f, 0x9f) || code == 0x61c || within(0x200e, 0x200f) ||
         within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

std::string escaped(std::string_view text, bool as_json) {
  std::string out;
  while (!text.empty()) {
    const detail::ByteSpan rest = detail::byte_span(text);
    const std::size_t size = detail::utf8_character_size(rest.data(), rest.data() + rest.size());
    unsigned code = size > 1 ? rest[0] & (0x7fU >> size) : rest[0];
    for (std::size_t i = 1; i < size; ++i) code = code << 6 | (rest[i] & 0x3fU);

    if (size != 0 && !steers_terminal(code)) {
      if (as_json && (code == '"' || code == '\\')) out += '\\';
      out += text.substr(0, size);
    } else {
      std::array<char, 12> escape{};
      if (as_json && size == 0) code = 0xfffd;
      std::snprintf(escape.data(), escape.size(), as_json || size > 1 ? "\\u%04x" : "\\x%02x",
                    code);
      out += escape.data();
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return out;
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

std::string printable(std::string_view text) { return escaped(text, false); }

std::string json_string(std::string_view text) { return concat({"\"", escaped(text, true), "\""}); }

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
