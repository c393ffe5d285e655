/* Sorts random numbers with the C library's qsort. */
#include "workload.h"

enum { COUNT = 25000 };

static int compare(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

int main(void)
{
    static uint32_t numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = next_random();
    qsort(numbers, COUNT, sizeof *numbers, compare);
    report("sorted", checksum(0, numbers, sizeof numbers));
}
