// Parses HLO text: modules, and shapes, literals and shardings alone.
#pragma once

#include <string_view>

#include "xlawire/hlo/text/parser.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {
namespace detail {

template <class T>
ParseResult<T> parse_alone(std::string_view text, const ParseOptions& options, const auto& read) {
  Reader in(text, options);
  T value;
  if (in.start() && read(in, value) && in.finish()) return value;
  return in.error();
}

}  // namespace detail

/// A module, with the header's settings in its `config`. A constant whose values are elided as
/// `{...}` gets no literal. It checks the syntax and the names; `verify` checks the rest.
inline ParseResult<HloModuleProtoWithConfig> from_text(std::string_view text,
                                                       const ParseOptions& options = {}) {
  detail::Parser parser(text, options);
  HloModuleProtoWithConfig module;
  if (parser.read(module)) return module;
  return parser.error();
}

/// As in `(f32[8,128]{0,1}, s32[])`. An array without a layout is row-major.
inline ParseResult<ShapeProto> shape_from_text(std::string_view text,
                                               const ParseOptions& options = {}) {
  return detail::parse_alone<ShapeProto>(text, options, detail::read_shape);
}

/// As in `f32[2,2] {{1, 2}, {3, 4}}`, or `(s32[] 7, pred[1] {true})`.
inline ParseResult<LiteralProto> literal_from_text(std::string_view text,
                                                   const ParseOptions& options = {}) {
  return detail::parse_alone<LiteralProto>(
      text, options, [](detail::Reader& in, LiteralProto& literal) {
        return detail::LiteralReader(in).read_with_shapes(literal);
      });
}

/// As in `{devices=[2,1]<=[2]}`.
inline ParseResult<OpSharding> sharding_from_text(std::string_view text,
                                                  const ParseOptions& options = {}) {
  return detail::parse_alone<OpSharding>(text, options,
                                         [](detail::Reader& in, OpSharding& sharding) {
                                           return detail::Sharding::with(in, sharding);
                                         });
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
