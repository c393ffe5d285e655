#include "words.h"

#include <string.h>

ALWAYS_INLINE void copy_loose_word(char *to, const char *from)
{
    word value;
    __builtin_memcpy_inline(&value, from, sizeof value);
    *(word *)to = value;
}

/* Only `to` and the size are multiples of a word. */
ALWAYS_INLINE void copy_loose_words(char *to, const char *from, size_t size)
{
    const char *end = from + size;
    if (size % (2 * sizeof(word)) != 0) {
        copy_loose_word(to, from);
        to += sizeof(word), from += sizeof(word);
    }
    for (; from != end; to += 2 * sizeof(word), from += 2 * sizeof(word)) {
        copy_loose_word(to, from);
        copy_loose_word(to + sizeof(word), from + sizeof(word));
    }
}

/* With `restrict`, the compiler would load so much at once that it had to save registers. */
void *memcpy(void *block, const void *original, size_t size)
{
    char *to = block;
    const char *from = original;
    if (((uintptr_t)to | (uintptr_t)from | size) % sizeof(word) != 0) {
        if (size == 0)
            return block;
        if (size < sizeof(word)) {
            to[0] = from[0];
            to[size / 2] = from[size / 2];
            to[size - 1] = from[size - 1];
            return block;
        }
        __builtin_memcpy_inline(to, from, sizeof(word));
        __builtin_memcpy_inline(to + size - sizeof(word), from + size - sizeof(word), sizeof(word));
        const size_t skipped = to_next_word(to);
        to += skipped, from += skipped;
        size = (size - skipped) & -sizeof(word);
        if (to_next_word(from) != 0) {
            copy_loose_words(to, from, size);
            return block;
        }
    }
    write_words(to, true, from, 0, size);
    return block;
}
