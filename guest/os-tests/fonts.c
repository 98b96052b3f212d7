/* diskfont.library and the choice of fonts. tests/os/libraries.rs puts the fonts that it opens on the disc. */
#include "check.h"

enum { BOLD = 2, ITALIC = 4, COLORFONT = 0x40, TAGGED = 0x80 };
enum { ROMFONT = 1, DISKFONT = 2, REVPATH = 4, PROPORTIONAL = 0x20, DESIGNED = 0x40 };
enum { AFF_MEMORY = 1, AFF_DISK = 2, AFF_SCALED = 4, AFF_TAGGED = 1 << 16 };
#define TA_DeviceDPI 0x80000001

struct attr {
    const char *name;
    u16 size;
    u8 style, flags;
    const u32 *tags;
};
static u32 gfx, diskfont;
static u8 buffer[1000] ALIGNED;

/* Static, since GCC clears one on the stack from an odd address. */
#define ATTR(...) ({ static struct attr made = {__VA_ARGS__}; &made; })
#define OpenFont(...) CALL(gfx, -72, .a0 = ATTR(__VA_ARGS__))
#define CloseFont(font) CALL(gfx, -78, .a1 = font)
#define OpenDiskFont(...) CALL(diskfont, -30, .a0 = ATTR(__VA_ARGS__))
#define AvailFonts(size, flags) CALL(diskfont, -36, .a0 = buffer, .d0 = size, .d1 = flags)
#define YSIZE(font) W(font, 20)
#define XSIZE(font) W(font, 24)
#define LOCATION(font, character) L(L(font, 40), 4 * ((character) - B(font, 32)))
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static u32 weigh(struct attr *wanted, struct attr *font)
{
    return (u16)CALL(gfx, -804, .a0 = wanted, .a1 = font);
}

/* The figures are those that the same calls give under AROS. */
static void weights_and_topaz(void)
{
    struct attr *plain = ATTR("a", 8);
    EQUAL(weigh(plain, plain), 0x7fff);
    EQUAL(weigh(plain, ATTR("a", 11)), 0x7e7f);
    EQUAL(weigh(ATTR("a", 11), plain), 0x7f9f);
    EQUAL(weigh(plain, ATTR("a", 8, BOLD)), 0x7dff);
    EQUAL(weigh(ATTR("a", 8, ITALIC), plain), 0x7fef);
    EQUAL(weigh(plain, ATTR("a", 8, 0, REVPATH)), 0);
    EQUAL(weigh(ATTR("a", 8, 0, DESIGNED), plain), 0);
    EQUAL(weigh(ATTR("a", 8, 0, DESIGNED), ATTR("a", 8, 0, DISKFONT)), 0x7fff);

    u32 topaz = OpenDiskFont("topaz.font", 8);
    EQUAL(topaz, OpenFont("topaz.font", 8));
    EQUAL(L(L(topaz, 14), 4), topaz);
    EQUAL(W(topaz, 38), 192);
    EQUAL(LOCATION(topaz, 'A'), 264 << 16 | 8);
    EQUAL(LOCATION(topaz, 0x80), 0x300 << 16 | 8);
    EQUAL(LOCATION(topaz, 0xa0), 8);
    EQUAL(LOCATION(topaz, 0xff), 0x5f0 << 16 | 8);
    EQUAL(LOCATION(topaz, 0x100), 0x300 << 16 | 8);
}

static void designed_sizes(void)
{
    u32 font = OpenDiskFont("Own.font", 4);
    EQUAL(YSIZE(font), 4);
    EQUAL(B(font, 23), DISKFONT | PROPORTIONAL | DESIGNED);
    TEXT(L(font, 10), "Own.font");
    EQUAL(OpenFont("own.font", 4), font);
    EQUAL(OpenDiskFont("FONTS:own.font", 4, BOLD), font);
    EQUAL(W(font, 30), 3);
    /* A font that is too short weighs more than one that is too tall. */
    EQUAL(OpenDiskFont("own.font", 8, 0, DESIGNED), font);
    u32 tall = OpenDiskFont("own.font", 11, 0, DESIGNED);
    EQUAL(YSIZE(tall), 10);
    for (int opened = 0; opened < 4; opened++)
        CloseFont(font);
    CloseFont(tall);

    font = OpenDiskFont("Data/far.font", 4);
    TEXT(L(font, 10), "far.font");
    CloseFont(font);
}

/* Each row of the font's strike is $a580 plus the row's number; 'A' has 3 columns and 'B' 5. */
static void scaling(void)
{
    u32 font = OpenDiskFont("own.font", 8), strike = L(font, 34);
    EQUAL(YSIZE(font) << 16 | XSIZE(font), 8 << 16 | 10);
    EQUAL(B(font, 23), PROPORTIONAL);
    EQUAL(W(font, 26), 5);
    EQUAL(LOCATION(font, 'B'), 6 << 16 | 10);
    EQUAL(L(L(font, 44), 0), 8 << 16 | 12);
    EQUAL(L(L(font, 48), 0), 0xfffe);
    EQUAL(W(font, 38), 4);
    EQUAL(L(strike, 0), 0xcc33c000);
    EQUAL(L(strike, 4), 0xcc33c000);
    EQUAL(L(strike, 28), 0xcc33c00f);
    EQUAL(OpenDiskFont("own.font", 8), font);
    EQUAL(YSIZE(OpenFont("own.font", 8, 0, DESIGNED)), 4);
    CloseFont(OpenFont("own.font", 4));
    CloseFont(font);

    static const u32 wide[] = {TA_DeviceDPI, 100 << 16 | 50, 0};
    u32 header = CALL(diskfont, -54, .a0 = OpenFont("topaz.font", 8), .a1 = ATTR("", 24, TAGGED, 0, wide));
    EQUAL(W(header, 14), 0xf80);
    EQUAL(YSIZE(header + 54) << 16 | XSIZE(header + 54), 24 << 16 | 48);
    EQUAL(YSIZE(OpenFont("topaz.font", 24)), 9);
    CALL(gfx, -822, .a0 = header + 54);
    DOS(-156, .d1 = L(header, 18));
    EQUAL(YSIZE(OpenDiskFont("topaz.font", 60000)), 9);

    u32 colour = OpenDiskFont("paint.font", 8);
    EQUAL(B(colour, 22) & COLORFONT, COLORFONT);
    EQUAL(L(L(colour, 64), 0), 0xcc33c000);
    EQUAL(L(L(colour, 68), 0), 0xcc33c030);
    EQUAL(W(L(L(colour, 60), 4), 6), 0x00f);
    CloseFont(colour);
}

/* The entry of AvailFonts' answer for a font of this kind, initial and size. */
static u32 listed(u32 stride, u16 kind, char initial, u16 size)
{
    for (u32 entry = (u32)buffer + 2, left = W(buffer, 0); left--; entry += stride)
        if (W(entry, 0) == kind && (B(L(entry, 2), 0) | 0x20) == initial && W(entry, 6) == size)
            return entry;
    return 0;
}

static void listing(void)
{
    u32 lacking = AvailFonts(10, AFF_MEMORY | AFF_DISK);
    CHECK(lacking && AvailFonts(9 + lacking, AFF_MEMORY | AFF_DISK) == 1);
    EQUAL(AvailFonts(10 + lacking, AFF_MEMORY | AFF_DISK), 0);
    EQUAL(buffer[10 + lacking], 0);
    CHECK(listed(10, AFF_MEMORY, 't', 9) && listed(10, AFF_DISK, 'o', 10) && listed(10, AFF_MEMORY, 'o', 10));
    CHECK(!listed(10, AFF_MEMORY | AFF_SCALED, 'o', 8));
    AvailFonts(sizeof buffer, AFF_MEMORY | AFF_SCALED);
    CHECK(listed(10, AFF_MEMORY | AFF_SCALED, 'o', 8) && !listed(10, AFF_DISK, 'o', 4));
    AvailFonts(sizeof buffer, AFF_DISK | AFF_TAGGED);
    EQUAL(L(L(listed(14, AFF_DISK, 'p', 4), 10), 4), 72 << 16 | 72);

    u32 lock = DOS(-84, .d1 = "FONTS:", .d2 = -2), contents = CALL(diskfont, -42, .a0 = lock, .a1 = "own.font");
    EQUAL(L(contents, 0), 0x0f000002);
    TEXT(contents + 4, "own/4");
    EQUAL(L(contents, 4 + 260 + 256), 10 << 16 | DISKFONT | PROPORTIONAL);
    CALL(diskfont, -48, .a1 = contents);
    EQUAL(CALL(diskfont, -42, .a0 = lock, .a1 = "own"), 0);
    DOS(-90, .d1 = lock);
}

static void absent_and_unused(void)
{
    EQUAL(OpenDiskFont("absent.font", 8), 0);
    EQUAL(OpenDiskFont("cut.font", 4), 0);
    /* Its size 4 is no font, so its size 10 is scaled. */
    EQUAL(XSIZE(OpenDiskFont("half.font", 4)), 2);
    u32 stand_in = OpenDiskFont("helvetica.font", 13, 0, DESIGNED);
    EQUAL(YSIZE(stand_in) << 16 | XSIZE(stand_in), 13 << 16 | 8);
    EQUAL(OpenDiskFont("helvetica.font", 13), stand_in);
    AllocMem(0x7ffffff0, 0);
    CHECK(!OpenFont("far.font", 4) && !OpenFont("paint.font", 4));
    EQUAL(OpenFont("helvetica.font", 13), stand_in);
}

void test(void)
{
    gfx = OpenLibrary("graphics.library", 39);
    diskfont = OpenLibrary("diskfont.library", 39);
    weights_and_topaz();
    designed_sizes();
    scaling();
    listing();
    absent_and_unused();
}
