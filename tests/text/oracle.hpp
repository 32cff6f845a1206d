// libprotobuf's text format and JSON, as the tests and the fuzzer compare with them.
#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace xlawire::testing {

inline bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
}

inline bool parse_text(std::string_view text, google::protobuf::Message& message) {
  const google::protobuf::LogSilencer quiet;
  return google::protobuf::TextFormat::ParseFromString(std::string(text), &message);
}

inline std::string print_text(const google::protobuf::Message& message) {
  std::string text;
  google::protobuf::TextFormat::PrintToString(message, &text);
  return text;
}

inline std::unique_ptr<google::protobuf::Message> new_like(
    const google::protobuf::Message& message) {
  return std::unique_ptr<google::protobuf::Message>(message.New());
}

/// Equal in every bit but for the signs and payloads of NaNs, which libprotobuf's text leaves out.
inline bool are_alike(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  // Going through an encoding drops the earlier of two map entries with one key.
  const auto settled = [](const google::protobuf::Message& message) {
    const auto copy = new_like(message);
    copy->ParseFromString(message.SerializeAsString());
    return print_text(*copy);
  };
  return settled(a) == settled(b);
}

inline bool has_unknown_fields(const google::protobuf::Message& message) {
  const auto known = new_like(message);
  known->CopyFrom(message);
  known->DiscardUnknownFields();
  return known->ByteSizeLong() != message.ByteSizeLong();
}

/// Whether libprotobuf reads `json` as `expected`.
inline bool json_matches(const std::string& json, const google::protobuf::Message& expected) {
  const auto read = new_like(expected);
  return google::protobuf::util::JsonStringToMessage(json, read.get()).ok() &&
         are_alike(*read, expected);
}

}  // namespace xlawire::testing
