/* Paula's audio state machines, seen through their interrupt requests. */
#include "case.h"

enum { LINE = 0x20, LEN = 4, PER = 6, VOL = 8, DAT = 10 };
static u16 channel, base, bit;

static void start(const char *kind, u16 channels, u16 length, u16 period)
{
    begin(kind);
    channel = shown("ch", below(channels));
    base = AUD + channel * 16;
    bit = 7 + channel;
    REG32(base) = (u32)DATA;
    REG(base + LEN) = shown("len", length);
    REG(base + PER) = shown("per", period);
    REG(base + VOL) = 0;
    e_delay(2 + below(227));
}
static void e_on(void) { e_write(DMACON, 0x8200 | 1 << channel); }
static void e_next(u16 laps)
{
    e_poll(INTREQR, bit, 1, laps);
    e_write(INTREQ, 1 << bit);
}

/* Lets every channel run out, with its request set. */
static void finish_case(void)
{
    run(LINE);
    REG(DMACON) = 0x000f;
    REG(ADKCON) = 0x00ff;
    for (u16 n = 0; n < 4; n++) REG(AUD + n * 16 + PER) = 124;
    REG(INTREQ) = 0x8780;
    report();
    for (u16 n = 0; n < 500; n++) REG(INTREQ) = 0x8780;
}
static u16 period(void) { return 124 + below(500); }

int main(void)
{
    for (u16 n = 0; n < 0x100; n++) DATA[n] = 130 + below(300);
    for (u16 n = 0; n < 24; n++) {
        start("first-request", 4, 8, period());
        e_on();
        e_next(200);
        finish_case();
    }
    for (u16 n = 0; n < 32; n++) {
        start("loop-requests", 4, 1 + (n & 3) + (n & 4), period());
        e_on();
        e_next(200);
        for (u16 i = 0; i < 3; i++) e_next(1500);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("short-period", 4, 2 + below(6), 1 + below(123));
        e_on();
        e_next(200);
        for (u16 i = 0; i < 3; i++) e_next(600);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        start(n & 1 ? "new-length" : "new-period", 4, 3 + below(3), period());
        e_on();
        e_next(200);
        e_delay(shown("after", 2 + below(600)));
        if (n & 1)
            e_write(base + LEN, shown("to", 1 + below(4)));
        else
            e_write(base + PER, shown("to", period()));
        e_next(1500);
        e_next(1500);
        finish_case();
    }
    /* A replayer's wait between DMA off and on: long enough, and the sample restarts at once. */
    for (u16 n = 0; n < 32; n++) {
        start("retrigger", 4, 40, period());
        e_on();
        e_next(200);
        e_delay(600 + below(600));
        e_write(DMACON, 1 << channel);
        e_delay(shown("wait", 2 + below(n & 1 ? 2400 : 600)));
        e_read_masked(INTREQR, 0x780);
        e_write(INTREQ, 0x780);
        e_on();
        e_delay(500);
        e_read_masked(INTREQR, 0x780);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        start("request-after-off", 4, 40, period());
        e_on();
        e_next(200);
        e_delay(600 + below(600));
        e_write(DMACON, 1 << channel);
        e_next(300);
        e_next(300);
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("cpu-fed", 4, 1, 60 + below(400));
        e_write(base + DAT, 0x1234);
        e_next(200);
        for (u16 i = 0; i < 2; i++) {
            if (n & 1) e_write(base + DAT, 0x1234);
            e_next(200);
        }
        shown("feeds", n & 1);
        finish_case();
    }
    for (u16 n = 0; n < 4; n++) {
        start("cpu-fed-pending", 4, 1, period());
        e_write(INTREQ, 0x8000 | 1 << bit);
        e_write(base + DAT, 0x1234);
        e_delay(20);
        e_write(INTREQ, 1 << bit);
        e_delay(1500);
        e_read_masked(INTREQR, 0x780);
        finish_case();
    }
    for (u16 n = 0; n < 18; n++) {
        start("modulates", 3, 3 + below(3), 240 + below(300));
        REG(ADKCON) = 0x8000 | shown("attach", PICK(0x01, 0x10, 0x11)) << channel;
        REG32(base + 16) = (u32)DATA;
        REG(base + 16 + LEN) = 4;
        REG(base + 16 + PER) = 200;
        e_write(DMACON, 0x8200 | 3 << channel);
        bit += shown("watch", n & 1);
        e_next(200);
        e_next(1000);
        e_next(1000);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        start("slots-taken", 4, 100, 124 + below(100));
        for (u16 c = 0; c < 4; c++) {
            REG32(AUD + c * 16) = (u32)DATA;
            REG(AUD + c * 16 + LEN) = 100;
        }
        REG32(BLTCON0) = 0x09f00000;
        REG32(BLTAMOD) = 0;
        REG32(BLTDPT) = (u32)(DATA + 0x1000);
        REG32(BLTAPT) = (u32)(DATA + 0x1000);
        e_write(DMACON, 0x8640 | shown("on", 1 + below(15)));
        e_write(BLTSIZE, 60 << 6 | 32);
        e_nops(4);
        e_poll(DMACONR, 14, 0, 1000);
        finish_case();
    }
    finish();
}
