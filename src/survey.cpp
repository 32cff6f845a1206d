#include "survey.hpp"

#include <algorithm>

#include "encoded.hpp"
#include "xlawire/codec/decode/error_path.hpp"
#include "xlawire/codec/limits.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::tool {
namespace {

using detail::failed;

constexpr std::uint32_t kMaxDepth = Limits().max_depth;
constexpr std::uint32_t kTalliedLevels = 6;
/// The outermost message and its children. Deeper ones have changed between releases of XLA.
constexpr std::uint32_t kLevelsNearRoot = 2;
constexpr std::size_t kSampledMessages = 16;
constexpr std::size_t kSampledInnerFields = 1024;
constexpr std::size_t kSampledOuterFields = 200'000;
constexpr std::size_t kSampledTextSize = 4096;

bool has_form_of_message(ByteSpan payload) {
  // A few small numbers often have that form by chance.
  constexpr std::size_t kLeastSize = 8;
  if (payload.size() < kLeastSize) return false;
  const Byte* p = payload.data();
  const Byte* end = p + payload.size();
  detail::WireField token;
  for (std::size_t fields = 0; p != end && fields != kSampledInnerFields; ++fields) {
    if (failed(detail::read_field(p, end, token, 0))) return false;
  }
  return true;
}

class Surveyor {
 public:
  Surveyor(const Schema& type, bool is_sample) : result_{&type}, is_sample_(is_sample) {}

  Survey run(ByteSpan bytes) && {
    const Byte* end = bytes.data() + bytes.size();
    result_.root = {.count = 1, .bytes = bytes.size()};
    read_message(*result_.type, bytes.data(), end, 0, &result_.root);
    if (fault_ != nullptr) {
      Error& error = result_.error.emplace(Error{code_, detail::distance(bytes.data(), fault_)});
      if (!is_sample_) {
        error.path.root = detail::name_of(*result_.type->table);
        detail::trace_input(error.path, result_.type->table, bytes, fault_, kMaxDepth);
      }
    }
    return std::move(result_);
  }

 private:
  void note(ErrorCode code, const Byte* where) {
    if (fault_ != nullptr || !failed(code)) return;
    code_ = code;
    fault_ = where;
  }

  void read_message(const Schema& type, const Byte* p, const Byte* end, std::uint32_t level,
                    Tally* tally) {
    if (level >= kTalliedLevels) tally = nullptr;
    if (tally != nullptr) tally->fields.resize(type.fields.size());
    std::vector<std::size_t> counts(level < kLevelsNearRoot ? type.fields.size() : 0);
    std::size_t budget = level == 0 ? kSampledOuterFields : kSampledInnerFields;
    while (p != end && (!is_sample_ || (budget-- != 0 && result_.contradictions == 0))) {
      const Byte* start = p;
      detail::WireField token;
      const ErrorCode code = detail::read_field(p, end, token, kMaxDepth - level);
      note(code, p);
      if (failed(code) && !(code == ErrorCode::kTruncated && take_rest(p, end, token))) return;

      const FieldSchema* field = field_of(type, token.tag);
      if (field == nullptr) {
        add_unknown(type, detail::number_of(token.tag), detail::distance(start, p), level);
        continue;
      }
      const auto index = static_cast<std::size_t>(field - type.fields.data());
      if (!counts.empty()) note_count({&type, field, ++counts[index]}, level);
      Tally* own = nullptr;
      if (tally != nullptr) {
        own = &tally->fields[index];
        ++own->count;
        own->bytes += detail::distance(start, p);
      }
      const bool is_delimited = detail::wire_type_of(token.tag) == WireType::kLengthDelimited;
      if (!is_delimited || read_payload(*field, start, {p - token.value, p}, level, own)) {
        ++result_.known;
        if (level != 0) ++result_.nested;
      }
    }
  }

  void note_count(const Doubled& found, std::uint32_t level) {
    if (found.count == 1 || found.field->is_repeated()) return;
    const std::optional<Doubled>& noted = result_.doubled;
    if (noted && level >= doubled_level_ && noted->field != found.field) return;
    result_.doubled = found;
    doubled_level_ = level;
  }

  // The start of a payload that is cut off still shows what the file was.
  static bool take_rest(const Byte*& p, const Byte* end, detail::WireField& token) {
    if (detail::wire_type_of(token.tag) != WireType::kLengthDelimited ||
        failed(detail::read_varint(p, end, token.value))) {
      return false;
    }
    token.value = detail::distance(std::exchange(p, end), end);
    return true;
  }

  void add_unknown(const Schema& type, std::uint32_t number, std::size_t size,
                   std::uint32_t level) {
    ++result_.unknown;
    if (level < kLevelsNearRoot && type.find(number) != nullptr) ++result_.contradictions;
    if (is_sample_) return;
    Tally& tally = result_.unknown_fields[{&type, number}];
    ++tally.count;
    tally.bytes += size;
  }

  // Returns false for a message that has only unknown fields, which says nothing for the type.
  bool read_payload(const FieldSchema& field, const Byte* start, ByteSpan payload,
                    std::uint32_t level, Tally* tally) {
    const Byte* end = payload.data() + payload.size();
    if (field.child == nullptr) {
      if (!is_sample_ || payload.size() <= kSampledTextSize) check_values(field.type(), payload);
      if (is_sample_ && level < kLevelsNearRoot && field.type() != FieldType::kString &&
          has_form_of_message(payload)) {
        result_.hides_message = true;
      }
    } else if (level == kMaxDepth) {
      note(ErrorCode::kTooDeep, start);
    } else if (!is_sample_ || (tally != nullptr && tally->count <= kSampledMessages)) {
      const std::size_t before = result_.known;
      read_message(*field.child, payload.data(), end, level + 1, tally);
      return payload.empty() || result_.known != before;
    }
    return true;
  }

  void check_values(FieldType type, ByteSpan payload) {
    if (payload.empty()) return;
    const Byte* end = payload.data() + payload.size();
    if (type == FieldType::kString) {
      const Byte* invalid = detail::find_invalid_utf8(payload.data(), end);
      if (invalid != end) note(ErrorCode::kInvalidUtf8, invalid);
    } else if (detail::is_number(type) &&
               (detail::is_varint(type) ? payload.back() >= 0x80
                                        : payload.size() % detail::width_of(type) != 0)) {
      note(ErrorCode::kBadPackedField, end - 1);
    }
  }

  Survey result_;
  bool is_sample_;
  ErrorCode code_ = ErrorCode::kNone;
  const Byte* fault_ = nullptr;
  std::uint32_t doubled_level_ = 0;
};

}  // namespace

bool Survey::has(std::string_view path) const {
  const Schema* message = type;
  const Tally* tally = &root;
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    const FieldSchema* field = message->find(name);
    if (tally->fields.empty()) return false;
    tally = &tally->fields.at(static_cast<std::size_t>(field - message->fields.data()));
    message = field->child;
  }
  return tally->count != 0;
}

std::size_t Survey::fields_set() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(root.fields, [](const Tally& field) { return field.count != 0; }));
}

Survey survey(const Schema& type, ByteSpan bytes) { return Surveyor(type, false).run(bytes); }

Survey sample(const Schema& type, ByteSpan bytes) { return Surveyor(type, true).run(bytes); }

}  // namespace xlawire::tool
