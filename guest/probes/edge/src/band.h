/* Helpers for the probes that draw their cases. A picture has 64 bands of four lines, and each band is a case. The
 * Copper puts every register back on a band's first line, which is not compared. A white bar on line $2A marks the
 * origin. */
#include "case.h"

enum { BANDS = 64, PLANE_WORDS = 0x400 };
static u16 line, band_number;

static inline u16 *plane(u16 n) { return DATA + n * PLANE_WORDS; }
static inline void at(u16 row, u16 h) { cop_wait(line + row, h); }
static inline u16 slot(u16 from, u16 to) { return (from + below(to - from + 2)) & ~1; }
static inline u16 lores(u16 planes) { return planes << 12 | 0x0200; }

static void open_scene(u16 aga)
{
    for (u16 n = 0; n < 8 * PLANE_WORDS; n++) DATA[n] = rnd();
    for (u16 n = 0; n < 20; n++) plane(8)[n] = 0xffff;
    cop_window();
    cop_move(DIWSTRT, 0x2a81);
    cop_move(BPLCON0, 0x0200);
    if (aga) {
        cop_move(FMODE, 0);
        cop_move(BPLCON4, 0x0011);
    }
    for (u16 bank = aga ? 8 : 1; bank--;)
        for (u16 low = 0; low <= aga; low++) {
            if (aga) cop_move(BPLCON3, bank << 13 | 0x0c00 | low << 9);
            for (u16 n = 0; n < 32; n++) cop_move(COLOR + n * 2, (rnd() & 0xfff) | 0x200);
        }
    if (aga) cop_move(BPLCON3, 0x0c00);
    cop_move(COLOR, 0);
    cop_move(COLOR + 2, 0xfff);
    cop_pointer(BPLPT, plane(8));
    for (u16 n = 0; n < 8; n++) cop_pointer(SPRPT + n * 4, plane(9) + n * 0x800);
    cop_wait(0x2a, 0x06);
    cop_move(BPLCON0, 0x1200);
    cop_wait(0x2b, 0x06);
    cop_move(BPLCON0, 0x0200);
    cop_move(COLOR + 2, 0x8c4);
}

/* Starts a band, with the display off. */
USED void band(const char *kind)
{
    if (band_number) put('\n');
    line = 0x2c + 4 * band_number;
    field("", band_number++, 3);
    put(' ');
    say(kind);
    if (line == 0x100) {
        cop_wait(0xff, 0x02);
        cop_move(BPLCON0, 0x0200);
        cop_wait(0xff, 0xde);
    }
    at(0, 0x06);
    cop_move(BPLCON0, 0x0200);
    cop_move(DMACON, 0x8100);
    cop_window();
    cop_move(COLOR, 0x024);
    cop_move(COLOR + 2, 0x8c4);
    u16 offset = below(0x40) * 4;
    for (u16 n = 0; n < 8; n++) cop_pointer(BPLPT + n * 4, plane(n) + 0x100 + offset);
}

/* Turns the display on for the band's other three lines. */
USED void display(u16 mode)
{
    at(1, 0x02);
    cop_move(BPLCON0, shown("mode", mode));
}
USED void set(const char *name, u16 reg, u16 value) { cop_move(reg, shown(name, value)); }

static inline _Noreturn void show(u16 dma)
{
    at(4, 0x06);
    cop_move(BPLCON0, 0x0200);
    cop_move(COLOR, 0);
    put('\n');
    cop_run(dma);
    for (u16 n = 0; n < 4; n++) wait_frame();
    finish();
}
