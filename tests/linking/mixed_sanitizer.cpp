// Passes messages between maker.cpp and editor.cpp, of which one is built with AddressSanitizer.
// With an argument it then makes the mistake of that name, which the sanitizer must report.
#include <cstdlib>
#include <string>
#include <string_view>

#include "linking/libraries.hpp"
#include "support/wire_bytes.hpp"

int main(int argc, char** argv) {
  using xlawire::testing::field;
  xlawire::LiteralProto tuple;
  xlawire::LiteralProto first;
  // The sizes take pages, cached blocks and mapped blocks, and the rounds use them again.
  for (int round = 0; round != 3; ++round) {
    for (const std::size_t size : {10U, 1000U, 40'000U, 300'000U}) {
      const std::string member = field(1, field(3, "\1\2")) + field(15, std::string(size, 'x'));
      make_tuple(xlawire::testing::repeat(field(10, member), 1 + 400'000 / (size + 400)), tuple);
      edit_and_drop(tuple, first);
      if (first.u8s != "heap and more" || first.s8s != std::string(size, 'x')) return 1;
    }
  }

  const std::string_view mistake = argc > 1 ? argv[1] : "";
  const volatile char* text = first.u8s.data();
  if (mistake == "overflow") return text[first.u8s.capacity() + 8];
  first.u8s = {};
  if (mistake == "use-after-free") return text[0];

  // Nothing may be reported as lost, though only a mapped block points at this string.
  make_tuple(xlawire::testing::repeat(field(10, field(3, "bytes")), 20'000), tuple);
  tuple.tuple_literals[10'000].u8s.resize(1000);
  std::exit(0);
}
