/* The system calls behind stdio. */
#include "host_call.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

static uint32_t host_flags(int flags)
{
    int access = flags & O_ACCMODE;

    return (access != O_WRONLY ? SEAL_OPEN_READ : 0) | (access != O_RDONLY ? SEAL_OPEN_WRITE : 0) |
           (flags & O_APPEND ? SEAL_OPEN_APPEND : 0) | (flags & O_CREAT ? SEAL_OPEN_CREATE : 0) |
           (flags & O_TRUNC ? SEAL_OPEN_TRUNCATE : 0) | (flags & O_EXCL ? SEAL_OPEN_EXCLUSIVE : 0);
}

WEAK int open(const char *path, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return (int)HOST_CALL(OPEN, (uintptr_t)path, host_flags(flags), mode);
}

WEAK int close(int file)
{
    return (int)HOST_CALL(CLOSE, file);
}

WEAK ssize_t read(int file, void *buffer, size_t size)
{
    return (ssize_t)HOST_CALL(READ, file, (uintptr_t)buffer, size);
}

WEAK ssize_t write(int file, const void *buffer, size_t size)
{
    return (ssize_t)HOST_CALL(WRITE, file, (uintptr_t)buffer, size);
}

WEAK off_t lseek(int file, off_t offset, int whence)
{
    int64_t position =
        HOST_CALL(SEEK, file, (uint32_t)offset, (uint32_t)((int64_t)offset >> 32), whence);

    if (position != (off_t)position) {
        errno = EOVERFLOW;
        return -1;
    }
    return (off_t)position;
}

static int convert_status(int64_t result, const struct seal_host_stat *host, struct stat *status)
{
    if (result < 0) {
        return -1;
    }
    *status = (struct stat){
        .st_mode = host->mode, .st_size = (off_t)host->size, .st_nlink = 1, .st_blksize = BUFSIZ};
    status->st_atime = status->st_mtime = status->st_ctime = host->modified;
    status->st_ino = (ino_t)host->inode;
    if (status->st_size != host->size) {
        errno = EOVERFLOW;
        return -1;
    }
    return 0;
}

WEAK int stat(const char *path, struct stat *status)
{
    struct seal_host_stat host = {0};

    return convert_status(HOST_CALL(STAT, (uintptr_t)path, (uintptr_t)&host), &host, status);
}

WEAK int fstat(int file, struct stat *status)
{
    struct seal_host_stat host = {0};

    return convert_status(HOST_CALL(FSTAT, file, (uintptr_t)&host), &host, status);
}

WEAK int isatty(int file)
{
    return HOST_CALL(ISATTY, file) == 1;
}

WEAK int rename(const char *from, const char *to)
{
    return (int)HOST_CALL(RENAME, (uintptr_t)from, (uintptr_t)to);
}

WEAK int unlink(const char *path)
{
    return (int)HOST_CALL(UNLINK, (uintptr_t)path);
}

WEAK int mkdir(const char *path, mode_t mode)
{
    return (int)HOST_CALL(MKDIR, (uintptr_t)path, mode);
}

WEAK int rmdir(const char *path)
{
    return (int)HOST_CALL(RMDIR, (uintptr_t)path);
}
