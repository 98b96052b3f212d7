/* Gives one file to every parser of diskfont, iffparse and locale, and returns 0 if any of them accepts it.
   tests/fuzzed/libraries.rs puts it on the disc under each of these names. */
#include "check.h"

#define ILBM 0x494c424d
static u8 buffer[400] ALIGNED;

static u32 as_font(void)
{
    u32 gfx = OpenLibrary("graphics.library", 0), diskfont = OpenLibrary("diskfont.library", 0), opened = 0;
    u32 bitmap = CALL(gfx, -918, .d0 = 64, .d1 = 16, .d2 = 2), rp = AllocMem(100, MEMF_CLEAR);
    CALL(gfx, -198, .a1 = rp);
    L(rp, 4) = bitmap;
    for (int attempt = 0; attempt < 4; attempt++) {
        u32 attributes[] = {attempt & 1 ? "contents.font" : "file.font", (attempt & 2 ? 7 : 4) << 16};
        u32 font = CALL(diskfont, -30, .a0 = attributes);
        if (font) {
            CALL(gfx, -66, .a1 = rp, .a0 = font);
            CALL(gfx, -60, .a1 = rp, .a0 = "ABC", .d0 = 3);
        }
        opened |= font;
    }
    CALL(diskfont, -36, .a0 = buffer, .d0 = sizeof buffer, .d1 = 0x10007);
    CALL(diskfont, -42, .a0 = DOS(-84, .d1 = "FONTS:", .d2 = -2), .a1 = "file.font");
    return opened;
}

static u32 as_iff(void)
{
    u32 base = OpenLibrary("iffparse.library", 0), iff = CALL(base, -30), result;
    L(iff, 0) = DOS(-30, .d1 = "input", .d2 = 1005);
    CALL(base, -234, .a0 = iff);
    CALL(base, -36, .a0 = iff);
    CALL(base, -114, .a0 = iff, .d0 = ILBM, .d1 = 0x434d4150); /* CMAP */
    CALL(base, -138, .a0 = iff, .d0 = ILBM, .d1 = 0x43524e47); /* CRNG */
    CALL(base, -126, .a0 = iff, .d0 = ILBM, .d1 = 0x424f4459); /* BODY */
    while (!(result = CALL(base, -42, .a0 = iff)))
        CALL(base, -60, .a0 = iff, .a1 = buffer, .d0 = 3);
    CALL(base, -48, .a0 = iff);
    CALL(base, -54, .a0 = iff);
    return result == (u32)-1;
}

static u32 as_locale(void)
{
    u32 base = OpenLibrary("locale.library", 0), locale = CALL(base, -156, .a0 = "input");
    u32 catalog = CALL(base, -150, .a0 = locale, .a1 = ":input", .a2 = (u32[]){0x80090001, 0, 0});
    CALL(base, -72, .a0 = catalog, .d0 = 7);
    CALL(base, -66, .a0 = locale, .a1 = "%lD", .a2 = (u32[]){-1234567});
    return locale | catalog;
}

void test(void)
{
    CHECK(as_font() | as_iff() | as_locale());
}
