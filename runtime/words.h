/* What memcpy and memset share. Both work from the two ends towards the middle, and let their
 * stores overlap. A short block then takes one branch, where loops over what remains would restart
 * the cipher several times. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef uint32_t __attribute__((may_alias)) word;

enum { WORDS_AT_ONCE = 8 };

ALWAYS_INLINE size_t to_next_word(const void *address)
{
    return -(uintptr_t)address % sizeof(word);
}

/* The addresses and the size are multiples of a word. Without `copies`, each word is `fill`. Loads
 * go in pairs, so that no store waits for one, and `volatile` keeps them in that order. */
ALWAYS_INLINE void write_words(void *block, bool copies, const void *source, word fill, size_t size)
{
    volatile word *to = block, *to_end = (word *)((char *)block + size);
    const volatile word *from = source, *from_end = (const word *)((const char *)source + size);
#pragma clang loop unroll(full)
    for (unsigned done = 0; done < WORDS_AT_ONCE; done++) {
        if ((done & (done - 1)) == 0 && size <= 2 * done * sizeof(word))
            return;
        const word first = copies ? from[done] : fill, last = copies ? *--from_end : fill;
        to[done] = first;
        *--to_end = last;
    }
    for (to += WORDS_AT_ONCE; to < to_end; to += WORDS_AT_ONCE) {
        from += WORDS_AT_ONCE;
#pragma clang loop unroll(full)
        for (unsigned at = 0; at < WORDS_AT_ONCE; at += 2) {
            const word first = copies ? from[at] : fill, second = copies ? from[at + 1] : fill;
            to[at] = first;
            to[at + 1] = second;
        }
    }
}
