// An input file, opened as a well-formed message of a known type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "encoded.hpp"
#include "input.hpp"
#include "recognise.hpp"
#include "survey.hpp"
#include "terminal.hpp"

namespace xlawire::tool {

enum class Form { kBinary, kText, kFramed };

/// Whether a command could do its job with a message.
using UseTest = bool (*)(const Encoded&);

class Document {
 public:
  /// Throws a `Failure` that names the cause, and the file. Where the content fits several types,
  /// and only one of those readings `is_of_use`, that one holds.
  explicit Document(const Source& source, UseTest is_of_use = nullptr);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] Form form() const { return form_; }
  /// The binary encoding; of a framed snapshot, the header.
  [[nodiscard]] Encoded message() const { return {survey_.type, {bytes_}}; }
  [[nodiscard]] const Survey& survey() const { return survey_; }

  /// The names in a text that the schema lacks. `message()` is without those fields and values.
  [[nodiscard]] const std::vector<std::string>& unknown_names() const { return unknown_names_; }
  /// Throws a `Failure` if there are any, which ends with `remedy`.
  void refuse_unknown_names(std::string_view remedy) const;

  /// A failure that names the file.
  [[nodiscard]] Failure failure(std::string_view cause) const;
  /// A note on standard error that names the file.
  void note(std::string_view text) const;

  /// Returns `step()`, and adds the file's name to any `Failure` of that.
  auto naming_failures(const auto& step) const -> decltype(step()) {
    try {
      return step();
    } catch (const Failure& cause) {
      throw failure(cause.what());
    }
  }

  /// The value of a result about this file. Throws its error.
  template <class Result>
  auto value_of(Result result) const {
    if (!result) throw failure(result.error().message());
    return *std::move(result);
  }

 private:
  Document(const Source& source, UseTest is_of_use, const Schema* type);
  void open(const Schema* type);
  void open_framed(ByteSpan header, const Schema* type);
  bool open_text(std::string_view text, const Schema* type);
  void open_binary(const Schema* type);
  [[nodiscard]] const Schema& binary_type() const;
  [[nodiscard]] const Schema& settle(const Readings& readings, bool is_text) const;
  void check_merging(bool is_type_named) const;
  void check_choice(const Schema& type) const;
  [[nodiscard]] std::string fault() const;

  std::string name_;
  UseTest is_of_use_;
  Input input_;
  std::string parsed_text_;
  std::vector<std::string> unknown_names_;
  std::string first_unknown_name_;
  ByteSpan bytes_;
  Survey survey_{};
  Form form_ = Form::kBinary;
};

}  // namespace xlawire::tool
