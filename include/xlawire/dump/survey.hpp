// Reads bytes as a given type without decoding them, to see how well they fit and where they go.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/codec/decode/error_path.hpp"
#include "xlawire/dump/encoded.hpp"
#include "xlawire/text/errors.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {

/// All values of the field at one path, such as `computations.instructions.shape`.
struct Tally {
  std::size_t count = 0;
  std::size_t bytes = 0;
  /// One for each field of the message; empty if there is none, and deep below the root.
  std::vector<Tally> fields{};
};

/// A field that is not repeated, and yet occurs several times in one message.
struct Doubled {
  const Schema* parent;
  const FieldSchema* field;
  std::size_t count;

  [[nodiscard]] std::string message() const {
    return detail::concatenate({"'", field->name, "' occurs ", std::to_string(count),
                                " times, where one ", parent->short_name(), " has it once"});
  }
};

struct Survey {
  const Schema* type = nullptr;
  /// The first fault. What precedes it, and what follows the message that it is in, still counts.
  std::optional<Error> error{};
  Tally root{};
  /// Fields at any depth, each occurrence counted.
  std::size_t known = 0;
  std::size_t unknown = 0;
  /// Unknown fields near the root whose number the type has, for another kind of value. New
  /// releases of XLA add numbers and do not change them, so these speak for another type.
  std::size_t contradictions = 0;
  /// The outermost such field near the root. No serialiser writes one, but a list of messages reads
  /// that way, and so do joined files. Decoding would merge its values.
  std::optional<Doubled> doubled{};
  /// The known fields below the outermost message.
  std::size_t nested = 0;
  /// Whether packed numbers or bytes near the root have the form of a message, and so may be one.
  /// Only a sample looks for this.
  bool hides_message = false;
  /// By the message that they are in, and their number.
  std::map<std::pair<const Schema*, std::uint32_t>, Tally> unknown_fields{};

  /// Whether a path such as `instructions.opcode` has a value.
  [[nodiscard]] bool has(std::string_view path) const {
    const Schema* message = type;
    const Tally* tally = &root;
    while (!path.empty()) {
      const std::string_view name = path.substr(0, path.find('.'));
      path.remove_prefix(std::min(path.size(), name.size() + 1));
      const FieldSchema* field = tally->fields.empty() ? nullptr : message->find(name);
      if (field == nullptr) return false;
      tally = &tally->fields.at(static_cast<std::size_t>(field - message->fields.data()));
      message = field->child;
    }
    return tally->count != 0;
  }

  /// How many of the outermost message's fields are set.
  [[nodiscard]] std::size_t fields_set() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(root.fields, [](const Tally& field) { return field.count != 0; }));
  }
};

namespace detail {

inline constexpr std::uint32_t kTalliedLevels = 6;
/// The outermost message and its children. Deeper ones have changed between releases of XLA.
inline constexpr std::uint32_t kLevelsNearRoot = 2;
inline constexpr std::size_t kSampledMessages = 16;
inline constexpr std::size_t kSampledInnerFields = 1024;
inline constexpr std::size_t kSampledOuterFields = 200'000;
inline constexpr std::size_t kSampledTextSize = 4096;

inline bool has_form_of_message(ByteSpan payload) {
  // A few small numbers often have that form by chance.
  constexpr std::size_t kLeastSize = 8;
  if (payload.size() < kLeastSize) return false;
  FieldWalk walk(kNoFields, payload, 0);
  WalkedField token;
  for (std::size_t fields = 0; fields != kSampledInnerFields && walk.next(token);) ++fields;
  return !failed(walk.error());
}

class Surveyor {
 public:
  Surveyor(const Schema& type, bool is_sample) : result_{&type}, is_sample_(is_sample) {}

  Survey run(ByteSpan bytes) && {
    result_.root = {.count = 1, .bytes = bytes.size()};
    read_message(*result_.type, bytes, 0, &result_.root);
    if (fault_ != nullptr) {
      Error& error = result_.error.emplace(Error{code_, distance(bytes.data(), fault_)});
      if (!is_sample_) {
        error.path.root = name_of(*result_.type->table);
        trace_input(error.path, result_.type->table, bytes, fault_, kDeepest);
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

  void read_message(const Schema& type, ByteSpan bytes, std::uint32_t level, Tally* tally) {
    if (level >= kTalliedLevels) tally = nullptr;
    if (tally != nullptr) tally->fields.resize(type.fields.size());
    std::vector<std::size_t> counts(level < kLevelsNearRoot ? type.fields.size() : 0);
    std::size_t budget = level == 0 ? kSampledOuterFields : kSampledInnerFields;
    FieldWalk walk(*type.table, bytes, kDeepest - level);
    for (WalkedField token; !is_sample_ || (budget-- != 0 && result_.contradictions == 0);) {
      if (failed(walk.error()) || (!walk.next(token) && !take_rest(walk, token))) return;
      const std::size_t size = distance(token.start, token.end);
      const FieldSchema* field = field_of(type, token);
      if (field == nullptr) {
        add_unknown(type, token, size, level);
        continue;
      }
      const auto index = static_cast<std::size_t>(field - type.fields.data());
      if (!counts.empty()) note_count({&type, field, ++counts[index]}, level);
      Tally* own = nullptr;
      if (tally != nullptr) {
        own = &tally->fields[index];
        ++own->count;
        own->bytes += size;
      }
      if (!token.is_delimited() || read_payload(*field, token, level, own)) {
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

  // Notes why the walk has stopped. If a payload is cut off, `token` gets what there is of it,
  // since that still shows what the file was.
  bool take_rest(const FieldWalk& walk, WalkedField& token) {
    const Byte* p = walk.rest().data();
    note(walk.error(), p);
    token.end = p + walk.rest().size();
    if (walk.error() != ErrorCode::kTruncated || !token.is_delimited() ||
        failed(read_varint(p, token.end, token.value))) {
      return false;
    }
    token.value = distance(p, token.end);
    return true;
  }

  void add_unknown(const Schema& type, const WalkedField& token, std::size_t size,
                   std::uint32_t level) {
    ++result_.unknown;
    if (level < kLevelsNearRoot && token.entry != nullptr) ++result_.contradictions;
    if (is_sample_) return;
    Tally& tally = result_.unknown_fields[{&type, number_of(token.tag)}];
    ++tally.count;
    tally.bytes += size;
  }

  // Returns false for a message that has only unknown fields, which says nothing for the type.
  bool read_payload(const FieldSchema& field, const Token& token, std::uint32_t level,
                    Tally* tally) {
    const ByteSpan payload = token.payload();
    if (field.child == nullptr) {
      if (!is_sample_ || payload.size() <= kSampledTextSize) check_values(field.type(), payload);
      if (is_sample_ && level < kLevelsNearRoot && field.type() != FieldType::kString &&
          has_form_of_message(payload)) {
        result_.hides_message = true;
      }
    } else if (level == kDeepest) {
      note(ErrorCode::kTooDeep, token.start);
    } else if (!is_sample_ || (tally != nullptr && tally->count <= kSampledMessages)) {
      const std::size_t before = result_.known;
      read_message(*field.child, payload, level + 1, tally);
      return payload.empty() || result_.known != before;
    }
    return true;
  }

  void check_values(FieldType type, ByteSpan payload) {
    if (payload.empty()) return;
    const Byte* end = payload.data() + payload.size();
    if (type == FieldType::kString) {
      const Byte* invalid = find_invalid_utf8(payload.data(), end);
      if (invalid != end) note(ErrorCode::kInvalidUtf8, invalid);
    } else if (is_number(type) && ends_inside_element(type, payload.data(), end)) {
      note(ErrorCode::kBadPackedField, end - 1);
    }
  }

  Survey result_;
  bool is_sample_;
  ErrorCode code_ = ErrorCode::kNone;
  const Byte* fault_ = nullptr;
  std::uint32_t doubled_level_ = 0;
};

/// Reads only the first few messages at each path, in a time that hardly depends on the input.
inline Survey sample(const Schema& type, ByteSpan bytes) { return Surveyor(type, true).run(bytes); }

}  // namespace detail

/// Reads every field of any bytes, but not the elements of tensors.
inline Survey survey(const Schema& type, std::span<const Byte> bytes) {
  return detail::Surveyor(type, false).run(bytes);
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
