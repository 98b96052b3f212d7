/* The 8520's interval timers, read back E clock by E clock. */
#include "case.h"

static void start(const char *kind)
{
    begin(kind);
    cia = shown("cia", 0xa + below(2)) == 0xa ? CIAA : CIAB;
    CIA(cia, CRA) = 0;
    CIA(cia, CRB) = 0;
    CIA(cia, ICR) = 0x7f;
    for (u16 reg = TALO; reg <= TBHI; reg++) CIA(cia, reg) = 0x40;
    (void)CIA(cia, ICR);
    (void)CIA(cia, ICR);
}
static void e_latch(u16 timer, u16 value)
{
    e_cia_write(TALO + 2 * timer, value);
    e_cia_write(TAHI + 2 * timer, value >> 8);
}
static void e_flags(void) { EMIT(0x102c, ICR << 8, 0x0240, 0x008b, 0x3ac0); }
static void finish_case(void)
{
    run(0x40);
    CIA(cia, CRA) = 0;
    CIA(cia, CRB) = 0;
    CIA(cia, ICR) = 0x7f;
    (void)CIA(cia, ICR);
    report();
}
static u16 request_bit(void) { return cia == CIAA ? 3 : 13; }

int main(void)
{
    on_e_clock = 1;
    for (u16 n = 0; n < 12; n++) {
        start("access-time");
        e_time();
        e_delay(shown("after", 2 + (n >> 1)));
        if (shown("write", n & 1))
            e_cia_write(TALO, 0);
        else
            e_cia_read(TALO);
        e_time();
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("continuous");
        u16 timer = shown("timer", n & 1);
        e_latch(timer, shown("latch", n < 8 ? n >> 1 : 4 + below(20)));
        e_cia_write(CRA + timer, shown("cr", PICK(0x01, 0x11)));
        for (u16 i = 0; i < 8; i++) {
            e_cia_read(TALO + 2 * timer);
            e_delay(below(8));
        }
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("one-shot");
        u16 timer = shown("timer", n & 1);
        if (shown("by-high-byte", n >> 1 & 1)) e_cia_write(CRA + timer, 0x08);
        e_latch(timer, shown("latch", below(20)));
        if (!(n & 2)) e_cia_write(CRA + timer, PICK(0x09, 0x19));
        for (u16 i = 0; i < 4; i++) {
            e_cia_read(TALO + 2 * timer);
            e_cia_read(CRA + timer);
        }
        e_flags();
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("stop-and-go");
        u16 timer = n & 1;
        e_latch(timer, 0x200 + below(256));
        e_cia_write(CRA + timer, 0x01);
        e_delay(shown("for", 2 + below(600)));
        e_cia_write(CRA + timer, 0);
        e_cia_read(TALO + 2 * timer);
        e_cia_read(TAHI + 2 * timer);
        e_cia_write(CRA + timer, 0x01);
        e_delay(below(20));
        e_cia_write(CRA + timer, 0);
        e_cia_read(TALO + 2 * timer);
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("write-while-running");
        u16 timer = n & 1;
        e_latch(timer, 20 + below(40));
        e_cia_write(CRA + timer, shown("cr", PICK(0x01, 0x09)));
        e_latch(timer, shown("latch", 5 + below(100)));
        e_cia_read(TALO + 2 * timer);
        e_cia_write(CRA + timer, shown("then", PICK(0x11, 0x10, 0x19, 0x01, 0x09, 0x18)));
        for (u16 i = 0; i < 4; i++) {
            e_cia_read(TALO + 2 * timer);
            e_delay(below(100));
        }
        e_cia_read(CRA + timer);
        finish_case();
    }
    for (u16 n = 0; n < 20; n++) {
        start("cascade");
        e_latch(0, shown("a", 1 + below(8)));
        e_latch(1, shown("b", below(6)));
        e_cia_write(CRB, shown("crb", PICK(0x41, 0x41, 0x49, 0x61, 0x21)));
        e_cia_write(CRA, 0x01);
        for (u16 i = 0; i < 8; i++) e_cia_read(TBLO);
        e_flags();
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("icr-race");
        u16 timer = n & 1;
        if (shown("enabled", n >> 1 & 1)) e_cia_write(ICR, 0x83);
        e_latch(timer, shown("latch", 1 + (n >> 2)));
        e_cia_write(CRA + timer, 0x09);
        e_delay(5);
        e_flags();
        e_flags();
        e_flags();
        e_read_masked(INTREQR, 0x2008);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        start("request-time");
        u16 timer = n & 1;
        e_cia_write(ICR, 0x83);
        e_latch(timer, shown("latch", 10 + below(100)));
        e_cia_write(CRA + timer, 0x19);
        e_delay(2 + below(9));
        e_poll(INTREQR, request_bit(), 1, 200);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("wakes-stop");
        e_cia_write(ICR, 0x81);
        e_latch(0, shown("latch", 10 + below(500)));
        e_write(INTENA, 0xe008);
        e_cia_write(CRA, 0x19);
        EMIT(0x4e72, 0x2000);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        start("held-request");
        e_latch(0, 2);
        e_cia_write(CRA, 0x09);
        e_delay(40);
        e_read_masked(INTREQR, 0x2008);
        e_cia_write(ICR, 0x81);
        e_delay(20);
        e_read_masked(INTREQR, 0x2008);
        if (shown("mask-off", n & 1)) e_cia_write(ICR, 0x01);
        if (shown("read-first", n >> 1 & 1)) e_flags();
        e_delay(20);
        e_write(INTREQ, 0x2008);
        e_delay(20);
        e_read_masked(INTREQR, 0x2008);
        e_flags();
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("port-b-output");
        cia = CIAA;
        u16 timer = n & 1;
        CIA(cia, DDRB) = 0xff;
        CIA(cia, PRB) = 0;
        e_latch(timer, shown("latch", 2 + below(8)));
        e_cia_write(CRA + timer, shown("cr", PICK(0x03, 0x07, 0x0f)));
        for (u16 i = 0; i < 8; i++) e_cia_read(PRB);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        start("shift-out");
        e_latch(0, shown("latch", 3 + below(8)));
        e_cia_write(ICR, 0x88);
        e_cia_write(CRA, 0x41);
        e_cia_write(SDR, 0x55);
        e_poll(INTREQR, request_bit(), 1, 300);
        e_flags();
        finish_case();
    }
    finish();
}
