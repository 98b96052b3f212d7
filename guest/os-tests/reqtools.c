/* Checks reqtools.library's helpers, and then opens its requesters in turn and prints their answers. */
#include "screens.h"

#define RT(...) CALL(reqtools, __VA_ARGS__)
#define TAG(number) (0x80000000 + (number))
enum { WINDOW = TAG(1), UNDERSCORE = TAG(11), LOCK_WINDOW = TAG(13), MAX = TAG(31), BUTTONS = TAG(34) };
enum { LINES = TAG(38), FLAGS = TAG(40), FILTER = TAG(44), DIR = TAG(50), DISPLAY_ID = TAG(81) };

static u32 reqtools;

/* A filter that refuses a FileInfoBlock whose name starts with "a". */
extern char not_a[];
asm(".text\nnot_a: moveq #0,%d0; cmp.b #97,8(%a1); sne %d0; rts");

static void helpers(u32 screen, u32 window)
{
    u32 width, height, positions[3];
    u16 new_window[24] = {0, 0, 200, 100};
    EQUAL(L(reqtools, 42), intuition);
    EQUAL(L(reqtools, 46), graphics);
    EQUAL(L(reqtools, 50), DOSBase);
    TEXT(L(L(reqtools, 54), 10), "gadtools.library");
    TEXT(L(L(reqtools, 58), 10), "utility.library");
    EQUAL(RT(-120, .a0 = screen, .a1 = &width, .a2 = &height), 2);
    EQUAL(width, 640);
    RT(-126, .d0 = 2, .a0 = new_window, .a1 = screen);
    EQUAL(new_window[0], 220);
    EQUAL(new_window[1], (height - 100) / 2);
    RT(-132, .a0 = positions, .a1 = TAGS(4, 6, 8), .d0 = 18, .d1 = 3, .d2 = 41, .d3 = 3);
    EQUAL(positions[1], 17);
    EQUAL(positions[2], 33);
    u32 lock = RT(-156, .a0 = window);
    CHECK(L(window, 36));
    RT(-162, .a0 = window, .a1 = lock);
    EQUAL(L(window, 36), 0);
}

void test(void)
{
    static u32 hook[5] = {0, 0, not_a};
    static char text[108] = "ab";
    u32 number = 1;
    open_libraries();
    reqtools = OpenLibrary("reqtools.library", 38);
    u32 screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, HIRES, SA(26), &(u16){0xffff});
    u32 window = OpenWindowTags(WA_CustomScreen, screen, WA_Flags, BACKDROP | BORDERLESS);
    u32 *on_window = TAGS(WINDOW, window, LOCK_WINDOW, 1);
    helpers(screen, window);

    u32 *tags = TAGS(LINES, "Who goes there?\nThree letters will do.", BUTTONS, "_Me|You|No",
                     UNDERSCORE, '_', 2, on_window);
    u32 answer = RT(-72, .a1 = text, .d0 = 3, .a2 = "String", .a0 = tags);
    Printf("string %ld %s\n", answer, text);
    answer = RT(-78, .a1 = &number, .a2 = "Number", .a0 = TAGS(MAX, 15, 2, on_window));
    Printf("number %ld %ld\n", answer, number);

    u32 files = RT(-30, .d0 = 0), fonts = RT(-30, .d0 = 2), modes = RT(-30, .d0 = 3);
    RT(-48, .a1 = files, .a0 = TAGS(DIR, "SYS:Texts"));
    u32 list = RT(-54, .a1 = files, .a2 = text, .a3 = "File", .a0 = TAGS(FLAGS, 1, FILTER, hook, 2, on_window));
    Printf("file %s %s %ld\n", L(files, 16), L(list, 8), L(list, 4));
    RT(-60, .a0 = list);
    CHECK(RT(-96, .a1 = fonts, .a3 = "Font", .a0 = on_window));
    Printf("font %s %ld\n", L(fonts, 16), W(fonts, 20));
    RT(-48, .a1 = modes, .a0 = TAGS(DISPLAY_ID, 0x29004));
    CHECK(RT(-144, .a1 = modes, .a3 = "Mode", .a0 = on_window));
    Printf("mode %lx %ldx%ldx%ld\n", L(modes, 16), W(modes, 20), W(modes, 22), W(modes, 52));
    EQUAL(RT(-66, .a1 = "Take %ld?", .a2 = "_Yes|_No", .a4 = &number, .a0 = TAGS(UNDERSCORE, '_')), 0);
    RT(-36, .a1 = files);
    RT(-36, .a1 = fonts);
    RT(-36, .a1 = modes);
    RT(-150, .a0 = window);
    CHECK(CloseScreen(screen));
}
