/* Which instruction an interrupt follows, in what order they are taken, and when. */
#include "case.h"

enum { LINE = 0x40 };
static u16 source(void) { return 1 << PICK(0, 2, 3, 4, 5, 6, 7, 10, 12, 13); }
static void finish_case(void)
{
    e_nops(12);
    run(LINE);
    park_copper();
    report();
}

static void e_work(u16 kind)
{
    switch (kind) {
    case 0: emit(NOP); break;
    case 1: emit(0x2012); break;           /* move.l (a2),d0 */
    case 2: emit(0x3480); break;           /* move.w d0,(a2) */
    case 3: emit(0xd192); break;           /* add.l d0,(a2) */
    case 4: EMIT(0xc0fc, 0x5555); break;   /* mulu #,d0 */
    case 5: EMIT(0x4cd2, 0x001f); break;   /* movem.l (a2),d0-d4 */
    case 6: emit(0xe188); break;           /* lsl.l #8,d0 */
    case 7: EMIT(0x6002, NOP); break;      /* bra.s */
    case 8: emit(0xd080); break;           /* add.l d0,d0 */
    case 9: emit(0x4252); break;           /* clr.w (a2) */
    case 10: emit(0x2492); break;          /* move.l (a2),(a2) */
    default: EMIT(0x7e01, 0x51cf, 0xfffe); /* dbra */
    }
}

int main(void)
{
    for (u16 n = 0; n < 36; n++) {
        u16 how = n / 12, bit = source();
        begin(how == 0 ? "after-intreq" : how == 1 ? "after-intena" : "after-sr");
        EMIT(0x45f9, 4, 0);
        e_delay(2 + below(4));
        if (how != 0) e_write(INTREQ, 0x8000 | bit);
        if (how != 1) e_write(INTENA, 0xc000 | bit);
        if (how != 2)
            e_sr(0x2000);
        else
            e_nops(4);
        if (how == 0)
            e_write(INTREQ, 0x8000 | bit);
        else if (how == 1)
            e_write(INTENA, 0xc000 | bit);
        else
            e_sr(0x2000);
        for (u16 kind = shown("work", n % 12), i = 0; i < 4; i++) e_work(kind);
        finish_case();
    }
    for (u16 n = 0; n < 48; n++) {
        begin("copper-during");
        cop_wait(LINE + 1, shown("h", 0x20 + below(0x20) * 2));
        cop_move(INTREQ, 0x8010);
        e_copper();
        EMIT(0x45f9, 4, 0);
        e_write(INTENA, 0xc010);
        e_sr(0x2000);
        e_delay(100 + below(8));
        for (u16 kind = shown("work", n % 12), i = 0; i < 80; i++) e_work(kind);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("copper-wakes-stop");
        cop_wait(LINE + 1, shown("h", below(0x70) * 2));
        cop_move(INTREQ, 0x8010);
        e_copper();
        e_write(INTENA, 0xc010);
        e_delay(2 + below(4));
        EMIT(0x4e72, 0x2000);
        e_time();
        finish_case();
    }
    for (u16 n = 0; n < 6; n++) {
        begin("vertb-wakes-stop");
        e_write(INTENA, 0xc020);
        e_delay(shown("after", 2 + n));
        EMIT(0x4e72, 0x2000);
        run(310);
        report();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("stop-when-pending");
        u16 bit = shown("bit", source());
        e_write(INTREQ, 0x8000 | bit);
        e_write(INTENA, 0xc000 | bit);
        e_delay(6 + below(4));
        EMIT(0x4e72, 0x2000);
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        begin("priority");
        e_write(INTREQ, 0x8000 | shown("req", rnd() & 0x37fd));
        e_write(INTENA, 0xc000 | shown("ena", (rnd() | rnd()) & 0x3fff));
        e_nops(4);
        e_sr(0x2000 | shown("mask", below(6)) << 8);
        finish_case();
    }
    for (u16 n = 0; n < 4; n++) {
        begin("bit-14");
        e_sr(0x2000);
        e_write(INTREQ, 0xc000);
        e_write(INTENA, shown("ena", n & 1 ? 0xc000 : 0xe000));
        e_nops(8);
        e_read(INTREQR);
        e_read(INTENAR);
        VECTOR(30) = on_stray;
        finish_case();
    }
    /* A request arrives about when the program shuts interrupts out. */
    for (u16 n = 0; n < 32; n++) {
        begin(n & 16 ? "race-with-sr" : "race-with-intena");
        cop_wait(LINE, 0xb0);
        cop_move(INTREQ, 0x8010);
        e_copper();
        e_write(INTENA, 0xc010);
        e_sr(0x2000);
        e_delay(shown("after", (n & 16 ? 62 : 57) + (n & 15)));
        if (n & 16)
            e_sr(0x2700);
        else
            e_write(INTENA, 0x4000);
        finish_case();
    }
    for (u16 n = 0; n < 16; n++) {
        begin("higher-arrives");
        cop_wait(LINE + 1, 0x40);
        cop_move(INTREQ, 0x8004);
        for (u16 pad = shown("pad", n >> 1); pad--;) cop_move(NOOP, 0);
        cop_move(INTREQ, 0xa000);
        e_copper();
        e_write(INTENA, 0xe004);
        e_sr(0x2000);
        e_delay(100 + (n & 1));
        e_nops(100);
        finish_case();
    }
    /* A handler that acknowledges just before its RTE must not be entered twice. */
    for (u16 n = 0; n < 6; n++) {
        begin("late-acknowledge");
        emit(0x600a);
        VECTOR(27) = code_at;
        emit(0x3ac0);
        e_write(INTREQ, 0x0020);
        emit(RTE);
        e_write(INTENA, 0xc020);
        e_sr(0x2000);
        e_delay(shown("after", 2 + n));
        e_write(INTREQ, 0x8020);
        e_nops(12);
        e_time();
        finish_case();
    }
    finish();
}
