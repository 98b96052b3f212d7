/* Keys for the tests of consoles, which go down input.device's chain as the keyboard's do. */
#include "requests.h"

enum { KEY_A = 0x20, KEY_B = 0x35, KEY_C = 0x33, KEY_D = 0x22, KEY_BACKSLASH = 0x0d };
enum { KEY_BACKSPACE = 0x41, KEY_RETURN = 0x44, KEY_UP = 0x4c, KEY_LEFT = 0x4f, KEY_F1 = 0x50 };
enum { WITH_SHIFT = 1 << 8, WITH_CONTROL = 8 << 8 };

/* Each stroke is a raw code, with its qualifier in the high byte. */
#define TYPE(...) type((u16[]){__VA_ARGS__, 0})

static void type(const u16 *strokes)
{
    static u32 input;
    if (!input)
        input = opened("input.device", 0);
    for (; *strokes; strokes++) {
        u16 event[11] = {[2] = 0x100, *strokes & 0xff, *strokes >> 8};
        DoIO(order(input, 11, 0, 22, event));
    }
}
