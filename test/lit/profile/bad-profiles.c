// RUN: %cc -O2 -fseal=stream %s -o %t && seal run --profile %t.profile %t | grep -x 4950

// A stale profile gets a warning, and correct code.
// RUN: %cc -O2 -fseal=stream -fseal-profile=%t.profile -DCHANGED %s -o %t 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: seal run %t | grep -x 3267
// STALE: warning: {{.*}}.profile: the profile is stale for main in {{.*}}bad-profiles.c

// So do counts that no run could give.
// RUN: sed -E 's/\[([0-9]+),[0-9]+,[0-9]+\]/[\1,1,18446744073709551615],[99999,4294967295,1]/g; s/("calls"|"bytes"):[0-9]+/\1:18446744073709551615/g' %t.profile > %t.wild
// RUN: %cc -O2 -fseal=stream -fseal-tune=hiscock -fseal-profile=%t.wild %s -o %t && seal run %t | grep -x 4950

// DEFINE: %{refused} = exits-with 1 %cc -O2 -c %s -o %t.o -fseal-profile
// RUN: %{refused}=%t.none | grep 'cannot use the profile .*none: No such file'
// RUN: %{refused}=/dev/zero | grep 'not a regular file'
// RUN: %{refused}=%s | grep 'cut short or damaged'
// RUN: %{refused}=%t | grep 'it was not written by `seal run --profile`'
// RUN: head -c 100 %t.profile > %t.bad && %{refused}=%t.bad | grep 'cut short or damaged'
// RUN: sed 's/"seal_profile":1/"seal_profile":2/' %t.profile > %t.bad
// RUN: %{refused}=%t.bad | grep 'its format version is 2, and this sealcc reads 1'
// RUN: sed 's/"calls":1,/"calls":-1,/' %t.profile > %t.bad && %{refused}=%t.bad | grep 'it is damaged: .*calls'
// RUN: python -c 'print("""{"seal_profile":""" + "[" * 999999)' > %t.bad && %{refused}=%t.bad | grep 'not written by'
// RUN: %cc -c %s -o %t.o && exits-with 1 %cc %t.o -o %t.plain -fseal-profile=%t.bad | grep 'cannot use the profile'

// A program can be sealed without its map, and a profile never replaces the program.
// RUN: %cc -O2 -fseal=stream -fseal-no-block-map %s -o %t.bare
// RUN: exits-with 125 seal run --profile %t.profile %t.bare | grep 'has no block map'
// RUN: exits-with 125 seal run --profile %t %t && seal run %t

#include <stdio.h>

int main(void) {
  unsigned sum = 0;
  for (volatile int i = 0; i < 100; i++)
#ifdef CHANGED
    if (i % 3)
#endif
      sum += i;
  printf("%u\n", sum);
}
