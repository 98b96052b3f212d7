/* The 8520's event counters: when they count, the latch, the halt on a write, and the alarm. */
#include "case.h"

static void set(u32 value)
{
    CIA(cia, TODHI) = value >> 16;
    CIA(cia, TODMID) = value >> 8;
    CIA(cia, TODLO) = value;
}
static void e_set(u32 value)
{
    e_cia_write(TODHI, value >> 16);
    e_cia_write(TODMID, (value >> 8));
    e_cia_write(TODLO, value);
}
static void e_get(void)
{
    e_cia_read(TODHI);
    e_cia_read(TODMID);
    e_cia_read(TODLO);
}
static void e_alarm_flag(void) { EMIT(0x102c, ICR << 8, 0x0240, 0x0084, 0x3ac0); }
static void e_lines(u16 count) { e_delay(count * 227 - 12); }

static void start(const char *kind, u32 base, u32 alarm)
{
    begin(kind);
    cia = base;
    CIA(cia, ICR) = 0x7f;
    CIA(cia, CRB) = 0;
    set(0x800000);
    CIA(cia, CRB) = 0x80;
    set(alarm);
    CIA(cia, CRB) = 0;
    (void)CIA(cia, TODLO);
    (void)CIA(cia, ICR);
}
static void finish_case(void)
{
    run(0x40);
    report();
}

int main(void)
{
    on_e_clock = 1;
    for (u16 n = 0; n < 12; n++) {
        start("count", CIAB, 0x700000);
        e_set(n < 4 ? (0x100ul << 8 * (n % 3)) - 2 : rnd());
        e_lines(shown("lines", 2 + below(20)));
        e_get();
        finish_case();
    }
    for (u16 n = 0; n < 20; n++) {
        start("tick-position", CIAB, 0x700000);
        e_set(0);
        e_delay(shown("after", 80 + n * 6));
        e_cia_read(TODLO);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("latch", CIAB, 0x700000);
        e_set(0x00fffd);
        e_cia_read(shown("first", TODLO + n % 3));
        e_lines(2 + below(5));
        e_cia_read(shown("second", TODLO + below(3)));
        e_lines(2);
        e_get();
        e_get();
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("halt", CIAB, 0x700000);
        e_set(0x1000);
        e_cia_write(CRB, shown("crb", n & 1 ? 0x80 : 0));
        e_cia_write(shown("reg", TODLO + (n >> 1) % 3), 0x20);
        e_cia_write(CRB, 0);
        e_delay(100);
        e_lines(3 + below(4));
        e_get();
        finish_case();
    }
    for (u16 n = 0; n < 6; n++) {
        start("read-in-alarm-mode", CIAB, 0x700000);
        e_set(0x1234);
        e_cia_write(CRB, 0x80);
        e_cia_read(TODHI);
        e_lines(2 + n);
        e_cia_read(TODLO);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        u16 base = rnd() & 0xf7f0, lines = 2 + below(10);
        start("alarm-time", CIAB, base + lines);
        shown("lines", lines);
        e_set(base);
        e_cia_write(ICR, 0x84);
        e_delay(2 + below(9));
        e_poll(INTREQR, 13, 1, 500);
        e_alarm_flag();
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        u16 base = rnd() & 0xf7f0, lines = 2 + below(10);
        start("alarm-line", CIAB, base + lines);
        shown("lines", lines);
        e_set(base);
        e_lines(lines - 1);
        for (u16 i = 0; i < 3; i++) {
            e_alarm_flag();
            e_lines(1);
        }
        finish_case();
    }
    for (u16 n = 0; n < 6; n++) {
        u16 value = rnd();
        start("alarm-by-write", CIAA, value);
        if (shown("to-alarm", n & 1)) {
            e_set(value ^ 0x5555);
            e_cia_write(CRB, 0x80);
            e_set(value ^ 0x5555);
        } else
            e_set(value);
        e_delay(40);
        e_alarm_flag();
        e_alarm_flag();
        finish_case();
    }
    /* The carry out of bit 11 takes a moment, in which the counter can equal an alarm that it has passed. */
    for (u16 n = 0; n < 6; n++) {
        u32 page = (u32)(1 + below(14)) << 12;
        start("carry-alarm", CIAB, n & 1 ? page : page + 0x100);
        shown("alarm-at-page", n & 1);
        e_set(page + 0xffd);
        e_delay(40);
        e_alarm_flag();
        e_lines(6);
        e_alarm_flag();
        finish_case();
    }
    on_e_clock = 0;
    for (u16 n = 0; n < 12; n++) {
        start("frame-tick-line", CIAA, 0x700000);
        e_set(0);
        e_lines(shown("lines", 2 + n));
        e_cia_read(TODLO);
        run(310);
        report();
    }
    finish();
}
