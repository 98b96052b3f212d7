/* The edges of the fetch and of the display window. */
#include "band.h"

int main(void)
{
    open_scene(0);
    for (u16 n = 0; n < 24; n++) {
        band(n < 8 ? "ddf-lores" : n < 16 ? "ddf-hires" : "ddf-scrolled");
        set("start", DDFSTRT, slot(0x28, 0x50) & ~3);
        set("stop", DDFSTOP, slot(0xa0, 0xd6) & ~3);
        cop_move(DIWSTRT, 0x2a71);
        cop_move(DIWSTOP, 0x2cd1);
        if (n >= 16) set("scroll", BPLCON1, rnd() & 0xff);
        display(n < 8 || (n >= 16 && n & 1) ? lores(2 + below(4)) : 0xa200 + (below(3) << 12));
    }
    for (u16 n = 0; n < 10; n++) {
        band("ddf-limits");
        set("start", DDFSTRT, PICK(0x10, 0x18, 0x1c, 0x20, 0x38, 0x3a, 0x60));
        set("stop", DDFSTOP, PICK(0x38, 0x60, 0xd8, 0xdc, 0xe0, 0xf0));
        cop_move(DIWSTRT, 0x2a61);
        cop_move(DIWSTOP, 0x2cc7);
        display(lores(2 + below(3)));
    }
    for (u16 n = 0; n < 8; n++) {
        band("diw");
        set("start", DIWSTRT, 0x2a00 | (0x60 + below(0x90)));
        set("stop", DIWSTOP, 0x2c00 | below(0xc7));
        cop_move(DDFSTRT, 0x30);
        cop_move(DDFSTOP, 0xd8);
        display(n & 1 ? 0xa200 : lores(3));
    }
    for (u16 n = 0; n < 4; n++) {
        band("diw-never-closes");
        set("stop", DIWSTOP, 0x2c00 | (0xc6 + n * 2));
        cop_move(DDFSTRT, 0x28);
        cop_move(DDFSTOP, 0xd8);
        display(lores(3));
    }
    for (u16 n = 0; n < 8; n++) {
        band("diw-mid-line");
        display(lores(3));
        u16 h = shown("h", n & 1 ? slot(0x90, 0xb0) : slot(0x40, 0x60));
        if (!(n & 1)) cop_move(DIWSTRT, 0x2af0);
        at(1, h);
        set("to", n & 1 ? DIWSTOP : DIWSTRT, (n & 1 ? 0x2c00 : 0x2a00) | ((h * 2 - 6 + below(16)) & 0xff));
    }
    for (u16 n = 0; n < 10; n++) {
        band("ddf-mid-line");
        cop_move(DDFSTRT, 0x60);
        display(lores(3));
        u16 h = shown("h", n & 1 ? slot(0x80, 0xb0) : slot(0x40, 0x58));
        at(1, h);
        set("to", n & 1 ? DDFSTOP : DDFSTRT, (h + below(12)) & ~3);
    }
    show(0x0100);
}
