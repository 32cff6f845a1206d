#include "linking/libraries.hpp"
#include "xlawire/codec/codec.hpp"

void make_tuple(std::string_view bytes, xlawire::LiteralProto& tuple) {
  tuple = xlawire::decode<xlawire::LiteralProto>(bytes).value();
  tuple.tuple_literals.push_back({.shape = {{.dimensions = {4}}}, .u8s = "heap"});
  // Both end up in this library's cache: one now, and one as the library is unloaded.
  static const xlawire::LiteralProto lasting = tuple;
  const xlawire::LiteralProto dropped = tuple;
}
