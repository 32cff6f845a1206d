#include "support/random_input.hpp"

#include <array>
#include <map>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "support/wire_bytes.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::testing {
namespace {

using detail::Entry, detail::FieldType, detail::Label, detail::Table;

// No expression draws twice in an unspecified order, and none uses a std distribution: compilers
// and libraries differ in both.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed), is_messy_(seed % 2 == 1) {}

  std::string message(const Table& table, std::size_t depth) {
    std::vector<std::string> fields;
    const std::size_t wanted = 1 + below(depth == 0 ? 40 : 14);
    for (const Entry& field : table.fields()) {
      if (fields_left_ == 0 || one_in(8) || below(table.count) >= wanted) continue;
      --fields_left_;
      const bool is_run = field.label() == Label::kRepeated || field.label() == Label::kMap;
      for (std::size_t n = is_run || rarely() ? 1 + below(4) : 1; n != 0; --n) {
        fields.push_back(known_field(table, field, depth));
      }
      // The right number with a wire type that does not fit it.
      if (rarely() && is_text(field.type()))
        fields.push_back(testing::field(table.number(field), 1));
    }
    while (rarely()) fields.push_back(unknown_field(2));
    if (is_messy_ && one_in(2)) {
      for (std::size_t i = fields.size(); i > 1; --i) std::swap(fields[i - 1], fields[below(i)]);
    }
    std::string out;
    for (const std::string& field : fields) out += field;
    return out;
  }

 private:
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  bool rarely() { return is_messy_ && one_in(6); }

  /// Mostly short, but past each size at which the codec changes its method.
  std::size_t length() {
    if (one_in(60)) return below(2500);
    return below(one_in(8) ? 200 : 6);
  }

  std::uint64_t number() {
    constexpr std::array<std::uint64_t, 8> kEdges{
        0, 0, 127, 128, 0x80000000, 0xffffffff, 0x8000000000000000, 0x7ff8000000000001};
    if (one_in(3)) return kEdges[below(kEdges.size())];
    const std::uint64_t bits = random_();
    const std::uint64_t value = bits >> below(64);
    return one_in(4) ? ~value : value;
  }

  std::string any_varint(std::uint64_t value, std::size_t max_size) {
    std::string out = varint(value);
    for (std::size_t size = rarely() ? 1 + below(max_size) : 0; out.size() < size; out += '\0') {
      out.back() = static_cast<char>(out.back() | 0x80);
    }
    return out;
  }

  std::string tagged(std::uint64_t number, WireType type, const std::string& value) {
    std::string out = any_varint(number * 8 + static_cast<unsigned>(type), 5);
    if (type == WireType::kLengthDelimited) out += any_varint(value.size(), 5);
    return out + value;
  }

  std::string scalar(WireType type) {
    if (type == WireType::kVarint) return any_varint(number(), 10);
    // No signalling NaN: the x87 of a 32-bit x86 makes it quiet whenever a struct is moved.
    const bool is_wide = type == WireType::kFixed64;
    const std::uint64_t exponent = is_wide ? 0x7ff0000000000000 : 0x7f800000;
    const std::uint64_t bits = number();
    return fixed((bits & exponent) == exponent ? bits | exponent >> 1 : bits, is_wide ? 8 : 4);
  }

  std::string text(FieldType type) {
    constexpr std::array<std::string_view, 6> kWide{"\u00e9", "\u0800",     "\ud7ff",
                                                    "\uffff", "\U00010000", "\U0010ffff"};
    const bool is_ascii = !one_in(4);
    std::string out;
    for (std::size_t n = length(); n != 0; --n) {
      if (is_ascii || one_in(2)) {
        out += static_cast<char>(one_in(2) ? 'a' : below(128));
      } else if (type == FieldType::kString) {
        out += kWide[below(kWide.size())];
      } else {
        out += static_cast<char>(below(256));
      }
    }
    return out;
  }

  std::string known_field(const Table& table, const Entry& field, std::size_t depth) {
    const WireType type = wire_type_of(field.type());
    if (is_text(field.type())) return tagged(table.number(field), type, text(field.type()));
    if (field.type() == FieldType::kMessage) {
      return tagged(table.number(field), type, sub_message(table.child(field), depth + 1));
    }
    if (field.label() == Label::kAlways && field.type() == FieldType::kBool) {
      // In a map, libprotobuf 3.21 looks at only the low 32 bits of a bool.
      return tagged(table.number(field), type, any_varint(number() & 0xffffffff, 10));
    }
    if (!is_array(field.label()) || (field.label() == Label::kPacked) == rarely()) {
      return tagged(table.number(field), type, scalar(type));
    }
    std::string packed;
    for (std::size_t n = length(); n != 0; --n) packed += scalar(type);
    return tagged(table.number(field), WireType::kLengthDelimited, packed);
  }

  std::string sub_message(const Table& table, std::size_t depth) {
    std::string& earlier = earlier_[&table];
    if (earlier.size() < 1500 && !earlier.empty() && one_in(3)) return earlier;
    return earlier = depth > 5 ? "" : message(table, depth);
  }

  std::string unknown_field(std::size_t levels) {
    const std::uint64_t number = 3000 + below(100);
    const auto type = WireType(below(6));
    if (type == WireType::kStartGroup || type == WireType::kEndGroup) {
      const std::string body = levels == 0 ? "" : unknown_field(levels - 1);
      return tag(number, 3) + body + tag(number, 4);
    }
    return tagged(number, type,
                  type == WireType::kLengthDelimited ? text(FieldType::kBytes) : scalar(type));
  }

  std::mt19937_64 random_;
  bool is_messy_;
  std::size_t fields_left_ = 250;
  std::map<const Table*, std::string> earlier_;
};

}  // namespace

std::string random_input(const RegisteredType& type, std::uint64_t seed) {
  return Generator(seed).message(*type.table, 0);
}

}  // namespace xlawire::testing
