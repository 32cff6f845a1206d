// Any literal is refused or read in full, and what is read builds an equal literal.
#include "xlawire/tensor/literal.hpp"

#include <cmath>
#include <complex>
#include <cstdint>

#include "fuzzer.hpp"
#include "support/corpus.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/tensor/from_npy.hpp"

namespace xlawire::fuzz {
namespace {

// Equal as numbers, since narrowing makes a signalling NaN quiet.
template <class T>
void rebuild_as(const ArrayView& view) {
  const auto array = to_array<T>(view);
  require(array && array->values.size() == view.size(), "every element is read");
  const auto literal = make_literal(make_shape(view.element_type(), view.dimensions()),
                                    array->values, {}, AllowUnloadable::kYes);
  // XLA refuses huge sizes even in an array with no elements.
  if (!literal && view.size() == 0 && literal.error().message().ends_with("overflows")) return;
  require(literal.has_value(), "what was read can be stored");
  const auto again = to_array<T>(*literal);
  const auto same = [](const T& a, const T& b) {
    return a == b || (std::isnan(std::norm(a)) && std::isnan(std::norm(b)));
  };
  require(again && std::ranges::equal(again->values, array->values, same), "storing loses nothing");
}

void check_array(TupleIndex /*index*/, const ArrayView& view) {
  if (can_read_as<std::int64_t>(view.element_type())) {
    rebuild_as<std::int64_t>(view);
  } else if (can_read_as<std::uint64_t>(view.element_type())) {
    rebuild_as<std::uint64_t>(view);
  } else {
    rebuild_as<std::complex<double>>(view);
  }
  std::size_t size = 0;
  if (write_npy(view, [&](std::string_view piece) { size += piece.size(); })) {
    require(size >= 64 + view.size(), "a .npy file has a header and every element");
  }
}

}  // namespace

std::vector<std::string> seeds() {
  // The snapshot's arguments, without a decoder for its module.
  const std::string file =
      testing::read_file(testing::data_path("corpus/element_types.HloSnapshot.pb"));
  std::vector<std::string> literals;
  for (Reader reader(file); !reader.at_end();) {
    const bool is_argument = reader.read_tag().value().number == 2;
    const auto payload = reader.read_length_delimited().value();
    if (!is_argument) continue;
    literals.emplace_back(payload.begin(), payload.end());
    literals.push_back(to_npy(decode<LiteralProto>(payload).value()).value());
  }
  ShapeProto dynamic = make_shape(PrimitiveType::kF4e2m1fn, {2, 3}, {0, 1});
  dynamic.is_dynamic_dimension = {true, true};
  const LiteralProto member = make_literal(dynamic, {1, 2}, {1, 2}).value();
  literals.push_back(encode(make_tuple_literal({member, make_tuple_literal({member})})).value());
  return literals;
}

void check_input(std::string_view input) {
  if (const auto saved = from_npy(input)) {
    require(for_each_array(*saved, check_array).has_value(), "a .npy file gives a sound literal");
  }
  const auto literal = decode<LiteralProto>(input);
  if (!literal) return;
  const auto visited = for_each_array(*literal, check_array);
  require(visited || !visited.error().message().empty(), "an error says something");
}

}  // namespace xlawire::fuzz
