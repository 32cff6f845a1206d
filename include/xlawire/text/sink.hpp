// Where printed text goes, a chunk at a time.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "xlawire/reflect/schema.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Borrows a function that takes each chunk of text in turn. If that returns false, printing stops.
class TextSink {
 public:
  static constexpr std::size_t kMaxChunkSize = std::size_t{32} << 10;

  template <std::invocable<std::string_view> Function>
    requires(!std::same_as<std::remove_cvref_t<Function>, TextSink>)
  TextSink(Function&& function) noexcept
      : function_(&function), call_([](const void* erased, std::string_view chunk) {
          auto& target =
              *static_cast<std::remove_reference_t<Function>*>(const_cast<void*>(erased));
          if constexpr (std::is_constructible_v<bool, decltype(target(chunk))>) {
            return static_cast<bool>(target(chunk));
          } else {
            target(chunk);
            return true;
          }
        }) {}

  bool operator()(std::string_view chunk) const { return call_(function_, chunk); }

 private:
  const void* function_;
  bool (*call_)(const void* function, std::string_view chunk);
};

namespace detail {

/// Appends to a string that collects printed text. Doubling its capacity would spend more time on
/// copies and page faults than on printing, so it grows fourfold while it is small.
inline void append_chunk(std::string& text, std::string_view chunk) {
  constexpr std::size_t kLastLargeStep = std::size_t{64} << 20;
  if (!text.empty() && text.capacity() - text.size() < chunk.size()) {
    text.reserve(saturating_multiply(text.size(), text.size() <= kLastLargeStep ? 4 : 2));
  }
  text += chunk;
}

/// Gathers small pieces into chunks for a sink.
class ChunkWriter {
 public:
  explicit ChunkWriter(TextSink sink) noexcept : sink_(sink) {}
  ChunkWriter(const ChunkWriter&) = delete;
  ChunkWriter& operator=(const ChunkWriter&) = delete;

  /// Whether the sink has refused a chunk. It then gets no more.
  [[nodiscard]] bool stopped() const noexcept { return stopped_; }

  /// Calls `write(cursor)`, which may fill `most` bytes and returns the end of those that count.
  template <class Write>
  XLAWIRE_INLINE void put_with(std::size_t most, Write write) {
    if (chunk_.size() - size_ < most) [[unlikely]] {
      flush();
    }
    size_ = static_cast<std::size_t>(write(chunk_.data() + size_) - chunk_.data());
  }

  XLAWIRE_INLINE void put(char c) {
    put_with(1, [c](char* at) {
      *at = c;
      return at + 1;
    });
  }

  XLAWIRE_INLINE void put(std::string_view text) {
    if (text.size() > chunk_.size()) return put_by_character(text);
    put_with(text.size(), [text](char* at) { return std::copy_n(text.data(), text.size(), at); });
  }

  /// For a name from a `FieldSchema`, whose padding allows a copy of fixed size.
  XLAWIRE_INLINE void put_name(std::string_view name) {
    if (name.size() > kNamePadding) return put(name);
    put_with(kNamePadding, [name](char* at) {
      std::memcpy(at, name.data(), kNamePadding);
      return at + name.size();
    });
  }

  XLAWIRE_INLINE void put_spaces(std::size_t count) {
    constexpr std::size_t kAtOnce = 32;
    for (std::size_t step = 0; count != 0; count -= step) {
      step = std::min(count, kAtOnce);
      put_with(kAtOnce, [step](char* at) {
        std::memset(at, ' ', kAtOnce);
        return at + step;
      });
    }
  }

  /// Calls `write()`, and returns what that has put. Empty if a part has gone to the sink.
  std::string_view echo(const auto& write) {
    const std::size_t start = size_;
    has_flushed_ = false;
    write();
    return has_flushed_ ? std::string_view()
                        : std::string_view(chunk_.data() + start, size_ - start);
  }

  /// Returns whether the sink has taken everything.
  XLAWIRE_NOINLINE bool flush() {
    has_flushed_ = true;
    if (!stopped_ && size_ != 0) stopped_ = !sink_({chunk_.data(), size_});
    size_ = 0;
    return !stopped_;
  }

 private:
  XLAWIRE_COLD void put_by_character(std::string_view text) {
    for (const char c : text) put(c);
  }

  TextSink sink_;
  std::size_t size_ = 0;
  bool stopped_ = false;
  bool has_flushed_ = false;
  std::array<char, TextSink::kMaxChunkSize> chunk_;
};

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI
