/* From reset to main. docs/firmware.md lists the symbols that a linker script provides. */
#include "host_call.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>

typedef void initializer(void);

extern char __data_start[] __attribute__((weak));
extern char __data_end[] __attribute__((weak));
extern char __data_source[] __attribute__((weak));
extern char __bss_start[], __bss_end[];
extern initializer *__preinit_array_start[], *__preinit_array_end[];
extern initializer *__init_array_start[], *__init_array_end[];

int main(int argc, char **argv, char **environment);

/* What C++ registers its destructors under. */
__attribute__((weak)) void *__dso_handle;

static void call_all(initializer **first, initializer **end)
{
    while (first != end) {
        (*first++)();
    }
}

_Noreturn void __seal_start(void)
{
    /* Coarse, so that renaming a program seldom moves its stack, and with that its cache misses. */
    enum { ARGUMENT_ROOM_STEP = 256 };

    memmove(__data_start, __data_source, __data_end - __data_start);
    memset(__bss_start, 0, __bss_end - __bss_start);
    call_all(__preinit_array_start, __preinit_array_end);
    call_all(__init_array_start, __init_array_end);

    size_t size = (size_t)HOST_CALL(ARGUMENTS, 0) | (ARGUMENT_ROOM_STEP - 1);
    char **argv = (char **)alloca(size);
    HOST_CALL(ARGUMENTS, (uintptr_t)argv, size);
    int argc = 0;
    while (argv[argc] != NULL) {
        argc++;
    }
    exit(main(argc, argv, &argv[argc]));
}
