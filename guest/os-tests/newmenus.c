/* gadtools.library's menus and bevel boxes. */
#include "gadtools.h"

enum { NM_END, NM_TITLE, NM_ITEM, NM_SUB, NM_IGNORE = 64, IM_ITEM = 130, NM_BARLABEL = -1 };
enum { CHECKIT = 1, ITEMTEXT = 2, COMMSEQ = 4, ITEMENABLED = 0x10, HIGHCOMP = 0x40, CHECKED = 0x100 };
enum { GTMN_TextAttr = GT_TAG(49), GTMN_FrontPen, GTBB_Recessed, GT_VisualInfo, GTMN_FullMenu = GT_TAG(62) };
enum { GTMN_SecondaryError = GT_TAG(63), GTMN_NewLookMenus = GT_TAG(67), GTBB_FrameType = GT_TAG(77) };
enum { LEFT = 4, TOP = 6, WIDTH = 8, HEIGHT = 10, FLAGS = 12 };

struct new_menu {
    u8 type;
    const char *label, *key;
    u16 flags;
    u32 exclude, user_data;
};
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static u32 error;
#define CreateMenus(array, ...) GT(-48, .a0 = array, .a1 = TAGS(GTMN_SecondaryError, &error, __VA_ARGS__))
#define FreeMenus(menu) GT(-54, .a0 = menu)
#define LayoutMenus(menu, ...) GT(-66, .a0 = menu, .a1 = visual_info, .a2 = TAGS(__VA_ARGS__))

static void strip(void)
{
    static u16 image[10] = {0, 0, 40, 30};
    static const struct new_menu array[] = {
        {NM_TITLE, "Project", 0, 0, 0, 11},
        {NM_ITEM, "Open", "O", 0, 0, 22},
        {NM_ITEM | NM_IGNORE, "Unseen"},
        {NM_ITEM, NM_BARLABEL},
        {NM_ITEM, "Print"},
        {NM_SUB, "Draft", 0, CHECKIT | CHECKED, 2, 33},
        {NM_SUB, "Fine", "Alt-F", COMMSEQ | ITEMENABLED},
        {NM_TITLE, "Brush", 0, 1},
        {IM_ITEM, (char *)image},
        {NM_END},
    };
    u32 project = CreateMenus(array, GTMN_FrontPen, 3), brush = L(project, 0);
    u32 open = L(project, 18), bar = L(open, 0), print = L(bar, 0), draft = L(print, 28), fine = L(draft, 0);
    CHECK(!error && !L(brush, 0) && !L(print, 0) && !L(fine, 0));
    CHECK(L(project, 30) == 11 && L(open, 34) == 22 && L(draft, 34) == 33 && L(draft, 14) == 2);
    CHECK(W(project, FLAGS) == 1 && W(brush, FLAGS) == 0);
    EQUAL(W(open, FLAGS), ITEMTEXT | COMMSEQ | ITEMENABLED | HIGHCOMP);
    EQUAL(W(draft, FLAGS), ITEMTEXT | CHECKIT | CHECKED | ITEMENABLED | HIGHCOMP);
    EQUAL(W(fine, FLAGS), ITEMTEXT | HIGHCOMP);
    EQUAL(W(bar, FLAGS) & (ITEMTEXT | ITEMENABLED), 0);
    EQUAL(B(open, 26), 'O');
    TEXT(L(L(open, 18), 12), "Open");
    TEXT(L(L(L(fine, 18), 16), 12), "Alt-F");
    EQUAL(L(L(brush, 18), 18), image);
    EQUAL(INT(-144, .a0 = project, .d0 = 1 << 11 | 2 << 5), fine);

    CHECK(LayoutMenus(project, 0));
    EQUAL(B(L(open, 18), 0), 3);
    CHECK(W(project, WIDTH) >= 7 * 8 && W(brush, LEFT) >= W(project, LEFT) + W(project, WIDTH));
    CHECK(W(open, WIDTH) >= 5 * 8 + 27 + 8 && W(open, WIDTH) == W(print, WIDTH) && W(open, HEIGHT) >= 8);
    CHECK(W(bar, TOP) == W(open, HEIGHT) && W(print, TOP) == W(bar, TOP) + W(bar, HEIGHT));
    CHECK(W(draft, LEFT) > 0 && W(draft, LEFT) < W(print, WIDTH) && W(L(draft, 18), 4) >= 19);
    CHECK(W(L(brush, 18), HEIGHT) >= 30);
    CHECK(LayoutMenus(project, GTMN_NewLookMenus, 1));
    EQUAL(B(L(open, 18), 0), 1);
    u32 absent[] = {(u32)"absent.font", 8 << 16};
    CHECK(!LayoutMenus(project, GTMN_TextAttr, absent));
    FreeMenus(project);
}

static void limits(void)
{
    static struct new_menu array[72] = {{NM_TITLE, "Long"}, {NM_SUB, "Orphan"}};
    CHECK(!CreateMenus(array, 0) && error == 2);
    for (int i = 1; i <= 70; i++)
        array[i] = (struct new_menu){NM_ITEM, "Item"};
    CHECK(!CreateMenus(array + 1, GTMN_FullMenu, 1) && error == 2);
    u32 first = CreateMenus(array + 1, 0), count = 0, outside = 0;
    EQUAL(error, 1);
    CHECK(GT(-60, .a0 = first, .a1 = visual_info));
    for (u32 item = first; item; item = L(item, 0), count++)
        outside += 11 + SHORT(item, TOP) + W(item, HEIGHT) > 200 || SHORT(item, LEFT) + W(item, WIDTH) > 640;
    CHECK(count == 63 && !outside);
    FreeMenus(first);
    FreeMenus(0);
}

#define PIXEL(x, y) GFX(-318, .a1 = screen + 84, .d0 = x, .d1 = y)
#define DrawBevelBox(...) \
    GT(-120, .a0 = screen + 84, .d0 = 20, .d1 = 30, .d2 = 40, .d3 = 20, .a1 = TAGS(GT_VisualInfo, visual_info, __VA_ARGS__))

static void bevel_boxes(void)
{
    fill(screen + 84, 3, 0, 20, 99, 59);
    DrawBevelBox(0);
    CHECK(PIXEL(21, 40) == 2 && PIXEL(40, 30) == 2 && PIXEL(58, 40) == 1 && PIXEL(40, 49) == 1);
    CHECK(PIXEL(22, 40) == 3 && PIXEL(60, 40) == 3 && PIXEL(40, 50) == 3 && B(screen + 84, 25) == 3);
    DrawBevelBox(GTBB_Recessed, 0);
    CHECK(PIXEL(21, 40) == 1 && PIXEL(58, 40) == 2);
    DrawBevelBox(GTBB_FrameType, 2);
    CHECK(PIXEL(21, 40) == 2 && PIXEL(23, 40) == 1 && PIXEL(24, 40) == 3);
}

void test(void)
{
    open_screen();
    EQUAL(GT(-126, .a0 = 0), 0);
    u32 before = AvailMem(0);
    strip();
    limits();
    bevel_boxes();
    EQUAL(AvailMem(0), before);
    close_screen();
}
