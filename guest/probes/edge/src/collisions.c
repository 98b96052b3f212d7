/* CLXDAT for a small random stage: eight sprites near one another, over sparse playfields. */
#include "case.h"

static void stage(const char *kind, u16 mode, u16 clxcon, u16 sprites, u16 left, u16 attach)
{
    begin(kind);
    cop_move(DIWSTRT, 0x5081);
    cop_move(DIWSTOP, 0x80c1);
    cop_move(DDFSTRT, mode & 0x8000 ? 0x3c : 0x38);
    cop_move(DDFSTOP, mode & 0x8000 ? 0xd4 : 0xd0);
    cop_move(BPLCON1, 0);
    cop_move(BPLCON2, below(64));
    cop_move(BPL1MOD, 0);
    cop_move(BPL2MOD, 0);
    cop_move(BPLCON0, shown("mode", mode));
    cop_move(CLXCON, shown("clxcon", clxcon));
    shown("sprites", sprites);
    for (u16 n = 0; n < 6; n++) {
        u16 *plane = DATA + n * 0x100;
        for (u16 i = 0; i < 80; i++) plane[i] = i < 8 ? rnd() & rnd() : 0;
        cop_pointer(BPLPT + n * 4, plane);
    }
    for (u16 n = 0; n < 8; n++) {
        u16 *at = DATA + 0x800 + n * 8, x = left + below(40);
        at[0] = sprites >> n & 1 ? 0x5000 | x >> 1 : 0;
        at[1] = sprites >> n & 1 ? 0x5100 | attach << 7 | (x & 1) : 0;
        at[2] = rnd() & rnd() & rnd();
        at[3] = rnd() & rnd() & rnd();
        at[4] = at[5] = 0;
        cop_pointer(SPRPT + n * 4, at);
    }
    cop_wait(0x51, 0x06);
    cop_move(BPLCON0, 0x0200);
    e_copper();
    e_write(DMACON, 0x8120);
    e_delay(227 * 0x44);
    emit(0x4a6e);
    emit(CLXDAT);
    e_delay(227 * 16);
    e_read_masked(CLXDAT, kind[0] == 'p' ? 0x0001 : 0x7ffe);
    e_read_masked(CLXDAT, 0xfffe);
    run(4);
    park_copper();
    report();
}
static u16 any(u16 planes)
{
    u16 use = rnd() & planes;
    return (rnd() & 0xf03f) | use << 6;
}

int main(void)
{
    for (u16 n = 0; n < 20; n++) stage("sprite-pairs", 0x1200, (rnd() & 0xf000) | 0x0fff, rnd() & 0xff, 0x80, 0);
    for (u16 n = 0; n < 8; n++) stage("attached", 0x2200, any(3), 0xff, 0x80, 1);
    for (u16 n = 0; n < 24; n++) {
        u16 depth = 1 + below(6);
        stage("single-playfield", depth << 12 | 0x200, any((1 << depth) - 1) | 0xc0, rnd() & 0xff, 0x80, 0);
    }
    for (u16 n = 0; n < 20; n++) stage("dual-playfield", 0x6600, any(63) | 0xc3, rnd() & 0xff, 0x80, 0);
    for (u16 n = 0; n < 12; n++) stage("unused-planes", 0x2200, any(63), rnd() & 0x3f, 0x80, 0);
    for (u16 n = 0; n < 12; n++) stage("hires", 0xc200, any(15) | 0xc3, rnd() & 0x3f, 0x80, 0);
    for (u16 n = 0; n < 12; n++) stage("in-border", 0x2200, any(3), rnd() & 0x3f, 0x48, 0);
    for (u16 n = 0; n < 20; n++) stage("playfields", n & 1 ? 0x6600 : 0x6200, (rnd() & 0x3f) | 0xfc3, 0, 0x80, 0);
    finish();
}
