/* What a track loader does, on the disk that the test makes. No result depends on where the disk happens to stand. */
#include "case.h"

#define BUFFER ((volatile u16 *)DATA)
enum { TRACK_WORDS = 0x1980 };
static u16 cylinder;

static void lines(u16 count)
{
    while (count--)
        for (u16 now = beam_line(); beam_line() == now;) {}
}
static void start(const char *kind)
{
    begin(kind);
    values_end = VALUES;
    times_end = TIMES;
    REG(DSKLEN) = 0x4000;
    REG(DMACON) = 0x8210;
}
static void step(u16 inwards)
{
    CIA(CIAB, PRB) = (CIA(CIAB, PRB) & ~2) | (inwards ? 0 : 2);
    CIA(CIAB, PRB) &= ~1;
    CIA(CIAB, PRB) |= 1;
    lines(70);
}
static void seek(u16 track)
{
    for (; cylinder < track >> 1; cylinder++) step(1);
    for (; cylinder > track >> 1; cylinder--) step(0);
    CIA(CIAB, PRB) = (CIA(CIAB, PRB) & ~4) | (track & 1 ? 0 : 4);
    lines(300);
}
static void drive(u16 unit, u16 motor)
{
    u8 base = motor ? 0x7f : 0xff;
    CIA(CIAB, PRB) |= 0x78;
    CIA(CIAB, PRB) = base;
    CIA(CIAB, PRB) = base & ~(8 << unit);
}
static u16 pins(void) { return CIA(CIAA, PRA) & 0x3c; }

/* Lines until a request, or 0. */
static u16 await(u16 request, u16 limit)
{
    for (u16 n = 1; n <= limit; n++) {
        lines(1);
        if (REG(INTREQR) & request) return n;
    }
    return 0;
}
static void transfer(u16 adkcon, u16 sync, u16 length, u16 twice)
{
    REG(DSKLEN) = 0x4000;
    REG(ADKCON) = 0x7f00;
    REG(ADKCON) = 0x9100 | adkcon;
    REG(DSKSYNC) = sync;
    REG32(DSKPT) = (u32)DATA;
    REG(INTREQ) = 0x1002;
    REG(DSKLEN) = length;
    if (twice) REG(DSKLEN) = length;
}
static u32 decode(volatile u16 *odd, u16 apart)
{
    return (*(u32 *)odd & 0x55555555) << 1 | (*(u32 *)(odd + apart) & 0x55555555);
}

/* Notes which sectors were read, their track, and a sum of their data. */
static void note_track(void)
{
    u16 seen = 0, track = 0;
    u32 sum = 0;
    for (volatile u16 *at = BUFFER; at < BUFFER + TRACK_WORDS + 0x220 - 541; at++) {
        if (at[0] != 0x4489 || at[1] == 0x4489) continue;
        u32 header = decode(at + 1, 2);
        u16 bit = 1 << (header >> 8 & 15);
        if (!(seen & bit))
            for (u16 n = 0; n < 128; n++) sum += decode(at + 29 + 2 * n, 256) ^ bit;
        seen |= bit;
        track = header >> 16;
        at += 500;
    }
    note(seen);
    note(track);
    note32(sum);
}

int main(void)
{
    CIA(CIAB, PRB) = 0xff;
    CIA(CIAB, DDRB) = 0xff;
    drive(0, 1);
    for (u16 n = 0; n < 50; n++) wait_frame();
    while (pins() & 0x10) step(0);
    step(1);
    step(0);
    for (u16 n = 0; n < 6; n++) {
        start("pins");
        seek(shown("track", n & 1 ? below(12) : 0));
        note(pins());
        report();
    }
    start("step-past-0");
    seek(0);
    step(0);
    step(0);
    step(1);
    note(pins());
    step(0);
    note(pins());
    report();
    for (u16 n = 0; n < 8; n++) {
        start("read-track");
        seek(shown("track", below(16)));
        transfer(0x400, 0x4489, 0x8000 | (TRACK_WORDS + 0x220), 1);
        note(await(2, 6000) != 0);
        note_track();
        report();
    }
    for (u16 n = 0; n < 6; n++) {
        start("read-length");
        u16 words = shown("words", 1 + below(n & 1 ? 600 : 8));
        for (u16 i = 0; i < 640; i++) BUFFER[i] = 0xffff;
        transfer(0x400, 0x4489, 0x8000 | words, 1);
        note(await(2, 4000) != 0);
        lines(10);
        u16 count = 0;
        while (BUFFER[count] != 0xffff) count++;
        note(count);
        report();
    }
    /* A word takes 32 microseconds, or half a line. */
    for (u16 n = 0; n < 3; n++) {
        start("read-rate");
        u16 words = shown("words", 1000 + below(1000));
        transfer(0, 0x4489, 0x8000 | words, 1);
        short error = await(2, 4000) - (words >> 1);
        note(error > -(words >> 6) && error < words >> 6);
        report();
    }
    start("one-write");
    transfer(0, 0x4489, 0x8010, 0);
    note(await(2, 100) != 0);
    report();
    start("no-words");
    transfer(0, 0x4489, 0x8000, 1);
    note(await(2, 100) != 0);
    report();
    start("no-words-with-sync");
    transfer(0x400, 0xffff, 0x8000, 1);
    note(await(2, 100) != 0);
    report();
    start("sync-never-comes");
    transfer(0x400, 0xffff, 0x8010, 1);
    note(await(0x1002, 3500) != 0);
    note(REG(DSKBYTR) & 0x7000);
    report();
    start("dma-off");
    REG(DMACON) = 0x0010;
    transfer(0, 0x4489, 0x8010, 1);
    note(await(2, 100) != 0);
    note(REG(DSKBYTR) & 0x6000);
    REG(DMACON) = 0x8010;
    note(await(2, 100) != 0);
    report();
    start("abort");
    transfer(0, 0x4489, 0x8800, 1);
    lines(50);
    REG(DSKLEN) = 0x4000;
    note(await(2, 1500) != 0);
    note(REG(DSKBYTR) & 0x6000);
    report();
    start("dmaon-after-end");
    transfer(0, 0x4489, 0x8010, 1);
    note(await(2, 100) != 0);
    lines(4);
    note(REG(DSKBYTR) & 0x6000);
    report();
    for (u16 n = 0; n < 2; n++) {
        start("sync-request-alone");
        transfer(shown("adkcon", n << 10), 0x4489, 0, 0);
        note(await(0x1000, 3500) != 0);
        report();
    }
    start("bytes-by-cpu");
    transfer(0x400, 0x4489, 0, 0);
    u16 bytes = 0;
    while (beam_line() != 20) {}
    while (beam_line() < 220) bytes += REG(DSKBYTR) >> 15;
    note(bytes > 780 && bytes < 830);
    report();
    start("index");
    (void)CIA(CIAB, ICR);
    CIA(CIAB, ICR) = 0x90;
    REG(INTREQ) = 0x2000;
    note(await(0x2000, 4000) != 0);
    (void)CIA(CIAB, ICR);
    lines(2);
    REG(INTREQ) = 0x2000;
    u16 turn = await(0x2000, 4000);
    note(turn > 3060 && turn < 3190);
    CIA(CIAB, ICR) = 0x7f;
    note(CIA(CIAB, ICR) & 0x10);
    report();
    for (u16 n = 0; n < 2; n++) {
        start("write-and-read");
        seek(shown("track", 16 + n));
        for (u16 i = 0; i < TRACK_WORDS; i++)
            BUFFER[i] = i > 0x400 && i < 0x420 ? PICK(0x2aaa, 0x2492, 0x4444, 0x1252) : 0xaaaa;
        BUFFER[0x400] = 0x4489;
        transfer(0, 0x4489, 0xc000 | TRACK_WORDS, 1);
        note(await(2, 4000) != 0);
        lines(20);
        transfer(0x400, 0x4489, 0x8020, 1);
        note(await(2, 4000) != 0);
        note32(checksum(BUFFER, 0x20));
        report();
    }
    start("deselected");
    CIA(CIAB, PRB) |= 0x78;
    note(pins());
    transfer(0x400, 0x4489, 0x8010, 1);
    note(await(2, 1000) != 0);
    report();
    start("missing-drive");
    drive(2, 1);
    lines(300);
    note(pins());
    drive(2, 0);
    report();
    start("motor-off");
    drive(0, 0);
    lines(9000);
    note(pins() & 0x1c);
    transfer(0x400, 0x4489, 0x8010, 1);
    note(await(2, 1000) != 0);
    report();
    start("ready-comes");
    drive(0, 1);
    lines(10);
    note(pins());
    lines(9000);
    note(pins());
    report();
    finish();
}
