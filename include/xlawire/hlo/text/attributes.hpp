// One row for each attribute of an instruction, which both prints and parses it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "xlawire/hlo/text/context.hpp"
#include "xlawire/hlo/text/devices.hpp"
#include "xlawire/hlo/verify/attributes.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

using Op = HloInstructionProto;

// The syntax of attributes that need more than their own field.

struct CalleeName {
  static bool with(TextIo auto& io, auto& id) { return io.callee(id); }
};
struct PredecessorName {
  static bool with(TextIo auto& io, auto& id) { return io.predecessor(id); }
};

/// One of `Count` callees that each have an attribute of their own.
template <std::size_t Index, std::size_t Count>
struct NthCallee {
  static bool is_shown(const ModuleWriter& out, const Repeated<std::int64_t>& ids) {
    return ids.size() == Count && out.opcode() != Opcode::kUnknown;
  }
  template <TextIo Io>
  static bool with(Io& io, auto& ids) {
    if constexpr (Io::kReads) ids.resize(Count);
    return io.callee(ids[Index]);
  }
};

/// The branches of a `conditional` on a predicate have names, and the others make a list.
inline bool chooses_by_predicate(const ModuleWriter& out, const Op& op) {
  return out.operand_shape(0).element_type == PrimitiveType::kPred &&
         op.called_computation_ids.size() == 2 && out.opcode() == Opcode::kConditional;
}
template <std::size_t Index>
struct NamedBranch : Only<NthCallee<Index, 2>, &Op::called_computation_ids> {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    return chooses_by_predicate(out, op);
  }
};
struct Branches : Only<Braced<CalleeName, true>, &Op::called_computation_ids> {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    return out.opcode() == Opcode::kConditional && !chooses_by_predicate(out, op);
  }
};

/// The list that a `custom-call` has, and that shows the callees of a broken instruction too.
struct OtherCallees : Only<Braced<CalleeName, true>, &Op::called_computation_ids> {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    const Opcode opcode = out.opcode();
    const bool has_no_other_place =
        opcode == Opcode::kCustomCall || opcode == Opcode::kUnknown ||
        !row_of(opcode).callees.admits(op.called_computation_ids.size());
    return !op.called_computation_ids.empty() && has_no_other_place;
  }
};

struct Channel {
  static bool is_shown(const Op& op) { return op.channel_id > 0 || op.all_reduce_id > 0; }
  static bool with(Writer& out, const Op& op) {
    return out.value(op.all_reduce_id > 0 ? op.all_reduce_id : op.channel_id);
  }
  static bool with(Reader& in, Op& op) { return in.value(op.channel_id); }
};

struct GroupCount : Plain {
  static bool is_shown(std::int64_t count) { return count > 1; }
};

/// A number that the message keeps in a list.
struct First {
  static bool is_shown(const ModuleWriter& out, const Repeated<std::int64_t>& list) {
    return !list.empty() && list[0] != -1 && out.opcode() != Opcode::kUnknown;
  }
  static bool with(Writer& out, const Repeated<std::int64_t>& list) {
    return out.value(list.empty() ? -1 : list[0]);
  }
  static bool with(Reader& in, Repeated<std::int64_t>& list) { return in.value((list = {0})[0]); }
};

/// A `map` always works on all dimensions.
struct MapDimensions {
  static bool with(Writer& out, const Op& op) {
    Repeated<std::int64_t> all(op.shape->dimensions.size());
    std::iota(all.begin(), all.end(), 0);
    return NumberList::with(out, all);
  }
  static bool with(Reader& in, Op& op) { return NumberList::with(in, op.dimensions); }
};

struct CompareDirection {
  static bool is_shown(const Op& op) { return !op.comparison_direction.empty(); }
  static bool with(ModuleWriter& out, const Op& op) {
    const std::string_view retired = retired_direction(out.opcode());
    return out.bare(retired.empty() ? op.comparison_direction.view() : retired);
  }
  static bool with(Reader& in, Op& op) { return in.bare(op.comparison_direction); }
};
struct CompareType : Only<Bare, &Op::comparison_type> {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    return !op.comparison_type.empty() &&
           op.comparison_type != usual_comparison(out.operand_shape(0).element_type);
  }
};

/// XLA makes the list as long as there are operands that it applies to.
struct Precisions {
  static Repeated<PrecisionConfig::Precision> listed(const ModuleWriter& out, const Op& op) {
    Repeated<PrecisionConfig::Precision> list = op.precision_config->operand_precision;
    const Opcode opcode = out.opcode();
    list.resize(
        opcode == Opcode::kRaggedDot || opcode == Opcode::kScaledDot ? 2 : op.operand_ids.size());
    return list;
  }
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    const auto is_special = [](auto precision) {
      return precision != PrecisionConfig::Precision::kDefault;
    };
    return std::ranges::any_of(op.precision_config->operand_precision, is_special) &&
           std::ranges::any_of(listed(out, op), is_special);
  }
  static bool with(ModuleWriter& out, const Op& op) {
    const auto list = listed(out, op);
    return Braced<Named<Letters::kLower>>::with(out, list);
  }
  static bool with(Reader& in, Op& op) {
    return Braced<Named<Letters::kLower>>::with(in, op.precision_config.mut().operand_precision);
  }
};

struct FilledWindow : WindowSyntax {
  static bool is_shown(const Box<Window>& window) { return !window->dimensions.empty(); }
};

struct Thread : Plain {
  static bool is_shown(const String& thread) { return !thread.empty() && thread != "main"; }
};

struct ApiVersion : Named<Letters::kUpper> {
  static bool is_shown(const ModuleWriter& out, CustomCallApiVersion version) {
    return version != CustomCallApiVersion::kApiVersionOriginal &&
           out.opcode() == Opcode::kCustomCall;
  }
};

struct Associative {
  static bool with(Writer& out, TriState state) {
    return out.value(state == TriState::kTriStateTrue);
  }
  static bool with(Reader& in, TriState& state) {
    bool is_true = false;
    if (!in.value(is_true)) return false;
    state = is_true ? TriState::kTriStateTrue : TriState::kTriStateFalse;
    return true;
  }
};

struct PrefetchIndex {
  static bool is_shown(const Op& op) {
    return op.optional_cross_program_prefetch_index || op.is_cross_program_prefetch;
  }
  static bool with(TextIo auto& io, auto& op) {
    return io.value(
        case_in<"cross_program_prefetch_index">(op.optional_cross_program_prefetch_index));
  }
};

struct LayoutConstraints {
  static bool is_shown(const Op& op) { return op.constrain_layout; }
  template <TextIo Io>
  static bool with(Io& io, auto& op) {
    if constexpr (Io::kReads) op.constrain_layout = true;
    return Braced<Plain, true>::with(io, op.operand_shapes_with_layout);
  }
};

/// The message has the sizes of all slices in one list, and the text a list for each.
struct PermutedSlices {
  static bool is_shown(const Op& op) { return !op.dynamic_slice_sizes.empty(); }
  static bool with(ModuleWriter& out, const Op& op) {
    // The offsets of the slices nest as their sizes will: a tuple of scalars is one slice.
    Repeated<Repeated<std::int64_t>> slices;
    Numbers sizes = op.dynamic_slice_sizes;
    const auto take = [&](std::size_t count) {
      slices.emplace_back(sizes.first(std::min(count, sizes.size())));
      sizes = sizes.subspan(slices.back().size());
    };
    const auto walk = [&](const auto& self, const ShapeProto& offsets) -> void {
      if (offsets.tuple_shapes.empty() || !is_tuple(offsets.tuple_shapes[0]))
        return take(offsets.tuple_shapes.size());
      for (const ShapeProto& member : offsets.tuple_shapes) {
        if (!sizes.empty()) self(self, member);
      }
    };
    walk(walk, out.operand_shape(2));
    if (!sizes.empty()) take(sizes.size());
    return Braced<NumberList>::with(out, std::as_const(slices));
  }
  static bool with(Reader& in, Op& op) {
    op.dynamic_slice_sizes.clear();
    return in.sequence("{", ',', "}", [&] {
      return in.sequence("{", ',', "}",
                         [&] { return in.value(op.dynamic_slice_sizes.emplace_back()); });
    });
  }
};

/// XLA's message swaps the two words: its entry is the text's exit.
struct Domain {
  static bool is_shown(const Op& op) { return op.domain_entry_sharding || op.domain_exit_sharding; }
  static bool with(TextIo auto& io, auto& op) {
    return io.record(", ", [&](const auto& field) {
      field("kind", true,
            [&] { return io.symbols("\"") && io.keyword("sharding") && io.symbols("\""); });
      field("entry", true, [&] { return side(io, op.domain_exit_sharding); });
      field("exit", true, [&] { return side(io, op.domain_entry_sharding); });
    });
  }

 private:
  static bool side(Writer& out, const Box<OpSharding>& sharding) {
    return sharding ? Sharding::with(out, *sharding) : out.symbols("{}");
  }
  static bool side(Reader& in, Box<OpSharding>& sharding) {
    return Sharding::with(in, sharding.mut());
  }
};

/// One sharding for a whole tuple prints once for each of its arrays.
struct ResultSharding {
  static bool is_shown(const Op& op) { return op.sharding.has_value(); }
  static bool with(Writer& out, const Op& op) {
    if (!is_tuple(*op.shape) || op.sharding->type == OpSharding::Type::kTuple)
      return Sharding::with(out, *op.sharding);
    out.put('{');
    for (std::size_t i = 0, count = std::max<std::size_t>(leaf_count(*op.shape), 1); i != count;
         ++i) {
      put_separator(out, i);
      Sharding::with(out, *op.sharding);
    }
    return out.symbols("}");
  }
  static bool with(Reader& in, Op& op) { return Sharding::with(in, op.sharding.mut()); }
};

struct OpMetadataInModule {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    return out.options.metadata &&
           Metadata::is_shown(*op.metadata, out.frame_number(op.metadata->stack_frame_id));
  }
  static bool with(ModuleWriter& out, const Op& op) {
    out.repeats.put(out, op.metadata, [&] {
      const std::int32_t frame = out.frame_number(op.metadata->stack_frame_id);
      const Box<Payload>& payload = op.metadata->metadata_payload;
      Metadata::with(
          out, *op.metadata, frame,
          payload->payload_source ? payload_bytes(*out.links.module, *payload) : nullptr);
    });
    return true;
  }
  static bool with(ModuleReader& in, Op& op) {
    return in.metadata.read(in, in.up_to('}'), op.metadata,
                            [&](OpMetadata& value) { return Metadata::with(in, value); });
  }
};

struct BackendConfig {
  static bool is_shown(const ModuleWriter& out, const Op& op) {
    return !backend_config(*out.links.module, op).empty();
  }
  static bool with(ModuleWriter& out, const Op& op) {
    const std::string_view config = backend_config(*out.links.module, op);
    const bool is_old = !out.is_exact && config.find(kRetiredKey) != std::string_view::npos;
    return is_old ? out.json_or_string(without_retired_key(config)) : out.json_or_string(config);
  }
  static bool with(Reader& in, Op& op) { return in.json_or_string(op.backend_config); }

 private:
  /// When XLA loads a GPU module, it drops this key where its list is empty and a comma follows.
  static constexpr std::string_view kRetiredKey = R"("wait_on_operation_queues")";

  static std::string without_retired_key(std::string_view config) {
    std::string kept;
    for (std::size_t at = 0; (at = config.find(kRetiredKey)) != std::string_view::npos;) {
      std::string_view rest = config.substr(at + kRetiredKey.size());
      const bool is_dropped = std::ranges::all_of(std::string_view(":[],"), [&](char symbol) {
        while (!rest.empty() && is_space(rest.front())) rest.remove_prefix(1);
        if (!rest.starts_with(symbol)) return false;
        rest.remove_prefix(1);
        return true;
      });
      kept += config.substr(0, is_dropped ? at : config.size() - rest.size());
      config = rest;
    }
    return kept.append(config);
  }
};

/// An attribute that XLA reads and then drops.
struct Ignored {
  static bool with(Writer& /*out*/, const Op& /*op*/) { return true; }
  static bool with(Reader& in, Op& /*op*/) { return in.skip_value(); }
};

// The table.

enum class Presence : std::uint8_t {
  kRequired,  ///< Always printed, and must be given.
  kAlways,    ///< Always printed, but may be left out.
  kIfSet,
  kNeeded,    ///< Must be given, but a broken module may have nothing to print.
  kReadOnly,  ///< Of older releases, or another name for a row that prints.
};

class OpcodeSet {
 public:
  constexpr OpcodeSet(std::initializer_list<Opcode> opcodes) {
    for (const Opcode opcode : opcodes) has_[static_cast<std::size_t>(opcode)] = true;
  }
  static constexpr OpcodeSet where(const auto& holds) {
    OpcodeSet set{};
    for (const OpcodeRow& row : kOpcodeRows)
      set.has_[static_cast<std::size_t>(row.opcode)] = holds(row);
    return set;
  }
  [[nodiscard]] constexpr bool has(Opcode opcode) const noexcept {
    return has_[static_cast<std::size_t>(opcode)];
  }
  friend constexpr OpcodeSet operator|(const OpcodeSet& a, const OpcodeSet& b) {
    return where([&](const OpcodeRow& row) { return a.has(row.opcode) || b.has(row.opcode); });
  }

 private:
  std::array<bool, kOpcodeCount> has_{};
};

struct Attribute {
  std::string_view name;
  Presence presence;
  OpcodeSet opcodes;
  /// Prints `, name=value` if there is something to show.
  void (*print)(ModuleWriter&, const Attribute&, const Op&);
  bool (*parse)(ModuleReader&, Op&);
};

/// Follows members, through the boxes between them.
template <auto... Path>
XLAWIRE_INLINE auto& follow(auto& whole) {
  if constexpr (sizeof...(Path) == 0) {
    return whole;
  } else {
    return []<auto Member, auto... Rest>(auto& from) XLAWIRE_INLINE_LAMBDA -> auto& {
      return follow<Rest...>(inside(from).*Member);
    }.template operator()<Path...>(whole);
  }
}

template <class Syntax, class T>
XLAWIRE_INLINE bool has_something_to_show(const ModuleWriter& out, const T& value) {
  if constexpr (requires { Syntax::is_shown(out, value); }) {
    return Syntax::is_shown(out, value);
  } else if constexpr (requires { Syntax::is_shown(value); }) {
    return Syntax::is_shown(value);
  } else if constexpr (requires { value.empty(); }) {
    return !value.empty();
  } else if constexpr (std::is_aggregate_v<T>) {
    return false;
  } else {
    return static_cast<bool>(value);
  }
}

/// The row for the field that `Path` leads to, or for the whole instruction.
template <class Syntax, auto... Path>
constexpr Attribute attribute(std::string_view name, Presence presence, OpcodeSet opcodes) {
  const auto print = [](ModuleWriter& out, const Attribute& row, const Op& op) {
    const auto& value = follow<Path...>(op);
    // Of an unknown opcode, all that is set is shown, and nothing else.
    const bool is_always = row.presence <= Presence::kAlways && out.opcode() != Opcode::kUnknown;
    if (!is_always && !has_something_to_show<Syntax>(out, value)) return;
    out.put(", ");
    out.put(row.name);
    out.put('=');
    Syntax::with(out, value);
  };
  return {name, presence, opcodes, print,
          [](ModuleReader& in, Op& op) { return Syntax::with(in, follow<Path...>(op)); }};
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
