/* Prints all that a program can see without asking, as lines of `group.name=value` on the serial port, so that it runs
   the same under a ROM. Numbers are in hexadecimal. tests/os/entry.rs says what they should be. */
#include "../check.h"
#include "fields.h"

enum { CIAA = 0xbfe001, CIAB = 0xbfd000, CHILD_DONE = 0x1000 };
u32 entry_registers[16];
extern char child_segment[];
static const char *group;
static u32 parent;

static void put(const char *text)
{
    while (*text) {
        while (!(W(CUSTOM, 0x18) & 0x2000)) {}
        W(CUSTOM, 0x30) = 0x100 | (u8)*text++;
    }
}

static void text(const char *name, const char *value)
{
    put(group), put("."), put(name), put("="), put(value ? value : ""), put("\n");
}

static const char *hex(u32 value)
{
    static char digits[9];
    char *first = digits + 8;
    do
        *--first = "0123456789abcdef"[value & 15];
    while (value >>= 4);
    return first;
}

static void number(const char *name, u32 value)
{
    text(name, hex(value));
}

static void numbered(u32 index, u32 value)
{
    put(group), put("."), put(hex(index)), put("="), put(hex(value)), put("\n");
}

static void bstr(const char *name, u32 string)
{
    char copy[256] = "";
    if (string)
        __builtin_memcpy(copy, (char *)(string << 2) + 1, B(string << 2, 0));
    text(name, copy);
}

static void fields(u32 base, const struct field *field)
{
    number("address", base);
    for (u32 at; at = field->offset, field->name; field++)
        number(field->name, field->size == 1 ? B(base, at) : field->size == 2 ? W(base, at) : L(base, at));
}

static void library(const char *name, u32 base, const struct field *table)
{
    group = name;
    fields(base, table);
    number("lib_Version", W(base, 20));
    number("lib_NegSize", W(base, 16));
    number("lib_PosSize", W(base, 18));
}

/* Each node's priority and type, by its name. */
static void list(const char *name, u32 header)
{
    group = name;
    number("lh_Type", B(header, 12));
    Forbid();
    for (u32 node = L(header, 0); L(node, 0); node = L(node, 0))
        number(L(node, 10) ? (char *)L(node, 10) : "unnamed", B(node, 9) << 8 | B(node, 8));
    Permit();
}

static void process(const char *name)
{
    static const char names[16][3] = {"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7",
                                      "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sp"};
    u32 task = FindTask(0), segments = L(task, 128) << 2;
    group = name;
    for (int i = 0; i < 16; i++)
        number(names[i], entry_registers[i]);
    number("4(sp)", L(entry_registers[15], 4));
    text("ln_Name", (char *)L(task, 10));
    number("ln_Type", B(task, 8));
    number("ln_Pri", B(task, 9));
    number("mp_SigBit", B(task, 92 + 15));
    number("pr_SegList[0]", L(segments, 0));
    number("pr_SegList[3]", L(segments, 12));
    fields(task, task_fields);
    fields(task, process_fields);
}

void child(void)
{
    process("child");
    number("segment", (u32)child_segment);
    Forbid();
    Signal(parent, CHILD_DONE);
}

static void cia(const char *name, u32 chip, const char *resource)
{
    group = name;
    number("pra", B(chip, 0));
    number("prb", B(chip, 0x100));
    number("ddra", B(chip, 0x200));
    number("ddrb", B(chip, 0x300));
    number("cra", B(chip, 0xe00));
    number("crb", B(chip, 0xf00));
    number("icr_mask", (u8)CALL(EXEC(-498, .a1 = resource), -18, .d0 = 0));
    u8 tod = B(chip, 0x800);
    u32 timers = B(chip, 0x400) << 24 | B(chip, 0x500) << 16 | B(chip, 0x600) << 8 | B(chip, 0x700);
    Delay(2);
    number("tod_runs", tod != B(chip, 0x800));
    timers ^= B(chip, 0x400) << 24 | B(chip, 0x500) << 16 | B(chip, 0x600) << 8 | B(chip, 0x700);
    number("a_timer_runs", timers != 0);
}

static void hardware(void)
{
    group = "chips";
    number("dmacon", W(CUSTOM, 2) & 0x7ff);
    number("intena", W(CUSTOM, 0x1c));
    number("adkcon", W(CUSTOM, 0x10));
    number("potinp", W(CUSTOM, 0x16) & 0xff00);
    number("cacr", EXEC(-648, .d0 = 0, .d1 = 0));
    cia("ciaa", CIAA, "ciaa.resource");
    cia("ciab", CIAB, "ciab.resource");
    group = "vector";
    for (u32 vector = 0; vector < 48; vector++)
        numbered(vector, L(0, 4 * vector));
    group = "iv_Code";
    for (u32 i = 0; i < 16; i++)
        numbered(i, L(SysBase, 84 + 12 * i + 4));
}

static void exec(void)
{
    static const struct field lists[] = {{"MemList", 322, 0}, {"ResourceList", 336, 0}, {"DeviceList", 350, 0},
        {"IntrList", 364, 0}, {"LibList", 378, 0}, {"PortList", 392, 0}, {"TaskReady", 406, 0}, {"TaskWait", 420, 0},
        {"SoftInts", 434, 0}, {"SemaphoreList", 532, 0}, {0}};
    library("exec", SysBase, exec_base);
    u16 sum = 0;
    for (u32 at = 34; at <= 82; at += 2)
        sum += W(SysBase, at);
    number("sum", sum);
    for (const struct field *each = lists; each->name; each++)
        list(each->name, SysBase + each->offset);
    list("VertB", L(SysBase, 84 + 12 * 5));
    /* The priority and then the flags. An entry with its top bit set leads to another array. */
    group = "resident";
    for (u32 *entry = (u32 *)L(SysBase, 300); *entry;) {
        if (*entry >> 31) {
            entry = (u32 *)(*entry << 1 >> 1);
            continue;
        }
        number((char *)L(*entry, 14), B(*entry, 13) << 8 | B(*entry, 10));
        entry++;
    }
}

static void dos(void)
{
    u32 root = L(DOSBase, 34), cli = L(parent, 172) << 2;
    library("dos", DOSBase, dos_library);
    group = "root";
    fields(root, root_node);
    number("rn_CliList.first", L(L(root, 32), 0) ? L(L(root, 32), 8) : 0);
    group = "info";
    fields(L(root, 24) << 2, dos_info);
    group = "cli";
    fields(cli, cli_fields);
    bstr("name", L(cli, 16));
    bstr("directory", L(cli, 4));
    bstr("prompt", L(cli, 24));
    bstr("script", L(cli, 36));
}

void test(void)
{
    W(CUSTOM, 0x32) = 3;
    parent = FindTask(0);
    process("command");
    hardware();
    exec();
    dos();
    library("gfx", OpenLibrary("graphics.library", 0), gfx_base);
    list("TextFonts", OpenLibrary("graphics.library", 0) + 140);
    library("intuition", OpenLibrary("intuition.library", 0), intuition_base);
    DOS(-138, .d1 = "child", .d2 = 0, .d3 = (u32)child_segment >> 2, .d4 = 4096);
    Wait(CHILD_DONE);
    group = "survey";
    number("done", 1);
    put("\n");
}
