/* How much of a task's stack the OS uses. The AddTask autodoc gives about 100 bytes as the least that a task can have,
   and 256 as enough for a task that calls only exec. */
#include "check.h"

enum { AREA = 1024, PAINT = 0x5a, LAPS = 3, WAKE = 0x1000 };
u32 laps, base, argument;

/* Each body calls one function over and over, and uses no stack of its own. */
#define BODY(name, code) \
    extern char name[]; \
    asm(#name ": move.l base,%a6\n move.l argument,%a0\n move.l %a0,%a1\n" code "\n addq.l #1,laps\n bra " #name)
BODY(waits, "move.l #0x1000,%d0\n jsr -318(%a6)");
BODY(spins, "");
BODY(waits_at_port, "jsr -384(%a6)\n move.l argument,%a0\n jsr -372(%a6)");
BODY(does_io, "move.w #9,28(%a1)\n move.l #20000,36(%a1)\n jsr -456(%a6)");
BODY(sends_io, "move.w #9,28(%a1)\n move.l #20000,36(%a1)\n jsr -462(%a6)\n move.l argument,%a1\n jsr -474(%a6)");
BODY(obtains, "jsr -564(%a6)\n move.l argument,%a0\n jsr -570(%a6)");
BODY(signals, "move.l #0x1000,%d0\n jsr -324(%a6)");
BODY(allocates, "move.l #4000,%d0\n move.l #0x10000,%d1\n jsr -684(%a6)\n move.l %d0,%a1\n jsr -690(%a6)");
BODY(fails_to_allocate, "move.l #0x1000000,%d0\n moveq #0,%d1\n jsr -684(%a6)");
BODY(waits_for_frames, "jsr -270(%a6)");

static u8 task[92] ALIGNED, port[34] ALIGNED, message[20] ALIGNED, request[40] ALIGNED, semaphore[46] ALIGNED;
static u8 area[AREA] ALIGNED;

/* The task has the lower priority, so it is pre-empted wherever it happens to be. */
static u32 stack_used(char *body, u32 library, void *given)
{
    laps = 0, base = library, argument = (u32)given;
    __builtin_memset(area, PAINT, AREA);
    __builtin_memset(task, 0, sizeof task);
    B(task, 9) = -1;
    L(task, 58) = (u32)area;
    L(task, 54) = L(task, 62) = (u32)area + AREA;
    new_list((u32)task + 74);
    EXEC(-564, .a0 = semaphore);
    EXEC(-282, .a1 = task, .a2 = body);
    Delay(1);
    EXEC(-570, .a0 = semaphore);
    while (*(volatile u32 *)&laps < LAPS) {
        Signal(task, WAKE);
        if (given == port && L(port, 28) == (u32)port + 20)
            EXEC(-366, .a0 = port, .a1 = message);
        Delay(1);
    }
    Forbid();
    if (given == request && !EXEC(-468, .a1 = request))
        EXEC(-480, .a1 = request);
    EXEC(-288, .a1 = task);
    new_list((u32)port + 20);
    EXEC(-558, .a0 = semaphore);
    Permit();
    u32 untouched = 0;
    while (area[untouched] == PAINT)
        untouched++;
    return AREA - untouched;
}

#define FITS(body, library, given, limit) \
    do { \
        u32 used = stack_used(body, library, given); \
        EQUAL(used > limit ? used : limit, limit); \
    } while (0)

void test(void)
{
    B(port, 15) = 13;
    L(port, 16) = (u32)task;
    new_list((u32)port + 20);
    L(request, 14) = (u32)port;
    EQUAL(EXEC(-444, .a0 = "timer.device", .d0 = 0, .a1 = request), 0);
    EXEC(-558, .a0 = semaphore);

    FITS(waits, SysBase, 0, 100);
    FITS(spins, SysBase, 0, 100);
    FITS(signals, SysBase, (void *)FindTask(0), 100);
    FITS(waits_at_port, SysBase, port, 100);
    FITS(waits_for_frames, OpenLibrary("graphics.library", 0), 0, 100);
    FITS(obtains, SysBase, semaphore, 128);
    FITS(does_io, SysBase, request, 128);
    FITS(sends_io, SysBase, request, 128);
    FITS(allocates, SysBase, 0, 128);
    FITS(fails_to_allocate, SysBase, 0, 256);
    EXEC(-306, .d0 = 0, .d1 = WAKE);
}
