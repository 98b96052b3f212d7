/* utility.library, expansion.library, and the condition codes of the maths libraries. */
#include "check.h"

enum { DONE, IGNORE, MORE, SKIP, A = 0x80000001, Bee, C, D };
enum { OVERFLOW = 2, ZERO = 4, NEGATIVE = 8 };
#define UTILITY(...) CALL(utility, __VA_ARGS__)
#define EXPANSION(...) CALL(expansion, __VA_ARGS__)
#define GetTagData(tag, list) UTILITY(-36, .d0 = tag, .d1 = -1, .a0 = list)

static u32 utility, expansion;

/* Calls the vector in A5, and keeps D1 and the condition codes. */
extern char observed[], hook_entry[];
volatile u32 d1, flags;
asm("observed: jsr (%a5); movem.l %d0-%d1,-(%sp); move.l 4.w,%a6; jsr -528(%a6)\n"
    "and.l #14,%d0; move.l %d0,flags; move.l (%sp)+,%d0; move.l (%sp)+,d1; rts\n"
    "hook_entry: move.l 16(%a0),%d0; add.l %a1,%d0; sub.l %a2,%d0; rts");
#define OBSERVE(base, offset, ...) \
    call_vector(observed, &(struct registers){.a6 = (base), .a5 = (base) + (offset), __VA_ARGS__})

static void tag_lists(void)
{
    u32 rest[] = {C, 0, A, 9, DONE}, list[] = {A, 1, IGNORE, 0, SKIP, 1, D, 4, Bee, 2, MORE, rest}, cursor = list;
    u32 order[] = {list, list + 8, rest, rest + 2, 0};
    for (int i = 0; i < 5; i++)
        EQUAL(UTILITY(-48, .a0 = &cursor), order[i]);
    EQUAL(UTILITY(-30, .d0 = C, .a0 = list), rest);
    CHECK(GetTagData(A, list) == 1 && GetTagData(D, list) == -1u && GetTagData(A, 0) == -1u);
    EQUAL(UTILITY(-42, .d0 = 0x104, .a0 = list, .a1 = (u32[]){Bee, 2, C, 4, D, 8, DONE}), 0x102);

    u32 clone = UTILITY(-72, .a0 = list), only[] = {Bee, C, DONE};
    CHECK(UTILITY(-90, .d0 = C, .a0 = only) && !UTILITY(-90, .d0 = A, .a0 = only));
    EQUAL(UTILITY(-96, .a0 = clone, .a1 = only, .d0 = 1), 2);
    CHECK(GetTagData(Bee, clone) == -1u && GetTagData(A, clone) == 1);
    UTILITY(-84, .a0 = clone, .a1 = list);
    UTILITY(-60, .a0 = clone, .a1 = (u32[]){Bee, D, C, DONE, DONE}, .d0 = 1);
    CHECK(GetTagData(D, clone) == 2 && L(clone, 16) == IGNORE && L(clone, 24) == A);
    UTILITY(-78, .a0 = clone);

    u32 changes[] = {A, 1, Bee, 7, DONE};
    UTILITY(-54, .a0 = changes, .a1 = list, .d0 = 1);
    CHECK(changes[0] == IGNORE && changes[2] == Bee && list[9] == 7);
    UTILITY(-186, .a0 = list, .a1 = (u32[]){C, 5, DONE});
    CHECK(rest[1] == 5 && list[1] == 1);
}

static void packing(void)
{
    /* A signed word at 0, bit 3 of the byte at 2, and after a new base an unsigned byte at 3 that is only packed. */
    u32 table[] = {A, 0x88000000, 0x18016002, -1, D, 0x40000003, 0}, packed = 0x0100, word = 0, bit = 0;
    EQUAL(UTILITY(-210, .a0 = &packed, .a1 = table, .a2 = (u32[]){A, -2, Bee, 1, C, 1, D, 0x177, DONE}), 3);
    EQUAL(packed, 0xfffe0977);
    EQUAL(UTILITY(-216, .a0 = &packed, .a1 = table, .a2 = (u32[]){A, &word, Bee, &bit, D, &bit, DONE}), 2);
    CHECK(word == -2u && bit);
}

static void named_objects(void)
{
    u32 space = UTILITY(-228, .a0 = "space", .a1 = (u32[]){4000, 1, 4003, 1, DONE}), message[5] = {0};
    u32 one = UTILITY(-228, .a0 = "One", .a1 = (u32[]){4001, 8, DONE}), twin = UTILITY(-228, .a0 = "ONE");
    CHECK(L(one, 0) && !L(twin, 0));
    CHECK(UTILITY(-222, .a0 = space, .a1 = one) && !UTILITY(-222, .a0 = space, .a1 = twin));
    EQUAL(UTILITY(-240, .a1 = "one"), 0);
    EQUAL(UTILITY(-240, .a0 = space, .a1 = "one"), one);
    EQUAL(UTILITY(-240, .a0 = space, .a2 = one), 0);
    TEXT(UTILITY(-252, .a0 = one), "One");
    EQUAL(UTILITY(-234, .a0 = one), 0);
    L(message, 14) = EXEC(-666);
    UTILITY(-264, .a0 = one, .a1 = message);
    EQUAL(B(message, 8), 0);
    UTILITY(-258, .a0 = one);
    CHECK(B(message, 8) == 7 && L(message, 10) == one && !UTILITY(-240, .a0 = space));
    UTILITY(-246, .a0 = one);
}

static void numbers_dates_and_text(void)
{
    CHECK(OBSERVE(utility, -150, .d0 = -7, .d1 = 2) == -3u && d1 == -1u);
    CHECK(OBSERVE(utility, -150, .d0 = 0x80000000, .d1 = -1) == 0x80000000 && d1 == 0);
    CHECK(OBSERVE(utility, -156, .d0 = -7, .d1 = 2) == 0x7ffffffc && d1 == 1);
    CHECK(OBSERVE(utility, -198, .d0 = -1, .d1 = 2) == -2u && d1 == -1u);
    CHECK(OBSERVE(utility, -204, .d0 = -1, .d1 = 2) == -2u && d1 == 1);
    EQUAL(UTILITY(-138, .d0 = -3, .d1 = 100000), -300000);

    /* Tuesday 29 February 2000, 12:34:56. */
    u16 date[7];
    UTILITY(-120, .d0 = 699366896, .a0 = date);
    CHECK(date[0] == 56 && date[1] == 34 && date[2] == 12 && date[3] == 29);
    CHECK(date[4] == 2 && date[5] == 2000 && date[6] == 2);
    EQUAL(UTILITY(-132, .a0 = date), 699366896);
    date[5] = 2100;
    EQUAL(UTILITY(-132, .a0 = date), 0);

    EQUAL(UTILITY(-162, .a0 = "\xc4pfel", .a1 = "\xe4PFEL"), 0);
    CHECK((s32)UTILITY(-162, .a0 = "ab", .a1 = "ABC") < 0 && !UTILITY(-168, .a0 = "abx", .a1 = "ABC", .d0 = 2));
    CHECK(UTILITY(-174, .d0 = 0xe9) == 0xc9 && UTILITY(-180, .d0 = 0xc9) == 0xe9);
    CHECK(UTILITY(-180, .d0 = 0xd7) == 0xd7 && UTILITY(-180, .d0 = '[') == '[' && UTILITY(-180, .d0 = 'a') == 'a');
    EQUAL(UTILITY(-102, .a0 = (u32[]){0, 0, hook_entry, 0, 100}, .a1 = 20, .a2 = 3), 117);
    CHECK(UTILITY(-270) != UTILITY(-270));
}

static void boards(void)
{
    /* The registers of a 128 KB board, product 7 of manufacturer $1234, written as a board's ROM holds them. */
    static const u8 rom[16] = {0xc2, 7, 0, 0, 0x12, 0x34};
    u8 board[80];
    for (u32 i = 0; i < 16; i++)
        EXPANSION(-114, .a0 = board, .d0 = i, .d1 = i ? ~rom[i] : rom[i]);
    u32 device = EXPANSION(-48);
    EQUAL(EXPANSION(-102, .a0 = board, .a1 = device), 0);
    EQUAL(EXPANSION(-60, .a0 = board, .a1 = device), 0);
    CHECK(L(device, 32) == 0xea0000 && L(device, 36) == 0x20000 && board[0x48] == 0xea);
    EQUAL(EXPANSION(-72, .d0 = -1, .d1 = -1), 0);
    EXPANSION(-30, .a0 = device);
    CHECK(EXPANSION(-72, .d0 = 0x1234, .d1 = -1) == device && !EXPANSION(-72, .d0 = -1, .d1 = 8));
    EQUAL(EXPANSION(-72, .a0 = device, .d0 = -1, .d1 = -1), 0);
    EXPANSION(-108, .a0 = device);
    EXPANSION(-84, .a0 = device);
    EQUAL(EXPANSION(-66, .a0 = 0xe80000), 0);
    EQUAL(EXPANSION(-72, .d0 = -1, .d1 = -1), 0);

    u32 binding[4] = {1, 2, 3, 4};
    EXPANSION(-120);
    EXPANSION(-132, .a0 = binding, .d0 = 8);
    CHECK(EXPANSION(-138, .a0 = binding, .d0 = 16) == 16 && binding[1] == 2 && binding[2] == 0);
    EXPANSION(-126);
}

static void dos_nodes(void)
{
    u32 node = EXPANSION(-144, .a0 = (u32[]){(u32)"XY0", "some.device", 3, 4, 2, 128, 77}), startup = 4 * L(node, 28);
    TEXT(4 * L(node, 40), "\3XY0");
    TEXT(4 * L(startup, 4), "\13some.device");
    CHECK(L(startup, 0) == 3 && L(startup, 12) == 4 && L(4 * L(startup, 8), 0) == 2 && L(4 * L(startup, 8), 8) == 77);
    EQUAL(EXPANSION(-150, .a0 = node), 1);
    /* LockDosList, FindDosEntry and UnLockDosList, for reading devices. */
    EQUAL(DOS(-684, .d1 = DOS(-654, .d1 = 5), .d2 = "xy0", .d3 = 4), node);
    DOS(-660, .d1 = 5);
    EQUAL(EXPANSION(-36, .a0 = EXPANSION(-144, .a0 = (u32[]){(u32)"XY0", "other.device", 0, 0, 0})), 0);
}

static void condition_codes(void)
{
    enum { ONE = 0x80000041, TWO = 0x80000042, LARGEST = 0xffffff7f };
    u32 ffp = OpenLibrary("mathffp.library", 0), doubles = OpenLibrary("mathieeedoubbas.library", 0);
    CHECK(OBSERVE(ffp, -66, .d0 = ONE, .d1 = ONE) == TWO && flags == 0);
    CHECK(OBSERVE(ffp, -72, .d0 = ONE, .d1 = TWO) == (ONE | 0x80) && flags == NEGATIVE);
    CHECK(OBSERVE(ffp, -72, .d0 = ONE, .d1 = ONE) == 0 && flags == ZERO);
    CHECK(OBSERVE(ffp, -78, .d0 = LARGEST, .d1 = TWO) == LARGEST && flags == OVERFLOW);
    CHECK(OBSERVE(ffp, -84, .d0 = 0, .d1 = 0x80) == 0 && flags == ZERO);
    CHECK(OBSERVE(ffp, -42, .d0 = ONE, .d1 = TWO) == 1 && flags == NEGATIVE);
    CHECK(OBSERVE(doubles, -42, .d0 = 0x3ff00000, .d2 = 0x3ff00000, .d3 = 1) == -1u && flags == NEGATIVE);
    CHECK(OBSERVE(doubles, -66, .d1 = 1, .d3 = 2) == 0 && d1 == 3 && flags == 0);
}

void test(void)
{
    utility = OpenLibrary("utility.library", 40);
    expansion = OpenLibrary("expansion.library", 40);
    tag_lists();
    packing();
    named_objects();
    numbers_dates_and_text();
    boards();
    dos_nodes();
    condition_codes();
}
