/* Expects to be started by Workbench.
   Prints its arguments, its stack's size and the tool type SAY of its last argument. */
#include "check.h"

void test(void)
{
    static char name[100];
    u32 process = FindTask(0), port = process + 92, icons = OpenLibrary("icon.library", 0);
    if (L(process, 172) || Output()) {
        DOS(-948, .d1 = "from a shell\n");
        return;
    }
    EXEC(-384, .a0 = port);
    u32 startup = EXEC(-372, .a0 = port), argument = L(startup, 36) - 8, console = DOS(-30, .d1 = "CON:", .d2 = 1006);
    DOS(-300, .d1 = console);
    for (u32 i = 0; i < L(startup, 28) && L(startup, 20) == port; i++) {
        argument += 8;
        DOS(-402, .d1 = L(argument, 0), .d2 = name, .d3 = sizeof name);
        Printf("%s %s, ", (u32)name, L(argument, 4));
    }
    DOS(-126, .d1 = L(argument, 0));
    u32 icon = CALL(icons, -78, .a0 = L(argument, 4));
    u32 said = icon ? CALL(icons, -96, .a0 = L(icon, 54), .a1 = "SAY") : 0;
    Printf("%ld, %s\n", L(process, 62) - L(process, 58), said ? said : (u32)"nothing");
    DOS(-36, .d1 = console);
    Forbid();
    EXEC(-378, .a1 = startup);
}
