/* What the Copper does and when, seen by the CPU. The Copper leaves marks in INTENA, with the master bit off. */
#include "case.h"

enum { LINE = 0x40 };
static void mark(u16 bit) { cop_move(INTENA, 0x8000 | 1 << bit); }
static void end_list(void) { cop_move(0xffff, 0xfffe); }
static void finish_case(u16 line, u16 bit, u16 laps)
{
    e_delay(2 + below(9));
    e_poll(INTENAR, bit, 1, laps);
    e_delay(60);
    e_read(INTENAR);
    run(line);
    park_copper();
    report();
}

static void blit(u16 size)
{
    REG32(BLTCON0) = 0x09f00000;
    REG32(BLTAFWM) = -1;
    REG32(BLTAMOD) = 0;
    REG32(BLTAPT) = (u32)DATA;
    REG32(BLTDPT) = (u32)(DATA + 0x1000);
    e_write(DMACON, 0x8240);
    if (size) e_write(BLTSIZE, size);
}

int main(void)
{
    for (u16 n = 0; n < 24; n++) {
        begin("wait");
        cop_wait(LINE + 2, shown("h", n < 8 ? 0xd6 + n * 2 : n < 12 ? (n - 8) * 2 : below(0x70) * 2));
        mark(0);
        e_copper();
        finish_case(LINE, 0, 200);
    }
    for (u16 n = 0; n < 20; n++) {
        begin("wait-mask");
        u16 at = shown("at", (LINE + below(12)) << 8 | below(0x70) * 2 | 1);
        cop_wait(LINE + 1, 0x20);
        cop_move(at, shown("mask", (rnd() | rnd() | 0x8000) & 0xfffe));
        mark(0);
        e_copper();
        finish_case(LINE, 0, 500);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("line-255");
        cop_wait(0xff, shown("h", 0xd4 + (n & 7) * 2));
        for (u16 pad = shown("pad", n >> 3); pad--;) cop_move(NOOP, 0);
        cop_wait(shown("v", 1 + below(3)), 0x40);
        mark(0);
        e_copper();
        finish_case(0xfd, 0, 300);
    }
    for (u16 n = 0; n < 24; n++) {
        begin("skip");
        u16 h = shown("h", n < 16 ? 0x20 + below(0x50) * 2 : 0xd0 + (n - 16) * 2), ahead = shown("ahead", below(9) * 2);
        cop_wait(LINE + 1, h);
        cop_move((LINE + 1) << 8 | (h + ahead) | 1, 0xffff);
        mark(1);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 200);
    }
    for (u16 n = 0; n < 8; n++) {
        begin("skip-then");
        cop_wait(LINE + 1, 0x40);
        cop_move(shown("skips", n & 1) ? 0x0001 : 0xf001, 0xffff);
        switch (shown("next", n >> 1)) {
        case 0: cop_wait(LINE + 3, 0x40); break;
        case 1: cop_move(0xf001, 0xffff); break;
        case 2: cop_move(0x0020, 0); break;
        default: REG32(COP2LC) = (u32)(copper_at + 4); cop_move(COPJMP2, 0);
        }
        mark(1);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 200);
    }
    for (u16 n = 0; n < 12; n++) {
        begin("loop");
        cop_wait(LINE + 1, shown("h", below(0x70) * 2));
        REG32(COP2LC) = (u32)copper_at;
        for (u16 pad = shown("pad", below(4)); pad--;) cop_move(NOOP, 0);
        cop_move((LINE + 3) << 8 | below(0x60) * 2 | 1, 0xffff);
        cop_move(COPJMP2, 0);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 200);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("moves-under-planes");
        e_display(LINE, shown("mode", PICK(0x0200, 0x4200, 0x5200, 0x6200, 0xb200, 0xc200)));
        cop_wait(LINE + 2, shown("h", below(0x70) * 2));
        for (u16 pad = shown("moves", 10 + below(120)); pad--;) cop_move(NOOP, 0);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 400);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("danger");
        REG(COPCON) = shown("copcon", n & 1 ? 2 : 0);
        cop_wait(LINE + 1, 0x40);
        mark(1);
        cop_move(shown("reg", PICK(0x00, 0x20, 0x36, 0x3e, 0x40, 0x44, 0x66, 0x74, 0x7e, 0x84)), 0);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 100);
    }
    for (u16 n = 0; n < 24; n++) {
        begin("wait-blitter");
        REG(COPCON) = 2;
        blit(0);
        e_write(DMACON, shown("nasty", n & 1) ? 0x8400 : 0x0400);
        cop_wait(LINE + 1, shown("h", below(0x70) * 2));
        cop_move(BLTSIZE, shown("size", (1 + below(6)) << 6 | (1 + below(20))));
        if (shown("twice", n >> 1 & 1)) cop_move(0x0001, 0x0000);
        cop_move(0x0001, 0x0000);
        mark(0);
        e_copper();
        finish_case(LINE, 0, 300);
    }
    for (u16 n = 0; n < 8; n++) {
        begin("skip-blitter");
        blit(shown("size", n & 1 ? 30 << 6 | 20 : 1 << 6 | 1));
        cop_wait(LINE + 1, 0x40 + below(0x20) * 2);
        cop_move(0x0001, shown("second", n & 2 ? 0x8001 : 0x0001));
        mark(1);
        mark(0);
        e_copper();
        e_delay(1500);
        finish_case(LINE, 0, 10);
    }
    for (u16 n = 0; n < 20; n++) {
        begin("cpu-jump");
        if (shown("busy", n & 1))
            for (u16 pad = 0; pad < 200; pad++) cop_move(NOOP, 0);
        cop_wait(LINE + 8, 0);
        mark(1);
        end_list();
        REG32(COP2LC) = (u32)copper_at;
        mark(0);
        e_copper();
        e_delay(shown("after", 20 + below(227)));
        switch (shown("how", below(3))) {
        case 0: e_write(COPJMP2, 0); break;
        case 1: EMIT(0x4a6e, COPJMP2); break;
        default: EMIT(0x426e, COPJMP2);
        }
        finish_case(LINE, 0, 100);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("dma-pause");
        cop_wait(LINE + 1, shown("h", below(0x70) * 2));
        for (u16 pad = 0; pad < 60; pad++) cop_move(NOOP, 0);
        mark(0);
        e_copper();
        e_delay(shown("after", 20 + below(300)));
        e_write(DMACON, 0x0080);
        e_delay(shown("for", 2 + below(300)));
        e_write(DMACON, 0x8080);
        finish_case(LINE, 0, 200);
    }
    /* The list is changed while DMA is off, across a vertical blank. Which one starts? */
    for (u16 n = 0; n < 12; n++) {
        begin("new-frame");
        u16 how = shown("how", n >> 1);
        cop_wait(shown("first", n & 1) ? 0 : 2, 0);
        mark(1);
        mark(0);
        end_list();
        u32 second = (u32)copper_at;
        mark(2);
        mark(0);
        e_copper();
        e_delay(60);
        e_write(INTENA, 0x7fff);
        if (how >= 2) e_write(DMACON, 0x0080);
        if (how == 1 || how == 3) e_write32(COP1LC, second);
        if (how >= 2) {
            e_delay(227 * 8 + below(100));
            if (how >= 4) e_write32(COP1LC, second);
            if (how == 5) e_write(COPJMP1, 0);
            e_write(DMACON, 0x8080);
        }
        finish_case(308, 0, 400);
    }
    finish();
}
