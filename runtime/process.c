/* Time, and the little that there is to say of the one process. */
#include "host_call.h"

#include <errno.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

enum {
    RESET_TIME = 1577836800, /* 2020-01-01, on every run */
    MICROSECONDS = 1000000,
};

WEAK int gettimeofday(struct timeval *now, void *zone)
{
    int64_t elapsed = HOST_CALL(MICROSECONDS, 0);

    (void)zone;
    *now = (struct timeval){RESET_TIME + (elapsed / MICROSECONDS),
                            (suseconds_t)(elapsed % MICROSECONDS)};
    return 0;
}

WEAK clock_t times(struct tms *used)
{
    *used = (struct tms){.tms_utime =
                             (clock_t)(HOST_CALL(MICROSECONDS, 0) * CLOCKS_PER_SEC / MICROSECONDS)};
    return used->tms_utime;
}

WEAK pid_t getpid(void)
{
    return 1;
}

WEAK int kill(pid_t process, int signal)
{
    if (process != getpid()) {
        errno = ESRCH;
        return -1;
    }
    _exit(128 + signal);
}
