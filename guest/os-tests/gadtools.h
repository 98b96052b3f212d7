/* What the tests of gadtools.library share. */
#include "screens.h"

static u32 gadtools, screen, visual_info;
#define GT(...) CALL(gadtools, __VA_ARGS__)
#define GT_TAG(number) (0x80080000 + (number))
#define SHORT(address, offset) ((short)W(address, offset))

static inline void open_screen(void)
{
    static u16 pens[] = {0xffff};
    open_libraries();
    gadtools = OpenLibrary("gadtools.library", 40);
    screen = OpenScreenTags(SA_DisplayID, HIRES, SA_Depth, 2, SA_Height, 200, SA(26), pens, SA_Quiet, 1);
    visual_info = GT(-126, .a0 = screen);
}

static inline void close_screen(void)
{
    GT(-132, .a0 = visual_info);
    CloseScreen(screen);
    CloseLibrary(gadtools);
}
