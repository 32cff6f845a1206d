#include "io/input.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "io/terminal.hpp"

namespace xlawire::tool {
namespace {

constexpr std::size_t kStep = std::size_t{1} << 20;

bool starts_gzip(std::span<const unsigned char> bytes) {
  return bytes.size() >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b;
}

}  // namespace

void Input::Release::operator()(unsigned char* data) const {
  mapped != 0 ? void(munmap(data, mapped)) : std::free(data);
}

Input::Input(const std::string& path, std::uint64_t max_unzipped) {
  if (path == "-") {
    load(STDIN_FILENO);
  } else {
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
    if (!file) throw Failure(std::strerror(errno));
    load(fileno(file.get()));
  }
  if (!starts_gzip(bytes())) return;
  unzip(max_unzipped);
  if (starts_gzip(bytes())) throw Failure("this is gzipped twice; unzip it first");
}

void Input::forget_pages() const {
  if (data_.get_deleter().mapped != 0) madvise(data_.get(), size_, MADV_DONTNEED);
}

void Input::load(int file) {
  struct stat status = {};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && lseek(file, 0, SEEK_CUR) == 0) {
    const auto size = static_cast<std::size_t>(status.st_size);
    if (void* map = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0); map != MAP_FAILED) {
      data_ = {static_cast<unsigned char*>(map), Release{size}};
      size_ = size;
      return;
    }
  }
  for (Progress progress("reading");;) {
    const std::span room = spare_room();
    const ssize_t count = read(file, room.data(), room.size());
    if (count == 0) return;
    if (count < 0) throw Failure(std::strerror(errno));
    size_ += static_cast<std::size_t>(count);
    progress.add(static_cast<std::size_t>(count));
  }
}

// `realloc` moves the pages of a large block instead of copying them.
std::span<unsigned char> Input::spare_room() {
  if (size_ == capacity_) {
    capacity_ += std::max(capacity_ / 2, kStep);
    unsigned char* old = data_.release();
    auto* grown = static_cast<unsigned char*>(std::realloc(old, capacity_));
    data_.reset(grown != nullptr ? grown : old);
    if (grown == nullptr) throw std::bad_alloc();
  }
  return {data_.get() + size_, std::min(capacity_ - size_, kStep)};
}

void Input::unzip(std::uint64_t limit) {
  constexpr int kGzipOnly = MAX_WBITS + 16;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);

  Input plain;
  Progress progress("unzipping");
  for (std::span rest = bytes();;) {
    const std::span room = plain.spare_room();
    stream.next_in = rest.data();
    stream.avail_in = static_cast<uInt>(std::min(rest.size(), kStep));
    stream.next_out = room.data();
    stream.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest = rest.subspan(static_cast<std::size_t>(stream.next_in - rest.data()));
    plain.size_ += room.size() - stream.avail_out;
    progress.add(room.size() - stream.avail_out);

    if (plain.size_ > limit) {
      throw Failure(
          concat({"the gzip expands past the limit of ", size_text(static_cast<std::size_t>(limit)),
                  "; raise that with --max-unzipped, or unzip the file first"}));
    }
    if (status == Z_OK) continue;
    if (status == Z_BUF_ERROR) throw Failure("the gzip is cut off");
    if (status != Z_STREAM_END) {
      throw Failure(concat({"the gzip is corrupt: ", stream.msg ? stream.msg : zError(status)}));
    }
    // Another member may follow, or zeros that fill a block.
    if (std::ranges::all_of(rest, [](unsigned char byte) { return byte == 0; })) break;
    inflateReset(&stream);
  }
  *this = std::move(plain);
  was_gzipped_ = true;
}

}  // namespace xlawire::tool
