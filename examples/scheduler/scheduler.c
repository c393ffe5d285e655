/*
 * Three tasks that never yield, and a timer that switches between them at whatever instruction it
 * finds. Each frame carries its task's stream base, so each resumes its own keystream.
 *
 *   sealcc -O2 -fseal=stream -fseal-keys=keys scheduler.c -o scheduler
 *   seal run --keys keys scheduler
 */
#include <seal/trap.h>
#include <stdio.h>
#include <stdlib.h>

/* It must be longer than a switch takes, or no task gets anywhere. */
#ifndef SLICE_CYCLES
#define SLICE_CYCLES 3001
#endif

enum { TASKS = 3, STACK_BYTES = 4096 };

struct task {
    const char *name;
    unsigned (*work)(void);
    struct seal_frame *frame;
    unsigned result;
    unsigned slices;
    volatile bool done;
};

static unsigned count_primes(void)
{
    unsigned count = 0;

    for (unsigned number = 2; number < 3000; number++) {
        unsigned divisor = 2;
        while (divisor * divisor <= number && number % divisor != 0) {
            divisor++;
        }
        count += divisor * divisor > number;
    }
    return count;
}

static unsigned longest_collatz(void)
{
    unsigned longest = 0;

    for (unsigned start = 1; start < 1000; start++) {
        unsigned steps = 0;
        for (unsigned value = start; value != 1; steps++) {
            value = value % 2 ? (3 * value) + 1 : value / 2;
        }
        longest = steps > longest ? steps : longest;
    }
    return longest;
}

static unsigned coprime_pairs(void)
{
    unsigned count = 0;

    for (unsigned pair = 0; pair < 100 * 100; pair++) {
        unsigned first = (pair / 100) + 1;
        unsigned second = (pair % 100) + 1;
        while (second != 0) {
            unsigned rest = first % second;
            first = second;
            second = rest;
        }
        count += first == 1;
    }
    return count;
}

static struct task tasks[TASKS] = {
    {.name = "primes", .work = count_primes},
    {.name = "collatz", .work = longest_collatz},
    {.name = "coprime", .work = coprime_pairs},
};
static struct task *running;
static struct seal_frame *main_frame;

static void run_task(void *argument)
{
    struct task *task = argument;

    task->result = task->work();
    task->done = true;
    seal_trap_call();
}

static struct seal_frame *switch_task(enum seal_trap trap, struct seal_frame *frame)
{
    static int next;

    if (trap != SEAL_TRAP_TIMER && trap != SEAL_TRAP_CALL) {
        abort();
    }
    *(running != NULL ? &running->frame : &main_frame) = frame;
    for (int tried = 0; tried < TASKS; tried++) {
        running = &tasks[next++ % TASKS];
        if (!running->done) {
            running->slices++;
            seal_timer_start(SLICE_CYCLES);
            return running->frame;
        }
    }
    seal_timer_stop();
    return main_frame;
}

int main(void)
{
    static char stacks[TASKS][STACK_BYTES];

    for (int i = 0; i < TASKS; i++) {
        tasks[i].frame = seal_task_frame(stacks[i] + STACK_BYTES, run_task, &tasks[i]);
    }
    seal_set_trap_handler(switch_task);
    seal_trap_call(); /* returns when all tasks are done */
    for (int i = 0; i < TASKS; i++) {
        printf("%s: %u, in %u slices\n", tasks[i].name, tasks[i].result, tasks[i].slices);
    }
    return 0;
}
