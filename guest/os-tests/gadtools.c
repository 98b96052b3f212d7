/* Every kind of GadTools gadget, worked through input.device.
   With an argument, their sizes and numbers are extreme. */
#include "gadtools.h"

enum { GENERIC, BUTTON, CHECKBOX, INTEGER, LISTVIEW, MX, NUMBER, CYCLE, PALETTE, SCROLLER, SLIDER = 11, STRING, TEXT_KIND };
enum { GTCB_Checked = GT_TAG(4), GTLV_Top, GTLV_Labels, GTLV_ReadOnly, GTMX_Labels = GT_TAG(9), GTMX_Active, GTTX_Text };
enum { GTTX_CopyText = GT_TAG(12), GTNM_Number, GTCY_Labels, GTCY_Active, GTPA_Depth, GTPA_Color };
enum { GTPA_IndicatorWidth = GT_TAG(19), GTSC_Top = GT_TAG(21), GTSC_Total, GTSC_Visible, GTSL_Min = GT_TAG(38) };
enum { GTSL_Max = GT_TAG(39), GTSL_Level, GTSL_MaxLevelLen, GTSL_LevelFormat, GTSL_LevelPlace, GTSL_DispFunc };
enum { GTST_String = GT_TAG(45), GTST_MaxChars, GTIN_Number, GTLV_ShowSelected = GT_TAG(53), GTLV_Selected };
enum { GTTX_Border = GT_TAG(57), GTNM_Border, GTSC_Arrows, GT_Underscore = GT_TAG(64), GTTX_Justification = GT_TAG(74) };
enum { GTNM_Format = GT_TAG(75), GTLV_MakeVisible = GT_TAG(78), GTLV_CallBack = GT_TAG(83) };
enum { GA_Disabled = 0x8003000e, GA_Immediate = 0x80030015, GA_RelVerify, PGA_Freedom = 0x80031001 };
enum { MOVE = 0x10, DOWN = 0x20, UP = 0x40, LBUTTON = 0x68, RBUTTON, RELEASED = 0x80 };

static u32 window, first, last, request, qualifier;
static u32 button, checkbox, integer, listview, hooked, mx, number, cycle, palette, scroller, slider, upright, string, text;

static u32 create(u32 kind, u16 left, u16 top, u16 width, u16 height, const char *label, u32 *tags)
{
    u16 new[15] = {left, top, width, height};
    L(new, 8) = (u32)label, W(new, 16) = kind, L(new, 22) = visual_info, L(new, 26) = 100 + kind;
    return last = GT(-30, .d0 = kind, .a0 = last, .a1 = new, .a2 = tags);
}

#define SET(gadget, ...) GT(-42, .a0 = gadget, .a1 = window, .a3 = TAGS(__VA_ARGS__))
static u32 get(u32 gadget, u32 tag)
{
    u32 value = 0xbad;
    GT(-174, .a0 = gadget, .a1 = window, .a3 = TAGS(tag, &value));
    return value;
}

static void event(u32 class, u32 code, void *address)
{
    u16 event[11] = {0, 0, class, code, qualifier};
    L(event, 10) = (u32)address;
    W(request, 28) = 11, L(request, 36) = 22, L(request, 40) = (u32)event;
    EXEC(-456, .a1 = request);
}

static void point(u32 x, u32 y) { event(0x1301, 0xff, (u32[]){screen, x << 16 | y}); }
static void mouse(u32 code) { event(0x200, code, 0); }
static void press(u32 x, u32 y) { point(x, y), mouse(LBUTTON); }
static void release(void) { mouse(LBUTTON | RELEASED); }
static void click(u32 x, u32 y) { press(x, y), release(); }
static void key(u32 code) { event(0x100, code, 0), event(0x100, code | RELEASED, 0); }

/* The class and the code of the next message, if it comes from this gadget. */
static u32 next(u32 gadget)
{
    u32 message = GT(-72, .a0 = L(window, 86));
    u32 result = !message ? 0 : L(message, 28) == gadget ? L(message, 20) << 16 | W(message, 24) : 0xbad;
    GT(-78, .a1 = message);
    return result;
}
#define HEARS(gadget, class, code) EQUAL(next(gadget), (class) << 16 | (u16)(code))
#define SILENCE() EQUAL(next(0), 0)

static u32 pixel(u32 x, u32 y) { return GFX(-318, .a1 = L(window, 50), .d0 = x, .d1 = y); }
static u32 ink(u32 left, u32 y, u32 width)
{
    u32 count = 0;
    while (width--)
        count += pixel(left + width, y) == 1;
    return count;
}

static u32 last_level, last_slider, last_state, last_top;
static s32 doubled(u32 gadget, short level) { return last_slider = gadget, 2 * (last_level = level); }

/* It notes the second item, and leaves all of them to GadTools. */
static u32 nodes[20][4], list[3];
u32 draw_item(u32 node, u32 message)
{
    if (L(message, 0) == 0x202 && node == (u32)nodes[1])
        last_state = L(message, 20), last_top = W(message, 14);
    return 1;
}
extern char item_hook[];
asm("item_hook: move.l %a1,-(%sp)\n move.l %a2,-(%sp)\n bsr draw_item\n addq.l #8,%sp\n rts");

static void create_all(void)
{
    static const char *choices[] = {"_One", "T_wo", "Three", 0};
    static const char *speeds[] = {"Slow", "Medium", "Fast", 0};
    static u32 hook[5] = {0, 0, (u32)item_hook};
    static char names[20][8], copied[] = "Copied";
    new_list((u32)list);
    for (int i = 0; i < 20; i++) {
        L(names[i], 0) = 0x4974656d, W(names[i], 4) = 0x2041 + i, L(nodes[i], 10) = (u32)names[i];
        EXEC(-246, .a0 = list, .a1 = nodes[i]);
    }
    last = GT(-114, .a0 = &first);
    button = create(BUTTON, 80, 10, 100, 14, "_Press", TAGS(GT_Underscore, '_', GA_Immediate, 1));
    checkbox = create(CHECKBOX, 80, 30, 0, 0, "Check", 0);
    cycle = create(CYCLE, 80, 45, 100, 14, "Cycle", TAGS(GTCY_Labels, speeds, GTCY_Active, 1));
    mx = create(MX, 80, 65, 0, 0, 0, TAGS(GTMX_Labels, choices, GT_Underscore, '_'));
    integer = create(INTEGER, 80, 100, 100, 14, "Integer", TAGS(GTIN_Number, -4));
    number = create(NUMBER, 80, 120, 100, 12, "Number", TAGS(GTNM_Border, 1, GTNM_Format, "$%lx", GTNM_Number, 255));
    text = create(TEXT_KIND, 80, 140, 100, 12, "Text", TAGS(GTTX_Border, 1, GTTX_Text, copied, GTTX_CopyText, 1));
    copied[0] = 0;
    palette = create(PALETTE, 80, 175, 100, 16, "Palette", TAGS(GTPA_Depth, 2, GTPA_IndicatorWidth, 20));
    string = create(STRING, 0, 0, 150, 14, 0, TAGS(GTST_MaxChars, 7));
    listview = create(LISTVIEW, 200, 20, 150, 87, "List", TAGS(GTLV_Labels, list, GTLV_ShowSelected, string));
    hooked = create(LISTVIEW, 370, 20, 150, 44, 0, TAGS(GTLV_Labels, list, GTLV_ShowSelected, 0, GTLV_CallBack, hook));
    scroller = create(SCROLLER, 200, 120, 240, 10, 0, TAGS(GTSC_Total, 50, GTSC_Visible, 10, GTSC_Arrows, 16));
    slider = create(SLIDER, 200, 140, 208, 10, 0,
                    TAGS(GTSL_Min, -5, GTSL_Max, 4, GTSL_MaxLevelLen, 3, GTSL_LevelPlace, 2, GTSL_DispFunc, doubled));
    upright = create(SLIDER, 560, 20, 20, 84, "Up", TAGS(PGA_Freedom, 2, GTSL_Max, 9, GA_RelVerify, 1, GA_Immediate, 1));
}

static void buttons_and_choices(void)
{
    CHECK(W(button, 38) == BUTTON && L(button, 40) == 100 + BUTTON && L(checkbox, 8) == (26 << 16 | 11));
    TEXT(L(L(button, 26), 12), "Press");
    press(84, 15);
    HEARS(button, DOWN, 0);
    CHECK(pixel(84, 15) == 3 && pixel(80, 15) == 1);
    release();
    HEARS(button, UP, 0);
    CHECK(pixel(84, 15) == 0 && pixel(80, 15) == 2);
    click(90, 35);
    HEARS(checkbox, UP, 1);
    CHECK(W(checkbox, 12) & 0x80 && get(checkbox, GTCB_Checked) && ink(84, 35, 18));
    SET(checkbox, GTCB_Checked, 0);
    CHECK(!(W(checkbox, 12) & 0x80) && !ink(84, 35, 18));

    click(120, 50), click(120, 50);
    HEARS(cycle, UP, 2);
    HEARS(cycle, UP, 0);
    qualifier = 1, click(120, 50), qualifier = 0;
    HEARS(cycle, UP, 2);
    press(120, 50), point(10, 50), release();
    SET(cycle, GA_Disabled, 1);
    click(120, 50);
    SILENCE();
    CHECK(get(cycle, GA_Disabled) && ink(104, 46, 70) && get(cycle, GTCY_Active) == 2);
    SET(cycle, GA_Disabled, 0);
    EQUAL(ink(104, 46, 70), 0);

    click(88, 65 + 2 * 9 + 4);
    HEARS(mx, DOWN, 2);
    CHECK(pixel(88, 69) == 0 && pixel(88, 87) == 3);
    click(165, 183);
    HEARS(palette, UP, 3);
    CHECK(pixel(165, 183) == 3 && get(palette, GTPA_Color) == 3);
    SILENCE();
}

static void texts(void)
{
    TEXT(get(text, GTTX_Text), "Copied");
    CHECK(ink(84, 145, 40) && !ink(140, 145, 36));
    SET(text, GTTX_Text, "End", GTTX_Justification, 1);
    CHECK(!ink(84, 145, 40) && ink(140, 145, 36) && get(number, GTNM_Number) == 255);
    TEXT(L(L(integer, 34), 0), "-4");
    EQUAL(pixel(170, 106), 0);
    click(170, 106), key(2), key(0x44);
    HEARS(integer, UP, 0);
    CHECK(L(L(integer, 34), 28) == (u32)-42 && get(integer, GTIN_Number) == (u32)-42);
    SET(string, GTST_String, "Far too long");
    TEXT(get(string, GTST_String), "Far too");
}

static void listviews(void)
{
    CHECK(get(listview, GTLV_Selected) == ~0ul && pixel(300, 20 + 8 * 8 + 3) == 1 && W(string, 6) == 20 + 8 * 8 + 4 + 3);
    click(300, 22 + 2 * 8 + 4);
    HEARS(listview, UP, 2);
    TEXT(get(string, GTST_String), "Item C");
    CHECK(pixel(300, 42) == 3 && pixel(300, 34) == 0);
    click(342, 84);
    EQUAL(get(listview, GTLV_Top), 1);
    CHECK(pixel(300, 42) == 0 && pixel(300, 34) == 3);
    press(300, 26), mouse(RBUTTON), mouse(RBUTTON | RELEASED), release();
    SILENCE();
    SET(listview, GTLV_Top, 99);
    EQUAL(get(listview, GTLV_Top), 20 - 8);
    SET(listview, GTLV_MakeVisible, 4, GTLV_Selected, 5);
    EQUAL(get(listview, GTLV_Top), 4);
    TEXT(get(string, GTST_String), "Item F");
    SET(listview, GTLV_Labels, -1);
    click(300, 26);
    SILENCE();
    SET(listview, GTLV_Labels, list);
    press(300, 26), point(300, 150), Delay(15), release();
    CHECK(get(listview, GTLV_Top) > 4);
    HEARS(listview, UP, get(listview, GTLV_Top) + 7);

    CHECK(last_top == 30 && last_state == 0);
    click(450, 34);
    HEARS(hooked, UP, 1);
    CHECK(last_state == 1 && pixel(450, 34) == 3);
}

static void bars(void)
{
    click(430, 125);
    HEARS(scroller, DOWN, 1);
    SILENCE();
    click(380, 125);
    HEARS(scroller, DOWN, 10);
    SILENCE();
    press(260, 125), point(300, 125);
    HEARS(scroller, MOVE, 20);
    /* More moves than Intuition queues. */
    for (u32 x = 310; x < 500; x += 20)
        point(x, 125);
    release();
    HEARS(scroller, MOVE, 40);
    SILENCE();
    press(415, 125), Delay(30), release();
    CHECK(get(scroller, GTSC_Top) < 39);
    while (next(0))
        ;
    SET(scroller, GTSC_Total, 15);
    EQUAL(get(scroller, GTSC_Top), 5);

    CHECK(last_slider == slider && last_level == 0);
    click(210, 145);
    HEARS(slider, DOWN, -1);
    CHECK(last_level == (u32)-1 && get(slider, GTSL_Level) == (u32)-1 && ink(424, 141, 8));
    SET(slider, GTSL_Level, 9);
    CHECK(last_level == 4 && !ink(424, 141, 8) && pixel(400, 145) == 1);
    press(570, 99);
    HEARS(upright, DOWN, 0);
    point(570, 0), release();
    /* A program that uses GetMsg gets the same. */
    for (u32 class = MOVE; class <= UP; class <<= 2) {
        u32 message = GetMsg(L(window, 86));
        CHECK(message && L(message, 20) == class && W(message, 24) == 9 && L(message, 28) == upright);
        ReplyMsg(message);
    }
}

static s32 extreme(void)
{
    static const s32 values[16] = {0, 0, 1, 2, 3, 9, 20, 60, 60, 255, 256, 0x7fff, -0x8000, -1, -9, 0x7fffffff};
    static u32 state = 1;
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return values[state & 15];
}

static void extremes(void)
{
    /* The offsets of the tags that take a number. */
    static const u8 numeric[] = {5, 8, 10, 13, 15, 16, 17, 18, 21, 22, 23, 38, 39, 40, 41, 43, 47, 48, 54, 57, 59, 61, 68,
                                 69, 70, 71, 74, 78, 79, 80};
    static const char *labels[] = {"A", "B_", 0};
    static u32 tags[2 * sizeof numeric + 9] = {GTMX_Labels, (u32)labels, GTCY_Labels, (u32)labels, GTLV_Labels, (u32)list};
    for (u32 round = 0, kind = BUTTON; round < 120; round++, kind = kind == TEXT_KIND ? BUTTON : kind + 1 + (kind == SCROLLER)) {
        for (u32 i = 0; i < sizeof numeric; i++)
            tags[6 + 2 * i] = GT_TAG(numeric[i]), tags[7 + 2 * i] = extreme();
        tags[6 + 2 * sizeof numeric] = PGA_Freedom, tags[7 + 2 * sizeof numeric] = extreme();
        u32 context = last = GT(-114, .a0 = 0), gadget = create(kind, 0, 0, extreme(), extreme(), "Label", tags);
        CHECK(gadget);
        INT(-438, .a0 = window, .a1 = context, .d1 = 2);
        INT(-432, .a0 = gadget, .a1 = window, .d0 = 1);
        press(1, 1), point(70, 70), release();
        while (next(0))
            ;
        INT(-444, .a0 = window, .a1 = context, .d0 = 2);
        GT(-36, .a0 = context);
    }
}

/* FreeGadgets passes over a gadget of the program's own. */
static void memory_and_failures(void)
{
    static u32 own[40];
    u32 before = AvailMem(0);
    create_all();
    L(last, 0) = (u32)own, last = (u32)own;
    CHECK(create(GENERIC, 0, 0, 10, 10, "Plain", 0));
    CHECK(!create(10, 0, 0, 10, 10, 0, 0) && !create(BUTTON, 0, 0, 10, 10, 0, 0));
    GT(-36, .a0 = first);
    EQUAL(AvailMem(0), before);
}

void test(void)
{
    open_screen();
    request = EXEC(-654, .a0 = EXEC(-666), .d0 = 48);
    EXEC(-444, .a0 = "input.device", .a1 = request);
    create_all();
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Left, 0, WA_Top, 0, WA_Width, 640, WA_Height, 200, WA_Gadgets, first,
                            WA_IDCMP, MOVE | DOWN | UP, WA_Flags, BORDERLESS | ACTIVATE | RMBTRAP);
    GT(-84, .a0 = window);
    if (argument_length > 1)
        extremes();
    else
        buttons_and_choices(), texts(), listviews(), bars();
    CloseWindow(window);
    GT(-36, .a0 = first);
    memory_and_failures();
    close_screen();
}
