/* The board's host device: a console, an exit register, and calls for files and arguments. */
#ifndef SEAL_HOST_H
#define SEAL_HOST_H

#define SEAL_HOST_CONSOLE 0xbf000000     /* store: one byte to standard output */
#define SEAL_HOST_EXIT 0xbf000004        /* store: ends the run with this status */
#define SEAL_HOST_CALL 0xbf000008        /* store: the address of a struct seal_host_call */
#define SEAL_HOST_CYCLES 0xbf000010      /* load: low half of the cycle count */
#define SEAL_HOST_CYCLES_HIGH 0xbf000014 /* load: high half */

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Each comment lists the arguments. */
enum seal_host_operation {
    SEAL_HOST_ARGUMENTS =
        1,            /* buffer, size; gives the size of argv and its strings, copied if they fit */
    SEAL_HOST_OPEN,   /* path, SEAL_OPEN_* flags, mode */
    SEAL_HOST_CLOSE,  /* descriptor */
    SEAL_HOST_READ,   /* descriptor, buffer, size */
    SEAL_HOST_WRITE,  /* descriptor, buffer, size */
    SEAL_HOST_SEEK,   /* descriptor, low and high half of the offset, whence */
    SEAL_HOST_STAT,   /* path, struct seal_host_stat */
    SEAL_HOST_FSTAT,  /* descriptor, struct seal_host_stat */
    SEAL_HOST_RENAME, /* old path, new path */
    SEAL_HOST_UNLINK, /* path */
    SEAL_HOST_MKDIR,  /* path, mode */
    SEAL_HOST_RMDIR,  /* path */
    SEAL_HOST_ISATTY, /* descriptor */
    SEAL_HOST_MICROSECONDS, /* none; gives the modelled time since reset */
};

enum {
    SEAL_OPEN_READ = 1,
    SEAL_OPEN_WRITE = 2,
    SEAL_OPEN_APPEND = 4,
    SEAL_OPEN_CREATE = 8,
    SEAL_OPEN_TRUNCATE = 16,
    SEAL_OPEN_EXCLUSIVE = 32,
};

struct seal_host_call {
    int64_t result; /* on failure, minus picolibc's errno */
    uint32_t operation;
    uint32_t arguments[5];
};

struct seal_host_stat {
    int64_t size;
    int64_t modified;
    uint32_t mode;
    uint32_t inode;
};
#endif

#endif
