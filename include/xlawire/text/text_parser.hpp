// Turns text format into an encoding, which the decoder then stores. It checks all that the decoder
// would but for memory, so that each error has a line and a column.
//
// Throughout, `depth` is the number of levels still allowed below the message at hand.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "xlawire/base/result.hpp"
#include "xlawire/reflect/schema.hpp"
#include "xlawire/schema/field_walk.hpp"
#include "xlawire/text/given_fields.hpp"
#include "xlawire/text/marks.hpp"
#include "xlawire/text/number_literal.hpp"
#include "xlawire/text/scanner.hpp"
#include "xlawire/text/string_literal.hpp"
#include "xlawire/text/wire_builder.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class TextParser {
 public:
  explicit TextParser(std::string_view text, std::vector<std::string>* skipped = nullptr) noexcept
      : in_(text), skipped_(skipped) {}

  /// A parser serves one call, of this or of `locate`.
  Result<std::string, TextError> parse(const Schema& schema, std::uint32_t depth) {
    if (!in_.start() || !read_fields(schema, nullptr, depth)) return in_.error();
    return out_.take();
  }

  /// Gives a line and a column to an `error` that the decoder found in the result of `parse`.
  XLAWIRE_COLD TextError locate(const Schema& schema, std::uint32_t depth, const Error& error) {
    stop_at_ = error.offset;
    (void)parse(schema, depth);
    in_.fail(TextErrorCode::kMemory, in_.position(), {describe(error.code)});
    return in_.error();
  }

 private:
  /// The numbers that a repeated field is given in a row become one packed field.
  struct Run {
    const FieldSchema* field = nullptr;
    std::size_t start = 0;
  };

  /// What may nest below a numbered field.
  struct Room {
    std::uint32_t groups;
    std::uint32_t messages;
  };

  static constexpr bool opens_block(char c) noexcept { return c == '{' || c == '<'; }

  /// Calls `read_one()` on each field up to the bracket that matches `opener`, or if that is null,
  /// up to the end of the text.
  template <class ReadOne>
  XLAWIRE_INLINE bool read_block(const char* opener, ReadOne read_one) {
    while (is_in_word(in_.peek())) {
      if (out_.size() >= stop_at_ || !read_one()) return false;
      if (!in_.accept(';')) in_.accept(',');
    }
    const bool is_closed =
        opener == nullptr ? in_.at_end() : in_.accept(*opener == '{' ? '}' : '>');
    return is_closed || fail_to_close(opener);
  }

  XLAWIRE_COLD bool fail_to_close(const char* opener) {
    if (opener == nullptr) return in_.expected("a field name");
    return in_.expected(concatenate({"a field name or the ", *opener == '{' ? "'}'" : "'>'",
                                     " for line ", std::to_string(in_.line_of(opener))}));
  }

  XLAWIRE_COLD bool fail_too_deep() {
    return in_.fail(TextErrorCode::kTooDeep, in_.position(), {describe(ErrorCode::kTooDeep)});
  }

  bool read_fields(const Schema& schema, const char* opener, std::uint32_t depth) {
    const std::size_t given = given_.open(schema);
    Run run;
    const bool ok = read_block(opener, [&]() XLAWIRE_INLINE_LAMBDA {
      const std::string_view name = in_.word();
      const FieldSchema* field = schema.find(name);
      if (field != run.field) end_run(run);
      if (field == nullptr) return read_unknown(schema, depth);
      if (!field->is_repeated() && !given_.mark(given, *field)) {
        return in_.fail(TextErrorCode::kDuplicate, in_.position(), {given_twice(schema, *field)});
      }
      in_.skip(name);
      return read_field(*field, run, depth);
    });
    end_run(run);
    given_.close(given);
    return ok;
  }

  XLAWIRE_INLINE void end_run(Run& run) {
    if (run.field != nullptr) out_.close(run.start);
    run.field = nullptr;
  }

  /// Reads what follows a field's name.
  XLAWIRE_INLINE bool read_field(const FieldSchema& field, Run& run, std::uint32_t depth) {
    if (!in_.accept(':') && field.child == nullptr && !is_foreign_block(field)) {
      return in_.expected("':'");
    }
    if (field.is_repeated() && is_number(field.type()) && run.field == nullptr) {
      run = {&field, out_.open(field.number())};
    }
    const bool is_list = field.is_repeated() && in_.accept('[');
    if (is_list && in_.accept(']')) return true;
    do {
      if (!read_value(field, depth)) return false;
    } while (is_list && in_.accept(','));
    return !is_list || in_.accept(']') || in_.expected("',' or ']'");
  }

  /// Whether a block stands for bytes, as where XLA prints a message of another package.
  [[nodiscard]] XLAWIRE_INLINE bool is_foreign_block(const FieldSchema& field) const noexcept {
    return field.type() == FieldType::kBytes && opens_block(in_.peek());
  }

  XLAWIRE_COLD bool pass_foreign_block(const FieldSchema& field, std::uint32_t depth) {
    if (skipped_ != nullptr) {
      skipped_->push_back(concatenate({field.name, " {...}"}));
      return skip_value(depth);
    }
    return in_.fail(TextErrorCode::kSyntax, in_.position(),
                    {"'", field.name,
                     "' is kept as bytes, so a message in it must be given encoded, as a string"});
  }

  XLAWIRE_INLINE bool read_value(const FieldSchema& field, std::uint32_t depth) {
    if (is_number(field.type())) return read_number(field);
    if (is_foreign_block(field)) return pass_foreign_block(field, depth);
    const char* token = in_.position();
    const std::size_t start = out_.open(field.number());
    if (field.child != nullptr) {
      if (!opens_block(in_.peek())) return in_.expected("'{'");
      if (depth == 0) return fail_too_deep();
      in_.move_to(token + 1);
      if (!read_fields(*field.child, token, depth - 1)) return false;
    } else {
      if (!read_strings(in_, out_)) return false;
      if (field.type() == FieldType::kString && !is_utf8(out_.since(start))) {
        return in_.fail(TextErrorCode::kEncoding, token, {"invalid UTF-8 in '", field.name, "'"});
      }
    }
    out_.close(start);
    return true;
  }

  XLAWIRE_INLINE bool read_number(const FieldSchema& field) {
    const FieldType type = field.type();
    std::uint64_t bits = 0;
    const auto read = [&]<class T>(T /*zero*/) {
      if constexpr (std::same_as<T, bool>) {
        return read_bool(in_, bits);
      } else if constexpr (std::floating_point<T>) {
        return read_float<T>(in_, bits);
      } else {
        return read_integer<T>(in_, bits);
      }
    };
    const bool is_name = !field.enum_values.empty() && !is_digit(in_.peek()) && in_.peek() != '-';
    if (is_name && skipped_ != nullptr && skip_unknown_value(field)) return true;
    if (!(is_name ? read_enum_name(field, bits) : with_number_type(type, read))) return false;
    out_.put_value(field.is_repeated() ? 0 : field.number(), type, bits);
    return true;
  }

  bool read_enum_name(const FieldSchema& field, std::uint64_t& bits) {
    const std::string_view name = in_.word();
    const auto found = std::ranges::find(field.enum_values, name, &EnumValue::name);
    if (found == field.enum_values.end()) {
      if (name.empty()) return in_.expected("the name or number of an enum value");
      return in_.fail(TextErrorCode::kUnknownName, in_.position(),
                      {"'", field.name, "' has no value ", in_.describe_token()});
    }
    bits = static_cast<std::uint64_t>(found->number);
    in_.skip(name);
    return true;
  }

  /// Reads a field whose name is none of the schema's, and so must be a number.
  XLAWIRE_NOINLINE bool read_unknown(const Schema& schema, std::uint32_t depth) {
    const char* token = in_.position();
    if (!is_digit(*token) && skipped_ != nullptr) {
      skipped_->push_back(concatenate({schema.name, ".", in_.word()}));
      return skip_field(depth);
    }
    if (!is_digit(*token) || schema.is_map_entry()) {
      return in_.fail(TextErrorCode::kUnknownName, token,
                      {schema.is_map_entry() ? "a map's entry" : schema.name, " has no field ",
                       in_.describe_token()});
    }
    std::uint32_t tag = 0;
    if (!read_numbered({depth, kMaxGuessedDepth}, tag)) return false;
    const FieldSchema* known = schema.find(number_of(tag));
    const bool stays_unknown = known == nullptr || role_of(&known->entry, tag) == Role::kUnknown;
    return stays_unknown || in_.fail(TextErrorCode::kAmbiguous, token,
                                     {"give this field by its name, '", known->name, "'"});
  }

  XLAWIRE_COLD bool skip_unknown_value(const FieldSchema& field) {
    const std::string_view name = in_.word();
    if (name.empty() || std::ranges::count(field.enum_values, name, &EnumValue::name) != 0) {
      return false;
    }
    skipped_->push_back(concatenate({field.name, ": ", name}));
    in_.skip(name);
    return true;
  }

  /// Passes over a field's name and its values, whatever their type.
  XLAWIRE_COLD bool skip_field(std::uint32_t depth) {
    in_.skip(in_.word());
    return skip_values(depth);
  }

  /// Passes over an `Any` that is written out: `[type.googleapis.com/a.B] { ... }`.
  XLAWIRE_COLD bool skip_any(std::uint32_t depth) {
    do {
      in_.skip(in_.word());
    } while (in_.accept('.') || in_.accept('/'));
    return in_.accept(']') ? skip_values(depth) : in_.expected("']'");
  }

  bool skip_values(std::uint32_t depth) {
    if (!in_.accept(':') && !opens_block(in_.peek()) && in_.peek() != '[') {
      return in_.expected("':'");
    }
    const bool is_list = in_.accept('[');
    if (is_list && in_.accept(']')) return true;
    do {
      if (!skip_value(depth)) return false;
    } while (is_list && in_.accept(','));
    return !is_list || in_.accept(']') || in_.expected("',' or ']'");
  }

  bool skip_value(std::uint32_t depth) {
    const char* p = in_.position();
    if (opens_block(in_.peek())) {
      if (depth == 0) return fail_too_deep();
      in_.move_to(p + 1);
      if (in_.accept('[') && !skip_any(depth - 1)) return false;
      return read_block(p, [&] { return skip_field(depth - 1); });
    }
    if (WireBuilder unused; is_quote(in_.peek())) return read_strings(in_, unused);
    const auto is_in_number = [](char c) { return c == '.' || c == '-' || c == '+'; };
    while (is_in_word(in_.at(p)) || is_in_number(in_.at(p))) ++p;
    if (p == in_.position()) return in_.expected("a value");
    in_.move_to(p);
    return true;
  }

  /// Reads a field in the forms that the printer gives an unknown one, which tell its wire type.
  bool read_numbered(Room room, std::uint32_t& tag) {
    std::uint64_t value = 0;
    if (!is_digit(in_.peek()) || in_.peek() == '0') return in_.expected("a field number");
    if (!read_magnitude(in_, kMaxFieldNumber, value)) return false;
    const auto number = static_cast<std::uint32_t>(value);
    const bool has_colon = in_.accept(':');
    if (opens_block(in_.peek())) return read_numbered_block(number, room, tag);
    if (!has_colon) return in_.expected("':'");

    if (is_quote(in_.peek())) {
      tag = make_tag(number, WireType::kLengthDelimited);
      const std::size_t start = out_.open(number);
      if (!read_strings(in_, out_)) return false;
      out_.close(start, WireBuilder::Length::kShortest);
      return true;
    }
    const std::string_view word = in_.word();
    const std::size_t hex_digits = word.starts_with("0x") ? word.size() - 2 : 0;
    const WireType type = hex_digits == 8    ? WireType::kFixed32
                          : hex_digits == 16 ? WireType::kFixed64
                                             : WireType::kVarint;
    const bool is_decimal = word == "0" || (is_digit(in_.peek()) && in_.peek() != '0');
    if (type == WireType::kVarint && !is_decimal) {
      return in_.fail(
          TextErrorCode::kAmbiguous, in_.position(),
          {"a numbered field takes an unsigned decimal, 0x and 8 or 16 digits, a string "
           "or a block"});
    }
    if (!read_integer<std::uint64_t>(in_, value)) return false;
    tag = make_tag(number, type);
    out_.put_tag(number, type);
    out_.put_number(type, value);
    return true;
  }

  bool read_numbered_block(std::uint32_t number, Room room, std::uint32_t& tag) {
    const char* opener = in_.position();
    const std::string_view mark = in_.comment_after(opener + 1);
    const bool is_group = mark == kGroupMark;
    if (!is_group && mark != kMessageMark) {
      return in_.fail(
          TextErrorCode::kAmbiguous, opener,
          {"a numbered block does not tell what bytes it stands for; end this line with '",
           kMessageMark, "' or '", kGroupMark, "'"});
    }
    if (is_group && room.groups == 0 && room.messages == kMaxGuessedDepth) return fail_too_deep();
    if ((is_group ? room.groups : room.messages) == 0) {
      return in_.fail(TextErrorCode::kTooDeep, opener,
                      {"this block cannot nest in a numbered message; give that as a string"});
    }
    const Room inside =
        is_group ? Room{room.groups - 1, room.messages} : Room{0, room.messages - 1};
    const auto read_inside = [&] {
      in_.move_to(opener + 1);
      std::uint32_t inner_tag = 0;
      return read_block(opener, [&] { return read_numbered(inside, inner_tag); });
    };

    tag = make_tag(number, is_group ? WireType::kStartGroup : WireType::kLengthDelimited);
    if (is_group) {
      out_.put_tag(number, WireType::kStartGroup);
      if (!read_inside()) return false;
      out_.put_tag(number, WireType::kEndGroup);
    } else {
      const std::size_t start = out_.open(number);
      if (!read_inside()) return false;
      out_.close(start, WireBuilder::Length::kShortest);
    }
    return true;
  }

  Scanner in_;
  WireBuilder out_;
  /// If not null, unknown names go here instead of being errors.
  std::vector<std::string>* skipped_;
  GivenFields given_;
  std::size_t stop_at_ = kSizeMax;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
