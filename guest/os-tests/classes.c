/* BOOPSI's classes, objects, images and connections. The expected values are those of the autodocs and includes. */
#include "boopsi.h"

#define FindClass(name) INT(-672, .a0 = name)
#define MakeClass(name, super_name, super, size) INT(-678, .a0 = name, .a1 = super_name, .a2 = super, .d0 = size)
#define FreeClass(class) INT(-714, .a0 = class)
#define PIXEL(x, y) GFX(-318, .a1 = rp, .d0 = x, .d1 = y)
enum { SHADOW = 1, SHINE, FILL };

/* A dispatcher that logs each method as a letter, from N for OM_NEW, and passes it to the superclass. */
extern char spy_entry[];
asm(".text\nspy_entry: move.l %a1,-(%sp); move.l %a2,-(%sp); move.l %a0,-(%sp); jsr spy; lea 12(%sp),%sp; rts");
static u32 heard[2];
u32 spy(u32 class, u32 object, u32 message)
{
    u32 method = L(message, 0);
    note(method == OM_NEW ? 'N' : method == OM_DISPOSE ? 'X' :
         method == OM_UPDATE ? 'U' : method == IM_DRAW ? 'D' : '.');
    if (method == OM_UPDATE)
        heard[0] = L(L(message, 4), 0), heard[1] = L(L(message, 4), 4);
    return coerce(L(class, 24), object, message);
}

static u32 spy_on(const char *name, const char *super_name)
{
    u32 class = MakeClass(name, super_name, 0, 6);
    L(class, 8) = spy_entry;
    return class;
}

static void classes(void)
{
    u32 images = FindClass("imageclass"), subclasses = L(images, 40), class = spy_on("spy", "imageclass");
    EQUAL(L(FindClass("frbuttonclass"), 24), FindClass("buttongclass"));
    EQUAL(W(class, 32), 20);
    EQUAL(L(images, 40), subclasses + 1);
    EQUAL(FindClass("spy"), 0);
    INT(-684, .a0 = class);
    EQUAL(MakeClass("spy", "rootclass", 0, 0), 0);
    u32 object = NewObject(0, "spy", IA_Left, -3, IA_Width, 7), list[3];
    EQUAL(L(object, -4), class);
    EQUAL((short)W(object, 8), -1);
    EQUAL(attribute(object, IA_Left), -3);
    EQUAL(attribute(object, GA_ID), 0xdead);
    EQUAL(INT(-624, .a0 = object, .d0 = 3 << 16), 1);
    EQUAL(INT(-624, .a0 = object, .d0 = 4 << 16), 0);
    new_list((u32)list);
    DoMethod(object, OM_ADDTAIL, (u32)list);
    u32 cursor = L(list, 0);
    EQUAL(INT(-666, .a0 = &cursor), object);
    EQUAL(INT(-666, .a0 = &cursor), 0);
    EQUAL(FreeClass(class), 0);
    EQUAL(FindClass("spy"), 0);
    DisposeObject(object);
    TEXT(notes(), "N.....X");
    EQUAL(FreeClass(class), 1);
    EQUAL(L(images, 40), subclasses);
}

static void connections(void)
{
    u32 class = spy_on(0, "icclass"), *map = TAGS(5, 6), *to_top = TAGS(5, PGA_Top);
    u32 model = NewObject(0, "modelclass", 0), listener = NewObject(class, 0, ICA_TARGET, model);
    u32 prop = NewObject(0, "propgclass", PGA_Total, 30, PGA_Visible, 10);
    SetAttrs(model, ICA_TARGET, listener, ICA_MAP, map);
    DoMethod(model, OM_ADDMEMBER, NewObject(0, "icclass", ICA_TARGET, prop, ICA_MAP, to_top));
    DoMethod(model, OM_NOTIFY, (u32)TAGS(5, 10), 0, 0);
    /* The listener's answer comes back to the model, which does not pass it on again. */
    TEXT(notes(), "NU");
    EQUAL(heard[0], 6);
    EQUAL(heard[1], 10);
    EQUAL(attribute(prop, PGA_Top), 10);
    EQUAL(W(L(prop, 34), 4), 0x7fff);
    SetAttrs(prop, PGA_Top, 99);
    EQUAL(attribute(prop, PGA_Top), 20);
    DisposeObject(model), DisposeObject(listener), DisposeObject(prop);
    TEXT(notes(), "X");
    EQUAL(L(FindClass("icclass"), 44), 0);
    EQUAL(FreeClass(class), 1);
}

static void gadgets(u32 info)
{
    u32 first = 0, frame = NewObject(0, "frameiclass", 0), group = NewObject(0, "groupgclass", GA_Left, 10, GA_Top, 20);
    u32 string = NewObject(0, "strgclass", GA_Previous, &first, STRINGA_MaxChars, 4, STRINGA_TextVal, "Amiga",
                           GA_RelWidth, -9);
    EQUAL(first, string);
    EQUAL(W(string, 12) & 0x8020, 0x8020);
    EQUAL(W(string, 16), 5);
    TEXT(attribute(string, STRINGA_TextVal), "Ami");
    SetAttrs(string, STRINGA_LongVal, -12);
    TEXT(attribute(string, STRINGA_TextVal), "-12");
    u32 button = NewObject(0, "frbuttonclass", GA_Image, frame, GA_Text, "Five!", GA_DrawInfo, info, GA_Left, 1,
                           GA_Height, 30);
    CHECK(W(button, 8) > 5 * 8 && W(button, 8) < 7 * 8);
    DoMethod(group, OM_ADDMEMBER, button);
    EQUAL(W(group, 10), 30);
    SetAttrs(group, GA_Left, 50);
    EQUAL(L(button, 4), 51 << 16 | 20);
    DisposeObject(group), DisposeObject(string), DisposeObject(frame);
}

static void images(u32 rp, u32 info)
{
    static u16 stripes = 0xaaaa, contents[4] = {10, 10, 20, 8}, around[4] = {0, 0, 30, 20};
    u32 frame = NewObject(0, "frameiclass", IA_Width, 20, IA_Height, 10, IA_FrameType, 1);
    DrawImageState(rp, frame, 0, 0, 0, info);
    EQUAL(PIXEL(1, 5), SHINE), EQUAL(PIXEL(2, 5), 0), EQUAL(PIXEL(18, 5), SHADOW), EQUAL(PIXEL(9, 9), SHADOW);
    DoMethod(frame, IM_DRAWFRAME, rp, 0, 1, info, 40 << 16 | 12);
    EQUAL(PIXEL(1, 5), SHADOW), EQUAL(PIXEL(18, 5), FILL), EQUAL(PIXEL(39, 5), SHINE), EQUAL(PIXEL(40, 5), 0);
    INT(-630, .a0 = rp, .a1 = frame);
    EQUAL(PIXEL(19, 5), 0), EQUAL(PIXEL(20, 5), FILL);
    DoMethod(frame, IM_FRAMEBOX, (u32)contents, (u32)around, info, 1);
    EQUAL(L(around, 0), 5 << 16 | 4);

    u32 class = spy_on(0, "fillrectclass"), rect = NewObject(class, 0, IA_FGPen, 1, IA_BGPen, 2, IA_APattern, &stripes);
    L(frame, 16) = rect;
    INT(-114, .a0 = rp, .a1 = frame, .d0 = 100, .d1 = 0);
    EQUAL(PIXEL(150, 30), 1), EQUAL(PIXEL(151, 30), 2);
    DisposeObject(rect), DisposeObject(frame), FreeClass(class);
    TEXT(notes(), "NDX");

    EQUAL(NewObject(0, "sysiclass", SYSIA_Which, 0), 0);
    for (u32 which = 0; which < 19; which++) {
        u32 image = NewObject(0, "sysiclass", SYSIA_Which, which, SYSIA_DrawInfo, info);
        EQUAL(image != 0, which < 4 || which == 5 || (which >= 10 && which < 18));
        DrawImageState(rp, image, which << 5, 50, 0, 0);
        DrawImageState(rp, image, which << 5, 70, 1, 0);
        if (which == 14)
            EQUAL(PIXEL(which << 5, 55), SHINE);
        DisposeObject(image);
    }
}

void test(void)
{
    open_libraries();
    u32 screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, HIRES, SA_Quiet, 1, SA(26), &(u16){0xffff});
    u32 window = OpenWindowTags(WA_CustomScreen, screen, WA_Flags, BORDERLESS), info = GetScreenDrawInfo(screen);
    EQUAL(NewObject(0, "button.gadget", 0), 0);
    Delay(2);
    u32 free = AvailMem(0);
    classes();
    connections();
    gadgets(info);
    images(L(window, 50), info);
    EQUAL(AvailMem(0), free);
}
