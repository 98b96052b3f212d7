/* Meets the boot shell's window in the way that its argument names, and says what it finds. */
#include "screens.h"

static void echo_lines(u32 file)
{
    char line[40];
    while (DOS(-336, .d1 = file, .d2 = line, .d3 = sizeof line))
        Printf("got %s", line);
    Printf("end of file\n", 0);
}

void test(void)
{
    open_libraries();
    u32 screen = 0;
    switch (*arguments) {
    case 'l':
        Flush(DOS(-54));
        echo_lines(DOS(-54));
        return;
    case 'c':
        echo_lines(DOS(-30, .d1 = "CON:0/0/300/80/Own/CLOSE", .d2 = 1005));
        return;
    case 'a': {
        u32 values[2] = {0}, parsed = DOS(-798, .d1 = "MODE,WORD", .d2 = values);
        Printf("got %s\n", values[1]);
        DOS(-858, .d1 = parsed);
        return;
    }
    case 's':
        screen = OpenScreenTags(SA_Depth, 1);
        break;
    case 'v':
        GFX(-222);
        break;
    case 'h':
        /* Takes the hardware, with a Copper list that ends at once. */
        screen = AllocMem(4, MEMF_CHIP);
        L(screen, 0) = 0xfffffffe, L(CUSTOM, 0x80) = screen;
        break;
    case 'q':
        /* Quietly waits for the shell to end. */
        Delay(20);
        Printf("%s\n", L(L(intuition, 60), 4) ? "still open" : "closed");
        return;
    }
    Printf("text\n", 0);
    u32 window = L(intuition, 52), is_in_front = screen ? L(intuition, 60) == screen : !L(graphics, 34);
    Printf("%s%s\n", window ? (char *)L(window, 32) : "no window", is_in_front ? ", behind" : "");
}
