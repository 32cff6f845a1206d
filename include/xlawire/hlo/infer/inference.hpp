// What the rule for an opcode works with: the operands, the checks, and the result that it states.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/hlo/infer/shapes.hpp"
#include "xlawire/tensor/shape.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

using Shapes = std::span<const ShapeProto* const>;

struct Signature {
  Shapes parameters;
  const ShapeProto* result;
};

/// Dimension numbers below `kMaxRank`.
class DimensionSet {
 public:
  [[nodiscard]] bool has(std::int64_t dimension) const noexcept {
    return (bits_ >> dimension & 1) != 0;
  }
  void add(std::int64_t dimension) noexcept { bits_ |= std::uint64_t{1} << dimension; }

 private:
  std::uint64_t bits_ = 0;
};

/// One part of an inferred shape. It refers to shapes that exist instead of copying them, so
/// checking a module allocates nothing.
struct InferredPart {
  enum class Kind : std::uint8_t { kSame, kArray, kTuple };
  Kind kind;
  PrimitiveType type = PrimitiveType::kTuple;
  /// The shape itself, or the array whose layout a new one takes over, or null.
  const ShapeProto* model = nullptr;
  /// A tuple's members, which are the next parts, or an array's dimensions.
  std::size_t count = 0;
  std::size_t first_extent = 0;
};

/// A rule returns false after a check has failed, and else states the result. One object serves
/// instruction after instruction.
class Inference {
 public:
  void start(const HloInstructionProto& instruction, Opcode its_opcode) {
    proto = &instruction;
    opcode = its_opcode;
    operands.clear();
    callees.clear();
    parts_.clear();
    extents_.clear();
    overflowed_ = false;
  }

  const HloInstructionProto* proto = nullptr;
  Opcode opcode = Opcode::kUnknown;
  /// None of these shapes may have a `flaw_of`.
  std::vector<const ShapeProto*> operands;
  std::vector<Signature> callees;
  /// Backends let floating-point types stand in for each other while they optimise.
  bool allows_mixed_precision = true;
  /// Whether the elements of literals are there to be counted.
  bool checks_values = true;
  /// Why the last check failed.
  std::string error;

  [[nodiscard]] const ShapeProto& operand(std::size_t index) const { return *operands[index]; }
  /// What the instruction says of its result, for opcodes that leave a choice.
  [[nodiscard]] const ShapeProto& declared() const { return *proto->shape; }

  // Checks.

  XLAWIRE_COLD bool fail(Words words) {
    error = sentence(words);
    return false;
  }
  XLAWIRE_INLINE bool require(bool holds, Words words) { return holds || fail(words); }

  bool require_operand(std::size_t index, bool holds, Word wanted) {
    return holds || fail({"operand ", index, " is ", operand(index), ", but must be ", wanted});
  }
  bool require_array(std::size_t index, TypeSet types = kAllTypes) {
    if (is_in(types, operand(index).element_type)) return true;
    if (!is_array(operand(index))) return require_operand(index, false, "an array");
    return fail({"operand ", index, " is ", operand(index), ", a type that ", proto->opcode,
                 " does not take there"});
  }
  bool require_arrays() {
    for (std::size_t i = 0; i != operands.size(); ++i) {
      if (!require_array(i)) return false;
    }
    return true;
  }
  bool require_token(std::size_t index) {
    return require_operand(index, operand(index).element_type == PrimitiveType::kToken, "a token");
  }
  bool require_pair(std::size_t index, std::size_t other, bool holds) {
    return holds || fail({"operand ", index, " is ", operand(index), ", but operand ", other,
                          " is ", operand(other)});
  }
  bool require_same_type(std::size_t index, std::size_t other) {
    return require_pair(index, other,
                        types_agree(operand(index).element_type, operand(other).element_type));
  }
  bool require_same_sizes(std::size_t index, std::size_t other) {
    return require_pair(index, other, sizes_agree(operand(index), operand(other)));
  }
  bool require_declared_array() {
    return require(proto->shape.has_value(), {proto->opcode, " needs the shape of its result"}) &&
           require(is_array(declared()), {"the result is ", declared(), ", but must be an array"});
  }
  /// A list with one entry for each dimension of `shape`.
  bool require_length(const char* name, std::size_t length, const ShapeProto& shape) {
    return require(
        length == shape.dimensions.size(),
        {name, " has ", length, " entries, but ", shape, " has ", rank_of(shape), " dimensions"});
  }
  bool require_dimension(const char* name, std::int64_t dimension, const ShapeProto& shape) {
    return require(dimension >= 0 && dimension < rank_of(shape),
                   {name, " is ", dimension, ", but ", shape, " has no such dimension"});
  }
  /// `dimensions` must hold exactly one of `shape`.
  bool require_one_dimension(const ShapeProto& shape) {
    const Repeated<std::int64_t>& listed = proto->dimensions;
    return require(listed.size() == 1, {"dimensions is ", listed, ", but must have one entry"}) &&
           require_dimension("the dimension", listed[0], shape);
  }
  /// Adds dimensions of an array of this rank to `taken`, which must have none of them.
  bool take(const char* name, Numbers dimensions, std::int64_t rank, DimensionSet& taken) {
    for (const std::int64_t dimension : dimensions) {
      if (dimension < 0 || dimension >= std::min(rank, kMaxRank)) {
        return fail({name, " is ", dimensions, ", but there are ", rank, " dimensions"});
      }
      if (taken.has(dimension)) {
        return fail({name, " is ", dimensions, ", but dimension ", dimension, " is taken already"});
      }
      taken.add(dimension);
    }
    return true;
  }
  bool take_sorted(const char* name, Numbers dimensions, std::int64_t rank, DimensionSet& taken) {
    return take(name, dimensions, rank, taken) &&
           require(std::ranges::is_sorted(dimensions),
                   {name, " is ", dimensions, ", but must rise"});
  }
  bool require_distinct(const char* name, Numbers dimensions, std::int64_t rank) {
    DimensionSet taken;
    return take(name, dimensions, rank, taken);
  }

  [[nodiscard]] bool types_agree(PrimitiveType a, PrimitiveType b) const noexcept {
    const auto is_mixable = [](PrimitiveType type) {
      return is_in(kFloats, type) && type != PrimitiveType::kF64;
    };
    return a == b || (allows_mixed_precision && is_mixable(a) && is_mixable(b));
  }
  [[nodiscard]] bool is_scalar_of(const ShapeProto& shape, PrimitiveType type) const noexcept {
    return is_scalar(shape) && types_agree(shape.element_type, type);
  }

  /// Equal types and sizes. Layouts, and whether a size is only a bound, do not count.
  bool same(const ShapeProto& a, const ShapeProto& b) {
    if (&a == &b) return true;
    if (a.element_type != b.element_type) return false;
    if (is_array(a)) return sizes_agree(a, b);
    // Many instructions may compare the same two large tuples.
    constexpr std::size_t kWorthRemembering = 256;
    if (known_same_.contains({&a, &b})) return true;
    const std::size_t before = compared_;
    compared_ += a.tuple_shapes.size();
    const bool is_same = std::ranges::equal(a.tuple_shapes, b.tuple_shapes,
                                            [&](auto& x, auto& y) { return same(x, y); });
    if (is_same && remembers_shapes && compared_ - before > kWorthRemembering) {
      known_same_.emplace(&a, &b);
    }
    return is_same;
  }
  /// Set this if no shape changes or goes away while this object lives.
  bool remembers_shapes = false;

  /// Names the first member in which two tuples differ.
  bool require_same(Words subject, const ShapeProto& shape, Words other, const ShapeProto& wanted) {
    return same(shape, wanted) || fail_to_match(subject, shape, other, wanted);
  }

  // Arithmetic on sizes. An overflow fails the rule at its end.

  std::int64_t add(std::int64_t a, std::int64_t b) noexcept {
    overflowed_ |= __builtin_add_overflow(a, b, &a);
    return a;
  }
  std::int64_t multiply(std::int64_t a, std::int64_t b) noexcept {
    overflowed_ |= __builtin_mul_overflow(a, b, &a);
    return a;
  }
  /// The length of `size` elements that stand `step` apart.
  std::int64_t dilate(std::int64_t size, std::int64_t step) noexcept {
    return size == 0 ? 0 : add(multiply(size - 1, step), 1);
  }
  [[nodiscard]] bool has_overflowed() const noexcept { return overflowed_; }

  // Stating the result. Each returns true, so that it can end a chain of checks.

  bool is_same_as(const ShapeProto& shape) {
    add_part(InferredPart::Kind::kSame, shape.element_type).model = &shape;
    return true;
  }
  /// The members follow.
  bool is_tuple_of(std::size_t count) {
    add_part(InferredPart::Kind::kTuple, PrimitiveType::kTuple).count = count;
    return true;
  }
  /// One value stands alone, and several make a tuple.
  bool is_one_or_tuple_of(std::size_t count) { return count == 1 || is_tuple_of(count); }
  bool is_one_or_tuple_of(Shapes shapes) {
    is_one_or_tuple_of(shapes.size());
    for (const ShapeProto* shape : shapes) is_same_as(*shape);
    return true;
  }
  /// A scalar or a token, until `append` gives it dimensions.
  bool is_array_of(PrimitiveType type) {
    add_part(InferredPart::Kind::kArray, type).first_extent = extents_.size();
    return true;
  }
  bool is_array_like(const ShapeProto& shape, PrimitiveType type, bool keeps_layout = true) {
    is_array_of(type);
    if (keeps_layout) parts_.back().model = &shape;
    for (std::int64_t d = 0; d != rank_of(shape); ++d) append(extent_of(shape, d));
    return true;
  }
  bool append(Extent extent) {
    extents_.push_back(extent);
    ++parts_.back().count;
    return true;
  }
  /// A dimension of the array that was stated last.
  Extent& extent(std::int64_t dimension) {
    return extents_[parts_.back().first_extent + static_cast<std::size_t>(dimension)];
  }

  // Using the result.

  /// Whether the instruction's own shape is the inferred one.
  bool matches_declared() {
    std::size_t next = 0;
    std::vector<std::int64_t> path;
    return matches(declared(), next, path);
  }

  [[nodiscard]] std::span<const InferredPart> parts() const noexcept { return parts_; }

  [[nodiscard]] ShapeProto result() const {
    std::size_t next = 0;
    return build(next);
  }

 private:
  InferredPart& add_part(InferredPart::Kind kind, PrimitiveType type) {
    InferredPart& part = parts_.emplace_back();
    part.kind = kind;
    part.type = type;
    return part;
  }

  static std::string member_name(Numbers path) {
    return path.empty() ? "" : sentence({"member ", path, " of "});
  }

  XLAWIRE_COLD bool fail_to_match(Words subject, const ShapeProto& shape, Words other,
                                  const ShapeProto& wanted, std::vector<std::int64_t> path = {}) {
    if (is_tuple(shape) && is_tuple(wanted) &&
        shape.tuple_shapes.size() == wanted.tuple_shapes.size()) {
      path.push_back(0);
      while (same(at(shape.tuple_shapes, path.back()), at(wanted.tuple_shapes, path.back()))) {
        ++path.back();
      }
      return fail_to_match(subject, at(shape.tuple_shapes, path.back()), other,
                           at(wanted.tuple_shapes, path.back()), path);
    }
    return fail({member_name(path), sentence(subject), " is ", shape, ", but ",
                 path.empty() ? "" : "that of ", sentence(other), " is ", wanted});
  }

  [[nodiscard]] std::span<const Extent> extents_of(const InferredPart& part) const {
    return std::span(extents_).subspan(part.first_extent, part.count);
  }

  bool matches(const ShapeProto& shape, std::size_t& next, std::vector<std::int64_t>& path) {
    const auto differs = [&](const ShapeProto& inferred) {
      return fail_to_match({"the result"}, shape, {"the inferred one"}, inferred, path);
    };
    const InferredPart& part = parts_[next];
    if (part.kind == InferredPart::Kind::kTuple) {
      if (!is_tuple(shape) || shape.tuple_shapes.size() != part.count) {
        return fail(
            {member_name(path), "the result is ", shape, ", but must be a tuple of ", part.count});
      }
      ++next;
      path.push_back(0);
      for (const ShapeProto& member : shape.tuple_shapes) {
        if (!matches(member, next, path)) return false;
        ++path.back();
      }
      path.pop_back();
      return true;
    }
    bool is_match = false;
    if (part.kind == InferredPart::Kind::kArray) {
      is_match = types_agree(shape.element_type, part.type) &&
                 std::ranges::equal(
                     shape.dimensions, extents_of(part),
                     [](auto size, Extent extent) { return sizes_agree(size, extent.size); });
    } else if (is_array(shape)) {
      is_match = types_agree(shape.element_type, part.type) && sizes_agree(shape, *part.model);
    } else {
      is_match = same(shape, *part.model);
    }
    if (!is_match) return differs(build(next));
    ++next;
    return true;
  }

  ShapeProto build(std::size_t& next) const {
    const InferredPart& part = parts_[next++];
    if (part.kind == InferredPart::Kind::kSame) return *part.model;
    if (part.kind == InferredPart::Kind::kTuple) {
      Repeated<ShapeProto> members;
      members.reserve(part.count);
      while (members.size() != part.count) members.push_back(build(next));
      return make_tuple_shape(std::move(members));
    }
    Repeated<std::int64_t> sizes;
    for (const Extent& extent : extents_of(part)) sizes.push_back(extent.size);
    ShapeProto shape = make_shape(part.type, std::move(sizes));
    for (std::size_t i = 0; i != shape.is_dynamic_dimension.size(); ++i) {
      shape.is_dynamic_dimension[i] = extents_of(part)[i].is_dynamic;
    }
    if (part.model != nullptr && part.model->layout) {
      shape.layout = part.model->layout;
      if (part.model->element_type != part.type) shape.layout.mut().element_size_in_bits = 0;
    }
    return shape;
  }

  std::vector<InferredPart> parts_;
  std::vector<Extent> extents_;
  bool overflowed_ = false;
  std::set<std::pair<const ShapeProto*, const ShapeProto*>> known_same_;
  std::size_t compared_ = 0;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
