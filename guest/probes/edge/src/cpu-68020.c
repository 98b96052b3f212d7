/* What the 68020 adds: results, defined flags, exception frames and the cache. No times. */
#include "case.h"

#define MEMORY (DATA + 0x100)
void on_frame(void);
__asm__(
    ".text\n"
    "on_frame: move.w (%sp),%d0\n and.w #0xff10,%d0\n move.w %d0,(%a5)+\n move.l 2(%sp),(%a5)+\n move.w 6(%sp),(%a5)+\n"
    " btst #5,6(%sp)\n beq.s 1f\n move.l 8(%sp),(%a5)+\n1: jmp leave_case\n");

static u32 any(void)
{
    u32 high = rnd();
    return high << 16 | rnd();
}
static u32 number(void)
{
    switch (below(8)) {
    case 0: return 0x80000000;
    case 1: return -1;
    case 2: return (short)rnd();
    case 3: return below(3);
    default: return any();
    }
}
static void e_long(u16 reg, u32 value)
{
    emit(0x203c | reg << 9);
    emit32(value);
}
static void e_cacr(u16 value) { EMIT(0x7e00 | value, 0x4e7b, 0x7002); }

static void start(const char *kind)
{
    begin(kind);
    for (u16 n = 4; n < 48; n++)
        if (n < 15 || n > 31) VECTOR(n) = on_frame;
    for (u16 n = 0; n < 32; n++) MEMORY[n] = rnd();
    EMIT(0x41f9, 4, 0x220);
    for (u16 n = 0; n < 4; n++) e_long(n, number());
}
static void op(u16 first, u16 second)
{
    EMIT(0x44fc, below(32));
    emit(shown("op", first));
    emit(shown("ext", second));
}
static void go(void)
{
    __asm__ volatile("moveq #9,%%d0\n .word 0x4e7b,0x0002" ::: "d0", "memory");
    run(0);
}
static void finish_case(u16 flags)
{
    EMIT(0x42c7, 0x0247, flags, 0x3ac7, 0x2ac0, 0x2ac1, 0x2ac2);
    go();
    note32(checksum(MEMORY, 32));
    report();
}

int main(void)
{
    on_e_clock = 0xffff;
    for (u16 n = 0; n < 128; n++) {
        u16 kind = n & 7, memory = n >> 3 & 1, ext = below(32) << 6 | below(32);
        start(memory ? "bit-field-memory" : "bit-field-register");
        if (n & 16) {
            e_long(2, (short)below(200) - 100);
            ext = 0x0880 | (ext & 31);
        }
        if (n & 32) ext = (ext & 0x0fc0) | 0x23;
        op(0xe8c0 | kind << 8 | memory << 4, (kind & 1 ? 0x1000 : 0) | ext);
        finish_case(31);
    }
    for (u16 n = 0; n < 32; n++) {
        start("multiply-long");
        op(0x4c03, (n & 3) << 10 | (n & 1));
        finish_case(31);
    }
    for (u16 n = 0; n < 64; n++) {
        start("divide-long");
        e_long(3, number() | 1);
        if (n & 4) e_long(1, n & 2 ? (u32)(short)rnd() : rnd());
        op(0x4c43, (n & 3) << 10 | (n & 9 ? 1 : 0));
        EMIT(0x6804, 0x023c, 0x13);
        finish_case(31);
    }
    for (u16 n = 0; n < 24; n++) {
        u16 size = 1 + below(3);
        start("cas");
        if (n & 1) emit(size == 1 ? 0x1010 : size == 2 ? 0x3010 : 0x2010);
        op(0x08d0 | size << 9, 0x0040);
        finish_case(31);
    }
    for (u16 n = 0; n < 16; n++) {
        u16 wide = n >> 2 & 1;
        start("cas2");
        EMIT(0x43e8, 8);
        if (n & 1) emit(wide ? 0x2010 : 0x3010);
        if (n & 2) emit(wide ? 0x2211 : 0x3211);
        op(0x0cfc | wide << 9, 0x8080);
        emit(0x90c1);
        finish_case(31);
    }
    for (u16 n = 0; n < 32; n++) {
        u16 size = below(3), low = below(0x30), high = low + below(0x40);
        start(n & 16 ? "chk2" : "cmp2");
        if (n & 1) low -= 0x30;
        if (size == 0) MEMORY[16] = low << 8 | high;
        if (size == 1) {
            MEMORY[16] = low;
            MEMORY[17] = high;
        }
        if (size == 2) {
            *(u32 *)(MEMORY + 16) = (short)low;
            *(u32 *)(MEMORY + 18) = high;
        }
        e_long(0, (short)(n & 6 ? low - 0x10 + below(0x80) : n & 8 ? low : high));
        op(0x00d0 | size << 9, n & 16 ? 0x0800 : 0);
        finish_case(0x15);
    }
    for (u16 n = 0; n < 16; n++) {
        start("pack-unpk");
        EMIT(0x43e8, 8);
        op((n & 1 ? 0x8340 : 0x8380) | (n & 2) << 2, n & 4 ? rnd() : 0);
        finish_case(31);
    }
    for (u16 n = 0; n < 48; n++) {
        u16 indirect = PICK(0, 0, 1, 2, 3, 5, 6, 7), base = 1 + below(3), no_index = indirect < 4 && !below(4);
        start("full-address");
        for (u16 i = 0; i < 32; i++) MEMORY[i] = i & 1 ? rnd() : 4;
        e_long(2, (short)(below(3) * 4 - 4));
        op(0x43f0, 0x2100 | below(2) << 11 | below(3) << 9 | no_index << 6 | base << 4 | indirect);
        if (base == 2)
            emit(-4);
        else if (base == 3)
            emit32(8);
        if ((indirect & 3) == 2)
            emit(rnd());
        else if ((indirect & 3) == 3)
            emit32(any());
        emit(0x2009);
        finish_case(0);
    }
    for (u16 n = 0; n < 12; n++) {
        start("odd-address");
        emit(0x41e8);
        emit(1 + below(3));
        op(PICK(0x2010, 0x2080, 0xd190, 0x3018, 0x3100, 0xe0d0), NOP);
        finish_case(31);
    }
    static const u16 traps[][3] = {
        {0x4afc, NOP, NOP},       {0xa000, NOP, NOP},       {0xf200, 0, NOP},         {0x4e47, NOP, NOP},
        {0x50fc, NOP, NOP},       {0x50fa, 1, NOP},         {0x50fb, 1, 2},           {0x51fb, 1, 2},
        {0x003c, 2, 0x4e76},      {0x7200, 0x80c1, NOP},    {0x7200, 0x4c41, 0},      {0x70ff, 0x4181, NOP},
        {0x70ff, 0x4101, NOP},    {0x46fc, 0x0700, 0x40c0}, {0x46fc, 0xa700, NOP},    {0x4e7a, 0x0003, NOP},
        {0x46fc, 0x6700, 0x6002}, {0x4e7a, 0x0801, NOP},    {0x46fc, 0x0700, 0x42c0}, {0x4e7a, 0x0808, NOP}};
    for (u16 n = 0; n < 20; n++) {
        start("frame");
        emit(0x4e60);
        EMIT(0x44fc, 0);
        shown("case", n);
        for (u16 i = 0; i < 3; i++) emit(traps[n][i]);
        EMIT(NOP, NOP, 0x4e40);
        go();
        report();
    }
    for (u16 n = 0; n < 6; n++) {
        start("rte-format");
        EMIT(0x244f, 0x4878, 0, 0x3f3c, shown("format", n < 3 ? n & 2 : n + 1) << 12, 0x487a, 8, 0x3f3c, 0x2700, RTE,
             0x95cf, 0x3aca);
        go();
        report();
    }
    for (u16 n = 0; n < 4; n++) {
        start("vector-base");
        DATA[0x400 + 2 * (32 + n)] = (u32)on_frame >> 16;
        DATA[0x401 + 2 * (32 + n)] = (u32)on_frame;
        VECTOR(32 + n) = on_stray;
        e_long(0, 0x40800);
        EMIT(0x4e7b, 0x0801, 0x44fc, 0, 0x4e40 + n);
        go();
        __asm__ volatile("moveq #0,%%d0\n .word 0x4e7b,0x0801" ::: "d0");
        report();
    }
    for (u16 n = 0; n < 4; n++) {
        start("master-stack");
        e_long(0, 0x40a00);
        EMIT(0x4e7b, 0x0803);
        e_write(INTENA, 0xc004);
        e_write(INTREQ, 0x8004);
        e_nops(20);
        emit(0x6010);
        VECTOR(25) = code_at;
        EMIT(0x3aef, 6, 0x40dd);
        e_write(INTREQ, 4);
        emit(RTE);
        e_sr(n & 1 ? 0x3000 : 0x2000);
        e_nops(8);
        EMIT(0x4e7a, 0x0803, 0x2ac0);
        go();
        VALUES[1] &= 0xff00;
        report();
    }
    /* A routine that returns 1 is run, changed to return 2, and run again. The manual's answer is part of the case. */
    static const struct {
        u8 first, then, last;
    } caches[] = {{1, 1, 1}, {0, 0, 2}, {1, 9, 2}, {1, 0, 2}, {3, 1, 2}, {1, 3, 1},
                  {1, 5, 2}, {1, 5, 1}, {1, 1, 1}, {1, 1, 2}, {1, 1, 2}, {1, 1, 1}};
    for (u16 n = 0; n < 24; n++) {
        u16 which = n >> 1, *routine = CODE + 0x460 + below(4) * 2;
        begin("cache");
        shown("case", which);
        shown("manual", caches[which].last);
        routine[0] = 0x7001;
        routine[1] = RTS;
        routine[0x80] = NOP;
        routine[0x81] = RTS;
        emit(0x41f9);
        emit32((u32)routine);
        e_cacr(8 | caches[which].first);
        emit(0x4e90);
        if (which == 11) {
            REG32(BLTCON0) = 0x01f00000;
            REG32(BLTAFWM) = -1;
            REG(BLTADAT) = 0x7002;
            REG32(BLTDPT) = (u32)routine;
            e_write(DMACON, 0x8240);
            e_write(BLTSIZE, 0x41);
            e_delay(200);
        } else
            EMIT(0x30bc, 0x7002);
        if (which == 6 || which == 7) {
            e_long(1, (u32)routine + (which == 7 ? 32 : 0));
            EMIT(0x4e7b, 0x1802);
        }
        if (which == 8) e_cacr(0);
        if (which == 9) EMIT(0x4ea8, 0x100);
        e_cacr(caches[which].then);
        if (which == 10) {
            EMIT(0x43e8, 0x400, 0x4e61);
            e_sr(0x0700);
        }
        EMIT(0x4e90, 0x3ac0, 0x4e40);
        VECTOR(32) = leave_case;
        go();
        report();
    }
    finish();
}
