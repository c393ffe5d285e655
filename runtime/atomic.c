/* Atomics that the ISA lacks. With one core, it is enough to hold off interrupts. */
#include <seal/trap.h>
#include <stddef.h>
#include <string.h>

/* The names are the compiler's own, so C cannot define them directly. */
#define DEFINE(result, name, ...) \
    result seal_atomic_##name(__VA_ARGS__) __asm__("__atomic_" #name); \
    result seal_atomic_##name(__VA_ARGS__)

DEFINE(void, exchange, size_t size, char *object, const char *value, char *old)
{
    uint32_t state = seal_interrupts_disable();
    for (size_t i = 0; i < size; i++) { /* `value` and `old` may be the same */
        char byte = object[i];
        object[i] = value[i];
        old[i] = byte;
    }
    seal_interrupts_restore(state);
}

DEFINE(bool, compare_exchange, size_t size, void *object, void *expected, const void *value)
{
    uint32_t state = seal_interrupts_disable();
    bool same = memcmp(object, expected, size) == 0;
    memcpy(same ? object : expected, same ? value : object, size);
    seal_interrupts_restore(state);
    return same;
}

DEFINE(void, store, size_t size, void *object, const void *value)
{
    uint32_t state = seal_interrupts_disable();
    memcpy(object, value, size);
    seal_interrupts_restore(state);
}

DEFINE(void, load, size_t size, const void *object, void *value)
{
    seal_atomic_store(size, value, object);
}

DEFINE(bool, is_lock_free, size_t size, const void *object)
{
    (void)size, (void)object;
    return true; /* in the sense that matters: a handler may use it */
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_UPDATE(name, type, new_value) \
    DEFINE(type, name, volatile type *object, type operand) \
    { \
        uint32_t state = seal_interrupts_disable(); \
        type old = *object; \
        *object = (new_value); \
        seal_interrupts_restore(state); \
        return old; \
    }

#define DEFINE_SIZE(size, type) \
    DEFINE_UPDATE(exchange_##size, type, operand) \
    DEFINE_UPDATE(store_##size, type, operand) \
    DEFINE_UPDATE(fetch_add_##size, type, old + operand) \
    DEFINE_UPDATE(fetch_sub_##size, type, old - operand) \
    DEFINE_UPDATE(fetch_and_##size, type, (old) & operand) \
    DEFINE_UPDATE(fetch_or_##size, type, old | operand) \
    DEFINE_UPDATE(fetch_xor_##size, type, old ^ operand) \
    DEFINE_UPDATE(fetch_nand_##size, type, ~(old & operand)) \
    DEFINE(type, load_##size, const type *object) \
    { \
        type value; \
        seal_atomic_load(size, object, &value); \
        return value; \
    } \
    DEFINE(bool, compare_exchange_##size, type *object, type *expected, type value) \
    { \
        return seal_atomic_compare_exchange(size, object, expected, &value); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SIZE(1, uint8_t)
DEFINE_SIZE(2, uint16_t)
DEFINE_SIZE(4, uint32_t)
DEFINE_SIZE(8, uint64_t)
