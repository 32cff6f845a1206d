// Builds a module call by call, and infers its shapes, ids, names and signatures.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <source_location>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "xlawire/hlo/edit/draft.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

/// A value, or a number that takes the type of the value beside it. It notes the line of the call,
/// which an operator could not do by itself.
class Operand {
 public:
  Operand(Value value, std::source_location where = std::source_location::current())
      : content_(value), where_(where) {}
  Operand(std::signed_integral auto number,
          std::source_location where = std::source_location::current())
      : content_(std::int64_t{number}), where_(where) {}
  Operand(std::unsigned_integral auto number,
          std::source_location where = std::source_location::current())
      : content_(std::uint64_t{number}), where_(where) {}
  Operand(std::floating_point auto number,
          std::source_location where = std::source_location::current())
      : content_(static_cast<double>(number)), where_(where) {}

 private:
  friend class Builder;
  std::variant<Value, std::int64_t, std::uint64_t, double> content_;
  std::source_location where_;
};

enum class Direction : std::uint8_t { kEq, kNe, kLt, kLe, kGt, kGe };

/// Adds instructions to one computation. After a mistake the calls do nothing, and `build` reports
/// it, so no call needs checking.
class Builder {
  using Where = std::source_location;
  using Sizes = Repeated<std::int64_t>;

 public:
  explicit Builder(std::string_view module_name)
      : module_(std::make_unique<detail::ModuleDraft>()),
        draft_(&module_->add_computation("main")),
        module_name_(detail::legal_name(module_name)) {}

  /// The general call, for any opcode. `proto` has the opcode and its attributes, and a shape where
  /// `infer_shape` needs one; a scalar there names the type of a conversion or a product. The
  /// instruction runs `after` those values.
  Value instruction(HloInstructionProto proto, const std::vector<Value>& operands = {},
                    const std::vector<Callee>& callees = {}, const std::vector<Value>& after = {},
                    Where where = Where::current()) {
    return draft_->add(std::move(proto), operands, callees, after, where);
  }

  /// Parameters are numbered in the order of these calls.
  Value parameter(std::string_view name, const ShapeProto& shape, Where where = Where::current()) {
    return add({.name = name, .opcode = "parameter", .shape = shape}, {}, where);
  }
  /// Takes what `make_literal` returns, or a literal.
  Value constant(TensorResult<LiteralProto> literal, Where where = Where::current()) {
    if (!literal) return draft_->fail(where, {literal.error().text}, "constant");
    return add({.opcode = "constant", .shape = literal->shape, .literal = *std::move(literal)}, {},
               where);
  }
  /// A scalar of the number's own type.
  template <Element T>
  Value constant(T number, Where where = Where::current()) {
    const auto stores = [](const auto& named) {
      return detail::is_stored_as<T>(detail::format_for(named.value));
    };
    const auto type = std::ranges::find_if(kNamedValues<PrimitiveType>.begin() + 1,
                                           kNamedValues<PrimitiveType>.end(), stores);
    return constant(make_literal(make_shape(type->value), {number}), where);
  }
  /// Counts from 0 along one dimension.
  Value iota(const ShapeProto& shape, std::int64_t dimension, Where where = Where::current()) {
    return add({.opcode = "iota", .shape = shape, .dimensions = {dimension}}, {}, where);
  }

  /// Any opcode that `is_elementwise`. A number or a scalar is broadcast to the other operand.
  Value elementwise(Opcode opcode, const Operand& x) {
    return add({.opcode = opcode_name(opcode)}, {value(x)}, x.where_);
  }
  Value elementwise(Opcode opcode, const Operand& a, const Operand& b) {
    return binary({.opcode = opcode_name(opcode)}, a, b);
  }
  Value abs(const Operand& x) { return elementwise(Opcode::kAbs, x); }
  Value exponential(const Operand& x) { return elementwise(Opcode::kExponential, x); }
  Value log(const Operand& x) { return elementwise(Opcode::kLog, x); }
  Value logistic(const Operand& x) { return elementwise(Opcode::kLogistic, x); }
  Value rsqrt(const Operand& x) { return elementwise(Opcode::kRsqrt, x); }
  Value sqrt(const Operand& x) { return elementwise(Opcode::kSqrt, x); }
  Value tanh(const Operand& x) { return elementwise(Opcode::kTanh, x); }
  Value maximum(const Operand& a, const Operand& b) { return elementwise(Opcode::kMaximum, a, b); }
  Value minimum(const Operand& a, const Operand& b) { return elementwise(Opcode::kMinimum, a, b); }
  Value power(const Operand& a, const Operand& b) { return elementwise(Opcode::kPower, a, b); }
  Value compare(const Operand& a, Direction direction, const Operand& b) {
    constexpr std::array kNames{"EQ", "NE", "LT", "LE", "GT", "GE"};
    return binary(
        {.opcode = "compare", .comparison_direction = kNames[static_cast<std::size_t>(direction)]},
        a, b);
  }
  Value select(const Operand& predicate, const Operand& on_true, const Operand& on_false) {
    const Value choice = value(predicate);
    const auto [first, second] = alike(on_true, on_false);
    return add(
        {.opcode = "select"},
        {choice, spread(first, choice, predicate.where_), spread(second, choice, predicate.where_)},
        predicate.where_);
  }
  Value convert(const Operand& x, PrimitiveType type) {
    return add({.opcode = "convert", .shape = make_shape(type)}, {value(x, type)}, x.where_);
  }

  /// Dimension `i` of `x` becomes dimension `dimensions[i]` of `like`, whose type does not count.
  Value broadcast(const Operand& x, const ShapeProto& like, Sizes dimensions = {}) {
    const Value operand = value(x, like.element_type);
    ShapeProto shape = make_shape(operand.shape().element_type, like.dimensions);
    shape.is_dynamic_dimension = like.is_dynamic_dimension;
    if (like.layout) shape.layout.mut().minor_to_major = like.layout->minor_to_major;
    return add(
        {.opcode = "broadcast", .shape = std::move(shape), .dimensions = std::move(dimensions)},
        {operand}, x.where_);
  }
  Value reshape(const Operand& x, Sizes sizes) {
    const Value operand = value(x);
    return add(
        {.opcode = "reshape", .shape = make_shape(operand.shape().element_type, std::move(sizes))},
        {operand}, x.where_);
  }
  /// Dimension `i` of the result is dimension `order[i]` of `x`.
  Value transpose(const Operand& x, Sizes order) {
    return add({.opcode = "transpose", .dimensions = std::move(order)}, {value(x)}, x.where_);
  }
  /// For each dimension `{start, limit}`, or `{start, limit, stride}`.
  Value slice(const Operand& x, Repeated<HloInstructionProto::SliceDimensions> ranges) {
    for (auto& range : ranges) range.stride = range.stride == 0 ? 1 : range.stride;
    return add({.opcode = "slice", .slice_dimensions = std::move(ranges)}, {value(x)}, x.where_);
  }
  Value dynamic_slice(const Operand& x, const std::vector<Operand>& starts, Sizes sizes) {
    return add({.opcode = "dynamic-slice", .dynamic_slice_sizes = std::move(sizes)},
               with_indices({value(x)}, starts), x.where_);
  }
  Value dynamic_update_slice(const Operand& x, Value update, const std::vector<Operand>& starts) {
    return add({.opcode = "dynamic-update-slice"}, with_indices({value(x), update}, starts),
               x.where_);
  }
  Value concatenate(const std::vector<Value>& parts, std::int64_t dimension,
                    Where where = Where::current()) {
    return add({.opcode = "concatenate", .dimensions = {dimension}}, parts, where);
  }
  /// For each dimension `{low, high}`, or `{low, high, interior}`.
  Value pad(const Operand& x, const Operand& filler,
            Repeated<PaddingConfig::PaddingConfigDimension> amounts) {
    const Value operand = value(x);
    return add({.opcode = "pad", .padding_config = {{.dimensions = std::move(amounts)}}},
               {operand, value(filler, operand.shape().element_type)}, x.where_);
  }

  /// Sums over the last dimension of `a` and the first of `b`, as a matrix product does.
  Value dot(const Operand& a, Value b) {
    return dot(a, b, {{detail::rank_of(value(a).shape()) - 1}, {0}});
  }
  Value dot(const Operand& a, Value b, DotDimensionNumbers numbers) {
    return add({.opcode = "dot", .dot_dimension_numbers = std::move(numbers)}, {value(a), b},
               a.where_);
  }
  Value reduce(const Operand& x, const Operand& start, Sizes dimensions, Callee reducer) {
    const Value operand = value(x);
    return instruction({.opcode = "reduce", .dimensions = std::move(dimensions)},
                       {operand, value(start, operand.shape().element_type)}, {reducer}, {},
                       x.where_);
  }
  /// With an opcode such as `kAdd` or `kMaximum` as the reducer.
  Value reduce(const Operand& x, const Operand& start, Sizes dimensions, Opcode opcode) {
    const PrimitiveType type = value(x).shape().element_type;
    const auto [known, is_new] =
        draft_->module->reducers.try_emplace({opcode, type, draft_->thread});
    if (is_new) {
      known->second = computation(
          detail::sentence({opcode_name(opcode), "_", type}),
          [&](Builder& c) {
            const Value so_far = c.parameter("so_far", make_shape(type), x.where_);
            return c.elementwise(opcode, {so_far, x.where_},
                                 c.parameter("next", make_shape(type), x.where_));
          },
          x.where_);
    }
    return reduce(x, start, std::move(dimensions), known->second);
  }

  Value tuple(const std::vector<Value>& members, Where where = Where::current()) {
    return add({.opcode = "tuple"}, members, where);
  }
  Value get_tuple_element(const Operand& tuple, std::int64_t index) {
    return add({.opcode = "get-tuple-element", .tuple_index = index}, {value(tuple)}, tuple.where_);
  }

  /// Another computation. `define(builder)` makes its parameters, and returns its result.
  template <std::invocable<Builder&> Define>
  Callee computation(std::string_view name, const Define& define, Where where = Where::current()) {
    Builder inner(draft_->module->add_computation(name, draft_->thread));
    inner.finish(define(inner), where);
    return Callee(inner.draft_);
  }
  Value call(Callee callee, const std::vector<Value>& arguments, Where where = Where::current()) {
    return instruction({.opcode = "call"}, arguments, {callee}, {}, where);
  }
  /// Both functions take a builder and the loop's state, which is one value or a tuple.
  Value while_loop(const Operand& start, const std::invocable<Builder&, Value> auto& condition,
                   const std::invocable<Builder&, Value> auto& body) {
    const Value state = value(start);
    const Callee asks = taking("condition", state, condition, start.where_);
    return instruction({.opcode = "while"}, {state},
                       {taking("body", state, body, start.where_), asks}, {}, start.where_);
  }
  /// Both functions take a builder and the operand.
  Value conditional(const Operand& predicate, Value operand,
                    const std::invocable<Builder&, Value> auto& on_true,
                    const std::invocable<Builder&, Value> auto& on_false) {
    const Where where = predicate.where_;
    return instruction(
        {.opcode = "conditional"}, {value(predicate), operand, operand},
        {taking("on_true", operand, on_true, where), taking("on_false", operand, on_false, where)},
        {}, where);
  }

  /// The module whose entry gives `root`, or the first mistake with the line of its call.
  HloResult<HloModuleProto> build(Value root, Where where = Where::current()) {
    if (!module_) draft_->fail(where, {"only the builder of a whole module can build it"});
    finish(root, where);
    if (draft_->module->mistake) return *draft_->module->mistake;
    std::deque<detail::ComputationDraft>& drafts = module_->computations;
    const detail::Lists calls(drafts.size(),
                              [&](const auto& add_call) { module_->for_each_call(add_call); });
    detail::DepthFirst callees_first(0, drafts.size());
    callees_first.visit(draft_->position, calls);
    HloModuleProto module{.name = module_name_};
    for (const detail::Position c : callees_first.order)
      module.computations.push_back(drafts[c].take());
    detail::set_last_as_entry(module);
    draft_->fail(where, {"the module was already built"});
    return module;
  }

 private:
  friend class Editor;
  friend Value operator+(const Operand& a, const Operand& b);
  friend Value operator-(const Operand& a, const Operand& b);
  friend Value operator*(const Operand& a, const Operand& b);
  friend Value operator/(const Operand& a, const Operand& b);
  friend Value operator-(const Operand& x);

  explicit Builder(detail::ComputationDraft& draft) : draft_(&draft) {}

  /// The builder of the value among two operands.
  static Builder of(const Operand& a, const Operand& b) {
    for (const Operand* operand : {&a, &b}) {
      const Value* known = std::get_if<Value>(&operand->content_);
      if (known != nullptr && known->owner_ != nullptr) return Builder(*known->owner_);
    }
    detail::stop("arithmetic on a Value that no builder has made");
  }

  Value add(HloInstructionProto&& proto, const std::vector<Value>& operands, Where where) {
    return draft_->add(std::move(proto), operands, {}, {}, where);
  }

  void finish(Value root, Where where) {
    draft_->is_finished = true;
    if (draft_->owns(root, where)) draft_->root = root;
  }

  Callee taking(std::string_view name, Value argument, const auto& define, Where where) {
    return computation(
        name,
        [&](Builder& c) { return define(c, c.parameter("argument", argument.shape(), where)); },
        where);
  }

  /// A number becomes a constant of `type`, or without one of f32 or s32.
  Value value(const Operand& operand, PrimitiveType type = {}) {
    const auto make = [&]<class T>(const T& content) {
      if constexpr (std::same_as<T, Value>) {
        return content;
      } else {
        const PrimitiveType usual =
            std::same_as<T, double> ? PrimitiveType::kF32 : PrimitiveType::kS32;
        return number(content, type == PrimitiveType() ? usual : type, operand.where_);
      }
    };
    return std::visit(make, operand.content_);
  }

  /// A float may be rounded, but not to infinity.
  Value number(auto content, PrimitiveType type, Where where) {
    auto literal = make_literal(make_shape(type), {content});
    const auto is_finite = [](double x) { return detail::FloatBits<double>::of(x).is_finite(); };
    if (literal && detail::is_in(detail::kFloats, type) &&
        is_finite(static_cast<double>(content)) &&
        !is_finite(to_array<double>(*literal).value().values[0])) {
      return draft_->fail(where, {"the number is out of the range of ", type}, "constant");
    }
    return constant(std::move(literal), where);
  }

  static PrimitiveType type_of(const Operand& operand) {
    const Value* known = std::get_if<Value>(&operand.content_);
    return known != nullptr ? known->shape().element_type : PrimitiveType();
  }

  /// Broadcasts `x` if it is a scalar and `other` is not.
  Value spread(Value x, Value other, Where where) {
    const bool spreads = detail::is_scalar(x.shape()) && detail::rank_of(other.shape()) != 0;
    return spreads ? broadcast({x, where}, other.shape()) : x;
  }

  std::pair<Value, Value> alike(const Operand& a, const Operand& b) {
    const bool is_beside_float = std::holds_alternative<double>(b.content_);
    const Value first = value(a, is_beside_float ? PrimitiveType::kF32 : type_of(b));
    const Value second = value(b, first.shape().element_type);
    return {spread(first, second, a.where_), spread(second, first, b.where_)};
  }

  Value binary(HloInstructionProto&& proto, const Operand& a, const Operand& b) {
    const auto [first, second] = alike(a, b);
    return add(std::move(proto), {first, second}, a.where_);
  }

  std::vector<Value> with_indices(std::vector<Value> operands,
                                  const std::vector<Operand>& indices) {
    PrimitiveType type{};
    for (const Operand& index : indices) type = std::max(type, type_of(index));
    for (const Operand& index : indices) operands.push_back(value(index, type));
    return operands;
  }

  /// Null in the builder of a callee or of an edit.
  std::unique_ptr<detail::ModuleDraft> module_;
  detail::ComputationDraft* draft_;
  std::string module_name_;
};

inline Value operator+(const Operand& a, const Operand& b) {
  return Builder::of(a, b).elementwise(Opcode::kAdd, a, b);
}
inline Value operator-(const Operand& a, const Operand& b) {
  return Builder::of(a, b).elementwise(Opcode::kSubtract, a, b);
}
inline Value operator*(const Operand& a, const Operand& b) {
  return Builder::of(a, b).elementwise(Opcode::kMultiply, a, b);
}
inline Value operator/(const Operand& a, const Operand& b) {
  return Builder::of(a, b).elementwise(Opcode::kDivide, a, b);
}
inline Value operator-(const Operand& x) {
  return Builder::of(x, x).elementwise(Opcode::kNegate, x);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
