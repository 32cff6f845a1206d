// Reads instructions, and the lists of them that make computations.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/infer/rules.hpp"
#include "xlawire/hlo/text/assembly.hpp"
#include "xlawire/hlo/text/attribute_table.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// What XLA's parser gives an instruction whose attributes say nothing.
inline void set_defaults(Op& op, Opcode opcode) {
  using enum Opcode;
  if (opcode == kConvolution || opcode == kCustomCall)
    op.feature_group_count = op.batch_group_count = 1;
  if (opcode == kCustomCall) op.custom_call_api_version = CustomCallApiVersion::kApiVersionOriginal;
  if (opcode == kConvolution || opcode == kReduceWindow || opcode == kSelectAndScatter)
    op.window.mut();
  if (opcode == kDot || opcode == kScaledDot) op.dot_dimension_numbers.mut();
  if (opcode == kRaggedDot) op.ragged_dot_dimension_numbers.mut().dot_dimension_numbers.mut();
  if (opcode == kTopk) op.largest = true;
  if (opcode == kScan) op.is_associative = TriState::kTriStateFalse;
}

/// XLA works out these shapes even where the text gives one.
constexpr bool ignores_given_shape(Opcode opcode) noexcept {
  using enum Opcode;
  return opcode == kAfterAll || opcode == kAddDependency || opcode == kInfeed ||
         opcode == kOutfeed || opcode == kSend || opcode == kSendDone || opcode == kRecv ||
         opcode == kRecvDone;
}

/// The two parts of a name such as `dot-start`: a step of a call under way, and what it wraps.
struct AsyncName {
  Opcode step = Opcode::kUnknown;
  Opcode wrapped = Opcode::kUnknown;

  static AsyncName of(std::string_view name) {
    const std::size_t dash = std::min(name.rfind('-'), name.size());
    const AsyncName parts{opcode_from_name(concatenate({"async", name.substr(dash)})),
                          opcode_from_name(name.substr(0, dash))};
    return parts.step != Opcode::kUnknown && parts.wrapped != Opcode::kUnknown ? parts
                                                                               : AsyncName();
  }
};

class InstructionParser : public ModuleReader {
 public:
  InstructionParser(std::string_view text, const ParseOptions& parse_options)
      : ModuleReader(text, parse_options), assembly_(text.size() / kUsualLine) {}

  bool predecessor(std::int64_t& id) final {
    std::string_view used;
    // The instruction that is being read has no name yet, and so cannot be found.
    return name(used, "the name of an instruction") && find_instruction(used, id);
  }

  bool callee(std::int64_t& id) final {
    std::string_view called;
    if (peek() != '{' && !name(called, "the name of a computation")) return false;
    id = assembly_.id_of(called);
    return charge(sizeof(Assembly::Definition)) &&
           (!called.empty() || nested([&] { return read_instructions(id, "_"); }));
  }

 protected:
  ~InstructionParser() = default;

  /// The braces of a computation, and what is in them.
  bool read_instructions(std::int64_t id, std::string_view computation_name) {
    const char* start = position();
    const std::size_t expected = lines_ahead();
    Scope scope{.proto = {.id = id}, .names = NameIndex(expected)};
    scope.proto.instructions.reserve(expected);
    Scope* const outer = std::exchange(scope_, &scope);
    bool is_read = expect('{');
    do {
      is_read = is_read && read_instruction();
    } while (is_read && !accept('}'));
    scope_ = outer;
    return is_read && assembly_.define(*this, scope, computation_name, start);
  }

  /// A text that is only one instruction, with or without a name.
  bool read_lone_instruction() {
    const char* start = position();
    Scope scope{.proto = {.id = assembly_.id_of({})}, .makes_parameters = true};
    scope_ = &scope;
    const bool is_read =
        (is_at_shape(*this) ? read_definition("_") : read_instruction()) && finish();
    scope_ = nullptr;
    return is_read && assembly_.define(*this, scope, "_", start);
  }

  /// `last` is what an array's shape usually ends with, or is followed by.
  bool read_usual_shape(Box<ShapeProto>& shape, char last) {
    const auto parse = [&](ShapeProto& value) { return read_shape(*this, value); };
    if (peek() == '(') return parse(shape.mut());
    // Whether a brace opens a layout depends on what is in it.
    const std::string_view text = up_to(last);
    return after(text) == '{' ? parse(shape.mut()) : shapes_.read(*this, text, shape, parse);
  }

  Assembly assembly_;
  Inference inference_;

 private:
  using Seen = std::bitset<kAttributes.size()>;
  static constexpr std::size_t kUsualLine = 128;

  /// A guess at the instructions of the computation at the cursor, since moving them is slow. It
  /// looks at each part of the text only once.
  std::size_t lines_ahead() {
    constexpr std::size_t kShortestLine = 16;
    if (position() < counted_up_to_) return 0;
    std::size_t lines = 0;
    std::string_view ahead = rest();
    for (std::size_t end = 0;
         (end = ahead.find('\n')) != std::string_view::npos && !ahead.starts_with('}');) {
      lines += end >= kShortestLine ? 1 : 0;
      ahead.remove_prefix(end + 1);
    }
    counted_up_to_ = ahead.data();
    return lines;
  }

  bool read_instruction() {
    const char* start = position();
    const bool is_root = accept_word("ROOT");
    if (is_root && scope_->root != kNowhere)
      return fail(start, {"a computation has only one ROOT"});
    std::string_view own_name;
    if (!name(own_name, "an instruction") || !expect('=') || !read_definition(own_name))
      return false;
    if (is_root) scope_->root = scope_->last();
    return true;
  }

  /// What follows the `=`.
  bool read_definition(std::string_view own_name) {
    Box<ShapeProto> shape;
    if (!read_optional_shape(shape) || !read_operation(std::move(shape), /*has_attributes=*/true))
      return false;
    if (own_name.find(kAnonymous) != std::string_view::npos) anonymous_names_.claim(own_name);
    return scope_->names.add(own_name) ||
           fail(TextErrorCode::kDuplicate, own_name.data(),
                {"this computation has an instruction ", own_name, " already"});
  }

  bool read_optional_shape(Box<ShapeProto>& shape) {
    return !is_at_shape(*this) || read_usual_shape(shape, ' ');
  }

  /// From the opcode on. It appends the instruction, after any that stand among its operands.
  bool read_operation(Box<ShapeProto> shape, bool has_attributes) {
    const std::string_view spelled = word();
    if (spelled.empty() || after(spelled) != '(')
      return expected(shape ? "an opcode and its operands" : "a shape or an opcode");
    skip(spelled);
    accept('(');
    Opcode opcode = opcode_from_name(spelled);
    const AsyncName async = opcode == Opcode::kUnknown ? AsyncName::of(spelled) : AsyncName();
    if (opcode == Opcode::kUnknown) opcode = async.step;

    const std::size_t first_operand = operand_ids_.size();
    const bool has_operands = opcode != Opcode::kParameter && opcode != Opcode::kConstant;
    if (!charge(sizeof(Op)) ||
        (has_operands && !sequence("", ',', ")", [&] { return read_operand(); })))
      return false;
    Op& op = scope_->append(opcode == Opcode::kUnknown ? spelled : opcode_name(opcode));
    op.shape = std::move(shape);
    op.operand_ids = Numbers(operand_ids_).subspan(first_operand);
    operand_ids_.resize(first_operand);
    set_defaults(op, opcode);
    if (!has_operands && !read_number_or_value(op, opcode)) return false;
    if (async.wrapped != Opcode::kUnknown) return read_async(op, async, spelled, has_attributes);

    const std::size_t skipped_before = skipped_count();
    Seen seen;
    while (has_attributes && accept(',')) {
      std::string_view given;
      if (!attribute_name(given) || !read_attribute(op, opcode, given, seen)) return false;
    }
    // An attribute that is not known may stand for further operands.
    return (skipped_count() != skipped_before || has_enough(op, opcode, seen, spelled.data())) &&
           complete(op, opcode, spelled.data());
  }

  bool read_number_or_value(Op& op, Opcode opcode) {
    if (!op.shape) return fail(position(), {op.opcode, " needs a shape before it"});
    if (opcode == Opcode::kParameter) return value(op.parameter_number) && expect(')');
    // Until 2019 the value had its shape once more.
    ShapeProto again;
    if (starts_name(peek()) && is_at_shape(*this) &&
        !read_array_shape(*this, again, /*values_follow=*/true))
      return false;
    LiteralProto& literal = op.literal.mut();
    if (!LiteralReader(*this).read(*op.shape, literal)) return false;
    if (!literal.shape) {
      op.literal.reset();
    } else if (is_dynamic(*op.shape)) {
      std::ranges::fill(op.shape.mut().is_dynamic_dimension,
                        false);  // It has all values up to its bounds.
    }
    return expect(')');
  }

  bool find_instruction(std::string_view used, std::int64_t& id) {
    const Position found = scope_->names.find(used);
    id = full_id(scope_->proto.id, found);
    return found != kNowhere ||
           fail(used.data(), {"no instruction before this one is named ", used});
  }

  bool read_operand() {
    const char* start = position();
    Box<ShapeProto> shape;
    if (peek() != '%' && !read_optional_shape(shape)) return false;
    std::int64_t id = 0;
    if (peek() != '%' && !word().empty() && after(word()) == '(') {
      if (!nested([&] { return read_operation(std::move(shape), /*has_attributes=*/false); }))
        return false;
      id = scope_->proto.instructions.back().id;
      scope_->names.add(anonymous_names_.claim(assembly_.keep((*scope_)[id].opcode + kAnonymous)));
    } else if (scope_->makes_parameters && shape) {
      id = operand_as_parameter(std::move(shape));
    } else {
      std::string_view used;
      if (!name(used, "an operand") || !find_instruction(used, id) ||
          (peek() == '#' && !read_members(used, id)))
        return false;
      if (shape && !inference_.require_same({"the operand's shape"}, *shape, {"that of ", used},
                                            *(*scope_)[id].shape)) {
        return fail(start, {inference_.error.c_str()});
      }
    }
    operand_ids_.push_back(id);
    return true;
  }

  std::int64_t operand_as_parameter(Box<ShapeProto> shape) {
    accept('%');
    std::string_view used = word();
    skip(used);
    if (const Position known = scope_->names.find(used); known != kNowhere)
      return full_id(scope_->proto.id, known);
    if (used.empty()) used = assembly_.keep(sentence({"_", lone_parameters_}));
    Op& parameter = scope_->append("parameter");
    parameter.shape = std::move(shape);
    parameter.parameter_number = lone_parameters_++;
    scope_->names.add(used);
    return parameter.id;
  }

  /// `%pair#1` stands for a `get-tuple-element`, which is made when it is first used.
  bool read_members(std::string_view tuple, std::int64_t& id) {
    for (std::string path(tuple); accept('#');) {
      const char* start = position();
      std::int64_t index = 0;
      if (!value(index)) return false;
      const ShapeProto* member = part_at(*(*scope_)[id].shape, {&index, 1});
      if (member == nullptr) return fail(start, {path, " has no member ", index});
      path += sentence({"#", index});
      if (scope_->names.find(path) == kNowhere) {
        if (!charge(sizeof(Op) + path.size()) || !charge_copy(*member)) return false;
        Op& op = scope_->append("get-tuple-element");
        op.shape = *member;
        op.tuple_index = index;
        op.operand_ids = {id};
        scope_->names.add(assembly_.keep(path));
      }
      find_instruction(path, id);
    }
    return true;
  }

  static const Attribute* find_attribute(Opcode opcode, std::string_view given) {
    for (const std::uint8_t place : attributes_of(opcode)) {
      if (is_same_name(kAttributes[place].name, given)) return &kAttributes[place];
    }
    return nullptr;
  }

  bool read_attribute(Op& op, Opcode opcode, std::string_view given, Seen& seen) {
    const Attribute* row = find_attribute(opcode, given);
    if (row == nullptr) return skip_unknown(op.opcode, given);
    const auto place = static_cast<std::size_t>(row - kAttributes.data());
    if (seen[place]) return given_twice(given);
    seen[place] = true;
    open_attribute = given;
    return row->parse(*this, op);
  }

  bool has_required_attributes(const Op& op, Opcode opcode, const Seen& seen, const char* where) {
    if (opcode == Opcode::kUnknown) return true;
    for (const std::uint8_t place : attributes_of(opcode)) {
      const Attribute& row = kAttributes[place];
      if ((row.presence == Presence::kRequired || row.presence == Presence::kNeeded) &&
          !seen[place]) {
        return fail(where, {op.opcode, " needs the attribute '", row.name, "'"});
      }
    }
    return true;
  }

  /// What XLA's parser insists on. `verify` checks the rest.
  bool has_enough(const Op& op, Opcode opcode, const Seen& seen, const char* where) {
    const Count wanted = row_of(opcode).operands;
    if (wanted.least == wanted.most && !wanted.admits(op.operand_ids.size()) &&
        opcode != Opcode::kRng) {
      return fail(where, {op.opcode, " takes ", wanted.least, " operand",
                          wanted.least == 1 ? "" : "s", ", but has ", op.operand_ids.size()});
    }
    return has_required_attributes(op, opcode, seen, where);
  }

  /// Fills in what follows from the operands.
  bool complete(Op& op, Opcode opcode, const char* where) {
    using enum Opcode;
    if (std::ranges::count(op.called_computation_ids, 0) != 0 ||
        (opcode == kConditional && op.called_computation_ids.empty())) {
      return fail(where, {op.opcode, " lacks one of its computations"});
    }
    if (opcode == kOutfeed && !op.outfeed_shape && !op.operand_ids.empty()) {
      const ShapeProto& fed = *(*scope_)[op.operand_ids[0]].shape;
      if (!charge_copy(fed)) return false;
      op.outfeed_shape = fed;
    }
    if (opcode == kAsyncStart || opcode == kAsyncUpdate || opcode == kAsyncDone) {
      if (Assembly::Definition* callee = async_callee(op))
        share_annotations(op, callee->root(), /*replaces=*/false);
    }
    if (op.shape && !ignores_given_shape(opcode)) return true;
    if (infer_shape(op, opcode)) return true;
    return inference_.error.empty()
               ? false
               : op.shape || fail(where, {"the shape is left out and cannot be inferred: ",
                                          inference_.error.c_str()});
  }

  /// Leaves the inference's error empty if it fails on a limit.
  bool infer_shape(Op& op, Opcode opcode) {
    Inference& in = inference_;
    in.start(op, opcode);
    in.error.clear();
    for (const std::int64_t id : op.operand_ids) in.operands.push_back(&*(*scope_)[id].shape);
    std::vector<std::vector<const ShapeProto*>> parameters;
    for (const std::int64_t id : op.called_computation_ids) {
      Assembly::Definition& callee = assembly_[id];
      if (!callee.is_read()) return in.fail({callee.name, " is not defined yet"});
      if (!charge(callee.parameters.size())) return false;
      std::vector<const ShapeProto*>& shapes = parameters.emplace_back();
      for (const Position i : callee.parameters)
        shapes.push_back(&*callee.proto.instructions[i].shape);
      in.callees.push_back({shapes, &*callee.root().shape});
    }
    if (!infer(in)) return false;
    // Tuples of tuples double in size with each line of text, and nest deeper.
    for (const InferredPart& part : in.parts()) {
      if (!charge(kBytesPerShape + part.count * sizeof(Extent)) ||
          (part.model != nullptr && !charge_copy(*part.model, 2)))
        return false;
    }
    ShapeProto shape = in.result();
    const auto flaw = flaw_of(shape);
    if (flaw && (flaw->severity == Severity::kFault || rank_of(*flaw->part) > kMaxRank))
      return in.fail({*flaw->part, " ", flaw->text});
    if (opcode == Opcode::kSelect)
      shape.layout.mut().element_size_in_bits = in.operand(1).layout->element_size_in_bits;
    if (opcode == Opcode::kTranspose) keep_memory_order(in.operand(0), op.dimensions, shape);
    op.shape = std::move(shape);
    return true;
  }

  /// XLA gives a transpose the layout under which no element moves.
  static void keep_memory_order(const ShapeProto& operand, const Repeated<std::int64_t>& order,
                                ShapeProto& result) {
    result.layout = operand.layout;
    for (std::int64_t& dimension : result.layout.mut().minor_to_major)
      dimension = std::ranges::find(order, dimension) - order.begin();
  }

  bool charge_copy(const ShapeProto& shape, std::size_t level = 0) {
    const LayoutProto& layout = *shape.layout;
    std::size_t numbers = 3 * shape.dimensions.size();
    for (const TileProto& tile : layout.tiles) numbers += 4 + tile.dimensions.size();
    for (const SplitConfigProto& split : layout.split_configs)
      numbers += 4 + split.split_indices.size();
    return allows_depth(level) && charge(kBytesPerShape + numbers * sizeof(std::int64_t)) &&
           (!layout.physical_shape || charge_copy(*layout.physical_shape, level + 2)) &&
           std::ranges::all_of(shape.tuple_shapes, [&](const ShapeProto& member) {
             return charge_copy(member, level + 1);
           });
  }

  /// The computation that a step of a call under way belongs to; null if that is not known.
  Assembly::Definition* async_callee(const Op& step) {
    std::unordered_map<Position, std::int64_t>& callees = scope_->async_callees;
    const auto earlier =
        step.operand_ids.empty() ? callees.end() : callees.find(local_id(step.operand_ids[0]));
    if (step.called_computation_ids.empty() && earlier == callees.end()) return nullptr;
    const std::int64_t id =
        step.called_computation_ids.empty() ? earlier->second : step.called_computation_ids[0];
    callees[local_id(step.id)] = id;
    return assembly_[id].is_read() ? &assembly_[id] : nullptr;
  }

  /// A step such as `dot-start`, which stands for an `async-start` and a computation with the
  /// `dot`.
  XLAWIRE_COLD bool read_async(Op& op, AsyncName name, std::string_view spelled,
                               bool has_attributes) {
    const bool is_start = name.step == Opcode::kAsyncStart;
    if (name.step == Opcode::kAsyncDone ? !op.shape : !is_async_state(*op.shape)) {
      return fail(
          spelled.data(),
          {spelled, " needs its shape, which for a start or update is ((operands), result, ...)"});
    }
    Op wrapped{.opcode = opcode_name(name.wrapped)};
    set_defaults(wrapped, name.wrapped);
    Seen of_wrapped;
    while (has_attributes && accept(',')) {
      std::string_view given;
      if (!attribute_name(given)) return false;
      const Attribute* row = is_start ? find_attribute(name.wrapped, given) : nullptr;
      const bool is_of_wrapped =
          row != nullptr && given != "async_execution_thread" &&
          (!row->opcodes.has(Opcode::kUnknown) || given == "called_computations");
      Seen none;  // XLA prints some attributes twice, once for each of the two instructions.
      if (!(is_of_wrapped ? read_attribute(wrapped, name.wrapped, given, of_wrapped)
                          : read_attribute(op, name.step, given, none)))
        return false;
    }
    if (is_start) {
      if (!has_required_attributes(wrapped, name.wrapped, of_wrapped, spelled.data())) return false;
      if (std::ranges::count(wrapped.called_computation_ids, 0) != 0)
        return fail(spelled.data(), {spelled, " lacks one of its computations"});
      op.called_computation_ids = {assembly_.id_of({})};
      if (!wrap(std::move(wrapped), name.wrapped, op, spelled.data())) return false;
    }
    Assembly::Definition* callee = async_callee(op);
    if (callee == nullptr || callee->root().opcode != opcode_name(name.wrapped)) {
      return fail(spelled.data(),
                  {"the first operand of ", spelled, " must be its start or an update"});
    }
    share_annotations(op, callee->root(), /*replaces=*/true);
    if (is_start) return true;
    if (name.step == Opcode::kAsyncUpdate)
      return bind(*callee, op.shape->tuple_shapes[0].tuple_shapes, op.shape->tuple_shapes[1]);
    return bind(*callee, {}, *op.shape);
  }

  bool wrap(Op wrapped, Opcode opcode, const Op& start, const char* where) {
    Scope scope{.proto = {.id = start.called_computation_ids[0]}};
    const Repeated<ShapeProto>& operands = start.shape->tuple_shapes[0].tuple_shapes;
    const Count arity = row_of(opcode).operands;
    // Until an update binds them, operands have a stand-in shape.
    for (std::size_t i = 0;
         i != std::max<std::size_t>(operands.size(), arity.least == arity.most ? arity.least : 0);
         ++i) {
      if (!charge(sizeof(Op))) return false;
      Op& parameter = scope.append("parameter");
      parameter.shape = i < operands.size() ? operands[i] : make_shape(PrimitiveType::kF32, {1});
      parameter.parameter_number = static_cast<std::int64_t>(i);
      wrapped.operand_ids.push_back(parameter.id);
      scope.names.add("async_param");
    }
    wrapped.shape = start.shape->tuple_shapes[1];
    if (opcode == Opcode::kOutfeed && !wrapped.outfeed_shape)
      wrapped.outfeed_shape = scope[0].shape;
    Op& root = scope.append({});
    wrapped.id = root.id;
    root = std::move(wrapped);
    scope.names.add(opcode_name(opcode));
    return charge(sizeof(Op) + sizeof(Assembly::Definition)) &&
           assembly_.define(*this, scope, "async_wrapped", where);
  }

  /// An update may give further operands, and the result, of the instruction that is wrapped.
  bool bind(Assembly::Definition& callee, std::span<const ShapeProto> operands,
            const ShapeProto& result) {
    const auto reshape = [&](Op& op, const ShapeProto& shape) {
      if (!inference_.same(*op.shape, shape)) op.shape = shape;
    };
    Repeated<Op>& instructions = callee.proto.instructions;
    for (std::size_t i = 0; i != operands.size(); ++i) {
      if (i == callee.parameters.size()) {
        // The root stands last, and moves up by one.
        if (local_id(callee.proto.root_id) + 1 != instructions.size() ||
            callee.root().opcode == "parameter" || !charge(sizeof(Op)))
          return true;
        const std::int64_t id = callee.proto.root_id++;
        instructions.insert(instructions.end() - 1,
                            Op{.name = assembly_.unique_name("async_param"),
                               .opcode = "parameter",
                               .parameter_number = static_cast<std::int64_t>(i),
                               .id = id});
        callee.parameters.push_back(local_id(id));
        callee.root().id = callee.proto.root_id;
        callee.root().operand_ids.push_back(id);
      }
      reshape(instructions[callee.parameters[i]], operands[i]);
    }
    reshape(callee.root(), result);
    return true;
  }

  /// XLA gives these to the wrapped instruction too. One that the text spells out keeps its own.
  static void share_annotations(const Op& step, Op& wrapped, bool replaces) {
    const auto share = [&]<class T>(T Op::* member) {
      if (step.*member != T() && (replaces || wrapped.*member == T()))
        wrapped.*member = step.*member;
    };
    share(&Op::metadata);
    share(&Op::original_value);
    share(&Op::backend_config);
    share(&Op::frontend_attributes);
    share(&Op::statistics_viz);
  }

  static constexpr std::string_view kAnonymous = ".anon";

  Scope* scope_ = nullptr;
  ParsedRepeats<ShapeProto> shapes_;
  /// A stack, since operands may be instructions with operands of their own.
  std::vector<std::int64_t> operand_ids_;
  UniqueNames anonymous_names_;
  std::int64_t lone_parameters_ = 0;
  const char* counted_up_to_ = position();
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
