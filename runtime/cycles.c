#include <seal/host.h>
#include <seal/trap.h>

uint64_t seal_cycles(void)
{
    const volatile uint32_t *halves = (const volatile uint32_t *)SEAL_HOST_CYCLES;

    for (;;) {
        uint32_t high = halves[1];
        uint32_t low = halves[0];
        if (halves[1] == high) {
            return (uint64_t)high << 32 | low;
        }
    }
}
