/* The program of `./build.sh demo`: a sieve, a sort, and some formatted output. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIMIT = 30000 };

static int digit_sum(int number)
{
    int sum = 0;

    for (; number != 0; number /= 10) {
        sum += number % 10;
    }
    return sum;
}

static int by_digit_sum(const void *left, const void *right)
{
    int first = *(const int *)left;
    int second = *(const int *)right;
    int difference = digit_sum(second) - digit_sum(first);

    return difference != 0 ? difference : first - second;
}

int main(void)
{
    static bool composite[LIMIT];
    static int primes[LIMIT];
    int count = 0;

    for (int number = 2; number < LIMIT; number++) {
        if (!composite[number]) {
            primes[count++] = number;
            for (int multiple = 2 * number; multiple < LIMIT; multiple += number) {
                composite[multiple] = true;
            }
        }
    }
    qsort(primes, count, sizeof primes[0], by_digit_sum);
    printf("%d primes below %d; %d has the greatest digit sum\n", count, LIMIT, primes[0]);
    return 0;
}
