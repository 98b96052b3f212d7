/* Blits that are disturbed while they run, and state that one blit leaves to the next. */
#include "case.h"

enum { LINE = 0x40, WORDS = 96 };
#define OUT (DATA + 0x300)

static void prepare(u16 con0, u16 con1)
{
    for (u16 n = 0; n < WORDS; n++) {
        DATA[n] = rnd();
        DATA[0x100 + n] = rnd();
        DATA[0x200 + n] = rnd();
        OUT[n] = 0x5555;
    }
    REG(BLTCON0) = shown("con0", con0);
    REG(BLTCON1) = shown("con1", con1);
    REG32(BLTAFWM) = -1;
    REG32(BLTCMOD) = 0;
    REG32(BLTAMOD) = 0;
    REG(BLTBDAT) = 0;
    REG(BLTADAT) = 0x1234;
    REG(BLTBDAT) = 0x0ff0;
    REG(BLTCDAT) = 0x3c3c;
    u32 back = con1 & 2 ? 2 * WORDS - 2 : 0;
    REG32(BLTAPT) = (u32)DATA + back;
    REG32(BLTBPT) = (u32)(DATA + 0x100) + back;
    REG32(BLTCPT) = (u32)(DATA + 0x200) + back;
    REG32(BLTDPT) = (u32)OUT + back;
    e_write(DMACON, 0x8240);
}

static void e_wait(void) { EMIT(0x4a6e, DMACONR, 0x3e3c, 2000, 0x082e, 6, DMACONR, 0x57cf, 0xfff8); }
static void finish_case(void)
{
    e_write(DMACON, 0x8240);
    e_wait();
    e_delay(20);
    e_read_masked(DMACONR, 0x6000);
    run(LINE);
    note32(checksum(OUT, WORDS));
    report();
}
static u16 usual(void) { return PICK(0x09f0, 0x0dfc, 0x0bfa, 0x0fca, 0x07ca); }

int main(void)
{
    for (u16 n = 0; n < 16; n++) {
        begin("pause");
        prepare(usual(), 0);
        e_write(BLTSIZE, 8 << 6 | 8);
        e_delay(shown("after", 2 + below(60)));
        e_write(DMACON, n & 1 ? 0x0040 : 0x0200);
        e_delay(400);
        e_read_masked(DMACONR, 0x4000);
        e_read_masked(INTREQR, 0x40);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("start-without-dma");
        prepare(usual(), 0);
        e_write(DMACON, 0x0040);
        e_write(BLTSIZE, 8 << 6 | 8);
        e_delay(300);
        e_read_masked(DMACONR, 0x4000);
        if (shown("rewrite", n & 1)) e_write32(BLTDPT, (u32)(OUT + 8));
        finish_case();
    }
    static const struct {
        const char *kind;
        u16 reg;
    } live[] = {
        {"write-adat", BLTADAT},  {"write-cdat", BLTCDAT},   {"write-bdat", BLTBDAT}, {"write-fwm", BLTAFWM},
        {"write-lwm", BLTALWM},   {"write-amod", BLTAMOD},   {"write-dmod", BLTDMOD}, {"write-minterm", BLTCON0},
        {"write-shift", BLTCON0}, {"write-apt", BLTAPT + 2},
    };
    for (u16 kind = 0; kind < 10; kind++)
        for (u16 n = 0; n < 6; n++) {
            begin(live[kind].kind);
            u16 con0 = kind == 0   ? 0x0796
                       : kind == 1 ? 0x0d96
                       : kind == 2 ? 0x0b96
                                   : PICK(0x09f0, 0x0d3c, 0x0f96),
                value = rnd();
            prepare(con0, 0);
            if (kind == 5 || kind == 6) value = 2 + (value & 2);
            if (kind == 7) value = (con0 & 0xff00) | (value & 0xff);
            if (kind == 8) value = con0 | (value & 0xf000);
            if (kind == 9) value &= 0x3e;
            e_write(BLTSIZE, 8 << 6 | 8);
            e_delay(shown("after", 2 + below(30)));
            e_write(live[kind].reg, shown("value", value));
            finish_case();
        }
    /* Games that do not wait, because a nasty blit holds the CPU off. */
    for (u16 n = 0; n < 20; n++) {
        begin("nasty-no-wait");
        prepare(PICK(0x09f0, 0x0dfc, 0x0fca), 0);
        e_write(DMACON, 0x8400);
        e_delay(2 + below(20));
        e_write(BLTSIZE, 4 << 6 | 8);
        e_nops(shown("nops", below(4)));
        e_write32(BLTAPT, (u32)(DATA + 8));
        e_write32(BLTDPT, (u32)(OUT + 48));
        e_write(BLTSIZE, 4 << 6 | 8);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("cpu-reads-result");
        prepare(usual(), 0);
        e_write(BLTSIZE, 8 << 6 | 8);
        e_delay(shown("after", 2 + below(12)));
        EMIT(0x41f9, 4, 0x600 + 2 * shown("word", 8 + below(20)));
        for (u16 i = 0; i < 6; i++) emit(0x3ad0);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("zero-flag");
        prepare(PICK(0x08f0, 0x09f0, 0x0cc0, 0x0ac0), 0);
        for (u16 i = 0; i < WORDS; i++) DATA[i] = 0;
        if (n & 3) DATA[shown("word", n & 2 ? 63 : below(64))] = 0xffff;
        e_write(BLTSIZE, 8 << 6 | 8);
        e_read_masked(DMACONR, 0x6000);
        e_delay(30);
        e_read_masked(DMACONR, 0x6000);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("bdat-shift-order");
        prepare(0x01cc, 0);
        for (u16 steps = shown("steps", rnd() & 0xff), i = 0; i < 5; i++, steps >>= 1)
            if (steps & 1)
                e_write(BLTBDAT, rnd());
            else
                e_write(BLTCON1, rnd() & 0xf000);
        e_write(BLTSIZE, 2 << 6 | 4);
        finish_case();
    }
    for (u16 n = 0; n < 20; n++) {
        begin("left-over");
        u16 first = rnd() & 0xf000;
        prepare(first | 0x0fca, rnd() & 0xf000);
        e_write(BLTSIZE, 2 << 6 | 5);
        e_wait();
        e_write(BLTCON0, shown("then", (rnd() & 0xf000) | PICK(0x01f0, 0x01cc, 0x01aa, 0x09f0, 0x05cc, 0x0396)));
        e_write(BLTSIZE, 3 << 6 | 3);
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        begin("odd-line");
        u16 use = PICK(0x0b00, 0x0b00, 0x0a00, 0x0300, 0x0900, 0x0f00), octant = below(8) << 2;
        prepare(below(16) << 12 | use | PICK(0xca, 0x4a), octant | below(2) << 1 | 1);
        u16 dy = below(9);
        REG(BLTADAT) = shown("adat", PICK(0x8000, 0x8000, 0xc000, 0xffff));
        REG(BLTBDAT) = 0xffff;
        REG(BLTAFWM) = shown("fwm", PICK(0xffff, 0xffff, 0x7fff));
        REG(BLTAMOD) = 4 * (dy - 8);
        REG(BLTBMOD) = 4 * dy;
        REG32(BLTAPT) = (u16)(4 * dy - 16);
        REG(BLTCMOD) = 8;
        REG(BLTDMOD) = shown("dmod", PICK(8, 0));
        REG32(BLTCPT) = (u32)(OUT + 46);
        REG32(BLTDPT) = (u32)(OUT + shown("first", PICK(46, 0)));
        e_write(BLTSIZE, 9 << 6 | shown("width", PICK(2, 2, 2, 1, 3)));
        finish_case();
    }
    finish();
}
