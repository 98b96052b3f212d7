/* The beam counters at the ends of lines and frames, interlace, and writes to the counters. */
#include "case.h"

static void finish_case(u16 line)
{
    run(line);
    REG(BPLCON0) = 0x0200;
    report();
}
static void long_frames(void)
{
    while (beam_line() != 100) {}
    REG(VPOSW) = 0x8000;
}
static void e_flags(void) { e_read_masked(VPOSR, 0xff81); }

int main(void)
{
    long_frames();
    for (u16 n = 0; n < 20; n++) {
        begin("line-end");
        e_delay(shown("after", 132 + n));
        e_time();
        finish_case(0x40);
    }
    for (u16 n = 0; n < 32; n++) {
        begin(n & 16 ? "frame-end" : "line-256");
        e_delay(shown("after", 134 + (n & 15)));
        EMIT(0x2aee, VPOSR);
        finish_case(n & 16 ? 312 : 255);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("vertb-request");
        e_delay(shown("after", 138 + n));
        e_read_masked(INTREQR, 0x20);
        finish_case(312);
    }
    for (u16 n = 0; n < 12; n++) {
        begin("refresh-cost");
        e_delay(shown("after", 2 + n));
        e_nops(shown("nops", 200 + below(400)));
        e_time();
        finish_case(0x40);
    }
    for (u16 n = 0; n < 8; n++) {
        begin("frame-length");
        long_frames();
        e_write(BPLCON0, shown("lace", n & 1) ? 0x0204 : 0x0200);
        e_write(VPOSW, shown("lof", n >> 1 & 1) << 15 | 1);
        e_flags();
        e_delay(227 * 14 + below(100));
        e_flags();
        e_read_masked(VHPOSR, 0xff00);
        if (shown("two", n >> 2)) {
            e_delay(35500);
            e_delay(35500);
            e_flags();
            e_read_masked(VHPOSR, 0xff00);
        }
        finish_case(300);
    }
    for (u16 n = 0; n < 16; n++) {
        begin("lof-toggle");
        long_frames();
        e_write(BPLCON0, 0x0204);
        e_delay(shown("after", 130 + n));
        e_flags();
        finish_case(312);
    }
    /* Some games get 60 Hz from a PAL machine by moving the beam on. */
    for (u16 n = 0; n < 12; n++) {
        begin("vposw");
        long_frames();
        e_delay(2 + below(60));
        e_write(VPOSW, 0x8001);
        e_delay(20);
        e_flags();
        e_read_masked(VHPOSR, 0xff00);
        finish_case(shown("line", 0x10 + below(0x20)));
    }
    for (u16 n = 0; n < 12; n++) {
        begin("vhposw");
        long_frames();
        e_write(VHPOSW, shown("line", 0x50 + below(0x80)) << 8 | 0x4e);
        e_delay(500);
        e_read_masked(VHPOSR, 0xff00);
        finish_case(0x40);
    }
    finish();
}
