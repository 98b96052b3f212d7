/* Where the Copper's writes land, shown by the background colour. */
#include "band.h"

static void stripes(u16 count)
{
    while (count--) cop_move(COLOR, rnd() & 0xfff);
}

int main(void)
{
    open_scene(0);
    for (u16 n = 0; n < 8; n++) {
        band("wait");
        at(1, shown("h", slot(0x30, 0xd8)));
        stripes(3);
        at(2, slot(0x30, 0xd0));
        stripes(2);
    }
    for (u16 n = 0; n < 10; n++) {
        band("over-line-end");
        at(1, shown("h", n < 2 ? slot(0xb0, 0xd0) : 0xd0 + n * 2));
        stripes(30);
    }
    for (u16 n = 0; n < 4; n++) {
        band("line-start");
        at(1, shown("h", n * 2));
        stripes(24);
    }
    for (u16 n = 0; n < 8; n++) {
        band("wait-after-wait");
        u16 h = shown("h", slot(0x40, 0x80));
        at(1, h);
        stripes(1);
        at(1, h + shown("gap", 4 + n * 2));
        stripes(2);
    }
    for (u16 n = 0; n < 8; n++) {
        band("skip");
        u16 h = shown("h", slot(0x40, 0xb0));
        at(1, h);
        cop_move((line + 1) << 8 | (h + shown("ahead", n * 2)) | 1, 0xffff);
        stripes(3);
    }
    for (u16 n = 0; n < 4; n++) {
        band("jump");
        cop_pointer(COP2LC, copper_at + 12);
        at(1, shown("h", n & 1 ? 0xd6 + n * 2 : slot(0x40, 0xb0)));
        stripes(1);
        cop_move(COPJMP2, 0);
        stripes(25);
    }
    for (u16 n = 0; n < 6; n++) {
        band("masked-wait");
        at(1, 0x30);
        for (u16 mask = shown("mask", PICK(0x0e, 0x1e, 0x3e)), i = 0; i < 3; i++) {
            cop_move(((line + 1) & 0x80) << 8 | (rnd() & mask) | 1, 0x8000 | mask);
            stripes(1);
        }
    }
    for (u16 n = 0; n < 16; n++) {
        band("under-planes");
        for (u16 i = 0; i < 6; i++) cop_pointer(BPLPT + i * 4, plane(10));
        display(PICK(0x4200, 0x5200, 0x5200, 0x6200, 0x6200, 0xa200, 0xb200, 0xc200));
        at(1, shown("h", slot(0x28, 0xa0)));
        stripes(8);
        at(2, slot(0x30, 0x80));
        stripes(6);
    }
    show(0x0100);
}
