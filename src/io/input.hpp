// The bytes of a file or of standard input, unzipped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace xlawire::tool {

/// Tensors of zeros shrink as much as any gzip bomb does, so only the size is limited. The largest
/// message that XLA gzips has 2 GiB.
inline constexpr std::uint64_t kDefaultMaxUnzipped = std::uint64_t{16} << 30;

class Input {
 public:
  /// Maps a plain file, and reads a pipe or a gzip into memory. `-` is standard input.
  explicit Input(const std::string& path, std::uint64_t max_unzipped = kDefaultMaxUnzipped);

  [[nodiscard]] std::span<const unsigned char> bytes() const { return {data_.get(), size_}; }
  [[nodiscard]] bool was_gzipped() const { return was_gzipped_; }

  /// Lets the system take back the pages of a mapped file that have been read.
  void forget_pages() const;

 private:
  struct Release {
    std::size_t mapped;  ///< 0 for memory from `malloc`.
    void operator()(unsigned char* data) const;
  };

  Input() = default;
  void load(int file);
  void unzip(std::uint64_t limit);
  std::span<unsigned char> spare_room();

  std::unique_ptr<unsigned char, Release> data_{nullptr, Release{0}};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  bool was_gzipped_ = false;
};

}  // namespace xlawire::tool
