/* Window frames and title bars, and working their gadgets. The sizes are those of a hires screen with topaz 8. */
#include "user.h"

enum { SIZING = 1, DRAGBAR = 2, DEPTH = 4, CLOSE = 8, SIMPLE = 0x40, GZZ = 0x400 };
enum { SIZEVERIFY = 1, NEWSIZE, REFRESH = 4, CLOSEWINDOW = 0x200, CHANGEWINDOW = 0x2000000 };
enum { WA_MinWidth = WA(15), WA_MinHeight, WA_MaxWidth, WA_MaxHeight, WA_ScreenTitle = WA(12) };
enum { BACKGROUND, SHADOW, SHINE, FILL };

static u32 classes(void)
{
    u32 all = 0;
    for (u32 message; (message = GetMsg(L(window, 86))); ReplyMsg(message))
        all |= L(message, 20);
    return all;
}

static void drag(int x, int y, int dx, int dy)
{
    point(x, y), button(LEFT), point(x + dx, y + dy), button(LEFT | UP);
}

static void open_framed(u32 flags)
{
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Left, WINDOW_X, WA_Top, WINDOW_Y, WA_Width, 200, WA_Height, 60,
                            WA_Title, "Title", WA_ScreenTitle, "Mine", WA_MinWidth, 100, WA_MinHeight, 30,
                            WA_MaxWidth, 220, WA_MaxHeight, -1, WA_IDCMP,
                            NEWSIZE | REFRESH | CLOSEWINDOW | CHANGEWINDOW, WA_Flags,
                            ACTIVATE | SIZING | DRAGBAR | DEPTH | CLOSE | flags);
}

static void the_frame_has_bevels_and_system_gadgets(void)
{
    u32 types = 0;
    for (struct gadget *gadget = L(window, 62); gadget; gadget = gadget->next)
        types |= (gadget->type >> 15) << (gadget->type >> 4 & 15);
    EQUAL(types, 1 << 1 | 1 << 2 | 1 << 4 | 1 << 6 | 1 << 8);
    EQUAL(L(window, 54), 0x040b1202);
    TEXT(L(screen, 22), "Mine");
    EQUAL(pen(0, 30) << 12 | pen(1, 30) << 8 | pen(3, 30) << 4 | pen(4, 30), SHINE << 12 | FILL << 8 | SHADOW << 4);
    EQUAL(pen(182, 30) << 8 | pen(190, 30) << 4 | pen(199, 30), SHINE << 8 | FILL << 4 | SHADOW);
}

static void closing_needs_the_release_over_the_gadget(void)
{
    drag(8, 5, 50, 20);
    EQUAL(classes(), 0);
    point(8, 5), button(LEFT);
    EQUAL(pen(0, 5), SHADOW);
    button(LEFT | UP);
    EQUAL(pen(0, 5), SHINE);
    EQUAL(classes(), CLOSEWINDOW);
}

static void dragging_sizing_and_zooming(void)
{
    drag(100, 5, 30, 10);
    EQUAL(L(window, 4), (WINDOW_X + 30) << 16 | (WINDOW_Y + 10));
    EQUAL(classes(), CHANGEWINDOW);
    EQUAL(pen(0, 30), BACKGROUND);
    drag(130, 15, -30, -10);
    point(100, 5), button(LEFT), point(150, 50), button(RIGHT), button(RIGHT | UP), button(LEFT | UP);
    EQUAL(L(window, 4), WINDOW_X << 16 | WINDOW_Y);
    EQUAL(pen(50, 80), BACKGROUND);
    drag(195, 55, 100, 10);
    EQUAL(L(window, 8), 220 << 16 | 70);
    EQUAL(classes() & NEWSIZE, NEWSIZE);
    EQUAL(pen(190, 30) << 4 | pen(210, 30), FILL);
    click(220 - 35, 5);
    EQUAL(L(window, 8), 100 << 16 | 30);
    click(100 - 35, 5);
    EQUAL(L(window, 8), 220 << 16 | 70);
    classes();
}

static void sizing_waits_for_the_reply(void)
{
    u16 press[11] = {0, 0, 0x0200, LEFT, 0x8000};
    INT(-150, .a0 = window, .d0 = SIZEVERIFY);
    point(215, 65);
    SendIO(order(input, 11, 0, sizeof press, press));
    Delay(3);
    EQUAL(CheckIO(input), 0);
    EQUAL(classes(), SIZEVERIFY);
    WaitIO(input);
    point(195, 55), button(LEFT | UP);
    EQUAL(L(window, 8), 200 << 16 | 60);
    INT(-150, .a0 = window, .d0 = REFRESH);
}

static void the_depth_gadget_uncovers_and_repairs(void)
{
    INT(-354, .a0 = window), INT(-366, .a0 = window, .d0 = 1);
    u32 cover = OpenWindowTags(WA_CustomScreen, screen, WA_Top, 40, WA_Width, 100, WA_Height, 30, WA_Flags, ACTIVATE);
    EQUAL(pen(190, 30), BACKGROUND);
    TEXT(L(screen, 22), "Screen");
    click(190, 5);
    EQUAL(L(screen, 224), L(window, 124));
    EQUAL(pen(1, 30), FILL);
    EQUAL(classes(), REFRESH);
    click(190, 5);
    EQUAL(L(screen, 224), L(cover, 124));
    CloseWindow(cover);
}

static void screens_are_dragged_and_sent_back(void)
{
    u32 other = OpenScreenTags(SA_Behind, 1, SA_Height, 30);
    drag(300, 4 - WINDOW_Y, 0, 40);
    EQUAL(W(screen, 10), 40);
    drag(300, 4 - WINDOW_Y, 0, -40);
    EQUAL(W(screen, 10), 0);
    click(630 - WINDOW_X, 4 - WINDOW_Y);
    EQUAL(L(intuition, 60), other);
    CloseScreen(other);
}

static void a_large_screen_scrolls_at_its_edge(void)
{
    screen = OpenScreenTags(SA_Width, 400, SA_Overscan, 1, SA(25), 1);
    send(2, 0, 0xff, 0x8000, 2000 << 16);
    EQUAL((short)W(screen, 8), -80);
    send(2, 0, 0xff, 0x8000, (u32)-2000 << 16);
    EQUAL(W(screen, 8), 0);
    CloseScreen(screen);
}

void test(void)
{
    open_libraries();
    input = opened("input.device", 0);
    screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, HIRES, SA_Title, "Screen", SA(26), (u16[]){0xffff});
    u32 info = INT(-690, .a0 = screen);
    EQUAL(L(L(info, 22), 4), 15 << 16 | 8);
    EQUAL(L(L(info, 26), 4), 23 << 16 | 8);
    open_framed(SIMPLE);
    the_frame_has_bevels_and_system_gadgets();
    closing_needs_the_release_over_the_gadget();
    dragging_sizing_and_zooming();
    sizing_waits_for_the_reply();
    the_depth_gadget_uncovers_and_repairs();
    CloseWindow(window);
    open_framed(GZZ);
    the_frame_has_bevels_and_system_gadgets();
    closing_needs_the_release_over_the_gadget();
    CloseWindow(window);
    screens_are_dragged_and_sent_back();
    CHECK(CloseScreen(screen));
    a_large_screen_scrolls_at_its_edge();
}
