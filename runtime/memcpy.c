#include "words.h"

#include <string.h>

ALWAYS_INLINE word load_loose(const char *from, size_t index)
{
    word value;
    __builtin_memcpy_inline(&value, from + (index * sizeof value), sizeof value);
    return value;
}

/* Only `to` and the size are multiples of a word. */
ALWAYS_INLINE void copy_loose_words(word *to, const char *from, size_t size)
{
    enum { WORDS = 4, STRIDE = WORDS * sizeof(word) };
    const char *strides_end = from + (size & -STRIDE), *end = from + size;
    for (; from != strides_end; to += WORDS, from += STRIDE) {
#pragma clang loop unroll(full)
        for (size_t at = 0; at < WORDS; at += 2) {
            const word first = load_loose(from, at), second = load_loose(from, at + 1);
            to[at] = first;
            to[at + 1] = second;
        }
    }
    for (; from != end; from += sizeof(word))
        *to++ = load_loose(from, 0);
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
            copy_loose_words((word *)to, from, size);
            return block;
        }
    }
    write_words(to, true, from, 0, size);
    return block;
}
