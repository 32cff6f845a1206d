// The values of constants, printed and read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "xlawire/hlo/text/shapes.hpp"
#include "xlawire/tensor/literal.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline constexpr std::string_view kElided = "{...}";

/// The number of mantissa bits in which a NaN of this format has a payload; 0 if it has none.
inline int payload_bits(const ElementFormat& format) noexcept {
  if (format.kind != ElementKind::kNarrow) {
    return format.part_size() == sizeof(float) ? FloatBits<float>::kFractionBits
                                               : FloatBits<double>::kFractionBits;
  }
  return format.narrow.specials() == Specials::kIeee ? format.narrow.mantissa_bits() : 0;
}

/// The format of one part of a complex element; any other is its own.
inline ElementFormat part_format(const ElementFormat& format) noexcept {
  return format.kind == ElementKind::kComplex ? ElementFormat{ElementKind::kReal, format.bits / 2}
                                              : format;
}

class LiteralPrinter {
 public:
  explicit LiteralPrinter(Writer& out) : out_(out) {}

  /// Values that are missing or do not fit their shape print as `{...}`.
  void print(const LiteralProto& literal, bool with_shapes) {
    if (is_tuple(*literal.shape)) {
      out_.list("( ", ", ", " )", literal.tuple_literals,
                [&](const LiteralProto& member) { print(member, with_shapes); });
      return;
    }
    if (literal.shape->element_type == PrimitiveType::kToken) return out_.put("token");
    if (with_shapes) {
      out_.value(*literal.shape);
      out_.put(' ');
    }
    const auto array = view_array(literal);
    if (!array || rank_of(*literal.shape) > kMaxRank) {
      if (literal.shape) out_.lose({"the value of ", *literal.shape, " cannot be printed"});
      return out_.put(kElided);
    }
    if (is_dynamic(*literal.shape))
      out_.lose({"HLO text has no place for the dynamic sizes of a literal"});
    sizes_ = array->dimensions();
    if (array->size() == 0 && !has_few_rows()) return out_.put(kElided);
    format_ = format_for(array->element_type());
    std::vector<Byte> elements;
    array->for_each_chunk(
        [&](ByteSpan chunk) { elements.insert(elements.end(), chunk.begin(), chunk.end()); });
    next_ = elements.data();
    print_level(0, 0);
  }

 private:
  /// An array without elements takes no bytes, but a pair of braces for each of its rows.
  [[nodiscard]] bool has_few_rows() const {
    constexpr std::int64_t kMostRows = 4096;
    const Numbers outer(sizes_.begin(), std::ranges::find(sizes_, 0));
    return product_of(outer).value_or(kMostRows + 1) <= kMostRows;
  }

  void print_level(std::size_t level, std::int64_t index) {
    const std::size_t rank = sizes_.size();
    if (level == rank) return print_element();
    const std::int64_t size = sizes_[level];
    const bool is_row = level + 1 == rank;
    const bool is_spaced = rank > 1 && (!is_row || size > 1);
    constexpr std::size_t kMostWithoutMarks = 3;
    const bool is_marked = rank > kMostWithoutMarks && level != 0 && !is_row;
    out_.put('{');
    if (is_marked) {
      out_.put(" /*i");
      out_.put_integer(static_cast<std::int64_t>(level) - 1);
      out_.put('=');
      out_.put_integer(index);
      out_.put("*/");
    }
    if (is_spaced && (!is_marked || size != 0)) out_.put(' ');
    for (std::int64_t i = 0; i != size && !out_.stopped(); ++i) {
      if (i != 0) out_.put(", ");
      print_level(level + 1, i);
    }
    out_.put(is_spaced ? " }" : "}");
  }

  void print_element() {
    const Byte* element = std::exchange(next_, next_ + format_.size());
    switch (format_.kind) {
      case ElementKind::kPred:
        sizes_.empty() ? out_.value(*element != 0) : out_.value(int{*element != 0});
        return;
      case ElementKind::kSigned:
        return out_.put_integer(load_integer<std::int64_t>(element, format_));
      case ElementKind::kUnsigned:
        return put_decimal(out_, load_integer<std::uint64_t>(element, format_));
      case ElementKind::kComplex:
        out_.put('(');
        print_real(element, part_format(format_));
        out_.put(", ");
        print_real(element + format_.part_size(), part_format(format_));
        return out_.put(')');
      default:
        return print_real(element, format_);
    }
  }

  void print_real(const Byte* element, const ElementFormat& format) {
    const auto print_as = [&]<class T>(FloatBits<T> number, int digits, int enough) {
      put_float(out_, number, digits, enough);
      // XLA reads `-0` as an integer, which has no sign.
      if (out_.is_exact && number.is_zero() && number.is_negative()) out_.put(".0");
      if (number.is_nan() && payload_bits(format) != 0)
        put_nan_payload(out_, load_code(element, format), payload_bits(format));
    };
    using Float = std::numeric_limits<float>;
    using Double = std::numeric_limits<double>;
    if (format.kind == ElementKind::kNarrow) {
      // `max_digits10` of that format: a bit is worth a little over 0.3 digits.
      int digits = (format.narrow.mantissa_bits() + 1) * 30103 / 100000 + 2;
      // XLA rounds all above 2^-127 up to the next power, and six digits of it lie below.
      if (out_.is_exact && format.narrow.mantissa_bits() == 0) digits = Float::digits10;
      print_as(load_real<float>(element, format), digits, digits);
    } else if (format.size() == sizeof(float)) {
      print_as(load<FloatBits<float>>(element), Float::digits10, Float::max_digits10);
    } else {
      print_as(load<FloatBits<double>>(element), Double::digits10, Double::max_digits10);
    }
  }

  Writer& out_;
  Numbers sizes_;
  ElementFormat format_{};
  const Byte* next_ = nullptr;
};

/// An array whose values are elided gets no shape, and so no value that was not in the text.
class LiteralReader {
 public:
  explicit LiteralReader(Reader& in) : in_(in) {}

  bool read(const ShapeProto& shape, LiteralProto& literal) {
    const bool is_elided = accept_elision();
    if (shape.element_type == PrimitiveType::kToken) {
      literal.shape = shape;
      return is_elided || in_.keyword("token");
    }
    if (is_tuple(shape)) return is_elided || read_members(shape, literal);
    const auto count = element_count(shape);
    if (!is_array(shape) || !count)
      return in_.fail(in_.position(), {shape, " cannot have a value"});
    if (is_elided && *count != 0) return true;
    // XLA takes one value without braces as the first of an array, and leaves the others zero.
    const bool has_first_alone = !is_elided && *count != 0 && in_.peek() != '{';
    // Each element takes a character at least, so a false shape costs no memory.
    if (!has_first_alone && *count > in_.rest().size())
      return in_.fail(in_.position(), {shape, " has more elements than the text could hold"});
    literal.shape = make_shape(shape.element_type, shape.dimensions, shape.layout->minor_to_major);
    if (is_elided) return true;
    format_ = format_for(shape.element_type);
    if (!in_.charge(*count * format_.size() + sizeof(LiteralProto) + kBytesPerShape)) return false;
    const auto bytes = allocate_elements(literal, shape.element_type, *count * format_.size());
    or_throw(bytes.has_value());
    shape_ = &shape;
    strides_ = strides_of(shape).value();
    if (!(has_first_alone ? read_element(bytes->data()) : read_level(0, *bytes, 0))) return false;
    if (packing_in_literal(format_) != Packing::kNative) swap_if_big_endian(*bytes, format_.size());
    return true;
  }

  /// Each array has its shape before it, as in `f32[2] {1, 2}`.
  bool read_with_shapes(LiteralProto& literal) {
    if (in_.peek() == '(') {
      const auto member = [&](LiteralProto& next) { return read_with_shapes(next); };
      if (!in_.nested([&] { return in_.list("(", ",", ")", literal.tuple_literals, member); }))
        return false;
      return finish_tuple(literal);
    }
    ShapeProto shape;
    const char* start = in_.position();
    if (in_.word() == "token") return read(make_shape(PrimitiveType::kToken), literal);
    return read_array_shape(in_, shape, /*values_follow=*/true) && read(shape, literal) &&
           (literal.shape || in_.fail(start, {"the values of this literal are left out"}));
  }

 private:
  bool accept_elision() {
    if (in_.peek() != '{') return false;
    const char* start = in_.position();
    in_.accept('{');
    if (in_.rest().starts_with("...")) {
      in_.move_to(in_.position() + 3);
      if (in_.accept('}')) return true;
    }
    in_.move_to(start);
    return false;
  }

  bool finish_tuple(LiteralProto& literal) {
    ShapeProto& shape = literal.shape.mut();
    shape.element_type = PrimitiveType::kTuple;
    for (const LiteralProto& member : literal.tuple_literals) {
      if (!in_.charge(leaf_count(*member.shape) * kBytesPerShape)) return false;
      shape.tuple_shapes.push_back(*member.shape);
    }
    return true;
  }

  bool read_members(const ShapeProto& shape, LiteralProto& literal) {
    if (!in_.expect('(')) return false;
    for (const ShapeProto& member : shape.tuple_shapes) {
      if ((!literal.tuple_literals.empty() && !in_.expect(',')) ||
          !in_.charge(sizeof(LiteralProto)) ||
          !read(member, literal.tuple_literals.emplace_back())) {
        return false;
      }
    }
    return in_.expect(')') && finish_tuple(literal);
  }

  /// Like XLA, it takes any number of commas between elements.
  bool read_level(std::size_t level, std::span<Byte> bytes, std::size_t first) {
    if (level == strides_.size()) return read_element(&bytes[first * format_.size()]);
    const auto size = static_cast<std::size_t>(shape_->dimensions[level]);
    if (!in_.expect('{')) return false;
    for (std::size_t i = 0;; ++i) {
      while (in_.accept(',')) continue;
      if ((i == size) != (in_.peek() == '}') && !in_.at_end()) {
        return in_.fail(in_.position(), {*shape_, " has ", size, " entries in dimension ", level,
                                         ", but here are ", i == size ? "more" : "fewer"});
      }
      if (i == size) return in_.expect('}');
      if (!read_level(level + 1, bytes, first + i * strides_[level])) return false;
    }
  }

  bool read_element(Byte* to) {
    if (format_.kind == ElementKind::kComplex) {
      const ElementFormat part = part_format(format_);
      return in_.expect('(') && read_real(to, part) && in_.expect(',') &&
             read_real(to + part.size(), part) && in_.expect(')');
    }
    if (!format_.is_integer()) return read_real(to, format_);
    const char* start = in_.position();
    const auto read_as = [&](auto number) {
      if (!in_.value(number)) return false;
      if (format_.kind == ElementKind::kPred) return store_number(to, format_, number != 0);
      // XLA reads a negative u64 as its two's complement.
      if (format_.bits == 64 && format_.kind == ElementKind::kUnsigned)
        return store_number(to, format_, static_cast<std::uint64_t>(number));
      return store_number(to, format_, number) || in_.out_of_range(start);
    };
    if (format_.kind == ElementKind::kPred && starts_name(in_.peek())) return read_as(false);
    return in_.peek() == '-' ? read_as(std::int64_t{}) : read_as(std::uint64_t{});
  }

  bool read_real(Byte* to, const ElementFormat& format) {
    const char* start = in_.position();
    ReadFloat read;
    if (!in_.real(read)) return false;
    if (!store_number(to, format, read.value) ||
        (read.value.is_finite() && !load_real<double>(to, format).is_finite())) {
      return in_.out_of_range(start);
    }
    if (read.payload == 0) return true;
    const std::uint64_t mask = (std::uint64_t{1} << payload_bits(format)) - 1;
    if (read.payload > mask) return in_.out_of_range(start);
    store_code(to, format, (load_code(to, format) & ~mask) | read.payload);
    return true;
  }

  Reader& in_;
  const ShapeProto* shape_ = nullptr;
  ElementFormat format_{};
  std::vector<std::size_t> strides_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
