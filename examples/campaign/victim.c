/*
 * A short program that gives an attacker many openings: it outgrows both caches, and rewrites each
 * line of its table several times.
 *
 *   sealcc -O2 -fseal=stream -fseal-keys=keys victim.c -o victim
 *   seal campaign --keys keys victim
 */
#include <stdio.h>

enum { WORDS = 2048, ROUNDS = 5 };

static unsigned table[WORDS];

int main(void)
{
    unsigned state = 1;

    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < WORDS; i++) {
            state = (state * 1103515245) + table[i] + 12345;
            table[i] = state;
        }
        printf("round %d: %08x %.3f\n", round, state, state / 7.0);
    }
    return 0;
}
