/* What the drivers share. Each must print the same on the host as on a 32-bit target. */
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))

static inline void give_up(const char *condition)
{
    fprintf(stderr, "failed: %s\n", condition);
    exit(1);
}

/* A profile is trained on the inputs of another seed. */
#ifndef SEED
#define SEED 0x5ea1c0de
#endif

/* Marsaglia's xorshift, since rand() differs between C libraries. */
static inline uint32_t next_random(void)
{
    static uint32_t state = SEED;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

static inline void fill_random(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)next_random();
}

/* Words of a small vocabulary, some more common than others, so that the text repeats itself. */
static inline void fill_text(char *text, size_t size)
{
    static char words[256][12];
    for (int word = 0; word < 256; word++)
        for (int i = 0, length = 2 + (int)(next_random() % 9); i < length; i++)
            words[word][i] = "eeettaaoinshrdlu"[next_random() % 16];
    for (size_t at = 0; at < size - 1;) {
        uint32_t choice = next_random();
        for (const char *c = words[choice & choice >> 8 & 255]; *c && at < size - 2; c++)
            text[at++] = *c;
        text[at++] = ' ';
    }
    text[size - 1] = '\0';
}

static inline uint32_t checksum(uint32_t sum, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++)
        sum = sum * 33 + bytes[i];
    return sum;
}

static inline void report(const char *name, uint32_t value)
{
    printf("%s %08" PRIx32 "\n", name, value);
}
