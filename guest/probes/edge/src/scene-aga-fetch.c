/* AGA fetch modes with scrolling, other fetch windows, and scan doubling. */
#include "band.h"

static u16 depth(u16 planes) { return planes == 8 ? 0x0211 : planes << 12 | 0x0201; }
static u16 start(const char *kind, u16 fmode)
{
    band(kind);
    cop_move(BPLCON2, 0x224);
    set("fmode", FMODE, fmode);
    return fmode;
}

int main(void)
{
    open_scene(1);
    for (u16 n = 0; n < 24; n++) {
        u16 hires = n & 1, fmode = start(hires ? "scroll-hires" : "scroll-lores", PICK(0, 1, 3, 3));
        u16 range = (fmode == 3 ? 0xcc00 : fmode ? 0x4400 : 0) | (hires ? 0x22ff : 0x00ff);
        set("scroll", BPLCON1, rnd() & range);
        set("start", DDFSTRT, fmode == 3 ? 0x18 : 0x28);
        display(depth(hires && !fmode ? 4 : 4 + below(5)) | hires << 15);
    }
    for (u16 n = 0; n < 16; n++) {
        u16 fmode = start("ddf", PICK(1, 3));
        set("start", DDFSTRT, 0x28 + below(6) * 8);
        set("stop", DDFSTOP, (fmode == 3 ? 0x90 : 0xa0) + below(6) * 8);
        display(depth(1 + below(8)) | (n & 1) << 15);
    }
    for (u16 n = 0; n < 8; n++) {
        start("ddf-and-scroll", 3);
        set("start", DDFSTRT, 0x20 + (n & 3) * 8);
        cop_move(DDFSTOP, 0xb0);
        set("scroll", BPLCON1, PICK(0x0000, 0x4400, 0x8800, 0xcc00) | below(16) * 0x11);
        display(depth(4));
    }
    for (u16 n = 0; n < 8; n++) {
        start("scan-double", 0x4000 | PICK(0, 3));
        cop_move(BPL1MOD, -40);
        cop_move(BPL2MOD, below(4) * 8);
        display(depth(4));
    }
    for (u16 n = 0; n < 8; n++) {
        start("diwhigh", 0);
        cop_move(DIWSTRT, 0x2a81 + below(0x20));
        cop_move(DIWSTOP, 0x2cb0 + below(0x10));
        set("high", 0x1e4, PICK(0x2100, 0x0100, 0x2120));
        display(depth(4) | 0x8000);
    }
    show(0x0100);
}
