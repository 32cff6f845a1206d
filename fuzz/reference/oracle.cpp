#include "oracle.hpp"

#include <google/protobuf/descriptor.pb.h>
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

/// Allows for the known faults of libprotobuf, which docs/testing.md lists. Edits `message`, a part
/// of `input`, so that this version reads it as it should. False if it must be refused.
bool mend(const Descriptor& type, std::string_view message, std::string& input) {
  return std::ranges::all_of(raw_fields(message), [&](const RawField& field) {
    const FieldDescriptor* known = type.FindFieldByNumber(static_cast<int>(field.number()));
    if (GOOGLE_PROTOBUF_VERSION < 4022000 && type.options().map_entry() && known != nullptr &&
        known->type() == FieldDescriptor::TYPE_BOOL && field.type() == kVarint) {
      std::string_view value = field.payload;
      if (take_varint(value, 10).value_or(0) != 0) {
        input[static_cast<std::size_t>(field.payload.data() - input.data())] |= 1;
      }
    }
    const Descriptor* child = field.message_in(type);
    return !field.has_oversized_tag && (child == nullptr || mend(*child, field.payload, input));
  });
}

std::unique_ptr<protobuf::Message> parse(const Descriptor& type, std::string_view bytes,
                                         std::uint32_t max_depth = 100) {
  std::string input(bytes);
  if (!mend(type, input, input)) return nullptr;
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
  const bool accepted =
      message->ParsePartialFromCodedStream(&stream) && stream.ConsumedEntireMessage();
  return accepted ? std::move(message) : nullptr;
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
    if (!message->SerializeToCodedStream(&stream)) return std::nullopt;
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
