/* A user for the tests of gadgets, who works the mouse and the keys through input.device, and a window to do it in. */
#include "screens.h"

#include "requests.h"

struct gadget {
    u32 next;
    short left, top, width, height;
    u16 flags, activation, type;
    u32 render, select_render, text, hook, info;
    u16 id;
    u32 user_data, more_flags;
    short bounds[4];
};
enum { HBOX = 1, HIMAGE, HNONE, GADGIMAGE, RELBOTTOM = 8, RELRIGHT = 0x10, RELWIDTH = 0x20, SELECTED = 0x80 };
enum { DISABLED = 0x100, TABCYCLE = 0x200, STRINGEXTEND = 0x400, EXTENDED = 0x8000 };
enum { RELVERIFY = 1, IMMEDIATE, ENDGADGET = 4, FOLLOWMOUSE = 8, RIGHTBORDER = 0x10, TOGGLESELECT = 0x100 };
enum { BOOLGADGET = 1, PROPGADGET = 3, STRGADGET, CUSTOMGADGET, REQGADGET = 0x1000, GZZGADGET = 0x2000 };
enum { LEFT = 0x68, RIGHT, UP = 0x80, SHIFT = 1, CONTROL = 8, LAMIGA = 0x40, RAMIGA = 0x80 };
/* Buttons, movement, gadgets, requesters, closing, characters and help. */
enum { IDCMP = 0x8 | 0x10 | 0x20 | 0x40 | 0x80 | 0x200 | 0x1000 | 0x200000 | 0x4000000 };
enum { WINDOW_X = 10, WINDOW_Y = 20 };

#define AddGList(first) INT(-438, .a0 = window, .a1 = first, .d0 = -1, .d1 = -1)
#define RemoveGList(first) INT(-444, .a0 = window, .a1 = first, .d0 = -1)
#define RefreshGList(first) INT(-432, .a0 = first, .a1 = window, .d0 = -1)
#define ActivateGadget(gadget, requester) (u16) INT(-462, .a0 = gadget, .a1 = window, .a2 = requester)

static u32 screen, window, input, last_code, last_address;

/* Gives a C function the object and the message of a hook. */
extern char hook_entry[];
asm(".text\nhook_entry: move.l %a1,-(%sp); move.l %a2,-(%sp); move.l 12(%a0),%a0; jsr (%a0); addq.l #8,%sp; rts");

static inline void send(u8 class, u8 subclass, u16 code, u16 qualifier, u32 position)
{
    u16 event[11] = {0, 0, class << 8 | subclass, code, qualifier, position >> 16, position};
    DoIO(order(input, 11, 0, sizeof event, event));
}

/* Positions count from where the window first was. */
static inline void point(int x, int y)
{
    u16 pixel[] = {screen >> 16, screen, WINDOW_X + x, WINDOW_Y + y};
    send(0x13, 1, 0xff, 0, pixel);
}

static inline void button(u16 code) { send(2, 0, code, 0x8000, 0); }
static inline void click(int x, int y) { point(x, y), button(LEFT), button(LEFT | UP); }
static inline void key(u16 code, u16 qualifier) { send(1, 0, code, qualifier, 0), send(1, 0, code | UP, qualifier, 0); }

static inline u32 pen(int x, int y)
{
    return GFX(-318, .a1 = screen + 84, .d0 = WINDOW_X + x, .d1 = WINDOW_Y + y);
}

/* A letter for each waiting message, and then the number of its gadget if it has one. */
static inline const char *heard(void)
{
    static const struct { u32 class; char letter; } letters[] = {
        {0x8, 'b'}, {0x10, 'm'}, {0x20, 'd'}, {0x40, 'u'}, {0x80, 's'}, {0x200, 'x'}, {0x800, 'v'}, {0x1000, 'c'},
        {0x8000, 'i'}, {0x200000, 'k'}, {0x4000000, 'h'},
    };
    static char text[40];
    char *end = text;
    for (u32 message; (message = GetMsg(L(window, 86))); ReplyMsg(message)) {
        last_code = W(message, 24), last_address = L(message, 28);
        for (u32 i = 0; i < sizeof letters / sizeof *letters; i++)
            if (letters[i].class == L(message, 20))
                *end++ = letters[i].letter;
        if (L(message, 20) & 0x60)
            *end++ = '0' + W(last_address, 38);
    }
    *end = 0;
    return text;
}

static inline void open_window(u32 flags, u32 gadgets)
{
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Left, WINDOW_X, WA_Top, WINDOW_Y, WA_Width, 300, WA_Height, 150,
                            WA_IDCMP, IDCMP, WA_Flags, ACTIVATE | flags, WA_Gadgets, gadgets);
    Delay(2);
}

static inline void open_screen(void)
{
    open_libraries();
    input = opened("input.device", 0);
    screen = OpenScreenTags(SA_Quiet, 1, SA_Depth, 2, SA_DisplayID, HIRES);
}
