// memcpy and memset write just their own bytes, at each size and alignment.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: all-ways app %cc -O2 -fno-builtin %s | FileCheck %s
// CHECK: 0 wrong of 4000

#include <stdio.h>
#include <string.h>

enum { LONGEST = 200, MARGIN = 40, ROOM = LONGEST + (2 * MARGIN), UNTOUCHED = 0xff, FILL = 0x1a5 };

static _Alignas(4) unsigned char original[ROOM], block[ROOM];
static int tried, wrong;

static void check(const void *returned, int start, int size, const unsigned char *from) {
  int differs = returned != block + start;
  for (int at = 0; at < ROOM; at++) {
    const int index = at - start, inside = index >= 0 && index < size;
    const unsigned char written = from != NULL && inside ? from[index] : (unsigned char)FILL;
    differs |= block[at] != (inside ? written : UNTOUCHED);
    block[at] = UNTOUCHED;
  }
  tried++;
  wrong += differs;
}

int main(void) {
  for (int at = 0; at < ROOM; at++) {
    original[at] = at % 251;
    block[at] = UNTOUCHED;
  }
  for (int size = 0; size < LONGEST; size++) {
    for (int start = MARGIN; start < MARGIN + 4; start++) {
      check(memset(block + start, FILL, size), start, size, NULL);
      for (const unsigned char *from = original; from < original + 4; from++)
        check(memcpy(block + start, from, size), start, size, from);
    }
  }
  printf("%d wrong of %d\n", wrong, tried);
}
