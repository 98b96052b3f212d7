/* A game that saves, as its command line says. A NAME with a colon is a file, and any other is an item of the NVRAM.
     set NAME TEXT     store it, and print NAME=TEXT       get NAME        print NAME=TEXT, or NAME=missing
     open FILE TEXT    start the file afresh, and leave it open
     edit FILE TEXT    write over its start, and leave it open
     wait N            sleep for N frames                  loop NAME N     for ever: set a count, and sleep */
#include "../os-tests/check.h"

enum { OLDFILE = 1005, NEWFILE = 1006, ITEM_TENS = 2 };
static char line[1024], *next = line;
static u32 nonvolatile;

static char *take_word(void)
{
    char *word = next;
    while (*next > ' ')
        next++;
    if (*next)
        *next++ = 0;
    return word;
}

static u32 take_number(void)
{
    u32 value;
    char *word = take_word();
    DOS(-816, .d1 = word, .d2 = &value);
    return value;
}

static int is_file(const char *name)
{
    while (*name && *name != ':')
        name++;
    return *name;
}

static void report(const char *name, const char *text)
{
    Printf("%s=%s\n", (u32)name, (u32)text);
}

static u32 start_writing(const char *name, u32 mode, const char *text)
{
    u32 file = DOS(-30, .d1 = name, .d2 = mode), size = 0;
    while (text[size])
        size++;
    if (file)
        DOS(-48, .d1 = file, .d2 = text, .d3 = size);
    return file;
}

static void set(const char *name, const char *text)
{
    static char item[10 * ITEM_TENS];
    u32 file = 0, failed = 0;
    for (u32 at = 0, more = 1; at < sizeof item - 1; at++)
        more = item[at] = more ? text[at] : 0;
    if (!is_file(name))
        failed = CALL(nonvolatile, -42, .a0 = "Test", .a1 = name, .a2 = item, .d0 = ITEM_TENS);
    else if (!(file = start_writing(name, NEWFILE, text)) || !DOS(-36, .d1 = file))
        failed = 1;
    report(name, failed ? "failed" : text);
}

static void get(const char *name)
{
    static char text[64];
    u32 found = is_file(name) ? DOS(-30, .d1 = name, .d2 = OLDFILE) : CALL(nonvolatile, -30, .a0 = "Test", .a1 = name);
    if (found && is_file(name)) {
        s32 size = DOS(-42, .d1 = found, .d2 = text, .d3 = sizeof text - 1);
        text[size < 0 ? 0 : size] = 0;
        DOS(-36, .d1 = found);
        found = (u32)text;
    }
    report(name, found ? (char *)found : "missing");
}

static void count_for_ever(const char *name, u32 pause)
{
    static char count[] = "000000";
    for (;; Delay(pause)) {
        char *digit = count + 5;
        while (*digit == '9')
            *digit-- = '0';
        ++*digit;
        set(name, count);
    }
}

void test(void)
{
    nonvolatile = OpenLibrary("nonvolatile.library", 40);
    for (u32 at = 0; at < argument_length && at < sizeof line - 1; at++)
        line[at] = arguments[at];
    for (char verb; (verb = *take_word());) {
        char *name = verb == 'w' ? 0 : take_word();
        if (verb == 'w')
            Delay(take_number());
        else if (verb == 's')
            set(name, take_word());
        else if (verb == 'g')
            get(name);
        else if (verb == 'l')
            count_for_ever(name, take_number());
        else
            start_writing(name, verb == 'o' ? NEWFILE : OLDFILE, take_word());
    }
}
