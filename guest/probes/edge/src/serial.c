/* The transmitter's flags and request. Each case sends one or two dots, which end up among its parameters. */
#include "case.h"

static u16 word(void) { return shown("word", PICK(0x100, 0x100, 0x300) | '.'); }

int main(void)
{
    for (u16 n = 0; n < 12; n++) {
        begin("flags");
        u16 first = word();
        e_write(SERDAT, first);
        if (shown("two", n & 1)) {
            e_delay(60);
            e_write(SERDAT, first);
        }
        e_delay(shown("after", PICK(80, 160, 460, 1000)));
        e_read_masked(SERDATR, 0xf000);
        e_read_masked(INTREQR, 0x801);
        run(0x40);
        report();
    }
    for (u16 n = 0; n < 24; n++) {
        begin(n < 8 ? "request-time" : n < 16 ? "second-request-time" : "empty-time");
        u16 first = word();
        e_delay(2 + below(227));
        e_write(SERDAT, first);
        if (n >= 8 && n < 16) {
            e_delay(60);
            e_write(INTREQ, 1);
            e_write(SERDAT, first);
        }
        if (n < 16)
            e_poll(INTREQR, 0, 1, 200);
        else {
            e_delay(60);
            e_poll(SERDATR, 12, 1, 200);
        }
        run(0x40);
        report();
    }
    finish();
}
