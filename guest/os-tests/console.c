/* console.device on windows of the program's own: the ConUnit, what is drawn, and the read stream. */
#include "screens.h"
#include "typing.h"

enum { STANDARD, CHARMAP, SIMPLE_REFRESH = 0x40, ASKKEYMAP = 9, SETKEYMAP };
enum { CU_WINDOW = 34, XCP = 38, XMAX = 42, XRSIZE = 46, XRORIGIN = 50, XCCP = 62, FG_PEN = 259, MODES = 290 };
#define PAIR(x, y) ((x) << 16 | (y))

static u32 screen, window, io, unit;

static void open_console(u32 number, u32 flags)
{
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Top, 20, WA_Width, 164, WA_Height, 36, WA_Flags,
                            BORDERLESS | ACTIVATE | flags);
    io = new_request();
    L(io, DATA) = window;
    EQUAL(OpenDevice("console.device", number, io), 0);
    unit = L(io, UNIT);
}

static void close_console(void)
{
    CloseDevice(io);
    CloseWindow(window);
}

static void put(const char *text)
{
    DoIO(order(io, CMD_WRITE, 0, -1, text));
}

static const char *get(void)
{
    static char text[64];
    DoIO(order(io, CMD_READ, 0, 63, text));
    text[L(io, ACTUAL)] = 0;
    return text;
}

static u32 pixel(u32 x, u32 y)
{
    return GFX(-318, .a1 = L(window, 50), .d0 = x, .d1 = y);
}

/* The pen in the corner of each of a row's first cells. The tests write coloured spaces, so no font matters. */
static const char *pens(u32 row)
{
    static char text[7];
    for (int column = 0; column < 6; column++)
        text[column] = '0' + pixel(8 * column, 8 * row);
    return text;
}

static void unit_and_cursor(void)
{
    EQUAL(L(unit, CU_WINDOW), window);
    EQUAL(L(unit, XMAX), PAIR(19, 3));
    EQUAL(L(unit, XRSIZE), PAIR(8, 8));
    EQUAL(B(unit, MODES + 2), 0x70);
    TEXT(pens(0), "300000");
    const char *text = "\2333;5H";
    put(text);
    CHECK(L(io, ACTUAL) == 5 && L(io, LENGTH) == 0 && L(io, DATA) == (u32)text + 5);
    EQUAL(L(unit, XCP), PAIR(4, 2));
    EQUAL(L(unit, XCCP), PAIR(4, 2));
    TEXT(pens(0), "000000");
    TEXT(pens(2), "000030");
    put("\2330 p\23332m");
    TEXT(pens(2), "000000");
    EQUAL(B(unit, FG_PEN), 2);

    /* A letter is what Text draws, in the pen chosen. */
    put("\fH");
    GFX(-342, .a1 = L(window, 50), .d0 = 2);
    GFX(-240, .a1 = L(window, 50), .d0 = 16, .d1 = W(L(window, 50), 62));
    GFX(-60, .a1 = L(window, 50), .a0 = "H", .d0 = 1);
    u32 same = 0, set = 0;
    for (int i = 0; i < 64; i++)
        same += pixel(i % 8, i / 8) == pixel(16 + i % 8, i / 8), set += pixel(i % 8, i / 8) == 2;
    CHECK(same == 64 && set > 8);

    put("\2338x\2338y\2335u\2332t");
    EQUAL(L(unit, XRORIGIN), PAIR(8, 8));
    EQUAL(L(unit, XMAX), PAIR(4, 1));
    put("\33c\2330 p");
    EQUAL(L(unit, XMAX), PAIR(19, 3));
}

static void drawing(void)
{
    put("\f\23341m \23342m \23343m \233m\n\2337m  \233m");
    TEXT(pens(0), "123000");
    TEXT(pens(1), "110000");
    put("\2331;2H\2332@");
    TEXT(pens(0), "100230");
    put("\233P");
    TEXT(pens(0), "102300");
    put("\2332C\233K\233L");
    TEXT(pens(0), "000000");
    TEXT(pens(1), "102000");

    /* What the program has drawn is scrolled with the text, and is not written over. */
    fill(L(window, 50), 1, 40, 24, 47, 31);
    put("\2334;1H\n");
    TEXT(pens(0), "102000");
    TEXT(pens(2), "000001");
    TEXT(pens(3), "000000");
    put("\233>2m\f");
    TEXT(pens(1), "222222");
    EQUAL(pixel(163, 35), 2);
}

static void reading(void)
{
    put("\f\nab\2336n");
    TEXT(get(), "\2332;3R");
    put("\2330 q");
    TEXT(get(), "\2331;1;4;20 r");
    TYPE(KEY_A, KEY_B | WITH_SHIFT, KEY_F1, KEY_UP);
    TEXT(get(), "aB\2330~\233A");

    char byte = 0;
    TYPE(KEY_A);
    DoIO(order(io, CMD_CLEAR, 0, 0, 0));
    SendIO(order(io, CMD_READ, 0, 1, &byte));
    CHECK(!CheckIO(io));
    TYPE(KEY_C);
    CHECK(WaitIO(io) == 0 && byte == 'c');
    SendIO(order(io, CMD_READ, 0, 1, &byte));
    AbortIO(io);
    EQUAL(WaitIO(io), ABORTED);

    put("\2331{");
    TYPE(KEY_A | WITH_SHIFT);
    char *report = (char *)get();
    EQUAL(report[L(io, ACTUAL) - 1], '|');
    report[10] = 0;
    TEXT(report, "\2331;0;32;1;");
    put("\2331}");

    /* With the low table moved on by a key, A types S. */
    u32 map[8];
    DoIO(order(io, ASKKEYMAP, 0, 32, map));
    map[0] += 1, map[1] += 4;
    DoIO(order(io, SETKEYMAP, 0, 32, map));
    u16 event[11] = {[2] = 0x100, KEY_A};
    EQUAL(CALL(L(io, DEVICE), -42, .a0 = event, .a1 = L(io, DEVICE)), event);
    TEXT(get(), "s");
}

static void character_map(void)
{
    put("\2330 p\23341m  \23342m  \23343m  \233m\23312{");
    CloseWindow(OpenWindowTags(WA_CustomScreen, screen, WA_Top, 20, WA_Width, 20, WA_Height, 30, WA_Flags, BORDERLESS));
    Delay(8);
    TEXT(pens(0), "112233");
    INT(-288, .a0 = window, .d0 = 32 - 164);
    Delay(8);
    EQUAL(L(unit, XMAX), PAIR(3, 3));
    CHECK(pixel(24, 0) == 2 && pixel(0, 8) == 3 && pixel(16, 8) == 0);
    char *report = (char *)get();
    report[4] = 0;
    TEXT(report, "\23312;");
}

void test(void)
{
    open_libraries();
    io = new_request();
    EQUAL(OpenDevice("console.device", STANDARD, io), OPENFAIL);
    screen = OpenScreenTags(SA_Width, 320, SA_Height, 100, SA_Depth, 2, SA_Quiet, 1);
    open_console(STANDARD, 0);
    unit_and_cursor();
    drawing();
    reading();
    close_console();
    open_console(CHARMAP, SIMPLE_REFRESH);
    character_map();
    close_console();
    CloseScreen(screen);
}
