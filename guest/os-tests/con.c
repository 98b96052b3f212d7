/* CON: and RAW: windows, through dos.library's functions and through packets. The run must have --frames. */
#include "screens.h"
#include "typing.h"

enum { WAIT_CHAR = 20, DISK_INFO = 25, READ = 82, SCREEN_MODE = 994, CTRL_C = 1 << 12, CLOSE_GADGET = 8, DRAG_BAR = 2 };
#define Open(name) DOS(-30, .d1 = name, .d2 = 1006)
#define Close(file) DOS(-36, .d1 = file)
#define WaitForChar(file, time) DOS(-204, .d1 = file, .d2 = time)
#define SetMode(file, mode) DOS(-426, .d1 = file, .d2 = mode)
#define DoPkt(port, action, ...) DOS(-240, .d1 = port, .d2 = action, __VA_ARGS__)
#define PORT(file) L((file) << 2, 8)
#define ACTIVE_WINDOW L(intuition, 52)

static u32 info[9] ALIGNED;
static char text[16];

static u32 window_of(u32 file)
{
    return DoPkt(PORT(file), DISK_INFO, .d3 = (u32)info >> 2) ? info[7] : 0;
}

static const char *get(u32 file)
{
    text[DOS(-42, .d1 = file, .d2 = text, .d3 = 15)] = 0;
    return text;
}

static void cooked(u32 file)
{
    u32 before = frames();
    CHECK(!WaitForChar(file, 100000));
    BETWEEN(frames() - before, 5, 8);
    TYPE(KEY_A, KEY_D, KEY_BACKSPACE, KEY_C, KEY_LEFT, KEY_B);
    CHECK(!WaitForChar(file, 0));
    EQUAL(L(L(info[8], UNIT), 38), 2 << 16);
    TYPE(KEY_RETURN, KEY_UP, KEY_D, KEY_RETURN, KEY_A, KEY_RETURN, KEY_BACKSLASH | WITH_CONTROL);
    CHECK(WaitForChar(file, 0));
    TEXT(get(file), "abc\n");
    TEXT(DOS(-336, .d1 = file, .d2 = text, .d3 = 16), "abcd\n");
    EQUAL(DOS(-306, .d1 = file), 'a');
    EQUAL(DOS(-306, .d1 = file), '\n');
    EQUAL(DOS(-306, .d1 = file), -1);

    TYPE(KEY_C | WITH_CONTROL, KEY_D | WITH_CONTROL);
    EQUAL(DOS(-792, .d1 = 15 * CTRL_C), 3 * CTRL_C);
    CHECK(SetMode(file, 1));
    TYPE(KEY_A, KEY_UP, KEY_RETURN);
    TEXT(get(file), "a\233A\r");
    CHECK(DoPkt(PORT(file), SCREEN_MODE, .d3 = 0));
}

/* A read that waits lets other packets pass it. */
static void packets(u32 file)
{
    u32 packet = DOS(-228, .d1 = 3), port = EXEC(-666);
    L(packet, 8) = READ, L(packet, 20) = L(file << 2, 36), L(packet, 24) = text, L(packet, 28) = 15;
    DOS(-246, .d1 = packet, .d2 = PORT(file), .d3 = port);
    CHECK(!DoPkt(PORT(file), WAIT_CHAR, .d3 = 40000));
    CHECK(!GetMsg(port));
    TYPE(KEY_B, KEY_RETURN);
    CHECK(GetMsg(port) && L(packet, 12) == 2 && text[0] == 'b');
    DOS(-234, .d1 = 3, .d2 = packet);
    EXEC(-672, .a0 = port);
}

void test(void)
{
    open_libraries();
    u32 file = Open("CON:10/20/300/80/My\\/title/CLOSE/NODRAG"), window = window_of(file);
    CHECK(window && window == ACTIVE_WINDOW && DOS(-216, .d1 = file));
    CHECK(L(window, 4) == (10 << 16 | 20) && L(window, 8) == (300 << 16 | 80));
    EQUAL(L(window, 24) & (CLOSE_GADGET | DRAG_BAR), CLOSE_GADGET);
    TEXT(L(window, 32), "My/title");
    EQUAL(L(L(info[8], UNIT), 34), window);
    cooked(file);
    packets(file);

    /* A second handle, by the name of the process's own console, keeps the window open. */
    u32 former = DOS(-516, .d1 = PORT(file)), second = Open("*");
    DOS(-516, .d1 = former);
    EQUAL(PORT(second), PORT(file));
    Close(file);
    EQUAL(ACTIVE_WINDOW, window);
    Close(second);
    EQUAL(ACTIVE_WINDOW, 0);

    u32 free = AvailMem(0);
    file = Open("RAW:0/0/200/50//AUTO");
    EQUAL(ACTIVE_WINDOW, 0);
    CHECK(!WaitForChar(file, 0) && ACTIVE_WINDOW);
    TYPE(KEY_B);
    TEXT(get(file), "b");
    Close(file);
    EQUAL(AvailMem(0), free);

    Close(Open("CON:////Stays/WAIT"));
    CHECK(ACTIVE_WINDOW);
    TYPE(KEY_BACKSLASH | WITH_CONTROL);
    Delay(5);
    EQUAL(ACTIVE_WINDOW, 0);
    EQUAL(Open("CON://///WINDOW 0x100"), 0);
}
