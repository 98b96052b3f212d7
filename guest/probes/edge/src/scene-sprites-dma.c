/* Sprite DMA that is cut short, redirected or crowded out. Each band starts its sprite by writing the control words. */
#include "band.h"

static u16 number, *list = DATA + 0x7000, *data;

static u16 position(u16 row, u16 x) { return (line + row) << 8 | x >> 1; }
static u16 control(u16 from, u16 to) { return (line + to) << 8 | ((line + from) >> 8) << 2 | ((line + to) >> 8) << 1; }

/* The sprite has the rows from 1 to before `stop`, and ends there. */
static void start(const char *kind, u16 sprite, u16 stop)
{
    band(kind);
    cop_move(DMACON, 0x8020);
    cop_move(SPRPOS + number * 8, 0);
    cop_move(SPRPOS + number * 8 + 2, 0);
    number = shown("sprite", sprite);
    data = list;
    list += 24;
    for (u16 n = 0; n < 2 * (stop - 1); n++) data[n] = rnd() | 0x8001;
    cop_pointer(SPRPT + number * 4, data);
    cop_move(SPRPOS + number * 8, position(1, 0xc0 + below(0xc0)));
    cop_move(SPRPOS + number * 8 + 2, control(1, stop));
}
static u16 near_slot(void) { return shown("h", 0x0e + number * 4 + below(6) * 2); }

int main(void)
{
    open_scene(0);
    for (u16 n = 0; n < 4; n++) {
        start("plain", below(8), 2 + below(2));
        display(lores(2));
    }
    for (u16 n = 0; n < 16; n++) {
        start("crowded-out", 3 + below(5), 3);
        set("start", DDFSTRT, 0x20 + below(6) * 4);
        display(n & 3 ? lores(1 + below(5)) : 0xa200);
    }
    for (u16 n = 0; n < 6; n++) {
        start("reuse", below(8), 2);
        data[2] = position(shown("row", 2 + (n & 1)), 0x100);
        data[3] = control(2 + (n & 1), 4);
        data[4] = rnd();
        data[5] = rnd();
        display(lores(1));
    }
    for (u16 n = 0; n < 12; n++) {
        start("dma-off", below(8), 4);
        display(lores(1));
        at(2, near_slot());
        cop_move(DMACON, 0x0020);
    }
    for (u16 n = 0; n < 8; n++) {
        start("dma-on", below(8), 4);
        cop_move(DMACON, 0x0020);
        cop_move(SPRPOS + number * 8 + 6, 0);
        display(lores(1));
        at(2, near_slot());
        cop_move(DMACON, 0x8020);
    }
    for (u16 n = 0; n < 10; n++) {
        start("pointer-race", below(8), 4);
        for (u16 i = 12; i < 16; i++) data[i] = rnd();
        display(lores(1));
        at(2, near_slot());
        cop_move(SPRPT + number * 4 + 2, (u32)(data + 12));
    }
    for (u16 n = 0; n < 8; n++) {
        start("late-start", below(8), 4);
        cop_move(SPRPOS + number * 8, position(8, 0x100));
        display(lores(1));
        at(2, near_slot());
        cop_move(SPRPOS + number * 8, position(2, 0x100));
    }
    show(0x0120);
}
