/* Asks for things that are not there, and then gives up or goes on. Each letter of its arguments is one act. */
#include "check.h"

void test(void)
{
    static u16 request[24];
    u32 base = 0;
    for (const char *act = arguments; *act != '\n'; act++) {
        switch (*act) {
        case 'l': base = OpenLibrary("absent.library", 0); break;
        case 'L':
            while (!OpenLibrary("absent.library", 0)) {}
            break;
        case 'k': DOS(-948, .d1 = "\x9b p\x1b[0m"); break;
        case '*':
            /* ActiveScreen, WindowToFront(NULL) and ClearMenuStrip(NULL) */
            DOS(-30, .d1 = "*", .d2 = 1005), base = OpenLibrary("intuition.library", 0);
            CHECK(L(base, 56)), CALL(base, -312), CALL(base, -54);
            break;
        case 'r': OpenLibrary("rexxsyslib.library", 0); break;
        case 'V': OpenLibrary("graphics.library", 45); break;
        case 'v': OpenLibrary("graphics.library", 39); break;
        case 'd': EXEC(-444, .a0 = "narrator.device", .a1 = request); break;
        case 's': DOS(-150, .d1 = "Runtime.code"); break;
        case 'S': DOS(-150, .d1 = "Game:Runtime.code"); break;
        case 'M': AllocMem(3000000, 0); break;
        case 'C': AllocMem(900000, MEMF_CHIP); break;
        case 'm':
            for (u32 size = 8 << 20; !AllocMem(size, 0); size >>= 1) {}
            break;
        case 'p': DOS(-948, .d1 = "Working\n"); break;
        case 'c': DOS(-948, .d1 = "I need absent.library\n"); break;
        case 'n': DOS(-948, .d1 = "Not enough chip RAM\n"); break;
        case 't': Delay(50); break;
        case 'w': Wait(0); break;
        case 'o': CALL(OpenLibrary("intuition.library", 0), -606, .a1 = (u32[]){0x8000006a, 0x200, 0}); break;
        case 'x': CALL(base, -30); break;
        case 'f': DOS(-144, .d1 = 20); break;
        }
    }
}
