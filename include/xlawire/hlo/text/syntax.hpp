// How the values of attributes are spelled.
//
// A syntax is a struct with a function `with(io, value)`. Given a `Writer` it prints the value, and
// given a `Reader` it parses it, so most are written once for both.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlawire/hlo/graph/sorted.hpp"
#include "xlawire/hlo/text/literals.hpp"
#include "xlawire/xla/module.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

template <class Io>
concept TextIo = std::derived_from<Io, Reader> || std::derived_from<Io, Writer>;

/// What a box holds: to print, or to fill in.
template <class T>
const T& inside(const Box<T>& box) {
  return *box;
}
template <class T>
T& inside(Box<T>& box) {
  return box.mut();
}
template <class T>
T& inside(T& plain) {
  return plain;  // NOLINT(bugprone-return-const-ref-from-parameter): it takes no temporary.
}

/// A number, a truth value, a quoted string or a shape.
struct Plain {
  static bool with(TextIo auto& io, auto& value) { return io.value(inside(value)); }
};

struct Bare {
  static bool with(TextIo auto& io, auto& text) { return io.bare(text); }
};

/// As in `{0,1}`.
template <class Item, bool IsSpaced = false>
struct Braced {
  static bool with(TextIo auto& io, auto& items) {
    return io.list("{", IsSpaced ? ", " : ",", "}", items,
                   [&](auto& item) { return Item::with(io, item); });
  }
};
using NumberList = Braced<Plain>;

template <Letters Shown, CaseName Prefix = "">
struct Named {
  static bool with(TextIo auto& io, auto& choice) { return io.named(choice, Shown, Prefix.view()); }
};

/// One member of a struct, in that member's syntax.
template <class Syntax, auto Member>
struct Only {
  static bool with(TextIo auto& io, auto& whole) { return Syntax::with(io, whole.*Member); }
};

/// Calls `field` of a `record` for a plain value, which is shown if it is set.
template <class T>
XLAWIRE_INLINE void if_set(TextIo auto& io, const auto& field, std::string_view name, T& value) {
  bool is_set = false;
  if constexpr (std::is_scalar_v<T>) {
    is_set = value != 0;
  } else {
    is_set = !value.empty();
  }
  field(name, is_set, [&] { return io.value(value); });
}
void always(TextIo auto& io, const auto& field, std::string_view name, auto& value) {
  field(name, true, [&] { return io.value(value); });
}

/// A part that may be left out. Returns whether it is there: `is_shown`, or whether `symbol` is
/// next.
inline bool optionally(Writer& out, std::string_view symbol, bool is_shown) {
  return is_shown && out.symbols(symbol);
}
inline bool optionally(Reader& in, std::string_view symbol, bool /*is_shown*/) {
  return in.accept(symbol[0]);
}

/// As in `{[0:4], [2:8:2]}`.
struct Slices {
  template <TextIo Io>
  static bool with(Io& io, auto& ranges) {
    const bool has_strides =
        std::ranges::any_of(ranges, [](const auto& range) { return range.stride != 1; });
    return io.list("{", ", ", "}", ranges, [&](auto& range) {
      if constexpr (Io::kReads) range.stride = 1;
      return io.symbols("[") && io.value(range.start) && io.symbols(":") && io.value(range.limit) &&
             (!optionally(io, ":", has_strides) || io.value(range.stride)) && io.symbols("]");
    });
  }
};

/// As in `0_1x2_2`, or with interior padding `0_1_0x2_2_1`.
struct Padding {
  template <TextIo Io>
  static bool with(Io& io, auto& config) {
    auto& dimensions = inside(config).dimensions;
    if constexpr (Io::kReads) {
      if (!is_digit(io.peek()) && io.peek() != '-') return true;  // A scalar has no dimensions.
    }
    const bool has_interior =
        std::ranges::any_of(dimensions, [](const auto& d) { return d.interior_padding != 0; });
    return io.list("", "x", "", dimensions, [&](auto& d) {
      return io.value(d.edge_padding_low) && io.symbols("_") && io.value(d.edge_padding_high) &&
             (!optionally(io, "_", has_interior) || io.value(d.interior_padding));
    });
  }
};

/// As in `{size=3x3 stride=2x2 pad=1_1x1_1}`.
struct WindowSyntax {
  template <TextIo Io>
  static bool with(Io& io, auto& window) {
    using D = WindowDimension;
    auto& dimensions = inside(window).dimensions;
    const auto column = [&](const auto& each) {
      if constexpr (Io::kReads) {
        return read_column(io, dimensions, each);
      } else {
        return io.list("", "x", "", dimensions, each);
      }
    };
    const auto any = [&](auto member, auto usual) {
      return std::ranges::any_of(dimensions, [&](const D& d) { return d.*member != usual; });
    };
    return io.record(" ", [&](const auto& field) {
      const auto numbers = [&](std::string_view name, std::int64_t D::* member, bool is_shown) {
        field(name, is_shown, [&] { return column([&](auto& d) { return io.value(d.*member); }); });
      };
      numbers("size", &D::size, !dimensions.empty());
      numbers("stride", &D::stride, any(&D::stride, 1));
      field("pad", any(&D::padding_low, 0) || any(&D::padding_high, 0), [&] {
        return column([&](auto& d) {
          return io.value(d.padding_low) && io.symbols("_") && io.value(d.padding_high);
        });
      });
      numbers("lhs_dilate", &D::base_dilation, any(&D::base_dilation, 1));
      numbers("rhs_dilate", &D::window_dilation, any(&D::window_dilation, 1));
      field("rhs_reversal", any(&D::window_reversal, false), [&] {
        return column([&](auto& d) {
          int is_reversed = d.window_reversal ? 1 : 0;
          const bool is_done = io.value(is_reversed);
          if constexpr (Io::kReads) d.window_reversal = is_reversed == 1;
          return is_done;
        });
      });
    });
  }

 private:
  /// The first column sets the number of dimensions.
  static bool read_column(Reader& in, Repeated<WindowDimension>& dimensions, const auto& each) {
    const char* start = in.position();
    const std::size_t wanted = dimensions.size();
    std::size_t count = 0;
    const auto next = [&] {
      if (count == dimensions.size())
        dimensions.push_back({.stride = 1, .window_dilation = 1, .base_dilation = 1});
      return in.charge(sizeof(WindowDimension)) && each(dimensions[count++]);
    };
    return in.sequence("", 'x', "", next) &&
           (wanted == 0 || count == wanted ||
            in.fail(start, {"the window has ", wanted, " dimensions, but this has ", count}));
  }
};

/// As in `b01f_01io->b01f`: each array's dimensions in order, by their roles.
struct DimensionLabels {
  static bool with(TextIo auto& io, auto& numbers) {
    auto& n = inside(numbers);
    return labels(io, "bf", n.input_batch_dimension, n.input_feature_dimension,
                  n.input_spatial_dimensions) &&
           io.symbols("_") &&
           labels(io, "io", n.kernel_input_feature_dimension, n.kernel_output_feature_dimension,
                  n.kernel_spatial_dimensions) &&
           io.symbols("->") &&
           labels(io, "bf", n.output_batch_dimension, n.output_feature_dimension,
                  n.output_spatial_dimensions);
  }

 private:
  static bool labels(Writer& out, std::string_view letters, std::int64_t first, std::int64_t second,
                     const Repeated<std::int64_t>& spatial) {
    constexpr std::size_t kMostDigits = 10;
    std::vector<std::string> text;
    const auto place = [&](std::int64_t dimension, std::string label) {
      const auto at = static_cast<std::size_t>(dimension);
      const bool fits = dimension >= 0 && dimension < kMaxRank;
      if (fits) text.resize(std::max(text.size(), at + 1), "?");
      if (!fits || text[at] != "?" || spatial.size() > kMostDigits)
        out.lose({"HLO text cannot spell these dimension labels"});
      if (fits) text[at] = std::move(label);
    };
    place(first, {letters[0]});
    place(second, {letters[1]});
    for (std::size_t i = 0; i != spatial.size(); ++i) place(spatial[i], std::to_string(i));
    for (const std::string& label : text) out.put(label);
    return true;
  }

  static bool labels(Reader& in, std::string_view letters, std::int64_t& first,
                     std::int64_t& second, Repeated<std::int64_t>& spatial) {
    const std::string_view text =
        in.rest().substr(0, in.rest().find_first_not_of(concatenate({letters, "0123456789?"})));
    const auto place = [&](char label, std::int64_t& dimension) {
      dimension = static_cast<std::int64_t>(text.find(label));
      return std::ranges::count(text, label) == 1;
    };
    spatial.clear();
    bool fits =
        std::ssize(text) <= kMaxRank && place(letters[0], first) && place(letters[1], second);
    for (char digit = '0'; fits && std::ssize(spatial) != std::ranges::count_if(text, is_digit);
         ++digit) {
      fits = place(digit, spatial.emplace_back());
    }
    if (!fits)
      return in.expected(concatenate({"labels with '", letters.substr(0, 1), "', '",
                                      letters.substr(1), "' and each digit from 0 once"}));
    in.skip(text);
    return true;
  }
};

struct SourceAndTarget {
  static bool with(TextIo auto& io, auto& pair) {
    return io.symbols("{") && io.value(pair.source) && io.symbols(",") && io.value(pair.target) &&
           io.symbols("}");
  }
};

/// As in `{1}: (0, {})`.
struct OperandAlias {
  static bool with(TextIo auto& io, auto& alias) {
    return NumberList::with(io, alias.output_shape_index) && io.symbols(": (") &&
           io.value(alias.operand_index) && io.symbols(", ") &&
           NumberList::with(io, alias.operand_shape_index) && io.symbols(")");
  }
};

struct Sparsity {
  static bool is_shown(const Box<SparsityConfig>& config) { return config->lhs || config->rhs; }
  static bool with(TextIo auto& io, auto& config) {
    const auto side = [&](auto& box) {
      auto& pattern = inside(box);
      return io.record(" ", [&](const auto& field) {
        field("sparsity", true, [&] {
          return io.value(pattern.num_non_zero) && io.symbols("x") && io.value(pattern.block_size);
        });
        always(io, field, "dimension", pattern.dimension);
        always(io, field, "stride", pattern.stride);
      });
    };
    auto& sides = inside(config);
    return io.record(" ", [&](const auto& field) {
      field("lhs", sides.lhs.has_value(), [&] { return side(sides.lhs); });
      field("rhs", sides.rhs.has_value(), [&] { return side(sides.rhs); });
    });
  }
};

/// One case of a oneof: to print, or to fill in.
template <CaseName Name, class Cases>
auto& case_in(Cases& oneof) {
  if constexpr (std::is_const_v<Cases>) {
    return oneof.template get<Name>();
  } else {
    return oneof.template mut<Name>();
  }
}

struct Accuracy {
  static bool is_shown(const Box<ResultAccuracy>& accuracy) {
    return accuracy->specs.holds<"tolerance">() ||
           accuracy->specs.get<"mode">() != ResultAccuracy::Mode();
  }
  static bool with(TextIo auto& io, auto& accuracy) {
    auto& specs = inside(accuracy).specs;
    const auto tolerance = [&] {
      auto& bounds = case_in<"tolerance">(specs);
      return io.record(",", [&](const auto& field) {
        always(io, field, "atol", bounds.atol);
        always(io, field, "rtol", bounds.rtol);
        always(io, field, "ulps", bounds.ulps);
      });
    };
    return io.record(",", [&](const auto& field) {
      field("mode", specs.template holds<"mode">(),
            [&] { return io.named(case_in<"mode">(specs), Letters::kLower); });
      field("tolerance", specs.template holds<"tolerance">(), tolerance);
    });
  }
};

/// As in `{visualizing_index=1,a=33,b=44}`.
struct Statistics {
  static bool is_shown(const Box<StatisticsViz>& viz) { return !viz->statistics.empty(); }
  template <TextIo Io>
  static bool with(Io& io, auto& box) {
    auto& viz = inside(box);
    const auto statistic = [&](auto& item) {
      return io.key(item.stat_name) && io.symbols("=") && io.value(item.stat_val);
    };
    if (!io.symbols("{")) return false;
    if (optionally(io, "}", false)) return true;
    return io.keyword("visualizing_index") && io.symbols("=") &&
           io.value(viz.stat_index_to_visualize) &&
           (optionally(io, "}", false) || io.list(",", ",", "}", viz.statistics, statistic));
  }
};

/// As in `{a="x",b={"json":1}}`.
struct Frontend {
  static bool is_shown(const Box<FrontendAttributes>& attributes) {
    return !attributes->map.empty();
  }
  static bool with(Writer& out, const Box<FrontendAttributes>& attributes) {
    for (char before = '{'; const auto& [key, value] : attributes->map) {
      out.put(std::exchange(before, ','));
      out.key(key);
      out.put('=');
      out.json_or_string(value);
    }
    return out.symbols("}");
  }
  static bool with(Reader& in, Box<FrontendAttributes>& attributes) {
    const auto entry = [&](Entry& next) {
      // Releases up to 2020 wrote the values without quotes.
      return in.key(next.key) && in.expect('=') &&
             (is_in_name(in.peek()) ? in.bare(next.value) : in.json_or_string(next.value));
    };
    std::vector<Entry> read;
    if (!in.sequence("{", ',', "}",
                     [&] { return in.charge(kBytesPerEntry) && entry(read.emplace_back()); }))
      return false;
    // A map takes its keys quickest in rising order.
    attributes.reset();
    for (Entry* next : sorted_by(read, [](const Entry& each) { return each.key.view(); })) {
      attributes.mut().map[next->key] = std::move(next->value);
    }
    return true;
  }

 private:
  static constexpr std::size_t kBytesPerEntry = 128;
  struct Entry {
    String key;
    String value;
  };
};

struct Metadata {
  /// XLA shows nothing for a line number alone.
  static bool is_shown(const OpMetadata& m, std::int32_t frame) {
    return !m.op_type.empty() || !m.op_name.empty() || !m.source_file.empty() ||
           !m.scheduling_name.empty() || frame != 0 || m.metadata_payload;
  }

  static bool with(Writer& out, const OpMetadata& m) {
    const auto& source = m.metadata_payload->payload_source;
    return with(out, m, m.stack_frame_id,
                source.holds<"value">() ? &source.get<"value">() : nullptr);
  }
  static bool with(Reader& in, OpMetadata& m) { return with(in, m, m.stack_frame_id, nullptr); }

  /// A module prints its frames under other numbers, and may hold the payload.
  template <TextIo Io>
  static bool with(Io& io, auto& m, auto& frame, const Bytes* payload) {
    return io.record(" ", [&](const auto& field) XLAWIRE_INLINE_LAMBDA {
      if_set(io, field, "op_type", m.op_type);
      if_set(io, field, "op_name", m.op_name);
      if_set(io, field, "source_file", m.source_file);
      if_set(io, field, "source_line", m.source_line);
      if_set(io, field, "source_end_line", m.source_end_line);
      if_set(io, field, "source_column", m.source_column);
      if_set(io, field, "source_end_column", m.source_end_column);
      field("profile_type", !m.profile_type.empty(), [&] {
        return io.list("{", ",", "}", m.profile_type, [&](auto& type) {
          auto number = static_cast<std::int32_t>(type);
          const bool is_done = io.value(number);
          if constexpr (Io::kReads) type = static_cast<ProfileType>(number);
          return is_done;
        });
      });
      if_set(io, field, "deduplicated_name", m.deduplicated_name);
      if_set(io, field, "scheduling_name", m.scheduling_name);
      if_set(io, field, "stack_frame_id", frame);
      field("metadata_payload", payload != nullptr, [&] {
        if constexpr (Io::kReads) {
          return io.value(m.metadata_payload.mut().payload_source.template mut<"value">());
        } else {
          return io.value(*payload);
        }
      });
      // A hint of 2023 that XLA has dropped.
      field("preserve_layout", false, [&] {
        bool ignored = false;
        return io.value(ignored);
      });
    });
  }
};

/// As in `{"name" {0,1}}`, or `{}` for none.
struct OriginalArray {
  static bool with(Writer& out, const Box<OriginalArrayProto>& array) {
    out.put('{');
    if (array) out.value(array->instruction_name);
    if (optionally(out, " ", !array->shape_index.empty()))
      NumberList::with(out, array->shape_index);
    return out.symbols("}");
  }
  static bool with(Reader& in, Box<OriginalArrayProto>& array) {
    if (!in.expect('{')) return false;
    if (in.accept('}')) return true;
    return in.value(array.mut().instruction_name) &&
           (in.peek() != '{' || NumberList::with(in, array.mut().shape_index)) && in.expect('}');
  }
};

/// As in `{({"a"}, {})}`: the original arrays, nested as the result is.
struct Origin {
  static bool with(Writer& out, const Box<OriginalValueProto>& origin) {
    if (origin->is_synthetic_call) return out.symbols("{[synthetic_call]}");
    const auto leaves = sorted_by(origin->elements, &OriginalValueElementProto::shape_index);
    out.put('{');
    leaves.empty() ? out.put("()") : print_tree(out, leaves, 0);
    return out.symbols("}");
  }
  static bool with(Reader& in, Box<OriginalValueProto>& origin) {
    OriginalValueProto& value = (origin = OriginalValueProto()).mut();
    Repeated<std::int64_t> path;
    if (!in.expect('{')) return false;
    value.is_synthetic_call = in.accept('[');
    return (value.is_synthetic_call ? in.keyword("synthetic_call") && in.expect(']')
                                    : in.peek() == '}' || read_tree(in, value, path)) &&
           in.expect('}');
  }

 private:
  static void print_tree(Writer& out, std::span<const OriginalValueElementProto* const> leaves,
                         std::size_t level) {
    if (leaves[0]->shape_index.size() == level || level == Limits().max_depth) {
      OriginalArray::with(out, leaves[0]->original_array);
      return;
    }
    constexpr std::int64_t kLongestGap = 64;
    out.put('(');
    for (std::int64_t next = 0; !leaves.empty(); ++next) {
      const std::int64_t index = leaves[0]->shape_index[level];
      if (next != 0) out.put(", ");
      for (const std::int64_t end = std::min(index, next + kLongestGap); next < end; ++next)
        out.put("{}, ");
      const auto count = static_cast<std::size_t>(
          std::ranges::find_if(
              leaves, [&](const auto* leaf) { return leaf->shape_index[level] != index; }) -
          leaves.begin());
      print_tree(out, leaves.first(count), level + 1);
      leaves = leaves.subspan(count);
    }
    out.put(')');
  }

  static bool read_tree(Reader& in, OriginalValueProto& value, Repeated<std::int64_t>& path) {
    if (in.peek() != '(') {
      return in.charge(sizeof(OriginalValueElementProto) + path.size() * sizeof(std::int64_t)) &&
             OriginalArray::with(
                 in, value.elements.emplace_back(OriginalValueElementProto{path}).original_array);
    }
    path.push_back(-1);
    const bool is_read = in.nested([&] {
      return in.sequence("(", ',', ")", [&] {
        ++path.back();
        return read_tree(in, value, path);
      });
    });
    path.pop_back();
    return is_read;
  }
};

struct LiteralWithShapes {
  static bool with(Writer& out, const Box<LiteralProto>& literal) {
    LiteralPrinter(out).print(*literal, /*with_shapes=*/true);
    return true;
  }
  static bool with(Reader& in, Box<LiteralProto>& literal) {
    return LiteralReader(in).read_with_shapes((literal = LiteralProto()).mut());
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
