/* Helpers for the probes that print one case a line.
 *
 * A case is a short piece of 68000 code, generated into CODE and entered at a fixed beam position with
 * a6 = $DFF000, a4 = a CIA, a5 = the log of values and a3 = the log of times. Its line is
 *     NUMBER KIND PARAMETERS : v VALUES t TIMES
 * A time is VHPOSR, with lines counted from the one on which the case began. */
#include "probe.h"

enum {
    JOY0DAT = 0x00a,
    JOY1DAT = 0x00c,
    ADKCONR = 0x010,
    POTGOR = 0x016,
    DSKBYTR = 0x01a,
    INTENAR = 0x01c,
    INTREQR = 0x01e,
    DSKPT = 0x020,
    DSKLEN = 0x024,
    VPOSW = 0x02a,
    VHPOSW = 0x02c,
    COPCON = 0x02e,
    POTGO = 0x034,
    JOYTEST = 0x036,
    DSKSYNC = 0x07e,
    COP2LC = 0x084,
    COPJMP2 = 0x08a,
    CLXCON = 0x098,
    ADKCON = 0x09e,
    AUD = 0x0a0,
    SPRPOS = 0x140,
    NOOP = 0x1fe,
};
enum { PRA, PRB, DDRA, DDRB, TALO, TAHI, TBLO, TBHI, TODLO, TODMID, TODHI, SDR = 12, ICR, CRA, CRB };
enum { CIAA = 0xbfe001, CIAB = 0xbfd000, NOP = 0x4e71, RTS = 0x4e75, RTE = 0x4e73 };

#define CODE ((u16 *)0x38000)
#define VALUES ((u16 *)0x3c000)
#define TIMES ((u16 *)0x3d000)
#define VECTOR(n) (((void *volatile *)0)[n])
#define CIA(base, reg) (*(volatile u8 *)((base) + ((reg) << 8)))
#define PICK(...) \
    ({ \
        static const u16 from[] = {__VA_ARGS__}; \
        from[below(sizeof from / 2)]; \
    })

u16 start_line, on_e_clock, *values_end, *times_end;
u32 cia = CIAA, saved_sp;
static u16 *code_at, case_number;
void enter_case(void), leave_case(void), on_interrupt(void), on_stray(void);

/* A shift by the distance that is left brings the CPU to one exact slot. With on_e_clock, lines go by until the E clock
 * has one phase too. An interrupt logs the time, SR, the place it came from and its requests, then masks those. */
__asm__(".text\n"
        "enter_case: movem.l %d2-%d7/%a2-%a6,-(%sp)\n move.l %sp,saved_sp\n"
        " lea 0xdff000,%a6\n lea 0x3c000,%a5\n lea 0x3d000,%a3\n move.l cia,%a4\n"
        " move.w start_line,%d2\n subq.w #2,%d2\n move.w on_e_clock,%d4\n bmi.s 5f\n"
        "1: move.l 4(%a6),%d0\n lsr.l #8,%d0\n and.w #0x1ff,%d0\n cmp.w %d2,%d0\n bne.s 1b\n"
        " move.w #0x7fff,0x9c(%a6)\n addq.w #1,%d2\n"
        "2: cmp.b 6(%a6),%d2\n bne.s 2b\n"
        "3: addq.w #1,%d2\n"
        "4: cmp.b 6(%a6),%d2\n bne.s 4b\n"
        " nop\n nop\n nop\n nop\n move.w 6(%a6),%d0\n moveq #0x30,%d1\n sub.b %d0,%d1\n lsl.w %d1,%d3\n"
        " tst.w %d4\n beq.s 5f\n"
        " moveq #0,%d0\n tst.b 0x200(%a4)\n move.b 7(%a6),%d0\n move.b 6f(%pc,%d0.w),%d0\n beq.s 3b\n"
        "5: move.w %d2,start_line\n moveq #0,%d0\n jmp 0x38000\n"
        "6: .rept 52\n .byte 1,0,0,0,0\n .endr\n"
        "on_stray: move.w #0xdead,(%a5)+\n"
        "leave_case: move.w #0x2700,%sr\n move.l saved_sp,%sp\n move.l %a5,values_end\n move.l %a3,times_end\n"
        " movem.l (%sp)+,%d2-%d7/%a2-%a6\n rts\n"
        "on_interrupt: move.w 6(%a6),(%a3)+\n move.w %sr,%d5\n and.w #0xff00,%d5\n move.w %d5,(%a5)+\n"
        " move.w 4(%sp),(%a5)+\n"
        " lsr.w #7,%d5\n and.w #14,%d5\n move.w 7f(%pc,%d5.w),%d5\n and.w 0x1e(%a6),%d5\n move.w %d5,(%a5)+\n"
        " move.w %d5,0x9a(%a6)\n nop\n nop\n rte\n"
        "7: .word 0,7,8,0x70,0x780,0x1800,0x2000,0\n");

static __attribute__((noinline)) void emit(u16 word) { *code_at++ = word; }
static inline void emit32(u32 value)
{
    emit(value >> 16);
    emit(value);
}
#define EMIT(...) \
    do { \
        const u16 words[] = {__VA_ARGS__}; \
        for (u16 i_ = 0; i_ < sizeof words / 2; i_++) emit(words[i_]); \
    } while (0)

#define USED static __attribute__((unused, noinline))
USED void e_write(u16 reg, u16 value)
{
    emit(0x3d7c);
    emit(value);
    emit(reg);
}
USED void e_write32(u16 reg, u32 value)
{
    emit(0x2d7c);
    emit32(value);
    emit(reg);
}
USED void e_read(u16 reg)
{
    emit(0x3aee);
    emit(reg);
}
USED void e_read_masked(u16 reg, u16 mask) { EMIT(0x302e, reg, 0x0240, mask, 0x3ac0); }
USED void e_time(void)
{
    emit(0x36ee);
    emit(VHPOSR);
}
USED void e_sr(u16 value)
{
    emit(0x46fc);
    emit(value);
}
USED void e_nops(u16 count)
{
    while (count--) emit(NOP);
}
USED void e_cia_write(u16 reg, u8 value) { EMIT(0x197c, value, reg << 8); }
USED void e_cia_read(u16 reg) { EMIT(0x7000, 0x102c, reg << 8, 0x3ac0); }

/* Spends about this many colour clocks; every count from 2 up gives a different time. */
USED void e_delay(u16 clocks)
{
    if (clocks > 40) {
        u16 laps = (u16)(clocks - 20) / (u16)5;
        EMIT(0x3e3c, laps, 0x51cf, 0xfffe);
        clocks -= laps * 5 + 11;
    }
    if (clocks > 2 && clocks & 1) {
        emit(0xcf47);
        clocks -= 3;
    }
    e_nops(clocks / 2);
}

/* Polls a bit of a byte every 9 colour clocks, for `laps` at most, then logs the time. */
USED void e_poll_at(u32 address, u16 bit, u16 until_set, u16 laps)
{
    emit(0x41f9);
    emit32(address);
    EMIT(0x7200 | bit, 0x3e3c, laps, 0x0310, until_set ? 0x56cf : 0x57cf, 0xfffc);
    e_time();
}

USED void e_poll(u16 reg, u16 bit, u16 until_set, u16 laps)
{
    e_poll_at(0xdff000 + reg + (bit < 8), bit & 7, until_set, laps);
}

USED void begin(const char *kind)
{
    REG(INTENA) = 0x7fff;
    REG(DMACON) = 0x7fff;
    REG(COPCON) = 0;
    REG(BPLCON0) = 0x0200;
    for (u16 n = 2; n < 48; n++) VECTOR(n) = n > 24 && n < 32 ? on_interrupt : on_stray;
    code_at = CODE;
    copper_at = COPPER;
    field("", case_number++, 3);
    put(' ');
    say(kind);
}

/* Prints a parameter and returns it. */
USED u16 shown(const char *name, u16 value)
{
    put(' ');
    say(name);
    field("=", value, value > 0xff ? 4 : 2);
    return value;
}

USED void run(u16 line)
{
    emit(0x4ef9);
    emit32((u32)leave_case);
    while (!(REG(SERDATR) & 0x1000)) {}
    start_line = line;
    __asm__ volatile("jsr enter_case" ::: "d0", "d1", "a0", "a1", "cc", "memory");
    REG(INTENA) = 0x7fff;
}

USED void note(u16 value) { *values_end++ = value; }
USED void note32(u32 value)
{
    note(value >> 16);
    note(value);
}

USED void report(void)
{
    say(" : v");
    for (u16 *at = VALUES; at < values_end && at < VALUES + 40; at++) field(" ", *at, 4);
    say(" t");
    for (u16 *at = TIMES; at < times_end && at < TIMES + 24; at++) field(" ", (u16)(*at - (start_line << 8)), 4);
    put('\n');
}

/* Starts bitplane DMA on the line after `line`; `mode` is BPLCON0. */
USED void e_display(u16 line, u16 mode)
{
    REG(DIWSTRT) = (line + 1) << 8 | 0x81;
    REG(DIWSTOP) = 0xf0c1;
    REG(DDFSTRT) = mode & 0x8000 ? 0x3c : 0x38;
    REG(DDFSTOP) = mode & 0x8000 ? 0xd4 : 0xd0;
    REG(BPLCON0) = mode;
    while (beam_line() < 0xf2) {}
    e_write(DMACON, 0x8300);
}

/* Starts the Copper list from the case's own code. */
USED void e_copper(void)
{
    cop_move(0xffff, 0xfffe);
    cop_move(0xffff, 0xfffe);
    REG32(COP1LC) = (u32)COPPER;
    e_write(COPJMP1, 0);
    e_write(DMACON, 0x8280);
}

/* Leaves the Copper asleep, so that the next case finds it in one state. */
USED void park_copper(void)
{
    static const u16 end[] = {0xffff, 0xfffe, 0xffff, 0xfffe};
    REG32(COP1LC) = (u32)end;
    REG(DMACON) = 0x8280;
    REG(COPJMP1) = 0;
    for (u16 n = 0; n < 20; n++) (void)REG(VHPOSR);
    REG(DMACON) = 0x0080;
}
