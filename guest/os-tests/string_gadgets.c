/* String and integer gadgets. */
#include "user.h"

struct string {
    char *buffer, *undo;
    short position, size, first, undo_position, length, shown, left, top;
    u32 extension, number, key_map;
};
enum { A = 0x20, S, D, Q = 0x10, X = 0x32, MINUS = 0x0b, BACKSPACE = 0x41, TAB, RETURN = 0x44, DEL = 0x46 };
enum { FORWARD = 0x4e, BACK, HELP = 0x5f };

static u32 old_hook;

/* Refuses an s, and ends at a d with its own code. */
static u32 own_edit(u32 work, u32 message)
{
    note('0' + L(message, 0));
    if (L(message, 0) == 1 && W(work, 24) == 's')
        L(work, 30) &= ~1;
    if (L(message, 0) == 1 && W(work, 24) == 'd')
        L(work, 30) |= 2, W(work, 24) = 99;
    return 1;
}

static u32 global_edit(u32 work, u32 message)
{
    note('g');
    return call_vector(L(old_hook, 8), &(struct registers){.a0 = old_hook, .a1 = message, .a2 = work});
}

void test(void)
{
    char text[8] = "ad", undo[8], digits[12] = "", third[8] = "", work[8];
    u32 hook[5] = {0, 0, hook_entry, own_edit}, global[5] = {0, 0, hook_entry, global_edit};
    u32 extension[9] = {0, 0x01020103, 0x80, hook, work};
    struct string s[] = {{text, undo, .size = 8}, {digits, .size = 12}, {third, .size = 8, .extension = extension}};
    struct gadget g[] = {
        {g + 1, 20, 20, 40, 8, TABCYCLE, RELVERIFY, STRGADGET, .info = s, .id = 0},
        {g + 2, 20, 40, 96, 8, TABCYCLE, RELVERIFY | 0x800 | 0x400, STRGADGET, .info = s + 1, .id = 1},
        {0, 20, 60, 80, 8, STRINGEXTEND, RELVERIFY, STRGADGET, .info = s + 2, .id = 2},
    };
    open_screen();
    open_window(0, g);
    EQUAL(s[0].length, 2), EQUAL(pen(90, 60), 2);

    click(30, 23), key(S, 0);
    TEXT(text, "asd"), EQUAL(s[0].position, 2), CHECK(g[0].flags & SELECTED), TEXT(heard(), "");
    CHECK(!ActivateGadget(g + 1, 0));
    key(BACK, SHIFT), key(DEL, 0), key(FORWARD, 0), key(A, SHIFT), key(FORWARD, SHIFT), key(BACKSPACE, 0);
    TEXT(text, "sA");
    /* The cursor stands on an empty cell. */
    CHECK(pen(20 + 16, 20)), EQUAL(pen(20 + 24, 20), 0);
    key(X, RAMIGA);
    TEXT(text, "");
    key(Q, RAMIGA);
    TEXT(text, "ad");
    key(FORWARD, SHIFT);
    for (int i = 0; i < 4; i++)
        key(S, 0);
    EQUAL(s[0].first, 2);
    key(S, 0), key(D, 0);
    TEXT(text, "adsssss"), EQUAL(s[0].length, 7);
    key(BACK, SHIFT);
    EQUAL(s[0].first, 0);

    key(TAB, 0);
    TEXT(heard(), "u0"), EQUAL(last_code, 9), CHECK(g[1].flags & SELECTED), CHECK(!(g[0].flags & SELECTED));
    key(MINUS, 0), key(4, 0), key(A, 0), key(MINUS, 0), key(2, 0);
    TEXT(digits, "-42"), EQUAL(s[1].number, -42), CHECK(pen(20 + 95, 40));
    for (int i = 0; i < 8; i++)
        key(9, 0);
    EQUAL(s[1].number, -429999999);
    key(TAB, 0);
    TEXT(heard(), "u1"), CHECK(g[0].flags & SELECTED);
    key(RETURN, 0), key(A, 0);
    TEXT(heard(), "u0k");

    /* A click elsewhere ends a gadget in silence, and is not lost. */
    CHECK(ActivateGadget(g, 0));
    click(200, 100);
    TEXT(heard(), "bb"), CHECK(!(g[0].flags & SELECTED));

    old_hook = INT(-492, .a0 = global);
    click(22, 62), key(A, 0), key(S, 0);
    EQUAL(pen(90, 60), 3);
    key(D, 0);
    TEXT(notes(), "2g1g1g1"), TEXT(third, "ad"), TEXT(heard(), "u2"), EQUAL(last_code, 99), EQUAL(pen(90, 60), 2);
    EQUAL(INT(-492, .a0 = old_hook), global);
    CHECK(ActivateGadget(g + 2, 0)), key(HELP, 0);
    TEXT(heard(), "u2"), EQUAL(last_code, HELP);

    CHECK(ActivateGadget(g, 0));
    CloseWindow(window);
    CHECK(!(g[0].flags & SELECTED));
    CloseScreen(screen);
}
