#include <utility>

#include "linking/libraries.hpp"

void edit_and_drop(xlawire::LiteralProto& tuple, xlawire::LiteralProto& first) {
  tuple.tuple_literals.back().u8s += " and more";
  first = std::move(tuple.tuple_literals.front());
  first.shape.mut().dimensions.push_back(7);
  first.u8s = std::move(tuple.tuple_literals.back().u8s);
  tuple = {};
  xlawire::release_free_memory();
}
