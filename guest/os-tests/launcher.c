/* A launcher with the published habits of the one on Liberation's floppy release. It ends by calling the demo's Flight,
   from a volume that appears only while it waits. With the argument N it is a command that keeps the Workbench shut. */
#include "requests.h"
#include "screens.h"

enum { OPEN_WORKBENCH = -210, EASY_REQUEST_ARGS = -588, VERTB = 5, WINDOW_PTR = 184 };
enum { TASK_SIZE = 92, WATCH_STACK = 512, WAKE = 1 << 12, DONE = 1 << 13 };

static u32 launcher, watcher;
static volatile u32 blanks, requests, looks;

/* The patch outlives the command, so it is copied to memory of its own: moveq #0,d0; rts */
static void keep_workbench_shut(void)
{
    u32 code = AllocMem(4, 0);
    L(code, 0) = 0x70004e75;
    EXEC(-420, .a1 = intuition, .a0 = OPEN_WORKBENCH, .d0 = code);
}

/* Stands in for the requester that asks for a volume, and answers Retry once the watching task has had a look. */
u32 ask_for_disk(void)
{
    requests++;
    Signal(watcher, WAKE);
    Wait(DONE);
    Delay(10);
    return requests & 1;
}

static void watch_disks(void)
{
    EXEC(-330, .d0 = -1);
    for (;;) {
        Wait(WAKE);
        looks++;
        Signal(launcher, DONE);
    }
}

static u32 rewrite_vector(u32 library, int lvo, u32 code)
{
    Forbid();
    u32 old = L(library, lvo + 2);
    L(library, lvo + 2) = code, B(library, 14) |= 2;
    EXEC(-636);
    EXEC(-426, .a1 = library);
    Permit();
    return old;
}

static u32 wait_for_volume(const char *name)
{
    launcher = FindTask(0), watcher = AllocMem(TASK_SIZE + WATCH_STACK, MEMF_CLEAR);
    u32 stack = watcher + TASK_SIZE, lock;
    B(watcher, 8) = 1, B(watcher, 9) = 5, L(watcher, 10) = "disk watch";
    L(watcher, 58) = stack, L(watcher, 54) = L(watcher, 62) = stack + WATCH_STACK;
    new_list(watcher + 74);
    EXEC(-282, .a1 = watcher, .a2 = watch_disks);

    u32 requester = rewrite_vector(intuition, EASY_REQUEST_ARGS, ask_for_disk);
    while (!(lock = DOS(-84, .d1 = name, .d2 = -2)))
        CHECK(IoErr() == 218 && requests);
    rewrite_vector(intuition, EASY_REQUEST_ARGS, requester);

    CHECK(requests > 1 && looks == requests && L(stack, 0) == 0);
    EXEC(-288, .a1 = watcher);
    FreeMem(watcher, TASK_SIZE + WATCH_STACK);
    return lock;
}

static u32 open_backdrop(void)
{
    static const u16 palette[] = {0x000, 0x248, 0x48c, 0xfff};
    u16 new_screen[16] = {0, 0, 320, 256, 2, 0x0001, 0, 0x010f}, new_window[24] = {0, 0, 320, 256, 0xffff};
    u32 screen = INT(-198, .a0 = new_screen);
    L(new_window, 14) = BACKDROP | BORDERLESS | ACTIVATE | RMBTRAP, L(new_window, 30) = screen, new_window[23] = 15;
    u32 window = INT(-204, .a0 = new_window);
    CHECK(screen && window);
    GFX(-192, .a0 = screen + 44, .a1 = palette, .d0 = 4);
    INT(-270, .a0 = window, .a1 = AllocMem(12, MEMF_CHIP | MEMF_CLEAR), .d0 = 1, .d1 = 16);
    INT(-252, .a0 = screen);
    return window;
}

void test(void)
{
    open_libraries();
    if (*arguments == 'N')
        return keep_workbench_shut();
    CHECK(OpenLibrary("math.library", 0) && OpenLibrary("tridee.library", 0) && OpenLibrary("vector.library", 0));
    u32 server = new_interrupt(0, count_call, &blanks);
    EXEC(-168, .d0 = VERTB, .a1 = server);

    for (u32 tries = 0; tries < 100 && !INT(-78); tries++)
        WaitTOF();
    /* IntuitionBase.FirstScreen, and LockPubScreen(NULL) */
    CHECK(!L(intuition, 60) && !INT(-510));
    u32 chip = AvailMem(MEMF_CHIP | MEMF_LARGEST), fast = AvailMem(MEMF_FAST);
    const char *tier = chip > 1500000 ? "2\n" : chip + fast > 700000 ? "1\n" : "0\n";

    u32 window = open_backdrop();
    L(FindTask(0), WINDOW_PTR) = window;
    DOS(-126, .d1 = wait_for_volume("Game_Disk2:"));
    INT(-60, .a0 = window);
    EXEC(-174, .d0 = VERTB, .a1 = server);
    CHECK(blanks >= 100);

    u32 segments = DOS(-150, .d1 = ":Flight");
    Printf("tier %s", tier);
    EQUAL(call_vector(4 * segments + 4, &(struct registers){.a0 = tier, .d0 = 2}), 0);
}
