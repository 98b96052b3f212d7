/* Sprites that the Copper loads, moves and reuses within a line, with sprite DMA off. */
#include "band.h"

static u16 base;
static void start(const char *kind)
{
    band(kind);
    for (u16 n = 0; n < 8; n++) cop_move(SPRPOS + n * 8 + 2, 0);
    base = SPRPOS + 8 * shown("sprite", below(8));
}
static void arm(u16 at, u16 x, u16 control)
{
    cop_move(at, x >> 1);
    cop_move(at + 2, control | (x & 1));
    cop_move(at + 6, rnd());
    cop_move(at + 4, rnd() | 0x8001);
}

int main(void)
{
    open_scene(0);
    for (u16 n = 0; n < 8; n++) {
        start("edges");
        arm(base, shown("x", n & 1 ? 0x70 + below(20) : 0x1b0 + below(24)), 0);
        display(lores(1));
    }
    for (u16 n = 0; n < 4; n++) {
        start("before-first-fetch");
        cop_move(DDFSTRT, 0x50);
        arm(base, shown("x", 0xa0 + below(16)), 0);
        display(lores(n ? 2 : 0));
    }
    for (u16 n = 0; n < 12; n++) {
        start("move-race");
        arm(base, 0x90, 0);
        display(lores(1));
        u16 h = shown("h", slot(0x70, 0xb0));
        at(1, h);
        set("pos", base, h - 4 + n);
    }
    /* A background made of two sprites, used again every 32 pixels. */
    for (u16 n = 0; n < 8; n++) {
        start("repeat");
        arm(SPRPOS, 0x90, 0);
        arm(SPRPOS + 8, 0xa0, 0);
        display(lores(PICK(2, 4, 5)));
        at(1, shown("h", 0x42 + n * 2));
        for (u16 i = 0; i < 12; i++) {
            cop_move(SPRPOS + (i & 1) * 8, 0x58 + i * 8);
            if (!(n & 1)) cop_move(NOOP, 0);
        }
    }
    for (u16 n = 0; n < 24; n++) {
        start(n < 8 ? "data-race" : n < 16 ? "disarm-race" : "arm-race");
        u16 h = shown("h", slot(0x60, 0xb0));
        arm(base, 2 * (h - 2 + (n & 7)) + below(2), 0);
        if (n >= 16) cop_move(base + 2, 0);
        shown("x", n & 7);
        display(lores(1));
        at(1, h);
        cop_move(base + (n >= 8 && n < 16 ? 2 : 4), n >= 8 && n < 16 ? 0 : rnd());
    }
    for (u16 n = 0; n < 8; n++) {
        start("attached");
        u16 even = base & ~8, x = 0x100 + below(64);
        arm(even, x, shown("even-bit", n & 1) << 7);
        arm(even + 8, x + below(8), shown("odd-bit", n >> 1 & 1) << 7);
        set("bplcon2", BPLCON2, below(5) << 3 | below(5));
        display(n & 4 ? 0x4600 : lores(2));
    }
    at(4, 0x02);
    for (u16 n = 0; n < 8; n++) cop_move(SPRPOS + n * 8 + 2, 0);
    show(0x0100);
}
