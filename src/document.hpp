// An input file that the library has recognised. Its errors become failures that name the file,
// with a hint at the option that helps.
//
// The library's calls compile the codecs of all types, so only document.cpp makes them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "commands/commands.hpp"
#include "io/input.hpp"
#include "io/terminal.hpp"
#include "xlawire/dump/outline.hpp"
#include "xlawire/reflect/any_message.hpp"
#include "xlawire/reflect/path.hpp"

namespace xlawire::tool {

using dump::EncodedMessage;

/// Whether a command could do its job with a message.
using UseTest = bool (*)(const EncodedMessage&);
bool has_module(const EncodedMessage& message);

/// Takes an array, and the literal that it is from without its elements.
using ArrayVisitor = std::function<void(TupleIndex, const ArrayView&, const LiteralProto&)>;
TensorResult<void> for_each_array(const EncodedMessage& literal, const ArrayVisitor& visit);

MessageTypes all_types();

class Document {
 public:
  /// Where the content fits several types, and only one of those readings `is_of_use`, that one
  /// holds.
  explicit Document(const Source& source, UseTest is_of_use = nullptr);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const dump::Outline& outline() const { return outline_; }

  /// Throws a `Failure` that ends with `remedy` if a text has names that the schema lacks.
  void refuse_unknown_names(std::string_view remedy) const;

  [[nodiscard]] AnyMessage decode(const EncodedMessage& message) const;
  [[nodiscard]] dump::Selection select(std::span<const PathStep> path,
                                       const dump::SelectOptions& options) const;
  /// Like `select`, and leaves out the arguments of a framed snapshot.
  [[nodiscard]] dump::Selection select_header(const dump::SelectOptions& options) const;

  /// A failure that names the file.
  [[nodiscard]] Failure failure(std::string_view cause) const;
  [[nodiscard]] Failure has_no_module(const Schema& type) const;
  /// A note on standard error that names the file.
  void note(std::string_view text) const;

 private:
  [[nodiscard]] Input read(const Source& source) const;
  [[nodiscard]] Failure failure(const DumpError& error, std::string_view hint) const;
  template <class T>
  T value_of(DumpResult<T> result) const;

  std::string name_;
  const Schema* named_type_;
  Input input_;
  dump::Outline outline_;
};

}  // namespace xlawire::tool
