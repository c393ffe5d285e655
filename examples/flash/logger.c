/* Smooths a sensor's readings. Its table stays in flash, and its state is copied to RAM. */
#include <stdio.h>
#include <stdlib.h>

enum { TAPS = 5, READINGS = 1000 };

static const int weights[TAPS] = {1, 4, 6, 4, 1};
static unsigned noise = 2463534242U;

static int read_sensor(int time)
{
    noise ^= noise << 13;
    noise ^= noise >> 17;
    noise ^= noise << 5;
    return (time % 200) + (int)(noise % 16);
}

int main(void)
{
    int *log = malloc(READINGS * sizeof *log);
    int peak = 0;

    if (log == NULL) {
        return 1;
    }
    for (int time = 0; time < READINGS; time++) {
        int smooth = 0;
        log[time] = read_sensor(time);
        for (int tap = 0; tap < TAPS && tap <= time; tap++) {
            smooth += weights[tap] * log[time - tap];
        }
        peak = smooth / 16 > peak ? smooth / 16 : peak;
    }
    printf("%d readings, smoothed peak %d\n", READINGS, peak);
    free(log);
    return 0;
}
