/* Display registers that change in the middle of a line. */
#include "band.h"

static void middle(u16 mode)
{
    display(mode);
    at(1, shown("h", slot(0x50, 0xb0)));
}

int main(void)
{
    open_scene(0);
    for (u16 n = 0; n < 10; n++) {
        band("depth");
        middle(lores(1 + below(5)));
        set("to", BPLCON0, lores(below(6)));
    }
    for (u16 n = 0; n < 6; n++) {
        band("resolution");
        middle(n & 1 ? 0xa200 : 0x2200);
        set("to", BPLCON0, n & 1 ? 0x2200 : 0xa200);
    }
    for (u16 n = 0; n < 6; n++) {
        band("colour-mode");
        middle(PICK(0x6200, 0x6600, 0x6a00));
        set("to", BPLCON0, PICK(0x6200, 0x6600, 0x6a00));
    }
    for (u16 n = 0; n < 8; n++) {
        band("scroll");
        set("from", BPLCON1, rnd() & 0xff);
        middle(lores(4));
        set("to", BPLCON1, rnd() & 0xff);
    }
    /* The usual way to shrink a picture across: one pixel less of delay every so often. */
    for (u16 n = 0; n < 4; n++) {
        band("scroll-zoom");
        cop_move(BPLCON1, 0xff);
        display(lores(3));
        at(1, shown("h", slot(0x40, 0x4e)));
        for (u16 i = 14; i > 4; i--) {
            cop_move(BPLCON1, i * 0x11);
            cop_move(NOOP, 0);
            if (n & 1) cop_move(NOOP, 0);
        }
    }
    for (u16 n = 0; n < 3; n++) {
        band("priority");
        middle(0x4600);
        set("to", BPLCON2, 0x64);
    }
    for (u16 n = 0; n < 7; n++) {
        band("pointer");
        middle(lores(4));
        cop_move(BPLPT + shown("plane", below(4)) * 4 + 2, below(0x200) * 2);
    }
    for (u16 n = 0; n < 6; n++) {
        band("modulo-at-line-end");
        display(lores(4));
        at(1, shown("h", 0xcc + n * 2));
        cop_move(BPL1MOD, -40);
        cop_move(BPL2MOD, 20);
    }
    for (u16 n = 0; n < 6; n++) {
        band("dma-off");
        middle(lores(3));
        cop_move(DMACON, 0x0100);
        at(1 + shown("next-line", n & 1), n & 1 ? slot(0x20, 0x60) : 0xc0);
        cop_move(DMACON, 0x8100);
    }
    for (u16 n = 0; n < 4; n++) {
        band("data-by-copper");
        cop_move(DMACON, 0x0100);
        cop_move(0x112, rnd());
        middle(lores(2));
        for (u16 i = 0; i < 5; i++) {
            cop_move(0x110, rnd());
            if (n & 1) cop_move(NOOP, 0);
        }
    }
    for (u16 n = 0; n < 4; n++) {
        band(n & 2 ? "bad-priority" : "seven-planes");
        cop_move(0x118, rnd());
        cop_move(0x11a, rnd());
        if (n & 2) set("bplcon2", BPLCON2, PICK(0x2d, 0x3f, 0x07, 0x38));
        display(n & 2 ? (n & 1 ? 0x5200 : 0x4600) : n & 1 ? 0x7a00 : 0x7200);
    }
    show(0x0100);
}
