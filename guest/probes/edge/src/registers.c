/* The memory map, and reads and writes of a size or at an address that the manual does not provide for. */
#include "case.h"

static void e_peek(u32 address)
{
    emit(0x3af9);
    emit32(address);
}
static void e_peek_byte(u32 address)
{
    EMIT(0x7000, 0x1039);
    emit32(address);
    emit(0x3ac0);
}
static void e_poke(u32 address, u16 value)
{
    emit(0x33fc);
    emit(value);
    emit32(address);
}
static void e_poke_byte(u32 address, u8 value)
{
    emit(0x13fc);
    emit(value);
    emit32(address);
}
static u32 at(u32 address)
{
    field(" at=", address, 6);
    return address;
}
static void finish_case(void)
{
    run(0x40);
    REG(ADKCON) = 0x7fff;
    REG(DMACON) = 0x7fff;
    report();
}

int main(void)
{
    REG(ADKCON) = 0x7fff;
    for (u16 n = 0; n < 16; n++) {
        begin("byte-write");
        u16 reg = n & 2 ? ADKCON : INTENA;
        e_write(reg, 0x8000 | (rnd() & 0x37ff));
        e_poke_byte(at(0xdff000 + reg + (n & 1)), shown("value", rnd() & 0xb7));
        e_read(reg == ADKCON ? ADKCONR : INTENAR);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("byte-read");
        e_write(INTENA, 0x8000 | (rnd() & 0x3fff));
        e_peek_byte(0xdff01c);
        e_peek_byte(0xdff01d);
        EMIT(0x010e | (n & 1) << 6, 0x1c + (n >> 1 & 1), 0x3ac0);
        finish_case(); /* movep */
    }
    for (u16 n = 0; n < 16; n++) {
        begin("custom-mirror");
        u32 base = at((u32)PICK(0xc80, 0xcf0, 0xd00, 0xd70, 0xdf0, 0xdf8, 0xdfe, 0xdff) << 12 | below(8) << 9);
        if (shown("write", n & 1)) {
            e_poke(base + INTENA, 0x8000 | (rnd() & 0x3fff));
            e_read(INTENAR);
        } else {
            e_write(INTENA, 0x8000 | (rnd() & 0x3fff));
            e_peek(base + INTENAR);
        }
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("ram-mirror");
        u32 base = at((u32)PICK(0x08, 0x10, 0x18, 0xc0) << 16);
        e_poke(0x50000, 0x1111);
        e_poke(base + 0x50000, rnd());
        e_peek(0x50000);
        e_peek(base + 0x50000);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("cia-mirror");
        u32 base = at((u32)PICK(0xa0, 0xb0, 0xbe, 0xbf, 0xbf, 0xbf) << 16 | PICK(0x0, 0x2, 0x6, 0xa, 0xc, 0xe) << 12 |
                      below(0x80) * 2);
        CIA(CIAA, DDRB) = rnd();
        e_peek_byte(base + 0x301);
        finish_case();
    }
    for (u16 n = 0; n < 6; n++) {
        begin("cia-word");
        CIA(CIAA, CRA) = 0;
        CIA(CIAB, CRA) = 0;
        CIA(CIAA, TALO) = rnd();
        CIA(CIAB, TALO) = rnd();
        CIA(CIAA, TAHI) = 1;
        CIA(CIAB, TAHI) = 1;
        if (shown("write", n & 1)) {
            e_poke(0xbfc400, rnd());
            e_poke(0xbfc500, rnd());
        }
        e_peek(0xbfc400);
        e_peek_byte(0xbfe401);
        e_peek_byte(0xbfd400);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("unmapped");
        e_poke(0x50000, rnd());
        e_peek(at((u32)PICK(0x20, 0x40, 0x90, 0xdc, 0xe9, 0xf0) << 16 | (rnd() & 0xfffe)));
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("write-only-read");
        e_delay(2 + below(9));
        e_read(shown("reg", PICK(0x07c, 0x044, 0x108, 0x180, 0x182, 0x1fc, 0x1fe)));
        finish_case();
    }
    /* On a 68000, CLR and the bit instructions read a register before they write it. */
    for (u16 n = 0; n < 16; n++) {
        begin("read-of-set-clear");
        u16 reg = shown("reg", n & 1 ? ADKCON : INTENA);
        e_write(reg, 0x8000 | (rnd() & 0x37ff));
        e_delay(2 + below(9));
        switch (shown("how", n >> 2)) {
        case 0: EMIT(0x4a6e, reg); break;
        case 1: EMIT(0x426e, reg); break;
        case 2: EMIT(0x006e, 0x8020, reg); break;
        default: EMIT(0x08ae, 7, reg);
        }
        e_read(reg == ADKCON ? ADKCONR : INTENAR);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("kept-bits");
        e_write(DMACON, 0x8000 | shown("dmacon", rnd() & 0x7d7f));
        e_read_masked(DMACONR, 0x9fff);
        e_write(ADKCON, 0x8000 | (rnd() & 0x77ff));
        e_read(ADKCONR);
        e_write(INTREQ, rnd() | 0x8000);
        e_read(INTREQR);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("joytest");
        e_write(JOYTEST, shown("value", rnd()));
        e_read_masked(JOY0DAT, 0xfcfc);
        e_read_masked(JOY1DAT, 0xfcfc);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("potgo");
        e_write(POTGO, shown("value", (rnd() & 0x5500) | 0xaa00));
        e_delay(4000);
        e_read(POTGOR);
        finish_case();
    }
    for (u16 n = 0; n < 8; n++) {
        begin("dma-pointer-bits");
        u32 high = at((u32)PICK(0x00, 0x08, 0x18, 0xc0) << 16 | 0x50000 | (n & 1));
        e_poke(0x50000, 0);
        e_poke(0x50002, 0);
        e_write32(BLTCON0, 0x01f00000);
        e_write32(BLTAFWM, -1);
        e_write(BLTADAT, rnd());
        e_write32(BLTDPT, high);
        e_write(DMACON, 0x8240);
        e_write(BLTSIZE, 0x41);
        e_delay(40);
        e_peek(0x50000);
        e_peek(0x50002);
        finish_case();
    }
    for (u16 n = 0; n < 12; n++) {
        begin("access-time");
        u32 address = at((u32)PICK(0x050, 0xc50, 0xf80, 0xdff) << 12 | 2);
        e_display(0x40, shown("mode", PICK(0x0200, 0x5200, 0x6200, 0xc200)));
        e_delay(200 + below(9));
        emit(0x41f9);
        emit32(address);
        EMIT(0x7e1f, 0x4cd0, 0x000f, 0x51cf, 0xfffa);
        e_time();
        finish_case();
    }
    finish();
}
