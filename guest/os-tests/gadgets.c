/* Boolean, proportional and custom gadgets. */
#include "user.h"

static void booleans(void)
{
    /* Images that pick no planes are filled rectangles. */
    static u16 plain[10] = {0, 0, 20, 10, [7] = 1}, chosen[10] = {0, 0, 20, 10, [7] = 2};
    u32 mask = AllocMem(2 * 10, MEMF_CHIP | MEMF_CLEAR);
    u16 masked[5] = {1, mask >> 16, mask};
    W(mask, 2) = 0x4000;
    struct gadget g[] = {
        {g + 1, 20, 20, 20, 10, 0, RELVERIFY | IMMEDIATE, BOOLGADGET, .id = 0},
        {g + 2, 50, 20, 20, 10, HIMAGE | GADGIMAGE, RELVERIFY | TOGGLESELECT, BOOLGADGET, plain, chosen, .id = 1},
        {g + 3, -39, -29, 20, 10, HBOX | RELRIGHT | RELBOTTOM, RELVERIFY | FOLLOWMOUSE, BOOLGADGET, .id = 2},
        {g + 4, 80, 20, 16, 10, 0, RELVERIFY | 0x2000, BOOLGADGET, .info = masked, .id = 3},
        {0, 110, 20, 20, 10, HNONE, RELVERIFY, BOOLGADGET | 0x80, .id = 4},
    };
    EQUAL((u16)AddGList(g), 0);
    RefreshGList(g);
    point(25, 25), button(LEFT);
    TEXT(heard(), "d0"), EQUAL(pen(20, 20), 3), EQUAL(pen(40, 20), 0), EQUAL(g[0].flags, SELECTED);
    point(45, 25);
    EQUAL(pen(20, 20), 0), EQUAL(g[0].flags, 0);
    button(LEFT | UP);
    TEXT(heard(), "b");
    click(39, 29);
    TEXT(heard(), "d0u0"), EQUAL(pen(20, 20), 0);

    EQUAL(pen(50, 20), 1);
    click(55, 25);
    TEXT(heard(), "u1"), EQUAL(pen(50, 20), 2), CHECK(g[1].flags & SELECTED);
    click(55, 25);
    TEXT(heard(), "u1"), EQUAL(pen(50, 20), 1), CHECK(!(g[1].flags & SELECTED));

    point(260, 120), button(LEFT), point(261, 120);
    EQUAL(pen(259, 120), 3), EQUAL(pen(265, 125), 0);
    button(LEFT | UP);
    TEXT(heard(), "mu2");

    click(80, 21);
    TEXT(heard(), "bb");
    point(81, 21), button(LEFT);
    EQUAL(pen(81, 21), 3), EQUAL(pen(82, 21), 0);
    button(LEFT | UP);
    TEXT(heard(), "u3");
    click(115, 25);
    TEXT(heard(), "x");

    /* Without RELVERIFY, a gadget is over as soon as it is pressed. */
    g[0].activation = IMMEDIATE;
    point(25, 25), button(LEFT);
    TEXT(heard(), "d0"), EQUAL(pen(20, 20), 0);
    button(LEFT | UP);
    TEXT(heard(), "b");
    g[0].activation |= RELVERIFY;

    /* Amiga and Alt are the left button. */
    point(25, 25), key(0x64, LAMIGA);
    TEXT(heard(), "d0u0");

    INT(-174, .a0 = g, .a1 = window);
    u32 dots = 0;
    for (int x = 20; x < 40; x++)
        dots += pen(x, 22) != 0;
    BETWEEN(dots, 1, 10);
    click(25, 25);
    CHECK(heard()[0] != 'd');
    INT(-186, .a0 = g, .a1 = window);
    click(25, 25);
    TEXT(heard(), "d0u0");
    EQUAL((u16)RemoveGList(g), 0), EQUAL((u16)RemoveGList(g), 0xffff);
    FreeMem(mask, 2 * 10);
}

static void sliders(void)
{
    /* An automatic knob that moves across, with no border. It shows one level of five. */
    u16 knob[10] = {0}, info[11] = {1 | 2 | 8, 0, 0, 0x3333, 0xffff};
    struct gadget g = {0, 20, 50, 100, 10, HNONE, RELVERIFY | IMMEDIATE, PROPGADGET, knob, .info = info, .id = 5};
    AddGList(&g), RefreshGList(&g);
    EQUAL(knob[0], 0), EQUAL(knob[2], 20), EQUAL(knob[3], 10), CHECK(pen(39, 55) != pen(41, 55));
    click(110, 55);
    TEXT(heard(), "d5u5"), BETWEEN(info[1], 0x3ff0, 0x4010), CHECK(pen(45, 55) != pen(25, 55));
    point(45, 55), button(LEFT);
    CHECK(info[0] & 0x100);
    point(65, 90);
    BETWEEN(info[1], 0x7f00, 0x8100);
    point(250, 90), button(LEFT | UP);
    TEXT(heard(), "d5u5"), EQUAL(info[1], 0xffff), EQUAL(info[2], 0), CHECK(!(info[0] & 0x100));
    INT(-468, .a0 = &g, .a1 = window, .d0 = 1 | 2 | 8, .d1 = 0, .d3 = 0x8000, .d4 = 0xffff, .d5 = 1);
    EQUAL(knob[2], 50), EQUAL(pen(21, 55), pen(68, 55)), CHECK(pen(68, 55) != pen(115, 55));
    RemoveGList(&g);
}

static u32 mouse, domain, aborted;

/* Only its right half can be hit. It ends at the release of the button, with the code 77. */
static u32 dispatch(struct gadget *gadget, u32 message)
{
    u32 info = L(message, 4), method = L(message, 0), event = L(message, 8);
    if (method == 3 && B(event, 4) == 6)
        return 0;
    note('0' + method);
    EQUAL(L(info, 4), window), EQUAL(L(info, 0), screen), EQUAL(L(info, 16), L(window, 124));
    domain = L(info, 24);
    switch (method) {
    case 0:
        return W(message, 8) >= 10 ? 4 : 0;
    case 1:
        fill(L(message, 8), 1, gadget->left, gadget->top, gadget->left, gadget->top);
        return 0;
    case 2: {
        u32 rast_port = INT(-558, .a0 = info);
        fill(rast_port, 2, gadget->left, gadget->top, gadget->left, gadget->top);
        INT(-564, .a0 = rast_port);
        mouse = L(message, 16);
        CHECK(gadget->activation & 0x4000 || event);
        return 0;
    }
    case 3:
        L(L(message, 12), 0) = 77;
        return W(event, 6) == (LEFT | UP) ? 2 | 8 : 0;
    case 4:
        aborted = L(message, 8);
        return 0;
    case 5:
        return 0x10000 | 42;
    }
    return 0;
}

static void custom(void)
{
    u32 hook[5] = {0, 0, hook_entry, dispatch};
    struct gadget g = {0, 20, 80, -280, 10, RELWIDTH | EXTENDED, RELVERIFY, CUSTOMGADGET, .hook = hook, .id = 6, 0, 2};
    AddGList(&g), RefreshGList(&g);
    TEXT(notes(), "61"), EQUAL(pen(20, 80), 1), EQUAL(domain, 300 << 16 | 150);
    click(25, 85);
    TEXT(notes(), "0"), TEXT(heard(), "bb");
    click(35, 83);
    TEXT(notes(), "0234"), TEXT(heard(), "u6"), EQUAL(last_code, 77), EQUAL(mouse, 15 << 16 | 3), EQUAL(aborted, 0);
    EQUAL(pen(20, 80), 2);

    INT(-828, .a0 = window, .d0 = 1);
    Delay(20);
    TEXT(notes(), "5"), TEXT(heard(), "h"), EQUAL(last_code, 42), EQUAL(last_address, &g);
    point(200, 100), Delay(20);
    TEXT(heard(), "h"), EQUAL(last_address, window);
    point(400, 100), Delay(20);
    TEXT(heard(), "h"), EQUAL(last_address, 0);
    INT(-828, .a0 = window, .d0 = 0);

    INT(-288, .a0 = window, .d0 = 10, .d1 = 0), Delay(10);
    EQUAL(notes()[0], '6'), EQUAL(domain, 310 << 16 | 150);
    CHECK(ActivateGadget(&g, 0));
    RemoveGList(&g);
    TEXT(notes(), "24"), EQUAL(aborted, 1);
}

/* The inner gadget counts from the borders, which the other one widens. */
static void gimme_zero_zero(void)
{
    struct gadget g[] = {
        {g + 1, 0, 0, 10, 10, 0, RELVERIFY, BOOLGADGET, .id = 1},
        {0, -29, 40, 20, 10, RELRIGHT, RELVERIFY | RIGHTBORDER, BOOLGADGET | GZZGADGET, .id = 2},
    };
    open_window(0x400, g);
    EQUAL(B(window, 56), 30);
    click(B(window, 54) + 9, B(window, 55) + 9), click(270, 40);
    TEXT(heard(), "u1u2");
    CloseWindow(window);
}

void test(void)
{
    open_screen();
    open_window(0, 0);
    booleans(), sliders(), custom();
    CloseWindow(window);
    gimme_zero_zero();
    CloseScreen(screen);
}
