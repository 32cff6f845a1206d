#include "mutator.hpp"

#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "../wire.hpp"
#include "raw_fields.hpp"

namespace xlawire::fuzz {
namespace {

RawType raw_type_of(const FieldDescriptor& field) {
  using Format = google::protobuf::internal::WireFormatLite;
  return RawType(Format::WireTypeForFieldType(Format::FieldType(field.type())));
}

class Mutator {
 public:
  explicit Mutator(Random& random) : random_(random) {}

  std::string mutate(const Descriptor& type, std::string_view message) {
    const std::vector<RawField> fields = raw_fields(message);
    if (fields.empty()) return any_field(type, 2);
    const RawField field = pick(fields);
    const auto start = static_cast<std::size_t>(field.whole.data() - message.data());
    const auto replace = [&](std::string_view bytes) {
      return std::string(message).replace(start, field.whole.size(), bytes);
    };
    if (const Descriptor* child = field.message_in(type); child != nullptr && !one_in(4)) {
      return replace(delimited_field(field.number(), mutate(*child, field.payload)));
    }

    const std::string whole(field.whole);
    switch (below(12)) {
      case 0:
        return replace("");
      case 1:
        return replace(whole + std::string(pick(fields).whole));
      case 2:
        return replace(repeat(one_in(8) ? 40 : 2, [&] { return field.whole; }));
      case 3:
        return replace("") + whole;
      case 4:
        return replace(varint(field.tag, 1 + below(6)) + value_of(field, 1 + below(6)));
      case 5:
        return std::string(message.substr(0, start + below(whole.size())));
      case 6:
        return replace(garble(whole));
      case 7:
        return replace(delimited_field(field.number(), garble(std::string(field.payload))));
      case 8:
        return std::string(message) + any_field(type, 2);
      default:
        return replace(any_field(type, 2) + whole);
    }
  }

  std::string field(const FieldDescriptor& field, int depth) {
    const auto number = static_cast<std::uint32_t>(field.number());
    const RawType type = raw_type_of(field);
    if (field.is_packable() && !one_in(4)) {
      const std::size_t most_bits = below(65);
      return delimited_field(number, repeat(size(depth), [&] { return value(type, most_bits); }));
    }
    if (const Descriptor* child = field.message_type()) {
      const std::size_t count = depth == 0 ? 0 : below(5);
      return delimited_field(number, repeat(count, [&] { return any_field(*child, depth - 1); }));
    }
    return varint(number << 3 | type) +
           (type == kDelimited ? with_length(text(depth)) : value(type));
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Choices>
  typename Choices::value_type pick(const Choices& choices) {
    return choices[below(choices.size())];
  }

  static std::string repeat(std::size_t count, auto make) {
    std::string bytes;
    while (count-- != 0) bytes += make();
    return bytes;
  }

  static std::string value_of(const RawField& field, std::size_t length_size) {
    const std::string payload(field.payload);
    return field.type() == kDelimited ? varint(payload.size(), length_size) + payload : payload;
  }

  static std::string garble(std::string bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 16);
    bytes.resize(
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
  }

  /// Often long enough for the vector kernels.
  std::size_t size(int depth) { return below(depth > 0 && one_in(3) ? 300 : 6); }

  std::string value(RawType type, std::size_t most_bits = 64) {
    const std::size_t bits = one_in(4) ? most_bits : below(most_bits + 1);
    std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random_);
    if (one_in(4)) number = one_in(2) ? ~std::uint64_t{0} : std::uint64_t{1} << 63;
    number = bits == 0 ? 0 : number >> (64 - bits);
    if (type == kVarint) return varint(number, one_in(64) ? 1 + below(10) : 1);
    return repeat(type == kFixed32 ? 4 : 8,
                  [&] { return static_cast<char>(std::exchange(number, number >> 8)); });
  }

  std::string text(int depth) {
    // Each end of each range that UTF-8 treats apart.
    constexpr std::array<std::string_view, 10> kCharacters{
        "a",      "\x7f",   "\u0080", "\u07ff",     "\u0800",
        "\ud7ff", "\ue000", "\uffff", "\U00010000", "\U0010ffff"};
    const std::size_t rarity = pick(std::array<std::size_t, 3>{1, 30, 100000});
    return repeat(size(depth), [&] { return one_in(rarity) ? pick(kCharacters) : "b"; });
  }

  std::string any_field(const Descriptor& type, int depth) {
    if (type.field_count() != 0 && !one_in(10)) {
      const auto count = static_cast<std::size_t>(type.field_count());
      return field(*type.field(static_cast<int>(below(count))), depth);
    }
    // An unknown field, or a known one of another wire type.
    const std::uint64_t tag = (1 + below(one_in(4) ? 1 << 28 : 20)) << 3;
    const RawType raw = pick(std::array{kVarint, kFixed64, kDelimited, kStartGroup, kFixed32});
    if (raw == kStartGroup) {
      return varint(tag | raw) + any_field(type, 0) + varint(tag | kEndGroup);
    }
    return varint(tag | raw) + (raw == kDelimited ? with_length(text(depth)) : value(raw));
  }

  Random& random_;
};

}  // namespace

std::string mutate(const std::string& type, std::string_view message, Random& random) {
  return Mutator(random).mutate(descriptor_of(type), message);
}

std::string full_message(const std::string& type, Random& random) {
  const Descriptor& descriptor = descriptor_of(type);
  std::string bytes;
  for (int i = 0; i < descriptor.field_count(); ++i) {
    bytes += Mutator(random).field(*descriptor.field(i), 1);
  }
  return bytes;
}

}  // namespace xlawire::fuzz
