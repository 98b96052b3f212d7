/* When short blits end, as BBUSY and the interrupt request tell it, and what they cost the CPU. */
#include "case.h"

enum { LINE = 0x40 };

static void start(u16 con0, u16 con1, u16 size, u16 nasty, u16 mode)
{
    REG(BLTCON0) = shown("con0", con0);
    REG(BLTCON1) = shown("con1", con1);
    REG32(BLTAFWM) = -1;
    REG32(BLTCMOD) = 0;
    REG32(BLTAMOD) = 0;
    for (u16 pointer = BLTCPT; pointer <= BLTDPT; pointer += 4) REG32(pointer) = (u32)(DATA + 0x4000);
    shown("size", size);
    shown("nasty", nasty);
    if (mode) e_display(LINE, shown("mode", mode));
    e_write(DMACON, 0x8240 | nasty << 10);
    e_delay(200 + below(227));
    e_write(BLTSIZE, size);
}

static void finish_case(void)
{
    run(LINE);
    wait_blitter();
    report();
}
static u16 small(void)
{
    u16 rows = 1 + below(4);
    return rows << 6 | (1 + below(8));
}

int main(void)
{
    for (u16 n = 0; n < 32; n++) {
        begin("busy");
        start((n & 15) << 8 | 0xca, 0, small(), n >> 4, 0);
        e_poll(DMACONR, 14, 0, 200);
        finish_case();
    }
    for (u16 n = 0; n < 32; n++) {
        begin("request");
        start((n & 15) << 8 | 0xca, 0, small(), n >> 4, 0);
        e_poll(INTREQR, 6, 1, 200);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("busy-at-once");
        start(below(16) << 8 | 0xf0, 0, PICK(0x41, 0x42, 0x43, 0x82), 0, 0);
        e_read_masked(DMACONR, 0x4000);
        e_read_masked(INTREQR, 0x40);
        finish_case();
    }
    for (u16 n = 0; n < 32; n++) {
        begin("cpu-share");
        start((n & 15) << 8 | 0xca, 0, 10 << 6 | 20, n >> 4, 0);
        e_nops(20);
        e_time();
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("fill");
        start((n | 1) << 8 | 0xf0, n & 1 ? 0x0a : 0x12, small(), below(2), 0);
        e_poll(DMACONR, 14, 0, 200);
        finish_case();
    }
    for (u16 n = 0; n < 20; n++) {
        begin("line");
        start(PICK(0x0bca, 0x0bca, 0x0b4a, 0x0fca), below(8) << 2 | (n & 2) | 1, (1 + below(40)) << 6 | 2, n & 1, 0);
        e_poll(DMACONR, 14, 0, 200);
        finish_case();
    }
    for (u16 n = 0; n < 32; n++) {
        begin("under-planes");
        start(PICK(0x0100, 0x09f0, 0x0dfc, 0x0bfa, 0x0fca, 0x07ca), 0, small() + 0x104, n & 1,
              PICK(0x4200, 0x5200, 0x6200, 0xb200));
        e_poll(DMACONR, 14, 0, 400);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("wakes-stop");
        REG(INTENA) = 0x8040;
        e_write(INTENA, 0xc000);
        start(PICK(0x0100, 0x09f0, 0x0dfc, 0x0fca), 0, small() + 0x104, n & 1, 0);
        EMIT(0x4e72, 0x2000);
        finish_case();
    }
    /* The CPU sleeps, so the blit has the bus to itself. */
    for (u16 n = 0; n < 16; n++) {
        begin("long");
        REG(INTENA) = 0x8040;
        e_write(INTENA, 0xc000);
        start(PICK(0x0100, 0x09f0, 0x0dfc, 0x0fca), 0, (20 + below(40)) << 6 | 20, 0, PICK(0, 0x4200, 0x5200));
        EMIT(0x4e72, 0x2000);
        finish_case();
    }
    finish();
}
