#include "host_call.h"

#include <errno.h>
#include <unistd.h>

int64_t __seal_host_call(struct seal_host_call call)
{
    /* The device reads and writes memory behind the compiler's back. */
    __asm__ volatile("" : : "r"(&call) : "memory");
    *(volatile uintptr_t *)SEAL_HOST_CALL = (uintptr_t)&call;
    __asm__ volatile("" : : "r"(&call) : "memory");
    if (call.result >= 0) {
        return call.result;
    }
    errno = (int)-call.result;
    return -1;
}

/* Weak, as are all system calls here, so that firmware can bring its own. */
__attribute__((weak)) void _exit(int status)
{
    for (;;) {
        *(volatile int *)SEAL_HOST_EXIT = status;
    }
}
