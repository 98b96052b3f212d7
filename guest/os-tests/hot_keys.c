/* commodities.library: a broker with a hot key, a translator and a custom object, in front of a window. */
#include "user.h"

static u32 commodities, port;
#define CX(...) CALL(commodities, __VA_ARGS__)
#define CreateCxObj(type, first, second) CX(-30, .d0 = type, .a0 = first, .a1 = second)
#define AttachCxObj(head, object) CX(-84, .a0 = head, .a1 = object)
enum { FILTER = 1, SEND = 3, SIGNAL, TRANSLATE, BROKER, CUSTOM_OBJECT = 8, LALT = 0x10, RALT = 0x20 };
enum { KEY_A = 0x20, KEY_S, KEY_D, KEY_F1 = 0x50 };

static u32 new_broker(u32 *error)
{
    u16 new[13] = {5 << 8, [7] = 3};
    L(new, 2) = "Test", L(new, 20) = port;
    return CX(-36, .a0 = new, .d0 = error);
}

static u32 filter(u32 broker, const char *description, u32 action)
{
    u32 filter = CreateCxObj(FILTER, description, 0);
    AttachCxObj(broker, filter), AttachCxObj(filter, action);
    return filter;
}

/* The type and the ID of the next message. */
static u32 told(void)
{
    u32 message = GetMsg(port), answer = message ? CX(-138, .a0 = message) << 16 | CX(-150, .a0 = message) : 0;
    if (message)
        ReplyMsg(message);
    return answer;
}

static void swallow(u32 message, u32 object)
{
    note('0' + CX(-150, .a0 = message));
    note('0' + CX(-60, .a0 = object));
    CX(-168, .a0 = message);
}

static void expressions(void)
{
    u16 ix[6], event[11] = {0};
    CHECK(CX(-174, .d0 = 'A', .a0 = event));
    EQUAL(L(event, 6), KEY_A << 16 | SHIFT);
    EQUAL(CX(-132, .a0 = "shift a", .a1 = ix), 0);
    CHECK(CX(-204, .a0 = event, .a1 = ix));
    EQUAL(CX(-132, .a0 = "a", .a1 = ix), 0);
    EQUAL(CX(-204, .a0 = event, .a1 = ix), 0);
    EQUAL(CX(-132, .a0 = "a a", .a1 = ix), -1);
    EQUAL(CX(-132, .a1 = ix), -2);
}

void test(void)
{
    u32 error;
    u16 letter[11] = {0, 0, 0x0100, KEY_D};
    open_screen();
    open_window(0, 0);
    commodities = OpenLibrary("commodities.library", 38), port = EXEC(-666);
    expressions();

    u32 broker = new_broker(&error), hot_key = filter(broker, "ctrl alt f1", CreateCxObj(SEND, port, 7));
    AttachCxObj(hot_key, CreateCxObj(SIGNAL, FindTask(0), 15)), AttachCxObj(hot_key, CreateCxObj(TRANSLATE, 0, 0));
    filter(broker, "a", CreateCxObj(TRANSLATE, letter, 0));
    filter(broker, "s", CreateCxObj(CUSTOM_OBJECT, swallow, 5));
    EQUAL(CX(-66, .a0 = filter(broker, "nonsense", 0)), 2 | 4);
    key(KEY_F1, CONTROL | RALT);
    EQUAL(told(), 0);
    EQUAL(CX(-42, .a0 = broker, .d0 = 1), 0);
    key(KEY_F1, CONTROL | RALT), key(KEY_F1, CONTROL);
    EQUAL(told(), 0x20 << 16 | 7);
    EQUAL(told(), 0);
    CHECK(EXEC(-306, .d1 = 1 << 15) & 1 << 15);

    key(KEY_A, 0);
    TEXT(heard(), "k");
    EQUAL(last_code, 'd');
    key(KEY_S, 0);
    TEXT(heard(), "");
    TEXT(notes(), "58");
    CX(-180, .a0 = letter);
    Delay(2);
    TEXT(heard(), "k");

    EQUAL(new_broker(&error), 0);
    EQUAL(error, 2);
    EQUAL(told(), 0x40 << 16 | 25);
    CX(-54, .a0 = broker);
    key(KEY_A, 0), heard();
    EQUAL(last_code, 'a');
    CloseWindow(window);
    CloseScreen(screen);
}
