// Reads a secret, computes another, and works on both for long enough to push them off chip.
#include <stdio.h>
#include <string.h>

enum { WORDS = 6000 };

char read_secret[64], computed_secret[64];
static unsigned table[WORDS];
// No other line that is written shares its counters, or a replay of those would break that line.
volatile unsigned balance[1024] __attribute__((aligned(4096)));

__asm__(".globl deposits; .set deposits, balance + 2048");

int main(void) {
  if (fgets(read_secret, sizeof read_secret, stdin) == NULL)
    return 1;
  for (size_t i = 0; i < strlen(read_secret); i++)
    computed_secret[i] = read_secret[i] ^ ' ';
  unsigned state = 1;
  for (int round = 0; round < 4; round++) {
    balance[512] += 100;
    for (int i = 0; i < WORDS; i++)
      state = table[(i * 37) % WORDS] += state + (unsigned)computed_secret[i % 16];
  }
  printf("%u %08x\n", balance[512], state);
  return 0;
}
