/* 68000 exceptions, tracing, prefetch and TAS, with the time that each takes on the chip bus. */
#include "case.h"

void on_group0(void), on_group1(void), on_trace(void);
__asm__(".text\n"
        "on_group0: move.w 6(%a6),(%a3)+\n move.l (%sp)+,(%a5)+\n move.l (%sp)+,(%a5)+\n"
        "on_group1: move.w 6(%a6),(%a3)+\n move.w (%sp)+,(%a5)+\n move.l (%sp)+,(%a5)+\n move.w %a0,(%a5)+\n"
        " jmp leave_case\n"
        "on_trace: move.w (%sp),(%a5)+\n move.w 4(%sp),(%a5)+\n rte\n");

static void start(const char *kind)
{
    begin(kind);
    VECTOR(3) = on_group0;
    for (u16 n = 4; n < 48; n++)
        if (n < 12 || n > 31) VECTOR(n) = on_group1;
    EMIT(0x41f9, 4, 0x100, 0x43f9, 4, 0x200, 0x4e61, 0x7200);
}
static void e_long(u16 reg, u32 value)
{
    emit(0x203c | reg << 9);
    emit32(value);
}
static void finish_case(void)
{
    e_nops(2);
    EMIT(0x40dd);
    e_time();
    run(0x40);
    report();
}
static u32 number(void)
{
    u32 high = rnd();
    return below(3) ? high << 16 | rnd() : below(2) ? (u32)(short)high : 0;
}

int main(void)
{
    static const u16 odd[] = {0x3010, 0x2018, 0x3020, 0x3080, 0x20c0, 0x2100, 0x3290, 0x2091, 0xd150, 0x4290,
                              0x4a60, 0xb348, 0xd388, 0xe0d0, 0x46d0, 0x40d0, 0x4ed0, 0x4e90, 0xc0d0, 0x5298};
    for (u16 n = 0; n < 20; n++) {
        start("address-error");
        e_long(0, number());
        emit(0x5248);
        emit(shown("op", odd[n]));
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("odd-target");
        e_long(0, number() | 2);
        switch (shown("how", n)) {
        case 0: emit(0x6001); break;
        case 1: emit(0x6103); break;
        case 2: EMIT(0x51c8, 0x0003); break;
        case 3: EMIT(0x4879, 4, 1, RTS); break;
        case 4: EMIT(0x4879, 4, 1, 0x3f3c, 0x2704, RTE); break;
        case 5: EMIT(0x4879, 4, 1, 0x3f3c, 0x0004, 0x4e77); break;
        case 6: EMIT(0x33c0, 4, 1); break;
        case 7: EMIT(0x23d0, 4, 1); break;
        case 8: EMIT(0x3039, 4, 1); break;
        case 9: EMIT(0x5249, 0x4e61, 0x46fc, 0x0700, 0x3f00); break;
        case 10: EMIT(0x5249, 0x4e61, 0x46fc, 0x0700, 0x6102); break;
        default: EMIT(0x5248, 0x48d0, 0x0003);
        }
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("chk");
        e_long(0, shown("value", n < 6 ? 0 : rnd()));
        e_long(1, shown("bound", n & 1 ? rnd() : rnd() >> 1));
        EMIT(0x44fc, below(32), 0x4181);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        start("divide-by-zero");
        e_long(0, number());
        EMIT(0x44fc, below(32));
        emit(shown("op", n & 1 ? 0x81c1 : 0x80c1));
        finish_case();
    }
    for (u16 n = 0; n < 24; n++) {
        start("divide-time");
        e_long(0, number());
        e_long(1, rnd() | 1);
        emit(shown("op", n & 1 ? 0x81c1 : 0x80c1));
        EMIT(0x40dd, 0x2ac0);
        finish_case();
    }
    static const u16 traps[] = {0x4afc, 0x4e7a, 0x4e74, 0x42c0, 0x49c0, 0xa123,
                                0xf200, 0x4e45, 0x4e76, 0x4848, 0xe8c0, 0x4c00};
    for (u16 n = 0; n < 12; n++) {
        start("trap");
        EMIT(0x44fc, 2 | below(32));
        emit(shown("op", traps[n]));
        finish_case();
    }
    static const u16 privileged[] = {0x46c0, 0x4e68, 0x4e70, 0x4e72, RTE, 0x007c, 0x027c, 0x40c0};
    for (u16 n = 0; n < 8; n++) {
        start("user-mode");
        e_sr(0x0700);
        emit(shown("op", privileged[n]));
        EMIT(NOP, 0x4e40);
        finish_case();
    }
    /* Protection code decrypts itself from the trace handler. */
    static const u16 traced[][3] = {{NOP, NOP, NOP},       {0x6002, NOP, NOP},      {0x4e41, NOP, NOP},
                                    {0x4afc, NOP, NOP},    {0x80c1, NOP, NOP},      {0x70ff, 0x4181, NOP},
                                    {0x4e72, 0xa700, NOP}, {0x4e72, 0x2700, NOP},   {0x46fc, 0x2700, NOP},
                                    {0xa000, NOP, NOP},    {0x5248, 0x3010, NOP},   {0x7001, 0x51c8, 0xfffe},
                                    {0x003c, 2, 0x4e76},   {0x46fc, 0x8700, 0x4e70}};
    for (u16 n = 0; n < 14; n++) {
        start("trace");
        VECTOR(9) = on_trace;
        shown("case", n);
        e_delay(2 + below(4));
        e_sr(0xa700);
        for (u16 i = 0; i < 3; i++) emit(traced[n][i]);
        e_sr(0x2700);
        finish_case();
    }
    for (u16 n = 0; n < 4; n++) {
        start("trace-and-interrupt");
        VECTOR(9) = on_trace;
        e_write(INTENA, 0xc004);
        if (shown("pending", n & 1)) e_write(INTREQ, 0x8004);
        e_nops(3 + below(3));
        e_sr(0xa000);
        e_write(INTREQ, 0x8004);
        e_nops(3);
        e_sr(0x2700);
        finish_case();
    }
    /* Each store turns a NOP that lies `ahead` words on into ADDQ #1,D1. */
    for (u16 n = 0; n < 36; n++) {
        static const u16 stores[] = {0x3080, 0x30c0, 0x3100, 0x2080, 0x2100, 0x3091,
                                     0xb550, 0xd750, 0x30bc, 0x4890, 0x33c0, 0x33d1};
        start("prefetch");
        u16 store = shown("op", stores[n / 3]), ahead = shown("ahead", n % 3),
            extra = store == 0x30bc || store == 0x4890 ? 1
                    : store >> 8 == 0x33               ? 2
                                                       : 0;
        e_long(0, 0x52415241);
        e_long(2, 0x5241 ^ NOP);
        e_long(3, 0x5241 - NOP);
        emit(0x3280);
        u32 target = (u32)(code_at + 4 + extra + ahead);
        emit(0x41f9);
        emit32(target + (store == 0x3100 ? 2 : store == 0x2100 ? 4 : 0));
        emit(store);
        if (extra == 2)
            emit32(target);
        else if (extra)
            emit(store == 0x4890 ? 1 : 0x5241);
        e_nops(5);
        emit(0x3ac1);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        start("tas");
        emit(0x41f9);
        emit32(shown("slow", n & 1) ? 0xc50000 : 0x50000);
        EMIT(0x10bc, n & 2 ? 0 : rnd() & 0x7f);
        e_delay(2 + below(4));
        EMIT(0x4ad0, 0x40dd, 0x1010, 0x3ac0);
        e_nops(2);
        run(0x40);
        report();
    }
    finish();
}
