/* locale.library. tests/os/libraries.rs puts the catalogs and the preferences that it opens on the disc. */
#include "check.h"

enum { OC_BuiltInLanguage = 0x80090001, OC_Version = 0x80090003, OC_Language };
enum { SC_ASCII, SC_COLLATE1, SC_COLLATE2 };

static u32 base, locale;
static char output[120];

#define LOCALE(offset, ...) CALL(base, offset, .a0 = locale, __VA_ARGS__)
#define OpenCatalog(name, ...) LOCALE(-150, .a1 = name, .a2 = (u32[]){__VA_ARGS__})
#define GetCatalogStr(catalog, number) CALL(base, -72, .a0 = catalog, .d0 = number, .a1 = "default")
#define StrnCmp(a, b, length, type) (s32) LOCALE(-180, .a1 = a, .a2 = b, .d0 = length, .d1 = type)

/* Hooks that move one character at their h_Data. */
void put(void), get(void);
asm("put: move.l %a1,%d0; move.l 16(%a0),%a1; move.b %d0,(%a1); addq.l #1,16(%a0); rts\n"
    "get: moveq #0,%d0; move.l 16(%a0),%a1; move.b (%a1),%d0; addq.l #1,16(%a0); rts");
#define HOOK(entry, text) (u32[]){0, 0, entry, 0, text}

/* Gives the bytes of arguments that were used. */
static u32 format(const char *template, const void *arguments)
{
    return LOCALE(-66, .a1 = template, .a2 = arguments, .a3 = HOOK(put, output)) - (u32)arguments;
}

static const char *format_date(const char *template, const u32 *date)
{
    LOCALE(-60, .a1 = template, .a2 = date, .a3 = HOOK(put, output));
    return output;
}

static u32 parse_date(const char *template, const char *text, u32 *date)
{
    return LOCALE(-162, .a1 = date, .a2 = template, .a3 = HOOK(get, text));
}

static void strings(void)
{
    TEXT(L(locale, 8), "english");
    EQUAL(L(locale, 12), 0);
    TEXT(L(locale, 96), ".");
    TEXT(L(locale, 160), "-");
    TEXT(LOCALE(-78, .d0 = 1), "Sunday");
    TEXT(LOCALE(-78, .d0 = 26), "December");
    TEXT(LOCALE(-78, .d0 = 42), "PM");
    TEXT(LOCALE(-78, .d0 = 50), "Future");
    EQUAL(LOCALE(-78, .d0 = 51), 0);
    DOS(-906, .d1 = "Language", .d2 = output, .d3 = sizeof output);
    TEXT(output, "english");

    EQUAL(format("%3$d ears, %1$d eyes and %2$d feet", (u16[]){2, 3, 4}), 6);
    TEXT(output, "4 ears, 2 eyes and 3 feet");
    EQUAL(format("%2$-5.3s|%1$lD|%3$05lx%%%3$lX", (u32[]){-1234567, "abcdef", 0xbee}), 12);
    TEXT(output, "abc  |-1,234,567|00BEE%bee");
    format("%U %D %c", (u16[]){65535, 999, 'x'});
    TEXT(output, "65,535 999 x");
}

static void characters(void)
{
    /* A bit for each function from IsAlNum to IsXDigit. */
    static const u16 CLASSES[][2] = {{'a', 0x473}, {'Z', 0x253}, {'7', 0x459}, {' ', 0x140}, {'\n', 0x104},
                                     {'!', 0x0d0}, {0xc9, 0x253}, {0xdf, 0x073}, {0xd7, 0x0d0}, {0x141, 0}};
    for (u32 row = 0; row < 10; row++) {
        u32 classes = 0;
        for (int bit = 0, offset = -84; bit < 11; bit++, offset -= 6)
            classes |= LOCALE(offset, .d0 = CLASSES[row][0]) << bit;
        EQUAL(classes, CLASSES[row][1]);
    }
    CHECK(LOCALE(-48, .d0 = 0xc9) == 0xe9 && LOCALE(-54, .d0 = 0xe9) == 0xc9 && LOCALE(-54, .d0 = 0x161) == 0x161);
    CHECK(StrnCmp("Test", "tesT", -1, SC_ASCII) == 0 && StrnCmp("abc", "abd", 2, SC_ASCII) == 0);
    CHECK(StrnCmp("p\xe8re", "pz", -1, SC_ASCII) > 0 && StrnCmp("p\xe8re", "PERE", -1, SC_COLLATE1) == 0);
    CHECK(StrnCmp("p\xe8re", "pere", -1, SC_COLLATE2) > 0 && StrnCmp("p\xe8re", "peres", -1, SC_COLLATE2) < 0);
    EQUAL(LOCALE(-174, .a1 = "p\xe8re", .a2 = output, .d0 = 4, .d1 = SC_COLLATE1), 3);
    TEXT(output, "PER");
}

/* The texts are what Python's strftime makes of 1996-03-03 14:05:09, a Sunday in a leap year. */
static void dates(void)
{
    u32 date[] = {6636, 14 * 60 + 5, 9 * 50}, parsed[3];
    TEXT(format_date("%c|%A %e %B|%j %U %W %w", date), "Sun Mar 03 14:05:09 1996|Sunday  3 March|063 09 09 0");
    TEXT(format_date("%D %r %R %Q%%", date), "03/03/96 02:05:09 PM 14:05 2%");
    TEXT(format_date(0, date), "");
    CHECK(parse_date("%A, %e %b %y %I:%M:%S %p", "sunday, 3 MAR 96 2:05:09 pm", parsed));
    CHECK(parsed[0] == date[0] && parsed[1] == date[1] && parsed[2] == date[2]);
    CHECK(parse_date("%d.%m.%Y", "29.2.1996", 0) && !parse_date("%d.%m.%Y", "29.2.1995", 0));
    CHECK(!parse_date("%H:%M", "24:00", 0) && !parse_date("%H:%M", "12.00", 0));
}

static void catalogs(void)
{
    CHECK(!OpenCatalog("game.catalog", 0) && IoErr() == 0);
    CHECK(!OpenCatalog("game.catalog", OC_BuiltInLanguage, "dansk", 0) && IoErr() != 0);
    CHECK(!OpenCatalog("game.catalog", OC_Language, "deutsch", OC_Version, 3, 0));
    CHECK(!OpenCatalog("cut.catalog", OC_Language, "deutsch", 0));
    u32 catalog = OpenCatalog("game.catalog", OC_Language, "deutsch", OC_Version, 2, 0);
    TEXT(L(catalog, 16), "deutsch");
    EQUAL(L(catalog, 24), 2 << 16 | 13);
    TEXT(GetCatalogStr(catalog, 7), "Ende");
    TEXT(GetCatalogStr(catalog, 1) + 2, "Laden");
    TEXT(GetCatalogStr(catalog, 2), "default");
    TEXT(GetCatalogStr(0, 7), "default");

    locale = CALL(base, -156, .a0 = "Data/locale.prefs");
    CHECK(L(locale, 60) == 49 && (s32)L(locale, 64) == -60);
    TEXT(L(locale, 12), "deutsch");
    format("%lU", (u32[]){1234567});
    TEXT(output, "1234.56.7");
    EQUAL(OpenCatalog("game.catalog", 0), catalog);
    LOCALE(-42);
    CHECK(!CALL(base, -156, .a0 = "Data/Hello.txt") && IoErr() != 0);

    CALL(base, -36, .a0 = catalog);
    AllocMem(0x7ffffff0, 0);
    u32 free = AvailMem(0);
    CALL(base, -36, .a0 = catalog);
    AllocMem(0x7ffffff0, 0);
    CHECK(AvailMem(0) > free);
}

void test(void)
{
    base = OpenLibrary("locale.library", 38);
    locale = CALL(base, -156);
    strings();
    characters();
    dates();
    catalogs();
}
