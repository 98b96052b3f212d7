/* BPLCON2, 3 and 4 on AGA: playfield offsets and masks, borders, and the sprites' banks, widths and resolutions. */
#include "band.h"

static u16 *list = DATA + 0x7000, last[2];

static void start(const char *kind, u16 fmode, u16 bplcon3, u16 bplcon4)
{
    band(kind);
    for (u16 n = 0; n < 2; n++) {
        cop_move(SPRPOS + last[n] * 8, 0);
        cop_move(SPRPOS + last[n] * 8 + 2, 0);
    }
    set("fmode", FMODE, fmode);
    set("con3", BPLCON3, bplcon3);
    set("con4", BPLCON4, bplcon4);
}

static void sprite(u16 number, u16 x, u16 control)
{
    last[number & 1] = number;
    for (u16 n = 0; n < 8; n++) list[n] = 0;
    u16 *data = list + 8;
    list += 40;
    cop_pointer(SPRPT + number * 4, data);
    cop_move(SPRPOS + number * 8, (line + 1) << 8 | x >> 1);
    cop_move(SPRPOS + number * 8 + 2, (line + 2) << 8 | ((line + 1) >> 8) * 6 | control | (x & 1));
    for (u16 n = 0; n < 8; n++) data[n] = rnd();
}

/* Words after a narrow sprite's one row must end it. */
static void trim(u16 fmode)
{
    for (u16 n = fmode == 12 ? 8 : fmode ? 4 : 2; n < 8; n++) list[n - 32] = 0;
}

int main(void)
{
    open_scene(1);
    for (u16 n = 0; n < 8; n++) {
        start("playfield-2-offset", 0, n << 10, 0x0011);
        set("con2", BPLCON2, 0x24 | (rnd() & 0x40));
        display(0x0611);
    }
    for (u16 n = 0; n < 8; n++) {
        start("plane-mask", 0, 0x0c00, (rnd() & 0xff00) | 0x11);
        display(n & 1 ? 0x0611 : 0x5201);
    }
    for (u16 n = 0; n < 4; n++) {
        start("half-brite", 0, 0x0c00, 0x0011);
        set("con2", BPLCON2, n & 1 ? 0x224 : 0x24);
        display(n & 2 ? 0xe201 : 0x6201);
    }
    for (u16 n = 0; n < 4; n++) {
        start("ham", 1, 0x0c00, 0x0011);
        display((n & 1 ? 0x6a01 : 0x0a11) | (n & 2) << 14);
    }
    for (u16 n = 0; n < 8; n++) {
        start("border", 0, 0x0c00 | (n & 1) << 5 | (n & 2), 0x0011);
        cop_move(DIWSTOP, 0x2c41);
        cop_move(DDFSTOP, 0x90);
        sprite(0, 0x138, 0);
        trim(0);
        display(0x2200 | n >> 2);
    }
    for (u16 n = 0; n < 16; n++) {
        u16 fmode = PICK(0, 4, 12);
        start("sprite-size", fmode, 0x0c00 | below(3) << 6, rnd() & 0xff);
        sprite(shown("sprite", below(6)), 0xa0 + below(0x80), rnd() & 0x10);
        trim(fmode);
        display(n & 1 ? 0xa201 : 0x2201);
    }
    for (u16 n = 0; n < 8; n++) {
        u16 fmode = PICK(0, 4, 12), pair = below(3) * 2, x = 0xa0 + below(0x80);
        start("sprite-attached", fmode, 0x0c00, rnd() & 0xff);
        sprite(pair, x, 0);
        trim(fmode);
        sprite(pair + 1, x + (n & 3), 0x80);
        trim(fmode);
        display(0x2201);
    }
    for (u16 n = 0; n < 8; n++) {
        start("sprite-priority", 12, 0x0c00, (n & 5) == 4 ? rnd() : 0x0011);
        sprite(shown("sprite", below(6)), 0xa0 + below(0x80), 0);
        set("con2", BPLCON2, below(5) << 3 | below(5));
        display(n & 1 ? 0x4601 : 0x2201);
    }
    show(0x0120);
}
