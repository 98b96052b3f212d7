/* Works gadgets and requesters whose numbers are seeded extremes. The argument is the seed. */
#include "user.h"

void *memset(void *memory, int value, unsigned size);
static u32 seed;

static u16 any(void)
{
    seed ^= seed << 13, seed ^= seed >> 17, seed ^= seed << 5;
    return seed >> 8;
}

static u16 extreme(void)
{
    static const u16 edges[] = {0, 1, 2, 0xffff, 0x7fff, 0x8000, 0xfff0, 300};
    return any() & 1 ? any() & 63 : edges[any() & 7];
}

void test(void)
{
    static char text[0x8000];
    static u16 info[18], knob[10], requester[56];
    static struct gadget g;
    seed = argument() << 16 | 0x9e37;
    open_screen();
    open_window(0, 0);
    for (int round = 0; round < 24; round++) {
        u16 type = (u16[]){BOOLGADGET, PROPGADGET, STRGADGET, STRGADGET}[any() & 3];
        g = (struct gadget){0, any() & 7, any() & 7, extreme(), extreme(), any() & 0x2e3, any() & 0xfff, type,
                            .info = info};
        memset(info, 0, sizeof info);
        for (int i = type == STRGADGET ? 4 : 0; i < 12; i++)
            info[i] = extreme();
        if (type == STRGADGET)
            L(info, 0) = text;
        if (type == PROPGADGET)
            g.render = knob, knob[0] = extreme(), knob[2] = any() & 63, knob[3] = any() & 63;
        int is_in_requester = !(any() & 3);
        if (is_in_requester) {
            for (int i = 2; i < 8; i++)
                requester[i] = extreme();
            L(requester, 16) = &g, requester[14] = any() & 0x47;
            INT(-240, .a0 = requester, .a1 = window);
        } else
            AddGList(&g), RefreshGList(&g);
        point(7, 7), button(LEFT), point(extreme(), extreme()), button(LEFT | UP);
        INT(-462, .a0 = &g, .a1 = window, .a2 = requester);
        for (int i = 0; i < 6; i++)
            key(any() & 1 ? any() & 0x3f : 0x40 | (any() & 15), any() & 9);
        heard();
        /* An ENDGADGET has taken its requester away. */
        int is_gone = is_in_requester && !L(window, 36);
        EQUAL((u16)RemoveGList(&g) == 0xffff, is_gone);
        INT(-120, .a0 = requester, .a1 = window);
    }
    CloseWindow(window);
    CloseScreen(screen);
}
