// A link with a profile compiles the hot parts of the C library again.
//
// RUN: %cc -O2 -fseal=stream -c %s -o %t.o
// RUN: %cc -fseal=stream %t.o -o %t && seal run --profile %t.profile --stats %t.before.json %t
// RUN: %cc -O2 -fseal=stream -fseal-tune=hiscock -fseal-profile=%t.profile %t.o -o %t
// RUN: seal run --stats %t.json %t
// RUN: holds 'a.taken_branches < 0.5 * b.taken_branches' %t.json %t.before.json

// A program's own version of a function still comes first.
// RUN: %cc -O2 -fseal=stream -fseal-profile=%t.profile -DOWN -w %s -o %t && exits-with 1 seal run %t

#include <string.h>

#ifdef OWN
size_t strspn(const char *text, const char *accepted) { return 0; }
#endif

int main(void) {
  static char text[20000];
  static const char *volatile accepted = "abcdefgh";
  memset(text, 'h', sizeof text - 1);
  return strspn(text, accepted) != sizeof text - 1;
}
