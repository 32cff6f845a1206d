#include "oracle.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

#include <algorithm>
#include <memory>

#include "raw_fields.hpp"

namespace xlawire::fuzz {
namespace {

namespace protobuf = google::protobuf;

bool has_oversized_tag(const Descriptor& type, std::string_view input) {
  return std::ranges::any_of(raw_fields(input), [&](const RawField& field) {
    const Descriptor* child = field.message_in(type);
    return field.has_oversized_tag ||
           (child != nullptr && has_oversized_tag(*child, field.payload));
  });
}

std::unique_ptr<protobuf::Message> parse(const Descriptor& type, std::string_view input,
                                         std::uint32_t max_depth = 100) {
  // libprotobuf logs each invalid string.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  protobuf::SetLogHandler(nullptr);
#endif
  std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
  const auto size = static_cast<int>(input.size());
  protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(input.data()), size);
  stream.SetRecursionLimit(static_cast<int>(max_depth));
  const bool accepted = message->ParseFromCodedStream(&stream) && stream.ConsumedEntireMessage();
  return accepted && !has_oversized_tag(type, input) ? std::move(message) : nullptr;
}

}  // namespace

std::optional<std::string> reencode(const std::string& type, std::string_view input,
                                    std::uint32_t max_depth) {
  const auto message = parse(descriptor_of(type), input, max_depth);
  if (message == nullptr) return std::nullopt;
  std::string bytes;
  {
    protobuf::io::StringOutputStream sink(&bytes);
    protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    message->SerializeToCodedStream(&stream);
  }
  return bytes;
}

Fault find_fault(const std::string& type, std::string_view input) {
  Fault fault{.path = {}, .field = input};
  for (const Descriptor* parent = &descriptor_of(type); parent != nullptr;) {
    const std::vector<RawField> fields = raw_fields(input);
    const auto bad = std::ranges::find_if(
        fields, [&](const RawField& field) { return parse(*parent, field.whole) == nullptr; });
    if (bad == fields.end()) break;
    fault.field = bad->whole;
    if (bad->number() == 0 || bad->tag >> 32 != 0 || bad->type() > kFixed32) break;
    const auto earlier = std::ranges::count(fields.begin(), bad, bad->tag, &RawField::tag);
    fault.path.push_back({bad->number(), static_cast<std::uint32_t>(earlier)});
    parent = bad->message_in(*parent);
    input = bad->payload;
  }
  return fault;
}

}  // namespace xlawire::fuzz
