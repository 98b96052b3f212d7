/* Opens one of asl.library's requesters on a screen of its own, and prints the answer. The argument says which. */
#include "screens.h"

#define ASL(number) (0x80080000 + (number))
enum { FILE, MULTIPLE, DRAWERS, FONT, MODE, NO_MODE, SAVE };
enum { TITLE = ASL(1), WINDOW, HOOK_FUNC = ASL(7), INITIAL_FILE, INITIAL_DRAWER, PATTERN, FLAGS = ASL(20) };

/* Filters. The hook refuses every mode, and the old kind of function leaves out files whose names start with "b". */
extern char refuse[];
asm(".text\nrefuse: moveq #0,%d0; rts");
static u32 starts_with_b(u32 mask, u32 anchor)
{
    return mask == 0x80 && B(anchor, 28) == 'b';
}

static void print(u32 kind, u32 answer)
{
    if (kind == 0) {
        Printf("drawer %s file %s\n", L(answer, 8), L(answer, 4));
        for (u32 i = 0; i < L(answer, 32); i++)
            Printf("argument %s\n", L(L(answer, 36), 8 * i + 4));
    } else if (kind == 1) {
        Printf("font %s %ld style %ld\n", L(answer, 8), W(answer, 12), B(answer, 14));
    } else {
        Printf("mode %lx %ldx%ldx%ld\n", L(answer, 0), L(answer, 4), L(answer, 8), W(answer, 12));
    }
}

void test(void)
{
    static u32 hook[5] = {0, 0, refuse};
    open_libraries();
    u32 asl = OpenLibrary("asl.library", 38), which = argument();
    u32 screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, HIRES, SA(26), &(u16){0xffff});
    u32 window = OpenWindowTags(WA_CustomScreen, screen, WA_Flags, BACKDROP | BORDERLESS, WA_IDCMP, 8);
    u32 *tags[] = {
        [FILE] = TAGS(INITIAL_DRAWER, "SYS:Data", PATTERN, "~(#?.bak)", HOOK_FUNC, starts_with_b, FLAGS, 0x81),
        [MULTIPLE] = TAGS(INITIAL_DRAWER, "SYS:Data", ASL(45), 1),
        [DRAWERS] = TAGS(INITIAL_DRAWER, "SYS:Data", ASL(47), 1),
        [FONT] = TAGS(FLAGS, 15),
        [MODE] = TAGS(ASL(100), HIRES, ASL(109), 1, ASL(110), 1, ASL(111), 1, ASL(112), 1, ASL(113), 1),
        [NO_MODE] = TAGS(ASL(122), hook),
        [SAVE] = TAGS(INITIAL_DRAWER, "RAM:", INITIAL_FILE, "Game", ASL(44), 1),
    };
    u32 kind = which == FONT ? 1 : which == MODE || which == NO_MODE ? 2 : 0;
    u32 requester = CALL(asl, -48, .d0 = kind, .a0 = TAGS(TITLE, "Choose", WINDOW, window, ASL(43), 1));
    if (CALL(asl, -60, .a0 = requester, .a1 = tags[which]))
        print(kind, requester);
    else
        Printf("error %ld\n", IoErr());
    CALL(asl, -54, .a0 = requester);
    EQUAL(L(screen, 4), window);
    EQUAL(L(window, 0), 0);
    CloseWindow(window);
    CloseScreen(screen);
}
