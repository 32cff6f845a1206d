// Compiled twice with different settings, this makes a program whose halves share only a user's
// struct: with STATEMENT it is the function that `main` calls, and without it `main`.
#include <array>

#include "xlawire/codec/codec.hpp"

struct Note {
  xlawire::String text{};
  xlawire::UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Note, XLAWIRE_FIELD(1, text));

void edit(Note& note);

#if defined(STATEMENT)
void edit([[maybe_unused]] Note& note) { STATEMENT; }
#else
int main() {
  std::array<char, 64> memory{};
  xlawire::Buffer buffer(memory);
  const std::string_view input = "\x0a\x02hi";
  Note note = xlawire::decode<Note>(input, buffer).value();
#if !defined(XLAWIRE_NO_HEAP)
  note = xlawire::decode<Note>(input).value();
#endif
  edit(note);
  return note.text == "hi!" ? 0 : 1;
}
#endif
