// Notices a field that a text gives twice, where protobuf would keep only the second value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/reflect/schema.hpp"
#include "xlawire/text/errors.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// For each open message, a bit for each member that has been given.
class GivenFields {
 public:
  /// Returns what the other calls take for this message.
  XLAWIRE_INLINE std::size_t open(const Schema& schema) {
    const std::size_t first = words_.size();
    for (std::size_t bits = 0; bits < schema.fields.size(); bits += kBits) words_.push_back(0);
    return first;
  }
  XLAWIRE_INLINE void close(std::size_t first) { words_.resize(first); }

  /// False if the field, or another case of its oneof, has been given before.
  XLAWIRE_INLINE bool mark(std::size_t first, const FieldSchema& field) noexcept {
    std::uint64_t& word = words_[first + field.member / kBits];
    const std::uint64_t bit = std::uint64_t{1} << (field.member % kBits);
    return (std::exchange(word, word | bit) & bit) == 0;
  }

 private:
  static constexpr std::size_t kBits = 64;
  std::vector<std::uint64_t> words_;
};

/// The reason for the error.
XLAWIRE_COLD inline std::string given_twice(const Schema& schema, const FieldSchema& field) {
  std::string others;
  for (const FieldSchema& other : schema.fields) {
    if (other.member == field.member && &other != &field)
      others += concatenate({", '", other.name, "'"});
  }
  if (!others.empty()) {
    return concatenate({"a oneof is given twice: only one of '", field.name, "'", others, " fits"});
  }
  return concatenate(
      {"'", field.name, "' is given twice", field.is_repeated() ? "" : ", but is not repeated"});
}

}  // namespace xlawire::inline XLAWIRE_ABI::detail
