/* Runs for as many millions of rounds as it is told, with a write-back every few hundred cycles. */
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 1 << 14 };

int main(int count, char **arguments)
{
    static unsigned table[WORDS];
    unsigned state = 1;

    for (long millions = count > 1 ? atol(arguments[1]) : 1; millions > 0; millions--) {
        for (unsigned round = 0; round < 1000000; round++) {
            state = (state * 1103515245) + 12345;
            state ^= table[round / 4 % WORDS] += state >> 7;
        }
    }
    printf("%08x\n", state);
    return 0;
}
