/* Menus, worked with the mouse and the keys. Their window has the old look: detail pen 0 and block pen 1. */
#include "user.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

struct item {
    u32 next;
    short left, top, width, height;
    u16 flags;
    u32 excludes, fill, select_fill;
    char command;
    u32 subs;
    u16 next_select;
};
enum { CHECKIT = 1, ITEMTEXT, COMMSEQ = 4, TOGGLE = 8, ENABLED = 0x10, HIGHCOMP = 0x40, CHECKED = 0x100 };
enum { PLAIN = ITEMTEXT | ENABLED | HIGHCOMP, MENUPICK = 0x100, MENUVERIFY = 0x2000, MENUHELP = 0x1000000 };
#define NUMBER(menu, item, sub) ((sub) << 11 | (item) << 5 | (menu))
enum { NOSUB = 31, MENUNULL = 0xffff };

static u16 label[10] = {0, 0, 20, 1};
static struct item subs[] = {
    {subs + 1, 90, 0, 80, 10, PLAIN | CHECKIT | CHECKED, 2, label},
    {0, 90, 10, 80, 10, PLAIN | CHECKIT, 1, label},
};
static struct item items[] = {
    {items + 1, 0, 0, 120, 10, PLAIN | COMMSEQ, 0, label, 0, 'Q'},
    {items + 2, 0, 10, 120, 10, PLAIN | CHECKIT | TOGGLE, 0, label},
    {items + 3, 0, 20, 120, 10, PLAIN & ~ENABLED, 0, label},
    {0, 0, 30, 120, 10, PLAIN, 0, label, 0, 0, subs},
};
static u16 menu[15] = {0, 0, 40, 0, 60, 0, 1};

static void over(int x, int y) { point(x - WINDOW_X, y - WINDOW_Y); }
static u32 screen_pen(int x, int y) { return pen(x - WINDOW_X, y - WINDOW_Y); }
static void over_item(int item) { over(80, 17 + 10 * item); }
static void pull_down(void) { over(60, 5), button(RIGHT); }

static u32 code_of(u32 class)
{
    u32 message = GetMsg(L(window, 86)), code = message && L(message, 20) == class ? W(message, 24) : -1;
    if (message)
        ReplyMsg(message);
    return code;
}

static u32 let_go(void)
{
    button(RIGHT | UP);
    return code_of(MENUPICK);
}

/* The layers are locked while menus show, so only the screen's own rastport can be read. */
static void what_a_menu_covers_is_restored(void)
{
    fill(L(window, 50), 3, 0, 0, 299, 149);
    pull_down();
    EQUAL(screen_pen(160, 27), 1);
    over_item(1);
    EQUAL(screen_pen(160, 27), 2);
    EQUAL(let_go(), NUMBER(0, 1, NOSUB));
    EQUAL(screen_pen(160, 27), 3);
    EQUAL(items[1].flags & CHECKED, CHECKED);
    EQUAL(items[1].next_select, MENUNULL);
}

static void disabled_items_and_parents_are_not_chosen(void)
{
    pull_down(), over_item(2);
    EQUAL(let_go(), MENUNULL);
    pull_down(), over_item(3);
    EQUAL(let_go(), MENUNULL);
}

static void clicks_choose_several_items(void)
{
    pull_down(), over_item(1), button(LEFT), button(LEFT | UP);
    over_item(3), over(180, 57);
    EQUAL(let_go(), NUMBER(0, 1, NOSUB));
    EQUAL(items[1].next_select, NUMBER(0, 3, 1));
    EQUAL(subs[1].next_select, MENUNULL);
    EQUAL(items[1].flags & CHECKED, 0);
    EQUAL(subs[0].flags & CHECKED, 0);
    EQUAL(subs[1].flags & CHECKED, CHECKED);
}

static void keys_choose_and_ask_for_help(void)
{
    key(0x10, RAMIGA);
    EQUAL(code_of(MENUPICK), NUMBER(0, 0, NOSUB));
    pull_down(), over_item(2), key(0x5f, 0), button(RIGHT | UP);
    EQUAL(code_of(MENUHELP), NUMBER(0, 2, NOSUB));
    EQUAL(code_of(MENUPICK), -1);
}

static void a_program_can_refuse_its_menus(void)
{
    u16 press[11] = {0, 0, 0x0200, RIGHT, 0x8000};
    INT(-150, .a0 = window, .d0 = MENUPICK | MENUVERIFY | 8);
    over(60, 5);
    SendIO(order(input, 11, 0, sizeof press, press));
    WaitPort(L(window, 86));
    u32 message = GetMsg(L(window, 86));
    EQUAL(L(message, 20) << 16 | W(message, 24), MENUVERIFY << 16 | 1);
    W(message, 24) = 2;
    ReplyMsg(message);
    WaitIO(input);
    EQUAL(screen_pen(160, 27), 3);
    button(RIGHT | UP);
    EQUAL(code_of(8), RIGHT | UP);
    INT(-150, .a0 = window, .d0 = MENUPICK);
}

static void menus_can_be_lent(void)
{
    u32 panel = OpenWindowTags(WA_CustomScreen, screen, WA_Top, 180, WA_Height, 20, WA_Flags, ACTIVATE);
    INT(-804, .a0 = panel, .a1 = window);
    pull_down(), over_item(0);
    EQUAL(let_go(), NUMBER(0, 0, NOSUB));
    CloseWindow(panel);
}

void test(void)
{
    open_screen();
    L(label, 12) = L(menu, 14) = "Item";
    L(menu, 18) = items;
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Left, WINDOW_X, WA_Top, WINDOW_Y, WA_Width, 300, WA_Height, 150,
                            WA_IDCMP, MENUPICK | MENUHELP, WA_Flags, ACTIVATE, WA(0x2f), 1);
    INT(-264, .a0 = window, .a1 = menu);
    u32 available = AvailMem(MEMF_CHIP);
    what_a_menu_covers_is_restored();
    disabled_items_and_parents_are_not_chosen();
    clicks_choose_several_items();
    keys_choose_and_ask_for_help();
    /* The last message is freed when the next is sent. */
    BETWEEN(available - AvailMem(MEMF_CHIP), 0, 64);
    a_program_can_refuse_its_menus();
    menus_can_be_lent();
    INT(-54, .a0 = window);
    CloseWindow(window);
    CloseScreen(screen);
}
