/* Patches of LoadSeg and of the requester that asks for a volume.
   With the argument F, a floppy named Second is at hand. */
#include "check.h"

static u32 IntuitionBase, asked;
static char seen[40];
static const char *retried_assign;
u32 old_request, old_load_seg, passes_on;

#define Lock(name) DOS(-84, .d1 = name, .d2 = -2)
#define SetFunction(base, offset, code) EXEC(-420, .a1 = base, .a0 = offset, .d0 = code)
#define ErrorReport(code, name) DOS(-480, .d1 = code, .d2 = 4, .d3 = name)

void request_patch(void), load_seg_patch(void);
__asm__("request_patch: movem.l %d1/%a0-%a1,-(%sp); move.l %a3,-(%sp); jsr answer; addq.l #4,%sp\n"
        "    movem.l (%sp)+,%d1/%a0-%a1; tst.l passes_on; beq.s 1f; move.l old_request,-(%sp)\n"
        "1:  rts\n"
        "load_seg_patch: move.l %d1,-(%sp); jsr redirect; addq.l #4,%sp; move.l %d0,%d1\n"
        "    move.l old_load_seg,-(%sp); rts");

/* The volume turns up at the third time of asking. */
u32 answer(const char **arguments)
{
    EXEC(-624, .a0 = arguments[0], .a1 = seen, .d0 = sizeof seen - 1);
    if (++asked == 3 && retried_assign)
        DOS(-612, .d1 = retried_assign, .d2 = Lock("SYS:Data"));
    return retried_assign != 0;
}

const char *redirect(const char *name)
{
    note(name[0]);
    return name[0] == 'L' ? "Libs/inner.library" : "c/say";
}

static void requesters(void)
{
    CHECK(!Lock("Disk2:x") && ErrorReport(218, "Disk2") && !asked);
    L(FindTask(0), 184) = 0;
    CHECK(!Lock("Disk2:x") && IoErr() == 218 && asked == 1);
    TEXT(seen, "Disk2");
    CHECK(ErrorReport(205, "Disk2") && IoErr() == 205 && asked == 1);
    retried_assign = "Disk2";
    CHECK(DOS(-30, .d1 = "Disk2:Hello.txt", .d2 = 1005) && asked == 3);
    CHECK(!ErrorReport(218, "Other:file") && IoErr() == 218);
    TEXT(seen, "Other");
    retried_assign = 0;
    passes_on = 1;
    CHECK(!Lock("Disk3:") && asked == 5);
}

static void floppies(void)
{
    L(FindTask(0), 184) = 0;
    CHECK(!Lock("Second:Two") && asked == 1 && Lock("Second:Two") && asked == 1);
    passes_on = 1;
    CHECK(Lock("Tests:c") && asked == 2);
}

static void loading(void)
{
    old_load_seg = SetFunction(DOSBase, -150, load_seg_patch);
    EQUAL(DOS(-606, .d1 = "Data/Hello.txt >NIL: 7"), 7);
    EQUAL(DOS(-606, .d1 = "Resident SYS:c/say"), 0);
    DOS(-612, .d1 = "LIBS", .d2 = Lock("Data"));
    DOS(-126, .d1 = Lock("Data"));
    OpenLibrary("packed.library", 0);
    TEXT(notes(), "DSL");
    SetFunction(DOSBase, -150, old_load_seg);
}

void test(void)
{
    IntuitionBase = OpenLibrary("intuition.library", 36);
    old_request = SetFunction(IntuitionBase, -588, request_patch);
    if (*arguments == 'F') {
        floppies();
    } else {
        requesters();
        loading();
    }
    SetFunction(IntuitionBase, -588, old_request);
}
