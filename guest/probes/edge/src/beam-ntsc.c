/* NTSC's lines of 227 and 228 slots. Each case runs on a line of either length, and gives the earlier time first. */
#include "case.h"

static void both_lines(void)
{
    run(0x40);
    u16 first = TIMES[0] - (start_line << 8);
    REG(DMACON) = 0x0080;
    run(0x61);
    u16 second = TIMES[0] - (start_line << 8);
    start_line = 0;
    times_end = TIMES + 2;
    TIMES[0] = first < second ? first : second;
    TIMES[1] = first < second ? second : first;
    park_copper();
    report();
}

int main(void)
{
    begin("agnus-id");
    e_read_masked(VPOSR, 0x7f00);
    run(0x40);
    report();
    begin("long-line-bit");
    emit(0x7200);
    for (u16 n = 0; n < 2; n++) {
        EMIT(0x826e, VPOSR);
        e_delay(220);
    }
    EMIT(0x0241, 0x80, 0x3ac1);
    run(0x40);
    report();
    for (u16 n = 0; n < 20; n++) {
        begin("line-end");
        e_delay(shown("after", 132 + n));
        e_time();
        both_lines();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("refresh-cost");
        e_delay(2 + n);
        e_nops(shown("nops", 200 + below(400)));
        e_time();
        both_lines();
    }
    for (u16 n = 0; n < 20; n++) {
        begin("copper-over-line-end");
        cop_move(shown("h", 0xd0 + n % 10 * 2) | 1, 0x00fe | 0x8000);
        for (u16 pad = shown("moves", n < 10 ? 0 : below(100)); pad--;) cop_move(NOOP, 0);
        cop_move(INTENA, 0x8001);
        e_write(INTENA, 0x0001);
        e_copper();
        e_delay(2 + below(9));
        e_poll(INTENAR, 0, 1, 200);
        both_lines();
    }
    for (u16 n = 0; n < 4; n++) {
        begin("frame-length");
        e_write(VPOSW, shown("lof", n & 1) << 15);
        e_delay(227 * (14 + below(4)));
        e_read_masked(VHPOSR, 0xff00);
        run(250);
        report();
    }
    finish();
}
