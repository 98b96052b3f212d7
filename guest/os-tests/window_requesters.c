/* Requesters in a window. */
#include "user.h"

#define Request(requester) (u16) INT(-240, .a0 = requester, .a1 = window)
#define EndRequest(requester) INT(-120, .a0 = requester, .a1 = window)
enum { FIRST_REQUEST = 36, POINTREL = 1, PREDRAWN, NOISYREQ = 4, REQACTIVE = 0x2000 };

static void prepare(u32 *requester, u32 corner, u32 size, u32 gadgets, u16 flags, u8 pen)
{
    INT(-138, .a0 = requester);
    requester[1] = corner, requester[2] = size, requester[4] = gadgets, requester[7] = flags << 16 | pen << 8;
}

void test(void)
{
    u32 first[28], second[28], bitmap[10];
    struct gadget below = {0, 10, 10, 20, 10, 0, RELVERIFY, BOOLGADGET, .id = 0};
    struct gadget g[] = {
        {g + 1, 5, 5, 10, 10, 0, RELVERIFY, BOOLGADGET | REQGADGET, .id = 1},
        {0, -19, 5, 10, 10, RELRIGHT, RELVERIFY | ENDGADGET, BOOLGADGET | REQGADGET, .id = 2},
    };
    open_screen();
    open_window(0, &below);
    fill(L(window, 50), 1, 40, 30, 200, 100);
    prepare(first, 50 << 16 | 40, 100 << 16 | 30, g, 0, 2);
    CHECK(Request(first));
    TEXT(heard(), "s"), EQUAL(L(window, FIRST_REQUEST), first), CHECK(W(first, 28) & REQACTIVE);
    EQUAL(pen(50, 40), 2), EQUAL(pen(149, 69), 2), EQUAL(pen(150, 69), 1);
    /* The window is drawn in behind it. */
    fill(L(window, 50), 3, 40, 30, 200, 100);
    EQUAL(pen(50, 40), 2);
    click(15, 15), key(0x20, 0), click(57, 47);
    TEXT(heard(), "u1");

    INT(-168, .a0 = window, .d0 = 8, .d1 = 0), Delay(10);
    EQUAL(pen(57, 40), 3), EQUAL(pen(157, 69), 2);
    INT(-168, .a0 = window, .d0 = -8, .d1 = 0), Delay(10);

    prepare(second, 0, 40 << 16 | 20, 0, POINTREL | NOISYREQ, 1);
    CHECK(Request(second));
    EQUAL(second[1], 130 << 16 | 65), EQUAL(second[0], first), EQUAL(W(window, 44), 2), EQUAL(pen(135, 66), 1);
    click(57, 47), key(0x20, 0);
    TEXT(heard(), "sbbk");
    EndRequest(second);
    TEXT(heard(), "c"), EQUAL(pen(135, 66), 2);
    click(132, 47);
    TEXT(heard(), "u2c"), EQUAL(L(window, FIRST_REQUEST), 0), EQUAL(pen(50, 40), 3), CHECK(!(W(first, 28) & REQACTIVE));

    /* One of no size only keeps the input away. */
    prepare(first, 0, 0, 0, 0, 0);
    CHECK(Request(first));
    click(15, 15), EndRequest(first), click(15, 15);
    TEXT(heard(), "scu0");

    u32 plane = AllocMem(2 * 2 * 4, MEMF_CHIP | MEMF_CLEAR);
    GFX(-390, .a0 = bitmap, .d0 = 2, .d1 = 16, .d2 = 4);
    bitmap[2] = plane, bitmap[3] = plane + 8, W(plane, 0) = 0x8000;
    prepare(first, 50 << 16 | 40, 16 << 16 | 4, 0, PREDRAWN, 2);
    first[17] = bitmap;
    CHECK(Request(first));
    EQUAL(pen(50, 40), 1), EQUAL(pen(51, 40), 0);
    EndRequest(first), heard();
    FreeMem(plane, 2 * 2 * 4);

    prepare(second, 0, 40 << 16 | 20, 0, POINTREL, 1);
    second[3] = (u32)-5 << 16 | (u16)-3;
    CHECK((u16)INT(-258, .a0 = window, .a1 = second));
    INT(-150, .a0 = window, .d0 = IDCMP | 0x800 | 0x8000);
    point(100, 60), button(RIGHT), button(RIGHT | UP), button(RIGHT), button(RIGHT | UP), Delay(10);
    EQUAL(L(window, FIRST_REQUEST), 0), TEXT(heard(), "v");
    Delay(10);
    TEXT(heard(), "s"), EQUAL(second[1], 95 << 16 | 57), CHECK(!(u16)INT(-48, .a0 = window));
    send(0x10, 0, 0, 0, 0);
    TEXT(heard(), "i");
    CloseWindow(window);
    EQUAL(pen(100, 60), 0);
    CloseScreen(screen);
}
