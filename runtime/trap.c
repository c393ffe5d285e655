/* The part of trap handling that is the same on every ISA. */
#include "trap_isa.h"

#include <stddef.h>

_Static_assert(sizeof(struct seal_frame) == SEAL_FRAME_BYTES, "trap_entry.S lays frames out");
_Static_assert(offsetof(struct seal_frame, extra) == SEAL_FRAME_EXTRA,
               "trap_entry.S lays frames out");

enum { CALL_INSTRUCTION_BYTES = 4, STACK_ALIGNMENT = 16 };

static seal_trap_handler *installed;

void seal_set_trap_handler(seal_trap_handler *handler)
{
    installed = handler;
    __seal_install_trap_entry();
}

struct seal_frame *__seal_dispatch(struct seal_frame *frame)
{
    enum seal_trap trap = __seal_trap_kind(frame);

    if (trap == SEAL_TRAP_TIMER) {
        bool wanted = __seal_timer_running;
        seal_timer_stop();
        if (!wanted) {
            return frame;
        }
    } else if (trap == SEAL_TRAP_CALL) {
        frame->pc += CALL_INSTRUCTION_BYTES; /* still in the same superblock */
    }
    return installed(trap, frame);
}

struct seal_frame *seal_task_frame(void *stack_end, void (*entry)(void *), void *argument)
{
    /* A MIPS function may store its arguments just above its stack pointer. */
    char *top = (char *)stack_end - ((uintptr_t)stack_end % STACK_ALIGNMENT) - STACK_ALIGNMENT;
    struct seal_frame *frame = (struct seal_frame *)top - 1;

    *frame = (struct seal_frame){.pc = (uintptr_t)entry, .stream_base = (uintptr_t)entry};
    __seal_prepare_task(frame, argument);
    return frame;
}
