#include "words.h"

#include <string.h>

void *memset(void *block, int value, size_t size)
{
    char *to = block;
    if (((uintptr_t)to | size) % sizeof(word) != 0) {
        if (size == 0)
            return block;
        to[0] = to[size / 2] = to[size - 1] = (char)value;
        if (size < sizeof(word))
            return block;
        to[1] = to[2] = to[size - 3] = to[size - 2] = (char)value;
        size = (size - to_next_word(to)) & -sizeof(word);
        to += to_next_word(to);
    }
    write_words(to, false, to, (uint8_t)value * 0x01010101U, size);
    return block;
}
