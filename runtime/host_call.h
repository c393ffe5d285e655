/* How the runtime talks to the host device. */
#ifndef SEAL_HOST_CALL_H
#define SEAL_HOST_CALL_H

#include <seal/host.h>

/* Returns the result, or sets errno and returns -1. */
int64_t __seal_host_call(struct seal_host_call call);

#define HOST_CALL(name, ...) \
    __seal_host_call( \
        (struct seal_host_call){.operation = SEAL_HOST_##name, .arguments = {__VA_ARGS__}})

#endif
