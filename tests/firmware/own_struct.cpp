// Compiled twice, this makes a program whose halves share only a user's
// struct: with STATEMENT it is the function that `main` calls, and without it `main`.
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
  Note note;
  edit(note);
  return note.text == "edited" ? 0 : 1;
}
#endif
