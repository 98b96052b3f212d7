/* What period programs lean on without asking: the BCPL registers, exec's private vectors and the ROM's last resources.
   The sources are the autodocs and, for the numbers of the globals and the private vectors, AROS. */
#include "check.h"

#define OpenResource(name) EXEC(-498, .a1 = name)

static u32 bcpl_stack[128];

static u32 global(u32 routine, u32 first, u32 second, u32 third)
{
    register u32 d1 asm("d1") = first, d2 asm("d2") = second, d3 asm("d3") = third;
    register u32 a1 asm("a1") = (u32)(bcpl_stack + 1), a4 asm("a4") = routine, a3 asm("a3") = DOSBase;
    asm volatile("movem.l %%a2/%%a5-%%a6,-(%%sp); movem.l 42(%%a3),%%a2/%%a5-%%a6; moveq #12,%%d0; jsr (%%a5)\n"
                 "movem.l (%%sp)+,%%a2/%%a5-%%a6"
                 : "+r"(d1), "+r"(d2), "+r"(d3), "+r"(a1), "+r"(a3), "+r"(a4) : : "d0", "d4", "a0", "memory", "cc");
    u32 result = d1, frame = a1;
    EQUAL(frame, bcpl_stack + 1);
    return result;
}
#define GLOBAL(offset, ...) global(L(L(DOSBase, 38), offset), __VA_ARGS__)

extern char add_arguments[];
asm(".text\nadd_arguments: move.l (%a1),%d1; add.l 4(%a1),%d1; jmp (%a6)");

static void bcpl(void)
{
    static const char name[] ALIGNED = "\x08RAM:Bcpl";
    char read[8] = "";
    u32 output = Output();
    EQUAL(global((u32)add_arguments, 40, 2, 0), 42);
    EQUAL(GLOBAL(0x108, 0, 0, 0), output);
    u32 file = GLOBAL(0xf0, (u32)name >> 2, 0, 0);
    GLOBAL(0xf8, file, 0, 0);
    GLOBAL(0xe0, '>', 0, 0);
    GLOBAL(0x124, (u32)name >> 2, 0, 0);
    DOS(-300, .d1 = output);
    GLOBAL(0x174, file, 0, 0);
    file = GLOBAL(-4, (u32)"RAM:Bcpl", 1005, 0);
    EQUAL(GLOBAL(-12, file, (u32)read, 7), 7);
    TEXT(read, ">RAM:Bc");
    DOS(-36, .d1 = file);
}

static void failed_allocations(void)
{
    DOS(-462, .d1 = 0);
    FreeMem(AllocMem(8, 0), 8);
    EQUAL(IoErr(), 0);
    EQUAL(AllocMem(1 << 24, 0), 0);
    EQUAL(IoErr(), 103);
    DOS(-462, .d1 = 0);
    EQUAL(EXEC(-684, .d0 = 1 << 24, .d1 = 1 << 31), 0);
    EQUAL(IoErr(), 103);
}

static void private_vectors(void)
{
    EQUAL(EXEC(-810, .d0 = 4), DOSBase);
    EQUAL(EXEC(-810, .d0 = 7), OpenLibrary("utility.library", 0));
    EQUAL(EXEC(-810, .d0 = 11), 0);
    EQUAL(EXEC(-816) >> 4, OpenResource("card.resource") ? 13 : 0);

    /* A task yields by hand: it puts itself on the ready list, and has Switch run in supervisor mode. */
    u32 task = FindTask(0), dispatches = L(SysBase, 284);
    Disable();
    B(task, 15) = 3;
    EXEC(-270, .a0 = SysBase + 406, .a1 = task);
    Supervisor(SysBase - 54);
    EQUAL(B(task, 15), 2);
    Enable();
    CHECK(L(SysBase, 284) > dispatches);
}

static void battery(void)
{
    u32 clock = OpenResource("battclock.resource"), memory = OpenResource("battmem.resource");
    CALL(clock, -18, .d0 = 500000000);
    Delay(50);
    CHECK(CALL(clock, -12) - 500000001 <= 1);
    CALL(clock, -6);
    CHECK(CALL(clock, -12) <= 1);

    u8 in[2] = {0xa5, 0xfd}, out[2];
    CALL(memory, -6);
    EQUAL(CALL(memory, -24, .a0 = in, .d0 = 5, .d1 = 11), 0);
    EQUAL(CALL(memory, -18, .a0 = out, .d0 = 5, .d1 = 11), 0);
    EQUAL(out[0] << 8 | out[1], 0xa505);
    CALL(memory, -18, .a0 = out, .d0 = 1000, .d1 = 8);
    EQUAL(out[0], 0);
    CALL(memory, -12);
}

static void card_slot(void)
{
    /* Static RAM of 150 ns, in two units of 512 KB. */
    static const u8 tuple[] = {1, 3, 0x63, 0x0d, 0xff};
    static u8 handle[28] ALIGNED, data[10] ALIGNED;
    u32 card = OpenResource("card.resource");
    if (!card)
        return;
    EQUAL(CALL(card, -6, .a1 = handle), -1);
    EQUAL(CALL(card, -24, .a1 = handle), 0);
    EQUAL(CALL(card, -36) & 0x40, 0);
    CALL(card, -12, .a1 = handle, .d0 = 1);
    EQUAL(L(CALL(card, -18), 0), 0x600000);
    EQUAL(CALL(card, -78, .a0 = tuple, .a1 = data), 1 << 20);
    EQUAL(L(data, 4), 150);
    EQUAL(B(data, 8), 6);
}

void test(void)
{
    bcpl();
    failed_allocations();
    private_vectors();
    battery();
    card_slot();
}
