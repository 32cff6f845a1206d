// Why a file could not be opened, or a part of it not be selected.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "xlawire/base/result.hpp"
#include "xlawire/reflect/schema.hpp"
#include "xlawire/tensor/error.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class DumpErrorCode : std::uint8_t {
  kOtherFormat,      ///< Empty, or known not to be protobuf: MLIR, gzip and so on.
  kOtherMessage,     ///< A message that xlawire does not have, such as a profiler trace.
  kUnrecognised,     ///< Binary that fits no type closely. Naming its type may open it.
  kAmbiguous,        ///< The content does not settle the type; see `candidates`.
  kWrongType,        ///< Not the type that was named, but the one in `candidates`.
  kSeveralMessages,  ///< A list of messages, or joined files. Naming the type merges them.
  kCutOff,
  kMalformed,
  kUnknownNames,   ///< A text has names that the schema lacks, whose values would be lost.
  kUnknownFields,  ///< Metadata cannot be stripped safely while unknown fields stay.
  kNoSuchPart,     ///< A path does not lead to one part of the message.
  kOutOfMemory,    ///< Also past the default `Limits`.
};

struct DumpError {
  DumpErrorCode code{};
  std::string text{};
  /// The types that the content speaks for.
  std::vector<const Schema*> candidates{};
  /// Of an error in HLO text: the line, and below it a caret. Safe on a terminal.
  std::string excerpt{};

  [[nodiscard]] const std::string& message() const noexcept { return text; }
};

template <class T>
using DumpResult = Result<T, DumpError>;

namespace dump::detail {

using namespace xlawire::detail;

inline DumpError dump_error(const TensorError& error) {
  using enum DumpErrorCode;
  if (error.code == TensorErrorCode::kOutOfMemory) return {kOutOfMemory, error.text};
  return {error.code == TensorErrorCode::kCutOff ? kCutOff : kMalformed, error.text};
}

/// Leaves out the offset, since the bytes that are decoded are seldom those of the file.
inline DumpError dump_error(Error error) {
  const bool is_memory =
      error.code == ErrorCode::kOutOfMemory || error.code == ErrorCode::kMemoryLimit;
  error.offset = Error::kNoOffset;
  return {is_memory ? DumpErrorCode::kOutOfMemory : DumpErrorCode::kMalformed, error.message()};
}

}  // namespace dump::detail

}  // namespace xlawire::inline XLAWIRE_ABI
