// What is wrong with a module, and where.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "xlawire/base/result.hpp"
#include "xlawire/tensor/shape_text.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

enum class Severity : std::uint8_t {
  kFault,    ///< No release of XLA runs the module.
  kCaution,  ///< The module may be sound, but would trouble today's XLA or was not fully checked.
};

struct Problem {
  /// Safe on a terminal.
  std::string text{};
  /// Empty where the problem is not of one computation or instruction.
  std::string computation{};
  std::string instruction{};
  Severity severity = Severity::kFault;
  /// Of a mistake in building or editing: the file and line of the call, as in `model.cpp:12`.
  std::string source{};

  /// As in `main.7: add.3: operand 1 is f32[3], but operand 0 is f32[2,3]`.
  [[nodiscard]] std::string message() const {
    std::string line = severity == Severity::kCaution ? "caution: " : "";
    for (const std::string* name : {&source, &computation, &instruction}) {
      if (!name->empty()) line.append(printable(*name)).append(": ");
    }
    return line + text;
  }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const Problem& problem) {
    return out << problem.message();
  }
};

template <class T>
using HloResult = Result<T, Problem>;

namespace detail {

using namespace xlawire::detail;

using Numbers = std::span<const std::int64_t>;

/// One piece of a message. It only refers to its value, so a check that passes formats nothing.
class Word {
 public:
  Word(const char* text) noexcept : kind_(Kind::kLiteral), pointer_(text) {}
  Word(std::string_view text) noexcept : Word(Kind::kText, text.data(), text.size()) {}
  Word(const std::string& text) noexcept : Word(std::string_view(text)) {}
  Word(const String& text) noexcept : Word(text.view()) {}
  Word(std::integral auto number) noexcept : Word(Kind::kNumber, nullptr, number) {}
  Word(PrimitiveType type) noexcept : Word(Kind::kType, nullptr, type) {}
  Word(const ShapeProto& shape) noexcept : kind_(Kind::kShape), pointer_(&shape) {}
  Word(Numbers numbers) noexcept : Word(Kind::kNumbers, numbers.data(), numbers.size()) {}
  Word(const Repeated<std::int64_t>& numbers) noexcept : Word(Numbers(numbers)) {}

  /// What comes from a file is shortened, and made safe for a terminal.
  [[nodiscard]] std::string text() const {
    constexpr std::size_t kLongest = 400;
    const auto size = static_cast<std::size_t>(number_);
    StringOutput out;
    switch (kind_) {
      case Kind::kLiteral:
        return static_cast<const char*>(pointer_);
      case Kind::kText:
        out.put({static_cast<const char*>(pointer_), std::min(size, kLongest + 1)});
        break;
      case Kind::kNumber:
        return std::to_string(number_);
      case Kind::kType:
        return to_string(static_cast<PrimitiveType>(number_));
      case Kind::kShape:
        put_shape(out, *static_cast<const ShapeProto*>(pointer_), ShowLayout::kNo);
        break;
      case Kind::kNumbers:
        out.put('{');
        put_numbers(out, {static_cast<const std::int64_t*>(pointer_), std::min(size, kLongest)});
        out.put('}');
    }
    if (out.text.size() > kLongest) out.text.replace(kLongest, std::string::npos, "...");
    return printable(out.text);
  }

 private:
  enum class Kind : std::uint8_t { kLiteral, kText, kNumber, kType, kShape, kNumbers };

  Word(Kind kind, const void* pointer, auto number) noexcept
      : kind_(kind), pointer_(pointer), number_(static_cast<std::int64_t>(number)) {}

  Kind kind_;
  const void* pointer_;
  std::int64_t number_ = 0;
};

using Words = std::initializer_list<Word>;

XLAWIRE_COLD inline std::string sentence(Words words) {
  std::string text;
  for (const Word& word : words) text += word.text();
  return text;
}

XLAWIRE_COLD inline Problem problem(Words words, std::string_view computation = {},
                                    std::string_view instruction = {}) {
  return {sentence(words), std::string(computation), std::string(instruction)};
}

/// One fault often causes many more, so a list of them ends here.
inline constexpr std::size_t kMostProblems = 100;

}  // namespace detail
}  // namespace xlawire::inline XLAWIRE_ABI::hlo
