/* Patches of Intuition's and graphics.library's vectors see what the OS opens and asks on a program's behalf. */
#include "screens.h"

/* Code that counts its calls, and then goes on to the function that it replaces or returns a number. */
struct patch {
    u16 add;
    u32 counter;
    u16 opcode;
    u32 operand;
    u16 rts;
    u32 calls, old, base;
    short offset;
};

static struct patch *install(u32 base, short offset, s32 answer)
{
    struct patch *patch = AllocMem(sizeof *patch, MEMF_CLEAR);
    u32 old = L(base + offset, 2);
    *patch = (struct patch){0x52b9, &patch->calls, answer < 0 ? 0x4ef9 : 0x203c, answer < 0 ? old : (u32)answer, 0x4e75,
                            .base = base, .offset = offset};
    patch->old = EXEC(-420, .a1 = base, .a0 = offset, .d0 = patch);
    return patch;
}

static u32 calls_of(struct patch *patch)
{
    EXEC(-420, .a1 = patch->base, .a0 = patch->offset, .d0 = patch->old);
    return patch->calls;
}

static void a_patch_can_refuse_the_workbench(void)
{
    u8 buffer[40];
    struct patch *patch = install(intuition, -210, 0);
    EQUAL(INT(-510), 0);
    EQUAL(OpenWindowTags(WA_Width, 50, WA_Height, 50), 0);
    EQUAL(INT(-426, .a0 = buffer, .d0 = sizeof buffer, .d1 = 1), 0);
    EQUAL(calls_of(patch), 3);
    EQUAL(L(intuition, 60), 0);
}

static void the_old_functions_see_the_new(void)
{
    struct patch *screens = install(intuition, -198, -1), *windows = install(intuition, -204, -1);
    struct patch *views = install(graphics, -222, -1), *closing = install(intuition, -66, -1);
    u32 window = OpenWindowTags(WA_Width, 50);
    EQUAL(L(window, 8), 50 << 16 | (IS_NTSC ? 200 : 256));
    TEXT(L(L(window, 46), 26), "Workbench Screen");
    EQUAL(L(graphics, 34), intuition + 34);
    EQUAL(INT(-78), 0);
    CloseWindow(window);
    CHECK(INT(-78));
    EQUAL(calls_of(screens) << 4 | calls_of(windows), 0x11);
    CHECK(calls_of(views) && calls_of(closing));
}

static void a_patch_can_answer_requesters(void)
{
    u32 easy[] = {20, 0, 0, "Body", "Yes|No"}, text[5] = {0};
    struct patch *old = install(intuition, -360, 1), *new = install(intuition, -594, 1);
    struct patch *handler = install(intuition, -600, -1), *freeing = install(intuition, -372, -1);
    EQUAL(INT(-348, .a1 = text, .a2 = text, .a3 = text), 1);
    EQUAL(INT(-588, .a1 = easy), 1);
    EQUAL(calls_of(old) << 12 | calls_of(new) << 8 | calls_of(handler) << 4 | calls_of(freeing), 0x1122);
}

static void a_screen_turns_the_display_on(void)
{
    W(CUSTOM, 0x96) = 0x100;
    u32 screen = OpenScreenTags(SA_Height, 20);
    CHECK(W(CUSTOM, 2) & 0x100);
    W(CUSTOM, 0x96) = 0x100;
    GFX(-222, .a1 = intuition + 34);
    CHECK(W(CUSTOM, 2) & 0x100);
    CloseScreen(screen);
}

void test(void)
{
    open_libraries();
    a_patch_can_refuse_the_workbench();
    the_old_functions_see_the_new();
    a_patch_can_answer_requesters();
    a_screen_turns_the_display_on();
}
